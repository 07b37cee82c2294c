//! The table `results`, with one row for each result that counts: what audits, exports, merges and referees read.

use std::ops::ControlFlow;

use coinperm_core::{BigUint, Findings, ShardInterval, Tally};
use coinperm_proto::internal::{WorkerId, records};
use coinperm_proto::{decode_places, encode_places};
use prost::Message;
use rusqlite::{Params, Row};

use super::database::Database;
use super::row::{checksum, shard_key, shard_of_key, worker_in_unchecked_column};
use crate::error::Error;
use crate::state::result::{AuditDraw, AuditStatus, Computation, FindingsDigest, StoredResult};
use crate::state::summary::RunId;

const AUDIT_COLUMNS: &str = "audit, auditor, second_digest";

// The numbers of the `audit` column.
const UNAUDITED: i32 = 0;
const WANTED: i32 = 1;
const DISPUTED: i32 = 2;
const PASSED: i32 = 3;

/// The results of one run.
#[derive(Clone, Copy)]
pub struct ResultsTable<'a> {
    database: &'a Database,
    run: RunId,
}

impl<'a> ResultsTable<'a> {
    pub(super) fn new(database: &'a Database, run: RunId) -> Self {
        Self { database, run }
    }

    pub fn add(self, result: &StoredResult) -> Result<(), Error> {
        let Computation { shards, keep, findings, worker, kernel } = result.computation();
        let message = records::ResultRecord {
            count: shards.len_u64().expect("a result holds at most 2^40 shards"),
            keep: *keep,
            tally: Some((&findings.tally).into()),
            boards: encode_places(&findings.kept),
            kernel: kernel.to_string(),
        };
        let bytes = message.encode_to_vec();
        let key = shard_key(shards.start());
        let worker = worker.as_str();
        let sum = checksum(self.run, &[&key, worker.as_bytes(), &bytes]);
        let kept = findings.kept.len() as i64;
        let (audit, auditor, digest) = write_audit(result.audit());
        let row = (self.run.number(), key, worker, kept, result.draw().number(), audit, auditor, digest, sum, bytes);
        self.database.write("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    }

    /// Stores the new audit status of the result that begins at `start`.
    pub fn save_audit(self, start: &BigUint, status: &AuditStatus) -> Result<(), Error> {
        let (audit, auditor, digest) = write_audit(status);
        let sql = "UPDATE results SET audit = ?, auditor = ?, second_digest = ? WHERE run = ? AND start = ?";
        self.database.write(sql, (audit, auditor, digest, self.run.number(), shard_key(start)))
    }

    /// Whether a worker computed or audited any of them.
    pub fn involve(self, worker: &WorkerId) -> Result<bool, Error> {
        let mut statement = self.database.query("SELECT 1 FROM results WHERE run = ? AND ? IN (worker, auditor)")?;
        Ok(statement.exists((self.run.number(), worker.as_str()))?)
    }

    pub fn delete_those_of(self, worker: &WorkerId) -> Result<(), Error> {
        self.database.write("DELETE FROM results WHERE run = ? AND worker = ?", (self.run.number(), worker.as_str()))
    }

    /// The result that holds `shard`.
    pub fn holding(self, shard: &BigUint) -> Result<Option<StoredResult>, Error> {
        let mut found = None;
        let parameters = (self.run.number(), shard_key(shard));
        self.scan::<Error>("run = ? AND start <= ? ORDER BY start DESC", parameters, |result| {
            let result = result?;
            if result.computation().shards.contains(shard) {
                found = Some(result);
            }
            Ok(ControlFlow::Break(()))
        })?;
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

    /// Passes the results whose audit is wanted or disputed to `visit`.
    pub fn for_each_in_audit(self, mut visit: impl FnMut(StoredResult)) -> Result<(), Error> {
        // SQLite uses the partial index only if the query spells out the same numbers.
        self.scan("run = ? AND audit IN (1, 2) ORDER BY start", [self.run.number()], |result| {
            visit(result?);
            Ok(ControlFlow::Continue(()))
        })
    }

    /// The first shards of the results that have had no second computation, and whose draw and status match.
    ///
    /// It does not read their records, which can be large.
    pub fn uncompared_starts(self, matches: impl Fn(AuditDraw, &AuditStatus) -> bool) -> Result<Vec<BigUint>, Error> {
        let sql = format!("SELECT start, lot, {AUDIT_COLUMNS} FROM results WHERE run = ? AND audit IN (0, 1)");
        let mut statement = self.database.query(&sql)?;
        let mut rows = statement.query([self.run.number()])?;
        let mut starts = Vec::new();
        while let Some(row) = rows.next()? {
            let start = shard_of_key(&row.get::<_, Vec<u8>>("start")?);
            let status = read_audit(row, &start)?;
            if matches(AuditDraw::new(row.get("lot")?), &status) {
                starts.push(start);
            }
        }
        Ok(starts)
    }

    fn scan<Failure: From<Error>>(
        self,
        clauses: &str,
        parameters: impl Params,
        mut visit: impl FnMut(Result<StoredResult, Error>) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<(), Failure> {
        let sql = format!("SELECT start, worker, lot, {AUDIT_COLUMNS}, checksum, record FROM results WHERE {clauses}");
        let mut statement = self.database.query(&sql)?;
        let mut rows = statement.query(parameters).map_err(Error::from)?;
        while let Some(row) = rows.next().map_err(Error::from)? {
            if visit(self.read_row(row))?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn read_row(self, row: &Row) -> Result<StoredResult, Error> {
        let key: Vec<u8> = row.get("start")?;
        let worker: String = row.get("worker")?;
        let bytes: Vec<u8> = row.get("record")?;
        let stored_checksum: u32 = row.get("checksum")?;

        let start = shard_of_key(&key);
        if stored_checksum != checksum(self.run, &[&key, worker.as_bytes(), &bytes]) {
            return Err(damaged(&start, "fails its checksum"));
        }
        let Some(computation) = read_computation(&start, &worker, &bytes) else {
            return Err(damaged(&start, "cannot be decoded"));
        };
        let draw = AuditDraw::new(row.get("lot")?);
        Ok(StoredResult::new(computation, draw, read_audit(row, &start)?))
    }
}

fn damaged(start: &BigUint, fault: &str) -> Error {
    Error::Damaged(format!("the result at shard {start} {fault}"))
}

fn read_computation(start: &BigUint, worker: &str, bytes: &[u8]) -> Option<Computation> {
    let message = records::ResultRecord::decode(bytes).ok()?;
    let tally = Tally::try_from(&message.tally?).ok()?;
    let kept = decode_places(&message.boards).ok()?;
    Some(Computation {
        shards: ShardInterval::with_count(start.clone(), message.count),
        keep: message.keep,
        findings: Findings::new(tally, kept),
        worker: worker.parse().ok()?,
        kernel: message.kernel.parse().ok()?,
    })
}

fn read_audit(row: &Row, start: &BigUint) -> Result<AuditStatus, Error> {
    let auditor = || row.get("auditor").map(|id: String| worker_in_unchecked_column(&id));
    match row.get("audit")? {
        UNAUDITED => Ok(AuditStatus::Unaudited),
        WANTED => Ok(AuditStatus::Wanted),
        DISPUTED => {
            let auditor_found = FindingsDigest::from_bytes(row.get("second_digest")?);
            Ok(AuditStatus::Disputed { auditor: auditor()?, auditor_found })
        }
        PASSED => Ok(AuditStatus::Passed { auditor: auditor()? }),
        _ => Err(damaged(start, "has an unknown audit status")),
    }
}

/// The values of [`AUDIT_COLUMNS`].
fn write_audit(status: &AuditStatus) -> (i32, &str, &[u8]) {
    match status {
        AuditStatus::Unaudited => (UNAUDITED, "", &[]),
        AuditStatus::Wanted => (WANTED, "", &[]),
        AuditStatus::Disputed { auditor, auditor_found } => (DISPUTED, auditor.as_str(), auditor_found.as_bytes()),
        AuditStatus::Passed { auditor } => (PASSED, auditor.as_str(), &[]),
    }
}
