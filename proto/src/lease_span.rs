//! The span in which everything about one lease is logged.

use coinperm_core::ShardInterval;
use tracing::{Span, debug_span};

use crate::ids::{LeaseId, RunName, WorkerId};

/// The coordinator and the worker both use this, so that one search of their logs follows a lease there and back.
pub fn lease_span(id: LeaseId, run: &RunName, shards: &ShardInterval, worker: &WorkerId) -> Span {
    debug_span!("lease", lease = id.number(), %run, %shards, %worker)
}
