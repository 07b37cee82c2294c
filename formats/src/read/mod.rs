//! Reads boards as people paste and save them, as a stream and in bounded memory.
//!
//! Bytes become characters (`text`), then tokens (`token`). Each line (`line`) and each bracketed list (`list`)
//! yields rows, and a `block` of rows becomes boards. Input is read in one way only, or refused with its position.

mod block;
mod boards;
mod error;
mod limits;
mod line;
mod list;
mod row;
mod sink;
#[cfg(test)]
mod tests;
mod text;
mod token;

pub use boards::read_boards;
pub use error::ReadError;
pub use text::quote;
