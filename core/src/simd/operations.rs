//! The vector operations that the searches need.

/// The bytes in a [`Block`]. It is the largest table that one shuffle reads on every instruction set.
pub(crate) const BLOCK_BYTES: usize = 16;

/// A table of bytes, or a list of indices into one.
pub(crate) type Block = [u8; BLOCK_BYTES];

/// The 16-bit values in a [`Row`]. A set of lanes fits one `u64`.
pub(crate) const LANES: usize = 64;

/// One 16-bit value, or *word*, for each lane. It has nothing to do with the rows of a board.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Row(pub [u16; LANES]);

/// An instruction set. A value exists only where the CPU has it, so the methods are safe.
///
/// There are two kinds of vector. Each has the same length on every CPU, and spans as many registers as that takes:
///
/// - [`Bytes`](Self::Bytes) is four separate [`Block`]s. No operation moves a byte from one block to another.
/// - [`Words`](Self::Words) is one [`Row`]. No operation moves a value from one lane to another.
///
/// A *mask* is a vector in which each element has all its bits set, or all clear. Arithmetic wraps, and is unsigned
/// unless its name says otherwise.
///
/// # Speed
///
/// A method becomes a few instructions only where it is inlined into [`enable`](Self::enable). Elsewhere it is still
/// right, but each intrinsic is a call. So mark the closure, and each function between it and these methods, with
/// `#[inline(always)]`, and loop with `for` instead of passing closures to the standard library.
pub(crate) trait Simd: Copy + 'static {
    /// Four [`Block`]s.
    type Bytes: Copy;
    /// A [`Row`].
    type Words: Copy;

    /// Runs `work` in a function that is compiled for these instructions.
    fn enable<Output>(self, work: impl FnOnce() -> Output) -> Output;

    // Moving blocks.

    /// Loads four blocks that lie apart.
    fn gather(self, blocks: [&Block; 4]) -> Self::Bytes;
    /// Four copies of one block.
    fn repeat(self, block: &Block) -> Self::Bytes;
    /// Loads four neighbouring blocks.
    fn load_quad(self, blocks: &[Block; 4]) -> Self::Bytes;
    /// Stores four neighbouring blocks.
    fn store_quad(self, bytes: Self::Bytes, blocks: &mut [Block; 4]);

    // Looking bytes up in blocks.

    /// Makes bytes into indices. Those from 0 to 15 are *inside* a block, and all others are *outside*.
    ///
    /// x86 takes only the bytes from 128 up as outside, and needs an addition for the rest. A caller whose bytes
    /// never lie from 16 to 127 saves that by leaving `FAR` false. Such bytes are indices as they stand.
    fn index<const FAR: bool>(self, bytes: Self::Bytes) -> Self::Bytes;
    /// In each block, the byte of `table` at each index, or 0 where the index is outside.
    ///
    /// So the table `[7, 8, 9, …]` and the indices `[2, 0, 200, …]` give `[9, 7, 0, …]`.
    fn look_up(self, table: Self::Bytes, index: Self::Bytes) -> Self::Bytes;
    /// As [`look_up`](Self::look_up), but with the byte of `outside` in place of 0.
    fn look_up_or(self, table: Self::Bytes, index: Self::Bytes, outside: Self::Bytes) -> Self::Bytes;
    /// The mask of the indices that are inside.
    fn inside(self, index: Self::Bytes) -> Self::Bytes;

    // Byte by byte.

    fn add_bytes(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    fn max_bytes(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    fn and_bytes(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    fn or_bytes(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    /// The mask of the bytes that are equal.
    fn equal_bytes(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    /// Four bits, of which bit i is set if all of block i is 0.
    fn zero_blocks(self, bytes: Self::Bytes) -> usize;

    // Lane by lane.

    fn load(self, row: &Row) -> Self::Words;
    fn store(self, words: Self::Words, row: &mut Row);
    /// The same value in every lane.
    fn splat(self, word: u16) -> Self::Words;
    fn add(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn subtract(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn and(self, left: Self::Words, right: Self::Words) -> Self::Words;
    /// The mask of the lanes that are equal.
    fn equal(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn max(self, left: Self::Words, right: Self::Words) -> Self::Words;
    /// The greater value, when those with the top bit set count as negative.
    fn max_signed(self, left: Self::Words, right: Self::Words) -> Self::Words;
    /// Each value shifted right by one bit.
    fn halve(self, words: Self::Words) -> Self::Words;
    /// The top bit of each value, as 0 or 1.
    fn top_bit(self, words: Self::Words) -> Self::Words;
    /// The value of `if_set` in the lanes of `mask`, and of `if_clear` in the others.
    fn select(self, mask: Self::Words, if_set: Self::Words, if_clear: Self::Words) -> Self::Words;
    /// The lanes of a mask as a set: bit i is lane i.
    fn set_lanes(self, mask: Self::Words) -> u64;
}
