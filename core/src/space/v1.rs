//! Numbering 1. Stored runs depend on every choice here, in `order.rs` and in `least_row/`, so none may change.

use super::definition::Definition;
use super::digits::digits_within;
use super::least_row::{LeastRow, Ties, View};
use super::mode::Mode;
use super::order::ShardOrder;
use super::plan::Plan;
use super::reduction::Reduction;
use crate::game::Rule;

/// A space is cut at least this finely where it can be, so that small runs spread over threads too.
const FEWEST_SHARDS: u64 = 256;
const MAX_SUFFIX_CELLS: usize = 13;
const SMALLEST_REDUCED_SIZE: usize = 3;

pub(super) fn plan(definition: &Definition) -> Plan {
    let base = definition.symbols.count();
    let free_cells = definition.free_cells();
    let most_suffix_cells = digits_within(base, most_boards_per_shard(definition), MAX_SUFFIX_CELLS);
    let depth = depth(definition, most_suffix_cells);
    let order = ShardOrder::new(base, depth, definition.seed);
    let reduction = if is_reduced(definition) {
        Reduction::LeastRow(LeastRow::new(definition, View::AsItStands, &free_cells, Ties::Broken))
    } else {
        Reduction::None
    };
    Plan { free_cells, depth, order, reduction, cut: None }
}

/// Under a template, most images of a board lie outside the space. In a space that can only be sampled, reduction would
/// discard most of the perfect boards that are met.
pub(super) fn is_reduced(definition: &Definition) -> bool {
    definition.symmetry
        && definition.template.is_none()
        && definition.size >= SMALLEST_REDUCED_SIZE
        && definition.can_be_finished()
}

pub(super) fn depth(definition: &Definition, most_suffix_cells: usize) -> usize {
    let base = definition.symbols.count();
    let free_cells = definition.free_cells().len();
    let mut depth = free_cells.saturating_sub(most_suffix_cells);

    let depth_for_fewest_shards = digits_within(base, FEWEST_SHARDS - 1, free_cells) + 1;
    depth = depth.max(depth_for_fewest_shards);
    if is_reduced(definition) {
        // Every line is tested against row 0, so that row must be in the prefix.
        depth = depth.max(definition.size);
    }

    let all_but_one_cell = free_cells.saturating_sub(1);
    depth.min(all_but_one_cell)
}

/// A space that can be finished wants large shards, since neighbours share no work. One that can only be sampled
/// wants small ones, which give more independent hits. No shard takes more than a fraction of a second.
fn most_boards_per_shard(definition: &Definition) -> u64 {
    let cells = (definition.size * definition.size) as u64;
    if definition.rule == Rule::Simultaneous {
        let states = cells * cells;
        return (1 << 22) / states;
    }
    match definition.mode {
        Mode::Spectrum if definition.can_be_finished() => (1 << 25) / cells,
        Mode::Spectrum => 1 << 14,
        Mode::Perfect => most_boards_per_perfect_shard(definition),
    }
}

fn most_boards_per_perfect_shard(definition: &Definition) -> u64 {
    if definition.size >= 8 {
        1 << 16
    } else if !definition.can_be_finished() {
        1 << 12
    } else if definition.size >= 6 {
        1 << 20
    } else if definition.symbols.count() > 4 {
        1 << 22
    } else {
        1 << 26
    }
}
