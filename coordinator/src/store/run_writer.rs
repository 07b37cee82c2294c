//! The changes to one run that are made to its results too, in memory and in the ledger at once.

use std::collections::{BTreeMap, BTreeSet};

use coinperm_core::{BigUint, ShardInterval};
use coinperm_proto::internal::WorkerId;

use crate::error::Error;
use crate::ledger::ResultsTable;
use crate::state::audits::{AuditPolicy, Audits, SecondComputation};
use crate::state::overlap::sum_fits;
use crate::state::recount::Recount;
use crate::state::result::{AuditDraw, Computation, StoredResult};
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
        self.arrange_early_audits(policy)
    }

    /// Counts a result from a merge, for shards that are not done.
    pub fn add_merged(&mut self, mut result: StoredResult) -> Result<(), Error> {
        let is_shut_out = |worker: &WorkerId| self.shut_out.contains_key(worker);
        self.run.change_audits(|audits| audits.adopt(&mut result, is_shut_out));
        self.count(&result)
    }

    fn count(&mut self, result: &StoredResult) -> Result<(), Error> {
        let changed_starts = self.run.count(result.computation());
        self.unsaved_intervals.extend(changed_starts);
        self.results.add(result)
    }

    /// Asks for the audits of workers' first results, if the policy allows them by now.
    pub fn arrange_early_audits(&mut self, policy: AuditPolicy) -> Result<(), Error> {
        for start in self.run.change_audits(|audits| audits.take_early_audits(policy)) {
            self.change_audit(&start, Audits::want_early)?;
        }
        Ok(())
    }

    /// Compares a computation with every stored result that it overlaps. Gives those whose status that changed.
    pub fn compare(&mut self, second: SecondComputation, policy: AuditPolicy) -> Result<Vec<StoredResult>, Error> {
        let overlapped = self.results.overlapping(&second.computation.shards)?;
        let is_within = |result: &StoredResult| second.computation.shards.covers(&result.computation().shards);
        let within = overlapped.iter().filter(|result| is_within(result));
        // Where no one of them is contradicted but their sum is, any may be the wrong one.
        let is_sum_contradicted = !sum_fits(within.map(StoredResult::computation), second.computation);

        let mut changed = Vec::new();
        for mut result in overlapped {
            let is_changed = self.run.change_audits(|audits| {
                let is_compared = audits.compare_second(&mut result, second, policy);
                let is_in_doubt = is_sum_contradicted && is_within(&result) && !result.is_audited();
                let is_suspected = is_in_doubt && audits.suspect(&mut result);
                is_compared || is_suspected
            });
            if is_changed {
                self.results.replace(&result)?;
                changed.push(result);
            }
        }
        Ok(changed)
    }

    /// Offers each stored result that holds any of `shards` to a transition of the audits.
    pub fn change_audits_of(
        &mut self,
        shards: &ShardInterval,
        transition: impl Fn(&mut Audits, &mut StoredResult) -> bool,
    ) -> Result<(), Error> {
        for result in self.results.overlapping(shards)? {
            self.change_audit(result.computation().shards.start(), &transition)?;
        }
        Ok(())
    }

    /// Insists on an audit of each stored result that matches.
    pub fn suspect_where(&mut self, matches: impl Fn(&StoredResult) -> bool) -> Result<(), Error> {
        let mut starts = Vec::new();
        self.results.for_each::<Error>(|result| {
            let result = result?;
            if matches(&result) {
                starts.push(result.computation().shards.start().clone());
            }
            Ok(())
        })?;
        for start in starts {
            self.change_audit(&start, Audits::suspect)?;
        }
        Ok(())
    }

    /// Wants an audit of each stored result that `share` selects, unless it has had one.
    pub fn raise_audits_to(&mut self, share: f64) -> Result<(), Error> {
        for start in self.results.uncompared_starts(|draw, is_wanted| !is_wanted && draw.is_selected_by(share))? {
            self.change_audit(&start, |audits, result| audits.raise_to_share(result, share))?;
        }
        Ok(())
    }

    /// Drops the wanted audits that `share` does not select.
    pub fn lower_audits_to(&mut self, share: f64) -> Result<(), Error> {
        for start in self.results.uncompared_starts(|draw, is_wanted| is_wanted && !draw.is_selected_by(share))? {
            self.change_audit(&start, |audits, result| audits.lower_to_share(result, share))?;
        }
        Ok(())
    }

    /// Offers the result that holds `shard` to a transition of the audits, and stores it if that changes it.
    fn change_audit(
        &mut self,
        shard: &BigUint,
        transition: impl FnOnce(&mut Audits, &mut StoredResult) -> bool,
    ) -> Result<(), Error> {
        let Some(mut result) = self.results.holding(shard)? else {
            return Ok(());
        };
        let is_changed = self.run.change_audits(|audits| transition(audits, &mut result));
        if is_changed { self.results.replace(&result) } else { Ok(()) }
    }

    /// Takes back everything that a worker which has just been shut out contributed, so that it is done again.
    pub(super) fn withdraw(&mut self, worker: &WorkerId) -> Result<(), Error> {
        if !self.results.may_involve(worker)? {
            return Ok(());
        }
        self.withdraw_where(|computation| computation.source.involves(|other| other == worker))
    }

    /// Takes back the results that match, and voids the audits by any worker that is shut out.
    ///
    /// Nothing is subtracted. The run is added up afresh from the results that are left.
    pub fn withdraw_where(&mut self, matches: impl Fn(&Computation) -> bool) -> Result<(), Error> {
        self.run.change_audits(Audits::forget_results);
        let is_shut_out = |worker: &WorkerId| self.shut_out.contains_key(worker);
        let mut recount = Recount::default();
        let mut withdrawn_starts = Vec::new();
        let mut voided_audits = Vec::new();
        self.results.for_each::<Error>(|result| {
            let mut result = result?;
            let start = result.computation().shards.start().clone();
            if matches(result.computation()) {
                withdrawn_starts.push(start);
                return Ok(());
            }
            recount.add(&result).map_err(|fault| Error::damaged_run(self.run.summary().name(), fault))?;
            if self.run.change_audits(|audits| audits.adopt(&mut result, is_shut_out)) {
                voided_audits.push((start, result.audit().clone()));
            }
            Ok(())
        })?;
        for start in withdrawn_starts {
            self.results.delete(&start)?;
        }
        // They are read again, since all of them might not fit in memory.
        for (start, status) in voided_audits {
            if let Some(result) = self.results.holding(&start)? {
                let draw = result.draw();
                self.results.replace(&StoredResult::new(result.into_computation(), draw, status))?;
            }
        }

        let earlier_coverage = self.run.summary().coverage();
        for finished in earlier_coverage.intervals().chain(recount.coverage.intervals()) {
            self.unsaved_intervals.insert(finished.shards.start().clone());
        }
        self.run.replace_totals(recount.coverage, recount.provenance);
        Ok(())
    }
}
