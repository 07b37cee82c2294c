//! The mathematics of the Coin Permutation Game, with no I/O, clock or threads.
//!
//! A [`Board`] is a torus of arrows. Two coins each move along the arrow under the other, and the board is *perfect*
//! when one cycle passes through all their states. A [`Space`] of boards is cut into numbered shards, and any range of
//! them can be searched.
//!
//! ```
//! use coinperm_core::{Board, Definition, Kernel, Rule, ShardRange, Space};
//!
//! let board: Board = "013/320/003".parse()?;
//! assert!(board.spectrum(Rule::Sequential).is_perfect(3));
//!
//! let space = Space::new(Definition::new(3, "012".parse()?))?;
//! let everything = ShardRange { start: 0_u8.into(), count: space.shard_count().try_into()? };
//! let findings = space.search(&everything, 0, Kernel::best());
//! assert_eq!(findings.tally.hits * u128::from(space.symmetries()), 504);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod definition;
mod estimate;
mod findings;
mod game;
mod interval;
mod kernel;
mod lines;
mod multiway;
mod numbering;
mod order;
mod range;
mod search;
mod space;
mod tally;

pub use definition::{Definition, DefinitionBuilder, DefinitionError, MAX_SEARCH_SIZE, Mode, UnknownMode};
pub use estimate::Estimate;
pub use findings::{Findings, Place};
pub use game::{
    Board, BoardError, Class, Game, Rule, Spectrum, Symbol, Symbols, SymbolsError, Symmetry, Template, Theorem,
    UnknownRule, naive, notebook,
};
pub use interval::{RangeError, ShardInterval};
pub use kernel::{Kernel, UnavailableKernel};
pub use multiway::{Coins, Maze, NoCentre};
pub use num_bigint::BigUint;
pub use numbering::Numbering;
pub use range::ShardRange;
pub use search::Searcher;
pub use space::{CountError, SHARD_NUMBERING, Space};
pub use tally::{Histogram, Imbalance, MAX_SPECTRA, Tally};
