//! Perfect mode in vectors: cell elimination by byte shuffles, on four nodes at a time.
//!
//! ```text
//! expand(node, digit):
//!     if the digit's arrow would close a cycle at a single point: drop the node
//!     reorder the next cell's exits by the arrow, so that they are indexed by entry
//!     for each 16-point block of that cell:
//!         follow the block's links until all of them leave it       (pointer doubling)
//!         if one cannot, a cycle has closed: drop the node
//!         send every other link that enters the block through it    (one shuffle)
//! ```
//!
//! Departures made for speed:
//! - Each level holds many nodes, and tries one digit on all of them before the next. So the four nodes of a vector
//!   share every constant, and a node is dropped by leaving it off a list, with no branch.
//! - Each line above is a loop of its own. One node's steps form a long chain, and short loops let the CPU overlap
//!   the chains of several.

use super::Finisher;
use super::blocks::{Arrow, MAX_BLOCKS, MAX_NEAR_BLOCKS, eliminate, on_cycle, one_cycle, pass_cell};
use super::simd::{Block, Simd};
use crate::Space;
use crate::lines::Trail;
use crate::search::links::{Links, moves};
use crate::search::recorder::{Closed, Recorder};

/// Nodes to a level, so that a slot is a byte. More measured no faster. Four neighbouring slots are a *quad*.
const SLOTS: usize = 256;
const QUADS: usize = SLOTS / 4;

/// For each set of a quad's four nodes, its members, a byte each.
const MEMBERS: [u32; 16] = {
    let (mut table, mut set) = ([0; 16], 1_usize);
    while set < 16 {
        table[set] = table[set & (set - 1)] << 8 | set.trailing_zeros();
        set += 1;
    }
    table
};

/// One block of every node of a level. The spare quad keeps the columns out of each other's cache sets.
#[derive(Clone)]
#[repr(align(64))]
struct Column([[Block; 4]; QUADS + 1]);

/// A list of slots. Vectors read and write four at a time, so stale ones follow the end.
struct Slots {
    slots: [u8; SLOTS + 4],
    count: usize,
}

/// Nodes that have the same number of undecided cells.
struct Level {
    columns: Vec<Column>,
    trails: [Trail; SLOTS],
    /// By quad, the set of its nodes that are alive.
    alive: [u8; QUADS],
    quads: usize,
    /// The nodes on which the digit in hand is to be tried.
    open: Slots,
}

pub(super) struct PerfectFinisher<S: Simd, const BLOCKS: usize> {
    simd: S,
    arrows: Vec<Arrow<BLOCKS>>,
    /// By the rank of the cell that goes next.
    levels: Vec<Level>,
    /// The cell that is being eliminated, for each quad in hand.
    cells: Vec<[S::Bytes; BLOCKS]>,
    /// The places in the open list of the perfect boards, and their trails.
    found: Slots,
    candidates: Vec<Trail>,
    pushed: usize,
}

impl Slots {
    const EMPTY: Self = Self { slots: [0; SLOTS + 4], count: 0 };

    /// Lists the members of each quad's set.
    #[inline(always)]
    fn fill(&mut self, sets: &[u8; QUADS], quads: usize) {
        let (mut count, mut quad_start) = (0, 0_u32);
        // Eight sets to a load: where a store goes then never waits for a load, nor the next load for that.
        for &eight in &sets.as_chunks().0[..quads.div_ceil(8)] {
            let eight = u64::from_le_bytes(eight);
            for place in 0..8 {
                let set = (eight >> (8 * place)) as usize & 15;
                self.slots[count % SLOTS..][..4].copy_from_slice(&(MEMBERS[set] + quad_start).to_le_bytes());
                count += set.count_ones() as usize;
                quad_start = quad_start.wrapping_add(0x0404_0404);
            }
        }
        self.count = count;
    }

    #[inline(always)]
    fn quads(&self) -> &[[u8; 4]] {
        &self.slots.as_chunks().0[..self.count.div_ceil(4)]
    }
}

/// The set of a quad's nodes that are among the first `count`.
#[inline(always)]
fn among(count: usize, quad: usize) -> u8 {
    (1 << (count - 4 * quad).min(4)) - 1
}

#[inline(always)]
fn gather<S: Simd>(simd: S, column: &Column, [a, b, c, d]: [u8; 4]) -> S::Bytes {
    let block = |slot: u8| &column.0.as_flattened()[usize::from(slot)];
    simd.gather([block(a), block(b), block(c), block(d)])
}

impl Level {
    /// The blocks of the cell that goes next.
    #[inline(always)]
    fn next_cell<const BLOCKS: usize>(&self) -> &[Column; BLOCKS] {
        self.columns.last_chunk().expect("a level has at least one cell")
    }

    /// By digit and quad, the live nodes in which the digit closes no cycle at once.
    #[inline(always)]
    fn spared<S: Simd, const BLOCKS: usize>(&self, simd: S, arrows: &[Arrow<BLOCKS>]) -> [[u8; QUADS]; 8] {
        let (cell, mut spared) = (self.next_cell::<BLOCKS>(), [[0; QUADS]; 8]);
        for (arrow, sets) in arrows.iter().zip(&mut spared) {
            let arrow = *arrow;
            for (quad, set) in sets.iter_mut().enumerate().take(self.quads) {
                let mut exits = [simd.repeat(&[0; 16]); BLOCKS];
                for (links, column) in exits.iter_mut().zip(cell) {
                    *links = simd.load_quad(&column.0[quad]);
                }
                *set = arrow.spares(simd, exits) as u8;
            }
            sets.iter_mut().zip(&self.alive).for_each(|(set, alive)| *set &= alive);
        }
        spared
    }

    /// Puts `arrow` in the next cell of some quads of nodes, and eliminates its blocks down to `lowest`.
    #[inline(always)]
    fn decide<S: Simd, const BLOCKS: usize, const FAR: bool>(
        &self,
        simd: S,
        arrow: &Arrow<BLOCKS>,
        quads: &[[u8; 4]],
        cells: &mut [[S::Bytes; BLOCKS]],
        lowest: usize,
    ) {
        let (columns, arrow) = (self.next_cell::<BLOCKS>(), *arrow);
        for (cell, &slots) in cells.iter_mut().zip(quads) {
            let mut exits = [simd.repeat(&[0; 16]); BLOCKS];
            for (links, column) in exits.iter_mut().zip(columns) {
                *links = gather(simd, column, slots);
            }
            *cell = arrow.decide(simd, exits);
        }
        for block in (lowest..BLOCKS).rev() {
            for cell in &mut *cells {
                eliminate::<S, BLOCKS, FAR>(simd, cell, block);
            }
        }
    }
}

impl<S: Simd, const BLOCKS: usize> PerfectFinisher<S, BLOCKS> {
    pub fn new(simd: S, space: &Space) -> Self {
        let level = |rank: usize| Level {
            columns: vec![Column([[[0; 16]; 4]; QUADS + 1]); (rank + 1) * BLOCKS],
            trails: [Trail::default(); SLOTS],
            alive: [0; QUADS],
            quads: 0,
            open: Slots::EMPTY,
        };
        let arrows = space.symbols.iter().map(|&symbol| Arrow::new(&moves(symbol, space.definition().size))).collect();
        let levels = (0..space.suffix_cells().min(MAX_BLOCKS / BLOCKS)).map(level).collect();
        Self {
            simd,
            arrows,
            levels,
            cells: vec![[simd.repeat(&[0; 16]); BLOCKS]; QUADS],
            found: Slots::EMPTY,
            candidates: vec![Trail::default(); SLOTS],
            pushed: 0,
        }
    }

    /// Expands every node of a level, and empties it. Children may be left waiting.
    fn drain(&mut self, rank: usize, recorder: &mut Recorder) {
        let (simd, quads) = (self.simd, self.levels[rank].quads);
        if quads == 0 {
            return;
        }
        let spared = simd.enable(
            #[inline(always)]
            || self.levels[rank].spared(simd, &self.arrows),
        );
        for (digit, sets) in spared.iter().enumerate().take(self.arrows.len()) {
            simd.enable(
                #[inline(always)]
                || self.levels[rank].open.fill(sets, quads),
            );
            if rank == 0 {
                simd.enable(
                    #[inline(always)]
                    || self.test_last_cell(digit, recorder),
                );
                continue;
            }
            let mut done = 0;
            while done < self.levels[rank].open.quads().len() {
                done += if (rank + 1) * BLOCKS > MAX_NEAR_BLOCKS {
                    simd.enable(
                        #[inline(always)]
                        || self.expand::<true>(rank, digit, done, recorder),
                    )
                } else {
                    simd.enable(
                        #[inline(always)]
                        || self.expand::<false>(rank, digit, done, recorder),
                    )
                };
                if self.levels[rank - 1].quads == QUADS {
                    self.drain(rank - 1, recorder);
                }
            }
        }
        self.levels[rank].quads = 0;
    }

    /// Tries `digit` on the open quads after those `done`, as many as the level below has room for. Gives how many.
    #[inline(always)]
    fn expand<const FAR: bool>(&mut self, rank: usize, digit: usize, done: usize, recorder: &Recorder) -> usize {
        let simd = self.simd;
        let [.., children, parents] = &mut self.levels[..=rank] else { unreachable!("the last cell is not expanded") };
        let (first, quads) = (children.quads, &parents.open.quads()[done..]);
        let quads = &quads[..quads.len().min(QUADS - first)];
        let cells = &mut self.cells[..quads.len()];
        parents.decide::<S, BLOCKS, FAR>(simd, &self.arrows[digit], quads, cells, 0);

        let pairs = parents.columns.as_chunks::<BLOCKS>().0.iter().zip(children.columns.as_chunks_mut::<BLOCKS>().0);
        for (parent_cell, child_cell) in pairs {
            for (quad, (cell, &slots)) in (first..QUADS).zip(cells.iter().zip(quads)) {
                let cell = *cell;
                for (parent, child) in parent_cell.iter().zip(&mut *child_cell) {
                    let links = pass_cell::<S, BLOCKS, FAR>(simd, gather(simd, parent, slots), &cell);
                    simd.store_quad(links, &mut child.0[quad]);
                }
            }
        }

        let (step, trails) = (recorder.steps(rank)[digit], &mut children.trails.as_chunks_mut::<4>().0[first..]);
        let alive = &mut children.alive[first..][..quads.len()];
        for ((alive, trails), (cell, slots)) in alive.iter_mut().zip(&mut *trails).zip(cells.iter().zip(quads)) {
            *alive = simd.zero_nodes(on_cycle::<S, FAR>(simd, cell)) as u8;
            *trails = slots.map(|slot| parents.trails[usize::from(slot)] + step);
        }
        alive[quads.len() - 1] &= among(parents.open.count, done + quads.len() - 1);
        for admits in recorder.line_tests(rank) {
            for (alive, trails) in alive.iter_mut().zip(&*trails) {
                *alive &= trails.iter().rfold(0, |set, &trail| set << 1 | u8::from(admits(trail)));
            }
        }
        children.quads += quads.len();
        quads.len()
    }

    /// Tries `digit` in the last cell of every open node, and records the perfect boards.
    #[inline(always)]
    fn test_last_cell(&mut self, digit: usize, recorder: &mut Recorder) {
        let (simd, level, found) = (self.simd, &self.levels[0], &mut self.found);
        let quads = level.open.quads();
        let cells = &mut self.cells[..quads.len()];
        level.decide::<S, BLOCKS, false>(simd, &self.arrows[digit], quads, cells, 1);
        let mut sets = [0; QUADS];
        for (set, cell) in sets.iter_mut().zip(&*cells) {
            *set = one_cycle(simd, cell) as u8;
        }
        if let Some(last) = quads.len().checked_sub(1) {
            sets[last] &= among(level.open.count, last);
        }
        found.fill(&sets, quads.len());

        let (step, trails) = (recorder.steps(0)[digit], &mut self.candidates[..found.count]);
        for (trail, &place) in trails.iter_mut().zip(&found.slots) {
            *trail = level.trails[usize::from(level.open.slots[usize::from(place)])] + step;
        }
        recorder.perfect_candidates(trails);
    }

    fn drain_pushed(&mut self, recorder: &mut Recorder) {
        let (rank, count) = (self.levels.len() - 1, std::mem::take(&mut self.pushed));
        let level = &mut self.levels[rank];
        level.quads = count.div_ceil(4);
        (0..level.quads).for_each(|quad| level.alive[quad] = among(count, quad));
        self.drain(rank, recorder);
    }
}

impl<S: Simd, const BLOCKS: usize> Finisher for PerfectFinisher<S, BLOCKS> {
    fn cells(&self) -> usize {
        self.levels.len()
    }

    fn push(&mut self, links: &Links, trail: Trail, _: Closed, recorder: &mut Recorder) -> u64 {
        let level = self.levels.last_mut().expect("a finisher has at least one cell");
        let (slot, origin) = (self.pushed, 16 * (level.columns.len() as u16 - 1));
        for (column, points) in level.columns.iter_mut().zip(links.next.as_chunks::<16>().0) {
            column.0.as_flattened_mut()[slot] = points.map(|point| point.wrapping_sub(origin) as u8);
        }
        level.trails[slot] = trail;
        self.pushed += 1;
        if self.pushed == SLOTS {
            self.drain_pushed(recorder);
        }
        0
    }

    fn flush(&mut self, recorder: &mut Recorder) {
        self.drain_pushed(recorder);
        (0..self.levels.len() - 1).rev().for_each(|rank| self.drain(rank, recorder));
    }
}
