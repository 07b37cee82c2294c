//! The parts of a lease, and of its result, that have types in `coinperm-core`.

use coinperm_core::{Findings, ShardInterval, Tally};

use super::field::shard_number;
use super::places::{decode_places, encode_places};
use crate::generated::v1;
use crate::malformed::Malformed;

impl v1::Lease {
    /// The shards leased.
    pub fn interval(&self) -> Result<ShardInterval, Malformed> {
        let range = Malformed::required("range", self.range.as_ref())?;
        if !(1..=ShardInterval::MAX_SEARCH_LEN).contains(&range.count) {
            return Err(Malformed::new("range", "it must hold 1 to 2^40 shards"));
        }
        let start = shard_number(&range.start)?;
        Ok(ShardInterval::with_count(start, range.count))
    }

    /// The fewest shards that make a result. Only all of an audit can be compared; any start of another lease counts.
    #[doc(hidden)]
    pub fn fewest_shards(&self) -> u64 {
        match &self.range {
            Some(range) if self.audit => range.count,
            _ => 1,
        }
    }
}

impl v1::LeaseResult {
    /// What the worker says that it found.
    pub fn findings(&self) -> Result<Findings, Malformed> {
        let message = Malformed::required("tally", self.tally.as_ref())?;
        let tally = Tally::try_from(message)?;
        let kept = decode_places(&self.boards)?;
        Ok(Findings::new(tally, kept))
    }

    /// Fills in the tally and the boards.
    pub fn set_findings(&mut self, findings: &Findings) {
        self.tally = Some(v1::Tally::from(&findings.tally));
        self.boards = encode_places(&findings.kept);
    }
}
