//! The part of a symmetry that is not its shift around the torus.

use super::rule::Rule;
use super::symbol::{Symbol, Symbols};

/// A rotation or reflection of the board, perhaps with every arrow reversed as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    transposes: bool,
    flips_rows: bool,
    flips_columns: bool,
    reverses: bool,
}

impl Turn {
    /// The turns that keep the spectrum under `rule` and map `symbols` onto themselves. The identity comes first.
    pub fn all(rule: Rule, symbols: Symbols) -> impl Iterator<Item = Self> {
        let count = match rule {
            Rule::Sequential => 16,
            // Reversing every arrow runs the game backward, which is possible only if it is a permutation.
            Rule::Simultaneous => 8,
        };
        (0..count).map(Self::from_bits).filter(move |turn| turn.keeps(symbols))
    }

    fn from_bits(bits: u8) -> Self {
        Self {
            flips_columns: bits & 1 != 0,
            flips_rows: bits & 2 != 0,
            transposes: bits & 4 != 0,
            reverses: bits & 8 != 0,
        }
    }

    fn keeps(self, symbols: Symbols) -> bool {
        symbols.iter().all(|symbol| symbols.contains(self.symbol(symbol)))
    }

    /// Whether rows and columns swap. They do so before either flip.
    pub fn transposes(self) -> bool {
        self.transposes
    }

    /// Whether the top row becomes the bottom one.
    pub fn flips_rows(self) -> bool {
        self.flips_rows
    }

    /// Whether the left column becomes the right one.
    pub fn flips_columns(self) -> bool {
        self.flips_columns
    }

    /// Whether every arrow is reversed too.
    pub fn reverses(self) -> bool {
        self.reverses
    }

    /// What becomes of an arrow.
    pub fn symbol(self, symbol: Symbol) -> Symbol {
        let (mut down, mut right) = symbol.step();
        if self.transposes {
            std::mem::swap(&mut down, &mut right);
        }
        if self.flips_rows != self.reverses {
            down = -down;
        }
        if self.flips_columns != self.reverses {
            right = -right;
        }
        Symbol::from_step((down, right)).expect("a turned arrow is one of the eight")
    }

    /// The (row, column) whose arrow lands on this one.
    pub fn source(self, row: usize, column: usize, size: usize) -> (usize, usize) {
        let row = if self.flips_rows { size - 1 - row } else { row };
        let column = if self.flips_columns { size - 1 - column } else { column };
        if self.transposes { (column, row) } else { (row, column) }
    }
}
