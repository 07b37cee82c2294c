//! Every run of one folder, and the workers that are shut out of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use coinperm_core::{BigUint, Space};
use coinperm_proto::internal::{RunName, WorkerId};
use tracing::{error, warn};

use super::run_writer::RunWriter;
use crate::error::{Conflict, Error};
use crate::ledger::{Folder, Ledger, Lock};
use crate::state::coverage::Coverage;
use crate::state::limits::Keep;
use crate::state::run::Run;
use crate::state::summary::{LoadedRun, RunId, RunIdentity, RunRecord};

/// Each run is held in memory, and each call looks at all of them.
const MAX_RUNS: usize = 1000;

/// A run, and what of it the ledger does not have yet.
#[derive(Debug)]
struct Entry {
    run: Run,
    /// The record that the ledger has. A new run has none there.
    saved_record: Option<RunRecord>,
    unsaved_intervals: BTreeSet<BigUint>,
}

/// A run that fails its checks. It is not served, and keeps its name and its id.
#[derive(Debug)]
struct DamagedRun {
    name: String,
    fault: String,
}

impl DamagedRun {
    fn refusal(&self) -> Error {
        Error::DamagedRun { name: self.name.clone(), fault: self.fault.clone() }
    }
}

/// The runs of a folder that this process owns. No change is durable until [`commit`](Self::commit).
///
/// An id stays valid until its run is [deleted](Self::delete), and this never gives it to another run.
#[derive(Debug)]
pub struct Store {
    ledger: Ledger,
    runs: BTreeMap<RunId, Entry>,
    /// The greatest id of a run that this has deleted.
    last_deleted: Option<RunId>,
    /// One that was found to be damaged after it was loaded is in `runs` too, for the leases that it has out.
    damaged: BTreeMap<RunId, DamagedRun>,
    /// By worker, the reason.
    shut_out: BTreeMap<WorkerId, String>,
    /// After the ledger, so that it is released last.
    lock: Option<Lock>,
}

impl Store {
    /// Takes ownership of `folder`, and creates it if need be.
    pub fn open(folder: &Folder) -> Result<Self, Error> {
        let (ledger, lock) = Ledger::open_as_owner(folder)?;
        Self::load(ledger, Some(lock))
    }

    pub fn in_memory(secret: &[u8]) -> Result<Self, Error> {
        Self::load(Ledger::in_memory(secret)?, None)
    }

    /// Forgets everything that is not committed.
    pub fn reload(self) -> Result<Self, Error> {
        self.ledger.roll_back();
        Self::load(self.ledger, self.lock)
    }

    fn load(ledger: Ledger, lock: Option<Lock>) -> Result<Self, Error> {
        let shut_out = ledger.shut_out().all()?;
        let mut store =
            Self { ledger, runs: BTreeMap::new(), damaged: BTreeMap::new(), last_deleted: None, shut_out, lock };
        for (id, name) in store.ledger.damaged_runs().ids_and_names()? {
            match load_entry(&store.ledger, &name) {
                Ok(entry) => {
                    store.runs.insert(id, entry);
                }
                Err(Error::Damaged(fault)) => store.stop_serving(id, name, fault),
                Err(Error::UnknownRun { .. }) => store.stop_serving(id, name, "its name is damaged".to_owned()),
                Err(other) => return Err(other),
            }
        }
        Ok(store)
    }

    fn stop_serving(&mut self, id: RunId, name: String, fault: String) {
        warn!(run = name, fault, "a run is damaged, and is not served");
        self.damaged.insert(id, DamagedRun { name, fault });
    }

    /// Changes a run's results. If they prove to be damaged, that run alone is refused from then on.
    pub fn change<Output>(
        &mut self,
        id: RunId,
        change: impl FnOnce(&mut RunWriter) -> Result<Output, Error>,
    ) -> Result<Output, Error> {
        let outcome = change(&mut self.writer(id));
        self.confine_damage(id, outcome)
    }

    /// Turns damage that was met in one run's results into a refusal of that run, so that the others go on.
    pub fn confine_damage<Output>(&mut self, id: RunId, outcome: Result<Output, Error>) -> Result<Output, Error> {
        let Err(Error::Damaged(fault)) = outcome else {
            return outcome;
        };
        // The change is half made. With no totals the run gives no count, to a reader or after a restart.
        self.ledger.damaged_runs().discard_totals(id)?;
        let name = self.run(id).summary().name().to_string();
        self.stop_serving(id, name, fault);
        Err(self.damaged[&id].refusal())
    }

    /// Makes everything so far durable, all or nothing.
    pub fn commit(&mut self) -> Result<(), Error> {
        let table = self.ledger.runs();
        for (id, entry) in &mut self.runs {
            if self.damaged.contains_key(id) {
                continue;
            }
            let summary = entry.run.summary();
            let has_new_record = entry.saved_record.as_ref() != Some(summary.record());
            if has_new_record || !entry.unsaved_intervals.is_empty() {
                table.save(summary)?;
                entry.saved_record = Some(summary.record().clone());
            }
            for start in std::mem::take(&mut entry.unsaved_intervals) {
                table.save_interval(summary, &start)?;
            }
        }
        self.ledger.commit()
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub fn ledger_mut(&mut self) -> &mut Ledger {
        &mut self.ledger
    }

    /// The runs that are not known to be damaged, oldest first.
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        let sound = self.runs.iter().filter(|(id, _)| !self.damaged.contains_key(id));
        sound.map(|(_, entry)| &entry.run)
    }

    pub fn run(&self, id: RunId) -> &Run {
        &self.runs[&id].run
    }

    /// For the changes that touch no result: to its leases, limits and state.
    pub fn run_mut(&mut self, id: RunId) -> &mut Run {
        &mut self.runs.get_mut(&id).expect("the run has not been deleted").run
    }

    /// For the changes to its results.
    pub fn writer(&mut self, id: RunId) -> RunWriter<'_> {
        let entry = self.runs.get_mut(&id).expect("the run has not been deleted");
        RunWriter::new(&mut entry.run, self.ledger.results(id), &mut entry.unsaved_intervals, &self.shut_out)
    }

    pub fn find(&self, name: &str) -> Result<RunId, Error> {
        if let Some(run) = self.runs().find(|run| run.summary().name().as_str() == name) {
            return Ok(run.summary().id());
        }
        if let Some(damaged) = self.damaged.values().find(|damaged| damaged.name == name) {
            return Err(damaged.refusal());
        }
        let known = self.runs().map(|run| run.summary().name().as_str());
        Err(Error::unknown_run(name, known))
    }

    /// The run with this name, which is created if need be, and refused if it is another run.
    pub fn find_or_create(&mut self, name: &RunName, space: &Arc<Space>, keep: Keep) -> Result<RunId, Error> {
        let id = match self.find(name.as_str()) {
            Err(Error::UnknownRun { .. }) => return self.create(name, space, keep),
            found => found?,
        };
        let settings = self.run(id).summary().differences(space, keep);
        if !settings.is_empty() {
            return Err(Conflict::DifferentRun { name: name.clone(), settings }.into());
        }
        Ok(id)
    }

    fn create(&mut self, name: &RunName, space: &Arc<Space>, keep: Keep) -> Result<RunId, Error> {
        if self.runs.len() >= MAX_RUNS {
            return Err(Conflict::TooManyRuns(MAX_RUNS).into());
        }
        let last_id = self.runs.keys().next_back().copied().max(self.last_deleted);
        let mut id = last_id.map_or(RunId::FIRST, RunId::next);
        while self.ledger.damaged_runs().is_in_use(id)? {
            id = id.next();
        }
        let identity = RunIdentity { id, name: name.clone(), space: Arc::clone(space), keep };
        let run = Run::new(LoadedRun { identity, record: RunRecord::default(), coverage: Coverage::default() });
        self.runs.insert(id, Entry { run, saved_record: None, unsaved_intervals: BTreeSet::new() });
        Ok(id)
    }

    /// Removes a run for good, and commits. Gives its id.
    pub fn delete(&mut self, name: &str) -> Result<Option<RunId>, Error> {
        // The deletion gets a transaction of its own, so that a damaged page fails nothing else.
        self.commit()?;
        self.ledger.check_has_run(name)?;
        match self.ledger.deletions().delete(name) {
            Err(Error::Damaged(fault)) => {
                self.ledger.roll_back();
                return Err(Conflict::TooDamagedToDelete { name: name.to_owned(), fault }.into());
            }
            outcome => outcome?,
        }
        self.ledger.commit()?;
        if let Err(cause) = self.ledger.deletions().shrink_file() {
            warn!(%cause, "the deleted run's disk space stays in the ledger, for later results");
        }

        let damaged_id = self.damaged.iter().find(|(_, damaged)| damaged.name == name).map(|(&id, _)| id);
        let Some(id) = damaged_id.or(self.find(name).ok()) else {
            return Ok(None);
        };
        self.runs.remove(&id);
        self.damaged.remove(&id);
        self.last_deleted = self.last_deleted.max(Some(id));
        Ok(Some(id))
    }

    /// Why a worker is shut out, if it is.
    pub fn why_shut_out(&self, worker: &WorkerId) -> Option<&str> {
        self.shut_out.get(worker).map(String::as_str)
    }

    /// Refuses a worker from now on, and withdraws all that it contributed to any run.
    pub fn shut_out(&mut self, worker: &WorkerId, reason: &str) -> Result<(), Error> {
        if self.shut_out.contains_key(worker) {
            return Ok(());
        }
        error!(%worker, reason, "a worker is shut out, and all its results are withdrawn");
        self.shut_out.insert(worker.clone(), reason.to_owned());
        self.ledger.shut_out().add(worker, reason)?;
        // Nothing can be withdrawn from a damaged run, and a reader might not notice its damage.
        for &id in self.damaged.keys() {
            self.ledger.damaged_runs().discard_totals(id)?;
        }
        let ids: Vec<RunId> = self.runs().map(|run| run.summary().id()).collect();
        for id in ids {
            pass_over_damaged_run(self.change(id, |writer| writer.withdraw(worker)))?;
        }
        Ok(())
    }
}

/// For work that no caller asked of this run: if it has proved to be damaged, the others go on.
pub fn pass_over_damaged_run<Output: Default>(outcome: Result<Output, Error>) -> Result<Output, Error> {
    match outcome {
        Err(Error::DamagedRun { .. }) => Ok(Output::default()),
        outcome => outcome,
    }
}

fn load_entry(ledger: &Ledger, name: &str) -> Result<Entry, Error> {
    let loaded = ledger.runs().load(name)?;
    let saved_record = loaded.record.clone();
    let results = ledger.results(loaded.identity.id);

    let mut run = Run::new(loaded);
    run.change_audits(|audits| results.for_each_in_audit(|result| audits.recall(&result)))?;
    if run.audits().counts() != saved_record.audits {
        return Err(Error::damaged_run(run.summary().name(), "some audits are missing"));
    }
    Ok(Entry { run, saved_record: Some(saved_record), unsaved_intervals: BTreeSet::new() })
}
