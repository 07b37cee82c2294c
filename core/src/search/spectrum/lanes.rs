//! Cell elimination on links with lengths, in 64 nodes at once.
//!
//! Each node has one *lane* of every vector, so a vector holds the same link of all 64. The lanes take the same digits
//! in the same cells, and differ only in where their links lead. A lane cannot look up an entry of its own choice, so
//! each link is offered every entry in turn, and takes the one that it leads to:
//!
//! ```text
//! extend(link), for each entry of the cell, in order:
//!     in the lanes where the link leads to that entry:
//!         it leads where the entry's link does, and the lengths add up       (compare, select, add)
//!
//! eliminate(cell, arrow):
//!     for each entry, in order:
//!         its link is that of its exit, extended through the earlier entries
//!         in the lanes where that leads back to this entry, a cycle has closed
//!     extend the link of every lower cell's exit, through all the entries
//! ```
//!
//! One pass in order is enough, since an entry's link never leads to an earlier entry. The work for a cell is quadratic
//! in its points, but has no shuffle and no branch.
//!
//! A length carries its parity in its top bit, which addition keeps true: 3 is `0x8003`, and 3 + 5 wraps to `0x0008`.
//! Among some cycles, the unsigned maximum is then the longest odd one if there is any, and the signed maximum is the
//! longest even one. Both are needed, since an even half-step cycle makes cycles of the game that are only half as
//! long.

use super::counters::Counters;
use crate::bits::set_bits;
use crate::search::closed_cycles::ClosedCycles;
use crate::search::links::{Links, stride};
use crate::simd::{LANES, Row, Simd};

pub(super) const ZERO_ROW: Row = Row([0; LANES]);

/// The top bit of an odd length.
const ODD: u16 = 0x8000;
/// A set of lanes has a bit for each, and this many of those fit a 16-bit value.
const LANES_PER_WORD: usize = 16;

/// Copies the lowest bit of `length` to its top bit.
fn with_parity(length: u16) -> u16 {
    length.wrapping_mul(ODD + 1)
}

/// The mask of a set of lanes.
#[inline(always)]
pub(super) fn lane_mask<S: Simd>(simd: S, lanes: u64) -> S::Words {
    // Each lane gets the 16 bits of the set that include its own, and tests that one.
    let own_bits = simd.load(&Row(std::array::from_fn(|lane| 1 << (lane % LANES_PER_WORD))));
    let mut sets = ZERO_ROW;
    let (quarters, _) = sets.0.as_chunks_mut::<LANES_PER_WORD>();
    for (quarter, words) in quarters.iter_mut().enumerate() {
        words.fill((lanes >> (LANES_PER_WORD * quarter)) as u16);
    }
    simd.equal(simd.and(simd.load(&sets), own_bits), own_bits)
}

/// One link in every lane: the entry that it leads to, and its length with parity.
#[derive(Clone, Copy)]
struct LaneLink {
    entry: Row,
    length: Row,
}

/// The cycles that have closed in each lane.
#[derive(Clone, Copy)]
pub(super) struct LaneCycles {
    /// Of cycles of the game.
    count: Row,
    /// Of half-step cycles, with parity.
    longest_odd: Row,
    longest_even: Row,
}

impl LaneCycles {
    /// The number of cycles of the game.
    #[inline(always)]
    pub fn count<S: Simd>(&self, simd: S) -> S::Words {
        simd.load(&self.count)
    }

    /// The length of the longest cycle of the game.
    #[inline(always)]
    pub fn longest<S: Simd>(&self, simd: S) -> S::Words {
        // This clears the parity bit. With no odd cycle the unsigned maximum is even, so it turns negative, and then 0.
        let without_parity = simd.add(simd.load(&self.longest_odd), simd.splat(ODD));
        let from_odd = simd.max_signed(without_parity, simd.splat(0));
        let from_even = simd.halve(simd.load(&self.longest_even));
        simd.max(from_odd, from_even)
    }

    /// Adds a half-step cycle of `length` in the lanes of the mask `closes`.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, closes: S::Words, length: S::Words) {
        let closed_length = simd.and(closes, length);
        // A mask is −1. So this is −2 for an even cycle, which is two cycles of the game, and −1 for an odd one.
        let negated_count = simd.add(simd.add(closes, closes), simd.top_bit(closed_length));
        let count = simd.subtract(simd.load(&self.count), negated_count);
        simd.store(count, &mut self.count);
        let longest_odd = simd.max(simd.load(&self.longest_odd), closed_length);
        simd.store(longest_odd, &mut self.longest_odd);
        let longest_even = simd.max_signed(simd.load(&self.longest_even), closed_length);
        simd.store(longest_even, &mut self.longest_even);
    }
}

/// One node in each lane, all with the same number of undecided cells.
pub(super) struct LaneNodes {
    /// By the height of a cell, then by position.
    exit_links: Vec<LaneLink>,
    cycles: LaneCycles,
    /// The numbers of the entries of the cell that goes next.
    entries: Vec<u16>,
    /// These two are by those entries, and describe the latest arrow that was put in that cell.
    entry_links: Vec<LaneLink>,
    closing_lanes: Vec<u64>,
    stride: usize,
}

/// Extends `link` through each of `entries`, whose links are `entry_links`. Gives its entry and its length.
#[inline(always)]
fn extend<S: Simd>(simd: S, link: &LaneLink, entry_links: &[LaneLink], entries: &[u16]) -> (S::Words, S::Words) {
    let mut leads_to = simd.load(&link.entry);
    let mut length = simd.load(&link.length);
    for (onward, &entry) in entry_links.iter().zip(entries) {
        let leads_here = simd.equal(leads_to, simd.splat(entry));
        leads_to = simd.select(leads_here, simd.load(&onward.entry), leads_to);
        length = simd.add(length, simd.and(leads_here, simd.load(&onward.length)));
    }
    (leads_to, length)
}

impl LaneNodes {
    /// For boards of this size, whose next cell has this height.
    pub fn new(size: usize, height: usize) -> Self {
        let points = size * size;
        let stride = stride(size);
        let zero_link = LaneLink { entry: ZERO_ROW, length: ZERO_ROW };
        Self {
            exit_links: vec![zero_link; (height + 1) * points],
            cycles: LaneCycles { count: ZERO_ROW, longest_odd: ZERO_ROW, longest_even: ZERO_ROW },
            entries: (0..points).map(|position| (height * stride + position) as u16).collect(),
            entry_links: vec![zero_link; points],
            closing_lanes: vec![0; points],
            stride,
        }
    }

    /// Writes a node of the scalar search into `lane`.
    #[inline]
    pub fn write_node(&mut self, lane: usize, links: &Links, closed: ClosedCycles) {
        assert!(lane < LANES);
        let entries_by_cell = links.next().chunks(self.stride);
        let lengths_by_cell = links.lengths().chunks(self.stride);
        let cells = self.exit_links.chunks_mut(self.entries.len());
        for (cell, (entries, lengths)) in cells.zip(entries_by_cell.zip(lengths_by_cell)) {
            for (link, (&entry, &length)) in cell.iter_mut().zip(entries.iter().zip(lengths)) {
                link.entry.0[lane] = entry;
                link.length.0[lane] = with_parity(length);
            }
        }
        self.cycles.count.0[lane] = closed.count();
        // The longest so far is in steps of the game, which is how an odd cycle is read. So `longest_even` stays 0.
        self.cycles.longest_odd.0[lane] = closed.longest() | ODD;
    }

    /// Puts an arrow in the next cell, and finds the links of its entries. Gives all the cycles that are then closed.
    #[inline(always)]
    pub fn decide<S: Simd>(&mut self, simd: S, moves: &[u16]) -> LaneCycles {
        let next_cell = &self.exit_links[self.exit_links.len() - moves.len()..];
        let mut cycles = self.cycles;
        for (position, &moved) in moves.iter().enumerate() {
            let exit_link = &next_cell[usize::from(moved)];
            let (leads_to, length) = extend(simd, exit_link, &self.entry_links[..position], &self.entries);
            simd.store(leads_to, &mut self.entry_links[position].entry);
            simd.store(length, &mut self.entry_links[position].length);

            let closes = simd.equal(leads_to, simd.splat(self.entries[position]));
            self.closing_lanes[position] = simd.set_lanes(closes);
            cycles.add(simd, closes, length);
        }
        cycles
    }

    /// Eliminates the next cell with an arrow in it, and writes the result over `children`.
    #[inline(always)]
    pub fn expand_into<S: Simd>(&mut self, simd: S, moves: &[u16], children: &mut Self) {
        debug_assert_eq!(children.exit_links.len() + moves.len(), self.exit_links.len());
        children.cycles = self.decide(simd, moves);
        for (child_link, link) in children.exit_links.iter_mut().zip(&self.exit_links) {
            let (leads_to, length) = extend(simd, link, &self.entry_links, &self.entries);
            simd.store(leads_to, &mut child_link.entry);
            simd.store(length, &mut child_link.length);
        }
    }

    /// Counts, by length, the cycles that the latest arrow closed in `lanes`. Each lies on its lane's number of
    /// `boards`.
    #[inline(always)]
    pub fn count_closed(&self, lanes: u64, boards: &Row, counters: &mut Counters) {
        for (link, &closing_lanes) in self.entry_links.iter().zip(&self.closing_lanes) {
            for lane in set_bits(closing_lanes & lanes) {
                counters.add(link.length.0[lane], lane, boards.0[lane]);
            }
        }
    }

    /// Lists the lengths of those cycles in `room`. Three zeros follow, so that taking them in fours misses none.
    #[inline(always)]
    pub fn list_closed<'a>(&self, lanes: u64, room: &'a mut [u16]) -> &'a [u16] {
        let mut count = 0;
        for (link, &closing_lanes) in self.entry_links.iter().zip(&self.closing_lanes) {
            let mut lanes_left = closing_lanes & lanes;
            let end = count + lanes_left.count_ones() as usize;
            // Eight at a time, and past the end: a branch on each cycle would be mispredicted too often.
            while count < end {
                for length in &mut room[count..][..8] {
                    let lane = lanes_left.trailing_zeros() as usize % LANES;
                    *length = link.length.0[lane];
                    lanes_left &= lanes_left.wrapping_sub(1);
                }
                count += 8;
            }
            count = end;
        }
        room[count..][..4].fill(0);
        &room[..count + 3]
    }
}
