//! Released items that have been replaced. They keep working, as thin wrappers, and nothing of ours uses them.

#![allow(deprecated, reason = "these are the deprecated items")]

use std::sync::Arc;
use std::time::Duration;

use coinperm_core::{Findings, Kernel, ShardInterval, ShardRange, Space};
use coinperm_proto::internal::{Release, transcode};
use coinperm_proto::v1::{ExchangeRequest, ExchangeResponse, Lease, LeaseResult, Worker};
use rayon::ThreadPool;
use tonic::Status;

use crate::error::WorkError;
use crate::job::search_on_pool;
use crate::protocol::Protocol;
use crate::settings::Settings;
use crate::work_loop;

/// Works for the coordinator behind `exchange`, until `stop` resolves or there is a reason to leave.
///
/// The frozen messages cannot name a numbering, so it is leased only runs of numbering 1.
pub async fn work(
    settings: Settings,
    mut exchange: impl AsyncFnMut(ExchangeRequest) -> Result<ExchangeResponse, Status>,
    stop: impl Future<Output = ()>,
) -> Result<(), WorkError> {
    let in_frozen_messages = async move |request| {
        let reply = exchange(transcode(&request)).await?;
        Ok(transcode(&reply))
    };
    work_loop::work(settings, &Release::of_the_libraries(), in_frozen_messages, stop).await
}

/// Searches all of `range` on the threads of `pool`, and waits for it.
///
/// # Panics
/// If the range reaches past the end of the space, where shards would count twice.
#[deprecated(note = "this crate serves the coinperm binary; search with `coinperm-core`")]
pub fn search_in_parallel(
    pool: &ThreadPool,
    space: &Arc<Space>,
    range: &ShardRange,
    keep: u64,
    kernel: Kernel,
) -> Findings {
    match search_on_pool(pool, space, &ShardInterval::from(range), keep, kernel) {
        Ok(findings) => findings,
        Err(refusal) => panic!("{refusal}"),
    }
}

/// A worker's side of the protocol. Times are on a monotonic clock.
#[deprecated(note = "this crate serves the coinperm binary; speak the gRPC contract of `coinperm-proto`")]
#[derive(Debug)]
pub struct Shift(Protocol);

/// What a reply asks of the pool.
#[deprecated(note = "this crate serves the coinperm binary; speak the gRPC contract of `coinperm-proto`")]
#[derive(Debug, Default)]
pub struct Orders {
    /// Leases to search.
    pub start: Vec<Lease>,
    /// The ids of leases to stop early.
    pub stop: Vec<u64>,
}

impl Shift {
    /// A worker that holds nothing, and is due to call.
    pub fn new(worker: Worker) -> Self {
        Self(Protocol::new(transcode(&worker)))
    }

    /// When the next request should be sent.
    pub fn due(&self) -> Duration {
        self.0.next_call_at()
    }

    /// The next request.
    pub fn request(&mut self) -> ExchangeRequest {
        transcode(&self.0.request())
    }

    /// The latest request got this reply.
    pub fn answered(&mut self, reply: ExchangeResponse, now: Duration) -> Orders {
        let actions = self.0.on_reply(transcode(&reply), now);
        let start = actions.start.iter().map(transcode).collect();
        Orders { start, stop: actions.stop.iter().map(|id| id.number()).collect() }
    }

    /// The latest request got no reply.
    pub fn failed(&mut self, now: Duration) {
        self.0.on_failure(now);
    }

    /// The pool is done with a lease.
    pub fn finished(&mut self, result: LeaseResult) {
        self.0.on_search_ended(transcode(&result));
    }

    /// Asks for no more work.
    pub fn leave(&mut self) {
        self.0.leave();
    }

    /// Whether any lease is still being searched.
    pub fn is_busy(&self) -> bool {
        self.0.is_busy()
    }
}
