//! Reads a folder without changing it.
//!
//! Beside an owner, SQLite's own locks give a reader its snapshot. With no owner they would need side files, so the
//! reader is *alone*: it takes none of them, and relies on the files staying as they are. An owner that starts meanwhile
//! sees the reader's lock on the folder, and only adds to the log.

use rusqlite::Connection;

use super::commit_mark::{LogKind, judge_log};
use super::connect;
use super::file_state::FileState;
use super::folder::Folder;
use super::locks::ReadersLock;
use super::raw::Log;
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
        lock.join_readers();
        Self { folder: folder.clone(), lock, alone: None }
    }

    pub fn connect(&mut self) -> Result<Connection, Error> {
        let path = self.folder.ledger_path();
        // Machines cannot share the memory in which SQLite keeps its locks.
        let may_share = self.folder.check_file_system().is_ok();
        if may_share && self.folder.has_owner_at_work()? {
            return connect::beside_owner(&path);
        }

        let main_file = FileState::of(&path)?;
        let log = FileState::of(&self.folder.log_path())?;
        let log_header = self.log_header()?;
        if log_header.is_none() || judge_log(&self.folder)? != LogKind::Own {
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
