//! Workers that are out of date, confused or wrong.

use coinperm_core::{Findings, Place};
use coinperm_proto::v1::LeaseResult;
use tonic::Code;

use crate::fake_worker::{FakeWorker, result_of};
use crate::sandbox::{Process, Sandbox, TOKEN, outcome};

const RUN: &str = "--size 3 --no-symmetry --name job";

fn submitted(flags: &str) -> (Sandbox, Process, String) {
    let sandbox = Sandbox::new();
    let (coordinator, address) = sandbox.coordinator("");
    sandbox.text(&format!("submit {RUN} {flags} --coordinator {address}"));
    (sandbox, coordinator, address)
}

#[test]
fn another_version_is_refused_with_both_named() {
    let (_sandbox, _coordinator, address) = submitted("");
    let mut worker = FakeWorker::new(&address, TOKEN, "old");
    worker.identity.shard_numbering = 7;
    assert!(
        worker
            .call(Vec::new(), 1)
            .unwrap_err()
            .message()
            .contains("shard numbering version 7, but the coordinator has 1")
    );
    worker.identity.protocol = 9;
    assert!(
        worker.call(Vec::new(), 1).unwrap_err().message().contains("protocol version 9, but the coordinator has 1")
    );
}

#[test]
fn only_leased_ranges_count_and_each_only_once() {
    let (sandbox, _coordinator, address) = submitted("--audit 0");
    let [worker, thief] = ["worker", "thief"].map(|id| FakeWorker::new(&address, TOKEN, id));
    let lost = worker.lease();
    let lease = worker.lease();
    assert_eq!(lease.range, lost.range, "a lease whose reply was lost is issued again");

    let mut moved = lease.clone();
    moved.range.as_mut().unwrap().start = "100".to_owned();
    let stretched = LeaseResult { shards: 17, ..result_of(&lease, 0) };
    assert_eq!(
        worker.call(vec![result_of(&moved, 0), stretched, LeaseResult::default()], 0).unwrap().refusals.len(),
        3
    );
    assert!(thief.call(vec![result_of(&lease, 0)], 0).unwrap().refusals[0].contains("never gave it"));
    assert_eq!(sandbox.json("status job")["covered"], "0");

    for repeat in [&lease, &lost, &lease] {
        assert!(worker.call(vec![result_of(repeat, 0)], 0).unwrap().refusals.is_empty());
        assert_eq!(sandbox.json("status job")["covered"], "16384");
    }
}

#[test]
fn a_result_that_breaks_a_law_shuts_its_worker_out() {
    let (sandbox, _coordinator, address) = submitted("--mode spectrum");
    type Forgery = fn(&mut Findings);
    let forgeries: [(&str, Forgery); 7] = [
        ("weights", |findings| *findings.tally.cycle_count.entry(3).or_default() += 1),
        ("add up to n⁴", |findings| {
            let cycles = findings.tally.cycle_length.remove(&2).unwrap();
            *findings.tally.cycle_length.entry(3).or_default() += cycles;
        }),
        ("keys", |findings| _ = findings.tally.cycle_length.insert(u32::MAX, u128::MAX)),
        ("among the boards", |findings| findings.tally.hits = u128::MAX),
        ("all listed", |findings| _ = findings.kept.pop()),
        ("in the range", |findings| *findings.kept.last_mut().unwrap() = Place { offset: 99, suffix: 0 }),
        ("each board is perfect", |findings| findings.kept[0].suffix = 0),
    ];
    for (index, (law, forge)) in forgeries.into_iter().enumerate() {
        let worker = FakeWorker::new(&address, TOKEN, &format!("forger-{index}"));
        let mut result = result_of(&worker.lease(), 0);
        let mut findings = result.findings().unwrap();
        forge(&mut findings);
        result.set_findings(&findings);
        let refusal = worker.call(vec![result], 0).unwrap_err();
        assert!(refusal.code() == Code::PermissionDenied && refusal.message().contains(law), "{law}: {refusal}");
    }
    assert_eq!(sandbox.json("status job")["covered"], "0");
}

fn undercount(address: &str, leases: usize) {
    let liar = FakeWorker::new(address, TOKEN, "liar");
    for _ in 0..leases {
        assert!(liar.call(vec![result_of(&liar.lease(), 2)], 0).unwrap().refusals.is_empty());
    }
}

#[test]
fn a_plausible_undercount_is_caught_withdrawn_and_redone() {
    for audit in ["--audit 1", ""] {
        let (sandbox, coordinator, address) = submitted(audit);
        undercount(&address, 3);
        sandbox.text(&format!("worker --coordinator {address} --exit-when-idle"));
        let report = sandbox.json("status job");
        assert_eq!(outcome(&report), outcome(&sandbox.json(&format!("search {RUN} --state clean"))));
        assert_eq!(report["shut_out"], serde_json::json!(["liar"]));
        assert!(!sandbox.text("status job --shards").contains("liar"));

        drop(coordinator);
        let (_coordinator, address) = sandbox.coordinator("");
        sandbox.run(&format!("worker --coordinator {address} --id liar")).expect(1, "liar is shut out");
    }
}

#[test]
fn a_referee_finds_an_undercount_that_no_audit_looked_for() {
    let (sandbox, coordinator, address) = submitted("--audit 0");
    undercount(&address, 1);
    sandbox.text(&format!("worker --coordinator {address} --exit-when-idle"));
    drop(coordinator);
    assert_eq!(sandbox.run("verify job --sample all --json").expect(1, "shards 0..16 are not").json()["ok"], false);
    assert!(sandbox.run("verify job --range 0..16").expect(1, "").output.contains("DIFFERS"));
    assert!(sandbox.text("verify job --range 16").contains("agrees"));

    let mended = sandbox.json(&format!("search {RUN} --audit 1"));
    assert_eq!((&mended["perfect"], &mended["shut_out"][0]), (&"10944".into(), &"liar".into()));
}

#[test]
fn a_spectrum_that_falls_short_of_its_space_gives_no_count_until_it_is_mended() {
    let (sandbox, run) = (Sandbox::new(), "--size 3 --mode spectrum --name job");
    let (coordinator, address) = sandbox.coordinator("");
    sandbox.text(&format!("submit {run} --audit 0"));
    let liar = FakeWorker::new(&address, TOKEN, "liar");
    while let Some(lease) = liar.call(Vec::new(), 1).unwrap().leases.pop() {
        liar.call(vec![result_of(&lease, lease.shards().unwrap().count / 2)], 0).unwrap();
    }
    drop(coordinator);
    assert_eq!(sandbox.run(&format!("search {run} --audit 0")).expect(1, "add up to the whole space").output, "");
    let mended = sandbox.json(&format!("search {run} --audit 1"));
    assert_eq!(outcome(&mended), outcome(&sandbox.json(&format!("search {run} --state clean"))));
}

#[test]
fn a_lone_worker_audits_itself() {
    let (sandbox, _coordinator, address) = submitted("--audit 1");
    sandbox.text(&format!("worker --coordinator {address} --exit-when-idle"));
    let report = sandbox.json("status job --shards");
    assert_eq!((&report["status"], &report["perfect"]), (&"complete".into(), &"10944".into()));
    assert!(report["ranges"].as_array().unwrap().iter().all(|range| range["state"] == "audited"));
}
