//! The state folder: its files, and the lock that gives it one owner.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use prost::Message;

use crate::{Activity, Error};

const LOCK_TRIES: u32 = 20;
const LOCK_PAUSE: Duration = Duration::from_millis(10);

/// The path of a state folder, which need not exist yet.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

/// Ownership of a folder. The system releases it however the process ends.
#[derive(Debug)]
pub(crate) struct Lock {
    _file: File,
}

impl Folder {
    /// The folder at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn ledger_path(&self) -> PathBuf {
        self.0.join("ledger.sqlite")
    }

    pub(crate) fn lock(&self) -> Result<Lock, Error> {
        fs::create_dir_all(&self.0).map_err(Error::file(&self.0))?;
        let path = self.0.join("lock");
        let file = File::options().append(true).create(true).open(&path).map_err(Error::file(&path))?;
        // A reader holds the lock for an instant to see whether there is an owner.
        for _ in 0..LOCK_TRIES {
            match file.try_lock() {
                Ok(()) => {
                    self.withdraw_activity();
                    return Ok(Lock { _file: file });
                }
                Err(TryLockError::WouldBlock) => sleep(LOCK_PAUSE),
                Err(TryLockError::Error(cause)) => return Err(Error::file(path)(cause)),
            }
        }
        Err(Error::Owned(self.0.clone()))
    }

    /// Whether a live process owns the folder.
    pub fn is_owned(&self) -> bool {
        File::open(self.0.join("lock"))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// What the owner last said was going on, or nothing if there is no owner.
    pub fn activity(&self) -> Activity {
        let bytes = self.is_owned().then(|| fs::read(self.0.join("activity")).ok()).flatten();
        bytes.and_then(|bytes| Activity::decode(&bytes[..]).ok()).unwrap_or_default()
    }

    /// No count depends on this file, so it is not synced and a failure to write it is not an error.
    pub(crate) fn publish_activity(&self, activity: &Activity) {
        let draft = self.0.join("activity.new");
        let _ = fs::write(&draft, activity.encode_to_vec()).and_then(|()| fs::rename(&draft, self.0.join("activity")));
    }

    pub(crate) fn withdraw_activity(&self) {
        let _ = fs::remove_file(self.0.join("activity"));
    }
}
