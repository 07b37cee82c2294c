//! The mathematics of the Coin Permutation Game, with no I/O, clock or threads.

mod board;
mod game;
pub mod naive;
pub mod notebook;
mod symbol;
mod symmetry;

pub use board::{Board, BoardError};
pub use game::{Game, Rule, Spectrum, UnknownRule};
pub use symbol::{Symbol, Symbols, SymbolsError};
pub use symmetry::{Class, Symmetry};
