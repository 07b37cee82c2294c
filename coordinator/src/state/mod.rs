//! What the coordinator knows, as pure logic: no disk, network, thread or clock. Time is an argument.
//!
//! A [`Run`](run::Run) is made of three parts. Its [`coverage`] says which shards are done, its [`schedule`] who
//! searches which next, and its [`audits`] which results are to be computed again.

pub mod audits;
pub mod coverage;
pub mod dispute;
pub mod early_audits;
#[cfg(test)]
pub mod examples;
pub mod latest_requests;
pub mod lease;
pub mod lease_size;
pub mod limits;
pub mod live;
pub mod overlap;
pub mod passed_audits;
pub mod precision;
pub mod provenance;
pub mod rate;
pub mod recount;
pub mod result;
pub mod run;
pub mod schedule;
pub mod source;
pub mod submission;
pub mod summary;
pub mod ticket;
pub mod turns;
pub mod workers;
