//! The state folder, and the SQLite file in it that holds everything that counts. All SQL is in this module.
//!
//! `schema.sql` has the tables, `proto/coinperm/ledger/v1/ledger.proto` the records in them, and `docs/state.md` the
//! rest of the format.

mod activity;
mod database;
mod deletion;
mod folder;
mod handle;
mod requests;
mod results;
mod row;
mod runs;
mod shut_out;
mod spaces;

pub use activity::{Activity, LeaseActivity, RunActivity, WorkerActivity};
pub use database::Snapshot;
pub use folder::{Folder, Lock};
pub use handle::Ledger;
pub use results::ResultsTable;
