//! What can go wrong in the coordinator.
//!
//! A message gives the cause alone. What to do about it depends on who asked, so the command line and the gRPC edge
//! each add their own advice.

use std::io;
use std::path::PathBuf;

use coinperm_core::{BigUint, Imbalance, Numbering, ShardInterval};
use coinperm_proto::Malformed;
use coinperm_proto::internal::{RunName, WorkerId};
use rusqlite::ErrorCode;

const MAX_RUNS_NAMED: usize = 20;
const MAX_NAME_CHARACTERS: usize = 200;
/// `ENFILE` and `EMFILE`, which have these numbers on every Unix.
const TOO_MANY_FILES_IN_SYSTEM: i32 = 23;
const TOO_MANY_FILES_IN_PROCESS: i32 = 24;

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
    /// Two computations of the run named disagree, and a kernel may be at fault.
    #[error("{0} has no count to give: {1}")]
    Unsettled(String, String),
    /// The run named lost results while its boards or ranges were being listed.
    #[error("results of {0} were withdrawn or deleted while they were being listed, so the list is not whole")]
    ListOutdated(String),
    /// This many lists of boards or ranges are being sent already.
    #[error("the coordinator is sending {0} lists already, which is the most that it does at once")]
    TooManyLists(usize),
    /// The system refused a thread.
    #[error("cannot start a thread ({0})")]
    NoThread(String),
    /// A request contradicts what is stored.
    #[error(transparent)]
    Refused(Box<Conflict>),
    /// A file was given in place of a folder, and cannot serve.
    #[error("{} {fault}", path.display())]
    Archive {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        fault: Box<ArchiveFault>,
    },
    /// The folder cannot be used as it is, though nothing in it need be damaged.
    #[error(transparent)]
    Folder(Box<FolderFault>),
    /// A request names a run that fails its checks. The folder's other runs are served.
    #[error("the run {name} is damaged ({fault}), so it is not served and gives no count")]
    DamagedRun {
        /// Its name.
        name: String,
        /// The check that it fails.
        fault: String,
    },
    /// One call met a bug, with this message. The coordinator goes on.
    #[error("a bug in the coordinator made this call fail (it panicked: {0})")]
    Panicked(String),
    /// A worker asks for work, and knows the numbering of no run that has any left.
    #[error(
        "this worker is too old for all the work that is left: it knows shard numberings up to {known}, \
         and the run {run} has numbering {needed}"
    )]
    #[non_exhaustive]
    OutdatedWorker {
        /// The worker's newest.
        known: Numbering,
        /// One such run.
        run: RunName,
        /// Its numbering.
        needed: Numbering,
    },
}

/// Why a state folder cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FolderFault {
    #[error("another process is holding the ledger's write lock")]
    WriteLocked,
    #[error("cannot open the ledger: too many files are open")]
    OutOfDescriptors,
    #[error("cannot write to the ledger: it or its folder is read-only, or another user's")]
    ReadOnly,
    #[error("the ledger in {} was deleted, moved or replaced while in use, so no more can be stored", .0.display())]
    Replaced(PathBuf),
    #[error("the ledger in {} was changed while it was being read", .0.display())]
    ChangedWhileRead(PathBuf),
    #[error("{} is on a network file system ({kind}), where a ledger cannot be written safely", folder.display())]
    OnNetwork { folder: PathBuf, kind: String },
    #[error("a state folder needs the name {}, but that is not a file of coinperm's", .0.display())]
    UsersOwnFile(PathBuf),
    #[error("{} is too damaged to salvage: {fault}", folder.display())]
    BeyondSalvage { folder: PathBuf, fault: String },
}

/// Why a file cannot serve as an archive. Each message follows the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ArchiveFault {
    #[error("is neither a state folder nor an archive")]
    NotAnArchive,
    #[error("is a damaged archive ({0}), so it gives no count")]
    Damaged(String),
    #[error("is an archive from a later release ({0}); upgrade coinperm")]
    Newer(String),
    #[error("is an archive, which can only be read")]
    ReadOnly,
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
}

impl ArchiveFault {
    pub(crate) fn damaged(fault: impl std::fmt::Display) -> Self {
        Self::Damaged(fault.to_string())
    }

    pub(crate) fn in_file(self, path: impl Into<PathBuf>) -> Error {
        Error::Archive { path: path.into(), fault: Box::new(self) }
    }
}

impl From<io::Error> for ArchiveFault {
    fn from(cause: io::Error) -> Self {
        Self::Unreadable(cause)
    }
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
    /// Two runs to be merged differ only in their numberings.
    #[error(
        "{} has shard numbering {}, but {} has numbering {}, so their shard numbers mean different boards",
        runs[0], numberings[0], runs[1], numberings[1]
    )]
    DifferentNumberings { runs: [RunInFolder; 2], numberings: [Numbering; 2] },
    /// Two folders to be merged have no run in common, and each has an unfinished one.
    #[error("{} and {} differ in {}", runs[0], runs[1], settings.join(", "))]
    UnrelatedRuns { runs: [RunInFolder; 2], settings: Vec<&'static str> },
    #[error("none of the folders has a run named {0:?}")]
    NothingToMerge(String),
    #[error("the folders disagree on shards {shards} of {name}: {} differs from the others", folder.display())]
    FoldersDisagree { name: RunName, shards: ShardInterval, folder: PathBuf },
    #[error("in {}, two workers disagree on shards {shards} of {name}, and that is not settled", folder.display())]
    OpenDispute { name: RunName, shards: ShardInterval, folder: PathBuf },
    #[error("{} has shut out a worker named {worker}, and one of that name computed some of {name}", folder.display())]
    WouldWithdraw { name: RunName, worker: WorkerId, folder: PathBuf },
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
        |cause| {
            if is_out_of_descriptors(&cause) {
                return FolderFault::OutOfDescriptors.into();
            }
            Self::File { path: path.into(), cause }
        }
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
        use Error::{Conflict, DamagedRun, Malformed, OutdatedWorker, Refused, ShutOut, UnknownRun, Version};
        matches!(
            self,
            Malformed(_)
                | DamagedRun { .. }
                | UnknownRun { .. }
                | Conflict(_)
                | Refused(_)
                | Version { .. }
                | OutdatedWorker { .. }
                | ShutOut { .. }
        )
    }
}

impl From<Conflict> for Error {
    fn from(conflict: Conflict) -> Self {
        Self::Refused(Box::new(conflict))
    }
}

impl From<FolderFault> for Error {
    fn from(fault: FolderFault) -> Self {
        Self::Folder(Box::new(fault))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::{
            CannotOpen, ConstraintViolation, DatabaseBusy, DatabaseCorrupt, NotADatabase, ReadOnly, SystemIoFailure,
            TypeMismatch,
        };
        // SQLite tells only which step failed. Why it failed is still in this thread's `errno`.
        let cause = io::Error::last_os_error();
        match error.sqlite_error_code() {
            // With no code of SQLite's, a column held something that was never written there.
            Some(DatabaseCorrupt | NotADatabase | ConstraintViolation | TypeMismatch) | None => {
                Self::Damaged(error.to_string())
            }
            Some(DatabaseBusy) => FolderFault::WriteLocked.into(),
            Some(ReadOnly) => FolderFault::ReadOnly.into(),
            Some(CannotOpen | SystemIoFailure) if is_out_of_descriptors(&cause) => FolderFault::OutOfDescriptors.into(),
            // SQLite's own message would have the whole URI in it.
            Some(CannotOpen) => Self::Storage(format!("it cannot be opened: {cause}")),
            Some(SystemIoFailure) => Self::Storage(format!("{error}: {cause}")),
            Some(_) => Self::Storage(error.to_string()),
        }
    }
}

fn is_out_of_descriptors(cause: &io::Error) -> bool {
    matches!(cause.raw_os_error(), Some(TOO_MANY_FILES_IN_SYSTEM | TOO_MANY_FILES_IN_PROCESS))
}
