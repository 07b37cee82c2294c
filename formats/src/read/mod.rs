//! Reads boards as people paste and save them, as a stream and in bounded memory.
//!
//! Input is read in one way only, or refused with a [`Fault`] and its [`Position`]. It passes through these stages:
//!
//! ```text
//! bytes → characters → tokenizer → document ┬→ line ──────────┬→ block → grid → sink
//!                                           └→ list → members ┘
//! ```
//!
//! The `document` is cut into lines, and the bracketed lists in them. Both yield rows. A `block` of rows waits until it
//! is clear whether they are one board or several. `grid` checks a board's shape, and the `sink` hands it on.

mod block;
mod boards;
mod characters;
mod document;
mod error;
mod fault;
mod grid;
mod limits;
mod line;
mod line_shape;
mod list;
mod members;
mod position;
mod quote;
mod row;
mod sink;
#[cfg(test)]
mod tests;
mod token;
mod tokenizer;
mod wrapper;

pub use boards::read_boards;
pub use error::ReadError;
pub use fault::Fault;
pub use position::Position;
pub use quote::quote;
