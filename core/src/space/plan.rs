//! What a numbering settles.

use super::order::ShardOrder;
use super::reduction::Reduction;

/// The four choices that give a shard number its meaning.
pub(super) struct Plan {
    /// The free cells, in the order in which they are decided. Cells are numbered row by row.
    pub free_cells: Vec<usize>,
    /// How many of them a shard fixes. If there are any, at least one is left.
    pub depth: usize,
    /// Which prefix each shard number has.
    pub order: ShardOrder,
    /// Which image represents each class.
    pub reduction: Reduction,
}
