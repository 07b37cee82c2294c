//! What a list is to hold, and how far it has come. A client keeps these, so that it can go on after a lost connection.

use coinperm_core::{BigUint, Definition, Numbering, ShardInterval};
use coinperm_proto::internal::{read_numbering, v1, write_numbering};
use coinperm_proto::{Malformed, shard_number};

use crate::report::reader::RunReader;

/// What a run held when a list began.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    pub(super) definition: Definition,
    pub(super) numbering: Numbering,
    /// Ascending, and apart.
    finished: Vec<ShardInterval>,
    /// It can pass the number that count as kept.
    pub(super) stored_boards: u64,
}

impl Extent {
    pub(super) fn covers(&self, shards: &ShardInterval) -> bool {
        let ended_before = self.finished.partition_point(|finished| finished.end() <= shards.start());
        self.finished.get(ended_before).is_some_and(|finished| finished.covers(shards))
    }

    /// How many of its shards are `first` or later.
    pub(super) fn shards_from(&self, first: &BigUint) -> BigUint {
        let mut shards = BigUint::ZERO;
        for finished in self.finished.iter().filter(|finished| finished.end() > first) {
            shards += finished.end() - finished.start().max(first);
        }
        shards
    }

    pub(super) fn ends_by(&self, shard: &BigUint) -> bool {
        self.finished.last().is_none_or(|last| last.end() <= shard)
    }
}

/// A place in a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub extent: Extent,
    /// In a list of boards, how many come before it.
    pub(super) boards_received: u64,
    /// In a list of ranges, the end of the one before it.
    pub(super) next_shard: BigUint,
}

impl Position {
    /// The start of a list of all that `reader` sees.
    pub fn first(reader: &RunReader) -> Self {
        let run = reader.summary();
        let extent = Extent {
            definition: run.space().definition().clone(),
            numbering: run.space().numbering(),
            finished: reader.finished_intervals(),
            stored_boards: run.coverage().kept(),
        };
        Self { extent, boards_received: 0, next_shard: BigUint::ZERO }
    }
}

impl From<&Extent> for v1::ListExtent {
    fn from(extent: &Extent) -> Self {
        let bounds = extent.finished.iter().flat_map(|finished| [finished.start(), finished.end()]);
        Self {
            definition: Some((&extent.definition).into()),
            numbering: write_numbering(extent.numbering),
            bounds: bounds.map(BigUint::to_bytes_be).collect(),
            stored_boards: extent.stored_boards,
        }
    }
}

impl TryFrom<&v1::ListResumption> for Position {
    type Error = Malformed;

    fn try_from(message: &v1::ListResumption) -> Result<Self, Malformed> {
        let extent = Malformed::required("extent", message.extent.as_ref())?;
        let definition = Malformed::required("definition", extent.definition.as_ref())?;
        let bounds: Vec<BigUint> = extent.bounds.iter().map(|bytes| BigUint::from_bytes_be(bytes)).collect();
        let (pairs, unpaired) = bounds.as_chunks::<2>();
        if !unpaired.is_empty() || !bounds.is_sorted() {
            return Err(Malformed::new("extent", "its bounds must ascend, and come in pairs"));
        }
        let extent = Extent {
            definition: Definition::try_from(definition)?,
            numbering: read_numbering(extent.numbering)?,
            finished: pairs.iter().map(|[start, end]| ShardInterval::new(start.clone(), end.clone())).collect(),
            stored_boards: extent.stored_boards,
        };
        let next_shard = if message.next_shard.is_empty() { BigUint::ZERO } else { shard_number(&message.next_shard)? };
        Ok(Self { extent, boards_received: message.boards_received, next_shard })
    }
}
