//! Composes two fillings, and tests the result for one cycle. Each function works on four pairs at once.
//!
//! The result is a permutation of the labels, in two or three blocks. Those are eliminated from the highest, just as
//! the blocks of a last cell are in `blocks.rs`.

use super::nodes::Quad;
use crate::search::perfect::blocks::{ZERO_BLOCK, double, pass_through_block};
use crate::simd::{BLOCK_BYTES, Block, Simd};

pub(super) const MAX_ROW_BLOCKS: usize = 3;

/// By block of labels, then by block of rows: the index of each row's label, if it is in that block.
pub(super) type LabelIndices = [Quad; MAX_ROW_BLOCKS];

/// By block, the links of four permutations.
pub(super) type Permutations<S> = [<S as Simd>::Bytes; MAX_ROW_BLOCKS];

/// Follows one first filling by each of four second ones.
#[inline(always)]
pub(super) fn compose<S: Simd, const BLOCKS: usize>(
    simd: S,
    first: &LabelIndices,
    [a, b, c, d]: [&[Block; 4]; 4],
) -> Permutations<S> {
    let mut links = [simd.repeat(&ZERO_BLOCK); MAX_ROW_BLOCKS];
    for label_block in 0..BLOCKS {
        let second_links = simd.gather([&a[label_block], &b[label_block], &c[label_block], &d[label_block]]);
        for (links, indices) in links[..BLOCKS].iter_mut().zip(&first[label_block].0) {
            // Each label is in one block, and the others give 0 for it.
            let found = simd.look_up(second_links, simd.repeat(indices));
            *links = simd.or_bytes(*links, found);
        }
    }
    links
}

/// Eliminates the third block. All but its first `real_points` repeat another.
#[inline(always)]
pub(super) fn eliminate_third_block<S: Simd>(
    simd: S,
    real_points: usize,
    [low, middle, mut third]: Permutations<S>,
) -> Permutations<S> {
    for _ in 0..real_points.next_power_of_two().ilog2() {
        third = double::<S, false>(simd, third);
    }
    [pass_through_block::<S, false>(simd, low, third), pass_through_block::<S, false>(simd, middle, third), third]
}

/// Eliminates the middle block, and makes point 0 lead to itself. Gives the low block, and some links of which one is
/// inside if an eliminated block holds a cycle.
#[inline(always)]
pub(super) fn eliminate_middle_block<S: Simd, const BLOCKS: usize>(
    simd: S,
    [low, mut middle, third]: Permutations<S>,
) -> [S::Bytes; 2] {
    for _ in 0..BLOCK_BYTES.ilog2() {
        middle = double::<S, false>(simd, middle);
    }
    // The low four bits of a link are its index, so this mask also does the work of an addition.
    let mut mask = [BLOCK_BYTES as u8 - 1; BLOCK_BYTES];
    mask[0] = 0;
    let passed = simd.max_bytes(simd.look_up(middle, low), low);
    // A link that is outside is negative, so this is outside only where both are.
    let eliminated = if BLOCKS == 3 { simd.and_bytes(middle, third) } else { middle };
    [simd.and_bytes(passed, simd.repeat(&mask)), eliminated]
}

/// The set of those that are one cycle, from what [`eliminate_middle_block`] gave.
#[inline(always)]
pub(super) fn are_one_cycle<S: Simd>(simd: S, [mut low, eliminated]: [S::Bytes; 2]) -> u8 {
    for _ in 0..BLOCK_BYTES.ilog2() {
        low = simd.look_up(low, low);
    }
    simd.zero_blocks(simd.or_bytes(low, simd.inside(eliminated))) as u8
}
