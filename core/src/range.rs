//! Ranges of shard numbers.

use std::fmt;

use num_bigint::BigUint;

use crate::ShardInterval;

/// Consecutive shards: the unit of work that is leased, tallied and stored.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShardRange {
    /// The first shard's number.
    pub start: BigUint,
    /// How many shards there are.
    pub count: u64,
}

impl ShardRange {
    /// The most shards in one range, which keeps every sum of tallies far inside 128 bits.
    pub const MAX_COUNT: u64 = 1 << 40;

    /// The number after the last shard's.
    pub fn end(&self) -> BigUint {
        &self.start + self.count
    }
}

/// Written like `512..1024`, with the end left out of the range.
impl fmt::Display for ShardRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}..{}", self.start, self.end())
    }
}

impl From<&ShardRange> for ShardInterval {
    fn from(range: &ShardRange) -> Self {
        Self::with_count(range.start.clone(), range.count)
    }
}
