//! The real binary, end to end. Every server binds to loopback, and every process is ended by the test that began it.

mod access;
mod boards;
mod cluster;
mod dashboard;
mod expected;
mod fake_worker;
mod merge;
mod open_ended;
mod sandbox;
mod state;
mod usage;
mod wrong_results;
