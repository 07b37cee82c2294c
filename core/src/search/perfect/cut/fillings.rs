//! Lists the fillings of one side that close no cycle, a cell at a time.
//!
//! The four blocks of a vector are one node with four different digits in its next cell. More than half of those
//! children survive, so it is quicker to make them all than to pick some out first.

use std::ops::Range;

use super::BLOCKS_PER_CELL;
use super::line_verdicts::{LineTable, LineVerdicts, Verdict};
use super::nodes::{LiveNode, Nodes, Quad};
use crate::search::perfect::blocks::{Arrow, MAX_NEAR_BLOCKS, eliminate_block, on_cycle, pass_through_cell};
use crate::search::room::first_of;
use crate::simd::Simd;
use crate::space::BoardCode;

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
    /// By quad of children, the set of those that closed no cycle.
    survivors: Vec<u8>,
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
        Self { simd, digits: moves_by_digit.len(), exit_indices, cells: Vec::new(), survivors: Vec::new() }
    }

    /// Decides `cell` in every node of `parents`, and writes those that survive over `children`.
    #[inline(always)]
    pub fn expand(&mut self, cell: NextCell, parents: &Nodes, children: &mut Nodes) {
        let simd = self.simd;
        let parent_count = parents.live().len();
        let child_blocks = parents.blocks() - BLOCKS_PER_CELL;
        let cells = first_of(&mut self.cells, parent_count);
        let survivors = first_of(&mut self.survivors, parent_count);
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
                            const FAR: bool = $blocks > MAX_NEAR_BLOCKS;
                            eliminate_cell::<S, $blocks, FAR>(simd, exit_indices, parents, cells);
                            write_links::<S, $blocks, FAR>(simd, parents, cells, links, survivors);
                        })*
                        _ => unreachable!("a node has two or three blocks of rows, and one to six cells"),
                    }
                };
            }
            for_blocks!(4 5 6 7 8 9 10 11 12 13 14 15);

            let codes = &mut room.codes[first_quad..][..parent_count];
            for (code, &parent) in codes.iter_mut().zip(parents.live()) {
                *code = parents.code_of(parent) + cell.increments[4 * four];
            }
            let digits = 4 * four..self.digits.min(4 * four + 4);
            let quads = Quads { parents: parents.live(), codes, survivors, digits, first_quad };
            let live = &mut room.live[live_count..];
            live_count += match cell.lines.tables() {
                [] => quads.write_live([], live),
                [line] => quads.write_live([line], live),
                [row, column, ..] => quads.write_live([row, column], live),
            };
        }
        children.keep_live(live_count);
    }
}

/// Stages 2 and 3 of `blocks.rs`: puts four arrows in the next cell of each parent, and follows its links out of it.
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

/// Stage 4: sends each parent's other blocks through its eliminated cell. Notes which children closed no cycle.
#[inline(always)]
fn write_links<S: Simd, const BLOCKS: usize, const FAR: bool>(
    simd: S,
    parents: &Nodes,
    cells: &[[Quad; BLOCKS_PER_CELL]],
    child_links: &mut [Quad],
    survivors: &mut [u8],
) {
    let all_links = parents.links::<BLOCKS>();
    let children = child_links.chunks_exact_mut(BLOCKS - BLOCKS_PER_CELL).zip(survivors);
    for ((&parent, [low, high]), (child, survivors)) in parents.live().iter().zip(cells).zip(children) {
        let mut cell = [simd.load_quad(&low.0), simd.load_quad(&high.0)];
        eliminate_block::<S, BLOCKS_PER_CELL, FAR>(simd, &mut cell, 0);
        let links = all_links.of(parent);
        for (block, child_links) in child.iter_mut().enumerate() {
            let passed = pass_through_cell::<S, BLOCKS_PER_CELL, FAR>(simd, simd.repeat(links.block(block)), &cell);
            simd.store_quad(passed, &mut child_links.0);
        }
        *survivors = simd.zero_blocks(on_cycle::<S, FAR>(simd, &cell)) as u8;
    }
}

/// By the set of the tied nodes of a quad, then by the set of its live ones: those live nodes, 16 bits each from the
/// lowest, as if this were quad 0.
static LIVE_NODES: [[u64; 16]; 16] = {
    let mut table = [[0; 16]; 16];
    let mut index = 0;
    while index < 16 * 16 {
        let tied = index / 16;
        let live = index % 16;
        let mut member = 4;
        while member > 0 {
            member -= 1;
            let tie_bit = (tied >> member) as u64 % 2 * LiveNode::HAS_TIE as u64;
            if (live >> member) % 2 == 1 {
                table[tied][live] = (table[tied][live] << 16) | tie_bit | member as u64;
            }
        }
        index += 1;
    }
    table
};

/// Multiplies a 16-bit value into each quarter of a word.
const FOUR_TIMES: u64 = 0x0001_0001_0001_0001;

/// The quads of children that have the same four digits, or fewer. Each list is by parent.
struct Quads<'a> {
    parents: &'a [LiveNode],
    codes: &'a [BoardCode],
    survivors: &'a [u8],
    digits: Range<usize>,
    first_quad: usize,
}

impl Quads<'_> {
    /// Lists the survivors that `lines` admit. Gives how many.
    #[inline(always)]
    fn write_live<const LINES: usize>(&self, lines: [&LineTable; LINES], live: &mut [LiveNode]) -> usize {
        let real_digits = (1 << self.digits.len()) - 1;
        let mut count = 0;
        let mut first_slot = 4 * self.first_quad as u16;
        for ((parent, &survivors), code) in self.parents.iter().zip(self.survivors).zip(self.codes) {
            let verdict = Verdict::below(lines, code);
            let admitted = usize::from(survivors) & real_digits & !verdict.refused;
            let in_quad_0 = LIVE_NODES[verdict.tied % 16][admitted % 16];
            let nodes = in_quad_0 | (FOUR_TIMES * u64::from(first_slot | parent.tie_bit()));
            // All four are written, and the next quad overwrites the spare ones. A branch would be mispredicted.
            live[count..count + 4].copy_from_slice(&[0, 16, 32, 48].map(|shift| LiveNode((nodes >> shift) as u16)));
            count += admitted.count_ones() as usize;
            first_slot += 4;
        }
        count
    }
}
