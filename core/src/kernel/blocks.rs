//! Cell elimination on links of one byte, a 16-point block of four nodes at a time.
//!
//! A link is counted from the block that goes next. That block is 0 to 15 and later ones are negative, so a link is
//! its own shuffle index. Hence a node has at most 16 blocks.

use super::simd::{Block, Simd};

pub(super) const MAX_BLOCKS: usize = 16;
/// With more blocks than this, a link can lie from 16 to 127, and is `FAR`.
pub(super) const MAX_NEAR_BLOCKS: usize = 9;
const OUTSIDE: u8 = 0x80;

/// What one digit does to a cell of `BLOCKS` blocks.
#[derive(Clone, Copy)]
pub(super) struct Arrow<const BLOCKS: usize> {
    /// By block of entries, then block of exits: the indices that pick each entry's exit.
    picks: [[Block; BLOCKS]; BLOCKS],
    /// By exit, the link that would close a cycle at once.
    closers: [Block; BLOCKS],
}

impl<const BLOCKS: usize> Arrow<BLOCKS> {
    pub fn new(moves: &[u16]) -> Self {
        let mut arrow = Self { picks: [[[OUTSIDE; 16]; BLOCKS]; BLOCKS], closers: [[0; 16]; BLOCKS] };
        for entry in 0..16 * BLOCKS {
            let exit = moves.get(entry).map_or(entry, |&exit| exit.into());
            arrow.picks[entry / 16][exit / 16][entry % 16] = (exit % 16) as u8;
            arrow.closers[exit / 16][exit % 16] = entry.wrapping_sub(16 * (BLOCKS - 1)) as u8;
        }
        arrow
    }

    /// The set of nodes in whose next cell this arrow closes no cycle at a single point.
    #[inline(always)]
    pub fn spares<S: Simd>(&self, simd: S, exits: [S::Bytes; BLOCKS]) -> usize {
        let mut closing = simd.repeat(&[0; 16]);
        for (links, closers) in exits.into_iter().zip(&self.closers) {
            closing = simd.or_bytes(closing, simd.equal_bytes(links, simd.repeat(closers)));
        }
        simd.zero_nodes(closing)
    }

    /// The links of a cell's entries, once this arrow is in it.
    #[inline(always)]
    pub fn decide<S: Simd>(&self, simd: S, exits: [S::Bytes; BLOCKS]) -> [S::Bytes; BLOCKS] {
        let mut entries = [simd.repeat(&[0; 16]); BLOCKS];
        for (links, picks) in entries.iter_mut().zip(&self.picks) {
            for (&block, picks) in exits.iter().zip(picks) {
                *links = simd.or_bytes(*links, simd.look_up(block, simd.repeat(picks)));
            }
        }
        entries
    }
}

/// Follows the links of a cell's highest remaining block until they leave it, and sends the lower blocks through it.
/// Links on a cycle stay inside.
#[inline(always)]
pub(super) fn eliminate<S: Simd, const BLOCKS: usize, const FAR: bool>(
    simd: S,
    cell: &mut [S::Bytes; BLOCKS],
    block: usize,
) {
    // The 49th point of a 7×7 cell is alone in its block, so it has nothing to follow.
    let doublings = if BLOCKS == 4 && block == 3 { 0 } else { 4 };
    for _ in 0..doublings {
        cell[block] = simd.look_up_or(cell[block], simd.index::<FAR>(cell[block]), cell[block]);
    }
    for lower in 0..block {
        cell[lower] = pass::<S, FAR>(simd, cell[lower], cell[block]);
    }
}

/// A mask of the links of eliminated blocks that are on a cycle.
#[inline(always)]
pub(super) fn on_cycle<S: Simd, const FAR: bool>(simd: S, eliminated: &[S::Bytes]) -> S::Bytes {
    let mut mask = simd.repeat(&[0; 16]);
    for &links in eliminated {
        mask = simd.or_bytes(mask, simd.inside(simd.index::<FAR>(links)));
    }
    mask
}

/// The set of nodes whose last cell is one cycle, given that all its blocks but the lowest are eliminated.
#[inline(always)]
pub(super) fn one_cycle<S: Simd, const BLOCKS: usize>(simd: S, cell: &[S::Bytes; BLOCKS]) -> usize {
    // Point 0 is made to lead to itself, and then every point must lead to it.
    let mut but_first = [0xff; 16];
    but_first[0] = 0;
    let mut ends = simd.and_bytes(cell[0], simd.repeat(&but_first));
    for _ in 0..4 {
        ends = simd.look_up(ends, ends);
    }
    simd.zero_nodes(simd.or_bytes(ends, on_cycle::<S, false>(simd, &cell[1..])))
}

/// Sends `links` through an eliminated block, and counts them from the block that goes next.
#[inline(always)]
fn pass<S: Simd, const FAR: bool>(simd: S, links: S::Bytes, eliminated: S::Bytes) -> S::Bytes {
    // A link that is outside looks up 0, and one that is inside looks up a greater byte.
    let passed = simd.max_bytes(simd.look_up(eliminated, simd.index::<FAR>(links)), links);
    simd.add_bytes(passed, simd.repeat(&[16; 16]))
}

/// Sends `links` through all the blocks of an eliminated cell.
#[inline(always)]
pub(super) fn pass_cell<S: Simd, const BLOCKS: usize, const FAR: bool>(
    simd: S,
    mut links: S::Bytes,
    cell: &[S::Bytes; BLOCKS],
) -> S::Bytes {
    for &eliminated in cell.iter().rev() {
        links = pass::<S, FAR>(simd, links, eliminated);
    }
    links
}
