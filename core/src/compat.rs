//! Released items that newer ones replace. They keep working, and nothing else in this crate uses them.
//!
//! These are the only methods that lie outside their type's module. Those of the result types take a [`Space`], which
//! is built on those types, so at home they would make two modules import each other.

#![allow(deprecated, reason = "these items refer to each other")]

use std::fmt;

use num_bigint::BigUint;

use crate::api::{Searcher, Space};
use crate::results::{Estimate, Findings, Imbalance, Tally};
use crate::search::Kernel;
use crate::space::{Numbering, ShardInterval};

/// The version of the numbering that [`Space::new`] uses. [`Space::numbering`] tells that of any space.
pub const SHARD_NUMBERING: u32 = Numbering::V1.version();

/// Consecutive shards.
#[deprecated(note = "use `ShardInterval`")]
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShardRange {
    /// The first shard's number.
    pub start: BigUint,
    /// How many shards there are.
    pub count: u64,
}

impl ShardRange {
    /// The most shards in one range.
    pub const MAX_COUNT: u64 = ShardInterval::MAX_SEARCH_LEN;

    /// The number after the last shard's.
    pub fn end(&self) -> BigUint {
        &self.start + self.count
    }
}

/// Written like `512..1024`, with the end left out of the range.
impl fmt::Display for ShardRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        ShardInterval::from(self).fmt(formatter)
    }
}

#[doc(hidden)]
impl From<&ShardRange> for ShardInterval {
    fn from(range: &ShardRange) -> Self {
        Self::with_count(range.start.clone(), range.count)
    }
}

impl Space {
    /// Searches `range` on this thread, and keeps its earliest `keep` perfect boards.
    ///
    /// # Panics
    /// If a shard of the range is past the end of the space. [`Space::search_shards`] gives an error instead.
    #[deprecated(note = "use `Space::search_shards`")]
    #[doc(hidden)]
    pub fn search(&self, range: &ShardRange, keep: u64, kernel: Kernel) -> Findings {
        let mut searcher = Searcher::from_start(self, &range.start, keep, kernel);
        searcher.search(0..range.count);
        searcher.finish()
    }
}

impl<'a> Searcher<'a> {
    /// Prepares for the range that begins at `start`, of which the earliest `keep` perfect boards are wanted.
    #[deprecated(note = "use `Searcher::for_shards`")]
    pub fn new(space: &'a Space, start: &BigUint, keep: u64, kernel: Kernel) -> Self {
        Self::from_start(space, start, keep, kernel)
    }
}

impl Findings {
    /// The same as [`Space::check_findings`].
    #[deprecated(note = "use `Space::check_findings`")]
    #[doc(hidden)]
    pub fn check(&self, space: &Space, range: &ShardRange, keep: u64, recheck: usize) -> Result<(), Imbalance> {
        space.check_findings(self, &range.into(), keep, recheck)
    }
}

impl Tally {
    /// The same as [`Space::check_tally`].
    #[doc(hidden)]
    pub fn check(&self, space: &Space, shards: u128) -> Result<(), Imbalance> {
        space.check_tally(self, shards)
    }

    /// The same as [`Space::check_whole_tally`].
    #[doc(hidden)]
    pub fn check_whole(&self, space: &Space) -> Result<(), Imbalance> {
        space.check_whole_tally(self)
    }
}

impl Estimate {
    /// The same as [`Space::estimate`].
    #[doc(hidden)]
    pub fn new(space: &Space, shards: &BigUint, sample: &Tally) -> Option<Self> {
        space.estimate(sample, shards)
    }
}
