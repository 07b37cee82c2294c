//! The table `results`, with one row for each result that counts: what audits, exports, merges and referees read.

use std::ops::ControlFlow;

use coinperm_core::{BigUint, ShardInterval};
use coinperm_proto::internal::WorkerId;
use rusqlite::Params;

use super::database::Database;
use super::result_row::{ResultRow, UNAUDITED, WANTED};
use super::row::shard_key;
use super::runs::RunsTable;
use super::spaces::SpaceCache;
use crate::error::Error;
use crate::state::provenance::Provenance;
use crate::state::result::{AuditDraw, StoredResult};
use crate::state::summary::{RunId, Summary};

/// Those that every format has. `audit_record` follows them.
const COLUMNS: &str = "start, worker, kept, lot, audit, auditor, second_digest, checksum, record";
/// Takes a run and a worker. A joined result names its workers only in its record.
const MAY_INVOLVE: &str = "SELECT 1 FROM results WHERE run = ? AND (? IN (worker, auditor) OR worker = '')";

/// Which results a scan reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    All,
    WithBoards,
}

/// The results of one run. Those of format 1 can only be read.
#[derive(Clone, Copy)]
pub struct ResultsTable<'a> {
    database: &'a Database,
    spaces: &'a SpaceCache,
    run: RunId,
}

/// Writing.
impl<'a> ResultsTable<'a> {
    pub(super) fn new(database: &'a Database, spaces: &'a SpaceCache, run: RunId) -> Self {
        Self { database, spaces, run }
    }

    pub fn add(self, result: &StoredResult) -> Result<(), Error> {
        self.write("INSERT", result)
    }

    /// Stores a result in place of the one that begins at the same shard.
    pub fn replace(self, result: &StoredResult) -> Result<(), Error> {
        self.write("REPLACE", result)
    }

    fn write(self, verb: &str, result: &StoredResult) -> Result<(), Error> {
        let ResultRow { start, worker, kept, lot, audit, auditor, second_digest, checksum, record, audit_record } =
            ResultRow::encode(self.run, result);
        let run = self.run.number();
        let values = (run, start, worker, kept, lot, audit, auditor, second_digest, checksum, record, audit_record);
        self.database.write(&format!("{verb} INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"), values)
    }

    pub fn delete(self, start: &BigUint) -> Result<(), Error> {
        self.database.write("DELETE FROM results WHERE run = ? AND start = ?", (self.run.number(), shard_key(start)))
    }
}

/// Reading.
impl ResultsTable<'_> {
    /// Whether a worker computed or audited any of them, or may have, in a joined result.
    pub fn may_involve(self, worker: &WorkerId) -> Result<bool, Error> {
        Ok(self.database.query(MAY_INVOLVE)?.exists((self.run.number(), worker.as_str()))?)
    }

    /// Whether a worker computed any of them.
    pub fn involve(self, worker: &WorkerId) -> Result<bool, Error> {
        let mut is_involved = false;
        self.scan::<Error>("run = ? AND worker IN (?, '')", (self.run.number(), worker.as_str()), |result| {
            is_involved = result?.computation().source.involves(|other| other == worker);
            Ok(if is_involved { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(is_involved)
    }

    /// The result that holds `shard`.
    pub fn holding(self, shard: &BigUint) -> Result<Option<StoredResult>, Error> {
        Ok(self.overlapping(&ShardInterval::with_count(shard.clone(), 1))?.pop())
    }

    /// The results that hold any of `shards`, in order.
    pub fn overlapping(self, shards: &ShardInterval) -> Result<Vec<StoredResult>, Error> {
        let mut found = Vec::new();
        let parameters = (self.run.number(), shard_key(shards.end()));
        self.scan::<Error>("run = ? AND start < ? ORDER BY start DESC", parameters, |result| {
            let result = result?;
            let theirs = &result.computation().shards;
            let is_the_earliest = theirs.start() <= shards.start();
            if theirs.overlaps(shards) {
                found.push(result);
            }
            Ok(if is_the_earliest { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        found.reverse();
        Ok(found)
    }

    /// Passes every result to `visit` in shard order, a damaged one as its error.
    pub fn for_each<Failure: From<Error>>(
        self,
        mut visit: impl FnMut(Result<StoredResult, Error>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.scan("run = ? ORDER BY start", [self.run.number()], |result| {
            visit(result)?;
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Passes the results that hold boards to `visit` in shard order, until it has seen enough.
    pub fn for_each_with_boards<Failure: From<Error>>(
        self,
        mut visit: impl FnMut(StoredResult) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<(), Failure> {
        self.scan("run = ? AND kept > 0 ORDER BY start", [self.run.number()], |result| visit(result?))
    }

    /// Checks that a search for boards will pass over no result that has some. Its checksum would then go unread.
    pub fn check_board_count(self, run: Summary) -> Result<(), Error> {
        let mut statement = self.database.query("SELECT total(kept) FROM results WHERE run = ? AND kept > 0")?;
        let boards: f64 = statement.query_row([self.run.number()], |row| row.get(0))?;
        if boards != run.coverage().kept() as f64 {
            return Err(Error::damaged_run(run.name(), "some kept boards are missing"));
        }
        Ok(())
    }

    /// Passes the results that begin at `first_shard` or later to `visit` in shard order, until it has seen enough.
    pub fn for_each_from(
        self,
        first_shard: &BigUint,
        rows: Rows,
        mut visit: impl FnMut(StoredResult) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let clauses = match rows {
            Rows::All => "run = ? AND start >= ? ORDER BY start",
            Rows::WithBoards => "run = ? AND start >= ? AND kept > 0 ORDER BY start",
        };
        self.scan(clauses, (self.run.number(), shard_key(first_shard)), |result| Ok(visit(result?)))
    }

    /// Passes the results whose audit is wanted or disputed to `visit`.
    pub fn for_each_in_audit(self, mut visit: impl FnMut(StoredResult)) -> Result<(), Error> {
        // SQLite uses the partial index only if the query spells out the same numbers.
        self.scan("run = ? AND audit IN (1, 2) ORDER BY start", [self.run.number()], |result| {
            visit(result?);
            Ok(ControlFlow::Continue(()))
        })
    }

    /// The first shards of the results that have had no second computation, and that match by their draw and by whether
    /// an audit is wanted.
    ///
    /// It checks every row, so that a damaged mark cannot pass for an audit. It does not decode them, which is slow.
    pub fn uncompared_starts(self, matches: impl Fn(AuditDraw, bool) -> bool) -> Result<Vec<BigUint>, Error> {
        let mut starts = Vec::new();
        self.scan_rows::<Error>(self.database.format()?, "run = ?", [self.run.number()], |row| {
            let row = row?;
            row.check(self.run)?;
            let is_uncompared = row.audit == UNAUDITED || row.audit == WANTED;
            if is_uncompared && matches(AuditDraw::new(row.lot), row.audit == WANTED) {
                starts.push(row.first_shard());
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(starts)
    }

    /// What computed them. Format 1 does not have that in the run's record, so there each result is read.
    pub fn provenance(self, run: Summary) -> Result<Provenance, Error> {
        let mut provenance = run.record().provenance.clone();
        if self.database.format()? == 1 {
            self.for_each::<Error>(|result| {
                // The totals do not depend on a damaged result, and `verify` names it.
                if let Ok(result) = result {
                    provenance.add_all(&result.computation().source.provenance());
                }
                Ok(())
            })?;
        }
        Ok(provenance)
    }

    fn scan<Failure: From<Error>>(
        self,
        clauses: &str,
        parameters: impl Params,
        mut visit: impl FnMut(Result<StoredResult, Error>) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<(), Failure> {
        let format = self.database.format()?;
        if format == 1 {
            let space = RunsTable::new(self.database, self.spaces).space_of_run(self.run)?;
            let decode = |row: ResultRow| row.decode_format_1(self.run, &space);
            return self.scan_rows(format, clauses, parameters, |row| visit(row.and_then(decode)));
        }
        self.scan_rows(format, clauses, parameters, |row| visit(row.and_then(|row| row.decode(self.run))))
    }

    fn scan_rows<Failure: From<Error>>(
        self,
        format: u32,
        clauses: &str,
        parameters: impl Params,
        mut visit: impl FnMut(Result<ResultRow, Error>) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<(), Failure> {
        let audit_record = if format == 1 { "x''" } else { "audit_record" };
        let mut statement =
            self.database.query(&format!("SELECT {COLUMNS}, {audit_record} FROM results WHERE {clauses}"))?;
        let mut rows = statement.query(parameters).map_err(Error::from)?;
        while let Some(row) = rows.next().map_err(Error::from)? {
            if visit(ResultRow::from_query(row).map_err(Error::from))?.is_break() {
                break;
            }
        }
        Ok(())
    }
}
