//! A perfect board for every odd size, by formula. The proof is in `docs/construction.md`.

use super::symbol::Symbol;
use super::theorem::Theorem;

const DOWN: Symbol = Symbol::ALL[0];
const RIGHT: Symbol = Symbol::ALL[1];
const UP: Symbol = Symbol::ALL[2];

/// The formula needs room for its exceptional states, which size 3 lacks.
const SIZE_3: [[Symbol; 3]; 3] = [[DOWN, DOWN, DOWN], [DOWN, RIGHT, RIGHT], [RIGHT, UP, DOWN]];

/// The cells of a perfect board on the symbols `012`, row by row.
pub(super) fn perfect_cells(size: usize) -> Result<Vec<Symbol>, Theorem> {
    if size.is_multiple_of(2) {
        return Err(Theorem::EvenSize);
    }
    if size == 3 {
        return Ok(SIZE_3.concat());
    }
    let cells = (0..size * size).map(|cell| formula(cell / size, cell % size));
    Ok(cells.collect())
}

/// At size 5 this gives `10000/20111/11011/11101/11110`.
fn formula(row: usize, column: usize) -> Symbol {
    if row == 1 && column == 0 {
        UP
    } else if column > 0 && (row == 0 || row == column) {
        DOWN
    } else {
        RIGHT
    }
}
