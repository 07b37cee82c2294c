//! What the scalar search asks of a vector search.

use crate::search::collector::HitCollector;
use crate::search::links::Links;
use crate::search::shard::CurrentShard;
use crate::space::BoardCode;

/// A search below the nodes that have only a few undecided cells, whatever its method and its instructions.
pub(super) trait VectorSearch {
    /// The most undecided cells in a node that it takes.
    fn cells(&self) -> usize;

    /// Offers it a node on which no cycle has closed, and tells whether it takes that. It may search there only later.
    fn try_take(
        &mut self,
        undecided: usize,
        links: &Links,
        code: BoardCode,
        shard: &CurrentShard,
        hits: &mut HitCollector,
    ) -> bool;

    /// Searches below every node that it has taken. A shard's hits are complete only after this.
    fn end_shard(&mut self, shard: &CurrentShard, hits: &mut HitCollector);
}
