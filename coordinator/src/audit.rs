//! Second and third computations, and what happens to a worker that loses one.

use std::sync::Arc;

use coinperm_core::{Findings, Kernel, ShardRange, Space};
use tracing::{error, warn};

use crate::ledger::{AuditState, StoredResult, digest};
use crate::{Coordinator, Error};

/// The share audited where there are several workers and the user has named none.
const DEFAULT_SHARE: f64 = 0.01;

/// The lots below this make up `share` of all lots.
pub(crate) fn threshold(share: f64) -> i64 {
    (share * 2_f64.powi(32)) as i64
}

/// A range on which two computations disagree. The coordinator makes the third itself, so it never waits for one.
#[derive(Clone, Debug)]
pub struct Dispute {
    run: usize,
    space: Arc<Space>,
    range: ShardRange,
    keep: u64,
}

impl Dispute {
    /// The third computation. It can take a while, and needs no access to the coordinator.
    pub fn recompute(&self) -> Findings {
        self.space.search(&self.range, self.keep, Kernel::best())
    }
}

impl Coordinator {
    /// Counts a checked result for shards that are not done, and decides whether to audit it.
    pub(crate) fn count(&mut self, index: usize, mut result: StoredResult) -> Result<(), Error> {
        let run = &mut self.runs[index];
        let default_share = if self.roster.has_seen_several() { DEFAULT_SHARE } else { 0.0 };
        if i64::from(result.lot) < threshold(run.stored.record.limits.audit.unwrap_or(default_share)) {
            result.audit = AuditState::Wanted;
        }
        // An audit of an empty range shows little, so a worker's probation waits for one that is not.
        if result.findings.tally != Default::default() && !run.probation.contains_key(&result.worker) {
            run.probation.insert(result.worker.clone(), Some(result.range.start.clone()));
        }
        run.add_result(&self.ledger, &result)?;
        self.end_probation(index, &result.worker)
    }

    /// Audits one early result of each worker that has been on its own until now.
    pub(crate) fn end_probations(&mut self) -> Result<(), Error> {
        if !self.roster.has_seen_several() || std::mem::replace(&mut self.has_had_company, true) {
            return Ok(());
        }
        for index in 0..self.runs.len() {
            let workers: Vec<_> = self.runs[index].probation.keys().cloned().collect();
            if self.runs[index].stored.has_work() {
                workers.iter().try_for_each(|worker| self.end_probation(index, worker))?;
            }
        }
        Ok(())
    }

    /// A worker that is always wrong is then caught at once, however small the share.
    fn end_probation(&mut self, index: usize, worker: &str) -> Result<(), Error> {
        let run = &mut self.runs[index];
        if self.roster.has_seen_several()
            && run.stored.record.limits.audit != Some(0.0)
            && let Some(start) = run.probation.get_mut(worker).and_then(Option::take)
            && let Some(mut result) = self.ledger.result_at(run.stored.id, &start)?
            && result.audit == AuditState::Unaudited
        {
            result.audit = AuditState::Wanted;
            run.update_audit(&self.ledger, &result)?;
        }
        Ok(())
    }

    /// Compares a second computation with the stored one. Gives whether it was still wanted.
    pub(crate) fn receive_audit(
        &mut self,
        index: usize,
        second: &StoredResult,
        may_be_own: bool,
    ) -> Result<bool, Error> {
        let run = &mut self.runs[index];
        // The result may have been withdrawn and replaced since the audit was leased.
        let Some(mut first) = self.ledger.result_at(run.stored.id, &second.range.start)?.filter(|first| {
            (first.audit, &first.range, first.keep) == (AuditState::Wanted, &second.range, second.keep)
                && (may_be_own || first.worker != second.worker)
        }) else {
            return Ok(false);
        };
        first.auditor.clone_from(&second.worker);
        if first.findings == second.findings {
            first.audit = AuditState::Passed;
        } else {
            let (range, name) = (&first.range, &run.stored.name);
            warn!("{} and {} disagree on {range} of {name}; computing it a third time", first.worker, second.worker);
            (first.audit, first.second_digest) = (AuditState::Disputed, digest(&second.findings));
        }
        run.update_audit(&self.ledger, &first)?;
        Ok(true)
    }

    /// A dispute that has not been settled, if there is one.
    pub fn dispute(&self) -> Result<Option<Dispute>, Error> {
        for (index, run) in self.runs.iter().enumerate().filter(|(_, run)| self.audience.serves(run)) {
            if let Some(start) = run.disputes.first()
                && let Some(StoredResult { range, keep, .. }) = self.ledger.result_at(run.stored.id, start)?
            {
                return Ok(Some(Dispute { run: index, space: Arc::clone(&run.stored.space), range, keep }));
            }
        }
        Ok(None)
    }

    /// Shuts out whoever disagrees with the third computation.
    pub fn settle(&mut self, dispute: &Dispute, third: &Findings) -> Result<(), Error> {
        let run = &self.runs[dispute.run].stored;
        let Some(first) = self.ledger.result_at(run.id, &dispute.range.start)?.filter(|first| {
            (first.audit, &first.range, first.keep) == (AuditState::Disputed, &dispute.range, dispute.keep)
        }) else {
            return Ok(());
        };
        let reason = format!("a third computation contradicted its result for {} of {}", first.range, run.name);
        if first.second_digest != digest(third) {
            self.shut_out(&first.auditor, &reason)?;
        }
        if first.findings != *third {
            self.shut_out(&first.worker, &reason)?;
        }
        Ok(())
    }

    /// Refuses a worker from now on, and withdraws all that it contributed to any run.
    pub(crate) fn shut_out(&mut self, worker: &str, reason: &str) -> Result<(), Error> {
        if self.shut_out.contains_key(worker) {
            return Ok(());
        }
        error!("worker {worker} is shut out, and all its results are withdrawn, because {reason}");
        self.shut_out.insert(worker.to_owned(), reason.to_owned());
        self.ledger.shut_out(worker, reason)?;
        let leases = self.roster.dismiss(|other| other.id == worker);
        self.release(leases);
        self.runs.iter_mut().try_for_each(|run| run.withdraw(&self.ledger, worker))
    }
}
