//! A coordinator, its workers and its clients, as separate processes.

use std::collections::HashSet;

use coinperm_proto::MAX_MESSAGE_BYTES;
use serde_json::Value;

use crate::support::port::ReservedPort;
use crate::support::report::{count, has_no_lease, ranges};
use crate::support::sandbox::Sandbox;

#[test]
fn two_workers_on_one_host_get_ids_of_their_own() {
    let sandbox = Sandbox::new();
    let _coordinator = sandbox.start_coordinator("");
    let first = sandbox.spawn("worker --join coinperm-state/join --threads 1");
    let second = sandbox.spawn("worker --join coinperm-state/join --threads 1");
    assert_ne!(first.word_logged_after("as worker "), second.word_logged_after("as worker "));
}

#[test]
fn runs_share_the_workers_and_can_be_steered_from_the_folder_or_over_the_network() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    let remote = &coordinator.flag;
    sandbox.text(&format!("submit --size 7 --name endless {remote}"));
    let worker = sandbox.spawn(&format!("worker {remote} --threads 1 --exit-when-idle"));
    let small = sandbox.json(&format!("submit --size 3 --wait {remote}"));
    assert_eq!(small["perfect"], "10944");

    assert_eq!(sandbox.json("pause endless")["status"], "paused");
    let paused = sandbox.wait_for_status("endless --shards", has_no_lease);
    sandbox.text(&format!("resume endless {remote}"));
    sandbox.wait_for_progress("endless", &paused);
    assert_eq!(sandbox.json(&format!("cancel endless {remote}"))["status"], "cancelled");
    worker.wait().expect_success();

    let runs = sandbox.json(&format!("status --watch {remote}"));
    assert_eq!(runs[0]["status"], "cancelled");
    assert_eq!(runs[1]["status"], "complete");
    assert!(count(&runs[0], "covered") > count(&paused, "covered"));
}

fn guest_has_finished_a_range(report: &Value) -> bool {
    ranges(report).iter().any(|range| range["worker"] == "guest" && range["state"] == "done")
}

#[test]
fn other_machines_can_join_a_search_and_are_told_when_it_ends() {
    let sandbox = Sandbox::new();
    let port = ReservedPort::new();
    let search =
        sandbox.spawn(&format!("search --size 7 --name job --listen {} --tls --threads 1 --json", port.address()));
    search.wait_for_log("coinperm worker --join ");
    // A join file on standard input cannot be read again, so only the search itself can tell this guest.
    let guest =
        sandbox.spawn("worker --join - --id guest --threads 1 --exit-when-idle --patience 20s <coinperm-state/join");
    sandbox.wait_for_status("job --shards", guest_has_finished_a_range);

    sandbox.text("cancel job");
    let report = search.wait().expect(1, "was cancelled").json();
    assert_eq!(report["status"], "cancelled");
    guest.wait().expect_success();
}

#[test]
fn more_boards_than_fit_one_message_travel_both_ways() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    let remote = &coordinator.flag;
    let _worker = sandbox.spawn(&format!("worker {remote}"));
    let run = "--template 20010/332../...../...../..... --keep all --name job";
    let report = sandbox.json(&format!("submit {run} --wait {remote}"));
    assert_eq!(report["kept"], "1204852");

    let exported = sandbox.text(&format!("export job {remote}"));
    let distinct_boards: HashSet<&str> = exported.lines().collect();
    assert!(exported.len() > MAX_MESSAGE_BYTES);
    assert_eq!(distinct_boards.len(), 1_204_852);

    sandbox.text(&format!("archive job --output job.coinperm {remote}"));
    assert_eq!(sandbox.json("status job --state job.coinperm"), report);
}
