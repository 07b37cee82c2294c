//! The marks that tie a write-ahead log to its ledger.
//!
//! Each commit stores a random *mark*, with the mark before it.
//! Say that the main file has mark `a`, and the log then takes three commits:
//!
//! ```text
//! main file   a
//! log         (a, b)  (b, c)  (c, d)
//! ```
//!
//! Checkpoints bring the main file to `b`, `c` or `d`. A main file with any other mark is an earlier copy, a later one,
//! or another ledger, and this log would ruin it. A mark ends in its own CRC, so that a damaged one is not taken for
//! another ledger's.

use rusqlite::Connection;
use rusqlite::types::Value;

use super::connect;
use super::folder::Folder;
use super::raw::{Frame, Log, Page};
use crate::error::Error;

/// The row has this beside the marks, so that its page is known in a log without the help of a schema.
const LABEL: &str = "coinperm commit mark";
/// Every ledger of this format or a later one has marks.
const FIRST_MARKED_FORMAT: u32 = 2;

/// Gives a ledger its first mark, unless it has one. Call it within a transaction.
pub fn begin_marking(connection: &Connection) -> Result<(), Error> {
    if has_table(connection)? {
        return Ok(());
    }
    connection.execute_batch("CREATE TABLE commit_mark (label TEXT, previous BLOB, current BLOB) STRICT")?;
    connection.execute("INSERT INTO commit_mark VALUES (?, x'', x'')", [LABEL])?;
    Ok(())
}

/// Marks the transaction that is about to be committed, if the ledger has marks.
pub fn mark(connection: &Connection) -> Result<(), Error> {
    if has_table(connection)? {
        let mut mark: Vec<u8> = connection.prepare_cached("SELECT randomblob(16)")?.query_row([], |row| row.get(0))?;
        mark.extend(checksum(&mark));
        connection.prepare_cached("UPDATE commit_mark SET previous = current, current = ?")?.execute([mark])?;
    }
    Ok(())
}

fn checksum(random_bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(random_bytes).to_be_bytes()
}

fn has_table(connection: &Connection) -> Result<bool, Error> {
    let mut statement = connection.prepare_cached("SELECT 1 FROM sqlite_schema WHERE name = 'commit_mark'")?;
    Ok(statement.exists([])?)
}

/// It is empty in a ledger that only the first release has written.
pub fn current_mark(connection: &Connection) -> Result<Vec<u8>, Error> {
    if !has_table(connection)? {
        let format: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if format >= FIRST_MARKED_FORMAT {
            return Err(Error::Damaged("its commit mark is missing".to_owned()));
        }
        return Ok(Vec::new());
    }
    // Halfway through a checkpoint the table's page may be another's. Then no row has the label, which reads as damage.
    let mark: Vec<u8> =
        connection.query_row("SELECT current FROM commit_mark WHERE label = ?", [LABEL], |row| row.get(0))?;
    match mark.split_last_chunk() {
        Some((random_bytes, stored)) if checksum(random_bytes) == *stored => Ok(mark),
        _ => Err(Error::Damaged("its commit mark fails its checksum".to_owned())),
    }
}

/// The mark that the main file has, without its log.
pub fn main_file_mark(folder: &Folder) -> Result<Vec<u8>, Error> {
    current_mark(&connect::to_main_file_of_any_length(&folder.ledger_path())?)
}

/// The marks that the log's commits were made on or made, oldest first. Above, they are `a b b c c d`.
pub fn marks_in_log(folder: &Folder) -> Result<Vec<Vec<u8>>, Error> {
    let log_path = folder.log_path();
    let mut marks = Vec::new();
    let Some(mut log) = Log::open(&log_path).map_err(Error::file(&log_path))? else {
        return Ok(marks);
    };
    while let Some(frame) = log.next_frame().map_err(Error::file(&log_path))? {
        marks.extend(marks_in(&frame).into_iter().flatten());
    }
    Ok(marks)
}

/// The previous mark and the current one, if this is the page that has them.
pub fn marks_in(frame: &Frame) -> Option<[Vec<u8>; 2]> {
    match &Page::new(frame.page_number, &frame.page).only_row()?[..] {
        [Value::Text(label), Value::Blob(previous), Value::Blob(current)] if label == LABEL => {
            Some([previous.clone(), current.clone()])
        }
        _ => None,
    }
}
