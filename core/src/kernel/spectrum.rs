//! Spectrum mode in vectors: 64 nodes in lock step, one to a lane.
//!
//! ```text
//! expand(rank, digit), for all lanes at once:
//!     for each entry of the cell, in order:
//!         take the path of the exit that the digit's arrow leads to
//!         extend it through each earlier entry that it reaches     (compare, select, add)
//!         if it now ends on its own entry, a cycle has closed
//!     extend the path of every later cell's exit through all the entries
//! ```
//!
//! Nothing is pruned, so the lanes never part. The work for a cell is quadratic in its points, but has no shuffle
//! and no branch.
//!
//! Departures made for speed:
//! - A length carries its parity in its top bit, which addition keeps true. The unsigned maximum is then the longest
//!   odd cycle, and the signed maximum the longest even one.
//! - A cycle is counted once, with the number of boards below the node that closed it.
//! - Every board counted here has full weight. The few that have a symmetry of their own are walked.

use super::Finisher;
use super::simd::{LANES, Row, Simd};
use crate::Space;
use crate::lines::{Trail, set_bits};
use crate::order::digits_within;
use crate::search::links::{Links, moves, stride};
use crate::search::recorder::{Closed, Recorder};

/// The boards below one node are a 128-bit set.
const MAX_LEAVES: u64 = 128;
const ODD: u16 = 0x8000;
const BLANK: Row = Row([0; LANES]);

fn with_parity(length: u16) -> u16 {
    length.wrapping_mul(ODD + 1)
}

/// Where a collapsed path ends, and its length, in each lane.
#[derive(Clone, Copy)]
struct Path {
    end: Row,
    length: Row,
}

/// Cycles closed in each lane: the game's count, and the longest odd and even half-step lengths, with parity.
#[derive(Clone, Copy)]
struct Cycles {
    count: Row,
    longest_odd: Row,
    longest_even: Row,
}

/// The nodes that have one number of undecided cells.
struct Level {
    /// By rank, then position.
    exits: Vec<Path>,
    cycles: Cycles,
    /// The paths from the entries of the cell being decided, and the lanes in which each closes a cycle.
    entries: Vec<Path>,
    closing: Vec<u64>,
}

/// Boards of full weight, and their half-step cycles.
struct Counts {
    by_count: Vec<u64>,
    by_longest: Vec<u64>,
    cycles: Vec<u64>,
}

pub(super) struct SpectrumFinisher<S> {
    simd: S,
    stride: usize,
    moves: Vec<Vec<u16>>,
    /// By the rank of the cell that goes next.
    levels: Vec<Level>,
    /// What the cells of each leaf add to a trail.
    leaf_steps: Vec<Trail>,
    filled: usize,
    trails: [Trail; LANES],
    /// Which leaves of which lanes count, both ways round.
    leaves_by_lane: [u128; LANES],
    lanes_by_leaf: Vec<u64>,
    counts: Counts,
}

/// Extends a path through `entries`, which are numbered from `first`.
#[inline(always)]
fn extend<S: Simd>(simd: S, path: &Path, entries: &[Path], first: u16) -> (S::Words, S::Words) {
    let (mut end, mut length, mut point) = (simd.load(&path.end), simd.load(&path.length), simd.splat(first));
    for entry in entries {
        let reaches = simd.equal(end, point);
        end = simd.select(reaches, simd.load(&entry.end), end);
        length = simd.add(length, simd.and(reaches, simd.load(&entry.length)));
        point = simd.add(point, simd.splat(1));
    }
    (end, length)
}

impl Level {
    /// Puts an arrow in the cell whose points start at `first`. Gives the cycles that are closed after that.
    #[inline(always)]
    fn decide<S: Simd>(&mut self, simd: S, moves: &[u16], first: u16) -> Cycles {
        let exits = &self.exits[self.exits.len() - moves.len()..];
        let mut cycles = self.cycles;
        for (position, &moved) in moves.iter().enumerate() {
            let (end, length) = extend(simd, &exits[usize::from(moved)], &self.entries[..position], first);
            simd.store(end, &mut self.entries[position].end);
            simd.store(length, &mut self.entries[position].length);
            let closes = simd.equal(end, simd.splat(first + position as u16));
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

    /// Counts the cycles that the latest arrow closed in `lanes`, each on `boards_in(lane)` boards.
    #[inline(always)]
    fn count_closed(&self, lanes: u64, counts: &mut [u64], boards_in: impl Fn(usize) -> u64) {
        for (entry, &closing) in self.entries.iter().zip(&self.closing) {
            for lane in set_bits(closing & lanes) {
                counts[usize::from(entry.length.0[lane] & !ODD)] += boards_in(lane);
            }
        }
    }
}

impl<S: Simd> SpectrumFinisher<S> {
    pub fn new(simd: S, space: &Space) -> Self {
        let (size, base) = (space.definition().size, space.symbols.len());
        // Leave the scalar search enough cells to fill the lanes.
        let spare_cells = space.suffix_cells().saturating_sub(digits_within(base, LANES as u64, 0xff));
        let cells = digits_within(base, MAX_LEAVES, spare_cells).max(1);
        let (points, path) = (size * size, Path { end: BLANK, length: BLANK });
        let level = |rank: usize| Level {
            exits: vec![path; (rank + 1) * points],
            cycles: Cycles { count: BLANK, longest_odd: BLANK, longest_even: BLANK },
            entries: vec![path; points],
            closing: vec![0; points],
        };
        let leaf_steps =
            space.steps[space.steps.len() - cells..].iter().fold(vec![Trail::default()], |above, steps| {
                above.iter().flat_map(|&trail| steps[..base].iter().map(move |&step| trail + step)).collect()
            });
        let counts = vec![0; points * points + 1];
        Self {
            simd,
            stride: stride(size),
            moves: space.symbols.iter().map(|&symbol| moves(symbol, size)).collect(),
            levels: (0..cells).map(level).collect(),
            filled: 0,
            trails: [Trail::default(); LANES],
            leaves_by_lane: [0; LANES],
            lanes_by_leaf: vec![0; leaf_steps.len()],
            leaf_steps,
            counts: Counts { by_count: counts.clone(), by_longest: counts.clone(), cycles: counts },
        }
    }

    /// Marks the leaves below a node that stand for their classes, in the lane being filled.
    fn choose_leaves(&mut self, rank: usize, node: usize, trail: Trail, recorder: &mut Recorder) {
        let steps = recorder.steps(rank);
        for (child, &step) in (node * steps.len()..).zip(steps) {
            if !recorder.admits(rank, trail + step) {
                continue;
            }
            if rank > 0 {
                self.choose_leaves(rank - 1, child, trail + step, recorder);
                continue;
            }
            match recorder.weight(trail + step) {
                0 => {}
                weight if weight < recorder.full_weight() => recorder.walk(trail + step, weight),
                _ => {
                    self.leaves_by_lane[self.filled] |= 1 << child;
                    self.lanes_by_leaf[child] |= 1 << self.filled;
                }
            }
        }
    }

    /// Searches below the `node`-th node of a level, in every lane.
    fn descend(&mut self, rank: usize, node: usize, recorder: &mut Recorder) {
        let (simd, base) = (self.simd, self.moves.len());
        let leaves = base.pow(rank as u32);
        for (child, digit) in (node * base..).zip(0..base) {
            let lanes = self.lanes_by_leaf[child * leaves..][..leaves].iter().fold(0, |any, lanes| any | lanes);
            if lanes == 0 {
                continue;
            }
            if rank == 0 {
                simd.enable(
                    #[inline(always)]
                    || self.finish_leaf(digit, child, recorder),
                );
            } else {
                let below = (u128::MAX >> (128 - leaves)) << (child * leaves);
                simd.enable(
                    #[inline(always)]
                    || self.expand(rank, digit, lanes, below),
                );
                self.descend(rank - 1, child, recorder);
            }
        }
    }

    #[inline(always)]
    fn expand(&mut self, rank: usize, digit: usize, lanes: u64, leaves_below: u128) {
        let (simd, first) = (self.simd, (rank * self.stride) as u16);
        let [.., children, parents] = &mut self.levels[..=rank] else { unreachable!("the last cell is not expanded") };
        children.cycles = parents.decide(simd, &self.moves[digit], first);
        for (child, parent) in children.exits.iter_mut().zip(&parents.exits) {
            let (end, length) = extend(simd, parent, &parents.entries, first);
            simd.store(end, &mut child.end);
            simd.store(length, &mut child.length);
        }
        let boards_in = |lane: usize| (self.leaves_by_lane[lane] & leaves_below).count_ones().into();
        parents.count_closed(lanes, &mut self.counts.cycles, boards_in);
    }

    #[inline(always)]
    fn finish_leaf(&mut self, digit: usize, leaf: usize, recorder: &mut Recorder) {
        let (simd, level, lanes) = (self.simd, &mut self.levels[0], self.lanes_by_leaf[leaf]);
        let cycles = level.decide(simd, &self.moves[digit], 0);
        level.count_closed(lanes, &mut self.counts.cycles, |_| 1);

        // Where there is no odd cycle, the unsigned maximum is an even one, and this makes it 0.
        let odd = simd.max_signed(simd.add(simd.load(&cycles.longest_odd), simd.splat(ODD)), simd.splat(0));
        let mut longest = BLANK;
        simd.store(simd.max(odd, simd.halve(simd.load(&cycles.longest_even))), &mut longest);
        for lane in set_bits(lanes) {
            self.counts.by_count[usize::from(cycles.count.0[lane])] += 1;
            self.counts.by_longest[usize::from(longest.0[lane])] += 1;
        }
        for lane in set_bits(lanes & simd.set_lanes(simd.equal(simd.load(&cycles.count), simd.splat(1)))) {
            recorder.perfect(self.trails[lane] + self.leaf_steps[leaf]);
        }
    }
}

impl<S: Simd> Finisher for SpectrumFinisher<S> {
    fn cells(&self) -> usize {
        self.levels.len()
    }

    fn push(&mut self, links: &Links, trail: Trail, closed: Closed, recorder: &mut Recorder) -> u64 {
        let (lane, rank) = (self.filled, self.levels.len() - 1);
        if recorder.is_reduced() {
            self.leaves_by_lane[lane] = 0;
            self.choose_leaves(rank, 0, trail, recorder);
        } else {
            self.leaves_by_lane[lane] = u128::MAX >> (128 - self.leaf_steps.len());
        }
        let boards = self.leaves_by_lane[lane].count_ones();
        if boards == 0 {
            return 0;
        }

        let level = &mut self.levels[rank];
        let cells = links.next.chunks(self.stride).zip(links.length.chunks(self.stride));
        for (exits, (ends, lengths)) in level.exits.chunks_mut(level.entries.len()).zip(cells) {
            for (exit, (&end, &length)) in exits.iter_mut().zip(ends.iter().zip(lengths)) {
                (exit.end.0[lane % LANES], exit.length.0[lane % LANES]) = (end, with_parity(length));
            }
        }
        level.cycles.count.0[lane] = closed.count;
        // The longest so far is already in whole steps, which is how an odd cycle is read.
        level.cycles.longest_odd.0[lane] = closed.longest | ODD;
        self.trails[lane] = trail;
        self.filled += 1;
        if self.filled == LANES {
            self.flush(recorder);
        }
        u64::from(boards) * recorder.full_weight()
    }

    fn flush(&mut self, recorder: &mut Recorder) {
        if self.filled == 0 {
            return;
        }
        if !recorder.is_reduced() {
            self.lanes_by_leaf.fill(u64::MAX >> (LANES - self.filled));
        }
        self.descend(self.levels.len() - 1, 0, recorder);
        self.lanes_by_leaf.fill(0);
        self.filled = 0;
    }

    fn hand_in(&mut self, recorder: &mut Recorder) {
        let full_weight = u128::from(recorder.full_weight());
        let Counts { by_count, by_longest, cycles } = &self.counts;
        for key in 1..cycles.len() {
            recorder.boards_by_count(key, full_weight * u128::from(by_count[key]));
            recorder.boards_by_longest(key, full_weight * u128::from(by_longest[key]));
            recorder.cycles(&[key as u16], full_weight * u128::from(cycles[key]));
        }
    }
}
