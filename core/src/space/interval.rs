//! Intervals of shard numbers.

use std::fmt;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// Consecutive shard numbers, from a start up to an end that is left out. It can be of any length.
///
/// Intervals are ordered by their start, and then by their end.
///
/// ```
/// use coinperm_core::ShardInterval;
///
/// let shards = ShardInterval::new(512_u32, 1024_u32);
/// assert_eq!(shards.len_u64(), Some(512));
/// assert_eq!(shards.first(100).to_string(), "512..612");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShardInterval {
    start: BigUint,
    /// Never before `start`.
    end: BigUint,
}

/// Why some shards cannot be searched or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RangeError {
    /// The interval reaches past the last shard of the space.
    #[error("shards {shards} reach past the end of the space, which has {shard_count} shards")]
    #[non_exhaustive]
    PastTheEnd {
        /// The shards asked for.
        shards: ShardInterval,
        /// The number of shards in the space.
        shard_count: BigUint,
    },
    /// The interval is longer than [`ShardInterval::MAX_SEARCH_LEN`].
    #[error("shards {shards} are more than the {} that one search can take", ShardInterval::MAX_SEARCH_LEN)]
    #[non_exhaustive]
    TooLong {
        /// The shards asked for.
        shards: ShardInterval,
    },
    /// A board is named that the interval does not hold, so it was found in other shards or another space.
    #[error("a kept board lies outside shards {shards}")]
    #[non_exhaustive]
    BoardOutside {
        /// The shards asked for.
        shards: ShardInterval,
    },
}

impl ShardInterval {
    /// The most shards that one search takes, which keeps every sum of tallies far inside 128 bits.
    pub const MAX_SEARCH_LEN: u64 = 1 << 40;

    /// The shards from `start` up to `end`. An end before the start gives an empty interval at `start`.
    pub fn new(start: impl Into<BigUint>, end: impl Into<BigUint>) -> Self {
        let start = start.into();
        let mut end = end.into();
        if end < start {
            end = start.clone();
        }
        Self { start, end }
    }

    /// The `count` shards from `start` on.
    pub fn with_count(start: impl Into<BigUint>, count: u64) -> Self {
        let start = start.into();
        let end = &start + count;
        Self { start, end }
    }

    /// The first shard's number.
    pub fn start(&self) -> &BigUint {
        &self.start
    }

    /// The number after the last shard's.
    pub fn end(&self) -> &BigUint {
        &self.end
    }

    /// How many shards there are.
    pub fn len(&self) -> BigUint {
        &self.end - &self.start
    }

    /// How many shards there are, if that fits 64 bits.
    pub fn len_u64(&self) -> Option<u64> {
        self.len().to_u64()
    }

    /// Whether there is no shard.
    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    /// Whether `shard` is one of these.
    pub fn contains(&self, shard: &BigUint) -> bool {
        self.start <= *shard && *shard < self.end
    }

    /// Whether `other` starts no earlier than this interval, and ends no later.
    pub fn covers(&self, other: &Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// Whether some shard is in both. So an empty interval overlaps nothing.
    pub fn overlaps(&self, other: &Self) -> bool {
        let later_start = Ord::max(&self.start, &other.start);
        let earlier_end = Ord::min(&self.end, &other.end);
        later_start < earlier_end
    }

    /// Its first `count` shards, or all of them if there are fewer.
    pub fn first(&self, count: u64) -> Self {
        let end = &self.start + count;
        if end < self.end { Self { start: self.start.clone(), end } } else { self.clone() }
    }
}

/// Written like `512..1024`, with the end left out of the interval.
impl fmt::Display for ShardInterval {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}..{}", self.start, self.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interval(start: u32, end: u32) -> ShardInterval {
        ShardInterval::new(start, end)
    }

    #[test]
    fn the_end_is_left_out() {
        let shards = interval(3, 6);
        assert_eq!(shards, ShardInterval::with_count(3_u32, 3));
        assert_eq!(shards.to_string(), "3..6");
        for shard in 0..9_u32 {
            assert_eq!(shards.contains(&shard.into()), (3..6).contains(&shard));
        }
    }

    #[test]
    fn an_end_before_the_start_gives_an_empty_interval() {
        assert_eq!(interval(5, 2), interval(5, 5));
        assert!(interval(5, 2).is_empty());
        assert_eq!(ShardInterval::default(), interval(0, 0));
    }

    #[test]
    fn neighbours_and_empty_intervals_do_not_overlap() {
        assert!(interval(0, 5).overlaps(&interval(4, 9)));
        assert!(!interval(0, 5).overlaps(&interval(5, 9)));
        assert!(!interval(0, 5).overlaps(&interval(2, 2)));
    }

    #[test]
    fn covering_needs_both_ends() {
        assert!(interval(2, 5).covers(&interval(2, 5)));
        assert!(!interval(2, 5).covers(&interval(1, 5)));
        assert!(!interval(2, 5).covers(&interval(2, 6)));
    }

    #[test]
    fn lengths_go_past_64_bits() {
        let shards = ShardInterval::new(1_u32, 1_u128 << 100);
        assert_eq!(shards.len(), BigUint::from((1_u128 << 100) - 1));
        assert_eq!(shards.len_u64(), None);
        assert_eq!(shards.first(4), interval(1, 5));
        assert_eq!(interval(1, 5).first(u64::MAX), interval(1, 5));
    }
}
