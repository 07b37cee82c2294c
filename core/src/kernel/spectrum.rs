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
//! - A cycle is counted once, with the number of boards below the node that closed it.
//! - Every board counted here has full weight. The few that have a symmetry of their own are walked.

use super::Finisher;
use super::lanes::{BLANK, Counters, Cycles, Level, ODD, Path, extend, lane_mask, with_parity};
use super::simd::{LANES, Row, Simd};
use crate::Space;
use crate::lines::{Standing, Trail, set_bits};
use crate::order::digits_within;
use crate::search::links::{Links, moves, stride};
use crate::search::recorder::{Closed, Recorder};

/// The most boards below one lane's node. Under symmetry, deeper nodes would carry more boards that do not count.
const MAX_LEAVES: u64 = 1024;
const MAX_REDUCED_LEAVES: u64 = 256;

/// Boards of full weight, and their half-step cycles.
struct Counts {
    by_count: Counters,
    by_longest: Counters,
    cycles: Counters,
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
    /// The lanes in which each leaf counts.
    lanes_by_leaf: Vec<u64>,
    counts: Counts,
    /// Room for the lengths of all the cycles that a last cell closes.
    lengths: Vec<u16>,
}

impl<S: Simd> SpectrumFinisher<S> {
    pub fn new(simd: S, space: &Space) -> Self {
        let (size, base) = (space.definition().size, space.symbols.len());
        // Leave the scalar search enough cells to fill the lanes.
        let spare_cells = space.suffix_cells().saturating_sub(digits_within(base, LANES as u64, 0xff));
        let cells =
            digits_within(base, if space.symmetries() > 1 { MAX_REDUCED_LEAVES } else { MAX_LEAVES }, spare_cells)
                .max(1);
        let (points, path) = (size * size, Path { end: BLANK, length: BLANK });
        let level = |rank: usize| Level {
            exits: vec![path; (rank + 1) * points],
            cycles: Cycles { count: BLANK, longest_odd: BLANK, longest_even: BLANK },
            entries: vec![path; points],
            closing: vec![0; points],
            points: (0..points).map(|position| (rank * stride(size) + position) as u16).collect(),
        };
        let leaf_steps =
            space.steps[space.steps.len() - cells..].iter().fold(vec![Trail::default()], |above, steps| {
                above.iter().flat_map(|&trail| steps[..base].iter().map(move |&step| trail + step)).collect()
            });
        let counts = Counters(vec![[0; 4]; points * points + 1]);
        Self {
            simd,
            stride: stride(size),
            moves: space.symbols.iter().map(|&symbol| moves(symbol, size)).collect(),
            levels: (0..cells).map(level).collect(),
            filled: 0,
            trails: [Trail::default(); LANES],
            lanes_by_leaf: vec![0; leaf_steps.len()],
            leaf_steps,
            lengths: vec![0; (points + 1) * LANES],
            counts: Counts { by_count: counts.clone(), by_longest: counts.clone(), cycles: counts },
        }
    }

    /// Marks the leaves below a node that stand for their classes, in the lane being filled. Gives how many do.
    fn choose_leaves(
        &mut self,
        rank: usize,
        node: usize,
        trail: Trail,
        standing: Standing,
        recorder: &mut Recorder,
    ) -> u64 {
        let (steps, mut chosen) = (recorder.steps(rank), 0);
        for (child, &step) in (node * steps.len()..).zip(steps) {
            let (trail, standing) = (trail + step, standing | recorder.judge(rank, trail + step));
            if rank == 0 {
                let weight = recorder.weight_given(trail, standing);
                let is_full = weight == recorder.full_weight();
                self.lanes_by_leaf[child] |= u64::from(is_full) << self.filled;
                chosen += u64::from(is_full);
                if !is_full & (weight > 0) {
                    recorder.walk(trail, weight);
                }
            } else if !standing.is_refused() {
                chosen += self.choose_leaves(rank - 1, child, trail, standing, recorder);
            }
        }
        chosen
    }

    /// Searches below the `node`-th node of a level, in every lane. Gives each lane's number of boards there.
    fn descend(&mut self, rank: usize, node: usize, recorder: &mut Recorder) -> Row {
        let (simd, base, mut total) = (self.simd, self.moves.len(), BLANK);
        let leaves = base.pow(rank as u32);
        for (child, digit) in (node * base..).zip(0..base) {
            let lanes = self.lanes_by_leaf[child * leaves..][..leaves].iter().fold(0, |any, lanes| any | lanes);
            if lanes == 0 {
                continue;
            }
            if rank == 0 {
                simd.enable(
                    #[inline(always)]
                    || self.finish_leaf(digit, child, &mut total, recorder),
                );
                continue;
            }
            simd.enable(
                #[inline(always)]
                || self.expand(rank, digit),
            );
            let boards = self.descend(rank - 1, child, recorder);
            simd.enable(
                #[inline(always)]
                || {
                    self.levels[rank].count_closed(lanes, &mut self.counts.cycles, &boards);
                    simd.store(simd.add(simd.load(&total), simd.load(&boards)), &mut total);
                },
            );
        }
        total
    }

    #[inline(always)]
    fn expand(&mut self, rank: usize, digit: usize) {
        let simd = self.simd;
        let [.., children, parents] = &mut self.levels[..=rank] else { unreachable!("the last cell is not expanded") };
        children.cycles = parents.decide(simd, &self.moves[digit]);
        for (child, parent) in children.exits.iter_mut().zip(&parents.exits) {
            let (end, length) = extend(simd, parent, &parents.entries, &parents.points);
            simd.store(end, &mut child.end);
            simd.store(length, &mut child.length);
        }
    }

    #[inline(always)]
    fn finish_leaf(&mut self, digit: usize, leaf: usize, boards: &mut Row, recorder: &mut Recorder) {
        let (simd, level, lanes) = (self.simd, &mut self.levels[0], self.lanes_by_leaf[leaf]);
        let cycles = level.decide(simd, &self.moves[digit]);
        self.counts.cycles.add_each(level.list_closed(lanes, &mut self.lengths));

        // Where there is no odd cycle, the unsigned maximum is an even one, and this makes it 0.
        let odd = simd.max_signed(simd.add(simd.load(&cycles.longest_odd), simd.splat(ODD)), simd.splat(0));
        let longest = simd.max(odd, simd.halve(simd.load(&cycles.longest_even)));
        let (counted, mut keys) = (lane_mask(simd, lanes), BLANK);
        for (values, counters) in
            [(longest, &mut self.counts.by_longest), (simd.load(&cycles.count), &mut self.counts.by_count)]
        {
            simd.store(simd.and(values, counted), &mut keys);
            counters.add_each(&keys.0);
        }
        simd.store(simd.subtract(simd.load(boards), counted), boards);
        for lane in set_bits(simd.set_lanes(simd.equal(simd.load(&keys), simd.splat(1)))) {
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
        let boards = if recorder.is_reduced() {
            self.choose_leaves(rank, 0, trail, recorder.standing(rank + 1, trail), recorder)
        } else {
            self.leaf_steps.len() as u64
        };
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
        boards * recorder.full_weight()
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
        for key in 1..cycles.0.len() {
            let weight = |counters: &Counters| full_weight * u128::from(counters.get(key));
            recorder.boards_by_count(key, weight(by_count));
            recorder.boards_by_longest(key, weight(by_longest));
            recorder.cycles(&[key as u16], weight(cycles));
        }
    }
}
