//! The changes to one run that are made to its results too, in memory and in the ledger at once.

use std::collections::{BTreeMap, BTreeSet};

use coinperm_core::BigUint;
use coinperm_proto::internal::WorkerId;

use crate::error::Error;
use crate::ledger::ResultsTable;
use crate::state::audits::{AuditPolicy, Audits};
use crate::state::coverage::{Coverage, Finished};
use crate::state::result::{AuditDraw, AuditStatus, Computation, StoredResult};
use crate::state::run::Run;

/// One run, with its table of results.
pub struct RunWriter<'a> {
    run: &'a mut Run,
    results: ResultsTable<'a>,
    /// The starts of the finished intervals that the next commit has to store.
    unsaved_intervals: &'a mut BTreeSet<BigUint>,
    shut_out: &'a BTreeMap<WorkerId, String>,
}

impl<'a> RunWriter<'a> {
    pub(super) fn new(
        run: &'a mut Run,
        results: ResultsTable<'a>,
        unsaved_intervals: &'a mut BTreeSet<BigUint>,
        shut_out: &'a BTreeMap<WorkerId, String>,
    ) -> Self {
        Self { run, results, unsaved_intervals, shut_out }
    }

    /// Counts a worker's checked computation of shards that are not done, and decides whether to audit it.
    pub fn add_computed(
        &mut self,
        computation: Computation,
        draw: AuditDraw,
        policy: AuditPolicy,
    ) -> Result<(), Error> {
        let result = self.run.change_audits(|audits| audits.admit(computation, draw, policy));
        self.count(&result)?;
        self.arrange_first_audit(&result.computation().worker, policy)
    }

    /// Counts a result from another folder, for shards that are not done.
    pub fn add_merged(&mut self, mut result: StoredResult) -> Result<(), Error> {
        let is_shut_out = |worker: &WorkerId| self.shut_out.contains_key(worker);
        self.run.change_audits(|audits| audits.adopt(&mut result, is_shut_out));
        self.count(&result)
    }

    /// Counts shards that a merge has had to search itself.
    pub fn add_remainder(&mut self, computation: Computation) -> Result<(), Error> {
        self.count(&Audits::admit_undrawn(computation))
    }

    fn count(&mut self, result: &StoredResult) -> Result<(), Error> {
        let changed_starts = self.run.count(result.computation());
        self.unsaved_intervals.extend(changed_starts);
        self.results.add(result)
    }

    /// Asks for an audit of the first result of each worker that has been on its own until now.
    pub fn arrange_first_audits(&mut self, policy: AuditPolicy) -> Result<(), Error> {
        for worker in self.run.audits().workers_awaiting_first_audit() {
            self.arrange_first_audit(&worker, policy)?;
        }
        Ok(())
    }

    fn arrange_first_audit(&mut self, worker: &WorkerId, policy: AuditPolicy) -> Result<(), Error> {
        if let Some(start) = self.run.change_audits(|audits| audits.take_first_audit(worker, policy)) {
            self.change_audit(&start, Audits::want)?;
        }
        Ok(())
    }

    /// Compares an auditor's computation with the stored one. Gives that, if its audit was still wanted.
    pub fn add_audit(&mut self, second: &Computation, may_be_own: bool) -> Result<Option<StoredResult>, Error> {
        self.change_audit(second.shards.start(), |audits, result| audits.compare_second(result, second, may_be_own))
    }

    /// Applies a new audit share to the results that are stored already.
    pub fn apply_audit_share(&mut self, share: f64) -> Result<(), Error> {
        let would_change = |draw, status: &AuditStatus| Audits::status_under_share(draw, status, share).is_some();
        for start in self.results.uncompared_starts(would_change)? {
            self.change_audit(&start, |audits, result| audits.apply_share(result, share))?;
        }
        Ok(())
    }

    /// Offers the result that holds `shard` to a transition of the audits. If that changes it, stores and gives it.
    fn change_audit(
        &mut self,
        shard: &BigUint,
        transition: impl FnOnce(&mut Audits, &mut StoredResult) -> bool,
    ) -> Result<Option<StoredResult>, Error> {
        let Some(mut result) = self.results.holding(shard)? else {
            return Ok(None);
        };
        let is_changed = self.run.change_audits(|audits| transition(audits, &mut result));
        if !is_changed {
            return Ok(None);
        }
        self.results.save_audit(result.computation().shards.start(), result.audit())?;
        Ok(Some(result))
    }

    /// Takes back everything that a worker contributed, so that it is done again.
    ///
    /// Nothing is subtracted. The run is added up afresh from the results that are left.
    pub(super) fn withdraw(&mut self, worker: &WorkerId) -> Result<(), Error> {
        if !self.results.involve(worker)? {
            return Ok(());
        }
        self.results.delete_those_of(worker)?;

        self.run.change_audits(Audits::forget_results);
        let mut coverage = Coverage::default();
        let mut voided_audits = Vec::new();
        self.results.for_each(|result| {
            let mut result = result?;
            let shards = result.computation().shards.clone();
            if !coverage.can_add(&shards) {
                let fault = format!("the result for {shards} overlaps another");
                return Err(Error::damaged_run(self.run.summary().name(), fault));
            }
            coverage.add(Finished::from(result.computation()));
            let is_void = self.run.change_audits(|audits| audits.adopt(&mut result, |auditor| auditor == worker));
            if is_void {
                voided_audits.push((shards, result.audit().clone()));
            }
            Ok(())
        })?;
        for (shards, status) in voided_audits {
            self.results.save_audit(shards.start(), &status)?;
        }

        let earlier_coverage = self.run.summary().coverage();
        for finished in earlier_coverage.intervals().chain(coverage.intervals()) {
            self.unsaved_intervals.insert(finished.shards.start().clone());
        }
        self.run.replace_coverage(coverage);
        Ok(())
    }
}
