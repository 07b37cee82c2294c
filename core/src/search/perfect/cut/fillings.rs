//! Lists the fillings of one side that close no cycle, a cell at a time.
//!
//! The four blocks of a vector are one node with four different digits in its next cell. More than half of those
//! children survive, so it is quicker to make them all than to pick some out first.

use super::BLOCKS_PER_CELL;
use super::line_verdicts::{LineVerdicts, TIES_SHIFT, Verdict};
use super::nodes::{LiveNode, Nodes, Quad};
use crate::search::perfect::blocks::{Arrow, MAX_NEAR_BLOCKS, eliminate_block, on_cycle, pass_through_cell};
use crate::search::room::first_of;
use crate::simd::Simd;
use crate::space::BoardCode;

/// The set of all the nodes of a quad.
const ALL_FOUR: Verdict = 0b1111;

/// The cell that goes next.
#[derive(Clone, Copy)]
pub(super) struct NextCell<'a> {
    /// By digit, what it adds to a code.
    pub increments: &'a [BoardCode; 8],
    pub lines: &'a LineVerdicts,
}

/// By block of entries, then by block of exits: for each of four arrows, the index of each entry's exit.
type ExitIndices = [[Quad; BLOCKS_PER_CELL]; BLOCKS_PER_CELL];

/// The constants of the arrows, and room to decide one cell of many nodes.
pub(super) struct Expander<S> {
    simd: S,
    digits: usize,
    /// For digits 0 to 3, and for 4 to 7 if there are any of those.
    exit_indices: Vec<ExitIndices>,
    /// By quad of children, the cell that is being eliminated.
    cells: Vec<[Quad; BLOCKS_PER_CELL]>,
    /// By quad of children, the verdict on them. One that has closed a cycle counts as refused.
    verdicts: Vec<Verdict>,
}

impl<S: Simd> Expander<S> {
    pub fn new(simd: S, moves_by_digit: &[Vec<u16>]) -> Self {
        let mut exit_indices = vec![ExitIndices::default(); moves_by_digit.len().div_ceil(4)];
        for (digit, moves) in moves_by_digit.iter().enumerate() {
            let arrow = Arrow::<BLOCKS_PER_CELL>::new(moves);
            let quads = exit_indices[digit / 4].as_flattened_mut();
            for (quad, indices) in quads.iter_mut().zip(arrow.exit_indices().as_flattened()) {
                quad.0[digit % 4] = *indices;
            }
        }
        Self { simd, digits: moves_by_digit.len(), exit_indices, cells: Vec::new(), verdicts: Vec::new() }
    }

    /// Decides `cell` in every node of `parents`, and writes those that survive over `children`.
    #[inline(always)]
    pub fn expand(&mut self, cell: NextCell, parents: &Nodes, children: &mut Nodes) {
        let simd = self.simd;
        let parent_count = parents.live().len();
        let child_blocks = parents.blocks() - BLOCKS_PER_CELL;
        let cells = first_of(&mut self.cells, parent_count);
        let verdicts = first_of(&mut self.verdicts, parent_count);
        let (increments_by_four, _) = cell.increments.as_chunks::<4>();
        let room = children.rewrite(child_blocks, parent_count * self.exit_indices.len(), increments_by_four[0]);

        let mut live_count = 0;
        for (four, exit_indices) in self.exit_indices.iter().enumerate() {
            let first_quad = four * parent_count;
            let links = &mut room.links[first_quad * child_blocks..];
            // With a constant number of blocks, their loops are unrolled.
            macro_rules! for_blocks {
                ($($blocks:literal)*) => {
                    match parents.blocks() {
                        $($blocks => {
                            // This tells of the range of the bytes, and not of the far side.
                            const FAR: bool = $blocks > MAX_NEAR_BLOCKS;
                            eliminate_cell::<S, $blocks, FAR>(simd, exit_indices, parents, cells);
                            write_links::<S, $blocks, FAR>(simd, parents, cells, links, verdicts);
                        })*
                        _ => unreachable!("a node has two or three blocks of rows, and one to six cells"),
                    }
                };
            }
            for_blocks!(4 5 6 7 8 9 10 11 12 13 14 15);

            let codes = &mut room.codes[first_quad..][..parent_count];
            parents.write_codes(cell.increments[4 * four], codes);
            for line in cell.lines.tables() {
                line.judge(codes, verdicts);
            }
            let real_digits = (self.digits - 4 * four).min(4);
            live_count += write_live(parents.live(), verdicts, real_digits, first_quad, &mut room.live[live_count..]);
        }
        children.keep_live(live_count);
    }
}

/// Stage 2 of `blocks.rs`, which puts four arrows in the next cell of each parent, and stage 3 for its high block.
#[inline(always)]
fn eliminate_cell<S: Simd, const BLOCKS: usize, const FAR: bool>(
    simd: S,
    exit_indices: &ExitIndices,
    parents: &Nodes,
    cells: &mut [[Quad; BLOCKS_PER_CELL]],
) {
    let all_links = parents.links::<BLOCKS>();
    for (&parent, cell) in parents.live().iter().zip(&mut *cells) {
        let links = all_links.of(parent);
        let low_exits = simd.repeat(links.block(BLOCKS - 2));
        let high_exits = simd.repeat(links.block(BLOCKS - 1));
        let mut entry_links = [low_exits; BLOCKS_PER_CELL];
        for (entry_links, [low_indices, high_indices]) in entry_links.iter_mut().zip(exit_indices) {
            let from_low = simd.look_up(low_exits, simd.load_quad(&low_indices.0));
            let from_high = simd.look_up(high_exits, simd.load_quad(&high_indices.0));
            *entry_links = simd.or_bytes(from_low, from_high);
        }
        eliminate_block::<S, BLOCKS_PER_CELL, FAR>(simd, &mut entry_links, 1);
        simd.store_quad(entry_links[0], &mut cell[0].0);
        simd.store_quad(entry_links[1], &mut cell[1].0);
    }
}

/// Stage 3 for the cell's low block, and stage 4, which sends the parent's other blocks through the cell. Refuses the
/// children that closed a cycle.
#[inline(always)]
fn write_links<S: Simd, const BLOCKS: usize, const FAR: bool>(
    simd: S,
    parents: &Nodes,
    cells: &[[Quad; BLOCKS_PER_CELL]],
    child_links: &mut [Quad],
    verdicts: &mut [Verdict],
) {
    let all_links = parents.links::<BLOCKS>();
    let children = child_links.chunks_exact_mut(BLOCKS - BLOCKS_PER_CELL).zip(verdicts);
    for ((&parent, [low, high]), (child, verdict)) in parents.live().iter().zip(cells).zip(children) {
        let mut cell = [simd.load_quad(&low.0), simd.load_quad(&high.0)];
        eliminate_block::<S, BLOCKS_PER_CELL, FAR>(simd, &mut cell, 0);
        let links = all_links.of(parent);
        for (block, child_links) in child.iter_mut().enumerate() {
            let parent_links = simd.repeat(links.block(block));
            let passed = pass_through_cell::<S, BLOCKS_PER_CELL, FAR>(simd, parent_links, &cell);
            simd.store_quad(passed, &mut child_links.0);
        }
        let survivors = simd.zero_blocks(on_cycle::<S, FAR>(simd, &cell));
        *verdict = survivors as Verdict ^ ALL_FOUR;
    }
}

/// By verdict: the live nodes of quad 0, 16 bits each from the lowest.
static LIVE_NODES: [u64; 256] = {
    let mut table = [0; 256];
    let mut verdict = 0;
    while verdict < 256 {
        let mut member = 4;
        while member > 0 {
            member -= 1;
            let is_refused = (verdict >> member) & 1 == 1;
            let has_tie = (verdict >> TIES_SHIFT >> member) & 1 == 1;
            let tie_bit = if has_tie { LiveNode::HAS_TIE as u64 } else { 0 };
            if !is_refused {
                table[verdict] = (table[verdict] << 16) | tie_bit | member as u64;
            }
        }
        verdict += 1;
    }
    table
};

/// Lists the children that are not refused, of which each parent has this many. Gives how many are listed.
#[inline(always)]
fn write_live(
    parents: &[LiveNode],
    verdicts: &[Verdict],
    children: usize,
    first_quad: usize,
    live: &mut [LiveNode],
) -> usize {
    /// Multiplies a 16-bit value into each quarter of a word.
    const FOUR_TIMES: u64 = 0x0001_0001_0001_0001;

    let spare_children = (ALL_FOUR << children) & ALL_FOUR;
    let mut first_slots = FOUR_TIMES * 4 * first_quad as u64;
    // It is narrow, so that the compiler knows that no sum of it overflows.
    let mut count: u32 = 0;
    for (parent, &verdict) in parents.iter().zip(verdicts) {
        let verdict = u32::from(verdict | spare_children);
        let inherited_ties = FOUR_TIMES * u64::from(parent.tie_bit());
        let nodes = LIVE_NODES[verdict as usize] | first_slots | inherited_ties;
        // All four are written, and the next quad overwrites the spare ones. A branch would be mispredicted.
        let start = count as usize;
        live[start..start + 4].copy_from_slice(&[0, 16, 32, 48].map(|shift| LiveNode((nodes >> shift) as u16)));
        count += (!verdict & u32::from(ALL_FOUR)).count_ones();
        first_slots += FOUR_TIMES * 4;
    }
    count as usize
}
