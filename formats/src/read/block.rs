//! Decides what consecutive rows are: one grid, several grids, or a whole board each.
//!
//! Nine lines of nine digits could be one 9×9 board or nine 3×3 ones, so rows wait here until their number tells.
//! No more wait than one labelled grid could have.

use super::error::Result;
use super::limits::MAX_SIZE;
use super::row::{Row, check_even, deliver_grid, is_square, too_large};
use super::sink::Sink;

/// From this width on, spaced cells are far likelier to be a whole board than one row of a board.
const FLAT_WIDTH: usize = 25;

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Grid,
    BoardEach,
}

#[derive(Default)]
pub struct Block {
    rows: Vec<Row>,
    /// How rows that are already delivered were read.
    settled: Option<Reading>,
    /// Lines of a table may carry labels and stack several grids. The rows of a list may not.
    is_table: bool,
    has_heading: bool,
    has_gap: bool,
}

impl Block {
    pub fn table() -> Self {
        Self { is_table: true, ..Self::default() }
    }

    pub fn push(&mut self, row: Row, sink: &mut Sink) -> Result<()> {
        if let Some(last) = self.rows.last()
            && (last.width() != row.width() && stands_alone(last) && stands_alone(&row))
        {
            self.end(sink)?;
        }
        if row.width() > MAX_SIZE + 1 && !is_square(row.width()) {
            return Err(too_large(row.at));
        }
        if self.settled == Some(Reading::BoardEach) || (row.width() > MAX_SIZE + 1 && self.rows.is_empty()) {
            return row.deliver_flat(sink);
        }
        let is_huge = row.width() > MAX_SIZE + 1;
        self.rows.push(row);
        let width = self.rows[0].width();
        if self.rows.len() <= width + 1 && !is_huge {
            return Ok(());
        }
        check_even(&self.rows)?;
        let reading = self.reading()?;
        self.settled = Some(reading);
        match reading {
            Reading::BoardEach => self.rows.drain(..).try_for_each(|row| row.deliver_flat(sink)),
            Reading::Grid if self.is_table && !self.has_gap => {
                deliver_grid(&self.rows.drain(..width).collect::<Vec<_>>(), sink)
            }
            Reading::Grid => Err(self.rows[width].at.error(format!("this is a row too many for {width} columns"))),
        }
    }

    /// Whether the rows so far can only be the start of a grid.
    pub fn is_unfinished(&self) -> bool {
        let needs_more = |last: &Row| self.rows.len() < last.width() && !stands_alone(last);
        self.rows.last().is_some_and(needs_more) && self.labels() == (false, false)
    }

    /// A blank line ends the block, unless it falls inside a grid.
    pub fn blank_line(&mut self, sink: &mut Sink) -> Result<()> {
        self.has_gap = self.is_unfinished();
        if self.has_gap || (self.rows.is_empty() && self.settled.is_none()) { Ok(()) } else { self.end(sink) }
    }

    /// Delivers flat boards that are still waiting, so that a board in another form does not overtake them.
    pub fn end_flat_boards(&mut self, sink: &mut Sink) -> Result<()> {
        if self.rows.last().is_some_and(|row| row.packed && stands_alone(row)) { self.end(sink) } else { Ok(()) }
    }

    /// A line of text ends the block, and may be the heading of the next one's columns.
    pub fn heading(&mut self, sink: &mut Sink) -> Result<()> {
        self.end(sink)?;
        self.has_heading = true;
        Ok(())
    }

    pub fn end(&mut self, sink: &mut Sink) -> Result<()> {
        if !self.rows.is_empty() {
            let (numbered_columns, numbered_rows) = self.labels();
            self.rows.drain(..usize::from(numbered_columns));
            self.rows.iter_mut().for_each(|row| drop(row.cells.drain(..usize::from(numbered_rows))));
            check_even(&self.rows)?;
            match self.reading()? {
                Reading::Grid => deliver_grid(&self.rows, sink)?,
                Reading::BoardEach => self.rows.iter().try_for_each(|row| row.deliver_flat(sink))?,
            }
        }
        *self = Self { is_table: self.is_table, ..Self::default() };
        Ok(())
    }

    /// Whether the first row and the first column only count, as pandas and spreadsheets write them.
    /// They are taken for labels only where the table is square without them, and not with them.
    fn labels(&self) -> (bool, bool) {
        let [first, rest @ ..] = &self.rows[..] else { return (false, false) };
        if !self.is_table || self.settled.is_some() || first.packed || rest.is_empty() {
            return (false, false);
        }
        let numbered = |rows: &[Row]| {
            rows.iter().all(|row| row.width() == rows.len() + 1) && counts(rows.iter().map(|row| row.cells[0].value))
        };
        if first.width() == rest.len() && first.width() > 1 && counts(first.cells.iter().map(|cell| cell.value)) {
            (numbered(rest) || rest[0].width() == first.width(), numbered(rest))
        } else {
            (false, self.has_heading && numbered(&self.rows))
        }
    }

    fn reading(&self) -> Result<Reading> {
        let (first, lines) = (&self.rows[0], self.rows.len());
        let (width, side) = (first.width(), first.width().isqrt());
        if let Some(reading) = self.settled {
            Ok(reading)
        } else if !is_square(width) || (lines == width && !first.packed) {
            Ok(Reading::Grid)
        } else if width == 1 && !self.is_table {
            // A list such as {{0}, {1}} is a column, and no list of boards.
            Ok(Reading::Grid)
        } else if width == 1 || (lines != width && stands_alone(first)) || 2 * lines < width {
            Ok(Reading::BoardEach)
        } else if width == 4 && !first.packed {
            Ok(Reading::Grid)
        } else {
            Err(first.at.error(format!(
                "each line from here could be a {side}×{side} board or a row of a {width}×{width} one; \
                 write each board on one line, with / between its rows"
            )))
        }
    }
}

/// Whether this row is written as whole boards usually are.
fn stands_alone(row: &Row) -> bool {
    is_square(row.width()) && (row.packed || row.width() == 1 || row.width() >= FLAT_WIDTH)
}

/// Whether these are 0, 1, 2, … or 1, 2, 3, ….
fn counts(values: impl Iterator<Item = i32> + Clone) -> bool {
    [0, 1].into_iter().any(|start| values.clone().zip(start..).all(|(value, count)| value == count))
}
