//! The state machine that decides every audit of one run.
//!
//! An *audit* is a second computation of a stored result. The user asks for a *share* of the results to be audited, and
//! each result's random *draw* says whether it is among them. Each has one [`AuditStatus`], and these are all the
//! ways in which that changes:
//!
//! ```text
//!               its draw is selected, or it is
//!               its worker's first result              the second computation agrees
//!   Unaudited ───────────────────────────────► Wanted ───────────────────────────────► Passed
//!             ◄───────────────────────────────  │ ▲ ▲                                    │
//!               a new share leaves it out       │ │ └──────── its auditor is shut out ───┘
//!                                    it differs │ │ its auditor is shut out
//!                                               ▼ │
//!                                            Disputed
//! ```
//!
//! A third computation settles a dispute, and whoever differs from it is *shut out*. That withdraws a worker's own
//! results, whatever their status, and voids its audits of others.
//!
//! A run can have millions of results, so only the open audits are held here. Each transition takes the stored result,
//! changes its status, and says whether it did. The caller then stores it again.

use std::collections::BTreeMap;

use coinperm_core::{BigUint, Findings, ShardInterval, Tally};
use coinperm_proto::internal::{KernelName, WorkerId};

use super::lease::Applicant;
use super::result::{AuditDraw, AuditStatus, Computation, FindingsDigest, StoredResult};

/// The share audited where there are several workers and the user has named none.
const DEFAULT_SHARE: f64 = 0.01;

/// What decides how much is audited.
#[derive(Clone, Copy, Debug)]
pub struct AuditPolicy {
    /// The share that the user asked for.
    pub share: Option<f64>,
    /// Whether two different workers have asked for leases.
    pub has_several_workers: bool,
}

impl AuditPolicy {
    fn effective_share(self) -> f64 {
        let default = if self.has_several_workers { DEFAULT_SHARE } else { 0.0 };
        self.share.unwrap_or(default)
    }

    fn audits_first_results(self) -> bool {
        self.has_several_workers && self.share != Some(0.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AuditCounts {
    /// The results that still have to be computed a second or third time.
    pub pending: u64,
    /// The results on which two computations agreed.
    pub passed: u64,
}

/// What it takes to compute a stored result again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AuditTask {
    pub shards: ShardInterval,
    pub keep: u64,
    pub author: WorkerId,
    pub kernel: KernelName,
}

impl AuditTask {
    fn for_result(result: &StoredResult) -> Self {
        let Computation { shards, keep, worker, kernel, .. } = result.computation();
        Self { shards: shards.clone(), keep: *keep, author: worker.clone(), kernel: kernel.clone() }
    }

    /// Whether `applicant` may do it. A worker audits itself only where there is no other.
    pub fn suits(&self, applicant: &Applicant) -> bool {
        applicant.is_alone || self.author != *applicant.worker
    }
}

#[derive(Debug)]
struct WantedAudit {
    task: AuditTask,
    is_leased: bool,
}

/// A worker's first result is audited whatever its draw, so that one which is always wrong is caught at once.
#[derive(Debug)]
enum FirstAudit {
    /// The result that begins here is to be audited as soon as the policy allows.
    Waiting(BigUint),
    Arranged,
}

/// The open audits of one run. Its methods are of three kinds: transitions, leasing, and questions.
#[derive(Debug, Default)]
pub struct Audits {
    /// By first shard.
    wanted: BTreeMap<BigUint, WantedAudit>,
    /// By first shard.
    disputed: BTreeMap<BigUint, AuditTask>,
    passed: u64,
    first_audits: BTreeMap<WorkerId, FirstAudit>,
}

/// Transitions.
impl Audits {
    /// The audits of a stored run. Its open ones are still to be [adopted](Self::adopt).
    pub fn resume(passed: u64) -> Self {
        Self { passed, ..Self::default() }
    }

    /// Forgets every result, so that those which still count can be adopted afresh.
    pub fn forget_results(&mut self) {
        self.wanted.clear();
        self.disputed.clear();
        self.passed = 0;
    }

    /// Takes in a result that already has a status: from the ledger, or from another folder.
    ///
    /// If its auditor is shut out, the audit is void, and is wanted again. Gives whether that was so.
    pub fn adopt(&mut self, result: &mut StoredResult, is_shut_out: impl Fn(&WorkerId) -> bool) -> bool {
        self.track(result);
        let is_void = result.audit().auditor().is_some_and(is_shut_out);
        if is_void {
            self.change(result, AuditStatus::Wanted);
        }
        is_void
    }

    /// Gives a new result its first status.
    pub fn admit(&mut self, computation: Computation, draw: AuditDraw, policy: AuditPolicy) -> StoredResult {
        let mut result = StoredResult::new(computation, draw, AuditStatus::Unaudited);
        if draw.is_selected_by(policy.effective_share()) {
            self.change(&mut result, AuditStatus::Wanted);
        }
        // An audit of an empty range shows little, so a worker's first audit waits for one that is not.
        let Computation { shards, findings, worker, .. } = result.computation();
        let is_empty = findings.tally == Tally::default();
        if !is_empty && !self.first_audits.contains_key(worker) {
            self.first_audits.insert(worker.clone(), FirstAudit::Waiting(shards.start().clone()));
        }
        result
    }

    /// Gives its first status to a result that no worker computed: the remainder of a range in a merge.
    pub fn admit_undrawn(computation: Computation) -> StoredResult {
        StoredResult::new(computation, AuditDraw::LAST, AuditStatus::Unaudited)
    }

    /// Where `worker`'s first result begins, once, when its audit is due. Pass that result to [`want`](Self::want).
    pub fn take_first_audit(&mut self, worker: &WorkerId, policy: AuditPolicy) -> Option<BigUint> {
        if !policy.audits_first_results() {
            return None;
        }
        let first_audit = self.first_audits.get_mut(worker)?;
        match std::mem::replace(first_audit, FirstAudit::Arranged) {
            FirstAudit::Waiting(start) => Some(start),
            FirstAudit::Arranged => None,
        }
    }

    /// Wants an audit of `result`, whatever its draw. Gives whether it had none before.
    pub fn want(&mut self, result: &mut StoredResult) -> bool {
        if *result.audit() != AuditStatus::Unaudited {
            return false;
        }
        self.change(result, AuditStatus::Wanted);
        true
    }

    /// The status that a new share gives a result, if that is a change. An audit that has been done stays as it is.
    pub fn status_under_share(draw: AuditDraw, status: &AuditStatus, share: f64) -> Option<AuditStatus> {
        match (status, draw.is_selected_by(share)) {
            (AuditStatus::Unaudited, true) => Some(AuditStatus::Wanted),
            (AuditStatus::Wanted, false) => Some(AuditStatus::Unaudited),
            _ => None,
        }
    }

    /// Applies a new share to a stored result. Gives whether that changed it.
    pub fn apply_share(&mut self, result: &mut StoredResult, share: f64) -> bool {
        let Some(status) = Self::status_under_share(result.draw(), result.audit(), share) else {
            return false;
        };
        self.change(result, status);
        true
    }

    /// Compares a second computation with the stored one. Gives whether it was still wanted.
    ///
    /// `may_be_own` says that its lease let the author audit itself, on another kernel.
    pub fn compare_second(&mut self, result: &mut StoredResult, second: &Computation, may_be_own: bool) -> bool {
        // The result may have been withdrawn and replaced since the audit was leased.
        let first = result.computation();
        let is_same_work = first.shards == second.shards && first.keep == second.keep;
        let is_independent = may_be_own || first.worker != second.worker;
        if *result.audit() != AuditStatus::Wanted || !is_same_work || !is_independent {
            return false;
        }
        let auditor = second.worker.clone();
        let status = if first.findings == second.findings {
            AuditStatus::Passed { auditor }
        } else {
            AuditStatus::Disputed { auditor, auditor_found: FindingsDigest::of(&second.findings) }
        };
        self.change(result, status);
        true
    }

    /// The workers whom a third computation contradicts. Shutting them out is what ends the dispute.
    pub fn contradicted_by_third(result: &StoredResult, task: &AuditTask, third: &Findings) -> Vec<WorkerId> {
        // The result may have been withdrawn and replaced while the third computation ran.
        let first = result.computation();
        let AuditStatus::Disputed { auditor, auditor_found } = result.audit() else {
            return Vec::new();
        };
        if first.shards != task.shards || first.keep != task.keep {
            return Vec::new();
        }
        let mut wrong = Vec::new();
        if *auditor_found != FindingsDigest::of(third) {
            wrong.push(auditor.clone());
        }
        if first.findings != *third {
            wrong.push(first.worker.clone());
        }
        wrong
    }

    /// The one place where a result's status changes.
    fn change(&mut self, result: &mut StoredResult, status: AuditStatus) {
        use AuditStatus::{Disputed, Passed, Unaudited, Wanted};
        // Every arrow of the diagram begins or ends at Wanted.
        debug_assert!(
            (*result.audit() == Wanted) != (status == Wanted),
            "{:?} cannot become {status:?}",
            result.audit()
        );
        let start = result.computation().shards.start();
        match result.audit() {
            Unaudited => {}
            Wanted => {
                self.wanted.remove(start);
            }
            Disputed { .. } => {
                self.disputed.remove(start);
            }
            Passed { .. } => self.passed -= 1,
        }
        result.set_audit(status);
        self.track(result);
    }

    fn track(&mut self, result: &StoredResult) {
        let start = result.computation().shards.start();
        match result.audit() {
            AuditStatus::Unaudited => {}
            AuditStatus::Wanted => {
                let audit = WantedAudit { task: AuditTask::for_result(result), is_leased: false };
                self.wanted.insert(start.clone(), audit);
            }
            AuditStatus::Disputed { .. } => {
                self.disputed.insert(start.clone(), AuditTask::for_result(result));
            }
            AuditStatus::Passed { .. } => self.passed += 1,
        }
    }
}

/// Leasing. None of this is stored.
impl Audits {
    /// Reserves the earliest audit that is not leased, and that `applicant` may do. Gives its shards.
    pub fn lease(&mut self, applicant: &Applicant) -> Option<ShardInterval> {
        let audit = self.wanted.values_mut().find(|audit| !audit.is_leased && audit.task.suits(applicant))?;
        audit.is_leased = true;
        Some(audit.task.shards.clone())
    }

    /// The lease of the audit at `start` has ended. If the audit is still wanted, it can be leased again.
    pub fn end_lease(&mut self, start: &BigUint) {
        if let Some(audit) = self.wanted.get_mut(start) {
            audit.is_leased = false;
        }
    }

    pub fn end_all_leases(&mut self) {
        for audit in self.wanted.values_mut() {
            audit.is_leased = false;
        }
    }
}

/// Questions.
impl Audits {
    pub fn counts(&self) -> AuditCounts {
        let pending = self.wanted.len() + self.disputed.len();
        AuditCounts { pending: pending as u64, passed: self.passed }
    }

    /// The audit that is wanted of the result at `start`.
    pub fn wanted_at(&self, start: &BigUint) -> Option<&AuditTask> {
        self.wanted.get(start).map(|audit| &audit.task)
    }

    /// The earliest result that needs a third computation.
    pub fn earliest_dispute(&self) -> Option<&AuditTask> {
        self.disputed.values().next()
    }

    /// The workers whose first result is waiting for its audit to be due.
    pub fn workers_awaiting_first_audit(&self) -> Vec<WorkerId> {
        let mut workers = Vec::new();
        for (worker, first_audit) in &self.first_audits {
            if matches!(first_audit, FirstAudit::Waiting(_)) {
                workers.push(worker.clone());
            }
        }
        workers
    }
}

#[cfg(test)]
mod tests;
