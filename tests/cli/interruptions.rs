//! Real processes that are killed, frozen and restarted, and still give the exact totals.

use coinperm_core::BigUint;
use serde_json::Value;

use crate::support::port::ReservedPort;
use crate::support::report::{count, has_no_lease, ranges};
use crate::support::sandbox::Sandbox;

#[test]
fn killing_a_worker_and_the_coordinator_changes_no_total() {
    let sandbox = Sandbox::new();
    let port = ReservedPort::new();
    let coordinator = sandbox.start_coordinator_on(&port);
    let remote = coordinator.flag.clone();
    let killed_worker = sandbox.spawn(&format!("worker {remote} --threads 1 --id killed"));
    let survivor = sandbox.spawn(&format!("worker {remote} --threads 1 --id survivor"));
    // The coordinator logs the id of a worker that joins.
    coordinator.process.wait_for_log("killed");
    coordinator.process.wait_for_log("survivor");

    // Only half of the run is open, so it cannot end before the kills.
    let submit = format!("submit --size 5 --symbols 012 --name job {remote}");
    sandbox.text(&format!("{submit} --part 0/2"));
    let before = sandbox.wait_for_status(&format!("job {remote}"), |report| report["covered"] != "0");
    killed_worker.kill();
    coordinator.process.kill();
    let stored = sandbox.json("status job");
    assert!(count(&stored, "covered") >= count(&before, "covered"));

    survivor.wait_for_log("cannot reach");
    let _coordinator = sandbox.start_coordinator_on(&port);
    // A second worker spares the survivor the wait before it may audit itself.
    let _newcomer = sandbox.spawn(&format!("worker {remote} --threads 1 --id newcomer"));
    let report = sandbox.json(&format!("{submit} --wait"));
    assert_eq!(report["status"], "complete");
    assert_eq!(report["perfect"], "1402211500");
    assert_eq!(report["perfect_classes"], "14022115");
    survivor.wait_for_log("reached the coordinator");
    assert_eq!(sandbox.json("verify job --sample 0")["ok"], true);
}

#[test]
fn a_waiting_client_and_a_waiting_worker_outlast_a_restart_of_the_coordinator() {
    let sandbox = Sandbox::new();
    let port = ReservedPort::new();
    let coordinator = sandbox.start_coordinator_on(&port);
    let remote = coordinator.flag.clone();
    let client = sandbox.spawn(&format!("submit --size 3 --name job --wait --json {remote}"));
    client.wait_for_log("waiting for a worker");

    // A paused run cannot end, and keeps a worker from leaving.
    sandbox.text(&format!("pause job {remote}"));
    let worker = sandbox.spawn(&format!("worker {remote} --exit-when-idle --patience 1h"));
    coordinator.process.wait_for_log("joined");
    coordinator.process.kill();
    client.wait_for_log("lost the coordinator");
    worker.wait_for_log("cannot reach");

    let _coordinator = sandbox.start_coordinator_on(&port);
    sandbox.text(&format!("resume job {remote}"));
    let report = client.wait().expect_success().json();
    assert_eq!(report["status"], "complete");
    assert_eq!(report["perfect"], "10944");
    worker.wait().expect(0, "reached the coordinator");
}

#[test]
fn a_frozen_workers_shards_go_to_another_and_its_late_results_count_once() {
    let run = "--template 20010/332../...../...../..... --name job --keep 20000";
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    let remote = &coordinator.flag;
    sandbox.text(&format!("submit {run} {remote}"));

    // It logs this as it takes its first lease, and on the portable kernel the run would take it many seconds.
    let frozen = sandbox.spawn(&format!("worker {remote} --threads 1 --kernel scalar --exit-when-idle --id frozen"));
    frozen.wait_for_log("working on");
    frozen.signal("STOP");
    sandbox.run(&format!("worker {remote} --exit-when-idle")).expect_success();
    frozen.signal("CONT");
    frozen.wait().expect_success();

    sandbox.assert_clean_outcome(&sandbox.json("status job"), run);
    sandbox.assert_clean_export("job", remote);
}

#[test]
fn a_search_resumes_after_any_signal_to_the_same_report_and_export() {
    // On one thread of the portable kernel, the 5×5 census takes longer than any test may wait.
    let run = "--size 5 --name job --keep 20000";
    let sandbox = Sandbox::new();
    let mut earlier = Value::Null;
    let mut earlier_cpu_seconds = 0.0;
    for (signal, exit_code) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let search = sandbox.start_search(&format!("{run} --threads 1 --kernel scalar"));
        let seen = sandbox.wait_for_progress("job", &earlier);
        search.signal(signal);
        assert_eq!(search.wait().code, exit_code);

        let saved = sandbox.json("status job");
        let cpu_seconds = saved["cpu_seconds"].as_f64().unwrap();
        assert_eq!(saved["status"], "stopped");
        assert_eq!(saved["perfect_classes"], Value::Null);
        assert!(count(&saved, "covered") >= count(&seen, "covered"));
        assert!(cpu_seconds > earlier_cpu_seconds);
        earlier = saved;
        earlier_cpu_seconds = cpu_seconds;
    }

    // To have an end, the search is limited to a part that reaches twice as far as the interrupted ones did.
    let saved = sandbox.json("status job --shards");
    let reached = count(ranges(&saved).last().unwrap(), "end");
    let part_count = count(&saved, "shards") / (reached * BigUint::from(2_u8));
    let part = format!("{run} --part 0/{part_count}");
    let finished = sandbox.json(&format!("search {part} --threads 3"));
    assert_eq!(finished["reason"], "its part is finished");
    sandbox.assert_clean_outcome(&finished, &part);
    sandbox.assert_clean_export("job", "");
}

#[test]
fn a_terminated_worker_hands_in_its_work_and_gives_back_its_leases() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    // A part of an audit is not a result, so a worker that held only audits would have nothing to hand in.
    sandbox.text(&format!("submit --size 7 --name job --audit 0 {}", coordinator.flag));
    let first = sandbox.spawn("worker --join coinperm-state/join --threads 1");
    let second = sandbox.spawn("worker --join coinperm-state/join --threads 1");
    let before =
        sandbox.wait_for_status("job", |report| report["progress"]["workers"] == 2 && report["covered"] != "0");
    for worker in [first, second] {
        worker.signal("TERM");
        worker.wait().expect(0, "SIGTERM");
    }

    let after = sandbox.wait_for_status("job --shards", |report| report["status"] == "stopped");
    assert!(count(&after, "covered") > count(&before, "covered"));
    assert!(has_no_lease(&after));
}

#[test]
fn a_call_to_a_frozen_coordinator_gives_up() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    coordinator.process.signal("STOP");
    sandbox.run(&format!("status {}", coordinator.flag)).expect(1, "cannot reach the coordinator");
}
