//! The maps of boards that keep the spectrum.

use std::fmt;

use super::board::Board;
use super::rule::Rule;
use super::symbol::Symbols;
use super::turn::Turn;

/// One map that keeps the spectrum: a turn of the board, then a shift around the torus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    turn: Turn,
    up: usize,
    left: usize,
}

impl Symmetry {
    /// Every map of n×n boards that keeps the spectrum under `rule`, and keeps the set `symbols`.
    pub fn all(size: usize, rule: Rule, symbols: Symbols) -> impl Iterator<Item = Self> {
        let shifts_of = move |turn| (0..size * size).map(move |cell| Self { turn, up: cell / size, left: cell % size });
        Turn::all(rule, symbols).flat_map(shifts_of)
    }

    /// The image of `board`.
    pub fn apply(&self, board: &Board) -> Board {
        let size = board.size();
        Board::from_fn(size, |row, column| {
            let unshifted_row = (row + self.up) % size;
            let unshifted_column = (column + self.left) % size;
            let (source_row, source_column) = self.turn.source(unshifted_row, unshifted_column, size);
            self.turn.symbol(board.get(source_row, source_column))
        })
    }
}

/// What it does in words, in the order in which that applies.
impl fmt::Display for Symmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut actions = Vec::new();
        if self.turn.transposes() {
            actions.push("reflect in the main diagonal".to_owned());
        }
        if self.turn.flips_rows() {
            actions.push("reflect top to bottom".to_owned());
        }
        if self.turn.flips_columns() {
            actions.push("reflect left to right".to_owned());
        }
        if self.turn.reverses() {
            actions.push("reverse every arrow".to_owned());
        }
        if self.up > 0 {
            actions.push(format!("shift up by {}", self.up));
        }
        if self.left > 0 {
            actions.push(format!("shift left by {}", self.left));
        }

        if actions.is_empty() {
            return formatter.write_str("change nothing");
        }
        formatter.write_str(&actions.join(", then "))
    }
}
