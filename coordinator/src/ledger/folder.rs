//! The state folder: its files, and the lock that gives it one owner.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::activity::{decode_live_state, encode_live_state};
use super::own_files::check_replaceable;
use super::spaces::SpaceCache;
use super::{file_system, locks};
use crate::error::{Error, FolderFault};
use crate::state::live::LiveState;

/// With this set to 1, a user promises that only one machine at a time uses a folder on a network file system.
pub const ALLOW_NETWORK_STATE: &str = "COINPERM_ALLOW_NETWORK_STATE";

/// A state folder, which need not exist yet.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    /// Shared by every ledger that is opened through this value or its clones.
    spaces: SpaceCache,
    shared: Arc<Shared>,
}

/// What a folder's clones all know.
#[derive(Debug, Default)]
struct Shared {
    network_type: OnceLock<Option<String>>,
    has_made_lock_file: AtomicBool,
    is_serving: AtomicBool,
    were_readers_kept_out: AtomicBool,
    has_ignored_log: AtomicBool,
}

/// Ownership of a folder. The system releases it however the process ends.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

/// Its files.
impl Folder {
    /// The folder at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), spaces: SpaceCache::default(), shared: Arc::default() }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn ledger_path(&self) -> PathBuf {
        self.path.join("ledger.sqlite")
    }

    /// SQLite's write-ahead log.
    pub(super) fn log_path(&self) -> PathBuf {
        self.side_file("-wal")
    }

    pub(super) fn log_index_path(&self) -> PathBuf {
        self.side_file("-shm")
    }

    /// If the ledger is a link, SQLite puts these beside the file that it leads to.
    fn side_file(&self, suffix: &str) -> PathBuf {
        let mut ledger = self.ledger_path();
        if ledger.is_symlink() {
            ledger = ledger.canonicalize().unwrap_or(ledger);
        }
        ledger.as_mut_os_string().push(suffix);
        ledger
    }

    fn lock_path(&self) -> PathBuf {
        self.path.join("lock")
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

    /// Fails if a ledger cannot safely be written here.
    pub(crate) fn check_file_system(&self) -> Result<(), Error> {
        if env::var_os(ALLOW_NETWORK_STATE).is_some_and(|value| value == "1") {
            return Ok(());
        }
        match self.shared.network_type.get_or_init(|| file_system::network_type(&self.ledger_path())) {
            Some(kind) => Err(FolderFault::OnNetwork { folder: self.path.clone(), kind: kind.clone() }.into()),
            None => Ok(()),
        }
    }

    /// Removes a ledger that has just been created, and was never used.
    pub(crate) fn remove_new_ledger(&self) {
        if fs::remove_file(self.ledger_path()).is_err() {
            return;
        }
        let _ = fs::remove_file(self.log_path());
        let _ = fs::remove_file(self.log_index_path());
        if self.shared.has_made_lock_file.load(Ordering::Relaxed) {
            let _ = fs::remove_file(self.lock_path());
        }
    }
}

/// Its owner.
impl Folder {
    /// The file `lock` is never written, so a user's own file of that name serves as well.
    pub(super) fn lock(&self) -> Result<Lock, Error> {
        self.check_file_system()?;
        fs::create_dir_all(&self.path).map_err(Error::file(&self.path))?;
        let path = self.lock_path();
        let is_new = fs::symlink_metadata(&path).is_err();
        if !is_new && !path.is_file() {
            return Err(FolderFault::UsersOwnFile(path).into());
        }
        let file = File::options().append(true).create(true).open(&path).map_err(Error::file(&path))?;
        if !locks::take(&file).map_err(Error::file(&path))? || is_held(&self.log_path())? {
            return Err(Error::Owned(self.path.clone()));
        }
        self.shared.has_made_lock_file.store(is_new, Ordering::Relaxed);
        self.remove_live_state();
        Ok(Lock { _file: file })
    }

    /// Whether a live process owns the folder.
    pub fn is_owned(&self) -> bool {
        let locked_files = [self.lock_path(), self.log_path()];
        locked_files.iter().any(|path| is_held(path).unwrap_or(false))
    }

    /// Whether an owner has the ledger open. One that is only starting may yet find that the log is stale.
    pub(super) fn has_owner_at_work(&self) -> Result<bool, Error> {
        if is_held(&self.log_path())? {
            return Ok(true);
        }
        // An owner of the first release does not lock the log. It writes `activity` once it is at work, and any owner
        // begins by removing that.
        Ok(is_held(&self.lock_path())? && self.log_index_path().exists() && self.has_activity_file())
    }

    /// Call it before connecting beside an owner. SQLite would replace a missing `-shm` with one that the owner does
    /// not share, and two writers would then overwrite each other's commits.
    pub(super) fn check_has_log_index(&self) -> Result<(), Error> {
        let path = self.log_index_path();
        if !path.try_exists().map_err(Error::file(&path))? {
            return Err(FolderFault::Replaced(self.path.clone()).into());
        }
        Ok(())
    }

    /// Whether the ledger may be open though `lock` is gone. An owner of the first release has no other lock.
    pub(super) fn may_have_owner_without_lock(&self) -> bool {
        !self.lock_path().exists() && self.log_path().exists() && self.log_index_path().exists()
    }

    /// Says whether workers depend on this owner, which then waits for the ledger for as long as it takes.
    pub(crate) fn set_serving(&self, is_serving: bool) {
        self.shared.is_serving.store(is_serving, Ordering::Relaxed);
    }

    pub(super) fn is_serving(&self) -> bool {
        self.shared.is_serving.load(Ordering::Relaxed)
    }
}

/// What its readers remember from one opening of the ledger to the next.
impl Folder {
    /// Whether the last reader had to go on without the readers' lock.
    pub(super) fn were_readers_kept_out(&self) -> bool {
        self.shared.were_readers_kept_out.load(Ordering::Relaxed)
    }

    pub(super) fn set_readers_kept_out(&self, are_kept_out: bool) {
        self.shared.were_readers_kept_out.store(are_kept_out, Ordering::Relaxed);
    }

    /// Gives whether this is the first time.
    pub(super) fn note_ignored_log(&self) -> bool {
        !self.shared.has_ignored_log.swap(true, Ordering::Relaxed)
    }
}

fn is_held(path: &Path) -> Result<bool, Error> {
    locks::is_held(path).map_err(Error::file(path))
}

/// What its owner is doing. No count depends on this, so it is not synced and a failure to write it is not an error.
impl Folder {
    fn usual_activity_path(&self) -> PathBuf {
        self.path.join("activity")
    }

    /// It serves where the user has an `activity` of their own.
    fn spare_activity_path(&self) -> PathBuf {
        self.path.join("ledger.sqlite-activity")
    }

    fn has_activity_file(&self) -> bool {
        self.usual_activity_path().exists() && self.may_replace_activity()
    }

    fn may_replace_activity(&self) -> bool {
        check_replaceable(&self.usual_activity_path(), is_activity).is_ok()
    }

    /// What the owner last said was going on, or nothing if there is no owner.
    #[doc(hidden)]
    pub fn live_state(&self) -> LiveState {
        if !self.is_owned() {
            return LiveState::default();
        }
        let paths = [self.spare_activity_path(), self.usual_activity_path()];
        let bytes = paths.iter().filter(|path| path.is_file()).find_map(|path| fs::read(path).ok());
        decode_live_state(&bytes.unwrap_or_default())
    }

    pub(crate) fn publish_live_state(&self, live: &LiveState) {
        let bytes = encode_live_state(live);
        if bytes.is_empty() {
            // An empty file could not be told from a user's.
            return self.remove_live_state();
        }
        let mut path = self.spare_activity_path();
        if !path.exists() && self.may_replace_activity() {
            path = self.usual_activity_path();
        }
        let draft = self.path.join("ledger.sqlite-activity-new");
        if fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path)).is_err() {
            let _ = fs::remove_file(&draft);
        }
    }

    pub(crate) fn remove_live_state(&self) {
        let _ = fs::remove_file(self.spare_activity_path());
        if self.may_replace_activity() {
            let _ = fs::remove_file(self.usual_activity_path());
        }
    }
}

/// Some text happens to be a protobuf message, but it has no run's name or worker's id in the right places.
fn is_activity(content: &[u8]) -> bool {
    decode_live_state(content) != LiveState::default()
}
