//! Whether the reduction reads a board as it stands, or with its rows and columns swapped.

use crate::game::{Symbol, Symbols};

const DOWN: Symbol = Symbol::ALL[0];
const RIGHT: Symbol = Symbol::ALL[1];

/// Everything in this folder that speaks of rows means those of the board as it is viewed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::space) enum View {
    AsItStands,
    Transposed,
}

impl View {
    /// The view in which a row can hold two arrows that point at each other, if only one view has such rows. Those are
    /// the best rows 0: see [`RankKey`](super::rank_key::RankKey). So `012` is viewed as `013`.
    pub fn best_for(symbols: Symbols) -> Self {
        let has_both_ways = |arrow: Symbol| symbols.contains(arrow) && symbols.contains(arrow.reversed());
        if has_both_ways(DOWN) && !has_both_ways(RIGHT) { Self::Transposed } else { Self::AsItStands }
    }

    /// Where a cell is seen. The same function undoes that.
    pub fn cell(self, cell: usize, size: usize) -> usize {
        match self {
            Self::AsItStands => cell,
            Self::Transposed => cell % size * size + cell / size,
        }
    }

    pub fn symbol(self, symbol: Symbol) -> Symbol {
        let (down, right) = symbol.step();
        match self {
            Self::AsItStands => symbol,
            Self::Transposed => Symbol::from_step((right, down)).expect("a transposed arrow is one of the eight"),
        }
    }

    pub fn symbols(self, symbols: Symbols) -> Symbols {
        symbols.map(|symbol| self.symbol(symbol))
    }
}
