//! Numbering 2. Stored runs depend on every choice here, and in the modules that it uses, so none may change.
//!
//! It puts the last cells where a search can [cut](super::cut) the board in two. A space that it does not cut has
//! the same shards as under numbering 1.

use super::cut::{self, CutOrder};
use super::definition::Definition;
use super::digits::digits_within;
use super::least_row::{LeastRow, Ties, View};
use super::mode::Mode;
use super::order::ShardOrder;
use super::plan::Plan;
use super::reduction::Reduction;
use super::v1;
use crate::game::{Rule, Symbols};

/// The only size at which perfect boards are counted across a cut.
const PERFECT_CUT_SIZE: usize = 5;
const MAX_SUFFIX_CELLS: usize = 16;

pub(super) fn plan(definition: &Definition) -> Plan {
    if !is_cut(definition) {
        return v1::plan(definition);
    }
    let size = definition.size;
    let block_cells = block_cells(definition);
    let depth = v1::depth(definition, most_suffix_cells(definition));
    let order = ShardOrder::new(definition.symbols.count(), depth, definition.seed);
    if !v1::is_reduced(definition) {
        let CutOrder { free_cells, cut } = cut::order_of_free_cells(size, &definition.free_cells(), block_cells);
        return Plan { free_cells, depth, order, reduction: Reduction::None, cut: Some(cut) };
    }

    let view = View::best_for(definition.symbols);
    let CutOrder { free_cells: viewed_cells, cut } = cut::order_under_symmetry(size, block_cells);
    let outer_cells = size * size - cut.block_cells - cut.far_cells;
    let least_row = LeastRow::new(definition, view, &viewed_cells, Ties::Shared { outer_cells });
    let free_cells = viewed_cells.iter().map(|&cell| view.cell(cell, size)).collect();
    Plan { free_cells, depth, order, reduction: Reduction::LeastRow(least_row), cut: Some(cut) }
}

fn is_cut(definition: &Definition) -> bool {
    if definition.rule == Rule::Simultaneous {
        return false;
    }
    match definition.mode {
        Mode::Spectrum => true,
        // A sample spends its time on discarding prefixes, which is quickest row by row.
        Mode::Perfect => definition.size == PERFECT_CUT_SIZE && definition.can_be_finished(),
    }
}

/// The block has a few hundred fillings where it can. More cells would send too many paths across the cut.
fn block_cells(definition: &Definition) -> usize {
    match (definition.symbols.count(), definition.mode) {
        (..=2, Mode::Spectrum) => 6,
        (3, Mode::Spectrum) => 5,
        (..=5, _) => 4,
        (_, _) => 3,
    }
}

/// A suffix should hold both sides of the cut. But a shard cannot be interrupted, and its kept boards travel together.
fn most_suffix_cells(definition: &Definition) -> usize {
    let base = definition.symbols.count();
    let cells = (definition.size * definition.size) as u64;
    let is_census = definition.symbols == Symbols::STRAIGHT && v1::is_reduced(definition);
    let most_boards = match definition.mode {
        Mode::Spectrum if definition.can_be_finished() => (1 << 26) / cells,
        Mode::Spectrum => 1 << 16,
        // Few of its boards are perfect and most of its shards are empty, so smaller ones would only slow it.
        Mode::Perfect if is_census => 1 << 28,
        // With diagonal arrows, a few boards in every hundred can be perfect.
        Mode::Perfect => 1 << 24,
    };
    digits_within(base, most_boards, MAX_SUFFIX_CELLS)
}
