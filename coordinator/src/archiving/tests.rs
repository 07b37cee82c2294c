use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use coinperm_core::{Definition, Mode, Space};
use coinperm_proto::internal::archive::{ArchivedResult, ArchivedRun, ShutOut};
use prost::Message;

use super::attempts::pack_within;
use crate::error::Error;
use crate::ledger::{ArchiveContents, ArchiveWriter, Ledger, archive_of_records, records_of_archive};
use crate::report::{Report, RunReader, check_accounts};
use crate::state::examples::{author, searched, small_space};
use crate::state::limits::{Keep, Limits, Priority};
use crate::state::live::LiveState;
use crate::state::passed_audits::PassedAudits;
use crate::state::recount::Recount;
use crate::state::result::{AuditDraw, AuditStatus, Challenge, FindingsDigest, StoredResult};
use crate::state::source::Source;
use crate::state::summary::{LoadedRun, RunId, RunIdentity, RunRecord, RunState};

const NAME: &str = "run";

fn spectra_space() -> Space {
    Space::new(Definition::builder(3).mode(Mode::Spectrum).spectra(true).symmetry(false).build().unwrap()).unwrap()
}

/// A result for each of these shards, each from a worker of its own.
fn results_of(
    space: &Space,
    shards: impl IntoIterator<Item = u64>,
    audit_of: impl Fn(u64) -> AuditStatus,
) -> Vec<StoredResult> {
    let mut results = Vec::new();
    for shard in shards {
        let mut computation = searched(space, shard..shard + 1, u64::MAX, &format!("node{shard}.0"));
        computation.cpu_time = Duration::from_millis(1000 + shard);
        let draw = AuditDraw::new((shard as u32).wrapping_mul(0x9e37_79b9));
        results.push(StoredResult::new(computation, draw, audit_of(shard)));
    }
    results
}

fn unaudited(_shard: u64) -> AuditStatus {
    AuditStatus::Unaudited
}

/// The archive of a paused run with these results, none of which is joined.
fn archive_of(space: Space, keep: Keep, results: &[StoredResult]) -> Vec<u8> {
    let mut recount = Recount::default();
    for result in results {
        recount.add(result).unwrap();
    }
    let limits = Limits { priority: Priority::new(3).unwrap(), ..Limits::default() };
    let record = RunRecord { state: RunState::Paused, limits, origins: [0_u8.into()].into(), ..RunRecord::default() };
    let identity = RunIdentity { id: RunId::FIRST, name: NAME.parse().unwrap(), space: Arc::new(space), keep };
    let run = LoadedRun { identity, record, coverage: recount.coverage };
    let shut_out = BTreeMap::from([("faulty".parse().unwrap(), "it was wrong".to_owned())]);

    let mut writer = ArchiveWriter::begin(Cursor::new(Vec::new()), run.summary(), &shut_out).unwrap();
    for result in results {
        writer.add(result).unwrap();
    }
    all_of(writer.into_bytes().unwrap())
}

fn all_of(mut input: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes).unwrap();
    bytes
}

fn open(archive: &[u8]) -> Result<Ledger, Error> {
    Ledger::from_archive(Cursor::new(archive), Path::new("file"))
}

fn packed(ledger: &Ledger, most_bytes: u64) -> Vec<u8> {
    all_of(pack_within(ledger, NAME, &std::env::temp_dir(), most_bytes).unwrap())
}

/// The report, of a run that passes `verify`.
fn report(ledger: &Ledger) -> Report {
    let reader = RunReader::open(ledger, NAME).unwrap();
    check_accounts(&reader, 0, None).unwrap();
    reader.report(&LiveState::default()).unwrap()
}

fn results_in(ledger: &Ledger) -> Vec<StoredResult> {
    let mut results = Vec::new();
    let reading = ledger.results(RunId::FIRST).for_each::<Error>(|result| {
        results.push(result?);
        Ok(())
    });
    reading.unwrap();
    results
}

fn originals_in(ledger: &Ledger) -> Vec<StoredResult> {
    let mut results = results_in(ledger);
    results.retain(|result| matches!(result.computation().source, Source::Author(_)));
    results
}

#[track_caller]
fn refusal(archive: &[u8]) -> String {
    ArchiveContents::check(Cursor::new(archive), Path::new("file")).expect_err("the archive was read").to_string()
}

/// Shard 7 is disputed, shard 100 awaits its audit, and every fifth has passed one.
fn mixed_audit(space: &Space, shard: u64) -> AuditStatus {
    match shard {
        7 => {
            let other = searched(space, 6..9, 0, "other");
            let found = FindingsDigest::of(&other.findings);
            AuditStatus::Disputed(Box::new(Challenge { author: author("other"), shards: other.shards, keep: 0, found }))
        }
        100 => AuditStatus::Wanted,
        _ if shard.is_multiple_of(5) => AuditStatus::Passed { auditor: author("auditor") },
        _ => AuditStatus::Unaudited,
    }
}

#[test]
fn results_that_fit_stay_as_they_are_and_are_always_packed_alike() {
    let space = small_space();
    let results = results_of(&space, (3..40).chain(90..110), |shard| mixed_audit(&space, shard));
    let archive = archive_of(space, Keep::ALL, &results);
    let ledger = open(&archive).unwrap();
    assert!(results_in(&ledger) == results);
    assert_eq!(report(&ledger).shut_out, ["faulty".parse().unwrap()]);
    assert!(packed(&ledger, 100_000) == archive);
}

#[test]
fn a_run_that_is_too_large_is_joined_to_fit_with_the_same_report_and_some_short_ranges() {
    let space = spectra_space();
    let results = results_of(&space, (0..30).chain(80..110), |shard| mixed_audit(&space, shard));
    let whole = archive_of(space, Keep::new(100), &results);
    let ledger = open(&whole).unwrap();

    let most_bytes = whole.len() as u64 / 2;
    let archive = packed(&ledger, most_bytes);
    // A board takes at most three bytes here.
    assert!(archive.len() as u64 <= most_bytes + 300, "{} of {most_bytes}", archive.len());
    let joined = open(&archive).unwrap();
    assert_eq!(report(&joined), report(&ledger));
    let passed_audits =
        |ledger| check_accounts(&RunReader::open(ledger, NAME).unwrap(), 0, None).unwrap().audits.passed;
    assert_eq!(passed_audits(&joined), PassedAudits { count: 11, on_another_machine: 11, on_another_kernel: 0 });

    let originals = originals_in(&joined);
    assert!(originals.len() > 5, "{}", originals.len());
    let space = spectra_space();
    for result in results_in(&joined) {
        let computation = result.computation();
        let shards = u64::try_from(computation.shards.start()).unwrap()..computation.shards.end().try_into().unwrap();
        assert!(computation.findings == searched(&space, shards, computation.keep, "referee").findings);
    }
}

#[test]
fn kept_boards_are_beside_the_limit_and_surplus_ones_are_not() {
    let results = results_of(&small_space(), 0..256, unaudited);
    for (keep, kept) in [(Keep::ALL, 10_944), (Keep::new(10), 10)] {
        let ledger = open(&archive_of(small_space(), keep, &results)).unwrap();
        let archive = packed(&ledger, 2500);
        assert!(archive.len() <= 2500 + 3 * kept, "{}", archive.len());
        let boards = |ledger| RunReader::open(ledger, NAME).unwrap().earliest_boards(u64::MAX).unwrap();
        let joined = open(&archive).unwrap();
        assert_eq!(boards(&joined).len(), kept);
        assert!(boards(&joined) == boards(&ledger));
    }
}

#[test]
fn a_run_with_more_wanted_audits_than_fit_is_still_not_complete() {
    let results = results_of(&small_space(), 0..256, |_| AuditStatus::Wanted);
    let ledger = open(&archive_of(small_space(), Keep::new(0), &results)).unwrap();
    let archive = packed(&ledger, 2000);
    assert!(archive.len() <= 2000, "{}", archive.len());
    let joined = open(&archive).unwrap();
    assert!(!report(&joined).status.is_complete());
    assert!(results_in(&joined).iter().all(|result| *result.audit() == AuditStatus::Wanted));
}

#[test]
fn a_share_whose_audits_passed_before_archiving_selects_no_joined_range() {
    let share = 0.25;
    let mut results = results_of(&small_space(), 0..256, unaudited);
    for result in results.iter_mut().filter(|result| result.draw().is_selected_by(share)) {
        let passed = AuditStatus::Passed { auditor: author("auditor") };
        *result = StoredResult::new(result.computation().clone(), result.draw(), passed);
    }
    let ledger = open(&archive_of(small_space(), Keep::new(0), &results)).unwrap();
    let mut unaudited_joins = results_in(&open(&packed(&ledger, 4000)).unwrap());
    unaudited_joins.retain(|result| result.original_results() > 1 && !result.is_audited());

    let selected_by = |share| unaudited_joins.iter().filter(|result| result.draw().is_selected_by(share)).count();
    assert_eq!(selected_by(share), 0);
    assert!(selected_by(0.75) > 0);
}

#[test]
fn a_run_with_more_gaps_than_fit_loses_nothing() {
    let results = results_of(&small_space(), (0..256).filter(|shard| shard % 3 != 2), unaudited);
    let ledger = open(&archive_of(small_space(), Keep::new(0), &results)).unwrap();
    let joined = open(&packed(&ledger, 500)).unwrap();
    assert_eq!(report(&joined), report(&ledger));
    assert!(!originals_in(&joined).is_empty());
}

#[test]
fn a_run_that_has_lost_a_result_is_not_archived() {
    let ledger = open(&small_archive()).unwrap();
    ledger.results(RunId::FIRST).delete(&1_u8.into()).unwrap();
    let error = pack_within(&ledger, NAME, &std::env::temp_dir(), 100_000).err().unwrap();
    assert!(error.to_string().contains("do not add up"), "{error}");
}

fn small_archive() -> Vec<u8> {
    archive_of(small_space(), Keep::ALL, &results_of(&small_space(), 0..3, unaudited))
}

#[test]
fn an_archive_that_is_cut_anywhere_or_extended_is_refused() {
    let archive = small_archive();
    assert!(refusal(&[]).contains("neither"));
    for length in 1..archive.len() {
        assert!(refusal(&archive[..length]).contains("cut short"), "{length}");
    }
    assert!(refusal(&[&archive[..], b"\n"].concat()).contains("added"));
    assert!(refusal(&archive.repeat(2)).contains("added"));
}

#[test]
fn an_archive_with_any_bit_flipped_is_refused() {
    let archive = small_archive();
    for index in 0..archive.len() {
        for bit in 0..8 {
            let mut damaged = archive.clone();
            damaged[index] ^= 1 << bit;
            let message = refusal(&damaged);
            assert!(index < "coinperm archive 1".len() || message.contains("damaged"), "byte {index}: {message}");
        }
    }
}

#[test]
fn a_later_archive_and_a_file_that_is_none_are_told_from_a_damaged_one() {
    let archive = small_archive();
    let after_first_line = &archive["coinperm archive 1\n".len()..];
    assert!(refusal(&[b"coinperm archive 2\n", after_first_line].concat()).contains("later release"));
    assert!(refusal(&[b"coinperm archive 1\r\n", after_first_line].concat()).contains("line endings"));
    assert!(refusal(b"{\"perfect\": \"504\"}\n").contains("neither"));

    let later_numbering = edited(|opening, _| opening.run.as_mut().unwrap().shard_numbering = 99);
    assert!(refusal(&later_numbering).contains("later release"));
    // This record has only field 15, with the number 1.
    let with_unknown_field = [records_of_archive(&archive).unwrap(), vec![2, 15 << 3, 1]].concat();
    assert!(refusal(&archive_of_records(&with_unknown_field)).contains("later release"));
}

/// The small archive with its records changed, under a hash that is right.
fn edited(edit: impl FnOnce(&mut ArchivedRun, &mut Vec<ArchivedResult>)) -> Vec<u8> {
    let bytes = records_of_archive(&small_archive()).unwrap();
    let mut unread = &bytes[..];
    let mut opening = ArchivedRun::decode_length_delimited(&mut unread).unwrap();
    let mut results = Vec::new();
    while !unread.is_empty() {
        results.push(ArchivedResult::decode_length_delimited(&mut unread).unwrap());
    }
    edit(&mut opening, &mut results);

    let mut records = opening.encode_length_delimited_to_vec();
    for result in results {
        records.extend(result.encode_length_delimited_to_vec());
    }
    archive_of_records(&records)
}

#[test]
fn records_that_cannot_be_right_are_refused_even_under_a_right_hash() {
    type Edit = fn(&mut ArchivedRun, &mut Vec<ArchivedResult>);
    let edits: [(Edit, &str); 8] = [
        (|_, results| results.truncate(2), "do not add up"),
        (|_, results| results[2].gap = vec![1, 0], "lies in the space"),
        (|_, results| results[0].result.as_mut().unwrap().count = 0, "cannot be decoded"),
        (|_, results| results[0].result.as_mut().unwrap().tally.as_mut().unwrap().hits.insert(0, '1'), "balance"),
        (|_, results| results[0].mark = 9, "cannot be decoded"),
        (|_, results| results[0].worker = "faulty".to_owned(), "shut out"),
        (|opening, _| opening.name = "../run".to_owned(), "run name"),
        (|opening, _| opening.shut_out.push(ShutOut::default()), "worker id"),
    ];
    assert!(open(&edited(|_, _| {})).is_ok());
    for (edit, words) in edits {
        let message = refusal(&edited(edit));
        assert!(message.contains(words), "wanted {words:?} in {message:?}");
    }
}

#[test]
fn a_small_file_that_would_unpack_to_a_huge_one_is_refused() {
    // A length of 2^24, which is allowed in a large archive, and one of 2^56.
    for length in [&[0x80, 0x80, 0x80, 8][..], &[0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 1]] {
        let bomb = archive_of_records(&[length, &[0; 1 << 16]].concat());
        assert!(refusal(&bomb).contains("unpacks to far more"));
    }
}
