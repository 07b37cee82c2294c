//! Workers that are out of date, confused or wrong.

use coinperm_core::{Findings, Place};
use coinperm_proto::internal::v1::{LeaseResult, Worker};
use serde_json::json;
use tonic::Code;

use crate::support::fake_worker::{FakeWorker, honest_result, identity, result_skipping, shard_count};
use crate::support::report::ranges;
use crate::support::sandbox::{Coordinator, Sandbox, TOKEN};

/// A fake worker's lease on this run has 16 shards, which hold 16,384 boards.
const RUN: &str = "--size 3 --no-symmetry --name job";

fn start_coordinator_with_run(sandbox: &Sandbox, flags: &str) -> Coordinator {
    let coordinator = sandbox.start_coordinator("");
    sandbox.text(&format!("submit {RUN} {flags} {}", coordinator.flag));
    coordinator
}

fn run_real_worker(sandbox: &Sandbox, coordinator: &Coordinator) {
    sandbox.text(&format!("worker {} --exit-when-idle", coordinator.flag));
}

#[test]
fn another_version_is_refused_with_both_named() {
    let sandbox = Sandbox::new();
    let coordinator = start_coordinator_with_run(&sandbox, "");
    let other_numbering = Worker { shard_numbering: 7, ..identity("other") };
    let other_protocol = Worker { protocol: 9, ..other_numbering.clone() };
    let cases = [
        (other_numbering, "shard numbering version 7, but the coordinator has 1"),
        (other_protocol, "protocol version 9, but the coordinator has 1"),
    ];
    for (identity, words) in cases {
        let worker = FakeWorker::connect(&coordinator.address, TOKEN, identity);
        let refusal = worker.ask().unwrap_err();
        assert!(refusal.message().contains(words), "{refusal}");
    }
}

#[test]
fn only_leased_ranges_count() {
    let sandbox = Sandbox::new();
    let coordinator = start_coordinator_with_run(&sandbox, "--audit 0");
    let worker = FakeWorker::new(&coordinator.address, "worker");
    let lease = worker.lease();

    let mut moved_lease = lease.clone();
    moved_lease.range.as_mut().unwrap().start = "100".to_owned();
    let moved = honest_result(&moved_lease);
    let too_long = LeaseResult { shards: shard_count(&lease) + 1, ..honest_result(&lease) };
    let without_lease = LeaseResult::default();
    let refusals = worker.hand_in(vec![moved, too_long, without_lease]).unwrap();
    assert_eq!(refusals.len(), 3);

    let other_worker = FakeWorker::new(&coordinator.address, "other");
    let refusals = other_worker.hand_in(vec![honest_result(&lease)]).unwrap();
    assert!(refusals[0].contains("never gave it"));
    assert_eq!(sandbox.json("status job")["covered"], "0");
}

#[test]
fn a_range_that_is_leased_twice_counts_once() {
    let sandbox = Sandbox::new();
    let coordinator = start_coordinator_with_run(&sandbox, "--audit 0");
    let worker = FakeWorker::new(&coordinator.address, "worker");
    let lost = worker.lease();
    let reissued = worker.lease();
    assert_eq!(reissued.range, lost.range, "a lease whose reply was lost is issued again");

    for lease in [&reissued, &lost, &reissued] {
        let refusals = worker.hand_in(vec![honest_result(lease)]).unwrap();
        assert!(refusals.is_empty(), "{refusals:?}");
        assert_eq!(sandbox.json("status job")["covered"], "16384");
    }
}

/// A change to honest findings.
type Forgery = fn(&mut Findings);

/// Each forgery, after some words of the law that it breaks.
const FORGERIES: [(&str, Forgery); 7] = [
    ("weights", |findings| {
        *findings.tally.cycle_count.entry(3).or_default() += 1;
    }),
    ("add up to n⁴", |findings| {
        let cycles = findings.tally.cycle_length.remove(&2).unwrap();
        *findings.tally.cycle_length.entry(3).or_default() += cycles;
    }),
    ("keys", |findings| {
        findings.tally.cycle_length.insert(u32::MAX, u128::MAX);
    }),
    ("among the boards", |findings| {
        findings.tally.hits = u128::MAX;
    }),
    ("all listed", |findings| {
        findings.kept.pop();
    }),
    ("in the range", |findings| {
        *findings.kept.last_mut().unwrap() = Place { offset: 99, suffix: 0 };
    }),
    ("each board is perfect", |findings| {
        findings.kept[0].suffix = 0;
    }),
];

#[test]
fn a_result_that_breaks_a_law_shuts_its_worker_out() {
    let sandbox = Sandbox::new();
    let coordinator = start_coordinator_with_run(&sandbox, "--mode spectrum");
    for (index, (law, forge)) in FORGERIES.into_iter().enumerate() {
        let worker = FakeWorker::new(&coordinator.address, &format!("forger-{index}"));
        let mut result = honest_result(&worker.lease());
        let mut findings = result.findings().unwrap();
        forge(&mut findings);
        result.set_findings(&findings);

        let refusal = worker.hand_in(vec![result]).unwrap_err();
        assert_eq!(refusal.code(), Code::PermissionDenied, "{law}: {refusal}");
        assert!(refusal.message().contains(law), "{law}: {refusal}");
    }
    assert_eq!(sandbox.json("status job")["covered"], "0");
}

/// The worker `liar` leaves out the first two shards of this many leases. That breaks no law.
fn undercount(coordinator: &Coordinator, lease_count: usize) {
    let liar = FakeWorker::new(&coordinator.address, "liar");
    for _ in 0..lease_count {
        let result = result_skipping(&liar.lease(), 2);
        let refusals = liar.hand_in(vec![result]).unwrap();
        assert!(refusals.is_empty(), "{refusals:?}");
    }
}

fn assert_undercount_is_caught_withdrawn_and_redone(audit_flag: &str) {
    let sandbox = Sandbox::new();
    let coordinator = start_coordinator_with_run(&sandbox, audit_flag);
    undercount(&coordinator, 3);
    run_real_worker(&sandbox, &coordinator);

    let report = sandbox.json("status job");
    sandbox.assert_clean_outcome(&report, RUN);
    assert_eq!(report["shut_out"], json!(["liar"]));

    coordinator.process.kill();
    assert!(!sandbox.text("status job --shards").contains("liar"));
    let restarted = sandbox.start_coordinator("");
    sandbox.run(&format!("worker {} --id liar", restarted.flag)).expect(1, "liar is shut out");
}

#[test]
fn a_plausible_undercount_is_caught_by_a_full_audit() {
    assert_undercount_is_caught_withdrawn_and_redone("--audit 1");
}

#[test]
fn a_plausible_undercount_is_caught_by_the_default_audits() {
    assert_undercount_is_caught_withdrawn_and_redone("");
}

#[test]
fn a_referee_finds_an_undercount_that_no_audit_looked_for() {
    let sandbox = Sandbox::new();
    let coordinator = start_coordinator_with_run(&sandbox, "--audit 0");
    undercount(&coordinator, 1);
    run_real_worker(&sandbox, &coordinator);
    coordinator.process.kill();

    let verdict = sandbox.run("verify job --sample all --json").expect(1, "shards 0..16 are not").json();
    assert_eq!(verdict["ok"], false);
    let wrong_range = sandbox.run("verify job --range 0..16").expect(1, "");
    assert!(wrong_range.output.contains("DIFFERS"));
    assert!(sandbox.text("verify job --range 16").contains("agrees"));

    let mended = sandbox.json(&format!("search {RUN} --audit 1"));
    assert_eq!(mended["perfect"], "10944");
    assert_eq!(mended["shut_out"][0], "liar");
}

#[test]
fn a_spectrum_that_falls_short_of_its_space_gives_no_count_until_it_is_mended() {
    // Under symmetry, only the weights of the whole space have a known sum.
    let run = "--size 3 --mode spectrum --name job";
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    sandbox.text(&format!("submit {run} --audit 0"));
    let liar = FakeWorker::new(&coordinator.address, "liar");
    while let Some(lease) = liar.ask().unwrap() {
        let second_half = result_skipping(&lease, shard_count(&lease) / 2);
        liar.hand_in(vec![second_half]).unwrap();
    }
    coordinator.process.kill();

    let refused = sandbox.run(&format!("search {run} --audit 0")).expect(1, "add up to the whole space");
    assert_eq!(refused.output, "");
    sandbox.run("verify job --range 0..256").expect(1, "not what this machine computes");
    let mended = sandbox.json(&format!("search {run} --audit 1"));
    sandbox.assert_clean_outcome(&mended, run);
}

#[test]
fn a_lone_worker_audits_itself() {
    let sandbox = Sandbox::new();
    let coordinator = start_coordinator_with_run(&sandbox, "--audit 1");
    run_real_worker(&sandbox, &coordinator);
    let report = sandbox.json("status job --shards");
    assert_eq!(report["status"], "complete");
    assert_eq!(report["perfect"], "10944");
    assert!(ranges(&report).iter().all(|range| range["state"] == "audited"));
}
