//! What is going on right now. None of it is in the ledger, and no count depends on it.

use coinperm_proto::v1::Progress;
use prost::Message;

/// A coordinator's live state, as of its last tick.
#[derive(Clone, PartialEq, Message)]
pub struct Activity {
    /// The runs that it serves.
    #[prost(message, repeated, tag = "1")]
    pub runs: Vec<RunActivity>,
    /// The workers that it has heard from lately.
    #[prost(message, repeated, tag = "2")]
    pub workers: Vec<WorkerActivity>,
}

/// One run's live state.
#[derive(Clone, PartialEq, Message)]
pub struct RunActivity {
    /// The run's name.
    #[prost(string, tag = "1")]
    pub name: String,
    /// Set while workers are on it.
    #[prost(message, optional, tag = "2")]
    pub progress: Option<Progress>,
    /// Its leases, oldest first.
    #[prost(message, repeated, tag = "3")]
    pub leases: Vec<LeaseActivity>,
}

/// A lease that is out.
#[derive(Clone, PartialEq, Message)]
pub struct LeaseActivity {
    /// The first shard's number, in decimal.
    #[prost(string, tag = "1")]
    pub start: String,
    /// The number after the last shard's.
    #[prost(string, tag = "2")]
    pub end: String,
    /// `leased`, `reissued` or `auditing`.
    #[prost(string, tag = "3")]
    pub state: String,
    /// The holder's id.
    #[prost(string, tag = "4")]
    pub worker: String,
    /// The holder's kernel.
    #[prost(string, tag = "5")]
    pub kernel: String,
}

/// A worker process.
#[derive(Clone, PartialEq, Message)]
pub struct WorkerActivity {
    /// Its id.
    #[prost(string, tag = "1")]
    pub id: String,
    /// Its kernel.
    #[prost(string, tag = "2")]
    pub kernel: String,
    /// Its threads.
    #[prost(uint32, tag = "3")]
    pub threads: u32,
    /// The run of its latest result, and its rate there.
    #[prost(string, tag = "4")]
    pub run: String,
    /// Unset before its earliest result.
    #[prost(double, optional, tag = "5")]
    pub boards_per_second: Option<f64>,
    /// The time since it last called.
    #[prost(double, tag = "6")]
    pub silent_seconds: f64,
    /// Whether it has been silent so long that its leases were taken back.
    #[prost(bool, tag = "7")]
    pub is_lost: bool,
}

impl Activity {
    /// The live state of the run with this name.
    pub fn run(&self, name: &str) -> Option<&RunActivity> {
        self.runs.iter().find(|run| run.name == name)
    }
}
