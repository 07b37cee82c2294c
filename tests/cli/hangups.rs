//! What each kind of process does when its terminal closes. `tests/engines/process-1.sh` tries signals to process 1.

#![cfg(target_os = "linux")]

use serde_json::Value;
use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};

use crate::support::report::has_no_lease;
use crate::support::sandbox::Sandbox;

/// The tests themselves may run under `nohup`. A child inherits an ignored signal, but not a caught one.
fn sandbox_without_nohup() -> Sandbox {
    let _caught_from_now_on = Runtime::new().unwrap().block_on(async { signal(SignalKind::hangup()) }).unwrap();
    Sandbox::new()
}

#[test]
fn a_search_saves_its_work_on_a_hangup_even_if_it_can_no_longer_print() {
    let sandbox = sandbox_without_nohup();
    let search = sandbox.start_search("--size 7 --name job --threads 1 >/dev/full");
    search.signal("HUP");
    search.wait().expect(129, "work so far is saved");
}

#[test]
fn a_worker_gives_back_its_leases_on_a_hangup_and_a_coordinator_goes_on() {
    let sandbox = sandbox_without_nohup();
    let coordinator = sandbox.start_coordinator("");
    coordinator.process.signal("HUP");
    coordinator.process.wait_for_log("going on after SIGHUP");

    sandbox.text("submit --size 7 --name job");
    let worker = sandbox.spawn("worker --threads 1");
    worker.wait_for_log("working on");
    worker.signal("HUP");
    worker.wait().expect(0, "stopping on SIGHUP");
    sandbox.wait_for_status("job --shards", has_no_lease);

    coordinator.process.signal("TERM");
    coordinator.process.wait().expect_success();
}

#[test]
fn under_nohup_a_hangup_changes_nothing() {
    let sandbox = Sandbox::new();
    let search = sandbox.shell("exec nohup \"$COINPERM\" search --size 7 --name job --threads 1");
    search.wait_for_log("working on");
    search.signal("HUP");
    sandbox.wait_for_progress("job", &Value::Null);
    search.signal("TERM");
    search.wait().expect(143, "work so far is saved");
}
