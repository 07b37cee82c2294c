//! A run and its results, to and from the records of `archive.proto`.

use std::collections::BTreeMap;

use coinperm_core::{BigUint, Numbering};
use coinperm_proto::internal::WorkerId;
use coinperm_proto::internal::archive::{ArchivedResult, ArchivedRun, AuditMark, ShutOut};

use crate::error::{ArchiveFault, Error};
use crate::ledger::records::{read_auditor, read_challenge, read_computation, write_audit, write_computation};
use crate::ledger::runs::{read_run, write_record};
use crate::ledger::spaces::SpaceCache;
use crate::state::result::{AuditDraw, AuditStatus, FindingsDigest, StoredResult};
use crate::state::summary::{LoadedRun, RunId, Summary};

/// What an archive says before its results.
pub struct Opening {
    /// It has no coverage, audits or provenance yet.
    pub run: LoadedRun,
    pub shards_done: BigUint,
    /// By worker, the reason.
    pub shut_out: BTreeMap<WorkerId, String>,
}

pub fn write_opening(run: Summary, shut_out: &BTreeMap<WorkerId, String>) -> ArchivedRun {
    let mut record = write_record(run);
    record.audits_pending = 0;
    record.audits_passed = 0;
    record.provenance.clear();
    let mut opening = ArchivedRun { name: run.name().to_string(), run: Some(record), shut_out: Vec::new() };
    for (worker, reason) in shut_out {
        opening.shut_out.push(ShutOut { worker: worker.to_string(), reason: reason.clone() });
    }
    opening
}

pub fn read_opening(opening: ArchivedRun, spaces: &SpaceCache) -> Result<Opening, ArchiveFault> {
    let Some(mut record) = opening.run else {
        return Err(ArchiveFault::damaged("it has no run"));
    };
    if record.shard_numbering > Numbering::NEWEST.version() {
        return Err(ArchiveFault::Newer(format!("it has shard numbering {}", record.shard_numbering)));
    }
    record.unsettled = record.unsettled.as_deref().map(printable);
    // Checked first, so that no error quotes a name of any length.
    coinperm_proto::check_name("run name", &opening.name).map_err(ArchiveFault::damaged)?;
    let run = read_run(RunId::FIRST, &opening.name, &record, spaces).map_err(|error| match error {
        Error::Damaged(fault) => ArchiveFault::Damaged(fault),
        other => ArchiveFault::damaged(other),
    })?;

    let mut shut_out = BTreeMap::new();
    for ShutOut { worker, reason } in opening.shut_out {
        let worker = worker.parse().map_err(ArchiveFault::damaged)?;
        shut_out.insert(worker, printable(&reason));
    }
    Ok(Opening { run, shards_done: BigUint::from_bytes_be(&record.shards_done), shut_out })
}

/// A terminal would obey control characters.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// `previous_end` is where the result before it ends.
pub fn write_result(result: &StoredResult, previous_end: &BigUint) -> ArchivedResult {
    let (record, worker) = write_computation(result.computation());
    let mut entry = ArchivedResult {
        result: Some(record),
        worker: worker.to_owned(),
        draw: result.draw().number(),
        ..ArchivedResult::default()
    };
    let start = result.computation().shards.start();
    if start != previous_end {
        entry.gap = (start - previous_end).to_bytes_be();
    }
    if let Some(auditor) = result.audit().auditor() {
        entry.auditor = auditor.worker.to_string();
        entry.audit = Some(write_audit(result.audit()));
    }
    match result.audit() {
        AuditStatus::Unaudited => entry.set_mark(AuditMark::Unaudited),
        AuditStatus::Wanted => entry.set_mark(AuditMark::Wanted),
        AuditStatus::Suspect => entry.set_mark(AuditMark::Suspect),
        AuditStatus::Passed { .. } => entry.set_mark(AuditMark::Passed),
        AuditStatus::Disputed(challenge) => {
            entry.set_mark(AuditMark::Disputed);
            entry.second_digest = challenge.found.as_bytes().to_vec();
        }
    }
    entry
}

/// The inverse of [`write_result`]. Its laws are not checked yet.
pub fn read_result(entry: ArchivedResult, previous_end: &BigUint) -> Option<StoredResult> {
    let start = previous_end + BigUint::from_bytes_be(&entry.gap);
    let computation = read_computation(&start, &entry.worker, entry.result?)?;
    let audit = entry.audit.unwrap_or_default();
    let auditor = || read_auditor(entry.auditor.parse().ok()?, &audit);
    let status = match AuditMark::try_from(entry.mark).ok()? {
        AuditMark::Unaudited => AuditStatus::Unaudited,
        AuditMark::Wanted => AuditStatus::Wanted,
        AuditMark::Suspect => AuditStatus::Suspect,
        AuditMark::Passed => AuditStatus::Passed { auditor: auditor()? },
        AuditMark::Disputed => {
            let found = FindingsDigest::from_bytes(entry.second_digest);
            AuditStatus::Disputed(Box::new(read_challenge(auditor()?, found, &audit, &computation)))
        }
    };
    Some(StoredResult::new(computation, AuditDraw::new(entry.draw), status))
}
