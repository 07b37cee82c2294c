//! What can be asked of the ledger, and done to it, without reading any run's record.

use super::database::Database;
use crate::error::Error;
use crate::state::summary::RunId;

pub struct DamagedRuns<'a> {
    database: &'a Database,
}

impl<'a> DamagedRuns<'a> {
    pub(super) fn new(database: &'a Database) -> Self {
        Self { database }
    }

    /// The id and the name of every run, sound or not, oldest first.
    pub fn ids_and_names(&self) -> Result<Vec<(RunId, String)>, Error> {
        let mut statement = self.database.query("SELECT id, CAST(name AS BLOB) FROM runs ORDER BY id")?;
        let mut runs = Vec::new();
        for row in statement.query_map([], |row| row.try_into())? {
            let (id, name): (i64, Vec<u8>) = row?;
            runs.push((RunId::new(id), String::from_utf8_lossy(&name).into_owned()));
        }
        Ok(runs)
    }

    /// Whether any row has this id. Those of a run whose own row is lost would pass for a new run's.
    pub fn is_in_use(&self, id: RunId) -> Result<bool, Error> {
        let sql = "SELECT 1 FROM runs WHERE id = ?1 \
                   UNION ALL SELECT 1 FROM stretches WHERE run = ?1 UNION ALL SELECT 1 FROM results WHERE run = ?1";
        Ok(self.database.query(sql)?.exists([id.number()])?)
    }

    pub fn has_rows_without_run(&self) -> Result<bool, Error> {
        let sql = "SELECT run FROM stretches UNION SELECT run FROM results EXCEPT SELECT id FROM runs";
        Ok(self.database.query(sql)?.exists([])?)
    }

    /// Removes a run's totals, so that no reader takes them for a count. Its results stay, for salvage.
    pub fn discard_totals(&self, run: RunId) -> Result<(), Error> {
        self.database.write("DELETE FROM stretches WHERE run = ?", [run.number()])
    }
}
