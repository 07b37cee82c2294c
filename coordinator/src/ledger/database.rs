//! One connection to the SQLite file: its format, its transactions and its snapshots.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use rusqlite::{CachedStatement, Connection, OpenFlags, Params};

use crate::error::Error;

/// The version of the format, in SQLite's `user_version`.
const FORMAT: u32 = 1;
/// "coin", in SQLite's `application_id`.
const APPLICATION: u32 = 0x636f_696e;
/// Where SQLite's file header holds those two.
const FORMAT_OFFSET: usize = 60;
const APPLICATION_OFFSET: usize = 68;
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
const CACHED_STATEMENTS: usize = 32;
const MAX_IDLE_LOG_BYTES: u32 = 8 << 20;

/// A write opens a transaction, which lasts until [`commit`](Self::commit).
#[derive(Debug)]
pub struct Database(Connection);

/// While this lives, every read sees the ledger as it was at one instant.
#[derive(Debug)]
pub struct Snapshot<'a> {
    database: &'a Database,
    /// A snapshot within another, or within a write, has nothing to end.
    is_outermost: bool,
}

impl Drop for Snapshot<'_> {
    fn drop(&mut self) {
        if self.is_outermost {
            self.database.roll_back();
        }
    }
}

fn check_format(application: u32, format: u32) -> Result<(), Error> {
    if application == APPLICATION && format == FORMAT {
        return Ok(());
    }
    if application == APPLICATION && format > FORMAT {
        return Err(Error::NewerFormat { found: format, known: FORMAT });
    }
    Err(Error::Damaged("it does not begin as a coinperm ledger does".to_owned()))
}

/// Refuses a newer format from the file's header alone, since merely opening a database can write to its folder.
pub fn check_header(path: &Path) -> Result<(), Error> {
    let mut header = [0; APPLICATION_OFFSET + 4];
    let reading = File::open(path).and_then(|mut file| file.read_exact(&mut header));
    if reading.is_err() {
        // There is no ledger yet, or SQLite will say what is wrong with it.
        return Ok(());
    }
    let (words, _) = header.as_chunks::<4>();
    let word_at = |offset: usize| u32::from_be_bytes(words[offset / 4]);
    check_format(word_at(APPLICATION_OFFSET), word_at(FORMAT_OFFSET))
}

impl Database {
    /// Creates the file. It is built aside, so that it is either absent or whole.
    pub fn create(path: &Path) -> Result<(), Error> {
        let draft = path.with_extension("new");
        // An earlier attempt may have left one.
        let _ = fs::remove_file(&draft);
        let connection = Connection::open(&draft)?;
        create_tables(&connection)?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        drop(connection);
        fs::rename(&draft, path).map_err(Error::file(path))
    }

    pub fn in_memory() -> Result<Self, Error> {
        let connection = Connection::open_in_memory()?;
        create_tables(&connection)?;
        Ok(Self(connection))
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)
    }

    /// Opens a file that nothing can change, without the side files that SQLite would make.
    pub fn open_immutable(path: &Path) -> Result<Self, Error> {
        let path = std::path::absolute(path).map_err(Error::file(path))?;
        let mut uri = "file:".to_owned();
        for byte in path.as_os_str().as_encoded_bytes() {
            uri += &format!("%{byte:02x}");
        }
        uri += "?immutable=1";
        Self::connect(Path::new(&uri), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self, Error> {
        let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        let application = connection.pragma_query_value(None, "application_id", |row| row.get(0))?;
        let format = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        check_format(application, format)?;
        Ok(Self(connection))
    }

    /// Makes each commit wait until it is on the disk.
    pub fn sync_every_commit(&self) -> Result<(), Error> {
        self.0.pragma_update(None, "synchronous", "FULL")?;
        self.0.pragma_update(None, "fullfsync", "ON")?;
        self.0.pragma_update(None, "journal_size_limit", MAX_IDLE_LOG_BYTES)?;
        Ok(())
    }

    pub fn connection(&mut self) -> &mut Connection {
        &mut self.0
    }

    pub fn query(&self, sql: &str) -> Result<CachedStatement<'_>, Error> {
        Ok(self.0.prepare_cached(sql)?)
    }

    pub fn write(&self, sql: &str, parameters: impl Params) -> Result<(), Error> {
        if !self.is_in_transaction() {
            self.0.execute_batch("BEGIN IMMEDIATE")?;
        }
        self.query(sql)?.execute(parameters)?;
        Ok(())
    }

    pub fn commit(&self) -> Result<(), Error> {
        if self.is_in_transaction() {
            self.0.execute_batch("COMMIT")?;
        }
        Ok(())
    }

    /// Abandons what is not committed.
    pub fn roll_back(&self) {
        // SQLite has already rolled back after some errors, and then there is nothing to end.
        let _ = self.0.execute_batch("ROLLBACK");
    }

    pub fn snapshot(&self) -> Result<Snapshot<'_>, Error> {
        let is_outermost = !self.is_in_transaction();
        if is_outermost {
            self.0.execute_batch("BEGIN")?;
        }
        Ok(Snapshot { database: self, is_outermost })
    }

    fn is_in_transaction(&self) -> bool {
        !self.0.is_autocommit()
    }

    /// Has SQLite check its own pages and indexes.
    pub fn check_integrity(&self) -> Result<(), Error> {
        let verdict: String = self.0.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(Error::Damaged(verdict.replace('\n', " ")));
        }
        Ok(())
    }
}

fn create_tables(connection: &Connection) -> Result<(), Error> {
    connection.execute_batch("BEGIN")?;
    connection.execute_batch(include_str!("schema.sql"))?;
    connection.pragma_update(None, "application_id", APPLICATION)?;
    connection.pragma_update(None, "user_version", FORMAT)?;
    connection.execute_batch("COMMIT")?;
    Ok(())
}
