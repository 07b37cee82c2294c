//! The coinperm coordinator: leases shards, checks results, and keeps the accounts in a state folder.
//!
//! [`Coordinator`] is synchronous and takes the time as an argument. [`Desk`] runs it on a thread, and [`serve`] puts
//! that behind gRPC. Anything that only reads goes straight to a [`Ledger`].
//!
//! These items serve the `coinperm` binary, which pins their version.

mod accounts;
mod activity;
mod audit;
mod coordinator;
mod credentials;
mod desk;
mod error;
mod exchange;
mod folder;
mod forecast;
mod ledger;
mod merge;
mod pace;
mod report;
mod roster;
mod run;
mod schedule;
mod service;
mod verify;

pub use activity::{Activity, LeaseActivity, RunActivity, WorkerActivity};
pub use audit::Dispute;
pub use coordinator::{Audience, Coordinator};
pub use credentials::{Certificate, Role, Tokens, write_private};
pub use desk::{Desk, DeskThread};
pub use error::Error;
pub use folder::Folder;
pub use ledger::Ledger;
pub use merge::{MergeOptions, merge};
pub use report::RunView;
pub use run::check_submission;
pub use service::{serve, server};
pub use verify::{RangeCheck, Recompute, Verification};
