//! Finds the paths that cross the cut, and gives a lane to each filling of the block.

use super::encoding::Encoding;
use super::node::Node;
use super::pivots::{Label, Pivots};
use super::table::Table;
use crate::search::closed_cycles::ClosedCycles;
use crate::search::links::{Links, stride};
use crate::search::shard::CurrentShard;
use crate::space::{BoardCode, Layout, TieMask};

/// One link that crosses the cut, as it was when the cut was made.
#[derive(Clone, Copy)]
struct CrossingLink {
    exit: u16,
    length: u16,
}

/// The block's digits in one lane.
#[derive(Clone, Copy)]
pub(super) struct Filling {
    /// What they add to a code.
    pub increment: BoardCode,
    /// The results of the tests of the block's lines, if those were made.
    pub ties: TieMask,
    /// Where the cycles that it closes alone begin and end in the block's list.
    cycles: (u32, u32),
}

/// The block below one node, with a lane for each of its fillings.
pub(super) struct BlockLanes {
    cells: usize,
    points_per_cell: usize,
    stride: usize,
    /// By label, the link out of the block.
    labels: Vec<CrossingLink>,
    /// By row, the link into the block.
    rows: Vec<CrossingLink>,
    /// By the entry to which a crossing link leads: its row if that is in the block, and otherwise its label.
    number_by_entry: Vec<u16>,
    /// By lane.
    fillings: Vec<Filling>,
    cycles: Vec<u16>,
}

/// What stays the same while the fillings are listed.
struct Listing<'a, E> {
    shard: &'a CurrentShard<'a>,
    /// The code of the node, if the block's lines are to be tested.
    tested_code: Option<BoardCode>,
    /// How many cycles the node has closed.
    node_cycles: usize,
    table: &'a mut Table<E>,
}

impl BlockLanes {
    pub fn new(layout: &Layout, cells: usize) -> Self {
        let stride = stride(layout.size());
        Self {
            cells,
            points_per_cell: layout.size() * layout.size(),
            stride,
            labels: Vec::new(),
            rows: Vec::new(),
            number_by_entry: vec![0; layout.suffix_cells() * stride],
            fillings: Vec::new(),
            cycles: Vec::new(),
        }
    }

    pub fn cells(&self) -> usize {
        self.cells
    }

    /// By lane.
    pub fn fillings(&self) -> &[Filling] {
        &self.fillings
    }

    /// The half-step cycles that a filling closes with no help from the far side.
    #[inline]
    pub fn cycles_of(&self, filling: &Filling) -> &[u16] {
        let (start, end) = filling.cycles;
        &self.cycles[start as usize..end as usize]
    }

    #[inline(always)]
    fn holds(&self, point: u16) -> bool {
        usize::from(point) < self.cells * self.stride
    }

    /// Numbers the links that cross the cut. Gives how many leave the block. As many enter it.
    pub fn cut(&mut self, links: &Links) -> usize {
        self.labels.clear();
        self.rows.clear();
        for height in 0..self.cells {
            for point in (height * self.stride..).take(self.points_per_cell) {
                let entry_after = links.next()[point];
                if !self.holds(entry_after) {
                    self.number_by_entry[usize::from(entry_after)] = self.labels.len() as u16;
                    self.labels.push(CrossingLink { exit: point as u16, length: links.lengths()[point] });
                }
                let exit_before = links.previous()[point];
                if !self.holds(exit_before) {
                    self.number_by_entry[point] = self.rows.len() as u16;
                    let length = links.lengths()[usize::from(exit_before)];
                    self.rows.push(CrossingLink { exit: exit_before, length });
                }
            }
        }
        self.labels.len()
    }

    /// Writes the first table, for the node that has just been [cut](Self::cut). With the node's `tested_code`, it
    /// leaves out the fillings that the block's lines refuse.
    pub fn fill<E: Encoding>(
        &mut self,
        node: &mut Node,
        tested_code: Option<BoardCode>,
        shard: &CurrentShard,
        table: &mut Table<E>,
    ) {
        self.fillings.clear();
        self.cycles.clear();
        let most_lanes = shard.increments(0).len().pow(self.cells as u32);
        table.begin_lanes(self.labels.iter().map(|link| link.exit), most_lanes);
        let mut listing = Listing { shard, tested_code, node_cycles: node.cycles().len(), table };
        self.list_fillings(self.cells, BoardCode::default(), TieMask::default(), node, &mut listing);
        table.end_lanes(self.fillings.len());
    }

    fn list_fillings<E: Encoding>(
        &mut self,
        undecided: usize,
        increment: BoardCode,
        ties: TieMask,
        node: &mut Node,
        listing: &mut Listing<E>,
    ) {
        if undecided == 0 {
            self.add_lane(increment, ties, node, listing);
            return;
        }
        let height = undecided - 1;
        for (digit, &digit_increment) in listing.shard.increments(height).iter().enumerate() {
            let child_increment = increment + digit_increment;
            let mut child_ties = ties;
            if let Some(code) = listing.tested_code {
                child_ties |= listing.shard.filter().test_cell(height, code + child_increment);
            }
            if !child_ties.is_refused() {
                let decision = node.decide(height, digit);
                self.list_fillings(height, child_increment, child_ties, node, listing);
                node.undo(decision);
            }
        }
    }

    /// With the block eliminated, a row's link has been joined to a way through the block, and to a label's link.
    fn add_lane<E: Encoding>(&mut self, increment: BoardCode, ties: TieMask, node: &Node, listing: &mut Listing<E>) {
        let lane = self.fillings.len();
        let next = node.links().next();
        let lengths = &node.links().lengths()[..next.len()];
        let number_by_entry = &self.number_by_entry[..];
        let labels = &self.labels[..];
        let paths = self.rows.iter().map(|row_link| {
            let exit = usize::from(row_link.exit);
            let label = usize::from(number_by_entry[usize::from(next[exit])]);
            (label, lengths[exit] - row_link.length - labels[label].length)
        });
        let own_cycles = &node.cycles()[listing.node_cycles..];
        listing.table.write_lane(lane, paths, ClosedCycles::default().with(own_cycles));
        let start = self.cycles.len() as u32;
        self.cycles.extend_from_slice(own_cycles);
        self.fillings.push(Filling { increment, ties, cycles: (start, self.cycles.len() as u32) });
    }

    /// Sorts `labels` by whether their links now lead back into the block.
    #[inline]
    pub fn find_pivots(&self, labels: &[Label], links: &Links, pivots: &mut Pivots) {
        pivots.find(labels, links, self.cells * self.stride, &self.number_by_entry);
    }
}
