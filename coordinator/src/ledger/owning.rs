//! What an owner does around its commits: it checks that its files are still the folder's, and decides on checkpoints.
//!
//! A *checkpoint* copies the log into the main file.

use std::cell::Cell;
use std::fs::File;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ffi};
use tracing::{info, warn};

use super::commit_mark::{current_mark, log_has_mark};
use super::connect::{self, BUSY_TIMEOUT};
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
    /// As this owner last left it.
    main_file_state: Cell<FileState>,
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
        let main_file_state = FileState::of(&folder.ledger_path())?.ok_or_else(|| replaced(folder))?;
        let owning = Self {
            folder: folder.clone(),
            log_path,
            _log: log,
            log_state,
            main_file_state: Cell::new(main_file_state),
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
    pub fn after_commit(&self) -> Result<(), Error> {
        // The commit may have made a checkpoint.
        self.main_file_state.set(self.main_file_in_place()?);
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
        match self.main_file_has_own_mark(connection) {
            Ok(true) => self.main_file_state.set(state),
            Ok(false) | Err(Error::Damaged(_)) => return Err(replaced(&self.folder)),
            Err(other) => return Err(other),
        }
        Ok(())
    }

    fn main_file_has_own_mark(&self, connection: &Connection) -> Result<bool, Error> {
        let main_file = connect::to_main_file_of_any_length(&self.folder.ledger_path())?;
        let mark = current_mark(&main_file)?;
        if log_has_mark(&self.folder, &mark)? {
            return Ok(true);
        }
        // A log that has been emptied has no marks. In any other, the latest would have been found.
        Ok(!mark.is_empty() && mark == current_mark(connection)?)
    }

    /// The main file's state, if the folder's names still lead to the files that are open.
    fn main_file_in_place(&self) -> Result<FileState, Error> {
        let log = FileState::of(&self.log_path)?;
        let is_log_in_place = log.is_some_and(|log| log.is_same_file_as(&self.log_state));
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
        self.after_commit()
    }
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
