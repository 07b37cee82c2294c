//! Decides what consecutive rows are: one grid, several grids, or a whole board each.
//!
//! Nine lines of nine digits could be one 9×9 board or nine 3×3 ones, so rows wait here until their number tells.
//! No more wait than one labelled grid could have.

use crate::read::error::{Result, refusal};
use crate::read::fault::Fault;
use crate::read::grid::{check_even, deliver_flat, deliver_grid, is_square};
use crate::read::limits::MAX_LABELLED_SIZE;
use crate::read::row::Row;
use crate::read::sink::Sink;

/// From this width on, spaced cells are far likelier to be a whole board than one row of a board.
const LIKELY_FLAT_WIDTH: usize = 25;

/// Where the rows come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The lines of a table may carry labels, and may be several grids one above another.
    Table,
    /// The members of a list may do neither.
    List,
}

/// What the rows are taken to be.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Grid,
    BoardEach,
}

/// Which of the first row and the first column only count, as pandas and spreadsheets write them.
#[derive(Clone, Copy, PartialEq)]
struct Labels {
    first_row: bool,
    first_column: bool,
}

const NO_LABELS: Labels = Labels { first_row: false, first_column: false };

pub struct Block {
    origin: Origin,
    /// The rows that are not yet delivered.
    rows: Vec<Row>,
    /// How the rows that are already delivered were read.
    settled: Option<Reading>,
    /// Whether a line of text came just before the first row.
    has_heading: bool,
    /// Whether a blank line fell inside the grid.
    has_gap: bool,
}

impl Block {
    pub fn new(origin: Origin) -> Self {
        Self { origin, rows: Vec::new(), settled: None, has_heading: false, has_gap: false }
    }

    pub fn push(&mut self, row: Row, sink: &mut Sink) -> Result<()> {
        if let Some(last) = self.rows.last()
            && last.width() != row.width()
            && looks_like_flat_board(last)
            && looks_like_flat_board(&row)
        {
            self.end(sink)?;
        }
        let is_wider_than_any_grid = row.width() > MAX_LABELLED_SIZE;
        if is_wider_than_any_grid && !is_square(row.width()) {
            return Err(refusal(row.at(), Fault::TooManyCells));
        }
        if self.settled == Some(Reading::BoardEach) || (is_wider_than_any_grid && self.rows.is_empty()) {
            return deliver_flat(&row, sink);
        }
        self.rows.push(row);
        let most_rows_of_labelled_grid = self.rows[0].width() + 1;
        if self.rows.len() > most_rows_of_labelled_grid || is_wider_than_any_grid {
            self.deliver_early(sink)?;
        }
        Ok(())
    }

    /// Whether the rows so far can only be the start of a grid.
    pub fn is_unfinished(&self) -> bool {
        let Some(last) = self.rows.last() else {
            return false;
        };
        self.rows.len() < last.width() && !looks_like_flat_board(last) && self.labels() == NO_LABELS
    }

    /// A blank line ends the block, unless it falls inside a grid.
    pub fn blank_line(&mut self, sink: &mut Sink) -> Result<()> {
        self.has_gap = self.is_unfinished();
        let has_begun = !self.rows.is_empty() || self.settled.is_some();
        if has_begun && !self.has_gap {
            self.end(sink)?;
        }
        Ok(())
    }

    /// A line of text ends the block, and may be the heading of the next one's columns.
    pub fn heading(&mut self, sink: &mut Sink) -> Result<()> {
        self.end(sink)?;
        self.has_heading = true;
        Ok(())
    }

    /// Delivers flat boards that are still waiting, so that a board in another form does not overtake them.
    pub fn end_flat_boards(&mut self, sink: &mut Sink) -> Result<()> {
        if self.rows.last().is_some_and(|row| row.is_packed_digits() && looks_like_flat_board(row)) {
            self.end(sink)?;
        }
        Ok(())
    }

    /// Delivers all that is waiting, and starts a new block.
    pub fn end(&mut self, sink: &mut Sink) -> Result<()> {
        if !self.rows.is_empty() {
            self.drop_labels();
            check_even(&self.rows)?;
            match self.reading()? {
                Reading::Grid => deliver_grid(&self.rows, sink)?,
                Reading::BoardEach => self.deliver_each_row(sink)?,
            }
        }
        *self = Self::new(self.origin);
        Ok(())
    }

    /// There are too many rows for one grid, so this settles what they are and delivers what is whole.
    fn deliver_early(&mut self, sink: &mut Sink) -> Result<()> {
        check_even(&self.rows)?;
        let reading = self.reading()?;
        self.settled = Some(reading);
        if reading == Reading::BoardEach {
            return self.deliver_each_row(sink);
        }
        let width = self.rows[0].width();
        let may_stack_grids = self.origin == Origin::Table && !self.has_gap;
        if !may_stack_grids {
            return Err(refusal(self.rows[width].at(), Fault::RowTooMany { width }));
        }
        let grid: Vec<Row> = self.rows.drain(..width).collect();
        deliver_grid(&grid, sink)
    }

    fn deliver_each_row(&mut self, sink: &mut Sink) -> Result<()> {
        for row in self.rows.drain(..) {
            deliver_flat(&row, sink)?;
        }
        Ok(())
    }

    fn drop_labels(&mut self) {
        let labels = self.labels();
        if labels.first_row {
            self.rows.remove(0);
        }
        if labels.first_column {
            for row in &mut self.rows {
                row.drop_label();
            }
        }
    }

    /// Numbers are taken for labels only where the table is square without them, and not with them.
    fn labels(&self) -> Labels {
        let [first, rest @ ..] = &self.rows[..] else {
            return NO_LABELS;
        };
        if self.origin != Origin::Table || self.settled.is_some() || first.is_packed_digits() || rest.is_empty() {
            return NO_LABELS;
        }
        let first_row_values = first.cells().iter().map(|cell| cell.value);
        let may_number_columns = first.width() == rest.len() && first.width() > 1 && counts_up(first_row_values);
        if may_number_columns {
            let first_column = are_numbered(rest);
            Labels { first_row: first_column || rest[0].width() == first.width(), first_column }
        } else {
            Labels { first_row: false, first_column: self.has_heading && are_numbered(&self.rows) }
        }
    }

    /// What the waiting rows, which are all of one width, must be.
    fn reading(&self) -> Result<Reading> {
        if let Some(reading) = self.settled {
            return Ok(reading);
        }
        let first = &self.rows[0];
        let width = first.width();
        let height = self.rows.len();
        let is_spaced = !first.is_packed_digits();
        if !is_square(width) || (height == width && is_spaced) {
            return Ok(Reading::Grid);
        }
        if width == 1 {
            // A list such as {{0}, {1}} is a column, and no list of boards.
            return Ok(if self.origin == Origin::List { Reading::Grid } else { Reading::BoardEach });
        }
        let is_far_too_short_for_grid = 2 * height < width;
        if is_far_too_short_for_grid || (height != width && looks_like_flat_board(first)) {
            return Ok(Reading::BoardEach);
        }
        // Spaced rows of four are likelier to be 4×4 boards, whole or damaged, than 2×2 boards written flat.
        if width == 4 && is_spaced {
            return Ok(Reading::Grid);
        }
        Err(refusal(first.at(), Fault::BoardsOrRows { width }))
    }
}

/// Whether this row is written as whole boards usually are.
fn looks_like_flat_board(row: &Row) -> bool {
    is_square(row.width()) && (row.is_packed_digits() || row.width() == 1 || row.width() >= LIKELY_FLAT_WIDTH)
}

/// Whether these rows are a square with a column of row numbers before it.
fn are_numbered(rows: &[Row]) -> bool {
    let has_one_column_more = rows.iter().all(|row| row.width() == rows.len() + 1);
    has_one_column_more && counts_up(rows.iter().map(|row| row.cells()[0].value))
}

/// Whether these are 0, 1, 2, … or 1, 2, 3, ….
fn counts_up(values: impl Iterator<Item = i32> + Clone) -> bool {
    let counts_from = |start: i32| values.clone().zip(start..).all(|(value, count)| value == count);
    counts_from(0) || counts_from(1)
}
