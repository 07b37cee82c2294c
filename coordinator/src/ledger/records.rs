//! A result, its audit and its provenance, to and from the records of `ledger.proto`.

use std::time::Duration;

use coinperm_core::{BigUint, ShardInterval};
use coinperm_proto::encode_places;
use coinperm_proto::internal::{KernelName, WorkerId, read_findings, records, write_first_shards};

use crate::state::passed_audits::PassedAudits;
use crate::state::provenance::{Code, Date, Period, Provenance};
use crate::state::result::{AuditStatus, Challenge, Computation, FindingsDigest};
use crate::state::source::{Author, Joined, Source, UNRECORDED_KERNEL, host_in_id};

/// Gives the record, and the worker that goes beside it. A joined result has none.
pub fn write_computation(computation: &Computation) -> (records::ResultRecord, &str) {
    let Computation { shards, keep, findings, source, cpu_time } = computation;
    let mut record = records::ResultRecord {
        count: shards.len_u64().expect("a result holds at most 2^40 shards"),
        keep: *keep,
        tally: Some((&findings.tally).into()),
        boards: encode_places(&findings.kept),
        first_shards: write_first_shards(findings),
        cpu_micros: u64::try_from(cpu_time.as_micros()).unwrap_or(u64::MAX),
        ..records::ResultRecord::default()
    };
    match source {
        Source::Author(author) => {
            record.kernel = author.code.kernel.to_string();
            record.circumstances = Some(write_circumstances(author));
            (record, author.worker.as_str())
        }
        Source::Joined(joined) => {
            record.joined = Some(write_joined(joined));
            (record, "")
        }
    }
}

/// The inverse of [`write_computation`].
pub fn read_computation(start: &BigUint, worker: &str, record: records::ResultRecord) -> Option<Computation> {
    if !(1..=ShardInterval::MAX_SEARCH_LEN).contains(&record.count) {
        return None;
    }
    let source = match &record.joined {
        Some(joined) => Source::Joined(read_joined(joined)?),
        None => Source::Author(read_author(worker.parse().ok()?, &record.kernel, record.circumstances)?),
    };
    let findings = read_findings(record.tally.as_ref(), &record.boards, &record.first_shards).ok()?;
    Some(Computation {
        shards: ShardInterval::with_count(start.clone(), record.count),
        keep: record.keep,
        findings,
        source,
        cpu_time: Duration::from_micros(record.cpu_micros),
    })
}

/// What there is to tell of a second computation, beside its worker and its digest.
pub fn write_audit(status: &AuditStatus) -> records::AuditRecord {
    let mut record = records::AuditRecord { is_suspect: *status == AuditStatus::Suspect, ..Default::default() };
    if let Some(auditor) = status.auditor() {
        record.kernel = auditor.code.kernel.to_string();
        record.circumstances = Some(write_circumstances(auditor));
    }
    if let AuditStatus::Disputed(challenge) = status {
        record.start = challenge.shards.start().to_bytes_be();
        record.count = challenge.shards.len_u64().expect("a lease holds at most 2^40 shards");
        record.keep = challenge.keep;
    }
    record
}

pub fn read_auditor(worker: WorkerId, record: &records::AuditRecord) -> Option<Author> {
    let kernel = if record.kernel.is_empty() { UNRECORDED_KERNEL } else { &record.kernel };
    read_author(worker, kernel, record.circumstances.clone())
}

/// In format 1, a challenge was always of the same work as the result that it disputes.
pub fn read_challenge(
    author: Author,
    found: FindingsDigest,
    record: &records::AuditRecord,
    disputed: &Computation,
) -> Challenge {
    if record.count == 0 {
        return Challenge { author, shards: disputed.shards.clone(), keep: disputed.keep, found };
    }
    let shards = ShardInterval::with_count(BigUint::from_bytes_be(&record.start), record.count);
    Challenge { author, shards, keep: record.keep, found }
}

fn write_circumstances(author: &Author) -> records::Circumstances {
    records::Circumstances {
        host: author.host.to_string(),
        release: author.code.release.as_ref().map(ToString::to_string),
        unix_seconds: author.date.map(Date::unix_seconds),
    }
}

fn read_author(worker: WorkerId, kernel: &str, circumstances: Option<records::Circumstances>) -> Option<Author> {
    let records::Circumstances { host, release, unix_seconds } = circumstances.unwrap_or_default();
    let host = if host.is_empty() { host_in_id(&worker) } else { host.parse().ok()? };
    let code = read_code(release.as_deref(), kernel)?;
    Some(Author { worker, host, code, date: unix_seconds.map(Date::from_unix_seconds) })
}

fn read_code(release: Option<&str>, kernel: &str) -> Option<Code> {
    let release = release.map(str::parse).transpose().ok()?;
    let kernel: KernelName = kernel.parse().ok()?;
    Some(Code { release, kernel })
}

fn write_joined(joined: &Joined) -> records::JoinedRecord {
    records::JoinedRecord {
        workers: joined.workers.iter().map(ToString::to_string).collect(),
        provenance: write_provenance(&joined.provenance),
        results: joined.results,
        audits_passed: joined.audits.count,
        audits_on_another_machine: joined.audits.on_another_machine,
        audits_on_another_kernel: joined.audits.on_another_kernel,
    }
}

fn read_joined(record: &records::JoinedRecord) -> Option<Joined> {
    let audits = PassedAudits {
        count: record.audits_passed,
        on_another_machine: record.audits_on_another_machine,
        on_another_kernel: record.audits_on_another_kernel,
    };
    // Each had a shard at least.
    let is_possible = (1..=ShardInterval::MAX_SEARCH_LEN).contains(&record.results);
    if !is_possible || !audits.are_possible_among(record.results) {
        return None;
    }
    Some(Joined {
        workers: record.workers.iter().map(|worker| worker.parse().ok()).collect::<Option<_>>()?,
        provenance: read_provenance(&record.provenance)?,
        results: record.results,
        audits,
    })
}

pub fn write_provenance(provenance: &Provenance) -> Vec<records::CodeRecord> {
    let write = |(code, period): (&Code, Option<Period>)| records::CodeRecord {
        release: code.release.as_ref().map(ToString::to_string),
        kernel: code.kernel.to_string(),
        first_unix_seconds: period.map(|period| period.first.unix_seconds()),
        last_unix_seconds: period.map(|period| period.last.unix_seconds()),
    };
    provenance.entries().map(write).collect()
}

pub fn read_provenance(records: &[records::CodeRecord]) -> Option<Provenance> {
    let mut provenance = Provenance::default();
    for record in records {
        let code = read_code(record.release.as_deref(), &record.kernel)?;
        let first = record.first_unix_seconds.map(Date::from_unix_seconds);
        let last = record.last_unix_seconds.map(Date::from_unix_seconds);
        provenance.add(&code, first.zip(last).map(|(first, last)| Period { first, last }));
    }
    Some(provenance)
}
