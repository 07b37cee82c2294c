//! The table of workers that were caught computing wrongly.
//!
//! One checksum, in the table `folder`, covers all its rows, so that a lost one is noticed too.

use std::collections::BTreeMap;

use coinperm_proto::internal::WorkerId;

use super::database::Database;
use super::row::{checksum_with_lengths, worker_in_unchecked_column};
use crate::error::Error;

pub struct ShutOutTable<'a> {
    database: &'a Database,
}

impl<'a> ShutOutTable<'a> {
    pub(super) fn new(database: &'a Database) -> Self {
        Self { database }
    }

    /// By worker, the reason.
    pub fn all(&self) -> Result<BTreeMap<WorkerId, String>, Error> {
        let _snapshot = self.database.snapshot()?;
        if self.database.format()? > 1 {
            let mut statement = self.database.query("SELECT shut_out_checksum FROM folder")?;
            let stored_checksum: u32 = statement.query_row([], |row| row.get(0))?;
            if stored_checksum != self.right_checksum()? {
                return Err(Error::Damaged("the list of workers that are shut out fails its checksum".to_owned()));
            }
        }
        self.all_unchecked()
    }

    /// The same, for rescuing a damaged folder.
    pub fn all_unchecked(&self) -> Result<BTreeMap<WorkerId, String>, Error> {
        let rows = self.rows()?.into_iter();
        Ok(rows.map(|(id, reason)| (worker_in_unchecked_column(&id), reason)).collect())
    }

    pub fn add(&self, worker: &WorkerId, reason: &str) -> Result<(), Error> {
        // A new checksum must not vouch for a list that was damaged.
        self.all()?;
        self.database.write("INSERT OR IGNORE INTO shut_out VALUES (?, ?)", (worker.as_str(), reason))?;
        self.save_checksum()
    }

    /// Fills a table that is new.
    pub(super) fn fill(&self, reasons: &BTreeMap<WorkerId, String>) -> Result<(), Error> {
        for (worker, reason) in reasons {
            self.database.write("INSERT INTO shut_out VALUES (?, ?)", (worker.as_str(), reason))?;
        }
        self.save_checksum()
    }

    pub(super) fn save_checksum(&self) -> Result<(), Error> {
        self.database.write("UPDATE folder SET shut_out_checksum = ?", [self.right_checksum()?])
    }

    fn right_checksum(&self) -> Result<u32, Error> {
        let rows = self.rows()?;
        Ok(checksum_with_lengths(rows.iter().flat_map(|(id, reason)| [id.as_bytes(), reason.as_bytes()])))
    }

    fn rows(&self) -> Result<Vec<(String, String)>, Error> {
        let mut statement = self.database.query("SELECT worker, reason FROM shut_out ORDER BY worker")?;
        let rows = statement.query_map([], |row| row.try_into())?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}
