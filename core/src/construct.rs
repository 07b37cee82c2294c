//! A perfect board for every odd size, by formula. The proof is in `docs/construction.md`.

use crate::{Board, Symbol, Theorem};

const DOWN: Symbol = Symbol::ALL[0];
const RIGHT: Symbol = Symbol::ALL[1];
const UP: Symbol = Symbol::ALL[2];

impl Board {
    /// A perfect board on the symbols `012`, or the reason why this size has none.
    pub fn construct(size: usize) -> Result<Self, Theorem> {
        if size.is_multiple_of(2) {
            return Err(Theorem::EvenSize);
        }
        // The formula needs room for its exceptional states, which size 3 lacks.
        if size == 3 {
            let rows = [[DOWN, DOWN, DOWN], [DOWN, RIGHT, RIGHT], [RIGHT, UP, DOWN]];
            return Ok(Self::from_fn(size, |row, column| rows[row][column]));
        }
        Ok(Self::from_fn(size, |row, column| match (row, column) {
            (1, 0) => UP,
            (_, 1..) if row == 0 || row == column => DOWN,
            _ => RIGHT,
        }))
    }
}
