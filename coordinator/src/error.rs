//! What can go wrong in the coordinator, and how each case travels over gRPC.

use std::io;
use std::path::PathBuf;

use coinperm_core::Imbalance;
use coinperm_proto::Malformed;
use rusqlite::ErrorCode;
use tonic::Status;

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
    /// A request contradicts what is stored.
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
    #[error("worker {worker} is shut out, because {reason}; check its hardware, then start it with a new --id")]
    ShutOut {
        /// Its id.
        worker: String,
        /// What it did.
        reason: String,
    },
    /// The folder holds no ledger.
    #[error("{} is not a state folder; name the right one with --state, or start a search", .0.display())]
    NoState(PathBuf),
    /// Another process owns the folder.
    #[error("another coinperm process is using {}; stop it, join it, or use another --state", .0.display())]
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
    #[error(
        "the ledger is damaged ({0}), so it gives no count; restore a copy, or rescue the sound ranges with \
         `coinperm merge --salvage FOLDER --state NEW-FOLDER`"
    )]
    Damaged(String),
    /// Every result passed its own checks, but together they cannot be right.
    #[error("{0} has no count to give: {1}, so some worker computed wrongly; run it again with --audit 1 to mend it")]
    Unbalanced(String, Imbalance),
    /// The ledger cannot be read or written.
    #[error(
        "cannot use the ledger ({0}); if the disk is full or the folder is read-only, mend that and run the same \
         command again; everything stored so far is kept"
    )]
    Storage(String),
    /// A file of the folder cannot be used.
    #[error("cannot use {}: {cause}; check the path and its permissions, or use another --state", path.display())]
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
}

impl Error {
    pub(crate) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::File { path: path.into(), cause }
    }

    /// Whether the request is at fault. After any other error, a coordinator's memory may be ahead of its ledger.
    pub fn is_refusal(&self) -> bool {
        use Error::{Conflict, Malformed, ShutOut, UnknownRun, Version};
        matches!(self, Malformed(_) | UnknownRun { .. } | Conflict(_) | Version { .. } | ShutOut { .. })
    }

    pub(crate) fn unknown_run<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        let known = known.take(20).collect::<Vec<_>>().join(", ");
        let known = if known.is_empty() { "there are no runs yet".to_owned() } else { format!("the runs are {known}") };
        Self::UnknownRun { name: name.chars().take(200).collect(), known }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        // With no code of SQLite's, a column held something that was never written there.
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::ConstraintViolation) | None => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Storage(error.to_string()),
        }
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match error {
            Error::Malformed(_) => Self::invalid_argument(message),
            Error::UnknownRun { .. } => Self::not_found(message),
            Error::Conflict(_) => Self::already_exists(message),
            Error::Version { .. } => Self::failed_precondition(message),
            Error::ShutOut { .. } => Self::permission_denied(message),
            Error::Damaged(_) | Error::Unbalanced(..) => Self::data_loss(message),
            _ => Self::unavailable(message),
        }
    }
}
