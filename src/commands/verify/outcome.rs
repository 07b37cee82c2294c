//! What one `verify` has found.

use coinperm_coordinator::internal::{Accounts, RangeCheck, Report};
use coinperm_core::ShardInterval;

pub struct Outcome {
    pub report: Report,
    /// Unset if only one range was asked for.
    pub accounts: Option<Accounts>,
    pub checks: Vec<RangeCheck>,
    /// The share of the run's work that those ranges hold.
    pub share_recomputed: f64,
}

impl Outcome {
    pub fn wrong_ranges(&self) -> Vec<&ShardInterval> {
        self.checks.iter().filter(|check| !check.agrees).map(|check| &check.shards).collect()
    }

    pub fn has_recomputed_all(&self) -> bool {
        self.accounts.as_ref().is_some_and(|accounts| accounts.ranges == self.checks.len() as u64)
    }
}
