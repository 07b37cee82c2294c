//! The runs of a folder that this process owns, kept in step with its ledger.
//!
//! `state` decides, and `ledger` stores. This joins the two, for the coordinator and for a merge.

mod disputes;
mod run_writer;
mod runs;

pub use disputes::{apply_verdict, earliest_dispute};
pub use runs::{Store, pass_over_damaged_run};
