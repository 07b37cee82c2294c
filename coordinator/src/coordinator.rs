//! Answers workers and users. It has no network, thread or clock: times are arguments, on any monotonic clock.
//!
//! Nothing here is durable until [`commit`](Coordinator::commit), so no reply may leave before that.

mod exchange;

use std::time::Duration;

use coinperm_core::Numbering;
use coinperm_proto::internal::{LeaseId, RunName, v1};
use tracing::{debug, info, warn};

use crate::error::{Conflict, Error};
use crate::ledger::{Folder, Ledger};
use crate::run_log::RunLog;
use crate::state::dispute::{Dispute, Verdict};
use crate::state::live::{LiveLease, LiveRun, LiveState};
use crate::state::provenance::Date;
use crate::state::submission::Submission;
use crate::state::summary::{RunId, Steering};
use crate::state::ticket::TicketKey;
use crate::state::turns::Turns;
use crate::state::workers::Workers;
use crate::store::{Store, apply_verdict, earliest_dispute, pass_over_damaged_run};

/// What a coordinator serves, and to whom.
#[derive(Clone, Debug, Default)]
pub struct ServingOptions {
    /// Lease only the run of this name.
    pub only_run: Option<RunName>,
    /// Whether the one worker is in this process, so that no other is worth waiting for.
    pub has_only_own_worker: bool,
}

/// The owner of one state folder. Its methods here are of four kinds: its life, users' calls, time, and disputes.
/// Workers' calls are in the module `exchange`.
#[derive(Debug)]
pub struct Coordinator {
    store: Store,
    run_log: RunLog,
    workers: Workers,
    options: ServingOptions,
    ticket_key: TicketKey,
    next_lease: LeaseId,
    turns: Turns,
    date: Option<Date>,
}

/// Its life.
impl Coordinator {
    /// Takes ownership of `folder`, and creates it if need be.
    pub fn open(folder: &Folder, options: ServingOptions) -> Result<Self, Error> {
        Self::new(Store::open(folder)?, options)
    }

    /// A coordinator whose ledger is in memory, for simulations. `seed` decides which ranges are audited.
    pub fn in_memory(seed: u64) -> Result<Self, Error> {
        Self::new(Store::in_memory(&seed.to_be_bytes())?, ServingOptions::default())
    }

    /// Forgets everything that is not committed, as a crash and a restart would.
    pub fn restart(self) -> Result<Self, Error> {
        Self::new(self.store.reload()?, self.options)
    }

    fn new(store: Store, options: ServingOptions) -> Result<Self, Error> {
        let (ticket_key, next_lease) = store.ledger().begin_leasing()?;
        let run_log = RunLog::new(store.runs());
        Ok(Self {
            store,
            run_log,
            workers: Workers::default(),
            options,
            ticket_key,
            next_lease,
            turns: Turns::default(),
            date: None,
        })
    }

    /// The ledger, for reading after a commit.
    pub fn ledger(&self) -> &Ledger {
        self.store.ledger()
    }

    /// The connection to the ledger, for tests that have SQLite fail or change its rows.
    pub fn connection(&mut self) -> &mut rusqlite::Connection {
        self.store.ledger_mut().connection()
    }

    /// Makes everything so far durable, all or nothing.
    pub fn commit(&mut self) -> Result<(), Error> {
        self.store.commit()?;
        self.run_log.log_changes(self.store.runs());
        Ok(())
    }

    /// Whether the last commit created, steered, ended or reopened a run, so that an earlier live state would mislead.
    pub fn has_last_commit_changed_a_run(&self) -> bool {
        self.run_log.has_last_commit_changed_a_run()
    }

    fn serves(&self, name: &RunName) -> bool {
        self.options.only_run.as_ref().is_none_or(|only| only == name)
    }

    fn numbering_of(&self, id: RunId) -> Numbering {
        self.store.run(id).summary().space().numbering()
    }

    /// Oldest first.
    fn served_runs(&self) -> Vec<RunId> {
        let summaries = self.store.runs().map(|run| run.summary());
        summaries.filter(|run| self.serves(run.name())).map(|run| run.id()).collect()
    }
}

/// Users' calls.
impl Coordinator {
    /// Creates a run, or reopens it with new limits.
    pub fn submit(&mut self, submission: &Submission, now: Duration) -> Result<(), Error> {
        if let Some(only) = &self.options.only_run
            && only != submission.name()
        {
            return Err(Conflict::ServesOnly(only.clone()).into());
        }
        let id = self.find_or_create(submission)?;
        if !self.options.has_only_own_worker {
            self.run_log.note_submission(id);
        }
        let is_share_new = self.store.run_mut(id).reopen(submission.limits(), now);
        if let Some(share) = submission.limits().audit_share {
            self.store.change(id, |writer| writer.raise_audits_to(share))?;
            if is_share_new {
                self.store.change(id, |writer| writer.lower_audits_to(share))?;
            }
        }
        Ok(())
    }

    /// A new run takes the submission's numbering, but a stored one keeps its own unless the user chose another.
    fn find_or_create(&mut self, submission: &Submission) -> Result<RunId, Error> {
        let name = submission.name();
        if submission.chosen_numbering().is_none()
            && let Ok(id) = self.store.find(name.as_str())
        {
            let mut settings = self.store.run(id).summary().differences(submission.space(), submission.keep());
            settings.retain(|&setting| setting != "numbering");
            if !settings.is_empty() {
                return Err(Conflict::DifferentRun { name: name.clone(), settings }.into());
            }
            return Ok(id);
        }
        self.store.find_or_create(name, submission.space(), submission.keep())
    }

    /// Pauses, resumes or cancels a run. A complete run stays complete.
    pub fn steer(&mut self, name: &str, steering: Steering) -> Result<(), Error> {
        let id = self.store.find(name)?;
        self.store.run_mut(id).steer(steering);
        Ok(())
    }

    /// Removes a run with all its results, even a damaged one. Unlike other calls, it commits.
    pub fn delete(&mut self, name: &str) -> Result<(), Error> {
        if let Some(id) = self.store.delete(name)? {
            self.workers.forget_run(id);
            self.turns.forget(id);
        }
        info!(run = %name, "deleted the run");
        Ok(())
    }

    /// What is going on.
    pub fn live_state(&self, now: Duration) -> LiveState {
        let runs = self.served_runs().into_iter().map(|id| self.live_run(id, now)).collect();
        LiveState { runs, workers: self.workers.live_state(now) }
    }

    fn live_run(&self, id: RunId, now: Duration) -> LiveRun {
        let run = self.store.run(id);
        let mut leases = Vec::new();
        for (_, assignment) in run.leases() {
            if let Some(holder) = self.workers.caller(assignment.process) {
                leases.push(LiveLease {
                    shards: assignment.shards.clone(),
                    purpose: assignment.purpose,
                    worker: holder.id.clone(),
                    kernel: holder.kernel.clone(),
                });
            }
        }
        let progress = run.progress(self.workers.in_contact(self.numbering_of(id)), now);
        LiveRun { name: run.summary().name().clone(), progress, leases }
    }
}

/// Time.
impl Coordinator {
    /// Does what only the passing of time calls for. Call it a few times a second.
    pub fn tick(&mut self, now: Duration) -> Result<(), Error> {
        self.delete_as_requested()?;
        for request in self.ledger().requests().take_all()? {
            if let Err(refusal) = self.obey(&request) {
                debug!(%refusal, "ignored a request");
            }
        }
        for loss in self.workers.expire(now) {
            warn!(worker = %loss.worker, "a worker has gone silent; its shards will be handed out again");
            self.end_leases(&loss.worker, loss.leases);
        }
        for id in self.served_runs() {
            let workers = self.workers.in_contact(self.numbering_of(id));
            self.store.run_mut(id).tick(workers, now);
        }
        Ok(())
    }

    fn delete_as_requested(&mut self) -> Result<(), Error> {
        for name in self.ledger().deletions().requested()? {
            match self.delete(&name) {
                Err(refusal) if refusal.is_refusal() => {
                    warn!(%refusal, "could not delete a run");
                    self.ledger().deletions().drop_request(&name)?;
                }
                outcome => outcome?,
            }
        }
        Ok(())
    }

    fn obey(&mut self, request: &v1::SteerRequest) -> Result<(), Error> {
        let steering = Steering::try_from(request.steering())?;
        self.steer(&request.name, steering)
    }

    /// Sets the date that results are stored with from now on.
    pub fn set_date(&mut self, date: Date) {
        self.date = Some(date);
    }
}

/// Disputes.
impl Coordinator {
    /// A dispute that has not been judged, if there is one.
    pub fn dispute(&self) -> Result<Option<Dispute>, Error> {
        for id in self.served_runs() {
            match earliest_dispute(&self.store, id) {
                // Its run stays incomplete, and `verify` names the damage.
                Ok(None) | Err(Error::Damaged(_)) => {}
                found => return found,
            }
        }
        Ok(None)
    }

    /// Shuts out whoever the verdict finds wrong. If it is unsettled, this stops the run.
    pub fn settle(&mut self, dispute: &Dispute, verdict: &Verdict) -> Result<(), Error> {
        for (worker, reason) in pass_over_damaged_run(apply_verdict(&mut self.store, dispute, verdict))? {
            self.shut_out(&worker, &reason)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
