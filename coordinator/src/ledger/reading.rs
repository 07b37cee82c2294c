//! Reads a folder without changing it.
//!
//! Beside an owner, SQLite's own locks give a reader its snapshot. With no owner they would need side files, so the
//! reader is *alone*: it takes none of them, and relies on the files staying as they are. An owner that starts meanwhile
//! sees the reader's lock on the folder, and only adds to the log.

use rusqlite::Connection;

use super::connect;
use super::file_state::FileState;
use super::folder::Folder;
use super::locks::ReadersLock;
use super::raw::Log;
use super::stale_log::{LogKind, judge_log, warn_of_ignored_log};
use crate::error::{Error, FolderFault};

/// What a reader holds, beside its connection.
#[derive(Debug)]
pub struct Reading {
    folder: Folder,
    lock: ReadersLock,
    /// The files as they were when a reader that is alone began.
    alone: Option<Files>,
}

#[derive(Debug)]
struct Files {
    main_file: Option<FileState>,
    log: Option<FileState>,
    /// If the log is being read.
    log_header: Option<[u8; 32]>,
}

impl Reading {
    /// Keeps any owner that starts from now on from changing the main file.
    pub fn begin(folder: &Folder) -> Self {
        let lock = ReadersLock::of(folder.path());
        // `flock FOLDER coinperm export` holds the lock throughout, and each page of a list opens the ledger again.
        let has_joined = lock.join_readers(!folder.were_readers_kept_out());
        folder.set_readers_kept_out(!has_joined);
        Self { folder: folder.clone(), lock, alone: None }
    }

    pub fn connect(&mut self) -> Result<Connection, Error> {
        let path = self.folder.ledger_path();
        // Machines cannot share the memory in which SQLite keeps its locks.
        let may_share = self.folder.check_file_system().is_ok();
        if may_share && self.folder.has_owner_at_work()? {
            self.folder.check_has_log_index()?;
            return connect::beside_owner(&path);
        }

        let main_file = FileState::of(&path)?;
        let log = FileState::of(&self.folder.log_path())?;
        let log_header = self.log_header()?;
        if log_header.is_none() || judge_log(&self.folder)? != LogKind::Own {
            if log.is_some_and(|log| !log.is_empty()) {
                warn_of_ignored_log(&self.folder);
            }
            self.alone = Some(Files { main_file, log, log_header: None });
            return connect::to_main_file(&path);
        }
        self.alone = Some(Files { main_file, log, log_header });
        connect::to_main_file_and_log(&path)
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    fn log_header(&self) -> Result<Option<[u8; 32]>, Error> {
        let path = self.folder.log_path();
        let log = Log::open(&path).map_err(Error::file(&path))?;
        Ok(log.map(|log| log.header()))
    }

    /// Whether there may be commits that this connection will never see.
    pub fn is_outdated(&self) -> Result<bool, Error> {
        let Some(files) = &self.alone else {
            return Ok(false);
        };
        let main_file = FileState::of(&self.folder.ledger_path())?;
        let log = FileState::of(&self.folder.log_path())?;
        Ok(main_file != files.main_file || log != files.log)
    }

    /// Fails if what is being read has been overwritten, by a writer that does not know of the readers' lock.
    pub fn check_unchanged(&self) -> Result<(), Error> {
        let Some(files) = &self.alone else {
            return Ok(());
        };
        let is_log_refilled = files.log_header.is_some() && self.log_header()? != files.log_header;
        if is_log_refilled || FileState::of(&self.folder.ledger_path())? != files.main_file {
            return Err(FolderFault::ChangedWhileRead(self.folder.path().to_owned()).into());
        }
        Ok(())
    }

    /// For a connection that will not be read again.
    pub fn end(&self) {
        self.lock.release();
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use super::*;

    #[test]
    fn a_lock_that_outlasted_one_reader_is_remembered_until_it_is_free() {
        let directory = tempfile::tempdir().unwrap();
        let folder = Folder::new(directory.path());
        let other_program = File::open(directory.path()).unwrap();
        other_program.lock().unwrap();
        Reading::begin(&folder.clone());
        assert!(folder.were_readers_kept_out());

        other_program.unlock().unwrap();
        let _reading = Reading::begin(&folder);
        assert!(!folder.were_readers_kept_out());
        assert!(other_program.try_lock().is_err());
    }
}
