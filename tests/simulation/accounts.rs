//! What the ledger holds of one run, as any reader sees it, and the checks of that against the reference.

use std::collections::BTreeMap;
use std::env;
use std::io::{Cursor, Read};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use coinperm_coordinator::internal::{
    Error, Histograms, Ledger, LiveState, RangeReport, RangeState, Report, RunReader, pack_run,
};
use coinperm_core::{BigUint, ShardInterval, Space, Tally};

use crate::history::{Event, History};
use crate::plan::PlannedRun;
use crate::reference::small_range;

/// A stored result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stored {
    pub shards: Range<usize>,
    pub worker: String,
    state: RangeState,
    perfect: u64,
}

impl From<RangeReport> for Stored {
    fn from(range: RangeReport) -> Self {
        let perfect = u64::try_from(range.perfect.unwrap()).unwrap();
        Self { shards: small_range(&range.shards), worker: range.worker.to_string(), state: range.state, perfect }
    }
}

/// One run's accounts, as they were last read.
pub struct Accounts<'a> {
    run: &'a PlannedRun,
    wrong_worker: Option<String>,
    /// By first shard.
    stored: BTreeMap<usize, Stored>,
    /// The reference's totals of exactly those shards.
    expected: Tally,
    /// It is absent before the run exists, and where a wrong worker has left the whole space unbalanced.
    report: Option<Report>,
}

/// Questions.
impl<'a> Accounts<'a> {
    pub fn new(run: &'a PlannedRun, wrong_worker: Option<String>) -> Self {
        Self { run, wrong_worker, stored: BTreeMap::new(), expected: Tally::default(), report: None }
    }

    pub fn space(&self) -> &Space {
        self.run.case.space()
    }

    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }

    pub fn exists(&self) -> bool {
        self.report.is_some() || !self.stored.is_empty()
    }

    pub fn keep(&self) -> u64 {
        self.run.keep.boards()
    }

    pub fn is_open(&self) -> bool {
        self.report().is_some_and(|report| report.is_open)
    }

    pub fn kept(&self) -> u64 {
        self.report().map_or(0, |report| report.kept)
    }

    pub fn stored(&self) -> impl Iterator<Item = &Stored> {
        self.stored.values()
    }

    /// How many of these shards are stored.
    pub fn done_among(&self, shards: &Range<usize>) -> usize {
        let overlap = |other: &Range<usize>| other.end.min(shards.end).saturating_sub(other.start.max(shards.start));
        self.stored().map(|stored| overlap(&stored.shards)).sum()
    }

    pub fn covers(&self, shards: &ShardInterval) -> bool {
        let shards = small_range(shards);
        self.done_among(&shards) == shards.len()
    }

    pub fn is_fully_audited(&self) -> bool {
        self.stored().all(|stored| stored.state == RangeState::Audited)
    }

    /// Whether the totals may be wrong through no fault of the coordinator's.
    pub fn is_suspect(&self) -> bool {
        self.stored().any(|stored| self.may_be_wrong(stored))
    }

    fn may_be_wrong(&self, stored: &Stored) -> bool {
        self.wrong_worker.as_ref() == Some(&stored.worker) && stored.state != RangeState::Audited
    }
}

/// Checks.
impl Accounts<'_> {
    /// Reads the run again, and checks it. Gives the results that are no longer there.
    pub fn read(&mut self, ledger: &Ledger, history: &mut History) -> Result<Vec<Stored>> {
        let reader = match RunReader::open(ledger, self.run.name.as_str()) {
            Err(Error::UnknownRun { .. }) => {
                self.report = None;
                return self.replace_stored(Vec::new(), history);
            }
            reader => reader?,
        };
        let mut stored = Vec::new();
        reader.for_each_range::<Error>(&LiveState::default(), |range| {
            stored.push(Stored::from(range));
            Ok(())
        })?;
        let gone = self.replace_stored(stored, history)?;

        self.report = match reader.report(&LiveState::default()) {
            Err(Error::Unbalanced(..)) if self.is_suspect() => None,
            report => Some(report?),
        };
        if let Some(report) = &self.report {
            self.check_totals(report)?;
            self.check_audit_counts(report)?;
            if report.status.is_complete() {
                self.check_complete(&reader)?;
            }
        }
        Ok(gone)
    }

    /// An archive of the run must pass the same checks, and hold the same results. Gives its bytes.
    pub fn archive(&self, ledger: &Ledger, history: &mut History) -> Result<Vec<u8>> {
        let mut archive = Vec::new();
        pack_run(ledger, self.run.name.as_str(), &env::temp_dir())?.read_to_end(&mut archive)?;
        let archived_ledger = Ledger::from_archive(Cursor::new(&archive), Path::new("the archive"))?;
        let mut archived = Accounts::new(self.run, self.wrong_worker.clone());
        archived.read(&archived_ledger, &mut History::default()).context("in its archive")?;

        ensure!(archived.stored == self.stored, "an archive's results are not its folder's");
        let status = |accounts: &Accounts| accounts.report().map(|report| report.status.clone());
        ensure!(status(&archived) == status(self), "an archive's status is not its folder's");
        history.count(Event::Archived);
        Ok(archive)
    }

    /// Checks the results that are new or changed. Gives those that are gone.
    fn replace_stored(&mut self, now_stored: Vec<Stored>, history: &mut History) -> Result<Vec<Stored>> {
        let mut earlier = std::mem::take(&mut self.stored);
        let mut gone = Vec::new();
        let mut end_of_previous = 0;
        for stored in now_stored {
            ensure!(stored.shards.start >= end_of_previous, "a shard counts twice, in {stored:?}");
            end_of_previous = stored.shards.end;
            match earlier.remove(&stored.shards.start) {
                Some(before) if before == stored => {}
                Some(before) if before.shards == stored.shards && before.worker == stored.worker => {
                    self.check_result(&stored, history)?;
                }
                replaced => {
                    gone.extend(replaced);
                    self.check_result(&stored, history)?;
                    self.expected.add(&self.run.case.tally(stored.shards.clone()));
                }
            }
            self.stored.insert(stored.shards.start, stored);
        }

        gone.extend(earlier.into_values());
        if !gone.is_empty() {
            self.expected = Tally::default();
            for stored in self.stored.values() {
                self.expected.add(&self.run.case.tally(stored.shards.clone()));
            }
        }
        Ok(gone)
    }

    fn check_result(&self, stored: &Stored, history: &mut History) -> Result<()> {
        history.note((&stored.shards, &stored.worker, stored.state.to_string()));
        match stored.state {
            RangeState::Audited => history.count(Event::RangeAudited),
            RangeState::Disputed => history.count(Event::RangeDisputed),
            _ => {}
        }
        let perfect = self.run.case.hits(stored.shards.clone()) * self.space().symmetries();
        ensure!(stored.perfect == perfect || self.may_be_wrong(stored), "the reference has {perfect} for {stored:?}");
        Ok(())
    }

    fn check_totals(&self, report: &Report) -> Result<()> {
        let shards_done: usize = self.stored().map(|stored| stored.shards.len()).sum();
        let covered = BigUint::from(shards_done as u64 * self.space().boards_per_shard());
        let perfect: u64 = self.stored().map(|stored| stored.perfect).sum();
        ensure!(
            report.covered == covered && report.perfect == perfect.into(),
            "the totals are not those of the results"
        );
        ensure!(report.kept <= self.keep(), "more boards are kept than were asked for");

        if self.space().has_histograms() && !self.is_suspect() {
            let expected = Some(Histograms::from(&self.expected));
            ensure!(report.histograms == expected, "the histograms are not the reference's for the shards done");
        }
        Ok(())
    }

    fn count_in(&self, state: RangeState) -> u64 {
        self.stored().filter(|stored| stored.state == state).count() as u64
    }

    fn open_audits(&self) -> u64 {
        self.count_in(RangeState::AuditPending) + self.count_in(RangeState::Disputed)
    }

    fn check_audit_counts(&self, report: &Report) -> Result<()> {
        let reported = (report.audits.pending, report.audits.passed);
        let listed = (self.open_audits(), self.count_in(RangeState::Audited));
        ensure!(reported == listed, "the audits pending and passed are {listed:?}, but the report says {reported:?}");
        Ok(())
    }

    fn check_complete(&self, reader: &RunReader) -> Result<()> {
        ensure!(self.covers(&self.space().shards()), "a run is complete with shards not done");
        ensure!(self.open_audits() == 0, "a run is complete with audits pending");
        if !self.is_suspect() {
            let expected = self.run.case.earliest_boards(self.keep());
            ensure!(reader.earliest_boards(u64::MAX)? == expected, "the kept boards differ from a clean run's");
        }
        Ok(())
    }
}
