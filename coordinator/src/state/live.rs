//! What is going on right now. None of it is in the ledger, and no count depends on it.

use coinperm_core::ShardInterval;
use coinperm_proto::internal::{KernelName, RunName, WorkerId};

use super::lease::Purpose;

/// What a coordinator was doing at its last tick. It is a little older than the ledger.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LiveState {
    /// The runs that it serves.
    pub runs: Vec<LiveRun>,
    /// The worker processes that have called lately.
    pub workers: Vec<LiveWorker>,
}

impl LiveState {
    pub fn run(&self, name: &RunName) -> Option<&LiveRun> {
        self.runs.iter().find(|run| run.name == *name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct LiveRun {
    pub name: RunName,
    /// Set while workers are on it.
    pub progress: Option<Progress>,
    /// Oldest first.
    pub leases: Vec<LiveLease>,
}

/// How fast a run is going.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The worker processes in contact.
    pub workers: u32,
    /// Over the last half minute, if that is known.
    pub boards_per_second: Option<f64>,
    /// To the end of the run's part, at that rate.
    pub seconds_left: Option<f64>,
}

/// A lease that is out.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveLease {
    pub shards: ShardInterval,
    pub purpose: Purpose,
    pub worker: WorkerId,
    pub kernel: KernelName,
}

/// A worker process.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveWorker {
    pub id: WorkerId,
    pub kernel: KernelName,
    pub threads: u32,
    /// Unknown before its first result.
    pub speed: Option<Speed>,
    /// The time since it last called.
    pub silent_seconds: f64,
    /// Whether it has been silent so long that its leases were taken back, or is outdated.
    pub is_lost: bool,
    /// Whether it was turned away, since it knows the numbering of no run that has work left.
    pub is_outdated: bool,
}

/// How fast a worker searched its latest lease.
#[derive(Clone, Debug, PartialEq)]
pub struct Speed {
    pub run: RunName,
    pub boards_per_second: f64,
}
