//! What a reader can learn of one run: its report, its ranges and its boards.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use coinperm_core::{Board, Estimate, Histogram, Mode, Tally};
use coinperm_proto::{KEEP_ALL, v1};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::ledger::{AuditState, RunState, StoredRun};
use crate::{Activity, Error, Ledger};

const GAPS_NAMED: usize = 20;
/// A report shows this many boards, or as many as `--stop-after` asked for up to the second figure.
const BOARDS_SHOWN: (u64, u64) = (5, 100);
/// Less CPU time than this says too little about the rest.
const SHORTEST_MEASURE_SECONDS: f64 = 0.2;

/// One run, as the ledger held it at one instant. Its accounts balance.
#[derive(Debug)]
pub struct RunView<'a> {
    pub(crate) run: StoredRun,
    pub(crate) snapshot: Snapshot<'a>,
}

#[derive(Debug)]
pub(crate) struct Snapshot<'a> {
    pub ledger: &'a Ledger,
    is_own: bool,
}

impl Drop for Snapshot<'_> {
    fn drop(&mut self) {
        if self.is_own {
            self.ledger.end_snapshot();
        }
    }
}

impl Ledger {
    pub(crate) fn snapshot(&self) -> Result<Snapshot<'_>, Error> {
        Ok(Snapshot { ledger: self, is_own: self.begin_snapshot()? })
    }

    /// The run with this name.
    pub fn view(&self, name: &str) -> Result<RunView<'_>, Error> {
        let snapshot = self.snapshot()?;
        Ok(RunView { run: self.run(name)?, snapshot })
    }

    /// Every run's report, without its table of spectra.
    pub fn reports(&self, activity: &Activity) -> Result<Vec<v1::RunReport>, Error> {
        let report = |name: &String| Ok(v1::RunReport { spectra: None, ..self.view(name)?.report(activity)? });
        self.run_names()?.iter().map(report).collect()
    }
}

fn decimal(histogram: &Histogram) -> BTreeMap<u32, String> {
    histogram.iter().map(|(&key, count)| (key, count.to_string())).collect()
}

fn shares(histogram: &Histogram) -> BTreeMap<u32, f64> {
    let total = histogram.values().sum::<u128>() as f64;
    histogram.iter().map(|(&key, &count)| (key, count as f64 / total)).collect()
}

impl RunView<'_> {
    /// The run's report.
    pub fn report(&self, activity: &Activity) -> Result<v1::RunReport, Error> {
        let (run, tally) = (&self.run, self.run.accounts.total());
        let (space, record, all_shards) = (&run.space, &run.record, run.all_shards());
        let is_complete = run.has_finished(&all_shards);
        if is_complete {
            tally.check_whole(space).map_err(|imbalance| Error::Unbalanced(run.name.clone(), imbalance))?;
        }
        let gaps = if is_complete { Vec::new() } else { run.accounts.gaps(&all_shards) };
        let shards_done = if is_complete { space.shard_count() } else { run.accounts.shards() };
        let progress = activity.run(&run.name).and_then(|live| live.progress);
        let (status, reason) = self.status(is_complete, progress.is_some());
        let (sampled, sample) = run.accounts.sample(&run.origins());
        let estimate = Estimate::new(space, &sampled, &sample).filter(|_| !is_complete);
        let cpu_seconds = record.cpu_micros as f64 / 1e6;
        let left_per_done =
            (space.shard_count() - shards_done).to_f64().zip(shards_done.to_f64().filter(|&done| done > 0.0));
        let is_measured = !is_complete && cpu_seconds >= SHORTEST_MEASURE_SECONDS;

        let v1::Definition { size, symbols, template, rule, mode, seed, .. } = record.definition.clone();
        let mut report = v1::RunReport {
            name: run.name.clone(),
            size,
            symbols,
            template,
            rule,
            mode,
            status: status.to_owned(),
            reason,
            open: run.is_open(),
            space: space.board_count().to_string(),
            covered: (shards_done * space.boards_per_shard()).to_string(),
            perfect: (tally.hits * u128::from(space.symmetries())).to_string(),
            symmetries: space.symmetries() as u32,
            perfect_classes: (is_complete && space.symmetries() > 1).then(|| tally.hits.to_string()),
            estimate: estimate.map(|Estimate { perfect, low, high, .. }| v1::Estimate { perfect, low, high }),
            seed: seed.to_string(),
            part: record.limits.part.filter(|_| !is_complete).map(|part| format!("{}/{}", part.index, part.count)),
            keep: if record.keep == KEEP_ALL { "all".to_owned() } else { record.keep.to_string() },
            kept: run.kept().to_string(),
            shards: space.shard_count().to_string(),
            gaps: gaps.iter().take(GAPS_NAMED).map(|gap| format!("{}..{}", gap.start, gap.end)).collect(),
            gap_count: gaps.len() as u64,
            audits_pending: record.audits_pending,
            audits_passed: record.audits_passed,
            shut_out: self.snapshot.ledger.shut_out_workers()?.into_iter().map(|(worker, _)| worker).collect(),
            cpu_seconds,
            cpu_seconds_left: left_per_done.filter(|_| is_measured).map(|(left, done)| cpu_seconds * left / done),
            progress: progress.filter(|_| status == "running"),
            ..v1::RunReport::default()
        };
        let shown =
            record.limits.stop_after.map_or(BOARDS_SHOWN.0, |boards| boards.clamp(BOARDS_SHOWN.0, BOARDS_SHOWN.1));
        self.boards(shown, |board| {
            report.boards.push(board.to_string());
            Ok::<_, Error>(())
        })?;
        if space.definition().mode == Mode::Spectrum {
            add_histograms(&mut report, &tally, record.definition.spectra);
            // Until some part has an unbroken start, whatever is done has to do.
            let basis = if sample.weight() > 0 { &sample } else { &tally };
            report.shares = (!is_complete).then(|| v1::Shares {
                cycle_count: shares(&basis.cycle_count),
                longest_cycle: shares(&basis.longest_cycle),
                cycle_length: shares(&basis.cycle_length),
            });
        }
        Ok(report)
    }

    fn status(&self, is_complete: bool, is_worked_on: bool) -> (&'static str, Option<String>) {
        let run = &self.run;
        let reason = match run.record.state() {
            _ if is_complete => return ("complete", run.space.settled_by().map(|theorem| theorem.to_string())),
            RunState::Paused => return ("paused", None),
            RunState::Cancelled => return ("cancelled", None),
            RunState::Active if is_worked_on => return ("running", None),
            RunState::Active if run.has_finished(&run.part()) => "its part is finished",
            RunState::Active if run.has_enough_boards() => "it has kept the boards asked for",
            RunState::Active if run.is_out_of_time() => "its time limit was reached",
            RunState::Active => "nothing is working on it",
        };
        ("stopped", Some(reason.to_owned()))
    }

    /// Passes the earliest kept boards, up to `most` of them, to `visit`.
    pub fn boards<Failure: From<Error>>(
        &self,
        most: u64,
        mut visit: impl FnMut(Board) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut left = self.run.kept().min(most) as usize;
        self.snapshot.ledger.each_result_with_boards(self.run.id, |result| {
            let places = result.findings.kept.iter().copied().take(left);
            left -= places.len();
            self.run.space.boards(&result.range.start, places).try_for_each(&mut visit)?;
            Ok::<_, Failure>(if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if left == 0 { Ok(()) } else { Err(Error::Damaged("some kept boards are missing".to_owned()).into()) }
    }

    /// Passes each finished range to `visit`, in order, and then each leased one.
    pub fn ranges<Failure: From<Error>>(
        &self,
        activity: &Activity,
        mut visit: impl FnMut(v1::RangeReport) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.snapshot.ledger.each_result(self.run.id, |result| {
            let result = result?;
            let state = match result.audit {
                AuditState::Unaudited => "done",
                AuditState::Wanted => "audit-pending",
                AuditState::Disputed => "disputed",
                AuditState::Passed => "audited",
            };
            visit(v1::RangeReport {
                start: result.range.start.to_string(),
                end: result.range.end().to_string(),
                state: state.to_owned(),
                perfect: Some((result.findings.tally.hits * u128::from(self.run.space.symmetries())).to_string()),
                worker: result.worker,
                kernel: result.kernel,
            })
        })?;
        activity.run(&self.run.name).into_iter().flat_map(|live| live.leases.clone()).try_for_each(|lease| {
            let crate::LeaseActivity { start, end, state, worker, kernel } = lease;
            visit(v1::RangeReport { start, end, state, worker, kernel, perfect: None })
        })
    }

    /// The shards that the run is asked to search, and the stretches of any shards that are done.
    pub fn map(&self) -> (Range<BigUint>, Vec<Range<BigUint>>) {
        let done = self.run.accounts.stretches().map(|(start, stretch)| start.clone()..stretch.end.clone());
        (self.run.part(), done.collect())
    }
}

pub(crate) fn histograms(tally: &Tally) -> v1::Histograms {
    v1::Histograms {
        cycle_count: decimal(&tally.cycle_count),
        longest_cycle: decimal(&tally.longest_cycle),
        cycle_length: decimal(&tally.cycle_length),
    }
}

fn add_histograms(report: &mut v1::RunReport, tally: &Tally, has_spectra: bool) {
    report.histograms = Some(histograms(tally));
    if has_spectra && !tally.spectra_overflowed {
        let boards =
            tally.spectra.iter().map(|(spectrum, boards)| (spectrum.to_string(), boards.to_string())).collect();
        (report.distinct_spectra, report.spectra) = (Some(tally.spectra.len() as u32), Some(v1::Spectra { boards }));
    }
}
