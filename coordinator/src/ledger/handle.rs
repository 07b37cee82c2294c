//! Opening a folder's ledger, and the way to each of its tables.

use coinperm_proto::internal::{LeaseId, RunName};

use super::database::{Database, Snapshot, check_header};
use super::deletion::Deletions;
use super::folder::{Folder, Lock};
use super::requests::RequestsTable;
use super::results::ResultsTable;
use super::runs::RunsTable;
use super::shut_out::ShutOutTable;
use super::spaces::SpaceCache;
use crate::error::Error;
use crate::state::summary::{RunId, Steering};
use crate::state::ticket::TicketKey;

/// Each owner of a folder has 2^40 lease ids to itself.
const LEASE_BITS_PER_OWNER: u32 = 40;

/// A connection to a state folder's ledger.
#[derive(Debug)]
pub struct Ledger {
    database: Database,
    spaces: SpaceCache,
}

impl Ledger {
    /// Opens a folder's ledger beside its owner, if it has one.
    pub fn open(folder: &Folder) -> Result<Self, Error> {
        let path = folder.ledger_path();
        let exists = path.try_exists().map_err(Error::file(&path))?;
        if !exists {
            return Err(Error::NoState(folder.path().to_owned()));
        }
        check_header_unless_owned(folder)?;
        let database = match Database::open(&path) {
            // In a read-only folder SQLite cannot make its side files. With none there, the main file is everything.
            Err(Error::Storage(_)) if !folder.is_owned() && !path.with_extension("sqlite-wal").exists() => {
                Database::open_immutable(&path)?
            }
            opened => opened?,
        };
        Ok(Self { database, spaces: folder.spaces().clone() })
    }

    /// Takes ownership of a folder, and creates it and its ledger if need be.
    pub(crate) fn open_as_owner(folder: &Folder) -> Result<(Self, Lock), Error> {
        check_header_unless_owned(folder)?;
        let lock = folder.lock()?;
        let path = folder.ledger_path();
        if !path.exists() {
            Database::create(&path)?;
        }
        let database = Database::open(&path)?;
        database.sync_every_commit()?;
        Ok((Self { database, spaces: folder.spaces().clone() }, lock))
    }

    /// A ledger with no folder, and with this secret in place of a random one.
    pub(crate) fn in_memory(secret: &[u8]) -> Result<Self, Error> {
        let database = Database::in_memory()?;
        database.write("UPDATE folder SET secret = ?", [secret])?;
        database.commit()?;
        Ok(Self { database, spaces: SpaceCache::default() })
    }

    /// Gives the key of the lease tickets, and the first of some lease ids that no earlier owner had.
    ///
    /// That they are taken is stored with the next commit, which comes before any of them is sent.
    pub(crate) fn begin_leasing(&self) -> Result<(TicketKey, LeaseId), Error> {
        self.database.write("UPDATE folder SET openings = openings + 1", [])?;
        let mut statement = self.database.query("SELECT secret, openings FROM folder")?;
        let (secret, openings): (Vec<u8>, u32) = statement.query_row([], |row| row.try_into())?;
        let first_lease = LeaseId::new(u64::from(openings) << LEASE_BITS_PER_OWNER);
        Ok((TicketKey::new(secret), first_lease))
    }

    pub(crate) fn runs(&self) -> RunsTable<'_> {
        RunsTable::new(&self.database, &self.spaces)
    }

    pub(crate) fn results(&self, run: RunId) -> ResultsTable<'_> {
        ResultsTable::new(&self.database, run)
    }

    pub(crate) fn shut_out(&self) -> ShutOutTable<'_> {
        ShutOutTable::new(&self.database)
    }

    pub(crate) fn requests(&self) -> RequestsTable<'_> {
        RequestsTable::new(&self.database)
    }

    pub(crate) fn deletions(&self) -> Deletions<'_> {
        Deletions::new(&self.database)
    }

    pub(crate) fn snapshot(&self) -> Result<Snapshot<'_>, Error> {
        self.database.snapshot()
    }

    pub(crate) fn commit(&self) -> Result<(), Error> {
        self.database.commit()
    }

    pub(crate) fn roll_back(&self) {
        self.database.roll_back();
    }

    pub(crate) fn check_integrity(&self) -> Result<(), Error> {
        self.database.check_integrity()
    }

    /// For the simulation, which has SQLite fail.
    pub(crate) fn connection(&mut self) -> &mut rusqlite::Connection {
        self.database.connection()
    }

    /// The names of the runs, oldest first.
    pub fn run_names(&self) -> Result<Vec<String>, Error> {
        self.runs().names()
    }

    /// Leaves a request for the folder's owner, which takes it within a tick.
    #[doc(hidden)]
    pub fn request_steering(&self, run: &RunName, steering: Steering) -> Result<(), Error> {
        self.requests().add(run.as_str(), steering.into())?;
        self.commit()
    }

    /// Whether any request has not been taken yet.
    pub fn has_requests(&self) -> Result<bool, Error> {
        self.requests().has_any()
    }
}

/// Asking a folder's owner to delete a run.
#[doc(hidden)]
impl Ledger {
    /// Refuses a name that no run has. The run may be damaged.
    pub fn check_has_run(&self, name: &str) -> Result<(), Error> {
        let names = self.run_names()?;
        if !names.iter().any(|other| other == name) {
            return Err(Error::unknown_run(name, names.iter().map(String::as_str)));
        }
        Ok(())
    }

    pub fn request_deletion(folder: &Folder, name: &str) -> Result<(), Error> {
        let ledger = Self::open(folder)?;
        ledger.deletions().request(name)?;
        ledger.commit()
    }

    pub fn withdraw_deletion(folder: &Folder, name: &str) -> Result<(), Error> {
        let ledger = Self::open(folder)?;
        ledger.deletions().drop_request(name)?;
        ledger.commit()
    }

    /// Whether the owner has yet to take the request.
    pub fn awaits_deletion(&self, name: &str) -> Result<bool, Error> {
        let requested = self.deletions().requested()?;
        Ok(requested.iter().any(|other| other == name))
    }
}

/// Reading the header would drop the locks that another connection of this process holds on the file.
fn check_header_unless_owned(folder: &Folder) -> Result<(), Error> {
    if folder.is_owned() {
        return Ok(());
    }
    check_header(&folder.ledger_path())
}
