//! Opening a folder's ledger, and the way to each of its tables.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use coinperm_proto::internal::{LeaseId, RunName, v1};

use super::archive::{begins_as_archive, read_archive};
use super::damaged_runs::DamagedRuns;
use super::database::{Database, Snapshot};
use super::deletion::Deletions;
use super::folder::{Folder, Lock};
use super::migration::migrate;
use super::requests::RequestsTable;
use super::results::ResultsTable;
use super::runs::RunsTable;
use super::salvage;
use super::shut_out::ShutOutTable;
use super::spaces::SpaceCache;
use crate::error::{ArchiveFault, Error};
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
    /// Opens a folder's ledger to read it, beside its owner if it has one. That changes nothing in the folder.
    ///
    /// If the folder's path is a file, that is read as an archive.
    pub fn open(folder: &Folder) -> Result<Self, Error> {
        if folder.path().is_file() {
            return Self::open_archive(folder);
        }
        let database = Database::open_to_read(folder)?;
        Ok(Self { database, spaces: folder.spaces().clone() })
    }

    /// Opens what can still be read of a folder's ledger. Its rows may yet fail their checks.
    pub(crate) fn open_to_salvage(folder: &Folder) -> Result<Self, Error> {
        let ledger = match Self::open(folder) {
            Ok(ledger) => Some(ledger),
            Err(Error::Damaged(_)) if folder.path().is_dir() => None,
            Err(other) => return Err(other),
        };
        let mut snapshot = None;
        if let Some(ledger) = &ledger {
            // While this lasts, an owner changes no page of the main file but those that are in its log.
            snapshot = Some(ledger.snapshot()?);
        }
        let is_sound = match ledger.as_ref().map(Self::check_integrity) {
            Some(Ok(())) => true,
            Some(Err(Error::Damaged(_))) | None => false,
            Some(Err(other)) => return Err(other),
        };
        if is_sound {
            return Self::open(folder);
        }
        let database = Database::private(salvage::copy_readable_rows(folder)?)?;
        drop(snapshot);
        Ok(Self { database, spaces: folder.spaces().clone() })
    }

    /// Takes ownership of a folder, and creates it and its ledger if need be.
    pub(crate) fn open_as_owner(folder: &Folder) -> Result<(Self, Lock), Error> {
        Self::refuse_archive(folder)?;
        let (database, lock) = Database::open_as_owner(folder)?;
        migrate(&database, folder.spaces())?;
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
        ResultsTable::new(&self.database, &self.spaces, run)
    }

    pub(crate) fn damaged_runs(&self) -> DamagedRuns<'_> {
        DamagedRuns::new(&self.database)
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

    pub(crate) fn format(&self) -> Result<u32, Error> {
        self.database.format()
    }

    pub(crate) fn check_integrity(&self) -> Result<(), Error> {
        self.database.check_integrity()
    }

    /// For the simulation, which has SQLite fail.
    pub(crate) fn connection(&mut self) -> &mut rusqlite::Connection {
        self.database.connection_mut()
    }

    /// The names of the runs, oldest first.
    pub fn run_names(&self) -> Result<Vec<String>, Error> {
        self.database.catch_up()?;
        self.runs().names()
    }

    /// Leaves a request for the folder's owner, which takes it within a tick.
    #[doc(hidden)]
    pub fn request_steering(&self, run: &RunName, steering: Steering) -> Result<(), Error> {
        self.store_request(run.as_str(), steering.into())
    }

    pub(crate) fn store_request(&self, run: &str, steering: v1::Steering) -> Result<(), Error> {
        self.change_requests(|database| RequestsTable::new(database).add(run, steering))
    }

    /// Commits a change to the table of requests, which is the one write that a reader can make.
    fn change_requests(&self, change: impl FnOnce(&Database) -> Result<(), Error>) -> Result<(), Error> {
        let requester = self.database.open_to_request()?;
        let database = requester.as_ref().unwrap_or(&self.database);
        change(database)?;
        database.commit()
    }

    /// Whether any request has not been taken yet.
    pub fn has_requests(&self) -> Result<bool, Error> {
        self.database.catch_up()?;
        self.requests().has_any()
    }
}

/// Archives.
#[doc(hidden)]
impl Ledger {
    fn open_archive(folder: &Folder) -> Result<Self, Error> {
        let path = folder.path();
        let file = File::open(path).map_err(Error::file(path))?;
        Self::load_archive(file, path, folder.spaces().clone())
    }

    /// A ledger with the run of the archive in `input`. `path` is what an error calls that.
    pub fn from_archive(input: impl Read + Seek, path: &Path) -> Result<Self, Error> {
        Self::load_archive(input, path, SpaceCache::default())
    }

    fn load_archive(input: impl Read + Seek, path: &Path, spaces: SpaceCache) -> Result<Self, Error> {
        let ledger = Self { database: Database::temporary()?, spaces };
        let results = ledger.results(RunId::FIRST);
        let contents = read_archive(input, path, &ledger.spaces, |result| results.add(result))?;
        let run = contents.run.summary();
        ledger.runs().save(run)?;
        for finished in run.coverage().intervals() {
            ledger.runs().save_interval(run, finished.shards.start())?;
        }
        ledger.shut_out().fill(&contents.shut_out)?;
        ledger.commit()?;
        Ok(ledger)
    }

    /// Fails if `folder` is an archive, for a command that would change it.
    pub fn refuse_archive(folder: &Folder) -> Result<(), Error> {
        if begins_as_archive(folder.path()) {
            return Err(ArchiveFault::ReadOnly.in_file(folder.path()));
        }
        Ok(())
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
        Self::open(folder)?.change_requests(|database| Deletions::new(database).request(name))
    }

    pub fn withdraw_deletion(folder: &Folder, name: &str) -> Result<(), Error> {
        Self::open(folder)?.change_requests(|database| Deletions::new(database).drop_request(name))
    }

    /// Whether the owner has yet to take the request.
    pub fn awaits_deletion(&self, name: &str) -> Result<bool, Error> {
        let requested = self.deletions().requested()?;
        Ok(requested.iter().any(|other| other == name))
    }
}
