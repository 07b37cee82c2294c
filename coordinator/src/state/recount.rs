//! A run's totals, added up afresh from its results.

use super::audits::AuditCounts;
use super::coverage::{Coverage, Finished};
use super::provenance::Provenance;
use super::result::{AuditStatus, StoredResult};
use super::summary::Summary;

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
        self.audits.passed += result.passed_audits().count;
        if matches!(result.audit(), AuditStatus::Wanted | AuditStatus::Suspect | AuditStatus::Disputed(_)) {
            self.audits.pending += 1;
        }
        Ok(())
    }

    /// Checks that the run's stored totals are these, or says which are not.
    pub fn check_against(&self, run: Summary) -> Result<(), String> {
        if self.coverage != *run.coverage() {
            return Err("the results do not add up to the totals".to_owned());
        }
        if self.audits != run.record().audits {
            return Err("the marks of its audits do not add up to their counts".to_owned());
        }
        Ok(())
    }

    /// Whether a doubt about some result may have been lost, given the counts that the run has stored.
    ///
    /// Format 1 has a checksum on those counts, but none on each result's mark, so one cannot tell which is wrong.
    pub fn may_have_lost_a_doubt(&self, stored: AuditCounts) -> bool {
        self.audits.pending < stored.pending || self.audits.passed > stored.passed
    }
}
