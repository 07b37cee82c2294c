//! A batch of fillings from each table, laid out for their pairs.
//!
//! A filling's *place* counts from the start of its batch. A *quarter* is four of its rows.

use super::nodes::{AllLinks, LiveNode, NodeLinks, Quad};
use super::one_cycle::{LabelIndices, MAX_ROW_BLOCKS};
use crate::search::perfect::blocks::{ZERO_BLOCK, link_to};
use crate::simd::{BLOCK_BYTES, Block, LANES, Lanes, Simd};

pub(super) const QUARTER: usize = 4;
const MAX_QUARTERS: usize = MAX_ROW_BLOCKS * BLOCK_BYTES / QUARTER;

pub(super) const MAX_FIRSTS: usize = 32;
pub(super) const MAX_SECONDS: usize = 240;
/// The place of a second filling that only fills up vectors. Its rows all lead to label 1, which is a short cycle with
/// any first filling, and is never one cycle.
pub(super) const SPARE_SECOND: usize = 255;

/// A byte that equals no link of a filling.
const NO_LINK: u8 = 0x40;

#[derive(Clone, Copy)]
struct First {
    indices: LabelIndices,
    /// By the link to a label, as a byte: the link to the row that leads there.
    inverse: [u8; 256],
}

/// Fillings of the first table.
pub(super) struct FirstBatch([First; MAX_FIRSTS]);

impl FirstBatch {
    pub const EMPTY: Self = Self([First { indices: [Quad::ZERO; _], inverse: [0; _] }; _]);

    #[inline(always)]
    pub fn take<S: Simd, const BLOCKS: usize, const QUARTERS: usize>(
        &mut self,
        simd: S,
        nodes: &[LiveNode],
        links: AllLinks<BLOCKS>,
    ) {
        for (&node, first) in nodes.iter().zip(&mut self.0) {
            first.write_indices(simd, links.of(node));
            first.write_inverse(links.of(node), QUARTERS * QUARTER);
        }
    }

    #[inline(always)]
    pub fn indices(&self, place: usize) -> &LabelIndices {
        &self.0[place].indices
    }

    /// The links to the rows that lead to these four labels. For a label that is not in use, it is no link.
    #[inline(always)]
    pub fn inverse<const BLOCKS: usize>(&self, place: usize, quarter: usize) -> [u8; QUARTER] {
        let (quarters, _) = self.0[place].inverse.as_chunks();
        let first_link = link_to((quarter * QUARTER) as u16, BLOCKS);
        quarters[usize::from(first_link) / QUARTER]
    }
}

impl First {
    #[inline(always)]
    fn write_indices<S: Simd, const BLOCKS: usize>(&mut self, simd: S, links: NodeLinks<BLOCKS>) {
        let last = links.block(BLOCKS - 1);
        // A link to a label of the highest block is its own index. For each lower block it needs 16 more.
        let mut shifted = simd.gather([links.block(0), links.block(1), last, last]);
        for indices in self.indices[..BLOCKS].iter_mut().rev() {
            simd.store_quad(simd.index::<true>(shifted), &mut indices.0);
            shifted = simd.add_bytes(shifted, simd.repeat(&[BLOCK_BYTES as u8; BLOCK_BYTES]));
        }
    }

    #[inline(always)]
    fn write_inverse<const BLOCKS: usize>(&mut self, links: NodeLinks<BLOCKS>, rows: usize) {
        for label_block in 0..BLOCKS {
            let first_link = link_to((label_block * BLOCK_BYTES) as u16, BLOCKS);
            self.inverse[first_link.into()..][..BLOCK_BYTES].fill(NO_LINK);
        }
        // Backward, so that the last real row overwrites the spare ones that repeat it.
        for block in (0..BLOCKS).rev() {
            let first_row = block * BLOCK_BYTES;
            let rows_in_block = BLOCK_BYTES.min(rows - first_row);
            for index in (0..rows_in_block).rev() {
                let link = links.block(block)[index];
                self.inverse[usize::from(link)] = link_to((first_row + index) as u16, BLOCKS);
            }
        }
    }
}

/// Sixteen second fillings, so laid out that one comparison serves them all.
#[derive(Clone, Copy)]
pub(super) struct Sixteen {
    /// By quarter, that quarter of each filling.
    pub quarters: [Quad; MAX_QUARTERS],
    /// Their places, each with its tie bit.
    pub places: Lanes,
}

/// Fillings of the second table.
pub(super) struct SecondBatch {
    /// By place, then by block.
    links: [Quad; SPARE_SECOND + 1],
    sixteens: [Sixteen; MAX_SECONDS / LANES],
    count: usize,
}

impl SecondBatch {
    pub const EMPTY: Self = Self {
        links: [Quad::ZERO; _],
        sixteens: [Sixteen { quarters: [Quad::ZERO; _], places: Lanes::ZERO }; _],
        count: 0,
    };

    #[inline(always)]
    pub fn take<S: Simd, const BLOCKS: usize>(&mut self, simd: S, nodes: &[LiveNode], links: AllLinks<BLOCKS>) {
        self.count = nodes.len();
        // The last sixteen may not be full.
        self.sixteens[(nodes.len() - 1) / LANES].places = Lanes([SPARE_SECOND as u16; LANES]);
        for (place, (&node, copy)) in nodes.iter().zip(&mut self.links[..MAX_SECONDS]).enumerate() {
            let links = links.of(node);
            for block in 0..BLOCKS {
                copy.0[block] = *links.block(block);
            }
            self.sixteens[place / LANES].places.0[place % LANES] = place as u16 | node.tie_bit();
        }
        let spare = Quad([[link_to(1, BLOCKS); BLOCK_BYTES]; 4]);
        let padded_count = nodes.len().next_multiple_of(LANES);
        self.links[nodes.len()..padded_count].fill(spare);
        self.links[SPARE_SECOND] = spare;

        let (links_by_sixteen, _) = self.links[..padded_count].as_chunks::<LANES>();
        for (links, sixteen) in links_by_sixteen.iter().zip(&mut self.sixteens) {
            let (quarters_by_block, _) = sixteen.quarters.as_chunks_mut::<4>();
            for (block, quarters) in quarters_by_block[..BLOCKS].iter_mut().enumerate() {
                write_quarters(simd, links, block, quarters);
            }
        }
    }

    #[inline(always)]
    pub fn links(&self, place: usize) -> &[Block; 4] {
        &self.links[place].0
    }

    #[inline(always)]
    pub fn sixteens(&self) -> &[Sixteen] {
        &self.sixteens[..self.count.div_ceil(LANES)]
    }
}

/// Splits one block of sixteen fillings into its four quarters.
#[inline(always)]
fn write_quarters<S: Simd>(simd: S, links: &[Quad; LANES], block: usize, quarters: &mut [Quad; 4]) {
    // Vector 1, say, has the fillings 1, 5, 9 and 13. After the transposition, their order is 0 to 15.
    let mut vectors = [simd.repeat(&ZERO_BLOCK); 4];
    for (start, vector) in vectors.iter_mut().enumerate() {
        let block_of = |step: usize| &links[start + 4 * step].0[block];
        *vector = simd.gather([block_of(0), block_of(1), block_of(2), block_of(3)]);
    }
    for (quarter, vector) in quarters.iter_mut().zip(simd.transpose_quarters(vectors)) {
        simd.store_quad(vector, &mut quarter.0);
    }
}
