//! The bounds that keep the reader's memory finite, whatever it is given.

/// No larger board is read, which bounds what any stage has to hold.
pub const MAX_SIZE: usize = 1001;
/// The most cells and separators that one board can need.
pub const MAX_PIECES: usize = 2 * (MAX_SIZE + 1) * (MAX_SIZE + 1);
