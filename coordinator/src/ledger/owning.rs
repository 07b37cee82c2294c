//! What an owner does around its commits: it checks that its files are still the folder's, and decides on checkpoints.
//!
//! A *checkpoint* copies the log into the main file.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ffi};
use tracing::{info, warn};

use super::commit_mark::{current_mark, main_file_mark, marks_in_log};
use super::connect::BUSY_TIMEOUT;
use super::file_state::FileState;
use super::folder::Folder;
use super::locks::{self, ReadersLock};
use crate::error::{Error, FolderFault};

const MAX_IDLE_LOG_BYTES: u32 = 8 << 20;
const PAGES_BETWEEN_CHECKPOINTS: u32 = 1000;
/// How long each try for SQLite's write lock waits, and the pause after it.
const TRY_FOR_WRITE_LOCK: Duration = Duration::from_secs(1);
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_millis(10);

/// What an owner holds, beside its connection.
#[derive(Debug)]
pub struct Owning {
    folder: Folder,
    log_path: PathBuf,
    /// It is locked.
    _log: File,
    log_state: FileState,
    /// The `-shm`. It is never opened here, since closing it would drop SQLite's locks.
    index_path: PathBuf,
    index_state: FileState,
    /// As this owner last left it.
    main_file_state: Cell<FileState>,
    /// The last that was seen in the main file, unless that could not be read.
    main_file_mark: RefCell<Option<Vec<u8>>>,
    readers: ReadersLock,
    /// Whether the readers who came before this owner have gone. Later ones are under SQLite's own locks.
    makes_checkpoints: Cell<bool>,
}

impl Owning {
    /// For a connection that can write, to a folder whose `lock` is held.
    pub fn begin(folder: &Folder, connection: &Connection) -> Result<Self, Error> {
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "journal_size_limit", MAX_IDLE_LOG_BYTES)?;
        // Any read has SQLite make the side files.
        connection.pragma_query_value(None, "schema_version", |_| Ok(()))?;

        let log_path = folder.log_path();
        let log = File::options().read(true).write(true).open(&log_path).map_err(Error::file(&log_path))?;
        if !locks::take(&log).map_err(Error::file(&log_path))? {
            return Err(Error::Owned(folder.path().to_owned()));
        }
        let log_state = FileState::of(&log_path)?.ok_or_else(|| replaced(folder))?;
        let index_path = folder.log_index_path();
        let index_state = FileState::of(&index_path)?.ok_or_else(|| replaced(folder))?;
        let main_file_state = FileState::of(&folder.ledger_path())?.ok_or_else(|| replaced(folder))?;
        let owning = Self {
            folder: folder.clone(),
            log_path,
            _log: log,
            log_state,
            index_path,
            index_state,
            main_file_state: Cell::new(main_file_state),
            main_file_mark: RefCell::new(main_file_mark(folder).ok()),
            readers: ReadersLock::of(folder.path()),
            makes_checkpoints: Cell::new(false),
        };
        owning.begin_checkpoints_if_safe(connection)?;
        Ok(owning)
    }

    /// Begins a transaction. A serving owner outwaits any other process that holds SQLite's write lock.
    pub fn begin_transaction(&self, connection: &Connection) -> Result<(), Error> {
        connection.busy_timeout(TRY_FOR_WRITE_LOCK)?;
        let began = Instant::now();
        let mut has_warned = false;
        let outcome = loop {
            let outcome = connection.execute_batch("BEGIN IMMEDIATE");
            let may_wait = self.folder.is_serving() || began.elapsed() < BUSY_TIMEOUT;
            if !is_locked_by_another(&outcome) || !may_wait {
                break outcome;
            }
            if !has_warned {
                warn!("another process is writing to {}; waiting for it", self.folder.ledger_path().display());
                has_warned = true;
            }
            sleep(PAUSE_BETWEEN_TRIES);
        };
        connection.busy_timeout(BUSY_TIMEOUT)?;
        if has_warned && outcome.is_ok() {
            info!("the ledger is free again");
        }
        Ok(outcome?)
    }

    /// Call it at each commit, even one with nothing to store.
    pub fn before_commit(&self, connection: &Connection) -> Result<(), Error> {
        self.check_files(connection)?;
        self.begin_checkpoints_if_safe(connection)
    }

    /// Fails if the commit went to files that are no longer the folder's.
    pub fn after_commit(&self, connection: &Connection) -> Result<(), Error> {
        let state = self.main_file_in_place()?;
        // The commit may have made a checkpoint. A mark that cannot be read, as for lack of descriptors, proves nothing.
        if state != self.main_file_state.get() && matches!(self.accept_main_file_mark(connection), Ok(false)) {
            return Err(replaced(&self.folder));
        }
        self.main_file_state.set(state);
        Ok(())
    }

    fn begin_checkpoints_if_safe(&self, connection: &Connection) -> Result<(), Error> {
        if !self.makes_checkpoints.get() && !self.readers.has_readers() {
            connection.pragma_update(None, "wal_autocheckpoint", PAGES_BETWEEN_CHECKPOINTS)?;
            self.makes_checkpoints.set(true);
        }
        Ok(())
    }

    fn check_files(&self, connection: &Connection) -> Result<(), Error> {
        let state = self.main_file_in_place()?;
        if state == self.main_file_state.get() {
            return Ok(());
        }
        // Another process wrote to it. That may have been a checkpoint or `touch`, or else `cp` of another ledger.
        match self.accept_main_file_mark(connection) {
            Ok(true) => self.main_file_state.set(state),
            Ok(false) | Err(Error::Damaged(_)) => return Err(replaced(&self.folder)),
            Err(other) => return Err(other),
        }
        Ok(())
    }

    /// Gives whether the main file has the mark that was last seen in it, or a later one, and if so remembers it.
    ///
    /// An earlier mark is that of a backup. It lacks what checkpoints have copied since, which they will not copy again.
    fn accept_main_file_mark(&self, connection: &Connection) -> Result<bool, Error> {
        let mark = main_file_mark(&self.folder)?;
        let logged = marks_in_log(&self.folder)?;
        let mut last_seen = self.main_file_mark.borrow_mut();
        let is_own = if logged.is_empty() {
            // The log has been emptied into the main file.
            last_seen.as_ref() == Some(&mark) || (!mark.is_empty() && mark == current_mark(connection)?)
        } else {
            // If the log lacks the mark last seen, it was begun again since, and all of it is later.
            let start = logged.iter().position(|other| Some(other) == last_seen.as_ref()).unwrap_or(0);
            logged[start..].contains(&mark)
        };
        if is_own {
            *last_seen = Some(mark);
        }
        Ok(is_own)
    }

    /// The main file's state, if the folder's names still lead to the files that are open.
    fn main_file_in_place(&self) -> Result<FileState, Error> {
        let is_log_in_place =
            is_in_place(&self.log_path, &self.log_state)? && is_in_place(&self.index_path, &self.index_state)?;
        match FileState::of(&self.folder.ledger_path())? {
            Some(state) if is_log_in_place && state.is_same_file_as(&self.main_file_state.get()) => Ok(state),
            _ => Err(replaced(&self.folder)),
        }
    }

    /// Empties the log into the main file, and has the connection remove it, as far as readers allow.
    ///
    /// The connection must close before this is dropped.
    pub fn prepare_to_close(&self, connection: &Connection) -> Result<(), Error> {
        let is_alone = self.readers.exclude_readers();
        if is_alone {
            self.makes_checkpoints.set(true);
        }
        self.checkpoint(connection)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !is_alone)?;
        Ok(())
    }

    pub fn checkpoint(&self, connection: &Connection) -> Result<(), Error> {
        self.check_files(connection)?;
        if self.makes_checkpoints.get() {
            connection.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))?;
        }
        self.after_commit(connection)
    }
}

fn is_in_place(path: &Path, open_file: &FileState) -> Result<bool, Error> {
    Ok(FileState::of(path)?.is_some_and(|found| found.is_same_file_as(open_file)))
}

fn replaced(folder: &Folder) -> Error {
    FolderFault::Replaced(folder.path().to_owned()).into()
}

fn is_locked_by_another(outcome: &rusqlite::Result<()>) -> bool {
    let Err(rusqlite::Error::SqliteFailure(failure, _)) = outcome else {
        return false;
    };
    matches!(failure.extended_code.get(), ffi::SQLITE_BUSY | ffi::SQLITE_BUSY_RECOVERY | ffi::SQLITE_BUSY_TIMEOUT)
}
