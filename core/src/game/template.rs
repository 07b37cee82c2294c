//! Boards with some cells left free.

use std::fmt;
use std::str::FromStr;

use super::square::{BoardError, read_square, write_square};
use super::symbol::Symbol;

const FREE_CELL: char = '.';

/// A board in which some cells are free, written like `013/3.0/...`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Template(Vec<Option<Symbol>>);

impl Template {
    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.0.len().isqrt()
    }

    /// The cells, row by row. A free one is `None`.
    pub fn cells(&self) -> &[Option<Symbol>] {
        &self.0
    }
}

impl FromStr for Template {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let read_cell = |character| match character {
            FREE_CELL => Some(None),
            digit => Symbol::from_digit(digit).map(Some),
        };
        let cells = read_square(text, read_cell)?;
        Ok(Self(cells))
    }
}

impl fmt::Display for Template {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let cells = self.0.iter().map(|cell| cell.map_or(FREE_CELL, Symbol::digit));
        write_square(formatter, self.size(), cells)
    }
}
