//! Many nodes that have the same number of undecided cells, and the stages of `blocks.rs` as loops over them.
//!
//! Each stage is a loop of its own. One node's instructions form a long chain, in which each waits for the last, and
//! short loops let the CPU overlap the chains of several nodes.

use super::blocks::{Arrow, ZERO_BLOCK, eliminate_block, entry_of, link_to, on_cycle, one_cycle, pass_through_cell};
use super::slots::{QUADS, QuadSets, SLOTS, SlotList, among_first};
use crate::search::links::Links;
use crate::search::symmetry_filter::SymmetryFilter;
use crate::simd::{BLOCK_BYTES, Block, Simd};
use crate::space::BoardCode;

const MAX_DIGITS: usize = 8;

/// The same block of every node, by quad. The spare quad keeps neighbouring tables out of each other's cache sets.
#[derive(Clone)]
#[repr(align(64))]
struct BlockTable([[Block; 4]; QUADS + 1]);

impl BlockTable {
    const EMPTY: Self = Self([[ZERO_BLOCK; 4]; QUADS + 1]);

    #[inline(always)]
    fn block(&self, slot: u8) -> &Block {
        &self.0.as_flattened()[usize::from(slot)]
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, [a, b, c, d]: [u8; 4]) -> S::Bytes {
        simd.gather([self.block(a), self.block(b), self.block(c), self.block(d)])
    }
}

/// One digit, for the cell that goes next.
pub(super) struct Choice<'a, const BLOCKS: usize> {
    pub arrow: &'a Arrow<BLOCKS>,
    /// What it adds to a code.
    pub increment: BoardCode,
}

/// Up to [`SLOTS`] nodes. A cell has `BLOCKS` blocks.
///
/// A node is never moved or removed. One that is ruled out just stops being *alive*, and is left off the next list.
pub(super) struct Batch<const BLOCKS: usize> {
    /// By the height of a cell, then by block.
    cells: Vec<[BlockTable; BLOCKS]>,
    /// By slot.
    codes: [BoardCode; SLOTS],
    alive: QuadSets,
    /// How many quads are in use.
    quads: usize,
    /// The live nodes in which the digit in hand closes no cycle at once.
    selected: SlotList,
}

impl<const BLOCKS: usize> Batch<BLOCKS> {
    /// An empty batch, for nodes that have this many undecided cells.
    pub fn new(undecided: usize) -> Self {
        Self {
            cells: vec![[BlockTable::EMPTY; BLOCKS]; undecided],
            codes: [BoardCode::default(); SLOTS],
            alive: [0; QUADS],
            quads: 0,
            selected: SlotList::EMPTY,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.quads == 0
    }

    pub fn is_full(&self) -> bool {
        self.quads == QUADS
    }

    pub fn clear(&mut self) {
        self.quads = 0;
    }

    /// The blocks in each node.
    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.cells.len() * BLOCKS
    }

    // Taking nodes from the scalar search.

    /// Writes a node into `slot`. It is not in use until [`use_slots`](Self::use_slots) says so.
    #[inline]
    pub fn write_node(&mut self, slot: usize, links: &Links, code: BoardCode) {
        let blocks = self.blocks();
        let (entries_by_block, _) = links.next().as_chunks::<BLOCK_BYTES>();
        for (table, entries) in self.cells.as_flattened_mut().iter_mut().zip(entries_by_block) {
            table.0.as_flattened_mut()[slot] = entries.map(|entry| link_to(entry, blocks));
        }
        self.codes[slot] = code;
    }

    /// Makes the first `count` slots the live nodes.
    pub fn use_slots(&mut self, count: usize) {
        debug_assert!(self.is_empty(), "nodes would be lost");
        self.quads = count.div_ceil(4);
        for quad in 0..self.quads {
            self.alive[quad] = among_first(count, quad);
        }
    }

    // Choosing the nodes on which to try a digit.

    /// Stage 1. By digit, the live nodes in which its arrow closes no cycle at once.
    #[inline(always)]
    pub fn survivors_by_digit<S: Simd>(&self, simd: S, arrows: &[Arrow<BLOCKS>]) -> [QuadSets; MAX_DIGITS] {
        let next_cell = self.next_cell();
        let mut survivors_by_digit = [[0; QUADS]; MAX_DIGITS];
        for (arrow, survivors) in arrows.iter().zip(&mut survivors_by_digit) {
            // A copy can stay in registers, since no store can change it.
            let arrow = *arrow;
            for (quad, set) in survivors.iter_mut().enumerate().take(self.quads) {
                let mut exit_links = [simd.repeat(&ZERO_BLOCK); BLOCKS];
                for (links, table) in exit_links.iter_mut().zip(next_cell) {
                    *links = simd.load_quad(&table.0[quad]);
                }
                *set = arrow.survivors(simd, exit_links) as u8;
            }
            for (set, alive) in survivors.iter_mut().zip(&self.alive) {
                *set &= alive;
            }
        }
        survivors_by_digit
    }

    /// Selects one digit's survivors.
    #[inline(always)]
    pub fn select(&mut self, survivors: &QuadSets) {
        self.selected.fill(survivors, self.quads);
    }

    /// How many quads the selected nodes make.
    #[inline(always)]
    pub fn selected_quads(&self) -> usize {
        self.selected.quads().len()
    }

    // Trying the digit on the selected nodes. `scratch` has room for one cell of each quad.

    /// Stages 2 to 4. Makes the children of the selected quads from `first_quad` on, while there is room for them.
    /// Gives how many quads that was.
    #[inline(always)]
    pub fn expand_into<S: Simd, const FAR: bool>(
        &self,
        simd: S,
        choice: Choice<BLOCKS>,
        first_quad: usize,
        scratch: &mut [[S::Bytes; BLOCKS]],
        filter: &SymmetryFilter,
        children: &mut Self,
    ) -> usize {
        debug_assert_eq!(children.cells.len() + 1, self.cells.len());
        let first_child_quad = children.quads;
        let waiting = &self.selected.quads()[first_quad..];
        let quad_count = waiting.len().min(QUADS - first_child_quad);
        let parent_quads = &waiting[..quad_count];
        let eliminated_cells = &mut scratch[..quad_count];
        self.eliminate_next_cell::<S, FAR>(simd, choice.arrow, parent_quads, eliminated_cells, 0);

        // The children's links. The zip leaves out the parents' highest cell, which has just been eliminated.
        for (parent_cell, child_cell) in self.cells.iter().zip(&mut children.cells) {
            let parents = eliminated_cells.iter().zip(parent_quads);
            for (child_quad, (&eliminated, &slots)) in (first_child_quad..QUADS).zip(parents) {
                for (parent_table, child_table) in parent_cell.iter().zip(&mut *child_cell) {
                    let parent_links = parent_table.gather(simd, slots);
                    let child_links = pass_through_cell::<S, BLOCKS, FAR>(simd, parent_links, &eliminated);
                    simd.store_quad(child_links, &mut child_table.0[child_quad]);
                }
            }
        }

        // Their codes, and which of them are alive.
        let (codes_by_quad, _) = children.codes.as_chunks_mut::<4>();
        let child_codes = &mut codes_by_quad[first_child_quad..][..quad_count];
        let alive = &mut children.alive[first_child_quad..][..quad_count];
        for quad in 0..quad_count {
            alive[quad] = simd.zero_blocks(on_cycle::<S, FAR>(simd, &eliminated_cells[quad])) as u8;
            child_codes[quad] = parent_quads[quad].map(|slot| self.codes[usize::from(slot)] + choice.increment);
        }
        // The last quad may end in the children of stale slots.
        alive[quad_count - 1] &= among_first(self.selected.count(), first_quad + quad_count - 1);
        let height = self.cells.len() - 1;
        filter.remove_refused(height, child_codes, alive);

        children.quads += quad_count;
        quad_count
    }

    /// Stages 2 and 5, for nodes with one undecided cell. Lists the places, among the selected, of the perfect boards.
    #[inline(always)]
    pub fn find_perfect<S: Simd>(
        &self,
        simd: S,
        arrow: &Arrow<BLOCKS>,
        scratch: &mut [[S::Bytes; BLOCKS]],
        places: &mut SlotList,
    ) {
        debug_assert_eq!(self.cells.len(), 1);
        let quads = self.selected.quads();
        let last_cells = &mut scratch[..quads.len()];
        // The lowest block is left for stage 5.
        self.eliminate_next_cell::<S, false>(simd, arrow, quads, last_cells, 1);

        let mut perfect: QuadSets = [0; QUADS];
        for (set, cell) in perfect.iter_mut().zip(&*last_cells) {
            *set = one_cycle(simd, cell) as u8;
        }
        if let Some(last_quad) = quads.len().checked_sub(1) {
            perfect[last_quad] &= among_first(self.selected.count(), last_quad);
        }
        places.fill(&perfect, quads.len());
    }

    /// The code of the node at this place among the selected.
    #[inline(always)]
    pub fn selected_code(&self, place: u8) -> BoardCode {
        self.codes[self.selected.get(place)]
    }

    #[inline(always)]
    fn next_cell(&self) -> &[BlockTable; BLOCKS] {
        self.cells.last().expect("a node has an undecided cell")
    }

    /// Stages 2 and 3. Puts `arrow` in the next cell of each quad, and eliminates its blocks down to `lowest_block`.
    #[inline(always)]
    fn eliminate_next_cell<S: Simd, const FAR: bool>(
        &self,
        simd: S,
        arrow: &Arrow<BLOCKS>,
        quads: &[[u8; 4]],
        results: &mut [[S::Bytes; BLOCKS]],
        lowest_block: usize,
    ) {
        let next_cell = self.next_cell();
        // A copy can stay in registers, since no store can change it.
        let arrow = *arrow;
        for (cell, &slots) in results.iter_mut().zip(quads) {
            let mut exit_links = [simd.repeat(&ZERO_BLOCK); BLOCKS];
            for (links, table) in exit_links.iter_mut().zip(next_cell) {
                *links = table.gather(simd, slots);
            }
            *cell = arrow.entry_links(simd, exit_links);
        }
        for block in (lowest_block..BLOCKS).rev() {
            for cell in &mut *results {
                eliminate_block::<S, BLOCKS, FAR>(simd, cell, block);
            }
        }
    }

    // The invariant.

    /// Whether a live node's exits lead to its entries, one to one, and its padding to point 0.
    ///
    /// It looks at one node only, so that it is cheap enough to assert of every batch.
    pub fn sample_is_permutation(&self, points_per_cell: usize) -> bool {
        let Some(quad) = self.alive[..self.quads].iter().rposition(|&set| set != 0) else {
            return true;
        };
        let slot = (4 * quad) as u8 + self.alive[quad].ilog2() as u8;
        let is_padding = |point: usize| point % (BLOCKS * BLOCK_BYTES) >= points_per_cell;
        let points = self.blocks() * BLOCK_BYTES;

        let mut is_reached = [false; 256];
        let links = self.cells.as_flattened().iter().flat_map(|table| table.block(slot));
        for (exit, &link) in links.enumerate() {
            let entry = entry_of(link, self.blocks());
            if is_padding(exit) {
                if entry != 0 {
                    return false;
                }
                continue;
            }
            if entry >= points || is_padding(entry) || is_reached[entry] {
                return false;
            }
            is_reached[entry] = true;
        }
        true
    }
}
