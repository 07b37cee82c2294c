//! What one `verify` has found.

use coinperm_coordinator::internal::{Accounts, RangeCheck, Report};
use coinperm_core::ShardInterval;
use coinperm_proto::internal::RunName;

pub struct Outcome {
    pub name: RunName,
    /// A run with no count to give has none, but its ranges can still be checked.
    pub report: Option<Report>,
    /// Unset if only some ranges were asked for.
    pub accounts: Option<Accounts>,
    /// An archive has no totals but those of its results.
    pub is_archive: bool,
    pub checks: Vec<RangeCheck>,
    /// The share of the run's work that those ranges hold.
    pub share_recomputed: f64,
}

impl Outcome {
    pub fn wrong_ranges(&self) -> Vec<&ShardInterval> {
        self.checks.iter().filter(|check| !check.agrees).map(|check| &check.shards).collect()
    }

    /// Both, if the whole run was checked.
    pub fn whole_run(&self) -> Option<(&Report, &Accounts)> {
        self.report.as_ref().zip(self.accounts.as_ref())
    }

    pub fn status(&self) -> &'static str {
        self.report.as_ref().map_or("faulty", |report| report.status.name())
    }

    pub fn has_recomputed_all(&self) -> bool {
        self.accounts.as_ref().is_some_and(|accounts| accounts.ranges == self.checks.len() as u64)
    }
}
