//! The worker processes that have called lately. Pure logic, with time as an argument.

use std::collections::BTreeMap;
use std::time::Duration;

use coinperm_proto::v1::Worker;

use crate::WorkerActivity;

/// A process that is silent for this long loses its leases.
const LEASE_LIFETIME: Duration = Duration::from_secs(10);
/// It stays on the list this long, so that a user can see that it is gone.
const MEMORY: Duration = Duration::from_secs(600);
/// Past this many processes, the lost ones are forgotten at once.
const CROWD: usize = 10_000;

#[derive(Debug)]
pub(crate) struct Process {
    pub worker: Worker,
    pub joined: Duration,
    heard: Duration,
    is_lost: bool,
    /// Each lease's id, and the index of its run.
    pub leases: Vec<(u64, usize)>,
    /// By the index of a run, the size of its next lease.
    pub next_count: BTreeMap<usize, u64>,
    /// The run of its latest result, and the boards per second there.
    pub rate: Option<(String, f64)>,
}

#[derive(Debug, Default)]
pub(crate) struct Roster {
    processes: BTreeMap<u64, Process>,
    live: usize,
    /// The last two different workers to ask for a lease, the later one last.
    askers: [Option<(String, Duration)>; 2],
}

impl Roster {
    /// Notes a call, which renews the caller's leases.
    pub fn hear(&mut self, worker: &Worker, now: Duration) -> &mut Process {
        let process = self.processes.entry(worker.process).or_insert_with(|| Process {
            worker: worker.clone(),
            joined: now,
            heard: now,
            is_lost: true,
            leases: Vec::new(),
            next_count: BTreeMap::new(),
            rate: None,
        });
        self.live += usize::from(std::mem::take(&mut process.is_lost));
        process.heard = now;
        process
    }

    pub fn note_asking(&mut self, id: &str, now: Duration) {
        if self.askers[1].as_ref().is_some_and(|(latest, _)| latest != id) {
            self.askers.swap(0, 1);
        }
        self.askers[1] = Some((id.to_owned(), now));
    }

    /// Whether a worker other than the latest one has lately shown that it takes leases.
    pub fn has_other_asker(&self, now: Duration) -> bool {
        self.askers[0].as_ref().is_some_and(|&(_, asked)| now < asked + LEASE_LIFETIME)
    }

    /// Whether two different workers have ever asked.
    pub fn has_seen_several(&self) -> bool {
        self.askers[0].is_some()
    }

    pub fn live(&self) -> usize {
        self.live
    }

    pub fn worker(&self, process: u64) -> Option<&Worker> {
        self.processes.get(&process).map(|process| &process.worker)
    }

    /// Forgets the processes that match. Gives their leases.
    pub fn dismiss(&mut self, matches: impl Fn(&Worker) -> bool) -> Vec<(u64, usize)> {
        let dismissed: Vec<_> = self.processes.extract_if(.., |_, process| matches(&process.worker)).collect();
        self.live -= dismissed.iter().filter(|(_, process)| !process.is_lost).count();
        dismissed.into_iter().flat_map(|(_, process)| process.leases).collect()
    }

    /// Marks the silent processes as lost. Gives their leases.
    pub fn expire(&mut self, now: Duration) -> Vec<(u64, usize)> {
        let (mut leases, is_crowded) = (Vec::new(), self.processes.len() > CROWD);
        self.processes.retain(|_, process| {
            if !process.is_lost && now >= process.heard + LEASE_LIFETIME {
                tracing::warn!("worker {} has gone silent; its shards will be leased again", process.worker.id);
                process.is_lost = true;
                self.live -= 1;
                leases.append(&mut process.leases);
            }
            !process.is_lost || (!is_crowded && now < process.heard + MEMORY)
        });
        leases
    }

    pub fn activity(&self, now: Duration) -> Vec<WorkerActivity> {
        let describe = |process: &Process| WorkerActivity {
            id: process.worker.id.clone(),
            kernel: process.worker.kernel.clone(),
            threads: process.worker.threads,
            run: process.rate.as_ref().map(|(run, _)| run.clone()).unwrap_or_default(),
            boards_per_second: process.rate.as_ref().map(|&(_, rate)| rate),
            silent_seconds: now.saturating_sub(process.heard).as_secs_f64(),
            is_lost: process.is_lost,
        };
        let mut workers: Vec<_> = self.processes.values().map(describe).collect();
        workers.sort_by(|one, other| (one.is_lost, &one.id).cmp(&(other.is_lost, &other.id)));
        workers
    }
}
