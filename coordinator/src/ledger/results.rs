//! One row for each result that counts: what audits, exports, merges and referees read.

use std::ops::ControlFlow;

use coinperm_core::{Findings, ShardRange};
use coinperm_proto::{decode_places, encode_places, v1};
use num_bigint::BigUint;
use prost::Message;
use rusqlite::{Params, Row};
use sha2::{Digest, Sha256};

use super::{Ledger, checksum, key, number};
use crate::Error;

const COLUMNS: &str = "run, start, worker, lot, audit, auditor, second_digest, checksum, record";

/// The SQL in this file spells out these numbers, so that it can use the partial index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub(crate) enum AuditState {
    Unaudited = 0,
    Wanted = 1,
    Disputed = 2,
    Passed = 3,
}

#[derive(Clone, PartialEq, Message)]
struct ResultRecord {
    #[prost(uint64, tag = "1")]
    count: u64,
    #[prost(uint64, tag = "2")]
    keep: u64,
    #[prost(message, required, tag = "3")]
    tally: v1::Tally,
    #[prost(bytes = "vec", tag = "4")]
    boards: Vec<u8>,
    #[prost(string, tag = "5")]
    kernel: String,
}

#[derive(Clone, Debug)]
pub(crate) struct StoredResult {
    pub range: ShardRange,
    /// How many boards the lease asked for.
    pub keep: u64,
    pub findings: Findings,
    pub worker: String,
    pub kernel: String,
    /// Random, and unknown to workers. A result is audited when its lot falls below the audit share.
    pub lot: u32,
    pub audit: AuditState,
    pub auditor: String,
    /// What the auditor found, where that differs.
    pub second_digest: Vec<u8>,
}

pub(crate) fn digest(findings: &Findings) -> Vec<u8> {
    let tally = v1::Tally::from(&findings.tally).encode_length_delimited_to_vec();
    Sha256::new().chain_update(tally).chain_update(encode_places(&findings.kept)).finalize().to_vec()
}

fn read(row: &Row) -> Result<StoredResult, Error> {
    let (run, start, worker, lot, audit, auditor, second_digest, sum, bytes) =
        <(i64, Vec<u8>, String, u32, i32, String, Vec<u8>, u32, Vec<u8>)>::try_from(row)?;
    let is_sound = sum == checksum(run, &[&start, worker.as_bytes(), &bytes]);
    let start = number(&start);
    let decode = || {
        let ResultRecord { count, keep, tally, boards, kernel } = ResultRecord::decode(&bytes[..]).ok()?;
        let mut findings = Findings::default();
        (findings.tally, findings.kept) = ((&tally).try_into().ok()?, decode_places(&boards).ok()?);
        let (range, audit) = (ShardRange { start: start.clone(), count }, audit.try_into().ok()?);
        Some(StoredResult { range, keep, findings, worker, kernel, lot, audit, auditor, second_digest })
    };
    is_sound
        .then(decode)
        .flatten()
        .ok_or_else(|| Error::Damaged(format!("the result at shard {start} fails its checksum")))
}

impl Ledger {
    pub(crate) fn add_result(&self, run: i64, result: &StoredResult) -> Result<(), Error> {
        let StoredResult { range, keep, findings, worker, kernel, lot, audit, auditor, second_digest } = result;
        let (tally, boards) = ((&findings.tally).into(), encode_places(&findings.kept));
        let bytes =
            ResultRecord { count: range.count, keep: *keep, tally, boards, kernel: kernel.clone() }.encode_to_vec();
        let (start, kept) = (key(&range.start), findings.kept.len() as i64);
        let sum = checksum(run, &[&start, worker.as_bytes(), &bytes]);
        let row = (run, start, worker, kept, lot, *audit as i32, auditor, second_digest, sum, bytes);
        self.write("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row).map(drop)
    }

    /// Passes each matching row to `visit`, a damaged one as its error.
    fn scan<Failure: From<Error>>(
        &self,
        clauses: &str,
        parameters: impl Params,
        mut visit: impl FnMut(Result<StoredResult, Error>) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<(), Failure> {
        let sql = format!("SELECT {COLUMNS} FROM results WHERE {clauses}");
        let mut statement = self.0.prepare_cached(&sql).map_err(Error::from)?;
        let mut rows = statement.query(parameters).map_err(Error::from)?;
        while let Some(row) = rows.next().map_err(Error::from)?
            && visit(read(row))?.is_continue()
        {}
        Ok(())
    }

    /// Every result of a run, in shard order.
    pub(crate) fn each_result<Failure: From<Error>>(
        &self,
        run: i64,
        mut visit: impl FnMut(Result<StoredResult, Error>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.scan("run = ? ORDER BY start", [run], |result| visit(result).map(ControlFlow::Continue))
    }

    /// The results that hold boards, in shard order.
    pub(crate) fn each_result_with_boards<Failure: From<Error>>(
        &self,
        run: i64,
        mut visit: impl FnMut(StoredResult) -> Result<ControlFlow<()>, Failure>,
    ) -> Result<(), Failure> {
        self.scan("run = ? AND kept > 0 ORDER BY start", [run], |result| visit(result?))
    }

    /// The results whose audit is wanted or disputed.
    pub(crate) fn each_result_in_audit(&self, run: i64, mut visit: impl FnMut(StoredResult)) -> Result<(), Error> {
        self.scan("run = ? AND audit IN (1, 2) ORDER BY start", [run], |result| {
            result.map(&mut visit).map(ControlFlow::Continue)
        })
    }

    /// The result that holds `shard`.
    pub(crate) fn result_at(&self, run: i64, shard: &BigUint) -> Result<Option<StoredResult>, Error> {
        let mut found = None;
        self.scan("run = ? AND start <= ? ORDER BY start DESC", (run, key(shard)), |result| {
            found = Some(result?).filter(|result| result.range.end() > *shard);
            Ok::<_, Error>(ControlFlow::Break(()))
        })?;
        Ok(found)
    }

    pub(crate) fn save_audit(&self, run: i64, result: &StoredResult) -> Result<(), Error> {
        let row = (result.audit as i32, &result.auditor, &result.second_digest, run, key(&result.range.start));
        self.write("UPDATE results SET audit = ?, auditor = ?, second_digest = ? WHERE run = ? AND start = ?", row)
            .map(drop)
    }

    /// Wants an audit of just those unchecked results whose lot is below `threshold`.
    pub(crate) fn redraw_audits(&self, run: i64, threshold: i64) -> Result<(), Error> {
        let sql = "UPDATE results SET audit = lot < ?2 WHERE run = ?1 AND audit IN (0, 1) AND audit != (lot < ?2)";
        self.write(sql, (run, threshold)).map(drop)
    }

    /// Deletes a worker's results, and forgets its word on the results of others. Gives whether there was any.
    pub(crate) fn withdraw(&self, run: i64, worker: &str) -> Result<bool, Error> {
        let deleted = self.write("DELETE FROM results WHERE run = ? AND worker = ?", (run, worker))?;
        let sql = "UPDATE results SET audit = 1, auditor = '', second_digest = x'' WHERE run = ? AND auditor = ?";
        Ok(deleted + self.write(sql, (run, worker))? > 0)
    }
}
