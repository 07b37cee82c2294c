//! The state machine that decides every audit of one run.
//!
//! An *audit* is a second computation of a stored result. The user asks for a *share* of the results to be audited, and
//! each result's random *draw* says whether it is among them. Any other computation that overlaps a result, as when a
//! slow worker was raced, is compared with it too. Each result has one [`AuditStatus`], which changes only so:
//!
//! | from | to | when |
//! | --- | --- | --- |
//! | Unaudited | Wanted | its draw is selected, it is among its worker's first, or an overlap is left undecided |
//! | Wanted | Unaudited | a new share leaves it out |
//! | any but Disputed | Suspect | something casts doubt on it, as when its worker may have spoilt another result |
//! | Unaudited, Wanted, Suspect | Passed | another machine, or another kernel, finds the same |
//! | any other | Disputed | a computation contradicts it |
//! | Passed, Disputed | Suspect | the author of that second computation is shut out |
//!
//! The coordinator [judges](super::dispute) a dispute, and whoever is wrong is *shut out*. That withdraws a worker's
//! own results, whatever their status, and voids its audits of others.
//!
//! A run can have millions of results, so only the open audits are held here. Each transition takes the stored result,
//! changes its status, and says whether it did. The caller then stores it again.

use std::collections::{BTreeMap, BTreeSet};

use coinperm_core::{BigUint, ShardInterval};
use coinperm_proto::internal::{KernelName, WorkerId};

use super::early_audits::EarlyAudits;
use super::lease::Applicant;
use super::overlap::{Comparison, compare};
use super::result::{AuditDraw, AuditStatus, Challenge, Computation, FindingsDigest, StoredResult};
use super::source::{Author, Source};

/// The share audited where there are several hosts and the user has named none.
const DEFAULT_SHARE: f64 = 0.01;
/// One audit in this many asks another machine for another kernel too. That is up to 40 times slower, but a kernel's
/// bug would spoil the same ranges on every machine.
const AUDITS_PER_KERNEL_CHECK: u32 = 32;

/// What decides how much is audited.
#[derive(Clone, Copy, Debug, Default)]
pub struct AuditPolicy {
    /// The share that the user asked for.
    pub share: Option<f64>,
    /// Whether two different workers have asked for leases.
    pub has_several_workers: bool,
    /// Whether they have from two different hosts.
    pub has_several_hosts: bool,
}

impl AuditPolicy {
    fn effective_share(self) -> f64 {
        let default = if self.has_several_hosts { DEFAULT_SHARE } else { 0.0 };
        self.share.unwrap_or(default)
    }

    /// Whether results may be audited for a reason other than their draws.
    fn allows_extra_audits(self) -> bool {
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
    source: Source,
    /// Whether even another machine is to use another kernel.
    checks_the_kernel: bool,
}

impl AuditTask {
    fn for_result(result: &StoredResult) -> Self {
        let Computation { shards, keep, source, .. } = result.computation();
        let checks_the_kernel = result.draw().number().is_multiple_of(AUDITS_PER_KERNEL_CHECK);
        Self { shards: shards.clone(), keep: *keep, source: source.clone(), checks_the_kernel }
    }

    /// Whether `applicant` may do it. It goes to another host if there is one, else to another worker if there is one.
    pub fn suits(&self, applicant: &Applicant) -> bool {
        // Every worker may have had a hand in a joined result, so none is turned away.
        let Some(author) = self.source.author() else {
            return true;
        };
        if author.worker == *applicant.worker {
            return applicant.is_alone;
        }
        author.host != *applicant.host || applicant.is_on_only_host
    }

    /// The kernel that `applicant` must not use for it.
    pub fn kernel_to_avoid(&self, applicant: &Applicant) -> Option<KernelName> {
        let is_involved = self.source.involves(|worker| worker == applicant.worker);
        let shares_a_host = self.source.author().is_some_and(|author| author.host == *applicant.host);
        if is_involved || shares_a_host || self.checks_the_kernel { Some(self.source.main_kernel()) } else { None }
    }
}

/// A computation of shards of which some are done already.
#[derive(Clone, Copy, Debug)]
pub struct SecondComputation<'a> {
    pub computation: &'a Computation,
    pub author: &'a Author,
    /// The kernel that its lease told it to avoid. Where there was no other, it has done its best.
    pub avoided_kernel: Option<&'a KernelName>,
}

impl SecondComputation<'_> {
    /// Whether it is more than the same machine repeating itself.
    fn is_an_audit_of(self, first: &Source) -> bool {
        let is_apart = match first.author() {
            Some(first_author) => self.author.is_apart_from(first_author),
            None => !first.involves(|worker| *worker == self.author.worker),
        };
        let is_other_kernel = !first.has_used(&self.author.code.kernel);
        is_apart || is_other_kernel || self.avoided_kernel == Some(&first.main_kernel())
    }
}

#[derive(Debug)]
struct WantedAudit {
    task: AuditTask,
    is_leased: bool,
}

/// The open audits of one run. Its methods are of three kinds: transitions, leasing, and questions.
#[derive(Debug, Default)]
pub struct Audits {
    /// By first shard.
    wanted: BTreeMap<BigUint, WantedAudit>,
    /// The first shards.
    disputed: BTreeSet<BigUint>,
    passed: u64,
    early_audits: EarlyAudits,
}

/// Transitions.
impl Audits {
    /// The audits of a stored run. Its open ones are still to be [recalled](Self::recall).
    pub fn resume(passed: u64) -> Self {
        Self { passed, ..Self::default() }
    }

    /// Takes back in an open audit of a run that was resumed.
    pub fn recall(&mut self, result: &StoredResult) {
        self.track_open(result);
    }

    /// Forgets every result, so that those which still count can be adopted afresh.
    pub fn forget_results(&mut self) {
        self.wanted.clear();
        self.disputed.clear();
        self.passed = 0;
    }

    /// Takes in a result that already has a status: one that was forgotten, or one from another folder.
    ///
    /// If its auditor is shut out, the audit is void, and is wanted again. Gives whether that was so.
    pub fn adopt(&mut self, result: &mut StoredResult, is_shut_out: impl Fn(&WorkerId) -> bool) -> bool {
        self.track(result);
        let is_void = result.audit().auditor().is_some_and(|auditor| is_shut_out(&auditor.worker));
        if is_void {
            // It may have been suspect before that audit.
            self.change(result, AuditStatus::Suspect);
        }
        is_void
    }

    /// Gives a new result its first status.
    pub fn admit(&mut self, computation: Computation, draw: AuditDraw, policy: AuditPolicy) -> StoredResult {
        if let Some(author) = computation.source.author() {
            self.early_audits.consider(&author.worker, &computation);
        }
        let mut result = StoredResult::new(computation, draw, AuditStatus::Unaudited);
        self.raise_to_share(&mut result, policy.effective_share());
        result
    }

    /// Where the results begin whose early audits are due. Pass each to [`want_early`](Self::want_early).
    pub fn take_early_audits(&mut self, policy: AuditPolicy) -> Vec<BigUint> {
        if policy.allows_extra_audits() { self.early_audits.take_waiting() } else { Vec::new() }
    }

    /// Wants an audit of `result`, whatever its draw. The first leases are short, so it is on another kernel.
    pub fn want_early(&mut self, result: &mut StoredResult) -> bool {
        let is_changed = self.want(result);
        if let Some(audit) = self.wanted.get_mut(result.computation().shards.start()) {
            audit.task.checks_the_kernel = true;
        }
        is_changed
    }

    /// Wants an audit of `result`, unless it has had one. Gives whether that changed it.
    pub fn want(&mut self, result: &mut StoredResult) -> bool {
        if *result.audit() != AuditStatus::Unaudited || result.is_audited() {
            return false;
        }
        self.change(result, AuditStatus::Wanted);
        true
    }

    /// Insists on an audit of `result`, even if it has had one. Gives whether that changed it.
    pub fn suspect(&mut self, result: &mut StoredResult) -> bool {
        if matches!(result.audit(), AuditStatus::Suspect | AuditStatus::Disputed(_)) {
            return false;
        }
        self.change(result, AuditStatus::Suspect);
        true
    }

    /// Opens a dispute over `result`, unless it has one. Gives whether that changed it.
    pub fn dispute(&mut self, result: &mut StoredResult, challenge: Challenge) -> bool {
        if matches!(result.audit(), AuditStatus::Disputed(_)) {
            return false;
        }
        self.change(result, AuditStatus::Disputed(Box::new(challenge)));
        true
    }

    /// Wants an audit of `result` if `share` selects it. Gives whether that changed it.
    pub fn raise_to_share(&mut self, result: &mut StoredResult, share: f64) -> bool {
        result.draw().is_selected_by(share) && self.want(result)
    }

    /// Drops the wish for an audit of `result` unless `share` selects it. Gives whether that changed it.
    pub fn lower_to_share(&mut self, result: &mut StoredResult, share: f64) -> bool {
        if *result.audit() != AuditStatus::Wanted || result.draw().is_selected_by(share) {
            return false;
        }
        self.change(result, AuditStatus::Unaudited);
        true
    }

    /// Compares a stored result with a computation that overlaps it. Gives whether that changed its status.
    pub fn compare_second(
        &mut self,
        result: &mut StoredResult,
        second: SecondComputation,
        policy: AuditPolicy,
    ) -> bool {
        // It will be computed again in any case.
        if matches!(result.audit(), AuditStatus::Disputed(_)) {
            return false;
        }
        let first = result.computation();
        match compare(first, second.computation) {
            Comparison::Contradicts => {
                let Computation { shards, keep, findings, .. } = second.computation;
                let found = FindingsDigest::of(findings);
                let challenge = Challenge { author: second.author.clone(), shards: shards.clone(), keep: *keep, found };
                self.dispute(result, challenge)
            }
            Comparison::Confirms => {
                let has_passed = matches!(result.audit(), AuditStatus::Passed { .. });
                if has_passed || !second.is_an_audit_of(&first.source) {
                    return false;
                }
                self.change(result, AuditStatus::Passed { auditor: second.author.clone() });
                true
            }
            // If the second is right and the first is wrong, an audit will show it. The second counts for nothing.
            Comparison::Undecided => policy.allows_extra_audits() && self.want(result),
        }
    }

    /// The one place where a result's status changes.
    fn change(&mut self, result: &mut StoredResult, status: AuditStatus) {
        let start = result.computation().shards.start();
        self.wanted.remove(start);
        self.disputed.remove(start);
        self.passed = self.passed.saturating_sub(result.passed_audits().count);
        result.set_audit(status);
        self.track(result);
    }

    fn track(&mut self, result: &StoredResult) {
        self.passed = self.passed.saturating_add(result.passed_audits().count);
        self.track_open(result);
    }

    fn track_open(&mut self, result: &StoredResult) {
        let start = result.computation().shards.start();
        match result.audit() {
            AuditStatus::Unaudited | AuditStatus::Passed { .. } => {}
            AuditStatus::Wanted | AuditStatus::Suspect => {
                let audit = WantedAudit { task: AuditTask::for_result(result), is_leased: false };
                self.wanted.insert(start.clone(), audit);
            }
            AuditStatus::Disputed(_) => {
                self.disputed.insert(start.clone());
            }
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

    /// Where the earliest disputed result begins.
    pub fn earliest_dispute(&self) -> Option<&BigUint> {
        self.disputed.first()
    }
}

#[cfg(test)]
mod tests;
