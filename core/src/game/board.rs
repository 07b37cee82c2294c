//! A square torus of arrows, packed at three bits a cell.

use std::fmt;
use std::str::FromStr;

use bitvec::prelude::*;

use super::canonical::LeastImage;
use super::construct::perfect_cells;
use super::rule::Rule;
use super::spectrum::Spectrum;
use super::square::{BoardError, read_square, size_of_square, write_square};
use super::symbol::Symbol;
use super::theorem::Theorem;
use super::walker::Walker;

const BITS_PER_CELL: usize = 3;

/// An n×n torus of arrows, written row by row like `013/320/003`.
///
/// Boards of one size are ordered as their text is.
///
/// ```
/// use coinperm_core::{Board, Rule};
///
/// let board: Board = "013/320/003".parse()?;
/// assert_eq!(board.get(0, 1).arrow(), '→');
/// assert_eq!(board.spectrum(Rule::Sequential).to_string(), "81");
/// assert_eq!(board.class(Rule::Sequential).orbit, 144);
/// # Ok::<(), coinperm_core::BoardError>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    size: usize,
    bits: BitBox<u64, Msb0>,
}

/// A board's class under all the symmetries of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Class {
    /// The least image, read row by row.
    pub canonical: Board,
    /// The number of distinct images.
    pub orbit: u64,
}

impl Board {
    /// The board with these cells, given row by row.
    pub fn from_cells(cells: &[Symbol]) -> Result<Self, BoardError> {
        let size = size_of_square(cells.len())?;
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
            let symbol = symbol_at(cell / size, cell % size);
            field.store_be(symbol.number());
        }
        Self { size, bits }
    }

    /// A perfect board on the symbols `012`, or the reason why this size has none.
    pub fn construct(size: usize) -> Result<Self, Theorem> {
        let cells = perfect_cells(size)?;
        Ok(Self::from_fn(size, |row, column| cells[row * size + column]))
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The arrow in a cell. Coordinates wrap around.
    pub fn get(&self, row: usize, column: usize) -> Symbol {
        let row = row % self.size;
        let column = column % self.size;
        let cell = row * self.size + column;
        unpack(&self.bits[cell * BITS_PER_CELL..][..BITS_PER_CELL])
    }

    /// The arrows, row by row.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Symbol> + '_ {
        self.bits.chunks_exact(BITS_PER_CELL).map(unpack)
    }

    /// Whether one cycle passes through all n⁴ states, under the sequential rule.
    pub fn is_perfect(&self) -> bool {
        self.spectrum(Rule::Sequential).is_perfect(self.size)
    }

    /// The cycle lengths under `rule`. Takes n⁴ steps and n⁴ bits.
    pub fn spectrum(&self, rule: Rule) -> Spectrum {
        Walker::new(self.cells().collect(), rule).spectrum()
    }

    /// The class of this board under all the symmetries of `rule`.
    pub fn class(&self, rule: Rule) -> Class {
        let cells: Vec<Symbol> = self.cells().collect();
        let least = LeastImage::of(&cells, rule);
        let canonical = Self::from_fn(self.size, |row, column| least.get(row, column));
        Class { canonical, orbit: least.orbit() }
    }
}

fn unpack(field: &BitSlice<u64, Msb0>) -> Symbol {
    Symbol::ALL[field.load_be::<usize>()]
}

impl FromStr for Board {
    type Err = BoardError;

    /// Reads `013/320/003` or `013320003`.
    fn from_str(text: &str) -> Result<Self, BoardError> {
        let cells = read_square(text, Symbol::from_digit)?;
        Self::from_cells(&cells)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write_square(formatter, self.size, self.cells().map(Symbol::digit))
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
