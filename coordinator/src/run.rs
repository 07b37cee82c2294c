//! One run in a coordinator: its record, accounts and schedule, kept in step with the ledger.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use coinperm_core::{SHARD_NUMBERING, Space};
use coinperm_proto::v1::{Limits, Part, SubmitRequest};
use coinperm_proto::{Malformed, check_name};
use num_bigint::BigUint;

use crate::Error;
use crate::accounts::{Accounts, Span, Stretch};
use crate::ledger::{AuditState, Ledger, RunRecord, RunState, StoredResult, StoredRun};
use crate::pace::Rate;
use crate::schedule::{Audit, Schedule};

/// Checks a submission without touching any folder. Gives its space.
pub fn check_submission(request: &SubmitRequest) -> Result<Space, Malformed> {
    let space = Malformed::required("definition", request.definition.as_ref())?.space()?;
    check_name("run name", &request.name)?;
    let Limits { part, stop_after, audit, .. } = request.limits.unwrap_or_default();
    if part.is_some_and(|part| part.index >= part.count) {
        return Err(Malformed::new("--part", "in I/N, the part I goes from 0 to N−1"));
    }
    if stop_after.is_some_and(|boards| !(1..=request.keep).contains(&boards)) {
        return Err(Malformed::new("--stop-after", format!("it must be from 1 to --keep, which is {}", request.keep)));
    }
    if audit.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
        return Err(Malformed::new("--audit", "it is a share from 0 to 1"));
    }
    Ok(space)
}

impl StoredRun {
    pub fn all_shards(&self) -> Span {
        BigUint::ZERO..self.space.shard_count().clone()
    }

    pub fn part(&self) -> Span {
        let Part { index, count } = self.record.limits.part.unwrap_or(Part { index: 0, count: 1 });
        let boundary = |index: u64| self.space.shard_count() * index / count;
        boundary(index)..boundary(index + 1)
    }

    pub fn origins(&self) -> Vec<BigUint> {
        self.record.origins.iter().map(|origin| BigUint::from_bytes_be(origin)).collect()
    }

    pub fn kept(&self) -> u64 {
        self.accounts.kept().min(self.record.keep)
    }

    /// Whether every shard of `span` is done, and no audit is outstanding.
    pub fn has_finished(&self, span: &Span) -> bool {
        self.space.settled_by().is_some() || (self.accounts.covers(span) && self.record.audits_pending == 0)
    }

    pub fn is_out_of_time(&self) -> bool {
        self.record.limits.time_limit_millis == Some(0)
    }

    pub fn has_enough_boards(&self) -> bool {
        self.record.limits.stop_after.is_some_and(|boards| self.kept() >= boards)
    }

    /// Whether there is anything left to do, now or after a pause.
    pub fn has_work(&self) -> bool {
        let is_over = self.record.state() == RunState::Cancelled || self.is_out_of_time() || self.has_enough_boards();
        !is_over && !self.has_finished(&self.part())
    }

    pub fn is_open(&self) -> bool {
        self.record.state() == RunState::Active && self.has_work()
    }

    /// The flags in which another definition differs from this run's.
    pub fn differences(&self, other: &RunRecord) -> Option<String> {
        let (own, theirs) = (&self.record.definition, &other.definition);
        let flags = [
            ("--size", own.size != theirs.size),
            ("--symbols", own.symbols != theirs.symbols),
            ("--template", own.template != theirs.template),
            ("--mode", own.mode != theirs.mode),
            ("--rule", own.rule != theirs.rule),
            ("--spectra", own.spectra != theirs.spectra),
            ("--no-symmetry", own.no_symmetry != theirs.no_symmetry),
            ("--seed", own.seed != theirs.seed),
            ("--keep", self.record.keep != other.keep),
        ];
        let flags: Vec<_> = flags.into_iter().filter_map(|(flag, differs)| differs.then_some(flag)).collect();
        (!flags.is_empty()).then(|| flags.join(", "))
    }
}

impl RunRecord {
    pub fn new(space: &Space, keep: u64) -> Self {
        let (definition, depth) = (space.definition().into(), space.depth() as u32);
        Self { definition, keep, shard_numbering: SHARD_NUMBERING, depth, ..Self::default() }
    }
}

impl StoredResult {
    pub fn stretch(&self) -> Stretch {
        Stretch { end: self.range.end(), tally: self.findings.tally.clone(), kept: self.findings.kept.len() as u64 }
    }

    fn as_audit(&self) -> Audit {
        let (worker, kernel) = (self.worker.clone(), self.kernel.clone());
        Audit { count: self.range.count, keep: self.keep, worker, kernel, is_leased: false }
    }
}

#[derive(Debug)]
pub(crate) struct Run {
    pub stored: StoredRun,
    pub schedule: Schedule,
    /// The starts of the results on which two computations disagree.
    pub disputes: BTreeSet<BigUint>,
    /// By worker, a result to audit as soon as there is a second worker; `None` once that is arranged.
    pub probation: BTreeMap<String, Option<BigUint>>,
    pub rate: Rate,
    /// When the time limit runs out, while the run is open.
    pub deadline: Option<Duration>,
    pub closed_since: Option<Duration>,
    saved: Option<RunRecord>,
    changed_stretches: BTreeSet<BigUint>,
}

impl Run {
    fn new(stored: StoredRun, saved: Option<RunRecord>) -> Self {
        let (schedule, disputes, probation, rate, changed_stretches) = Default::default();
        Self {
            stored,
            schedule,
            disputes,
            probation,
            rate,
            deadline: None,
            closed_since: None,
            saved,
            changed_stretches,
        }
    }

    /// A run that is not in the ledger until it is saved. Call [`reschedule`](Self::reschedule) before leasing.
    pub fn create(id: i64, name: &str, space: Arc<Space>, keep: u64) -> Self {
        let record = RunRecord::new(&space, keep);
        Self::new(StoredRun { id, name: name.to_owned(), record, space, accounts: Accounts::default() }, None)
    }

    pub fn load(ledger: &Ledger, name: &str) -> Result<Self, Error> {
        let stored = ledger.run(name)?;
        let saved = stored.record.clone();
        let mut run = Self::new(stored, Some(saved.clone()));
        run.reschedule(ledger)?;
        if run.stored.record != saved {
            return Err(Error::Damaged(format!("in run {name:?}, some audits are missing")));
        }
        Ok(run)
    }

    /// Drops every lease, and works out afresh what is left to do.
    pub fn reschedule(&mut self, ledger: &Ledger) -> Result<(), Error> {
        (self.schedule, self.disputes) =
            (Schedule::new(self.stored.part(), &self.stored.accounts, BTreeMap::new()), BTreeSet::new());
        ledger.each_result_in_audit(self.stored.id, |result| self.track_audit(&result))?;
        self.count_audits();
        Ok(())
    }

    pub fn add_origins(&mut self, new: impl IntoIterator<Item = BigUint>) {
        let origins: BTreeSet<_> = self.stored.origins().into_iter().chain(new).collect();
        self.stored.record.origins = origins.iter().map(BigUint::to_bytes_be).collect();
    }

    /// Counts a result whose shards are not done yet.
    pub fn add_result(&mut self, ledger: &Ledger, result: &StoredResult) -> Result<(), Error> {
        self.changed_stretches.extend(self.stored.accounts.add(result.range.start.clone(), result.stretch()));
        self.schedule.done(&result.range);
        self.track_audit(result);
        ledger.add_result(self.stored.id, result)
    }

    /// Stores a result's new audit state.
    pub fn update_audit(&mut self, ledger: &Ledger, result: &StoredResult) -> Result<(), Error> {
        self.schedule.audits.remove(&result.range.start);
        self.disputes.remove(&result.range.start);
        self.track_audit(result);
        ledger.save_audit(self.stored.id, result)
    }

    fn track_audit(&mut self, result: &StoredResult) {
        match result.audit {
            AuditState::Unaudited => {}
            AuditState::Wanted => drop(self.schedule.audits.insert(result.range.start.clone(), result.as_audit())),
            AuditState::Disputed => drop(self.disputes.insert(result.range.start.clone())),
            AuditState::Passed => self.stored.record.audits_passed += 1,
        }
        self.count_audits();
    }

    fn count_audits(&mut self) {
        self.stored.record.audits_pending = (self.schedule.audits.len() + self.disputes.len()) as u64;
    }

    /// Takes back everything that a worker contributed, so that it is done again.
    pub fn withdraw(&mut self, ledger: &Ledger, worker: &str) -> Result<(), Error> {
        if !ledger.withdraw(self.stored.id, worker)? {
            return Ok(());
        }
        let (accounts, audits_passed) = recount(ledger, &self.stored, |_| Ok(()))?;
        let before = std::mem::replace(&mut self.stored.accounts, accounts);
        let starts = before.stretches().chain(self.stored.accounts.stretches()).map(|(start, _)| start.clone());
        self.changed_stretches.extend(starts);
        self.stored.record.audits_passed = audits_passed;
        self.reschedule(ledger)
    }

    /// Counts the time limit down while the run is open. What is left is stored in whole seconds, to spare the disk.
    pub fn watch_clock(&mut self, now: Duration) {
        let is_open = self.stored.is_open();
        let Some(left) = self.stored.record.limits.time_limit_millis.as_mut().filter(|_| is_open) else {
            self.deadline = None;
            return;
        };
        let deadline = *self.deadline.get_or_insert(now.saturating_add(Duration::from_millis(*left)));
        let seconds = deadline.saturating_sub(now).as_millis().div_ceil(1000);
        *left = u64::try_from(seconds * 1000).map_or(*left, |millis| millis.min(*left));
    }

    pub fn save(&mut self, ledger: &Ledger) -> Result<(), Error> {
        if !self.changed_stretches.is_empty() {
            self.stored.record.shards_done = self.stored.accounts.shards().to_bytes_be();
        }
        std::mem::take(&mut self.changed_stretches)
            .iter()
            .try_for_each(|start| ledger.save_stretch(&self.stored, start))?;
        if self.saved.as_ref() != Some(&self.stored.record) {
            ledger.save_record(&self.stored)?;
            self.saved = Some(self.stored.record.clone());
        }
        Ok(())
    }
}

/// Adds up a run's results from scratch, and shows each to `inspect`. Also counts those that passed an audit.
pub(crate) fn recount(
    ledger: &Ledger,
    run: &StoredRun,
    mut inspect: impl FnMut(&StoredResult) -> Result<(), Error>,
) -> Result<(Accounts, u64), Error> {
    let (mut accounts, mut audits_passed) = (Accounts::default(), 0);
    ledger.each_result(run.id, |result| {
        let result = result?;
        inspect(&result)?;
        if result.range.count == 0 || accounts.overlaps(&crate::accounts::span_of(&result.range)) {
            return Err(Error::Damaged(format!(
                "in run {:?}, the result for {} overlaps another",
                run.name, result.range
            )));
        }
        accounts.add(result.range.start.clone(), result.stretch());
        audits_passed += u64::from(result.audit == AuditState::Passed);
        Ok(())
    })?;
    Ok((accounts, audits_passed))
}
