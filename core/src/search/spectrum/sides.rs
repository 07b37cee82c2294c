//! Chooses the cells of the block and of the far side. No count depends on the choice.

use crate::search::symmetry_filter::SymmetryFilter;
use crate::space::{Layout, digits_within};

/// The limits on a block, where the numbering has chosen none.
const MAX_LANES: u64 = 625;
const MAX_BLOCK_CELLS: usize = 6;
/// The most leaves below a first table. With more, its rows would be too many for the cache.
const MAX_LEAVES: u64 = 4096;
const MAX_FAR_CELLS: usize = 8;

/// How the suffix is cut.
#[derive(Clone, Copy)]
pub(super) struct Sides {
    pub block_cells: usize,
    /// The most that a first table has.
    pub far_cells: usize,
    /// Whether no tested line holds cells of both. Only then can a lane be weighed without its board.
    pub share_no_line: bool,
}

impl Sides {
    pub fn new(layout: &Layout, filter: &SymmetryFilter) -> Self {
        let base = layout.symbols().len();
        let suffix_cells = layout.suffix_cells();
        let (wanted_block_cells, cells_of_both) = match layout.cut() {
            Some(cut) => (cut.block_cells, suffix_cells.min(cut.block_cells + cut.far_cells)),
            None => (digits_within(base, MAX_LANES, MAX_BLOCK_CELLS), suffix_cells),
        };
        // Writing a lane costs as much as several leaves do, so the far side gets two cells if it can.
        let block_cells = wanted_block_cells.min(suffix_cells - 2).max(1);
        let most_far_cells = digits_within(base, MAX_LEAVES, MAX_FAR_CELLS).min(cells_of_both - block_cells);
        match filter.cells_apart_from(block_cells) {
            0 => Self { block_cells, far_cells: most_far_cells, share_no_line: false },
            cells_apart => Self { block_cells, far_cells: most_far_cells.min(cells_apart), share_no_line: true },
        }
    }
}
