//! The paths through the block, in every lane at once, and the loops that shorten their list.

use std::ops::Range;

use super::counters::FirstKeys;
use super::encoding::Encoding;
use super::groups::{GroupTask, in_groups};
use super::keys::KeyList;
use super::lane_cycles::{LaneCycles, RunningCycles};
use super::pivots::{Label, Pivot, Pivots};
use crate::search::closed_cycles::ClosedCycles;
use crate::search::room::first_of;
use crate::simd::{LANES, Lanes, Simd};

/// The most paths that may cross the cut.
pub(super) const MAX_ROWS: usize = 256;

/// The lanes below one node.
#[derive(Default)]
pub(super) struct Table<E> {
    /// How many vectors are in use, and how far apart the rows lie.
    vectors: usize,
    row_stride: usize,
    /// By row, then by vector: the label by which the block is left, and the half steps until then.
    paths: Vec<E>,
    /// The rows and the labels that still cross the cut, in the order of their numbers.
    rows: Vec<u16>,
    labels: Vec<Label>,
    /// By vector.
    cycles: Vec<LaneCycles>,
    /// By vector, then by pivot of the latest cell: the length of the half-step cycle that it closed, or 0.
    closed_lengths: Vec<Lanes>,
    /// The number of pivots, made even by a last one that closes nothing.
    closed_stride: usize,
}

impl<E: Encoding> Table<E> {
    #[inline(always)]
    pub fn vectors(&self) -> usize {
        self.vectors
    }

    /// By vector.
    #[inline(always)]
    pub fn cycles(&self) -> &[LaneCycles] {
        &self.cycles
    }

    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    // Writing the first table, a lane at a time.

    /// Takes the exit of each label.
    pub fn begin_lanes(&mut self, exits: impl Iterator<Item = u16>, most_lanes: usize) {
        self.labels.clear();
        self.labels.extend(exits.enumerate().map(|(label, exit)| Label { word: E::label_word(label), exit }));
        let crossing = self.labels.len();
        // The spare vector keeps the rows out of each other's cache sets.
        self.row_stride = most_lanes.div_ceil(LANES) + 1;
        self.paths.resize(crossing * self.row_stride, E::default());
        self.cycles.resize(self.row_stride, LaneCycles::default());
        self.rows.clear();
        self.rows.extend(0..crossing as u16);
    }

    /// Takes each row's label and length, and the cycles that close within the block.
    #[inline(always)]
    pub fn write_lane(&mut self, lane: usize, paths: impl Iterator<Item = (usize, u16)>, closed: ClosedCycles) {
        let stored_paths = &mut self.paths[..];
        let mut place = lane / LANES;
        for (label, length) in paths {
            stored_paths[place].set_lane(lane % LANES, E::label_word(label), length);
            place += self.row_stride;
        }
        let cycles = &mut self.cycles[lane / LANES];
        cycles.count.0[lane % LANES] = closed.count();
        cycles.longest.0[lane % LANES] = closed.longest();
    }

    /// Fills up the last vector with lanes that weigh nothing, and that have an extra cycle so as not to seem perfect.
    pub fn end_lanes(&mut self, lanes: usize) {
        self.vectors = lanes.div_ceil(LANES);
        for lane in lanes..self.vectors * LANES {
            let paths = (0..self.rows.len()).map(|row| (row, 0));
            self.write_lane(lane, paths, ClosedCycles::default().with(&[1]));
        }
    }

    // Deciding a cell of the far side.

    /// Writes over `child` the table that is left once `pivots` are removed.
    pub fn contract_into<S: Simd>(&self, simd: S, found: &Pivots, jumps: &mut Vec<E>, child: &mut Self) {
        let pivots = found.all();
        child.vectors = self.vectors;
        child.row_stride = self.row_stride;
        child.closed_stride = pivots.len().next_multiple_of(2);
        first_of(&mut child.paths, self.paths.len());
        first_of(&mut child.cycles, self.vectors);
        first_of(&mut child.closed_lengths, self.vectors * child.closed_stride);
        child.labels.clear();
        child.labels.extend_from_slice(found.other_labels());
        child.copy_rows_but_for(&self.rows, pivots);

        let jumps = first_of(jumps, E::MAX_GROUP * pivots.len());
        in_groups(simd, self.vectors, &mut Contraction { simd, parent: self, pivots, jumps, child });
    }

    fn copy_rows_but_for(&mut self, rows: &[u16], pivots: &[Pivot]) {
        let mut is_left = [true; MAX_ROWS];
        for pivot in pivots {
            is_left[usize::from(pivot.row) % MAX_ROWS] = false;
        }
        self.rows.clear();
        self.rows.extend_from_slice(rows);
        let mut count = 0;
        for &row in rows {
            self.rows[count] = row;
            count += usize::from(is_left[usize::from(row) % MAX_ROWS]);
        }
        self.rows.truncate(count);
    }

    // The cycles that the latest cell closed.

    /// Lists their keys.
    pub fn list_closed<S: Simd>(&self, simd: S, first_keys: &[FirstKeys], keys: &mut KeyList) {
        simd.enable(
            #[inline(always)]
            || {
                let mut writer = keys.writer(self.vectors * self.closed_stride);
                let (mut pairs_left, _) = self.closed_lengths.as_chunks::<2>();
                for first_keys in first_keys {
                    let first_keys = simd.load(&first_keys.length);
                    let pairs;
                    (pairs, pairs_left) = pairs_left.split_at(self.closed_stride / 2);
                    for [first, second] in pairs {
                        let lengths = [simd.load(first), simd.load(second)];
                        let keys = [simd.add(first_keys, lengths[0]), simd.add(first_keys, lengths[1])];
                        writer.push_flagged(simd, keys, lengths);
                    }
                }
            },
        );
    }

    /// Writes the lengths of those in one lane into `room`, which must have a place to spare. Gives how many.
    #[inline]
    pub fn write_closed_of_lane(&self, lane: usize, room: &mut [u16]) -> usize {
        let mut count = 0;
        for lengths in &self.closed_lengths[self.closed_range(lane / LANES)] {
            // No branch, which would be mispredicted: the next length overwrites a 0.
            let length = lengths.0[lane % LANES];
            room[count] = length;
            count += usize::from(length > 0);
        }
        count
    }

    #[inline(always)]
    fn closed_range(&self, vector: usize) -> Range<usize> {
        vector * self.closed_stride..(vector + 1) * self.closed_stride
    }

    // The loops that every cell of the far side needs.

    #[inline(always)]
    fn load_row<S: Simd, const GROUP: usize>(&self, simd: S, row: u16, first_vector: usize) -> [E::Loaded<S>; GROUP] {
        let stored = &self.paths[usize::from(row) * self.row_stride + first_vector..][..GROUP];
        let mut paths = [stored[0].load(simd); GROUP];
        for (loaded, stored) in paths.iter_mut().zip(stored) {
            *loaded = stored.load(simd);
        }
        paths
    }

    /// Finds each pivot's jump: its link, then the row that it enters, then any earlier pivots that those reach.
    #[inline(always)]
    pub fn find_jumps<S: Simd, const GROUP: usize, const LAST: bool>(
        &self,
        simd: S,
        pivots: &[Pivot],
        first_vector: usize,
        jumps: &mut [[E; GROUP]],
    ) {
        for (index, &pivot) in pivots.iter().enumerate() {
            let mut paths = self.load_row::<S, GROUP>(simd, pivot.row, first_vector);
            for path in &mut paths {
                *path = E::lengthen(simd, *path, simd.splat(pivot.length));
            }
            follow_all::<S, E, GROUP, LAST>(simd, &mut paths, pivots, &jumps[..index]);
            for (jump, path) in jumps[index].iter_mut().zip(paths) {
                *jump = E::store(simd, E::jump(simd, path, simd.splat(pivot.label_word)));
            }
        }
    }
}

/// Offers `paths` each of the jumps in turn. One pass is enough, since no jump leads to an earlier pivot.
#[inline(always)]
fn follow_all<S: Simd, E: Encoding, const GROUP: usize, const LAST: bool>(
    simd: S,
    paths: &mut [E::Loaded<S>; GROUP],
    pivots: &[Pivot],
    jumps: &[[E; GROUP]],
) {
    for (pivot, jumps) in pivots.iter().zip(jumps) {
        let label = simd.splat(pivot.label_word);
        for (path, jump) in paths.iter_mut().zip(jumps) {
            *path = E::follow::<S, LAST>(simd, *path, label, jump.load(simd));
        }
    }
}

/// See [`Table::contract_into`].
struct Contraction<'a, S, E> {
    simd: S,
    parent: &'a Table<E>,
    pivots: &'a [Pivot],
    jumps: &'a mut [E],
    child: &'a mut Table<E>,
}

impl<S: Simd, E: Encoding> GroupTask for Contraction<'_, S, E> {
    const MAX_GROUP: usize = E::MAX_GROUP;

    #[inline(always)]
    fn run<const GROUP: usize>(&mut self, first_vector: usize) {
        let Self { simd, parent, pivots, .. } = *self;
        let child = &mut *self.child;
        let (jumps, _) = self.jumps[..GROUP * pivots.len()].as_chunks_mut::<GROUP>();
        parent.find_jumps::<S, GROUP, false>(simd, pivots, first_vector, jumps);

        for (member, vector) in (first_vector..).take(GROUP).enumerate() {
            let mut cycles = RunningCycles::new(simd, &parent.cycles[vector]);
            let closed_range = child.closed_range(vector);
            let closed_lengths = &mut child.closed_lengths[closed_range];
            if let Some(last) = closed_lengths.last_mut() {
                *last = Lanes::ZERO;
            }
            for ((pivot, jumps), closed) in pivots.iter().zip(&*jumps).zip(closed_lengths) {
                let (game_cycles, lengths) = cycles.add(simd, pivot, &jumps[member]);
                let closes = simd.greater_signed(game_cycles, simd.splat(0));
                *closed = simd.store(simd.and(closes, lengths));
            }
            child.cycles[vector] =
                LaneCycles { count: simd.store(cycles.count()), longest: simd.store(cycles.longest(simd)) };
        }

        for &row in &child.rows {
            let mut paths = parent.load_row::<S, GROUP>(simd, row, first_vector);
            follow_all::<S, E, GROUP, false>(simd, &mut paths, pivots, jumps);
            let stored = &mut child.paths[usize::from(row) * parent.row_stride + first_vector..][..GROUP];
            for (stored, path) in stored.iter_mut().zip(paths) {
                *stored = E::store(simd, path);
            }
        }
    }
}
