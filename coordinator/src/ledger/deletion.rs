//! Removing a run from every table, and other processes' requests for that.

use super::database::Database;
use crate::error::Error;

/// In the `steering` column of `requests`, this asks for the run to be deleted. No `coinperm.v1.Steering` is negative.
const DELETION: i32 = -1;
/// The tables whose `run` column is a run's id.
const TABLES_BY_RUN_ID: [&str; 2] = ["results", "stretches"];
/// Shrinking the file copies all that is left in it, and workers wait meanwhile.
const MOST_BYTES_TO_COPY: i64 = 64 << 20;

pub struct Deletions<'a> {
    database: &'a Database,
}

impl<'a> Deletions<'a> {
    pub(super) fn new(database: &'a Database) -> Self {
        Self { database }
    }

    pub fn request(&self, name: &str) -> Result<(), Error> {
        self.database.write("INSERT INTO requests (run, steering) VALUES (?, ?)", (name, DELETION))
    }

    pub fn drop_request(&self, name: &str) -> Result<(), Error> {
        self.database.write("DELETE FROM requests WHERE run = ? AND steering = ?", (name, DELETION))
    }

    /// The names of the runs that other processes want deleted.
    pub fn requested(&self) -> Result<Vec<String>, Error> {
        let mut statement = self.database.query("SELECT DISTINCT run FROM requests WHERE steering = ?")?;
        let names = statement.query_map([DELETION], |row| row.get(0))?;
        Ok(names.collect::<Result<_, _>>()?)
    }

    /// Removes a run's rows, and the requests about it. It reads no record, so the run may fail its checksums.
    pub fn delete(&self, name: &str) -> Result<(), Error> {
        for table in TABLES_BY_RUN_ID {
            let sql = format!("DELETE FROM {table} WHERE run = (SELECT id FROM runs WHERE name = ?)");
            self.database.write(&sql, [name])?;
        }
        self.database.write("DELETE FROM runs WHERE name = ?", [name])?;
        self.database.write("DELETE FROM requests WHERE run = ?", [name])
    }

    /// Gives the file's unused pages back to the disk, if that is quick. Otherwise later results fill them.
    ///
    /// Call it between transactions.
    pub fn shrink_file(&self) -> Result<(), Error> {
        let sql = "SELECT (page_count - freelist_count) * page_size \
                   FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        let bytes_in_use: i64 = self.database.query(sql)?.query_row([], |row| row.get(0))?;
        if bytes_in_use > MOST_BYTES_TO_COPY {
            return Ok(());
        }
        self.database.query("VACUUM")?.execute([])?;
        // The file shrinks when the log is copied into it.
        self.database.checkpoint()
    }
}
