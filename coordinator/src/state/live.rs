//! What is going on right now. None of it is in the ledger, and no count depends on it.

use coinperm_core::{ShardInterval, Space};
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
    /// Over the last half minute of searching, and allowing for audits, if that is known.
    pub rate: Option<Throughput>,
    /// To the end of the run's part, at that rate.
    pub seconds_left: Option<f64>,
}

/// The work done in a second. An estimate covers no boards, so its work is counted in samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Throughput {
    Boards(f64),
    Samples(f64),
}

impl Throughput {
    pub fn in_space(space: &Space, shards_per_second: f64) -> Self {
        if space.definition().estimate {
            return Self::Samples(shards_per_second);
        }
        Self::Boards(shards_per_second * space.boards_per_shard() as f64)
    }

    /// From the two fields of a message, of which at most one is set.
    pub fn from_either(boards: Option<f64>, samples: Option<f64>) -> Option<Self> {
        samples.map(Self::Samples).or(boards.map(Self::Boards))
    }

    pub fn per_second(self) -> f64 {
        let (Self::Boards(per_second) | Self::Samples(per_second)) = self;
        per_second
    }

    pub fn boards(self) -> Option<f64> {
        if let Self::Boards(per_second) = self { Some(per_second) } else { None }
    }

    pub fn samples(self) -> Option<f64> {
        if let Self::Samples(per_second) = self { Some(per_second) } else { None }
    }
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
    pub rate: Throughput,
}
