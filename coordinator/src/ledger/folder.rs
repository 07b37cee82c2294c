//! The state folder: its files, and the lock that gives it one owner.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use prost::Message;

use super::activity::Activity;
use super::spaces::SpaceCache;
use crate::error::Error;
use crate::state::live::LiveState;

const LOCK_TRIES: u32 = 20;
const LOCK_PAUSE: Duration = Duration::from_millis(10);

/// A state folder, which need not exist yet.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    /// Shared by every ledger that is opened through this value or its clones.
    spaces: SpaceCache,
}

/// Ownership of a folder. The system releases it however the process ends.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

impl Folder {
    /// The folder at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), spaces: SpaceCache::default() }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn ledger_path(&self) -> PathBuf {
        self.path.join("ledger.sqlite")
    }

    fn lock_path(&self) -> PathBuf {
        self.path.join("lock")
    }

    fn activity_path(&self) -> PathBuf {
        self.path.join("activity")
    }

    pub(super) fn spaces(&self) -> &SpaceCache {
        &self.spaces
    }

    /// Whether both exist, and are one folder.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        match (self.path.canonicalize(), other.path.canonicalize()) {
            (Ok(own_path), Ok(other_path)) => own_path == other_path,
            _ => false,
        }
    }

    pub(super) fn lock(&self) -> Result<Lock, Error> {
        fs::create_dir_all(&self.path).map_err(Error::file(&self.path))?;
        let path = self.lock_path();
        let file = File::options().append(true).create(true).open(&path).map_err(Error::file(&path))?;
        // A reader holds the lock for an instant to see whether there is an owner.
        for _ in 0..LOCK_TRIES {
            match file.try_lock() {
                Ok(()) => {
                    self.remove_live_state();
                    return Ok(Lock { _file: file });
                }
                Err(TryLockError::WouldBlock) => sleep(LOCK_PAUSE),
                Err(TryLockError::Error(cause)) => return Err(Error::File { path, cause }),
            }
        }
        Err(Error::Owned(self.path.clone()))
    }

    /// Whether a live process owns the folder.
    pub fn is_owned(&self) -> bool {
        let Ok(file) = File::open(self.lock_path()) else {
            return false;
        };
        matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock))
    }

    /// Removes a ledger that has just been created, and was never used.
    pub(crate) fn remove_new_ledger(&self) {
        if fs::remove_file(self.ledger_path()).is_ok() {
            let _ = fs::remove_file(self.lock_path());
        }
    }

    /// What the owner last said was going on, or nothing if there is no owner.
    #[doc(hidden)]
    pub fn live_state(&self) -> LiveState {
        if !self.is_owned() {
            return LiveState::default();
        }
        let bytes = fs::read(self.activity_path()).unwrap_or_default();
        let activity = Activity::decode(&bytes[..]).unwrap_or_default();
        LiveState::from(&activity)
    }

    /// No count depends on this file, so it is not synced and a failure to write it is not an error.
    pub(crate) fn publish_live_state(&self, live: &LiveState) {
        let draft = self.path.join("activity.new");
        if fs::write(&draft, Activity::from(live).encode_to_vec()).is_ok() {
            let _ = fs::rename(&draft, self.activity_path());
        }
    }

    pub(crate) fn remove_live_state(&self) {
        let _ = fs::remove_file(self.activity_path());
    }
}
