//! The table through which other processes pause, resume and cancel runs. Only a folder's owner changes a run.

use coinperm_proto::internal::v1;

use super::database::Database;
use crate::error::Error;

pub struct RequestsTable<'a> {
    database: &'a Database,
}

impl<'a> RequestsTable<'a> {
    pub(super) fn new(database: &'a Database) -> Self {
        Self { database }
    }

    pub fn add(&self, run: &str, steering: v1::Steering) -> Result<(), Error> {
        self.database.write("INSERT INTO requests (run, steering) VALUES (?, ?)", (run, i32::from(steering)))
    }

    pub fn has_any(&self) -> Result<bool, Error> {
        let mut statement = self.database.query("SELECT 1 FROM requests")?;
        Ok(statement.exists([])?)
    }

    /// Removes the requests, and gives them oldest first. Those for a deletion, which are negative, stay.
    pub fn take_all(&self) -> Result<Vec<v1::SteerRequest>, Error> {
        let mut statement =
            self.database.query("SELECT id, run, steering FROM requests WHERE steering >= 0 ORDER BY id")?;
        let mut requests = Vec::new();
        let mut last_id = None;
        for row in statement.query_map([], |row| row.try_into())? {
            let (id, name, steering): (i64, String, i32) = row?;
            requests.push(v1::SteerRequest { name, steering });
            last_id = Some(id);
        }
        if let Some(last_id) = last_id {
            self.database.write("DELETE FROM requests WHERE steering >= 0 AND id <= ?", [last_id])?;
        }
        Ok(requests)
    }
}
