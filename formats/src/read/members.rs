//! Decides what the members of one list add up to: a row, a board, or several boards.
//!
//! Lists of two numbers need care, since a cell may be written as its step. `{{1, 0}, {0, 1}}` is the 2×2 board
//! `10/01` by itself, but the row `↓→` in `{{{1, 0}, {0, 1}}, {{-1, 0}, {0, -1}}}`. So pairs wait for the list
//! around them.

use std::mem;

use crate::read::block::{Block, Origin};
use crate::read::error::{Result, refusal};
use crate::read::fault::Fault;
use crate::read::grid::deliver_grid;
use crate::read::limits::MAX_SIZE;
use crate::read::position::Position;
use crate::read::row::{Cell, Row};
use crate::read::sink::Sink;

/// What a value in a list leaves for its surroundings to make sense of.
pub enum Value {
    Cell(Cell),
    Row(Row),
    /// Rows of two numbers: a 2×2 board, or one row of a board of step vectors.
    Pairs(Vec<Row>),
    /// Its boards, if any, are delivered.
    Delivered,
}

/// The members of one list so far.
pub struct Members {
    cells: Vec<Cell>,
    /// Leading rows of two, which may be step vectors.
    pairs: Vec<Row>,
    /// Members that were themselves lists of pairs.
    pair_lists: Vec<Vec<Row>>,
    /// Takes the rows, once one has come that is no pair.
    block: Block,
    has_rows: bool,
    has_boards: bool,
}

impl Members {
    pub fn new() -> Self {
        Self {
            cells: Vec::new(),
            pairs: Vec::new(),
            pair_lists: Vec::new(),
            block: Block::new(Origin::List),
            has_rows: false,
            has_boards: false,
        }
    }

    pub fn push(&mut self, value: Value, sink: &mut Sink) -> Result<()> {
        match value {
            Value::Cell(cell) => self.push_cell(cell),
            Value::Row(row) => self.push_row(row, sink),
            Value::Pairs(pairs) => self.push_pair_list(pairs, sink),
            Value::Delivered => self.deliver_pair_lists(sink),
        }
    }

    /// Makes a row of the cells so far, as a semicolon does in MATLAB.
    pub fn end_row(&mut self, sink: &mut Sink) -> Result<()> {
        let Some(first) = self.cells.first() else {
            return Ok(());
        };
        let at = first.at;
        let row = Row::spaced(mem::take(&mut self.cells), at);
        self.pass_to_block(row, sink)
    }

    /// Delivers flat boards that are still waiting, so that the next member does not overtake them.
    pub fn end_flat_boards(&mut self, sink: &mut Sink) -> Result<()> {
        self.block.end_flat_boards(sink)
    }

    /// Ends the list that was opened at `opened_at`.
    pub fn finish(mut self, opened_at: Position, sink: &mut Sink) -> Result<Value> {
        let has_nested_lists = self.has_boards || !self.pair_lists.is_empty();
        if let Some(cell) = self.cells.first()
            && (has_nested_lists || !self.pairs.is_empty())
        {
            return Err(refusal(cell.at, Fault::CellAmongLists));
        }
        if self.has_rows {
            self.end_row(sink)?;
            self.block.end(sink)?;
        } else if !self.cells.is_empty() {
            return Ok(Value::Row(Row::spaced(self.cells, opened_at)));
        } else if !has_nested_lists && !self.pairs.is_empty() {
            return Ok(Value::Pairs(self.pairs));
        }
        deliver_grid(&self.pairs, sink)?;
        self.finish_pair_lists(opened_at, sink)?;
        Ok(Value::Delivered)
    }

    fn push_cell(&mut self, cell: Cell) -> Result<()> {
        if self.cells.len() == MAX_SIZE * MAX_SIZE {
            return Err(refusal(cell.at, Fault::TooManyCells));
        }
        self.cells.push(cell);
        Ok(())
    }

    fn push_row(&mut self, row: Row, sink: &mut Sink) -> Result<()> {
        if !self.cells.is_empty() {
            return Err(refusal(row.at(), Fault::RowAmongCells));
        }
        if self.pairs.len() == MAX_SIZE {
            return Err(refusal(row.at(), Fault::TooManyCells));
        }
        if row.width() == 2 && !self.has_rows {
            self.pairs.push(row);
            return Ok(());
        }
        self.pass_to_block(row, sink)
    }

    /// `row` is no step vector, so neither were the pairs before it.
    fn pass_to_block(&mut self, row: Row, sink: &mut Sink) -> Result<()> {
        self.has_rows = true;
        for pair in self.pairs.drain(..) {
            self.block.push(pair, sink)?;
        }
        self.block.push(row, sink)
    }

    /// Where a member cannot be a row of steps, or there are too many for that, each is a 2×2 board.
    fn push_pair_list(&mut self, pairs: Vec<Row>, sink: &mut Sink) -> Result<()> {
        let must_be_board = pairs.len() == 2 && pairs.iter().any(|pair| pair.as_step().is_none());
        self.pair_lists.push(pairs);
        let width_in_steps = self.pair_lists[0].len();
        let has_too_many_rows = self.pair_lists.len() > width_in_steps + 1;
        if must_be_board || self.has_boards || has_too_many_rows {
            self.deliver_pair_lists(sink)?;
        }
        Ok(())
    }

    /// Delivers each list of pairs as a 2×2 board.
    fn deliver_pair_lists(&mut self, sink: &mut Sink) -> Result<()> {
        self.has_boards = true;
        for pairs in self.pair_lists.drain(..) {
            deliver_grid(&pairs, sink)?;
        }
        Ok(())
    }

    /// Delivers the lists of pairs that are left: as the rows of one board of steps, or as a board each.
    fn finish_pair_lists(&mut self, opened_at: Position, sink: &mut Sink) -> Result<()> {
        if !self.pair_lists.iter().all(|pairs| could_be_board(pairs)) {
            let mut rows = Vec::new();
            for steps in &self.pair_lists {
                rows.push(row_of_steps(steps)?);
            }
            return deliver_grid(&rows, sink);
        }
        if self.pair_lists.len() == 2 {
            return Err(refusal(opened_at, Fault::BoardsOrSteps));
        }
        self.deliver_pair_lists(sink)
    }
}

fn could_be_board(pairs: &[Row]) -> bool {
    let has_negative_cell = pairs.iter().flat_map(Row::cells).any(|cell| cell.value < 0);
    pairs.len() == 2 && !has_negative_cell
}

/// The row of the symbols whose steps these are.
fn row_of_steps(steps: &[Row]) -> Result<Row> {
    let mut cells = Vec::with_capacity(steps.len());
    for step in steps {
        let symbol = step.as_step().ok_or_else(|| refusal(step.at(), Fault::NotAStep))?;
        cells.push(Cell { value: symbol.number().into(), at: step.at() });
    }
    Ok(Row::spaced(cells, steps[0].at()))
}
