//! The owner of a state folder: its runs, its workers, and what users ask of them.
//!
//! Nothing here is durable until [`Coordinator::commit`], so no reply may leave before that.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use coinperm_proto::Malformed;
use coinperm_proto::v1::{Progress, Steering, SubmitRequest};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use tracing::debug;

use crate::audit::threshold;
use crate::folder::Lock;
use crate::ledger::{RunRecord, RunState};
use crate::pace::Rate;
use crate::roster::Roster;
use crate::run::Run;
use crate::schedule::Purpose;
use crate::{Activity, Error, Folder, LeaseActivity, Ledger, RunActivity, check_submission};

/// When a run closes, its workers have this long to hand in what they have before it is reported as stopped.
const TIME_TO_HAND_IN: Duration = Duration::from_millis(1200);
/// Each run is held in memory, and each call looks at all of them.
const MAX_RUNS: usize = 1000;

/// Whom a coordinator serves.
#[derive(Clone, Debug, Default)]
pub struct Audience {
    /// Lease only the run of this name.
    pub only_run: Option<String>,
    /// Whether the one worker is in this process, so that no other is worth waiting for.
    pub is_private: bool,
}

/// The accounts of every run in one state folder. Times are on any monotonic clock.
#[derive(Debug)]
pub struct Coordinator {
    pub(crate) ledger: Ledger,
    pub(crate) audience: Audience,
    pub(crate) runs: Vec<Run>,
    pub(crate) roster: Roster,
    /// Whether a second worker has turned up yet.
    pub(crate) has_had_company: bool,
    /// By worker, the reason.
    pub(crate) shut_out: BTreeMap<String, String>,
    pub(crate) secret: Vec<u8>,
    pub(crate) next_lease: u64,
    /// The index of the run that gets the next lease.
    pub(crate) turn: usize,
    /// After the ledger, so that it is released last.
    lock: Option<Lock>,
}

impl Coordinator {
    /// Takes ownership of `folder`, and creates it if need be.
    pub fn open(folder: &Folder, audience: Audience) -> Result<Self, Error> {
        if !folder.is_owned() {
            Ledger::check_header(folder)?;
        }
        let lock = folder.lock()?;
        Self::load(Ledger::open_owned(folder)?, audience, Some(lock))
    }

    /// A coordinator whose ledger is in memory, for simulations. `seed` decides which ranges are audited.
    pub fn in_memory(seed: u64) -> Result<Self, Error> {
        Self::load(Ledger::in_memory(&seed.to_be_bytes())?, Audience::default(), None)
    }

    /// Forgets everything that is not committed, as a crash and a restart would.
    pub fn restart(self) -> Result<Self, Error> {
        self.ledger.end_snapshot();
        Self::load(self.ledger, self.audience, self.lock)
    }

    fn load(ledger: Ledger, audience: Audience, lock: Option<Lock>) -> Result<Self, Error> {
        let runs = ledger.run_names()?.iter().map(|name| Run::load(&ledger, name)).collect::<Result<_, _>>()?;
        let shut_out = ledger.shut_out_workers()?.into_iter().collect();
        // Lease ids must differ from those of every earlier owner. This is stored with the earliest commit.
        let (secret, opening) = ledger.begin_ownership()?;
        let (roster, has_had_company, next_lease) = (Roster::default(), false, opening << 40);
        Ok(Self { ledger, audience, runs, roster, has_had_company, shut_out, secret, next_lease, turn: 0, lock })
    }

    /// The ledger, for reading. It shows what has been committed.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Makes everything so far durable, all or nothing.
    pub fn commit(&mut self) -> Result<(), Error> {
        self.runs.iter_mut().try_for_each(|run| run.save(&self.ledger))?;
        self.ledger.commit()
    }

    pub(crate) fn index_of(&self, name: &str) -> Result<usize, Error> {
        let mut names = self.runs.iter().map(|run| run.stored.name.as_str());
        names.clone().position(|known| known == name).ok_or_else(|| Error::unknown_run(name, names.by_ref()))
    }

    /// The index of the run with this name, which is created if need be, and refused if it is another run.
    pub(crate) fn find_or_create(
        &mut self,
        name: &str,
        space: Arc<coinperm_core::Space>,
        keep: u64,
    ) -> Result<usize, Error> {
        if let Ok(index) = self.index_of(name) {
            let Some(flags) = self.runs[index].stored.differences(&RunRecord::new(&space, keep)) else {
                return Ok(index);
            };
            let advice = "give the same flags to resume it, or another --name";
            return Err(Error::Conflict(format!("the run {name} already exists with a different {flags}; {advice}")));
        }
        if self.runs.len() >= MAX_RUNS {
            return Err(Error::Conflict(format!("a state folder holds at most {MAX_RUNS} runs; use another --state")));
        }
        let id = self.runs.last().map_or(1, |run| run.stored.id + 1);
        self.runs.push(Run::create(id, name, space, keep));
        Ok(self.runs.len() - 1)
    }

    /// Creates a run, or reopens it with new limits.
    pub fn submit(&mut self, request: &SubmitRequest, now: Duration) -> Result<(), Error> {
        let space = Arc::new(check_submission(request)?);
        if let Some(only) = self.audience.only_run.as_ref().filter(|&only| *only != request.name) {
            return Err(Error::Conflict(format!(
                "this search serves only {only}; use `coinperm coordinator` for several runs"
            )));
        }
        let index = self.find_or_create(&request.name, space, request.keep)?;
        let run = &mut self.runs[index];
        let record = &mut run.stored.record;
        let earlier = std::mem::replace(&mut record.limits, request.limits.unwrap_or_default());
        let limits = record.limits;
        record.set_state(RunState::Active);
        let changed_share = limits.audit.filter(|&share| Some(share) != earlier.audit);
        if let Some(share) = changed_share {
            self.ledger.redraw_audits(run.stored.id, threshold(share))?;
        }
        if changed_share.is_some() || limits.part != earlier.part || run.schedule.leases.is_empty() {
            run.reschedule(&self.ledger)?;
        }
        run.add_origins([run.stored.part().start]);
        run.deadline = None;
        run.watch_clock(now);
        Ok(())
    }

    /// Pauses, resumes or cancels a run. A complete run stays complete.
    pub fn steer(&mut self, name: &str, steering: Steering) -> Result<(), Error> {
        let index = self.index_of(name)?;
        let run = &mut self.runs[index].stored;
        run.record.set_state(match steering {
            Steering::Unspecified => return Err(Malformed::new("steering", "it is missing").into()),
            Steering::Pause => RunState::Paused,
            Steering::Resume => RunState::Active,
            Steering::Cancel => RunState::Cancelled,
        });
        if steering == Steering::Resume && run.is_out_of_time() {
            run.record.limits.time_limit_millis = None;
        }
        if steering == Steering::Resume && run.has_enough_boards() {
            run.record.limits.stop_after = None;
        }
        Ok(())
    }

    /// Does what only the passing of time calls for. Call it a few times a second.
    pub fn tick(&mut self, now: Duration) -> Result<(), Error> {
        for (name, steering) in self.ledger.take_requests()? {
            if let Err(refusal) = self.steer(&name, steering.try_into().unwrap_or_default()) {
                debug!(%refusal, "ignored a request");
            }
        }
        let expired = self.roster.expire(now);
        self.release(expired);
        let has_workers = self.roster.live() > 0;
        for run in self.runs.iter_mut().filter(|run| self.audience.serves(run)) {
            run.watch_clock(now);
            run.closed_since = if run.stored.is_open() { None } else { run.closed_since.or(Some(now)) };
            if run.closed_since.is_some_and(|since| now >= since + TIME_TO_HAND_IN) {
                while let Some(&id) = run.schedule.leases.keys().next() {
                    run.schedule.release(id, &run.stored.accounts);
                }
            }
            if run.closed_since.is_some() || !has_workers {
                run.rate = Rate::default();
            }
        }
        Ok(())
    }

    pub(crate) fn release(&mut self, leases: impl IntoIterator<Item = (u64, usize)>) {
        for (id, index) in leases {
            let run = &mut self.runs[index];
            run.schedule.release(id, &run.stored.accounts);
        }
    }

    /// What is going on.
    pub fn activity(&self, now: Duration) -> Activity {
        let served = self.runs.iter().filter(|run| self.audience.serves(run));
        Activity { runs: served.map(|run| self.run_activity(run, now)).collect(), workers: self.roster.activity(now) }
    }

    fn run_activity(&self, run: &Run, now: Duration) -> RunActivity {
        let leases = run.schedule.leases.values().map(|lease| {
            let worker = self.roster.worker(lease.process).cloned().unwrap_or_default();
            let state = match lease.purpose {
                Purpose::Fresh => "leased",
                Purpose::Reissue => "reissued",
                Purpose::Audit => "auditing",
            };
            let (start, end) = (lease.range.start.to_string(), lease.range.end().to_string());
            LeaseActivity { start, end, state: state.to_owned(), worker: worker.id, kernel: worker.kernel }
        });
        let is_running = !run.schedule.leases.is_empty() || (run.stored.is_open() && self.roster.live() > 0);
        let progress = is_running.then(|| {
            let left: BigUint =
                run.stored.accounts.gaps(&run.stored.part()).into_iter().map(|gap| gap.end - gap.start).sum();
            let rate = run.rate.shards_per_second(now);
            Progress {
                workers: self.roster.live() as u32,
                boards_per_second: rate.map(|rate| rate * run.stored.space.boards_per_shard() as f64),
                seconds_left: rate.zip(left.to_f64()).map(|(rate, left)| left / rate),
            }
        });
        RunActivity { name: run.stored.name.clone(), progress, leases: leases.collect() }
    }
}

impl Audience {
    pub(crate) fn serves(&self, run: &Run) -> bool {
        self.only_run.as_ref().is_none_or(|name| *name == run.stored.name)
    }
}
