//! What a worker found in a range of shards, and how that stands with its audit.

use coinperm_core::{Findings, ShardInterval};
use coinperm_proto::encode_places;
use coinperm_proto::internal::{KernelName, WorkerId, v1};
use prost::Message;
use sha2::{Digest, Sha256};

use super::coverage::Finished;

/// One worker's search of one range.
#[derive(Clone, Debug)]
pub struct Computation {
    pub shards: ShardInterval,
    /// How many perfect boards the lease asked for.
    pub keep: u64,
    pub findings: Findings,
    pub worker: WorkerId,
    pub kernel: KernelName,
}

impl From<&Computation> for Finished {
    fn from(computation: &Computation) -> Self {
        Self {
            shards: computation.shards.clone(),
            tally: computation.findings.tally.clone(),
            kept: computation.findings.kept.len() as u64,
        }
    }
}

/// A computation that counts.
#[derive(Clone, Debug)]
pub struct StoredResult {
    computation: Computation,
    draw: AuditDraw,
    audit: AuditStatus,
}

impl StoredResult {
    pub fn new(computation: Computation, draw: AuditDraw, audit: AuditStatus) -> Self {
        Self { computation, draw, audit }
    }

    pub fn computation(&self) -> &Computation {
        &self.computation
    }

    pub fn into_computation(self) -> Computation {
        self.computation
    }

    pub fn draw(&self) -> AuditDraw {
        self.draw
    }

    pub fn audit(&self) -> &AuditStatus {
        &self.audit
    }

    /// For [`Audits`](super::audits::Audits) alone.
    pub(super) fn set_audit(&mut self, status: AuditStatus) {
        self.audit = status;
    }
}

/// How a result stands with its audit. Only [`Audits`](super::audits::Audits) decides that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AuditStatus {
    /// No audit is asked for.
    Unaudited,
    /// It is to be computed a second time.
    Wanted,
    /// A second computation differed, so a third is to decide.
    Disputed { auditor: WorkerId, auditor_found: FindingsDigest },
    /// A second computation agreed.
    Passed { auditor: WorkerId },
}

impl AuditStatus {
    /// Who made the second computation.
    pub fn auditor(&self) -> Option<&WorkerId> {
        match self {
            Self::Unaudited | Self::Wanted => None,
            Self::Disputed { auditor, .. } | Self::Passed { auditor } => Some(auditor),
        }
    }
}

/// A result's random number, which no worker knows. With an audit share of 1/4, the lowest quarter are audited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AuditDraw(u32);

impl AuditDraw {
    /// The draw that only a share of 1 selects.
    pub const LAST: Self = Self(u32::MAX);

    pub fn new(number: u32) -> Self {
        Self(number)
    }

    pub fn number(self) -> u32 {
        self.0
    }

    pub fn is_selected_by(self, share: f64) -> bool {
        let selected_draws = (share * 2_f64.powi(32)) as u64;
        u64::from(self.0) < selected_draws
    }
}

/// A hash of some findings, by which they can be recognised without being stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FindingsDigest(Vec<u8>);

impl FindingsDigest {
    /// Stored disputes depend on exactly these bytes being hashed.
    pub fn of(findings: &Findings) -> Self {
        let mut hash = Sha256::new();
        hash.update(v1::Tally::from(&findings.tally).encode_length_delimited_to_vec());
        hash.update(encode_places(&findings.kept));
        Self(hash.finalize().to_vec())
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}
