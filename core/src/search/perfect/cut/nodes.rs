//! A list of nodes of one side, as blocks of bytes.

use crate::search::perfect::blocks::ZERO_BLOCK;
use crate::search::room::first_of;
use crate::simd::Block;
use crate::space::BoardCode;

/// The four blocks of one vector.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Quad(pub [Block; 4]);

impl Quad {
    pub const ZERO: Self = Self([ZERO_BLOCK; 4]);
}

/// A node on which no cycle has closed: its *slot*, which is 4 × its quad + its place there, and above that whether a
/// line of this side ties with row 0.
#[derive(Clone, Copy, Default)]
pub(super) struct LiveNode(pub u16);

impl LiveNode {
    pub const HAS_TIE: u16 = 1 << 15;

    #[inline(always)]
    fn quad(self) -> usize {
        usize::from(self.0 & !Self::HAS_TIE) / 4
    }

    #[inline(always)]
    fn member(self) -> usize {
        usize::from(self.0) % 4
    }

    /// [`HAS_TIE`](Self::HAS_TIE), or 0.
    #[inline(always)]
    pub fn tie_bit(self) -> u16 {
        self.0 & Self::HAS_TIE
    }
}

/// The nodes of one side that have the same number of undecided cells. With none, they are its *fillings*.
///
/// The four nodes of a quad differ only in the digit of their latest cell. One that was ruled out still has its slot.
#[derive(Default)]
pub(super) struct Nodes {
    /// The blocks in each node: first its rows, then the exits of its undecided cells.
    blocks: usize,
    /// By quad, then by block.
    links: Vec<Quad>,
    /// By quad, the code of its first node, which includes that of the outer cells.
    codes: Vec<BoardCode>,
    /// By place in a quad, what that adds to the code.
    increments: [BoardCode; 4],
    /// Stale nodes follow the first `count`.
    live: Vec<LiveNode>,
    count: usize,
}

/// Where new nodes are written.
pub(super) struct NodeRoom<'a> {
    pub links: &'a mut [Quad],
    pub codes: &'a mut [BoardCode],
    pub live: &'a mut [LiveNode],
}

/// The links of all the nodes, each of which has `BLOCKS` blocks.
#[derive(Clone, Copy)]
pub(super) struct AllLinks<'a, const BLOCKS: usize>(&'a [[Quad; BLOCKS]]);

/// The links of one node.
#[derive(Clone, Copy)]
pub(super) struct NodeLinks<'a, const BLOCKS: usize> {
    quads: &'a [Quad; BLOCKS],
    member: usize,
}

impl Nodes {
    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.blocks
    }

    #[inline(always)]
    pub fn live(&self) -> &[LiveNode] {
        &self.live[..self.count]
    }

    #[inline(always)]
    pub fn links<const BLOCKS: usize>(&self) -> AllLinks<'_, BLOCKS> {
        debug_assert_eq!(BLOCKS, self.blocks);
        AllLinks(self.links.as_chunks().0)
    }

    #[inline(always)]
    pub fn code_of(&self, node: LiveNode) -> BoardCode {
        self.codes[node.quad()] + self.increments[node.member()]
    }

    /// Writes the code of each live node, plus `increment`.
    #[inline(always)]
    pub fn write_codes(&self, increment: BoardCode, codes: &mut [BoardCode]) {
        let quad_codes = &self.codes[..];
        let increments = self.increments.map(|own| own + increment);
        for (code, &node) in codes.iter_mut().zip(self.live()) {
            *code = quad_codes[node.quad()] + increments[node.member()];
        }
    }

    /// Makes it hold just one node, which has these blocks and this code.
    #[inline(always)]
    pub fn set_root(&mut self, blocks: &[Block], code: BoardCode) {
        let room = self.rewrite(blocks.len(), 1, Default::default());
        for (quad, block) in room.links.iter_mut().zip(blocks) {
            quad.0[0] = *block;
        }
        room.codes[0] = code;
        room.live[0] = LiveNode(0);
        self.keep_live(1);
    }

    /// Room for this many quads of nodes, each of this many blocks.
    #[inline(always)]
    pub fn rewrite(&mut self, blocks: usize, quads: usize, increments: [BoardCode; 4]) -> NodeRoom<'_> {
        self.blocks = blocks;
        self.increments = increments;
        NodeRoom {
            links: first_of(&mut self.links, quads * blocks),
            codes: first_of(&mut self.codes, quads),
            live: first_of(&mut self.live, 4 * quads),
        }
    }

    /// Ends a [`rewrite`](Self::rewrite) that has written this many live nodes.
    #[inline(always)]
    pub fn keep_live(&mut self, count: usize) {
        self.count = count;
    }
}

impl<'a, const BLOCKS: usize> AllLinks<'a, BLOCKS> {
    #[inline(always)]
    pub fn of(self, node: LiveNode) -> NodeLinks<'a, BLOCKS> {
        NodeLinks { quads: &self.0[node.quad()], member: node.member() }
    }
}

impl<'a, const BLOCKS: usize> NodeLinks<'a, BLOCKS> {
    #[inline(always)]
    pub fn block(self, block: usize) -> &'a Block {
        &self.quads[block].0[self.member]
    }
}
