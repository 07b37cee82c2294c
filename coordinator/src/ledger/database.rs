//! One connection to the SQLite file: its format, its transactions and its snapshots.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use rusqlite::{CachedStatement, Connection, Params};

use super::commit_mark;
use super::connect;
use super::folder::{Folder, Lock};
use super::owning::Owning;
use super::reading::Reading;
use super::stale_log::{self, LogKind};
use crate::error::Error;

/// The version of the format, in SQLite's `user_version`.
const FORMAT: u32 = 2;
/// "coin", in SQLite's `application_id`.
const APPLICATION: u32 = 0x636f_696e;

/// A write opens a transaction, which lasts until [`commit`](Self::commit).
#[derive(Debug)]
pub struct Database {
    connection: Connection,
    /// After the connection, so that its locks are released last.
    role: Role,
    /// A newer connection that has taken this one's place. See [`catch_up`](Self::catch_up).
    successor: OnceCell<Box<Database>>,
}

#[derive(Debug)]
enum Role {
    /// No other process can reach it.
    Private,
    Reader(Reading),
    /// It leaves a request for the owner.
    Requester,
    Owner(Owning),
}

impl Drop for Database {
    fn drop(&mut self) {
        if let Role::Owner(owning) = &self.role {
            self.roll_back();
            // After a failure the log stays, with every commit in it.
            let _ = owning.prepare_to_close(&self.connection);
        }
    }
}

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
    if application == APPLICATION && (1..=FORMAT).contains(&format) {
        return Ok(());
    }
    if application == APPLICATION && format > FORMAT {
        return Err(Error::NewerFormat { found: format, known: FORMAT });
    }
    Err(Error::Damaged("it does not begin as a coinperm ledger does".to_owned()))
}

fn read_format(connection: &Connection) -> Result<u32, Error> {
    let application = connection.pragma_query_value(None, "application_id", |row| row.get(0))?;
    let format = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    check_format(application, format)?;
    Ok(format)
}

pub fn set_format(connection: &Connection, format: u32) -> Result<(), Error> {
    connection.pragma_update(None, "application_id", APPLICATION)?;
    connection.pragma_update(None, "user_version", format)?;
    Ok(())
}

/// Refuses a newer format from the file's header alone, before anything is written to the folder.
pub fn check_header(path: &Path) -> Result<(), Error> {
    read_format(&connect::to_main_file_of_any_length(path)?)?;
    Ok(())
}

/// Opening it.
impl Database {
    fn new(connection: Connection, role: Role) -> Self {
        Self { connection, role, successor: OnceCell::new() }
    }

    /// A connection to a ledger that no other process can reach.
    pub fn private(connection: Connection) -> Result<Self, Error> {
        read_format(&connection)?;
        Ok(Self::new(connection, Role::Private))
    }

    /// It is in memory while it is small, and then in a file with no name.
    pub fn temporary() -> Result<Self, Error> {
        let connection = Connection::open("")?;
        create_tables(&connection)?;
        Self::private(connection)
    }

    pub fn in_memory() -> Result<Self, Error> {
        let connection = Connection::open_in_memory()?;
        // With the smallest pages, even a simulation's small runs need more of them, and can find the disk full.
        connection.pragma_update(None, "page_size", 512)?;
        create_tables(&connection)?;
        Self::private(connection)
    }

    /// It changes nothing in the folder.
    pub fn open_to_read(folder: &Folder) -> Result<Self, Error> {
        let path = folder.ledger_path();
        if !path.try_exists().map_err(Error::file(&path))? {
            return Err(Error::NoState(folder.path().to_owned()));
        }
        let mut reading = Reading::begin(folder);
        let connection = reading.connect()?;
        read_format(&connection)?;
        Ok(Self::new(connection, Role::Reader(reading)))
    }

    /// Takes ownership of a folder, and creates it and its ledger if need be.
    pub fn open_as_owner(folder: &Folder) -> Result<(Self, Lock), Error> {
        let path = folder.ledger_path();
        folder.check_file_system()?;
        if path.exists() && !folder.is_owned() {
            check_header(&path)?;
            if folder.may_have_owner_without_lock() && connect::is_open_elsewhere(&path)? {
                return Err(Error::Owned(folder.path().to_owned()));
            }
        }
        let lock = folder.lock()?;
        if !path.try_exists().map_err(Error::file(&path))? {
            stale_log::set_log_aside(folder)?;
            create(folder)?;
        } else if stale_log::judge_log(folder)? == LogKind::Stale {
            stale_log::set_log_aside(folder)?;
        }
        let connection = connect::to_write(&path)?;
        read_format(&connection)?;
        let owning = Owning::begin(folder, &connection)?;
        Ok((Self::new(connection, Role::Owner(owning)), lock))
    }

    /// For a reader, a second connection through which it can leave a request. Any other can write by itself.
    pub fn open_to_request(&self) -> Result<Option<Self>, Error> {
        let Role::Reader(reading) = &self.role else {
            return Ok(None);
        };
        let folder = reading.folder();
        folder.check_file_system()?;
        if !folder.has_owner_at_work()? && stale_log::judge_log(folder)? == LogKind::Stale {
            let _lock = folder.lock()?;
            // Another owner may have come and gone since.
            if stale_log::judge_log(folder)? == LogKind::Stale {
                stale_log::set_log_aside(folder)?;
            }
        }
        if folder.has_owner_at_work()? {
            folder.check_has_log_index()?;
        }
        let connection = connect::to_write(&folder.ledger_path())?;
        read_format(&connection)?;
        Ok(Some(Self::new(connection, Role::Requester)))
    }

    /// A reader that began with no owner sees no later commit. So between snapshots it connects again, if there is any.
    pub fn catch_up(&self) -> Result<(), Error> {
        let latest = self.latest();
        if let Role::Reader(reading) = &latest.role
            && !latest.is_in_transaction()
            && reading.is_outdated()?
        {
            let successor = Self::open_to_read(reading.folder())?;
            latest.successor.get_or_init(|| Box::new(successor));
            reading.end();
        }
        Ok(())
    }

    pub fn connection_mut(&mut self) -> &mut Connection {
        &mut self.connection
    }

    fn latest(&self) -> &Self {
        let mut latest = self;
        while let Some(successor) = latest.successor.get() {
            latest = successor;
        }
        latest
    }

    fn connection(&self) -> &Connection {
        &self.latest().connection
    }
}

/// Using it.
impl Database {
    /// An owner may migrate the ledger at any time, so this holds only within a snapshot.
    pub fn format(&self) -> Result<u32, Error> {
        Ok(self.query("PRAGMA user_version")?.query_row([], |row| row.get(0))?)
    }

    pub fn query(&self, sql: &str) -> Result<CachedStatement<'_>, Error> {
        if let Role::Reader(reading) = &self.latest().role {
            reading.check_unchanged()?;
        }
        Ok(self.connection().prepare_cached(sql)?)
    }

    pub fn write(&self, sql: &str, parameters: impl Params) -> Result<(), Error> {
        self.begin_writing()?;
        self.query(sql)?.execute(parameters)?;
        Ok(())
    }

    fn begin_writing(&self) -> Result<(), Error> {
        match &self.role {
            _ if self.is_in_transaction() => Ok(()),
            Role::Owner(owning) => owning.begin_transaction(self.connection()),
            _ => Ok(self.connection().execute_batch("BEGIN IMMEDIATE")?),
        }
    }

    /// An owner's commit fails if its ledger is no longer the folder's, even when it has nothing to store.
    pub fn commit(&self) -> Result<(), Error> {
        let connection = self.connection();
        if let Role::Owner(owning) = &self.role {
            owning.before_commit(connection)?;
        }
        if !self.is_in_transaction() {
            return Ok(());
        }
        if let Role::Owner(_) = self.role {
            commit_mark::begin_marking(connection)?;
        }
        if let Role::Owner(_) | Role::Requester = self.role {
            commit_mark::mark(connection)?;
        }
        connection.execute_batch("COMMIT")?;
        if let Role::Owner(owning) = &self.role {
            owning.after_commit(connection)?;
        }
        Ok(())
    }

    /// Has an owner copy its log into the main file, as far as readers allow. It waits for none of them.
    pub fn checkpoint(&self) -> Result<(), Error> {
        match &self.role {
            Role::Owner(owning) => owning.checkpoint(self.connection()),
            _ => Ok(()),
        }
    }

    /// Abandons what is not committed.
    pub fn roll_back(&self) {
        // SQLite has already rolled back after some errors, and then there is nothing to end.
        let _ = self.connection().execute_batch("ROLLBACK");
    }

    pub fn snapshot(&self) -> Result<Snapshot<'_>, Error> {
        self.catch_up()?;
        let is_outermost = !self.is_in_transaction();
        if is_outermost {
            self.connection().execute_batch("BEGIN")?;
        }
        Ok(Snapshot { database: self, is_outermost })
    }

    fn is_in_transaction(&self) -> bool {
        !self.connection().is_autocommit()
    }

    /// Has SQLite check its own pages and indexes.
    pub fn check_integrity(&self) -> Result<(), Error> {
        let verdict: String = self.connection().query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(Error::Damaged(verdict.replace('\n', " ")));
        }
        Ok(())
    }
}

/// Creates the file. It is built aside, so that it is either absent or whole.
fn create(folder: &Folder) -> Result<(), Error> {
    let draft = folder.path().join("ledger.sqlite-new");
    // An earlier attempt may have left these.
    for suffix in ["", "-journal", "-wal", "-shm"] {
        let _ = fs::remove_file(folder.path().join(format!("ledger.sqlite-new{suffix}")));
    }
    // SQLite would not say why it cannot make the file. It gives the side files this one's mode.
    File::options().write(true).create_new(true).mode(0o644).open(&draft).map_err(Error::file(&draft))?;
    if let Err(error) = fill_draft(&draft) {
        let _ = fs::remove_file(&draft);
        return Err(error);
    }
    let path = folder.ledger_path();
    fs::rename(&draft, &path).map_err(Error::file(path))
}

fn fill_draft(draft: &Path) -> Result<(), Error> {
    let connection = Connection::open(std::path::absolute(draft).map_err(Error::file(draft))?)?;
    create_tables(&connection)?;
    connection.execute_batch("BEGIN")?;
    commit_mark::begin_marking(&connection)?;
    commit_mark::mark(&connection)?;
    connection.execute_batch("COMMIT")?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    Ok(())
}

fn create_tables(connection: &Connection) -> Result<(), Error> {
    connection.execute_batch("BEGIN")?;
    connection.execute_batch(include_str!("schema.sql"))?;
    set_format(connection, FORMAT)?;
    connection.execute_batch("COMMIT")?;
    Ok(())
}
