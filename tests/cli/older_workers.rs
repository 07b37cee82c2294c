//! Workers that know only numbering 1. `tests/compatibility/mixed-cluster.sh` has the first release's own.

use std::time::Duration;

use coinperm_coordinator::internal::{Coordinator, Keep, Limits, Steering, Submission};
use coinperm_core::{Definition, Numbering, Space};
use coinperm_proto::internal::v1::{ExchangeRequest, LeaseResult, Worker};
use serde_json::json;
use tonic::Code;

use crate::support::fake_worker::{FakeWorker, honest_result, identity, older_identity};
use crate::support::sandbox::{Sandbox, TOKEN};
use crate::support::wait::wait_for;

fn wait_for_states(sandbox: &Sandbox, source: &str, holds: impl Fn(&[&str]) -> bool) {
    wait_for("the list of workers to change", || {
        let workers = sandbox.json(&format!("workers {source}"));
        let states: Vec<&str> = workers.as_array()?.iter().filter_map(|worker| worker["state"].as_str()).collect();
        holds(&states).then_some(())
    });
}

#[test]
fn an_older_worker_is_leased_only_numbering_1_and_on_the_released_terms() {
    const HASH_BYTES: usize = 32;
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    sandbox.text("submit --size 7 --name new --priority 100");
    sandbox.text("submit --size 7 --name old --numbering 1");
    let worker = FakeWorker::connect(&coordinator.address, TOKEN, older_identity("lab"));
    for _ in 0..5 {
        let lease = worker.lease();
        assert_eq!(lease.run, "old");
        assert_eq!(lease.numbering, None);
        assert_eq!(lease.ticket.len(), HASH_BYTES);
    }

    // A paused run still has work left.
    sandbox.text(&format!("pause old {}", coordinator.flag));
    let reply = worker.exchange(Vec::new(), 1).unwrap();
    assert!(reply.leases.is_empty() && !reply.idle);
}

#[test]
fn an_older_worker_hands_in_its_results_and_is_then_told_that_only_newer_work_is_left() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    let connect = || FakeWorker::connect(&coordinator.address, TOKEN, older_identity("lab"));
    let worker = connect();
    assert!(worker.exchange(Vec::new(), 1).unwrap().idle);
    sandbox.text("submit --size 7 --name new");
    sandbox.text("submit --size 7 --name old --numbering 1");
    let result = honest_result(&worker.lease());
    sandbox.text(&format!("cancel old {}", coordinator.flag));
    assert!(worker.exchange(vec![result], 1).unwrap().refusals.is_empty());
    assert_ne!(sandbox.json("status old")["covered"], "0");

    // The second is the same worker, as a supervisor would restart it.
    for process in [worker, connect()] {
        let refusal = process.ask().unwrap_err();
        assert_eq!(refusal.code(), Code::FailedPrecondition);
        for words in ["too old", "the run new has numbering 2", "upgrade coinperm", "--numbering 1"] {
            assert!(refusal.message().contains(words), "{refusal}");
        }
    }
    assert_eq!(coordinator.process.log().matches("turned a worker away").count(), 1);
    for source in ["", &coordinator.flag] {
        wait_for_states(&sandbox, source, |states| states == ["outdated"]);
    }
    assert!(sandbox.text("workers").contains("lab is too old"));
    assert_eq!(sandbox.json("status new")["shut_out"], json!([]));

    assert_eq!(FakeWorker::new(&coordinator.address, "lab").lease().run, "new");
    wait_for_states(&sandbox, "", |states| states.len() == 1 && states != ["outdated"]);
}

#[test]
fn a_worker_that_knows_a_later_numbering_is_served() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    sandbox.text("submit --size 3 --name job");
    let later = Worker { newest_numbering: Some(99), ..identity("later") };
    let lease = FakeWorker::connect(&coordinator.address, TOKEN, later).lease();
    assert_eq!(lease.numbering, Some(Numbering::NEWEST.version()));
}

#[test]
fn an_audit_does_not_wait_for_a_worker_that_is_too_old_for_its_run() {
    let mut coordinator = Coordinator::in_memory(0).unwrap();
    for (name, numbering) in [("old", Numbering::V1), ("new", Numbering::V2)] {
        let space = Space::with_numbering(Definition::builder(3).build().unwrap(), numbering).unwrap();
        let limits = Limits { audit_share: Some(1.0), ..Limits::default() };
        let submission = Submission::new(name.parse().unwrap(), space, Keep::new(0), limits).unwrap();
        coordinator.submit(&submission, Duration::ZERO).unwrap();
    }
    // This keeps the older worker asking.
    coordinator.steer("old", Steering::Pause).unwrap();

    let older = older_identity("older");
    let newer = identity("newer");
    let mut results: Vec<LeaseResult> = Vec::new();
    for now in (0..60).map(Duration::from_secs) {
        let request = ExchangeRequest { worker: Some(older.clone()), wanted: 1, ..Default::default() };
        assert_eq!(coordinator.exchange(&request, now).unwrap().leases, []);
        let request = ExchangeRequest { worker: Some(newer.clone()), results, wanted: 1, ..Default::default() };
        let leases = coordinator.exchange(&request, now).unwrap().leases;
        if leases.iter().any(|lease| lease.audit) {
            assert_eq!(coordinator.live_state(now).runs[1].progress.unwrap().workers, 1);
            return;
        }
        results = leases.iter().map(honest_result).collect();
    }
    panic!("the only worker that can audit the run was never asked to");
}
