//! The released methods of the frozen messages. They keep working, and nothing of ours uses them.

#![allow(deprecated, reason = "these are the deprecated items")]

use coinperm_core::{Definition, Findings, ShardRange, Space, Tally};

use crate::generated::{frozen, v1};
use crate::malformed::Malformed;
use crate::transcode::transcode;

impl From<&Definition> for frozen::Definition {
    fn from(definition: &Definition) -> Self {
        transcode(&v1::Definition::from(definition))
    }
}

impl frozen::Definition {
    /// The space that this defines, under shard numbering 1.
    pub fn space(&self) -> Result<Space, Malformed> {
        let definition = Definition::try_from(&transcode::<v1::Definition>(self))?;
        Ok(Space::new(definition)?)
    }
}

impl From<&ShardRange> for frozen::Range {
    fn from(range: &ShardRange) -> Self {
        Self { start: range.start.to_string(), count: range.count }
    }
}

impl frozen::Lease {
    /// The shards leased.
    #[doc(hidden)]
    pub fn shards(&self) -> Result<ShardRange, Malformed> {
        let start = transcode::<v1::Lease>(self).interval()?.start().clone();
        let count = Malformed::required("range", self.range.as_ref())?.count;
        Ok(ShardRange { start, count })
    }
}

impl frozen::LeaseResult {
    /// What the worker says that it found.
    pub fn findings(&self) -> Result<Findings, Malformed> {
        transcode::<v1::LeaseResult>(self).findings()
    }

    /// Fills in the tally and the boards.
    pub fn set_findings(&mut self, findings: &Findings) {
        let mut result: v1::LeaseResult = transcode(self);
        result.set_findings(findings);
        *self = transcode(&result);
    }
}

impl From<&Tally> for frozen::Tally {
    fn from(tally: &Tally) -> Self {
        transcode(&v1::Tally::from(tally))
    }
}

impl TryFrom<&frozen::Tally> for Tally {
    type Error = Malformed;

    fn try_from(message: &frozen::Tally) -> Result<Self, Malformed> {
        Self::try_from(&transcode::<v1::Tally>(message))
    }
}
