//! The SQLite file in a state folder. All SQL is in this module.
//!
//! Writes open a transaction, which lasts until [`Ledger::commit`]. The format is described in `docs/state.md`.

mod results;
mod runs;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use coinperm_proto::v1::Steering;
use num_bigint::BigUint;
use rusqlite::{Connection, OpenFlags, Params};

pub(crate) use self::results::{AuditState, StoredResult, digest};
pub(crate) use self::runs::{RunRecord, RunState, StoredRun};
use crate::{Error, Folder};

/// The version of the format, in SQLite's `user_version`.
const FORMAT: u32 = 1;
/// "coin", in SQLite's `application_id`.
const APPLICATION: u32 = 0x636f_696e;
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

const SCHEMA: &str = "
    CREATE TABLE folder (secret BLOB NOT NULL, openings INTEGER NOT NULL) STRICT;
    INSERT INTO folder VALUES (randomblob(32), 0);
    CREATE TABLE runs (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, record BLOB NOT NULL, checksum INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE stretches (
        run INTEGER NOT NULL, start BLOB NOT NULL, record BLOB NOT NULL, checksum INTEGER NOT NULL, UNIQUE (run, start)
    ) STRICT;
    CREATE TABLE results (
        run INTEGER NOT NULL, start BLOB NOT NULL, worker TEXT NOT NULL, kept INTEGER NOT NULL, lot INTEGER NOT NULL,
        audit INTEGER NOT NULL, auditor TEXT NOT NULL, second_digest BLOB NOT NULL,
        checksum INTEGER NOT NULL, record BLOB NOT NULL, UNIQUE (run, start)
    ) STRICT;
    CREATE INDEX results_with_boards ON results (run, start) WHERE kept > 0;
    CREATE INDEX results_in_audit ON results (run, start) WHERE audit IN (1, 2);
    CREATE TABLE shut_out (worker TEXT PRIMARY KEY, reason TEXT NOT NULL) STRICT;
    CREATE TABLE requests (id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, steering INTEGER NOT NULL) STRICT;
";

/// A connection to a state folder's ledger.
#[derive(Debug)]
pub struct Ledger(Connection);

/// A shard number as a key that sorts numerically: its length, then its bytes, most significant first.
fn key(number: &BigUint) -> Vec<u8> {
    let bytes = number.to_bytes_be();
    [&[bytes.len() as u8], &bytes[..]].concat()
}

fn number(key: &[u8]) -> BigUint {
    BigUint::from_bytes_be(key.get(1..).unwrap_or_default())
}

/// Covers a row's keys as well as its record, so that a record under the wrong key is caught too.
fn checksum(run: i64, fields: &[&[u8]]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&run.to_be_bytes());
    fields.iter().for_each(|field| hasher.update(field));
    hasher.finalize()
}

fn check_format(application: u32, format: u32) -> Result<(), Error> {
    match (application, format) {
        (APPLICATION, FORMAT) => Ok(()),
        (APPLICATION, found) if found > FORMAT => Err(Error::NewerFormat { found, known: FORMAT }),
        _ => Err(Error::Damaged("it does not begin as a coinperm ledger does".to_owned())),
    }
}

impl Ledger {
    /// Refuses a newer format from the file's header alone, since merely opening a database can write to its folder.
    pub(crate) fn check_header(folder: &Folder) -> Result<(), Error> {
        let mut header = [0; 72];
        if File::open(folder.ledger_path()).and_then(|mut file| file.read_exact(&mut header)).is_err() {
            return Ok(());
        }
        let word = |offset: usize| u32::from_be_bytes(header.as_chunks().0[offset / 4]);
        check_format(word(68), word(60))
    }

    /// Opens the ledger of a folder that this process owns, and creates it if need be.
    pub(crate) fn open_owned(folder: &Folder) -> Result<Self, Error> {
        let path = folder.ledger_path();
        if !path.exists() {
            // Built aside, so that the ledger is either absent or whole.
            let draft = path.with_extension("new");
            let _ = std::fs::remove_file(&draft);
            Self(Connection::open(&draft)?).create()?.0.pragma_update(None, "journal_mode", "WAL")?;
            std::fs::rename(&draft, &path).map_err(Error::file(&path))?;
        }
        let ledger = Self::connect(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        ledger
            .0
            .execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 8388608")?;
        Ok(ledger)
    }

    /// Opens a folder's ledger beside its owner, if it has one.
    pub fn open(folder: &Folder) -> Result<Self, Error> {
        let path = folder.ledger_path();
        if !path.try_exists().map_err(Error::file(&path))? {
            return Err(Error::NoState(folder.path().to_owned()));
        }
        // Reading the header would drop the locks that another connection of this process holds on the file.
        if !folder.is_owned() {
            Self::check_header(folder)?;
        }
        match Self::connect(&path, OpenFlags::SQLITE_OPEN_READ_WRITE) {
            // In a read-only folder SQLite cannot make its side files. With none there, the main file is everything.
            Err(Error::Storage(_)) if !folder.is_owned() && !path.with_extension("sqlite-wal").exists() => {
                let path = std::path::absolute(&path).map_err(Error::file(&path))?;
                let bytes = path.as_os_str().as_encoded_bytes();
                let uri =
                    format!("file:{}?immutable=1", bytes.iter().map(|byte| format!("%{byte:02x}")).collect::<String>());
                Self::connect(Path::new(&uri), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)
            }
            opened => opened,
        }
    }

    pub(crate) fn in_memory(secret: &[u8]) -> Result<Self, Error> {
        let ledger = Self(Connection::open_in_memory()?).create()?;
        ledger.0.execute("UPDATE folder SET secret = ?", [secret])?;
        Ok(ledger)
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self, Error> {
        let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(32);
        let pragma = |name| connection.pragma_query_value(None, name, |row| row.get(0));
        check_format(pragma("application_id")?, pragma("user_version")?)?;
        Ok(Self(connection))
    }

    fn create(self) -> Result<Self, Error> {
        let marks = format!("PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT};");
        self.0.execute_batch(&format!("BEGIN; {SCHEMA} {marks} COMMIT"))?;
        Ok(self)
    }

    fn write(&self, sql: &str, parameters: impl Params) -> Result<usize, Error> {
        if self.0.is_autocommit() {
            self.0.execute_batch("BEGIN IMMEDIATE")?;
        }
        Ok(self.0.prepare_cached(sql)?.execute(parameters)?)
    }

    /// Makes every later read see the ledger as it is now, until [`end_snapshot`](Self::end_snapshot).
    /// Gives whether that was not so already.
    pub(crate) fn begin_snapshot(&self) -> Result<bool, Error> {
        let is_new = self.0.is_autocommit();
        if is_new {
            self.0.execute_batch("BEGIN")?;
        }
        Ok(is_new)
    }

    /// Ends a snapshot, or abandons what is not committed.
    pub(crate) fn end_snapshot(&self) {
        // SQLite has already rolled back after some errors, and then there is nothing to end.
        let _ = self.0.execute_batch("ROLLBACK");
    }

    pub(crate) fn commit(&self) -> Result<(), Error> {
        if self.0.is_autocommit() { Ok(()) } else { Ok(self.0.execute_batch("COMMIT")?) }
    }

    /// The key of the lease tickets, and a number that no earlier owner had.
    pub(crate) fn begin_ownership(&self) -> Result<(Vec<u8>, u64), Error> {
        self.write("UPDATE folder SET openings = openings + 1", [])?;
        let read = |row: &rusqlite::Row| Ok((row.get(0)?, row.get::<_, u32>(1)?.into()));
        Ok(self.0.query_row("SELECT secret, openings FROM folder", [], read)?)
    }

    /// Has SQLite check its own pages and indexes.
    pub(crate) fn check_integrity(&self) -> Result<(), Error> {
        let verdict: String = self.0.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict == "ok" { Ok(()) } else { Err(Error::Damaged(verdict.replace('\n', " "))) }
    }

    /// Each shut-out worker's id, and the reason.
    pub(crate) fn shut_out_workers(&self) -> Result<Vec<(String, String)>, Error> {
        let mut statement = self.0.prepare_cached("SELECT worker, reason FROM shut_out ORDER BY worker")?;
        Ok(statement.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn shut_out(&self, worker: &str, reason: &str) -> Result<(), Error> {
        self.write("INSERT OR IGNORE INTO shut_out VALUES (?, ?)", (worker, reason)).map(drop)
    }

    /// Leaves a request for the folder's owner, which takes it within a tick.
    pub fn leave_request(&self, run: &str, steering: Steering) -> Result<(), Error> {
        self.write("INSERT INTO requests (run, steering) VALUES (?, ?)", (run, steering as i32))?;
        self.commit()
    }

    /// Whether any request has not been taken yet.
    pub fn has_requests(&self) -> Result<bool, Error> {
        Ok(self.0.prepare_cached("SELECT 1 FROM requests")?.exists([])?)
    }

    pub(crate) fn take_requests(&self) -> Result<Vec<(String, i32)>, Error> {
        let mut statement = self.0.prepare_cached("SELECT id, run, steering FROM requests ORDER BY id")?;
        let requests: Vec<(i64, String, i32)> =
            statement.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
        if let Some((last, ..)) = requests.last() {
            self.write("DELETE FROM requests WHERE id <= ?", [last])?;
        }
        Ok(requests.into_iter().map(|(_, run, steering)| (run, steering)).collect())
    }
}
