//! Released items that have been replaced. They keep working, and nothing of ours uses them.

#![allow(deprecated, reason = "these are the deprecated items")]

use coinperm_core::ShardRange;

use crate::generated::v1;
use crate::malformed::Malformed;

impl From<&ShardRange> for v1::Range {
    fn from(range: &ShardRange) -> Self {
        Self { start: range.start.to_string(), count: range.count }
    }
}

impl v1::Lease {
    /// The shards leased.
    #[doc(hidden)]
    #[deprecated(note = "use `interval`")]
    pub fn shards(&self) -> Result<ShardRange, Malformed> {
        let start = self.interval()?.start().clone();
        let count = Malformed::required("range", self.range.as_ref())?.count;
        Ok(ShardRange { start, count })
    }
}
