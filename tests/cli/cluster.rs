//! Real processes that are killed, frozen and restarted, and still give the exact totals.

use serde_json::Value;

use crate::sandbox::{Sandbox, count, outcome};

/// A few seconds of work.
const RUN: &str = "--template 20010/3..../...../...../..... --name job --keep 20000";

#[test]
fn killing_a_worker_and_the_coordinator_changes_no_total() {
    let sandbox = Sandbox::new();
    let (coordinator, address) = sandbox.coordinator("");
    let status = format!("job --coordinator {address}");
    let waiter =
        sandbox.spawn(&format!("submit --size 5 --symbols 012 --name job --wait --json --coordinator {address}"));
    sandbox.status_when(&status, |_| true);
    let worker = format!("worker --coordinator {address} --threads 1 --exit-when-idle");
    let (doomed, survivor) = (sandbox.spawn(&worker), sandbox.spawn(&worker));
    let earlier = sandbox.status_when(&status, |report| report["progress"]["workers"] == 2 && report["covered"] != "0");
    drop(doomed);
    drop(coordinator);
    assert!(count(&sandbox.json("status job"), "covered") >= count(&earlier, "covered"));

    survivor.logged_after("cannot reach");
    let _coordinator = sandbox.spawn(&format!("coordinator --listen {}", address.trim_start_matches("http://")));
    let report = waiter.wait().expect(0, "").json();
    assert_eq!(
        [&report["status"], &report["perfect"], &report["perfect_classes"]],
        ["complete", "1402211500", "14022115"]
    );
    survivor.wait().expect(0, "reached the coordinator");
    assert_eq!(sandbox.json("verify job --sample 0")["ok"], true);
}

#[test]
fn a_frozen_workers_shards_go_to_another_and_its_late_results_count_once() {
    let sandbox = Sandbox::new();
    let (_coordinator, address) = sandbox.coordinator("");
    let remote = format!("--coordinator {address}");
    sandbox.text(&format!("submit {RUN} {remote}"));
    let frozen = sandbox.spawn(&format!("worker {remote} --threads 1 --kernel scalar --exit-when-idle --id frozen"));
    let holds_lease =
        |report: &Value| report["ranges"].as_array().unwrap().iter().any(|range| range["state"] == "leased");
    sandbox.status_when(&format!("job --shards {remote}"), holds_lease);
    frozen.signal("STOP");
    sandbox.run(&format!("worker {remote} --exit-when-idle")).expect(0, "");
    frozen.signal("CONT");
    frozen.wait().expect(0, "");
    assert_eq!(outcome(&sandbox.json("status job")), outcome(&sandbox.json(&format!("search {RUN} --state clean"))));
    assert_eq!(sandbox.text(&format!("export job {remote}")), sandbox.text("export job --state clean"));
}

#[test]
fn a_search_resumes_after_any_signal_to_the_same_report_and_export() {
    let (sandbox, mut report) = (Sandbox::new(), Value::Null);
    for (signal, code) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let search = sandbox.spawn(&format!("search {RUN} --threads 1 --kernel scalar"));
        let seen = sandbox.progress_past("job", &report);
        search.signal(signal);
        assert_eq!(search.wait().code, code);
        let saved = sandbox.json("status job");
        assert_eq!((&saved["status"], &saved["perfect_classes"]), (&"stopped".into(), &Value::Null));
        assert!(
            count(&saved, "covered") >= count(&seen, "covered")
                && saved["cpu_seconds"].as_f64() > report["cpu_seconds"].as_f64()
        );
        report = saved;
    }
    assert_eq!(
        outcome(&sandbox.json(&format!("search {RUN} --threads 3"))),
        outcome(&sandbox.json(&format!("search {RUN} --state clean")))
    );
    assert_eq!(sandbox.text("export job"), sandbox.text("export job --state clean"));
}

#[test]
fn a_terminated_worker_gives_back_its_leases_and_two_on_one_host_get_ids_of_their_own() {
    let sandbox = Sandbox::new();
    let (_coordinator, address) = sandbox.coordinator("");
    sandbox.text(&format!("submit --size 7 --name job --coordinator {address}"));
    let workers = [(); 2].map(|()| sandbox.spawn("worker --join coinperm-state/join --threads 1"));
    assert_ne!(workers[0].logged_after("as worker "), workers[1].logged_after("as worker "));
    let before = sandbox.status_when("job", |report| report["progress"]["workers"] == 2 && report["covered"] != "0");
    for worker in workers {
        worker.signal("TERM");
        worker.wait().expect(0, "SIGTERM");
    }
    let after = sandbox.status_when("job --shards", |report| report["status"] == "stopped");
    assert!(count(&after, "covered") > count(&before, "covered"));
    assert!(after["ranges"].as_array().unwrap().iter().all(|range| !range["perfect"].is_null()));
}

#[test]
fn runs_share_the_workers_and_can_be_steered_from_the_folder_or_over_the_network() {
    let sandbox = Sandbox::new();
    let (_coordinator, address) = sandbox.coordinator("");
    let remote = format!("--coordinator {address}");
    sandbox.text(&format!("submit --size 7 --name endless {remote}"));
    let worker = sandbox.spawn(&format!("worker {remote} --threads 1 --exit-when-idle"));
    assert_eq!(sandbox.json(&format!("submit --size 3 --wait {remote}"))["perfect"], "10944");

    assert_eq!(sandbox.json("pause endless")["status"], "paused");
    let paused = sandbox.status_when("endless --shards", |report| {
        report["ranges"].as_array().unwrap().iter().all(|range| !range["perfect"].is_null())
    });
    sandbox.text(&format!("resume endless {remote}"));
    sandbox.progress_past("endless", &paused);
    assert_eq!(sandbox.json(&format!("cancel endless {remote}"))["status"], "cancelled");
    worker.wait().expect(0, "");
    let all = sandbox.json(&format!("status --watch {remote}"));
    assert_eq!([&all[0]["status"], &all[1]["status"]], ["cancelled", "complete"]);
    assert!(count(&all[0], "covered") > count(&paused, "covered"));
}

#[test]
fn other_machines_can_join_a_search_and_are_told_when_it_ends() {
    let sandbox = Sandbox::new();
    let search = sandbox.spawn("search --size 7 --name job --listen 127.0.0.1:0 --tls --threads 1 --json");
    search.logged_after("coinperm worker --join ");
    let guest = sandbox.shell(
        "cat coinperm-state/join | $COINPERM worker --join - --id guest --threads 1 --exit-when-idle --patience 20s",
    );
    let has_guest = |report: &Value| {
        report["ranges"].as_array().unwrap().iter().any(|range| range["worker"] == "guest" && range["state"] == "done")
    };
    sandbox.status_when("job --shards", has_guest);
    sandbox.text("cancel job");
    assert_eq!(search.wait().expect(0, "").json()["status"], "cancelled");
    guest.wait().expect(0, "");
}

#[test]
fn more_boards_than_fit_one_message_travel_both_ways() {
    let sandbox = Sandbox::new();
    let (_coordinator, address) = sandbox.coordinator("");
    let _worker = sandbox.spawn(&format!("worker --coordinator {address}"));
    let report = sandbox.json(&format!(
        "submit --template 20010/332../...../...../..... --keep all --name job --wait --coordinator {address}"
    ));
    assert_eq!(report["kept"], "1204852");
    let boards = sandbox.text(&format!("export job --coordinator {address}"));
    assert!(boards.len() > coinperm_proto::MAX_MESSAGE_BYTES);
    assert_eq!(boards.lines().collect::<std::collections::HashSet<_>>().len(), 1_204_852);
}

#[test]
fn a_call_to_a_frozen_coordinator_gives_up() {
    let sandbox = Sandbox::new();
    let (coordinator, address) = sandbox.coordinator("");
    coordinator.signal("STOP");
    sandbox.run(&format!("status --coordinator {address}")).expect(1, "cannot reach the coordinator");
}
