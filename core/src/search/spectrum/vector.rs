//! Spectrum mode in vectors: the last few cells, below 64 nodes at a time.
//!
//! The scalar search writes one node into each lane. Then all the lanes go depth first through the same digits, so they
//! reach the same leaf together. Here a *leaf* is one choice of all those digits, and so is a different board in each
//! lane. Leaves are numbered by their digits, and so are the nodes at each height above them.
//!
//! Under symmetry a leaf counts in only some of the lanes. Those are marked as each node is written, and a subtree that
//! counts in no lane is skipped. Every board counted here has *full weight*, the number of symmetries, so the counters
//! add 1 for each and are multiplied at the end. The few representatives that have a symmetry of their own weigh less,
//! and are walked state by state instead.

use super::counters::Counters;
use super::lanes::{LaneNodes, ZERO_ROW, lane_mask};
use crate::bits::set_bits;
use crate::search::closed_cycles::ClosedCycles;
use crate::search::collector::CycleCollector;
use crate::search::links::{Links, moves_by_digit};
use crate::search::shard::CurrentShard;
use crate::simd::{Instructions, LANES, Row, Simd, VectorTask};
use crate::space::{BoardCode, Layout, TieMask, digits_within};

/// Past this size a cell has so many points that the scalar search is faster.
const MAX_VECTOR_SIZE: usize = 7;
/// The most leaves below one lane's node. Under symmetry, higher nodes would carry more boards that do not count.
const MAX_LEAVES: u64 = 1024;
const MAX_REDUCED_LEAVES: u64 = 256;

/// What the scalar search sees of [`LaneSearch`], whatever its instructions.
pub(super) trait VectorSearch {
    /// How many undecided cells the nodes have that it takes.
    fn cells(&self) -> usize;

    /// Takes a node, and perhaps searches below it only later. Gives the weight of the boards there for which the
    /// caller must count the cycles that have closed already.
    fn push(
        &mut self,
        links: &Links,
        code: BoardCode,
        closed: ClosedCycles,
        shard: &CurrentShard,
        collector: &mut CycleCollector,
    ) -> u64;

    /// Searches below every node that it has taken. A shard's hits are complete only after this.
    fn flush(&mut self, shard: &CurrentShard, collector: &mut CycleCollector);

    /// Passes on the histograms of all the shards.
    fn add_histograms_to(self: Box<Self>, collector: &mut CycleCollector);
}

pub(in crate::search) fn has_vector_search(layout: &Layout) -> bool {
    layout.size() <= MAX_VECTOR_SIZE
}

/// The vector search for this space, if these instructions and its size have one.
pub(super) fn vector_search(layout: &Layout, instructions: Instructions) -> Option<Box<dyn VectorSearch>> {
    if !has_vector_search(layout) {
        return None;
    }
    instructions.run(NewSearch(layout))
}

struct NewSearch<'a>(&'a Layout);

impl VectorTask for NewSearch<'_> {
    type Output = Box<dyn VectorSearch>;

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        Box::new(LaneSearch::new(simd, self.0))
    }
}

struct LaneSearch<S> {
    simd: S,
    moves_by_digit: Vec<Vec<u16>>,
    full_weight: u64,
    /// By the height of the cell that goes next.
    nodes_by_height: Vec<LaneNodes>,
    /// By leaf, what its digits add to a code.
    leaf_increments: Vec<BoardCode>,

    /// How many lanes the scalar search has written.
    pushed: usize,
    /// By lane, the code of that node.
    codes: [BoardCode; LANES],
    /// By leaf, the set of the lanes in which it counts.
    lanes_by_leaf: Vec<u64>,

    boards_by_cycle_count: Counters,
    boards_by_longest_cycle: Counters,
    half_step_cycles_by_length: Counters,
    /// Room for the lengths of all the cycles that a last cell closes.
    scratch: Vec<u16>,
}

/// How many of the last cells to search in vectors.
fn vector_cells(layout: &Layout) -> usize {
    let base = layout.symbols().len();
    // The scalar search needs enough cells to fill the lanes.
    let scalar_cells = digits_within(base, LANES as u64, layout.suffix_cells());
    let max_leaves = if layout.symmetries() > 1 { MAX_REDUCED_LEAVES } else { MAX_LEAVES };
    digits_within(base, max_leaves, layout.suffix_cells() - scalar_cells).max(1)
}

/// What the digits of each leaf add to a code, below a node that has this many undecided cells.
fn leaf_increments(layout: &Layout, cells: usize) -> Vec<BoardCode> {
    let mut sums = vec![BoardCode::default()];
    for height in (0..cells).rev() {
        let mut longer_sums = Vec::new();
        for &sum in &sums {
            longer_sums.extend(layout.increments(height).iter().map(|&increment| sum + increment));
        }
        sums = longer_sums;
    }
    sums
}

impl<S: Simd> LaneSearch<S> {
    fn new(simd: S, layout: &Layout) -> Self {
        let size = layout.size();
        let points = size * size;
        let states = points * points;
        let cells = vector_cells(layout);
        let leaf_increments = leaf_increments(layout, cells);
        Self {
            simd,
            moves_by_digit: moves_by_digit(layout),
            full_weight: layout.symmetries(),
            nodes_by_height: (0..cells).map(|height| LaneNodes::new(size, height)).collect(),
            pushed: 0,
            codes: [BoardCode::default(); LANES],
            lanes_by_leaf: vec![0; leaf_increments.len()],
            leaf_increments,
            boards_by_cycle_count: Counters::new(states),
            boards_by_longest_cycle: Counters::new(states),
            half_step_cycles_by_length: Counters::new(states),
            scratch: vec![0; (points + 1) * LANES],
        }
    }

    /// Marks the leaves of full weight below a node, in the lane that is being written. Gives how many there are.
    fn mark_leaves(
        &mut self,
        height: usize,
        node: usize,
        code: BoardCode,
        ties: TieMask,
        shard: &CurrentShard,
        collector: &mut CycleCollector,
    ) -> u64 {
        let filter = shard.filter();
        let increments = shard.increments(height);
        let first_child = node * increments.len();
        let mut marked = 0;
        for (child, &increment) in (first_child..).zip(increments) {
            let child_code = code + increment;
            let child_ties = ties | filter.test_cell(height, child_code);
            if height == 0 {
                let weight = filter.weight_given(child_code, child_ties);
                let has_full_weight = weight == filter.full_weight();
                self.lanes_by_leaf[child] |= u64::from(has_full_weight) << self.pushed;
                marked += u64::from(has_full_weight);
                // `&` and not `&&`: both together are rare, but either alone would be mispredicted.
                if !has_full_weight & (weight > 0) {
                    walk_board(child_code, weight, shard, collector);
                }
            } else if !child_ties.is_refused() {
                marked += self.mark_leaves(height - 1, child, child_code, child_ties, shard, collector);
            }
        }
        marked
    }

    /// Searches below a node in every lane. Gives each lane's number of boards there.
    fn descend(&mut self, height: usize, node: usize, collector: &mut CycleCollector) -> Row {
        let simd = self.simd;
        let base = self.moves_by_digit.len();
        let leaves_per_child = base.pow(height as u32);
        let mut boards = ZERO_ROW;
        for digit in 0..base {
            let child = node * base + digit;
            let mut lanes = 0;
            for lanes_of_leaf in &self.lanes_by_leaf[child * leaves_per_child..][..leaves_per_child] {
                lanes |= lanes_of_leaf;
            }
            if lanes == 0 {
                continue;
            }
            if height == 0 {
                simd.enable(
                    #[inline(always)]
                    || self.count_leaf(digit, child, &mut boards, collector),
                );
                continue;
            }

            simd.enable(
                #[inline(always)]
                || self.expand(height, digit),
            );
            let child_boards = self.descend(height - 1, child, collector);
            simd.enable(
                #[inline(always)]
                || {
                    let counters = &mut self.half_step_cycles_by_length;
                    self.nodes_by_height[height].count_closed(lanes, &child_boards, counters);
                    let sum = simd.add(simd.load(&boards), simd.load(&child_boards));
                    simd.store(sum, &mut boards);
                },
            );
        }
        boards
    }

    #[inline(always)]
    fn expand(&mut self, height: usize, digit: usize) {
        let [.., children, parents] = &mut self.nodes_by_height[..=height] else {
            unreachable!("the last cell is not expanded");
        };
        parents.expand_into(self.simd, &self.moves_by_digit[digit], children);
    }

    /// Puts `digit` in the last cell, and counts the board in each lane where `leaf` counts. Adds 1 to `boards` there.
    #[inline(always)]
    fn count_leaf(&mut self, digit: usize, leaf: usize, boards: &mut Row, collector: &mut CycleCollector) {
        let simd = self.simd;
        let nodes = &mut self.nodes_by_height[0];
        let lanes = self.lanes_by_leaf[leaf];
        let cycles = nodes.decide(simd, &self.moves_by_digit[digit]);
        self.half_step_cycles_by_length.add_each(nodes.list_closed(lanes, &mut self.scratch));

        // The other lanes get the key 0.
        let counted = lane_mask(simd, lanes);
        let mut keys = ZERO_ROW;
        simd.store(simd.and(cycles.longest(simd), counted), &mut keys);
        self.boards_by_longest_cycle.add_each(&keys.0);
        simd.store(simd.and(cycles.count(simd), counted), &mut keys);
        self.boards_by_cycle_count.add_each(&keys.0);
        // A mask is −1.
        simd.store(simd.subtract(simd.load(boards), counted), boards);

        let has_one_cycle = simd.equal(simd.load(&keys), simd.splat(1));
        for lane in set_bits(simd.set_lanes(has_one_cycle)) {
            collector.add_hit(self.codes[lane] + self.leaf_increments[leaf]);
        }
    }
}

#[cold]
fn walk_board(code: BoardCode, weight: u64, shard: &CurrentShard, collector: &mut CycleCollector) {
    let spectrum = shard.walk(code);
    collector.add_walked_board(code, &spectrum, weight);
}

impl<S: Simd> VectorSearch for LaneSearch<S> {
    fn cells(&self) -> usize {
        self.nodes_by_height.len()
    }

    fn push(
        &mut self,
        links: &Links,
        code: BoardCode,
        closed: ClosedCycles,
        shard: &CurrentShard,
        collector: &mut CycleCollector,
    ) -> u64 {
        let height = self.cells() - 1;
        let boards = if shard.filter().is_reduced() {
            let ties = shard.filter().test_node(self.cells(), code);
            self.mark_leaves(height, 0, code, ties, shard, collector)
        } else {
            self.leaf_increments.len() as u64
        };
        if boards == 0 {
            return 0;
        }

        self.nodes_by_height[height].write_node(self.pushed, links, closed);
        self.codes[self.pushed] = code;
        self.pushed += 1;
        if self.pushed == LANES {
            self.flush(shard, collector);
        }
        boards * self.full_weight
    }

    fn flush(&mut self, shard: &CurrentShard, collector: &mut CycleCollector) {
        if self.pushed == 0 {
            return;
        }
        let lanes_in_use = u64::MAX >> (LANES - self.pushed);
        if !shard.filter().is_reduced() {
            self.lanes_by_leaf.fill(lanes_in_use);
        }
        debug_assert!(self.lanes_by_leaf.iter().all(|lanes| lanes & !lanes_in_use == 0), "a stale lane would count");

        self.descend(self.cells() - 1, 0, collector);
        self.lanes_by_leaf.fill(0);
        self.pushed = 0;
    }

    fn add_histograms_to(self: Box<Self>, collector: &mut CycleCollector) {
        debug_assert_eq!(self.pushed, 0, "every shard ends with a flush");
        let weighted = |boards: u64| u128::from(boards) * u128::from(self.full_weight);
        for (cycles, boards) in self.boards_by_cycle_count.totals() {
            collector.add_cycle_count(cycles, weighted(boards));
        }
        for (length, boards) in self.boards_by_longest_cycle.totals() {
            collector.add_longest_cycle(length, weighted(boards));
        }
        for (half_steps, boards) in self.half_step_cycles_by_length.totals() {
            collector.add_half_step_cycles(&[half_steps as u16], weighted(boards));
        }
    }
}
