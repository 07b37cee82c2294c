//! Decides what consecutive rows are: one grid, several grids, or a whole board each.
//!
//! Nine lines of nine digits could be one 9×9 board or nine 3×3 ones, so rows wait here until their number tells.
//! No more wait than one labelled grid could have.

use std::slice;

use crate::read::error::{Result, refusal};
use crate::read::fault::Fault;
use crate::read::limits::MAX_LABELLED_SIZE;
use crate::read::row::{Form, Row};
use crate::read::sink::{Sink, check_even};
use crate::read::token::{Token, fills_likely_board, is_square};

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

pub struct Block<'a> {
    pub sink: Sink<'a>,
    /// The rows that are not yet delivered.
    rows: Vec<Row>,
    origin: Origin,
    /// How the rows that are already delivered were read.
    settled: Option<Reading>,
    /// Whether a line of text came just before the first row.
    has_heading: bool,
    /// Whether a blank line fell inside the grid.
    has_gap: bool,
}

impl<'a> Block<'a> {
    pub fn new(sink: Sink<'a>) -> Self {
        Self { sink, rows: Vec::new(), origin: Origin::Table, settled: None, has_heading: false, has_gap: false }
    }

    pub fn push(&mut self, row: Row, origin: Origin) -> Result<()> {
        let follows_other_size = |last: &Row| last.width() != row.width() && looks_like_flat_board(last);
        if looks_like_flat_board(&row) && self.rows.last().is_some_and(follows_other_size) {
            self.end()?;
        }
        self.origin = origin;
        let is_wider_than_any_grid = row.width() > MAX_LABELLED_SIZE;
        if is_wider_than_any_grid && !is_square(row.width()) {
            return Err(refusal(row.at, Fault::TooManyCells));
        }
        if self.settled == Some(Reading::BoardEach) || (is_wider_than_any_grid && self.rows.is_empty()) {
            return self.sink.deliver_flat(&row);
        }
        self.rows.push(row);
        let most_rows = if self.is_column() { MAX_LABELLED_SIZE } else { self.rows[0].width() + 1 };
        if self.rows.len() > most_rows || is_wider_than_any_grid {
            self.deliver_early()?;
        }
        Ok(())
    }

    /// Delivers a row that is known to be a whole board, after all that waits.
    pub fn push_flat_board(&mut self, row: &Row) -> Result<()> {
        self.end()?;
        self.sink.deliver_flat(row)
    }

    /// Likewise for a word: `013/320/003`, `013320003` or `Cycle81`.
    pub fn push_word(&mut self, word: &Token) -> Result<()> {
        self.end()?;
        if word.is_cells() && !word.is_slashed() {
            return self.sink.deliver_flat(&Row::packed(word));
        }
        if let Some(board) = word.named_board() {
            return self.sink.deliver(board, word.at);
        }
        let mut rows = Row::split(slice::from_ref(word), |_| false);
        rows.first_mut().ok_or_else(|| word.not_a_symbol())?.form = Form::Packed;
        self.sink.deliver_grid(&rows)
    }

    /// Whether the rows so far can only be the start of a grid.
    pub fn is_unfinished(&self) -> bool {
        let is_short = |last: &Row| self.rows.len() < last.width() && !looks_like_flat_board(last);
        self.rows.last().is_some_and(is_short) && !self.has_column_numbers() && !self.has_row_numbers()
    }

    /// A blank line ends the block, unless it falls inside a grid.
    pub fn blank_line(&mut self) -> Result<()> {
        self.has_gap = self.is_unfinished();
        let has_begun = !self.rows.is_empty() || self.settled.is_some();
        if has_begun && !self.has_gap { self.end() } else { Ok(()) }
    }

    /// A line of text ends the block, and may be the heading of the next one's columns.
    pub fn heading(&mut self) -> Result<()> {
        self.end()?;
        self.has_heading = true;
        Ok(())
    }

    /// Delivers all that waits, and starts a new block.
    pub fn end(&mut self) -> Result<()> {
        if !self.rows.is_empty() {
            self.drop_labels()?;
            match self.reading()? {
                Reading::Grid => self.deliver_grid(self.rows.len())?,
                Reading::BoardEach => self.deliver_each_row()?,
            }
        }
        self.rows.clear();
        self.settled = None;
        self.has_heading = false;
        self.has_gap = false;
        Ok(())
    }

    /// There are too many rows for one grid, so this settles what they are and delivers what is whole.
    fn deliver_early(&mut self) -> Result<()> {
        self.settled = Some(self.reading()?);
        if self.settled == Some(Reading::BoardEach) {
            return self.deliver_each_row();
        }
        let width = self.rows[0].width();
        if self.origin == Origin::List || self.has_gap {
            return Err(refusal(self.rows[width].at, Fault::RowTooMany { width }));
        }
        self.deliver_grid(width)
    }

    /// Delivers the first rows. Where a table has several grids, those must be all on one line, or each on its own.
    fn deliver_grid(&mut self, height: usize) -> Result<()> {
        let grid: Vec<Row> = self.rows.drain(..height).collect();
        let line_breaks = line_breaks(&grid);
        if self.settled.is_some() && line_breaks != 0 && line_breaks != height - 1 {
            return Err(refusal(grid[0].at, Fault::SideBySide));
        }
        self.sink.deliver_grid(&grid)
    }

    /// Whether the rows are lines of one cell each.
    fn is_column(&self) -> bool {
        self.origin == Origin::Table && self.rows.iter().all(|row| row.cells.len() == 1)
    }

    fn deliver_each_row(&mut self) -> Result<()> {
        self.rows.drain(..).try_for_each(|row| self.sink.deliver_flat(&row))
    }

    /// Numbers are taken for labels, as pandas and R write them, only where the table is square without them alone.
    fn drop_labels(&mut self) -> Result<()> {
        let heading = if self.has_column_numbers() { Some(self.rows.remove(0)) } else { None };
        self.has_heading |= heading.is_some();
        if self.has_row_numbers() {
            for row in &mut self.rows {
                row.cells.remove(0);
            }
        } else if let Some(heading) = heading {
            // This could be a row too many, so the user must hear of it.
            let numbers: Vec<String> = heading.cells.iter().map(|cell| cell.value.to_string()).collect();
            self.sink.name_title(numbers.join(" "), heading.at)?;
        }
        Ok(())
    }

    fn may_have_labels(&self) -> bool {
        self.origin == Origin::Table
            && self.settled.is_none()
            && self.rows.len() > 1
            && self.rows[0].form == Form::Spaced
    }

    fn has_column_numbers(&self) -> bool {
        let [first, rest @ ..] = &self.rows[..] else {
            return false;
        };
        let is_square_below = rest.len() > 1 && (rest[0].width() == rest.len() || are_numbered(rest));
        let counts_columns = first.width() == rest.len() && counts_up(first.cells.iter().map(|cell| cell.value));
        self.may_have_labels() && is_square_below && counts_columns
    }

    fn has_row_numbers(&self) -> bool {
        self.may_have_labels() && self.has_heading && are_numbered(&self.rows)
    }

    /// Whether rows of four could be a 4×4 board with a row lost or gained, or such boards side by side.
    fn may_be_four_by_four(&self) -> bool {
        let line_breaks = line_breaks(&self.rows);
        let are_side_by_side = line_breaks > 0 && line_breaks < self.rows.len() - 1;
        are_side_by_side || (3..=5).contains(&self.rows.len())
    }

    /// What the waiting rows must be.
    fn reading(&self) -> Result<Reading> {
        check_even(&self.rows)?;
        if let Some(reading) = self.settled {
            return Ok(reading);
        }
        let first = &self.rows[0];
        let width = first.width();
        let height = self.rows.len();
        if self.rows.iter().all(Row::is_two_by_two) {
            let could_be_steps = height == 2 && self.rows.iter().all(|row| row.symbols().is_ok());
            return if could_be_steps { Err(refusal(first.at, Fault::BoardsOrSteps)) } else { Ok(Reading::BoardEach) };
        }
        if self.is_column() && (fills_likely_board(height) || height > MAX_LABELLED_SIZE) {
            return Err(refusal(first.at, Fault::ColumnOfCells));
        }
        if width == 1 && first.form != Form::Pairs {
            // A list such as {{0}, {1}} is a column, and no list of boards.
            return Ok(if self.origin == Origin::List { Reading::Grid } else { Reading::BoardEach });
        }
        let is_spaced = first.form == Form::Spaced;
        if !is_square(width) || first.form == Form::Pairs || (height == width && is_spaced) {
            return Ok(Reading::Grid);
        }
        if width == 4 && self.origin == Origin::Table && self.may_be_four_by_four() && !is_spaced {
            return Err(refusal(first.at, Fault::BoardsOrRows { width }));
        }
        let is_far_too_short_for_grid = 2 * height < width;
        if is_far_too_short_for_grid || (height != width && looks_like_flat_board(first)) {
            return Ok(Reading::BoardEach);
        }
        // Spaced rows of four are likelier to be 4×4 boards, whole or damaged, than 2×2 boards written flat.
        if width == 4 && is_spaced { Ok(Reading::Grid) } else { Err(refusal(first.at, Fault::BoardsOrRows { width })) }
    }
}

fn line_breaks(rows: &[Row]) -> usize {
    rows.windows(2).filter(|pair| !pair[0].at.shares_line(pair[1].at)).count()
}

/// Whether this row is written as whole boards usually are.
fn looks_like_flat_board(row: &Row) -> bool {
    let is_flat_when_spaced = row.form == Form::Spaced && (row.width() == 1 || row.width() >= LIKELY_FLAT_WIDTH);
    is_square(row.width()) && (row.form == Form::Packed || is_flat_when_spaced)
}

/// Whether these rows are a square with a column of row numbers before it.
fn are_numbered(rows: &[Row]) -> bool {
    let has_one_column_more = rows.iter().all(|row| row.width() == rows.len() + 1 && row.form == Form::Spaced);
    has_one_column_more && counts_up(rows.iter().map(|row| row.cells[0].value))
}

/// Whether these are 0, 1, 2, … or 1, 2, 3, ….
fn counts_up(values: impl Iterator<Item = i32> + Clone) -> bool {
    let counts_from = |start: i32| values.clone().zip(start..).all(|(value, count)| value == count);
    counts_from(0) || counts_from(1)
}
