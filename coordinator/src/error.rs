//! What can go wrong in the coordinator.
//!
//! A message gives the cause alone. What to do about it depends on who asked, so the command line and the gRPC edge
//! each add their own advice.

use std::io;
use std::path::PathBuf;

use coinperm_core::{BigUint, Imbalance, ShardInterval};
use coinperm_proto::Malformed;
use coinperm_proto::internal::RunName;
use rusqlite::ErrorCode;

const MAX_RUNS_NAMED: usize = 20;
const MAX_NAME_CHARACTERS: usize = 200;

/// A refused request, or a failure of the state folder.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A request is not well formed.
    #[error(transparent)]
    Malformed(#[from] Malformed),
    /// No run has this name.
    #[error("there is no run named {name:?}; {known}")]
    UnknownRun {
        /// The name asked for.
        name: String,
        /// What there is instead.
        known: String,
    },
    /// What the deprecated calls give in place of [`Refused`](Self::Refused).
    #[error("{0}")]
    Conflict(String),
    /// A worker speaks another protocol, or numbers its shards differently.
    #[error("the worker has {what} version {worker}, but the coordinator has {coordinator}; use one release on both")]
    Version {
        /// Which version differs.
        what: &'static str,
        /// The worker's.
        worker: u32,
        /// The coordinator's.
        coordinator: u32,
    },
    /// A worker was caught computing wrongly.
    #[error("worker {worker} is shut out, because {reason}")]
    ShutOut {
        /// Its id.
        worker: String,
        /// What it did.
        reason: String,
    },
    /// The folder holds no ledger.
    #[error("{} is not a state folder", .0.display())]
    NoState(PathBuf),
    /// Another process owns the folder.
    #[error("another coinperm process is using {}", .0.display())]
    Owned(PathBuf),
    /// A later release wrote the folder.
    #[error("the state folder has format {found}, but this release reads up to {known}; upgrade coinperm")]
    NewerFormat {
        /// The folder's format.
        found: u32,
        /// This release's.
        known: u32,
    },
    /// Stored data fails its checks.
    #[error("the ledger is damaged ({0}), so it gives no count")]
    Damaged(String),
    /// Every result of the run named passed its own checks, but together they cannot be right.
    #[error("{0} has no count to give: {1}, so some worker computed wrongly")]
    Unbalanced(String, Imbalance),
    /// The ledger cannot be read or written.
    #[error("cannot use the ledger ({0})")]
    Storage(String),
    /// A file of the folder cannot be used.
    #[error("cannot use {}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// TLS cannot be set up.
    #[error("cannot set up TLS: {0}")]
    Tls(String),
    /// The coordinator is no longer serving.
    #[error("the coordinator is shutting down")]
    Closed,
    /// A request contradicts what is stored.
    #[error(transparent)]
    Refused(Box<Conflict>),
}

/// How a request contradicts what is stored. `settings` are named as in a definition, such as `seed`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Conflict {
    #[error("the run {name} already exists with a different {}", settings.join(", "))]
    DifferentRun { name: RunName, settings: Vec<&'static str> },
    #[error("a state folder holds at most {0} runs")]
    TooManyRuns(usize),
    #[error("this coordinator serves only {0}")]
    ServesOnly(RunName),
    /// Two runs to be merged have one name, but are not one run.
    #[error("{} and {} differ in {}", runs[0], runs[1], settings.join(", "))]
    DifferentParts { runs: [RunInFolder; 2], settings: Vec<&'static str> },
    /// Two folders to be merged have no run in common, and each has an unfinished one.
    #[error("{} and {} differ in {}", runs[0], runs[1], settings.join(", "))]
    UnrelatedRuns { runs: [RunInFolder; 2], settings: Vec<&'static str> },
    #[error("none of the folders has a run named {0:?}")]
    NothingToMerge(String),
    #[error("the folders disagree on shards {shards} of {name}")]
    FoldersDisagree { name: RunName, shards: ShardInterval },
    #[error("no finished range of {name} holds shard {shard}")]
    ShardNotDone { name: RunName, shard: BigUint },
    #[error("{name} cannot be deleted, since the ledger's own pages are damaged ({fault})")]
    TooDamagedToDelete { name: String, fault: String },
}

#[derive(Debug, thiserror::Error)]
#[error("{name} in {}", folder.display())]
pub struct RunInFolder {
    pub name: RunName,
    pub folder: PathBuf,
}

impl Error {
    /// Blames `path` for an I/O error.
    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::File { path: path.into(), cause }
    }

    pub(crate) fn damaged_run(name: &RunName, fault: impl std::fmt::Display) -> Self {
        Self::Damaged(format!("in run {:?}, {fault}", name.as_str()))
    }

    pub(crate) fn unknown_run<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        let names: Vec<&str> = known.take(MAX_RUNS_NAMED).collect();
        let known = if names.is_empty() {
            "there are no runs yet".to_owned()
        } else {
            format!("the runs are {}", names.join(", "))
        };
        Self::UnknownRun { name: name.chars().take(MAX_NAME_CHARACTERS).collect(), known }
    }

    /// Whether the request is at fault. After any other error, a coordinator's memory may be ahead of its ledger.
    pub fn is_refusal(&self) -> bool {
        use Error::{Conflict, Malformed, Refused, ShutOut, UnknownRun, Version};
        matches!(self, Malformed(_) | UnknownRun { .. } | Conflict(_) | Refused(_) | Version { .. } | ShutOut { .. })
    }
}

impl From<Conflict> for Error {
    fn from(conflict: Conflict) -> Self {
        Self::Refused(Box::new(conflict))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::{ConstraintViolation, DatabaseCorrupt, NotADatabase};
        match error.sqlite_error_code() {
            // With no code of SQLite's, a column held something that was never written there.
            Some(DatabaseCorrupt | NotADatabase | ConstraintViolation) | None => Self::Damaged(error.to_string()),
            Some(_) => Self::Storage(error.to_string()),
        }
    }
}
