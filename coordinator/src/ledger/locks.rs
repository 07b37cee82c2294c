//! The locks on a state folder, beside SQLite's own. The system releases each however its process ends.
//!
//! | on | held by | so that |
//! | --- | --- | --- |
//! | `lock` | the owner | there is one owner, of any release |
//! | the log | the owner | there is one owner even if `lock` is removed. No owner outlives the removal of its log. |
//! | the folder itself | each reader, shared | an owner does not change the main file under a reader who came first |
//!
//! None is on the ledger's main file, since closing any descriptor of that would drop SQLite's locks on it.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_millis(5);
/// Another process takes an owner's lock for an instant, to see whether it is held.
const WAIT_FOR_PROBE: Duration = Duration::from_millis(200);
/// An owner that is closing keeps readers out while it empties its log.
const WAIT_FOR_CLOSING_OWNER: Duration = Duration::from_secs(2);
/// A closing owner lets brief readers finish. Beside any other, it leaves its log where it is.
const WAIT_FOR_READERS: Duration = Duration::from_secs(1);

/// Takes an owner's lock. Gives whether it was free.
pub fn take(file: &File) -> io::Result<bool> {
    keep_trying(WAIT_FOR_PROBE, || file.try_lock())
}

/// Whether an owner holds its lock on this file.
pub fn is_held(path: &Path) -> io::Result<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    let file = match File::open(path) {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => return Ok(false),
        opened => opened?,
    };
    Ok(matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn keep_trying(longest: Duration, try_lock: impl Fn() -> Result<(), TryLockError>) -> io::Result<bool> {
    let began = Instant::now();
    loop {
        match try_lock() {
            Ok(()) => return Ok(true),
            Err(TryLockError::WouldBlock) if began.elapsed() < longest => sleep(PAUSE),
            Err(TryLockError::WouldBlock) => return Ok(false),
            Err(TryLockError::Error(cause)) => return Err(cause),
        }
    }
}

/// The lock on the folder itself. Where a folder cannot be locked, readers and owners go on without it.
#[derive(Debug)]
pub struct ReadersLock(Option<File>);

impl ReadersLock {
    /// It is not held yet.
    pub fn of(folder: &Path) -> Self {
        Self(File::open(folder).ok())
    }

    /// Gives false if another process kept this reader out.
    pub fn join_readers(&self, may_wait: bool) -> bool {
        let Some(folder) = &self.0 else {
            return true;
        };
        let longest = if may_wait { WAIT_FOR_CLOSING_OWNER } else { Duration::ZERO };
        !matches!(keep_trying(longest, || folder.try_lock_shared()), Ok(false))
    }

    pub fn release(&self) {
        if let Some(folder) = &self.0 {
            let _ = folder.unlock();
        }
    }

    pub fn has_readers(&self) -> bool {
        let has_readers = !self.exclude_readers_within(Duration::ZERO);
        self.release();
        has_readers
    }

    /// Keeps readers out until this is dropped. Gives whether those who were there have gone.
    pub fn exclude_readers(&self) -> bool {
        self.exclude_readers_within(WAIT_FOR_READERS)
    }

    fn exclude_readers_within(&self, longest: Duration) -> bool {
        let Some(folder) = &self.0 else {
            return true;
        };
        if !matches!(keep_trying(longest, || folder.try_lock()), Ok(false)) {
            return true;
        }
        // A lock that cannot be shared is no reader's. It may be that of `flock FOLDER coinperm search`.
        folder.try_lock_shared().is_err()
    }
}
