//! The ways to connect to a ledger's file. SQLite's usual one writes to the folder, even to read.

use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};

use crate::error::{Error, FolderFault};

/// How long a statement waits for another process's lock.
pub const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
const CACHED_STATEMENTS: usize = 32;

/// Reads the main file as if it had no log. It takes no lock, and makes no file.
pub fn to_main_file(path: &Path) -> Result<Connection, Error> {
    open(path, "immutable=1", OpenFlags::SQLITE_OPEN_READ_ONLY)
}

/// The same, though the file may be shorter than its header says: cut, or halfway through taking in its log.
pub fn to_main_file_of_any_length(path: &Path) -> Result<Connection, Error> {
    let connection = to_main_file(path)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
    Ok(connection)
}

/// Reads the main file and its log, which must exist. It takes no lock, and makes no file.
pub fn to_main_file_and_log(path: &Path) -> Result<Connection, Error> {
    let connection = open(path, "vfs=unix-none", OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    // In this mode SQLite keeps the log's index in memory, and not in a `-shm` file.
    connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    Ok(connection)
}

/// Reads under SQLite's own locks, through the side files that the owner has made.
pub fn beside_owner(path: &Path) -> Result<Connection, Error> {
    open(path, "", OpenFlags::SQLITE_OPEN_READ_ONLY)
}

/// Writes, but only to the log: it makes no checkpoint until it is told to. Each commit waits until it is on the disk.
pub fn to_write(path: &Path) -> Result<Connection, Error> {
    let connection = open(path, "", OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // SQLite would go on to make side files, which the ledger's rightful owner could not use.
    if connection.is_readonly(MAIN_DB)? {
        return Err(FolderFault::ReadOnly.into());
    }
    connection.pragma_update(None, "wal_autocheckpoint", 0)?;
    connection.pragma_update(None, "synchronous", "FULL")?;
    connection.pragma_update(None, "fullfsync", "ON")?;
    // A temporary file would need a descriptor, and a coordinator's workers may have taken the last.
    connection.pragma_update(None, "temp_store", "MEMORY")?;
    Ok(connection)
}

/// Whether any other connection is using the ledger, under SQLite's own locks.
pub fn is_open_elsewhere(path: &Path) -> Result<bool, Error> {
    let connection = open(path, "", OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(Duration::ZERO)?;
    // In this mode the first read takes the whole file.
    connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    let reading = connection.pragma_query_value(None, "schema_version", |_| Ok(()));
    Ok(reading.is_err_and(|error| error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)))
}

fn open(path: &Path, parameters: &str, flags: OpenFlags) -> Result<Connection, Error> {
    let path = std::path::absolute(path).map_err(Error::file(path))?;
    let mut uri = "file:".to_owned();
    for byte in path.as_os_str().as_encoded_bytes() {
        uri += &format!("%{byte:02x}");
    }
    let flags = flags | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(format!("{uri}?{parameters}"), flags)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    Ok(connection)
}
