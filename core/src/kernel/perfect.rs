//! Perfect mode in vectors: cell elimination by byte shuffles, on four nodes at a time.
//!
//! ```text
//! expand(node, digit):
//!     reorder the next cell's exits by the digit's arrow, so that they are indexed by entry
//!     for each 16-point block of that cell:
//!         follow the block's links until all of them leave it       (pointer doubling)
//!         if one cannot, a cycle has closed: drop the node
//!         send every other link that enters the block through it    (one shuffle)
//!     strike each digit of the following cell that would close a cycle at one point
//! ```
//!
//! Departures made for speed:
//! - A link is one byte, counted from the block that goes next. That block is 0 to 15 and later ones are negative,
//!   so a link is its own shuffle index. Hence a node has at most 16 blocks.
//! - Each level holds many nodes, and lists for each digit those that are still open. So there is no branch on a
//!   node's fate, and the four nodes of a vector share their digit and all constants.
//! - The last block is one cycle if every point leads to its point 0.

use super::Finisher;
use super::simd::{Block, Simd};
use crate::Space;
use crate::lines::Trail;
use crate::search::links::{Links, moves};
use crate::search::recorder::{Closed, Recorder};

/// Nodes to a level: enough to keep the vectors full, and few enough for the busiest levels to stay in cache.
const SLOTS: usize = 128;
const MAX_BLOCKS: usize = 16;
/// With more blocks than this, a link can lie from 16 to 127.
const MAX_NEAR_BLOCKS: usize = 9;
const OUTSIDE: u8 = 0x80;

/// For each set of a vector's four nodes, its members, a byte each.
const MEMBERS: [u32; 16] = {
    let (mut table, mut set) = ([0; 16], 1_usize);
    while set < 16 {
        table[set] = table[set & (set - 1)] << 8 | set.trailing_zeros();
        set += 1;
    }
    table
};

/// One block of every node of a level. The spare slots keep the columns out of each other's cache sets.
#[derive(Clone)]
#[repr(align(64))]
struct Column([Block; SLOTS + 4]);

/// The slots for which one digit is still to be tried. A vector reads four at a time, so stale ones follow the end.
#[derive(Clone, Copy)]
struct Open {
    slots: [u8; SLOTS + 4],
    count: usize,
}

/// Nodes that have the same number of undecided cells.
struct Level {
    columns: Vec<Column>,
    trails: [Trail; SLOTS],
    filled: usize,
    open: [Open; 8],
}

/// What one digit does to a cell of `BLOCKS` blocks.
struct Arrow<const BLOCKS: usize> {
    /// By block of entries, then block of exits: the indices that pick each entry's exit.
    picks: [[Block; BLOCKS]; BLOCKS],
    /// By exit, the link that would close a cycle at once.
    closers: [Block; BLOCKS],
}

pub(super) struct PerfectFinisher<S, const BLOCKS: usize> {
    simd: S,
    arrows: Vec<Arrow<BLOCKS>>,
    /// By the rank of the cell that goes next.
    levels: Vec<Level>,
}

impl<const BLOCKS: usize> Arrow<BLOCKS> {
    fn new(moves: &[u16]) -> Self {
        let mut arrow = Self { picks: [[[OUTSIDE; 16]; BLOCKS]; BLOCKS], closers: [[0; 16]; BLOCKS] };
        for entry in 0..16 * BLOCKS {
            let exit = moves.get(entry).map_or(entry, |&exit| exit.into());
            arrow.picks[entry / 16][exit / 16][entry % 16] = (exit % 16) as u8;
            arrow.closers[exit / 16][exit % 16] = entry.wrapping_sub(16 * (BLOCKS - 1)) as u8;
        }
        arrow
    }
}

impl Open {
    /// The four slots from `position` on, and the set of those that are before the end.
    #[inline(always)]
    fn four_at(&self, position: usize) -> ([usize; 4], usize) {
        let slots = &self.slots[position % SLOTS..][..4];
        let slots = [slots[0], slots[1], slots[2], slots[3]].map(|slot| usize::from(slot) % SLOTS);
        (slots, (1 << (self.count - position).min(4)) - 1)
    }
}

impl Level {
    /// Lists each digit of the next `cell` for the `alive` nodes of the four from `first`, unless it closes a cycle.
    #[inline(always)]
    fn open<S: Simd, const BLOCKS: usize>(
        &mut self,
        simd: S,
        arrows: &[Arrow<BLOCKS>],
        cell: &[S::Bytes; BLOCKS],
        first: usize,
        alive: usize,
    ) {
        for (arrow, open) in arrows.iter().zip(&mut self.open) {
            let mut closing = simd.equal_bytes(cell[0], simd.repeat(&arrow.closers[0]));
            for block in 1..BLOCKS {
                closing = simd.or_bytes(closing, simd.equal_bytes(cell[block], simd.repeat(&arrow.closers[block])));
            }
            let set = simd.zero_nodes(closing) & alive & 15;
            let slots = MEMBERS[set] + first as u32 * 0x0101_0101;
            open.slots[open.count % SLOTS..][..4].copy_from_slice(&slots.to_le_bytes());
            open.count += set.count_ones() as usize;
        }
    }
}

impl Column {
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, [a, b, c, d]: [usize; 4]) -> S::Bytes {
        simd.gather([&self.0[a], &self.0[b], &self.0[c], &self.0[d]])
    }

    #[inline(always)]
    fn scatter<S: Simd>(&mut self, simd: S, first: usize, bytes: S::Bytes) {
        simd.scatter(bytes, &mut self.0.as_chunks_mut().0[first % SLOTS / 4]);
    }
}

/// The links of a cell's entries once `arrow` is in it.
#[inline(always)]
fn decide<S: Simd, const BLOCKS: usize>(
    simd: S,
    arrow: &Arrow<BLOCKS>,
    cell: &[Column],
    slots: [usize; 4],
) -> [S::Bytes; BLOCKS] {
    let mut entries = [simd.repeat(&[0; 16]); BLOCKS];
    for from in 0..BLOCKS {
        let exits = cell[from].gather(simd, slots);
        for (links, picks) in entries.iter_mut().zip(&arrow.picks) {
            *links = simd.or_bytes(*links, simd.look_up(exits, simd.repeat(&picks[from])));
        }
    }
    entries
}

/// Follows the links of a cell's highest remaining block until they leave it. Those on a cycle stay inside.
#[inline(always)]
fn resolve<S: Simd, const BLOCKS: usize, const FAR: bool>(simd: S, mut links: S::Bytes, block: usize) -> S::Bytes {
    // The 49th point of a 7×7 cell is alone in its block, so it has nothing to follow.
    let doublings = if BLOCKS == 4 && block == 3 { 0 } else { 4 };
    for _ in 0..doublings {
        links = simd.look_up_or(links, simd.index::<FAR>(links), links);
    }
    links
}

/// Sends `links` through a resolved block, and counts them from the block that goes next.
#[inline(always)]
fn pass<S: Simd, const FAR: bool>(simd: S, links: S::Bytes, resolved: S::Bytes) -> S::Bytes {
    // A link that is outside looks up 0, and one that is inside looks up a greater byte.
    let passed = simd.max_bytes(simd.look_up(resolved, simd.index::<FAR>(links)), links);
    simd.add_bytes(passed, simd.repeat(&[16; 16]))
}

/// Resolves the blocks of a cell from the highest down to `lowest`. Gives a mask of the links that are on a cycle.
#[inline(always)]
fn eliminate<S: Simd, const BLOCKS: usize, const FAR: bool>(
    simd: S,
    cell: &mut [S::Bytes; BLOCKS],
    lowest: usize,
) -> S::Bytes {
    let mut on_cycle = simd.repeat(&[0; 16]);
    for block in (lowest..BLOCKS).rev() {
        cell[block] = resolve::<S, BLOCKS, FAR>(simd, cell[block], block);
        on_cycle = simd.or_bytes(on_cycle, simd.inside(simd.index::<FAR>(cell[block])));
        for lower in 0..block {
            cell[lower] = pass::<S, FAR>(simd, cell[lower], cell[block]);
        }
    }
    on_cycle
}

/// Sends `links` through all the blocks of an eliminated cell.
#[inline(always)]
fn pass_cell<S: Simd, const BLOCKS: usize, const FAR: bool>(
    simd: S,
    mut links: S::Bytes,
    cell: &[S::Bytes; BLOCKS],
) -> S::Bytes {
    for &resolved in cell.iter().rev() {
        links = pass::<S, FAR>(simd, links, resolved);
    }
    links
}

impl<S: Simd, const BLOCKS: usize> PerfectFinisher<S, BLOCKS> {
    pub fn new(simd: S, space: &Space) -> Self {
        let level = |rank: usize| Level {
            columns: vec![Column([[0; 16]; SLOTS + 4]); (rank + 1) * BLOCKS],
            trails: [Trail::default(); SLOTS],
            filled: 0,
            open: [Open { slots: [0; SLOTS + 4], count: 0 }; 8],
        };
        let arrows = space.symbols.iter().map(|&symbol| Arrow::new(&moves(symbol, space.definition().size)));
        let cells = space.suffix_cells().min(MAX_BLOCKS / BLOCKS);
        Self { simd, arrows: arrows.collect(), levels: (0..cells).map(level).collect() }
    }

    /// Opens the nodes that the scalar search has pushed.
    #[inline(always)]
    fn open_pushed(&mut self) {
        let (simd, rank) = (self.simd, self.levels.len() - 1);
        let level = &mut self.levels[rank];
        for first in (0..level.filled).step_by(4) {
            let mut cell = [simd.repeat(&[0; 16]); BLOCKS];
            for (links, column) in cell.iter_mut().zip(&level.columns[rank * BLOCKS..]) {
                *links = column.gather(simd, [first, first + 1, first + 2, first + 3]);
            }
            level.open(simd, &self.arrows, &cell, first, (1 << (level.filled - first).min(4)) - 1);
        }
    }

    /// Expands every node of a level, and empties it. Children may be left waiting.
    fn drain(&mut self, rank: usize, recorder: &mut Recorder) {
        let simd = self.simd;
        for digit in 0..self.arrows.len() {
            let mut position = 0;
            while position < self.levels[rank].open[digit].count {
                position = if rank == 0 {
                    simd.enable(
                        #[inline(always)]
                        || self.test_last_cell(digit, recorder),
                    )
                } else if (rank + 1) * BLOCKS > MAX_NEAR_BLOCKS {
                    simd.enable(
                        #[inline(always)]
                        || self.expand::<true>(rank, digit, position, recorder),
                    )
                } else {
                    simd.enable(
                        #[inline(always)]
                        || self.expand::<false>(rank, digit, position, recorder),
                    )
                };
                if rank > 0 && self.levels[rank - 1].filled == SLOTS {
                    self.drain(rank - 1, recorder);
                }
            }
            self.levels[rank].open[digit].count = 0;
        }
        self.levels[rank].filled = 0;
    }

    /// Tries `digit` on the open nodes from `position` on, until the level below is full. Gives where it stopped.
    #[inline(always)]
    fn expand<const FAR: bool>(
        &mut self,
        rank: usize,
        digit: usize,
        mut position: usize,
        recorder: &Recorder,
    ) -> usize {
        let (simd, arrows) = (self.simd, &self.arrows[..]);
        let [.., children, parents] = &mut self.levels[..=rank] else { unreachable!("the last cell is not expanded") };
        let (arrow, open, step) = (&arrows[digit], &parents.open[digit], recorder.steps(rank)[digit]);
        let (later, this_cell) = parents.columns.split_at(rank * BLOCKS);
        let (later, next_cell) = later.split_at((rank - 1) * BLOCKS);
        let (this_cell, next_cell) = (&this_cell[..BLOCKS], &next_cell[..BLOCKS]);
        let tests_lines = recorder.tests(rank);
        while position < open.count && children.filled < SLOTS {
            let first = children.filled & !3;
            let (slots, mut alive) = open.four_at(position);
            let mut cell = decide(simd, arrow, this_cell, slots);
            alive &= simd.zero_nodes(eliminate::<S, BLOCKS, FAR>(simd, &mut cell, 0));

            for (node, slot) in slots.into_iter().enumerate() {
                children.trails[first + node] = parents.trails[slot] + step;
            }
            if tests_lines {
                for node in 0..4 {
                    alive &= !(usize::from(!recorder.admits(rank, children.trails[first + node])) << node);
                }
            }

            let (later_children, next_children) = children.columns.split_at_mut(later.len());
            let mut next = cell;
            for block in 0..BLOCKS {
                next[block] = pass_cell::<S, BLOCKS, FAR>(simd, next_cell[block].gather(simd, slots), &cell);
                next_children[block].scatter(simd, first, next[block]);
            }
            for (parent, child) in later.iter().zip(later_children) {
                child.scatter(simd, first, pass_cell::<S, BLOCKS, FAR>(simd, parent.gather(simd, slots), &cell));
            }
            children.open(simd, arrows, &next, first, alive);
            children.filled += 4;
            position += 4;
        }
        position
    }

    /// Tries `digit` in the last cell of every open node, and records the perfect boards. Gives where it stopped.
    #[inline(always)]
    fn test_last_cell(&self, digit: usize, recorder: &mut Recorder) -> usize {
        let (simd, level) = (self.simd, &self.levels[0]);
        let (arrow, open, cell) = (&self.arrows[digit], &level.open[digit], &level.columns[..BLOCKS]);
        let mut but_first = [0xff; 16];
        but_first[0] = 0;
        let (mut found, mut count) = ([0_u8; SLOTS + 4], 0);
        for position in (0..open.count).step_by(4) {
            let (slots, alive) = open.four_at(position);
            let mut links = decide(simd, arrow, cell, slots);
            let on_cycle = eliminate::<S, BLOCKS, false>(simd, &mut links, 1);
            let mut ends = simd.and_bytes(links[0], simd.repeat(&but_first));
            for _ in 0..4 {
                ends = simd.look_up(ends, ends);
            }
            let set = simd.zero_nodes(simd.or_bytes(ends, on_cycle)) & alive & 15;
            let positions = MEMBERS[set] + position as u32 * 0x0101_0101;
            found[count % SLOTS..][..4].copy_from_slice(&positions.to_le_bytes());
            count += set.count_ones() as usize;
        }
        let step = recorder.steps(0)[digit];
        for &position in &found[..count] {
            let trail = level.trails[usize::from(open.slots[usize::from(position)])] + step;
            if recorder.weight(trail) > 0 {
                recorder.perfect(trail);
            }
        }
        open.count
    }

    fn drain_pushed(&mut self, recorder: &mut Recorder) {
        self.simd.enable(
            #[inline(always)]
            || self.open_pushed(),
        );
        self.drain(self.levels.len() - 1, recorder);
    }
}

impl<S: Simd, const BLOCKS: usize> Finisher for PerfectFinisher<S, BLOCKS> {
    fn cells(&self) -> usize {
        self.levels.len()
    }

    fn push(&mut self, links: &Links, trail: Trail, _: Closed, recorder: &mut Recorder) -> u64 {
        let level = self.levels.last_mut().expect("a finisher has at least one cell");
        let (slot, origin) = (level.filled, 16 * (level.columns.len() as u16 - 1));
        for (column, points) in level.columns.iter_mut().zip(links.next.as_chunks::<16>().0) {
            column.0[slot] = points.map(|point| point.wrapping_sub(origin) as u8);
        }
        level.trails[slot] = trail;
        level.filled += 1;
        if level.filled == SLOTS {
            self.drain_pushed(recorder);
        }
        0
    }

    fn flush(&mut self, recorder: &mut Recorder) {
        self.drain_pushed(recorder);
        (0..self.levels.len() - 1).rev().for_each(|rank| self.drain(rank, recorder));
    }
}
