//! A run's totals, added up afresh from its results.

use super::audits::AuditCounts;
use super::coverage::{Coverage, Finished};
use super::provenance::Provenance;
use super::result::{AuditStatus, StoredResult};

#[derive(Debug, Default)]
pub struct Recount {
    pub coverage: Coverage,
    pub audits: AuditCounts,
    pub provenance: Provenance,
}

impl Recount {
    /// Adds a result, or says why it cannot count.
    pub fn add(&mut self, result: &StoredResult) -> Result<(), String> {
        let computation = result.computation();
        if !self.coverage.can_add(&computation.shards) {
            return Err(format!("the result for {} overlaps another", computation.shards));
        }
        self.coverage.add(Finished::from(computation));
        self.provenance.add_all(&computation.source.provenance());
        self.audits.passed += result.audits_passed();
        if matches!(result.audit(), AuditStatus::Wanted | AuditStatus::Disputed(_)) {
            self.audits.pending += 1;
        }
        Ok(())
    }
}
