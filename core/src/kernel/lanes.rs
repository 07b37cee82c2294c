//! Cell elimination on paths with lengths, in 64 lanes at a time.
//!
//! A length carries its parity in its top bit, which addition keeps true. The unsigned maximum is then the longest odd
//! cycle, and the signed maximum the longest even one.

use super::simd::{LANES, Row, Simd};
use crate::lines::set_bits;

pub(super) const ODD: u16 = 0x8000;
pub(super) const BLANK: Row = Row([0; LANES]);

pub(super) fn with_parity(length: u16) -> u16 {
    length.wrapping_mul(ODD + 1)
}

/// A histogram of lengths or counts.
///
/// Neighbouring keys are often equal, so each of four has a counter of its own, and their additions overlap.
#[derive(Clone)]
pub(super) struct Counters(pub Vec<[u64; 4]>);

impl Counters {
    /// Counts `keys`, which come in fours. Key 0 stands for nothing.
    #[inline(always)]
    pub fn add_each(&mut self, keys: &[u16]) {
        let counters = &mut self.0[..];
        for &keys in keys.as_chunks::<4>().0 {
            for (place, key) in keys.into_iter().enumerate() {
                counters[usize::from(key & !ODD)][place] += 1;
            }
        }
    }

    pub fn get(&self, key: usize) -> u64 {
        self.0[key].iter().sum()
    }
}

/// Where a collapsed path ends, and its length, in each lane.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub end: Row,
    pub length: Row,
}

/// Cycles closed in each lane: the game's count, and the longest odd and even half-step lengths, with parity.
#[derive(Clone, Copy)]
pub(super) struct Cycles {
    pub count: Row,
    pub longest_odd: Row,
    pub longest_even: Row,
}

/// The nodes that have one number of undecided cells.
pub(super) struct Level {
    /// By rank, then position.
    pub exits: Vec<Path>,
    pub cycles: Cycles,
    /// The paths from the entries of the cell being decided, and the lanes in which each closes a cycle.
    pub entries: Vec<Path>,
    pub closing: Vec<u64>,
    /// The numbers of those entries.
    pub points: Vec<u16>,
}

/// Extends a path through `entries`, whose numbers are `points`.
#[inline(always)]
pub(super) fn extend<S: Simd>(simd: S, path: &Path, entries: &[Path], points: &[u16]) -> (S::Words, S::Words) {
    let (mut end, mut length) = (simd.load(&path.end), simd.load(&path.length));
    for (entry, &point) in entries.iter().zip(points) {
        let reaches = simd.equal(end, simd.splat(point));
        end = simd.select(reaches, simd.load(&entry.end), end);
        length = simd.add(length, simd.and(reaches, simd.load(&entry.length)));
    }
    (end, length)
}

/// The mask of a set of lanes.
#[inline(always)]
pub(super) fn lane_mask<S: Simd>(simd: S, lanes: u64) -> S::Words {
    let bits = simd.load(&Row(std::array::from_fn(|lane| 1 << (lane % 16))));
    let mut sets = BLANK;
    for (quarter, words) in sets.0.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        words.fill((lanes >> (16 * quarter)) as u16);
    }
    simd.equal(simd.and(simd.load(&sets), bits), bits)
}

impl Level {
    /// Puts an arrow in the next cell. Gives the cycles that are closed after that.
    #[inline(always)]
    pub fn decide<S: Simd>(&mut self, simd: S, moves: &[u16]) -> Cycles {
        let exits = &self.exits[self.exits.len() - moves.len()..];
        let mut cycles = self.cycles;
        for (position, &moved) in moves.iter().enumerate() {
            let (end, length) = extend(simd, &exits[usize::from(moved)], &self.entries[..position], &self.points);
            simd.store(end, &mut self.entries[position].end);
            simd.store(length, &mut self.entries[position].length);
            let closes = simd.equal(end, simd.splat(self.points[position]));
            self.closing[position] = simd.set_lanes(closes);
            let closed = simd.and(closes, length);
            // A mask is −1. An even half-step cycle is two cycles of the game, and an odd one is one.
            let negated_count = simd.add(simd.add(closes, closes), simd.top_bit(closed));
            simd.store(simd.subtract(simd.load(&cycles.count), negated_count), &mut cycles.count);
            simd.store(simd.max(simd.load(&cycles.longest_odd), closed), &mut cycles.longest_odd);
            simd.store(simd.max_signed(simd.load(&cycles.longest_even), closed), &mut cycles.longest_even);
        }
        cycles
    }

    /// Counts the cycles that the latest arrow closed in `lanes`, each on its lane's number of `boards`.
    #[inline(always)]
    pub fn count_closed(&self, lanes: u64, counters: &mut Counters, boards: &Row) {
        for (entry, &closing) in self.entries.iter().zip(&self.closing) {
            for lane in set_bits(closing & lanes) {
                counters.0[usize::from(entry.length.0[lane] & !ODD)][lane % 4] += u64::from(boards.0[lane]);
            }
        }
    }

    /// Lists the lengths of those cycles in `room`, padded with 0 to a multiple of four.
    #[inline(always)]
    pub fn list_closed<'a>(&self, lanes: u64, room: &'a mut [u16]) -> &'a [u16] {
        let mut count = 0;
        for (entry, &closing) in self.entries.iter().zip(&self.closing) {
            let (mut left, end) = (closing & lanes, count + (closing & lanes).count_ones() as usize);
            // Eight at a time, and past the end: a branch on each cycle would be mispredicted too often.
            while count < end {
                for length in &mut room[count..][..8] {
                    *length = entry.length.0[left.trailing_zeros() as usize % LANES];
                    left &= left.wrapping_sub(1);
                }
                count += 8;
            }
            count = end;
        }
        room[count..][..4].fill(0);
        &room[..count + 3]
    }
}
