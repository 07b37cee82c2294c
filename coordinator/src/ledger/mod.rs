//! The state folder, and the SQLite file in it that holds everything that counts. All SQL is in this module.
//!
//! `schema.sql` has the tables, `proto/coinperm/ledger/v1/ledger.proto` the records in them, and `docs/state.md` the
//! rest of the format.

mod activity;
mod archive;
mod commit_mark;
mod connect;
mod damaged_runs;
mod database;
mod deletion;
mod file_state;
mod file_system;
mod folder;
mod handle;
mod locks;
mod migration;
mod own_files;
mod owning;
mod raw;
mod reading;
mod records;
mod requests;
mod result_row;
mod results;
mod row;
mod runs;
mod salvage;
mod shut_out;
mod spaces;
mod stale_log;

pub use activity::{Activity, LeaseActivity, RunActivity, WorkerActivity};
pub use archive::{
    ArchiveContents, ArchiveWriter, MOST_HEADER_BYTES, archive_of_records, begins_as_archive, records_of_archive,
};
pub use database::Snapshot;
pub use folder::{ALLOW_NETWORK_STATE, Folder, Lock};
pub use handle::Ledger;
pub use own_files::check_replaceable;
pub use results::{ResultsTable, Rows};
