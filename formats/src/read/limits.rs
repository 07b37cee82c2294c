//! The bounds that keep the reader's memory finite, whatever it is given.

/// No larger board is read, which bounds what any stage has to hold.
pub const MAX_SIZE: usize = 1001;
/// A row of a table may have a label beside its cells, and a table a heading above its rows.
pub const MAX_LABELLED_SIZE: usize = MAX_SIZE + 1;
/// The most tokens that one board can need: each of its cells and labels, and a separator after each.
pub const MAX_LINE_TOKENS: usize = 2 * MAX_LABELLED_SIZE * MAX_LABELLED_SIZE;
/// Room for a whole board in one word or string, at three bytes to an arrow and one between them.
pub const MAX_WORD_BYTES: usize = 2 * MAX_LINE_TOKENS;
/// How deep lists may be nested.
pub const MAX_DEPTH: usize = 16;
