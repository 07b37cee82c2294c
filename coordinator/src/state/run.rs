//! One run in a coordinator: its coverage, schedule and audits, kept in step with each other.

use std::time::Duration;

use coinperm_core::{BigUint, ShardInterval};
use coinperm_proto::internal::LeaseId;
use num_traits::ToPrimitive;

use super::audits::Audits;
use super::coverage::{Coverage, Finished};
use super::lease::{Applicant, EarlyStop, Purpose, Terms};
use super::lease_size::{self, LeaseSize};
use super::limits::Limits;
use super::live::{Progress, Throughput};
use super::provenance::Provenance;
use super::rate::Rate;
use super::result::Computation;
use super::schedule::{Assignment, Schedule};
use super::summary::{LoadedRun, RunIdentity, RunRecord, RunState, Steering, Summary};

/// When a run closes, its workers have this long to hand in what they have before it is reported as stopped.
const TIME_TO_HAND_IN: Duration = Duration::from_millis(1200);

/// A run that is being served. Its methods are of four kinds: what users ask, results, leases, and time.
#[derive(Debug)]
pub struct Run {
    identity: RunIdentity,
    record: RunRecord,
    coverage: Coverage,
    schedule: Schedule,
    audits: Audits,
    rate: Rate,
    /// When the time limit runs out, while the run is open.
    deadline: Option<Duration>,
    closed_at: Option<Duration>,
}

/// What users ask.
impl Run {
    /// A run with no lease out. Its open audits are still to be adopted.
    pub fn new(loaded: LoadedRun) -> Self {
        let schedule = Schedule::new(loaded.summary().part(), &loaded.coverage);
        let LoadedRun { identity, record, coverage } = loaded;
        let audits = Audits::resume(record.audits.passed);
        Self { identity, record, coverage, schedule, audits, rate: Rate::default(), deadline: None, closed_at: None }
    }

    pub fn summary(&self) -> Summary<'_> {
        Summary::new(&self.identity, &self.record, &self.coverage)
    }

    /// Makes the run active under new limits. Gives whether its audit share is new.
    pub fn reopen(&mut self, limits: Limits, now: Duration) -> bool {
        let earlier = self.record.limits;
        self.record.limits = limits;
        self.record.state = RunState::Active;
        // The coordinator may be a mended release by now, or on another machine.
        self.record.unsettled = None;
        self.record.origins.insert(self.summary().part().start().clone());

        let is_share_new = limits.audit_share.is_some() && limits.audit_share != earlier.audit_share;
        if is_share_new || limits.part != earlier.part || !self.schedule.has_leases() {
            self.reschedule();
        }
        if is_share_new {
            self.rate = Rate::default();
        }
        self.deadline = limits.time_limit.map(|limit| now.saturating_add(limit));
        is_share_new
    }

    /// Takes in what another copy of this run knows beside its results and its settings.
    pub fn absorb_record(&mut self, other: &RunRecord, share_taken: f64) {
        self.record.origins.extend(other.origins.iter().cloned());
        let micros_taken = other.cpu_time.as_micros() as f64 * share_taken;
        self.add_cpu_time(Duration::from_micros(micros_taken as u64));
        if other.unsettled.is_some() {
            self.record.unsettled.clone_from(&other.unsettled);
        }
    }

    /// Takes the settings that a merge has worked out.
    pub fn take_settings(&mut self, state: RunState, limits: Limits) {
        self.record.state = state;
        self.record.limits = limits;
        self.reschedule();
    }

    /// Pauses, resumes or cancels the run. Resuming lifts any limit that has been reached.
    pub fn steer(&mut self, steering: Steering) {
        match steering {
            Steering::Pause => self.record.state = RunState::Paused,
            Steering::Cancel => self.record.state = RunState::Cancelled,
            Steering::Resume => {
                self.record.state = RunState::Active;
                if self.summary().is_out_of_time() {
                    self.record.limits.time_limit = None;
                }
                if self.summary().has_enough_boards() {
                    self.record.limits.stop_after = None;
                }
                if self.summary().is_precise_enough() {
                    self.record.limits.precision = None;
                }
            }
        }
    }
}

/// Results.
impl Run {
    /// Counts shards that are not done yet. Gives the starts of the finished intervals that may have changed.
    pub fn count(&mut self, computation: &Computation) -> [BigUint; 2] {
        self.schedule.mark_done(&computation.shards);
        self.record.provenance.add_all(&computation.source.provenance());
        self.coverage.add(Finished::from(computation))
    }

    /// Replaces what its results add up to, after some were withdrawn. Every lease is dropped.
    pub fn replace_totals(&mut self, coverage: Coverage, provenance: Provenance) {
        self.coverage = coverage;
        self.record.provenance = provenance;
        self.reschedule();
    }

    /// Stops the run, since a dispute cannot be settled for this reason.
    pub fn leave_unsettled(&mut self, cause: String) {
        self.record.unsettled = Some(cause);
    }

    pub fn add_cpu_time(&mut self, time: Duration) {
        self.record.cpu_time = self.record.cpu_time.saturating_add(time);
    }

    pub fn audits(&self) -> &Audits {
        &self.audits
    }

    /// The only way to change the audits, so that the record always has their counts.
    pub fn change_audits<Output>(&mut self, change: impl FnOnce(&mut Audits) -> Output) -> Output {
        let output = change(&mut self.audits);
        self.record.audits = self.audits.counts();
        output
    }
}

/// Leases.
impl Run {
    /// The terms of a new lease with this id, if there is work for `applicant`, one of `workers` processes.
    pub fn lease(
        &mut self,
        id: LeaseId,
        applicant: &Applicant,
        size: LeaseSize,
        workers: usize,
        now: Duration,
    ) -> Option<Terms> {
        if !self.summary().is_open() {
            return None;
        }
        // An estimate that is precise enough has only its audits left.
        let is_precise = self.summary().is_precise_enough();
        let most_shards = if is_precise { 0 } else { size.shards(self.schedule.shards_ahead(), workers) };
        let assignment = self.schedule.lease(id, applicant, most_shards, &self.coverage, &mut self.audits, now)?;
        self.rate.begin(now);

        let Assignment { shards, purpose, .. } = assignment;
        if purpose == Purpose::Audit {
            let task = self.audits.wanted_at(shards.start()).expect("only a wanted audit is leased");
            let avoid_kernel = task.kernel_to_avoid(applicant);
            return Some(Terms { id, shards, purpose, keep: task.keep, avoid_kernel, early_stop: None });
        }
        let keep = self.boards_wanted_in(&shards);
        Some(Terms { id, shards, purpose, keep, avoid_kernel: None, early_stop: Some(self.early_stop(now)) })
    }

    /// How many perfect boards a search of these shards should list.
    pub fn boards_wanted_in(&self, shards: &ShardInterval) -> u64 {
        self.coverage.boards_wanted_from(shards.start(), self.identity.keep.boards())
    }

    fn early_stop(&self, now: Duration) -> EarlyStop {
        let mut stop = EarlyStop { after_time: lease_size::LONGEST_TIME, after_boards: lease_size::MOST_BOARDS };
        if let Some(deadline) = self.deadline {
            stop.after_time = stop.after_time.min(deadline.saturating_sub(now));
        }
        if let Some(boards) = self.record.limits.stop_after {
            stop.after_boards = stop.after_boards.min(boards - self.summary().kept());
        }
        stop
    }

    /// Ends a lease. Gives what it held, unless it had ended already.
    pub fn end_lease(&mut self, id: LeaseId) -> Option<Assignment> {
        self.schedule.end_lease(id, &self.coverage, &mut self.audits)
    }

    /// Whether a lease is still worth finishing.
    pub fn needs_lease(&self, id: LeaseId) -> bool {
        self.summary().is_open() && self.schedule.needs(id, &self.coverage, &self.audits)
    }

    /// Whether workers should stay for it. A lease that is still out can widen an interval that was narrow enough.
    pub fn may_need_workers(&self) -> bool {
        self.summary().has_work() || (self.schedule.has_leases() && self.summary().is_precise_enough())
    }

    /// The leases that are out, oldest first.
    pub fn leases(&self) -> impl Iterator<Item = (LeaseId, &Assignment)> {
        self.schedule.leases()
    }

    /// Drops every lease, and works out afresh what is left to do.
    fn reschedule(&mut self) {
        self.schedule = Schedule::new(self.summary().part(), &self.coverage);
        self.audits.end_all_leases();
    }
}

/// Time.
impl Run {
    /// Counts the time limit down while the run is open.
    pub fn count_down(&mut self, now: Duration) {
        let time_limit = self.record.limits.time_limit;
        let (Some(stored_left), true) = (time_limit, self.summary().is_open()) else {
            self.deadline = None;
            return;
        };
        let deadline = *self.deadline.get_or_insert(now.saturating_add(stored_left));
        // What is left is rounded up to whole seconds, so that the record is written only once a second.
        let millis_left = deadline.saturating_sub(now).as_millis();
        let seconds_left = u64::try_from(millis_left.div_ceil(1000)).unwrap_or(u64::MAX);
        self.record.limits.time_limit = Some(stored_left.min(Duration::from_secs(seconds_left)));
    }

    /// Does what only the passing of time calls for.
    pub fn tick(&mut self, workers: usize, now: Duration) {
        self.count_down(now);
        let is_open = self.summary().is_open();
        if !is_open || workers == 0 {
            self.rate = Rate::default();
        }
        self.rate.tick(workers, self.schedule.is_only_auditing(), now);
        if is_open {
            self.closed_at = None;
            return;
        }
        let closed_at = *self.closed_at.get_or_insert(now);
        if now >= closed_at + TIME_TO_HAND_IN {
            let ids: Vec<LeaseId> = self.leases().map(|(id, _)| id).collect();
            for id in ids {
                self.end_lease(id);
            }
        }
    }

    /// Counts newly finished shards towards the rate.
    pub fn record_progress(&mut self, shards: u64, now: Duration) {
        self.rate.add(shards, now);
    }

    /// How fast the run is going, if any of these `workers` processes is on it.
    pub fn progress(&self, workers: usize, now: Duration) -> Option<Progress> {
        let summary = self.summary();
        let is_running = self.schedule.has_leases() || (summary.is_open() && workers > 0);
        if !is_running {
            return None;
        }
        let mut progress = Progress { workers: workers as u32, rate: None, seconds_left: None };
        if let Some(shards_per_second) = self.rate.shards_per_second(now) {
            let gaps = self.coverage.gaps(&summary.part());
            let shards_left: BigUint = gaps.iter().map(ShardInterval::len).sum();
            progress.rate = Some(Throughput::in_space(summary.space(), shards_per_second));
            let awaits_only_audits = gaps.is_empty() && self.audits.counts().pending > 0;
            // An estimate has no end to come to.
            if !summary.is_estimate() && !awaits_only_audits {
                progress.seconds_left = shards_left.to_f64().map(|shards| shards / shards_per_second);
            }
        }
        Some(progress)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use coinperm_core::{Definition, Numbering, Space};
    use coinperm_proto::internal::ProcessId;

    use super::*;
    use crate::state::audits::AuditPolicy;
    use crate::state::examples::{author, searched, small_space};
    use crate::state::limits::Keep;
    use crate::state::result::AuditDraw;
    use crate::state::source::Author;
    use crate::state::summary::RunId;

    const SECOND: Duration = Duration::from_secs(1);

    fn opened(limits: Limits) -> Run {
        opened_in(Space::new(Definition::builder(3).build().unwrap()).unwrap(), limits)
    }

    fn opened_in(space: Space, limits: Limits) -> Run {
        let name = "run".parse().unwrap();
        let identity = RunIdentity { id: RunId::FIRST, name, space: Arc::new(space), keep: Keep::ALL };
        let mut run = Run::new(LoadedRun { identity, record: RunRecord::default(), coverage: Coverage::default() });
        run.reopen(limits, Duration::ZERO);
        run
    }

    fn lease(run: &mut Run, now: Duration) -> Option<Terms> {
        let Author { worker, host, .. } = &author("worker");
        let applicant = Applicant { worker, host, process: ProcessId::new(1), is_alone: false, is_on_only_host: false };
        run.lease(LeaseId::new(1), &applicant, LeaseSize::first(1), 1, now)
    }

    #[test]
    fn a_time_limit_runs_only_while_the_run_is_open() {
        let mut run = opened(Limits { time_limit: Some(10 * SECOND), ..Limits::default() });
        run.tick(1, 4 * SECOND);
        run.steer(Steering::Pause);
        run.tick(1, 50 * SECOND);
        run.steer(Steering::Resume);
        run.tick(1, 100 * SECOND);
        assert_eq!(run.summary().limits().time_limit, Some(6 * SECOND));

        let terms = lease(&mut run, 105 * SECOND).unwrap();
        assert_eq!(terms.early_stop.unwrap().after_time, SECOND);
        run.tick(1, 106 * SECOND);
        assert!(run.summary().is_out_of_time());
        assert_eq!(lease(&mut run, 106 * SECOND), None);

        run.steer(Steering::Resume);
        assert_eq!(run.summary().limits().time_limit, None);
    }

    #[test]
    fn a_closed_run_recalls_its_leases_and_soon_drops_them() {
        let mut run = opened(Limits::default());
        let terms = lease(&mut run, Duration::ZERO).unwrap();
        assert!(run.needs_lease(terms.id));

        run.steer(Steering::Cancel);
        assert!(!run.needs_lease(terms.id));
        run.tick(1, SECOND);
        assert!(run.progress(1, SECOND).is_some());
        run.tick(1, 3 * SECOND);
        assert_eq!(run.progress(1, 3 * SECOND), None);
    }

    #[test]
    fn workers_stay_for_a_precise_estimate_until_its_leases_are_in() {
        let definition = Definition::builder(1).estimate(true).build().unwrap();
        let space = Space::with_numbering(definition, Numbering::NEWEST).unwrap();
        let samples = searched(&space, 0..200, 0, "worker");
        let mut run = opened_in(space, Limits { precision: "1%".parse().ok(), ..Limits::default() });
        let terms = lease(&mut run, Duration::ZERO).unwrap();

        run.count(&samples);
        assert!(!run.summary().is_open() && run.may_need_workers());
        run.end_lease(terms.id);
        assert!(!run.may_need_workers());
    }

    /// The run has searched these shards in its first 3 seconds, and has been auditing them for a minute since.
    fn auditing(shards: u64) -> Run {
        let mut run = opened_in(small_space(), Limits { audit_share: Some(1.0), ..Limits::default() });
        let terms = lease(&mut run, Duration::ZERO).unwrap();
        run.tick(1, 3 * SECOND);
        let computation = searched(&small_space(), 0..shards, 0, "other");
        run.count(&computation);
        run.record_progress(shards, 3 * SECOND);
        run.end_lease(terms.id);

        let policy = AuditPolicy { share: Some(1.0), ..AuditPolicy::default() };
        run.change_audits(|audits| audits.admit(computation, AuditDraw::LAST, policy));
        assert_eq!(lease(&mut run, 3 * SECOND).unwrap().purpose, Purpose::Audit);
        run.tick(1, 63 * SECOND);
        run
    }

    #[test]
    fn the_time_left_allows_for_audits_until_their_share_changes() {
        let seconds_left = |run: &Run| run.progress(1, 63 * SECOND).unwrap().seconds_left.map(f64::round);
        // A quarter of the 256 shards has taken 63 seconds.
        let mut run = auditing(64);
        assert_eq!(seconds_left(&run), Some(189.0));
        run.reopen(Limits { audit_share: Some(0.5), ..Limits::default() }, 63 * SECOND);
        assert_eq!(seconds_left(&run), None);

        assert_eq!(seconds_left(&auditing(256)), None);
    }

    #[test]
    fn only_a_new_audit_share_asks_for_a_redraw() {
        let half = Limits { audit_share: Some(0.5), ..Limits::default() };
        let mut run = opened(Limits::default());
        assert!(run.reopen(half, SECOND));
        assert!(!run.reopen(half, SECOND));
        assert!(!run.reopen(Limits::default(), SECOND));
    }
}
