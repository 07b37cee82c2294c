//! A square torus of arrows, packed at three bits a cell.

use std::fmt::{self, Write};
use std::str::FromStr;

use bitvec::prelude::*;

use crate::Symbol;

const BITS_PER_CELL: usize = 3;

/// An n×n torus of arrows, written row by row like `013/320/003`.
///
/// Boards of one size are ordered as their text is.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    size: usize,
    bits: BitBox<u64, Msb0>,
}

/// Why cells or text are not a board.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The number of cells is zero or not a square.
    #[error("{0} cells do not make a square board")]
    NotSquare(usize),
    /// A row's length differs from the number of rows.
    #[error("row {row} has {cells} cells, but there are {rows} rows")]
    Ragged {
        /// The row, counted from 1.
        row: usize,
        /// Its length.
        cells: usize,
        /// The number of rows.
        rows: usize,
    },
    /// A character is not a digit from 0 to 7.
    #[error("{0:?} is not a symbol; symbols are the digits 0 to 7")]
    UnknownSymbol(char),
}

impl Board {
    /// The board with these cells, given row by row.
    pub fn from_cells(cells: &[Symbol]) -> Result<Self, BoardError> {
        let size = side_of(cells.len())?;
        Ok(Self::from_fn(size, |row, column| cells[row * size + column]))
    }

    /// The board with `symbol_at(row, column)` in each cell.
    ///
    /// # Panics
    /// If `size` is 0.
    pub fn from_fn(size: usize, mut symbol_at: impl FnMut(usize, usize) -> Symbol) -> Self {
        assert!(size > 0, "a board has at least one cell");
        let mut bits = bitbox![u64, Msb0; 0; size * size * BITS_PER_CELL];
        for (cell, field) in bits.chunks_exact_mut(BITS_PER_CELL).enumerate() {
            field.store_be(symbol_at(cell / size, cell % size).number());
        }
        Self { size, bits }
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The arrow in a cell. Coordinates wrap around.
    pub fn get(&self, row: usize, column: usize) -> Symbol {
        let cell = row % self.size * self.size + column % self.size;
        unpack(&self.bits[cell * BITS_PER_CELL..][..BITS_PER_CELL])
    }

    /// The arrows, row by row.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Symbol> + '_ {
        self.bits.chunks_exact(BITS_PER_CELL).map(unpack)
    }
}

fn unpack(field: &BitSlice<u64, Msb0>) -> Symbol {
    Symbol::ALL[field.load_be::<usize>()]
}

fn side_of(cells: usize) -> Result<usize, BoardError> {
    let size = cells.isqrt();
    if cells > 0 && size * size == cells { Ok(size) } else { Err(BoardError::NotSquare(cells)) }
}

/// Reads a square of one-character cells, with or without `/` between the rows.
pub(crate) fn read_square<Cell>(text: &str, read_cell: impl Fn(char) -> Option<Cell>) -> Result<Vec<Cell>, BoardError> {
    let cells: Vec<Cell> = text
        .chars()
        .filter(|&character| character != '/')
        .map(|character| read_cell(character).ok_or(BoardError::UnknownSymbol(character)))
        .collect::<Result<_, _>>()?;
    let rows = text.split('/').count();
    let lengths = text.split('/').map(|row| row.chars().count());
    match lengths.enumerate().find(|&(_, length)| rows > 1 && length != rows) {
        Some((row, cells)) => Err(BoardError::Ragged { row: row + 1, cells, rows }),
        None => side_of(cells.len()).map(|_| cells),
    }
}

/// Writes one-character cells with `/` between the rows.
pub(crate) fn write_square(
    formatter: &mut fmt::Formatter,
    size: usize,
    cells: impl Iterator<Item = char>,
) -> fmt::Result {
    for (index, cell) in cells.enumerate() {
        if index > 0 && index % size == 0 {
            formatter.write_char('/')?;
        }
        formatter.write_char(cell)?;
    }
    Ok(())
}

impl FromStr for Board {
    type Err = BoardError;

    /// Reads `013/320/003` or `013320003`.
    fn from_str(text: &str) -> Result<Self, BoardError> {
        Self::from_cells(&read_square(text, Symbol::from_digit)?)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write_square(formatter, self.size, self.cells().map(|symbol| char::from(b'0' + symbol.number())))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Board({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_survives_packing_across_word_boundaries() {
        let text = "01234/56701/23456/70123/45670";
        let board: Board = text.parse().unwrap();
        assert_eq!(board.to_string(), text);
        assert_eq!(board.get(4, 1).number(), 5);
        assert_eq!(text.replace('/', "").parse(), Ok(board));
    }

    #[test]
    fn boards_sort_as_their_text_does() {
        let board = |text: &str| text.parse::<Board>().unwrap();
        assert!(board("03/77") < board("04/00"));
    }

    #[test]
    fn bad_shapes_are_named() {
        assert_eq!("".parse::<Board>(), Err(BoardError::NotSquare(0)));
        assert_eq!("012".parse::<Board>(), Err(BoardError::NotSquare(3)));
        assert_eq!("0/123".parse::<Board>(), Err(BoardError::Ragged { row: 1, cells: 1, rows: 2 }));
        assert_eq!("01/28".parse::<Board>(), Err(BoardError::UnknownSymbol('8')));
    }
}
