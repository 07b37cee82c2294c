//! Tells whether a write-ahead log continues the ledger that it lies beside, and sets aside one that does not.
//!
//! SQLite cannot tell, and lays any log over any file. The marks of `commit_mark` can.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use rusqlite::Connection;
use rusqlite::types::Value;
use tracing::warn;

use super::commit_mark::{current_mark, marks_in};
use super::connect;
use super::folder::Folder;
use super::raw::{Frame, Log, Page};
use crate::error::Error;

/// The table `folder` is the first that a ledger gets.
const FOLDER_TABLE_PAGE: u32 = 2;

/// What lies beside a ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogKind {
    /// No log, or one with nothing in it.
    Empty,
    Own,
    /// The log of a ledger that has since been replaced.
    Stale,
}

/// Judges the log of a folder that has a ledger. No owner may make a checkpoint meanwhile.
pub fn judge_log(folder: &Folder) -> Result<LogKind, Error> {
    let log_path = folder.log_path();
    let Some(mut log) = Log::open(&log_path).map_err(Error::file(&log_path))? else {
        return Ok(LogKind::Empty);
    };
    let main_file = connect::to_main_file_of_any_length(&folder.ledger_path())?;
    let main_mark = match current_mark(&main_file) {
        // Nothing speaks against the log, and it may hold a sound version of the damaged page.
        Err(Error::Damaged(_)) => return Ok(LogKind::Own),
        mark => mark?,
    };

    let mut has_marks = false;
    let mut has_commit = false;
    // The log began on a ledger with no mark, and the main file has none. But all such ledgers look alike in that.
    let mut is_first_to_mark = false;
    let mut folder_rows = Vec::new();
    while let Some(frame) = log.next_frame().map_err(Error::file(&log_path))? {
        if let Some([previous, current]) = marks_in(&frame) {
            if main_mark.is_empty() && previous.is_empty() {
                is_first_to_mark = true;
            } else if main_mark == previous || main_mark == current {
                return Ok(LogKind::Own);
            }
            has_marks = true;
        }
        has_commit |= frame.ends_commit;
        folder_rows.extend(folder_row_in(&frame));
    }
    if has_marks && !is_first_to_mark {
        return Ok(LogKind::Stale);
    }
    // Every commit to a marked ledger leaves a mark. So this log is the first release's, and the ledger a migrated copy.
    if has_commit && !main_mark.is_empty() {
        return Ok(LogKind::Stale);
    }
    judge_unmarked(folder, &main_file, folder_rows)
}

/// A ledger's random secret, and how many owners it has had.
type FolderRow = (Vec<u8>, i64);

fn folder_row_in(frame: &Frame) -> Option<FolderRow> {
    if frame.page_number != FOLDER_TABLE_PAGE {
        return None;
    }
    match &Page::new(frame.page_number, &frame.page).only_row()?[..] {
        [Value::Blob(secret), Value::Integer(openings), ..] => Some((secret.clone(), *openings)),
        _ => None,
    }
}

/// The first release made no marks. Its log has the folder's row until its first checkpoint, and that serves instead.
fn judge_unmarked(folder: &Folder, main_file: &Connection, logged_rows: Vec<FolderRow>) -> Result<LogKind, Error> {
    let own_row = main_file.query_row("SELECT secret, openings FROM folder", [], |row| FolderRow::try_from(row));
    let Ok((own_secret, own_openings)) = own_row else {
        return judge_by_outcome(folder);
    };
    let (Some((secret, first_openings)), Some((_, last_openings))) = (logged_rows.first(), logged_rows.last()) else {
        return judge_by_outcome(folder);
    };
    let possible_openings = first_openings.saturating_sub(1)..=*last_openings;
    if own_secret == *secret && possible_openings.contains(&own_openings) {
        Ok(LogKind::Own)
    } else {
        Ok(LogKind::Stale)
    }
}

/// With nothing else to go by, a log is stale if it makes a damaged ledger of a sound one.
fn judge_by_outcome(folder: &Folder) -> Result<LogKind, Error> {
    let path = folder.ledger_path();
    if is_sound(&connect::to_main_file_and_log(&path)?)? || !is_sound(&connect::to_main_file(&path)?)? {
        Ok(LogKind::Own)
    } else {
        Ok(LogKind::Stale)
    }
}

fn is_sound(connection: &Connection) -> Result<bool, Error> {
    let verdict = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0));
    match verdict.map_err(Error::from) {
        Ok(verdict) => Ok(verdict == "ok"),
        Err(Error::Damaged(_)) => Ok(false),
        Err(other) => Err(other),
    }
}

/// For a reader that goes on without the log. A command may open its ledger many times, but says this once.
pub fn warn_of_ignored_log(folder: &Folder) {
    if folder.note_ignored_log() {
        let log_path = folder.log_path();
        warn!("ignoring {}, which is damaged or was left by another ledger", log_path.display());
    }
}

/// Moves the log out of SQLite's way. It is kept, since the ledger that it continues may be somewhere else.
pub fn set_log_aside(folder: &Folder) -> Result<(), Error> {
    let log_path = folder.log_path();
    let has_content = fs::metadata(&log_path).is_ok_and(|metadata| metadata.len() > 0);
    if has_content {
        let place = free_place(folder);
        fs::rename(&log_path, &place).map_err(Error::file(&log_path))?;
        warn!("{} was left by a ledger that is no longer here; it is now {}", log_path.display(), place.display());
    }
    let index_path = folder.log_index_path();
    match fs::remove_file(&index_path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::File { path: index_path, cause }),
        _ => Ok(()),
    }
}

fn free_place(folder: &Folder) -> PathBuf {
    let mut number = 1;
    loop {
        let place = folder.path().join(format!("ledger.sqlite-stale-wal-{number}"));
        if !place.exists() {
            return place;
        }
        number += 1;
    }
}
