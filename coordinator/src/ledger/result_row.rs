//! One row of the table `results`, and its checksum.

use coinperm_core::{BigUint, Space};
use coinperm_proto::internal::{WorkerId, records};
use prost::Message;
use rusqlite::Row;

use super::records::{read_auditor, read_challenge, read_computation, write_audit, write_computation};
use super::row::{checksum, checksum_with_lengths, shard_key, shard_of_key, worker_in_unchecked_column};
use crate::error::Error;
use crate::state::result::{AuditDraw, AuditStatus, Computation, FindingsDigest, StoredResult};
use crate::state::source::{Source, kernel_that_ran};
use crate::state::summary::RunId;

// The numbers of the `audit` column.
pub const UNAUDITED: i64 = 0;
pub const WANTED: i64 = 1;
const DISPUTED: i64 = 2;
const PASSED: i64 = 3;

/// The columns but `run`, as `schema.sql` describes them.
#[derive(Clone, Debug, Default)]
pub struct ResultRow {
    pub start: Vec<u8>,
    pub worker: String,
    pub kept: i64,
    pub lot: u32,
    pub audit: i64,
    pub auditor: String,
    pub second_digest: Vec<u8>,
    pub checksum: u32,
    pub record: Vec<u8>,
    /// Format 1 has no such column.
    pub audit_record: Vec<u8>,
}

impl ResultRow {
    pub fn encode(run: RunId, result: &StoredResult) -> Self {
        let computation = result.computation();
        let (record, worker) = write_computation(computation);
        let (audit, second_digest) = match result.audit() {
            AuditStatus::Unaudited => (UNAUDITED, Vec::new()),
            AuditStatus::Wanted | AuditStatus::Suspect => (WANTED, Vec::new()),
            AuditStatus::Disputed(challenge) => (DISPUTED, challenge.found.as_bytes().to_vec()),
            AuditStatus::Passed { .. } => (PASSED, Vec::new()),
        };
        let mut row = Self {
            start: shard_key(computation.shards.start()),
            worker: worker.to_owned(),
            kept: computation.findings.kept.len() as i64,
            lot: result.draw().number(),
            audit,
            auditor: result.audit().auditor().map(|auditor| auditor.worker.to_string()).unwrap_or_default(),
            second_digest,
            checksum: 0,
            record: record.encode_to_vec(),
            audit_record: write_audit(result.audit()).encode_to_vec(),
        };
        row.checksum = row.right_checksum(run);
        row
    }

    /// Takes the columns of a query, in the order of the fields.
    pub fn from_query(row: &Row) -> rusqlite::Result<Self> {
        let (start, worker, kept, lot, audit, auditor, second_digest, checksum, record, audit_record) =
            row.try_into()?;
        Ok(Self { start, worker, kept, lot, audit, auditor, second_digest, checksum, record, audit_record })
    }

    pub fn first_shard(&self) -> BigUint {
        shard_of_key(&self.start)
    }

    /// What its checksum should be. It covers every other column.
    pub fn right_checksum(&self, run: RunId) -> u32 {
        checksum_with_lengths([
            &run.number().to_be_bytes()[..],
            &self.start,
            self.worker.as_bytes(),
            &self.kept.to_be_bytes(),
            &self.lot.to_be_bytes(),
            &self.audit.to_be_bytes(),
            self.auditor.as_bytes(),
            &self.second_digest,
            &self.record,
            &self.audit_record,
        ])
    }

    pub fn check(&self, run: RunId) -> Result<(), Error> {
        if self.checksum == self.right_checksum(run) { Ok(()) } else { Err(self.damaged("fails its checksum")) }
    }

    pub fn decode(&self, run: RunId) -> Result<StoredResult, Error> {
        self.check(run)?;
        let computation = self.computation()?;
        if self.kept != computation.findings.kept.len() as i64 {
            return Err(self.damaged("does not hold the boards that it counts"));
        }
        self.with_audit(computation)
    }

    /// In format 1 the checksum covers less, and the kernel is the one that was asked for.
    pub fn decode_format_1(&self, run: RunId, space: &Space) -> Result<StoredResult, Error> {
        if self.checksum != checksum(run, &[&self.start, self.worker.as_bytes(), &self.record]) {
            return Err(self.damaged("fails its checksum"));
        }
        let mut computation = self.computation()?;
        if let Source::Author(author) = &mut computation.source {
            author.code.kernel = kernel_that_ran(space, &computation.findings.tally, author.code.kernel.clone());
        }
        self.with_audit(computation)
    }

    fn computation(&self) -> Result<Computation, Error> {
        let record = records::ResultRecord::decode(&self.record[..]).ok();
        let computation = record.and_then(|record| read_computation(&self.first_shard(), &self.worker, record));
        computation.ok_or_else(|| self.damaged("cannot be decoded"))
    }

    fn with_audit(&self, computation: Computation) -> Result<StoredResult, Error> {
        let Some(status) = self.audit_status(&computation) else {
            return Err(self.damaged("has an audit that cannot be decoded"));
        };
        Ok(StoredResult::new(computation, AuditDraw::new(self.lot), status))
    }

    fn audit_status(&self, computation: &Computation) -> Option<AuditStatus> {
        let record = records::AuditRecord::decode(&self.audit_record[..]).ok()?;
        let auditor = || {
            let worker: WorkerId = worker_in_unchecked_column(&self.auditor);
            read_auditor(worker, &record)
        };
        match self.audit {
            UNAUDITED => Some(AuditStatus::Unaudited),
            WANTED if record.is_suspect => Some(AuditStatus::Suspect),
            WANTED => Some(AuditStatus::Wanted),
            DISPUTED => {
                let found = FindingsDigest::from_bytes(self.second_digest.clone());
                let challenge = read_challenge(auditor()?, found, &record, computation);
                Some(AuditStatus::Disputed(Box::new(challenge)))
            }
            PASSED => Some(AuditStatus::Passed { auditor: auditor()? }),
            _ => None,
        }
    }

    fn damaged(&self, fault: &str) -> Error {
        Error::Damaged(format!("the result at shard {} {fault}", self.first_shard()))
    }
}
