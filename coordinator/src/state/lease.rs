//! The words of leasing: who asks, what for, and on which terms.
//!
//! A *lease* is permission for one worker process to search one range of shards.

use std::time::Duration;

use coinperm_core::ShardInterval;
use coinperm_proto::internal::{HostName, KernelName, LeaseId, ProcessId, WorkerId};

/// A worker process that asks for a lease.
#[derive(Clone, Copy, Debug)]
pub struct Applicant<'a> {
    pub worker: &'a WorkerId,
    pub host: &'a HostName,
    pub process: ProcessId,
    /// Whether there is no other worker, so that this one has to audit its own results.
    pub is_alone: bool,
    /// Whether no other host has a worker, so that this one has to audit its neighbours' results.
    pub is_on_only_host: bool,
}

/// Why shards are leased.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// They have not been leased before.
    Fresh,
    /// An earlier lease of them ended unfinished, or is taking too long.
    Reissue,
    /// They are done, and are to be computed again.
    Audit,
}

/// What a worker is told to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    pub id: LeaseId,
    pub shards: ShardInterval,
    pub purpose: Purpose,
    /// How many of the earliest perfect boards to list.
    pub keep: u64,
    /// An audit on the author's own host, and some others, must not use the kernel that computed the result.
    pub avoid_kernel: Option<KernelName>,
    /// An audit has none, since only all of it can be compared.
    pub early_stop: Option<EarlyStop>,
}

/// When a worker should cut a lease short, and hand in the start of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EarlyStop {
    pub after_time: Duration,
    pub after_boards: u64,
}
