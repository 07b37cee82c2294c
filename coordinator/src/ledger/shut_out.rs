//! The table of workers that were caught computing wrongly.

use std::collections::BTreeMap;

use coinperm_proto::internal::WorkerId;

use super::database::Database;
use super::row::worker_in_unchecked_column;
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
        let mut statement = self.database.query("SELECT worker, reason FROM shut_out")?;
        let mut reasons = BTreeMap::new();
        for row in statement.query_map([], |row| row.try_into())? {
            let (id, reason): (String, String) = row?;
            reasons.insert(worker_in_unchecked_column(&id), reason);
        }
        Ok(reasons)
    }

    pub fn add(&self, worker: &WorkerId, reason: &str) -> Result<(), Error> {
        self.database.write("INSERT OR IGNORE INTO shut_out VALUES (?, ?)", (worker.as_str(), reason))
    }
}
