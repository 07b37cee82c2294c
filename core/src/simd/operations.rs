//! The vector operations that the searches need.

/// The bytes in a [`Block`]. It is the largest table that one shuffle reads on every instruction set.
pub(crate) const BLOCK_BYTES: usize = 16;

/// A table of bytes, or a list of indices into one.
pub(crate) type Block = [u8; BLOCK_BYTES];

/// The values in [`Lanes`].
pub(crate) const LANES: usize = 16;

/// One 16-bit value, or *word*, for each lane.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Lanes(pub [u16; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0; LANES]);
    /// Each lane holds its own number.
    pub const COUNTING: Self = Self([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
}

/// A set of lanes, or of the quarters of four blocks: bit i is number i.
pub(crate) type LaneSet = u16;

/// An instruction set. A value exists only where the CPU has it, so the methods are safe.
///
/// There are two kinds of vector. Each has the same length on every CPU, and spans as many registers as that takes:
///
/// - [`Bytes`](Self::Bytes) is four separate [`Block`]s. No operation moves a byte from one block to another.
/// - [`Words`](Self::Words) is one [`Lanes`]. Only packing moves a value out of its lane.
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
    /// One [`Lanes`].
    type Words: Copy;

    /// Runs `work` in a function that is compiled for these instructions.
    fn enable<Output>(self, work: impl FnOnce() -> Output) -> Output;

    // Moving blocks.

    /// Loads four blocks that lie apart.
    fn gather(self, blocks: [&Block; 4]) -> Self::Bytes;
    /// Four copies of one block.
    fn repeat(self, block: &Block) -> Self::Bytes;
    /// Sixteen copies of four bytes.
    fn repeat_quarter(self, quarter: [u8; 4]) -> Self::Bytes;
    /// Loads four neighbouring blocks.
    fn load_quad(self, blocks: &[Block; 4]) -> Self::Bytes;
    /// Stores four neighbouring blocks.
    fn store_quad(self, bytes: Self::Bytes, blocks: &mut [Block; 4]);

    /// Within each place of a block, quarter q of vector v becomes quarter v of vector q.
    fn transpose_quarters(self, vectors: [Self::Bytes; 4]) -> [Self::Bytes; 4];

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
    /// The set of the *quarters* that are 0. A quarter is four bytes, so block 1 has the quarters 4 to 7.
    fn zero_quarters(self, bytes: Self::Bytes) -> LaneSet;

    // Lane by lane.

    fn load(self, lanes: &Lanes) -> Self::Words;
    fn store(self, words: Self::Words) -> Lanes;
    /// The same value in every lane.
    fn splat(self, word: u16) -> Self::Words;
    fn add(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn subtract(self, left: Self::Words, right: Self::Words) -> Self::Words;
    /// The difference, or 0 where it would be negative.
    fn subtract_saturating(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn multiply(self, left: Self::Words, right: Self::Words) -> Self::Words;
    /// Each value shifted right by one bit.
    fn halve(self, words: Self::Words) -> Self::Words;
    fn max(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn and(self, left: Self::Words, right: Self::Words) -> Self::Words;
    fn or(self, left: Self::Words, right: Self::Words) -> Self::Words;
    /// The byte of `table` at each index. The indices must be below 16, and the table must begin with 0.
    fn look_up_words(self, table: &Block, indices: Self::Words) -> Self::Words;
    /// The mask of the lanes that are equal.
    fn equal(self, left: Self::Words, right: Self::Words) -> Self::Words;
    /// The mask of the lanes in which `left` is greater, when values with the top bit set count as negative.
    fn greater_signed(self, left: Self::Words, right: Self::Words) -> Self::Words;
    /// The value of `if_set` in the lanes of `mask`, and of `if_clear` in the others.
    fn select(self, mask: Self::Words, if_set: Self::Words, if_clear: Self::Words) -> Self::Words;
    /// The set of the lanes whose top bit is set, such as those of a mask.
    fn set_lanes(self, words: Self::Words) -> LaneSet;
    /// Writes the words of these lanes at the start of `room`, in order, and gives their number. It spoils the rest.
    fn pack(self, words: Self::Words, lanes: LaneSet, room: &mut [u16; LANES]) -> usize;
    /// The same for two vectors, in no certain order. It takes the lanes in which `flags` are not 0. No
    /// flag may have its top bit set.
    fn pack_flagged(self, words: [Self::Words; 2], flags: [Self::Words; 2], room: &mut [u16; 2 * LANES]) -> usize;
}

/// How to move a set of eight words to the front: `0b110` has the bytes 2, 3, 4, 5, and the count 2.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Packing {
    pub shuffle: Block,
    /// At most 8.
    pub count: usize,
}

/// By set.
pub(super) static PACKINGS: [Packing; 256] = {
    let mut packings = [Packing { shuffle: [0; BLOCK_BYTES], count: 0 }; 256];
    let mut set = 0;
    while set < 256 {
        let packing = &mut packings[set];
        let mut word = 0;
        while word < 8 {
            if (set >> word) & 1 == 1 {
                packing.shuffle[2 * packing.count] = 2 * word;
                packing.shuffle[2 * packing.count + 1] = 2 * word + 1;
                packing.count += 1;
            }
            word += 1;
        }
        set += 1;
    }
    packings
};
