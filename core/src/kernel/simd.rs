//! The vector operations that the kernels need.

/// Sixteen points of one node, a byte each.
pub(super) type Block = [u8; 16];

/// The number of nodes that spectrum mode steps together.
pub(super) const LANES: usize = 64;

/// One 16-bit value for each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row(pub [u16; LANES]);

/// An instruction set. A value exists only where the CPU has it, so the methods are safe.
///
/// They are fast only when inlined into [`enable`](Self::enable). A *mask* has all bits of an element set or clear.
pub(super) trait Simd: Copy + 'static {
    /// A [`Block`] of each of four nodes.
    type Bytes: Copy;
    /// A [`Row`].
    type Words: Copy;

    /// Runs `work` in a function that is compiled for these instructions.
    fn enable<Output>(self, work: impl FnOnce() -> Output) -> Output;

    fn gather(self, blocks: [&Block; 4]) -> Self::Bytes;
    fn repeat(self, block: &Block) -> Self::Bytes;
    fn load_quad(self, blocks: &[Block; 4]) -> Self::Bytes;
    fn store_quad(self, bytes: Self::Bytes, blocks: &mut [Block; 4]);
    /// Makes bytes into indices, of which 0 to 15 are *inside* a block and all others outside.
    /// Without `FAR`, no byte may lie from 16 to 127, and the bytes are indices already.
    fn index<const FAR: bool>(self, bytes: Self::Bytes) -> Self::Bytes;
    /// Each node's own `table` at each index, and 0 where the index is outside.
    fn look_up(self, table: Self::Bytes, index: Self::Bytes) -> Self::Bytes;
    /// As [`look_up`](Self::look_up), but with the byte of `outside` in place of 0.
    fn look_up_or(self, table: Self::Bytes, index: Self::Bytes, outside: Self::Bytes) -> Self::Bytes;
    /// The mask of the indices that are inside.
    fn inside(self, index: Self::Bytes) -> Self::Bytes;
    fn add_bytes(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    fn max_bytes(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    fn and_bytes(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    fn or_bytes(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    fn equal_bytes(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    /// One bit for each of the four nodes, set if its whole block is 0.
    fn zero_nodes(self, bytes: Self::Bytes) -> usize;

    fn load(self, row: &Row) -> Self::Words;
    fn store(self, words: Self::Words, row: &mut Row);
    fn splat(self, word: u16) -> Self::Words;
    fn add(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn subtract(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn and(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn equal(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn max(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn max_signed(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn halve(self, words: Self::Words) -> Self::Words;
    fn top_bit(self, words: Self::Words) -> Self::Words;
    fn select(self, mask: Self::Words, if_set: Self::Words, if_clear: Self::Words) -> Self::Words;
    /// One bit for each lane of a mask.
    fn set_lanes(self, mask: Self::Words) -> u64;
}
