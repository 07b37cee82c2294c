//! `delete`, and the results that come in after it.

use std::fs;

use rusqlite::Connection;
use serde_json::Value;

use crate::support::fake_worker::{FakeWorker, honest_result};
use crate::support::sandbox::Sandbox;

fn run_names(sandbox: &Sandbox, source: &str) -> Vec<Value> {
    let runs = sandbox.json(&format!("status {source}"));
    runs.as_array().unwrap().iter().map(|run| run["name"].clone()).collect()
}

#[test]
fn a_run_is_deleted_only_when_that_is_confirmed_and_its_space_comes_back() {
    let sandbox = Sandbox::new();
    let kept = sandbox.json("search --size 3 --name kept");
    sandbox.text("search --template 20010/33220/3..../...../..... --keep all --name large");
    let ledger_bytes = || fs::metadata(sandbox.path("coinperm-state/ledger.sqlite")).unwrap().len();
    let bytes_before = ledger_bytes();

    sandbox.run("delete large").expect(2, "add --yes");
    sandbox.run("delete absent --yes").expect(2, "no run named");
    sandbox.run("delete large --yes --state absent").expect(2, "not a state folder");
    assert!(!sandbox.path("absent").exists());
    assert_eq!(run_names(&sandbox, ""), ["kept", "large"]);

    assert_eq!(sandbox.json("delete large --yes")["deleted"], "large");
    assert_eq!(run_names(&sandbox, ""), ["kept"]);
    assert_eq!(sandbox.json("status kept"), kept);
    assert!(ledger_bytes() < bytes_before);

    // The new run takes the deleted one's id, so any row left behind would show.
    assert_eq!(sandbox.json("search --size 3 --symbols 012 --name large")["perfect"], "504");
    sandbox.text("verify large");
}

#[test]
fn a_run_that_workers_are_on_is_deleted_from_the_folder_or_over_the_network() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    let remote = &coordinator.flag;
    let _worker = sandbox.spawn(&format!("worker {remote} --threads 1"));
    for source in ["", remote] {
        sandbox.text(&format!("submit --size 7 --name job {remote}"));
        sandbox.wait_for_status("job", |report| report["covered"] != "0");
        sandbox.text(&format!("delete job --yes {source}"));
        sandbox.run(&format!("delete job --yes {source}")).expect(2, "no run named");
    }
    assert_eq!(sandbox.json(&format!("submit --size 3 --name job --wait {remote}"))["perfect"], "10944");
}

#[test]
fn a_late_result_for_a_deleted_run_never_counts_towards_another_of_its_name() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    let remote = &coordinator.flag;
    let late_worker = FakeWorker::new(&coordinator.address, "late");
    sandbox.text(&format!("submit --size 3 --keep 0 --name job {remote}"));
    let late_result = honest_result(&late_worker.lease());
    sandbox.text(&format!("delete job --yes {remote}"));
    let refusals = late_worker.hand_in(vec![late_result.clone()]).unwrap();
    assert!(refusals[0].contains("no run named"), "{refusals:?}");

    for other_settings in ["--keep 0 --seed 1", "--keep all"] {
        sandbox.text(&format!("submit --size 3 {other_settings} --name job {remote}"));
        late_worker.hand_in(vec![late_result.clone()]).unwrap();
        assert_eq!(sandbox.json("status job")["covered"], "0", "{other_settings}");
        sandbox.text(&format!("delete job --yes {remote}"));
    }
}

#[test]
fn a_damaged_run_can_be_deleted() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --name sound");
    sandbox.text("search --size 3 --name damaged");
    let ledger = Connection::open(sandbox.path("coinperm-state/ledger.sqlite")).unwrap();
    ledger.execute("UPDATE runs SET record = x'00' WHERE name = 'damaged'", []).unwrap();
    drop(ledger);

    sandbox.run("status damaged").expect(1, "damaged");
    sandbox.text("delete damaged --yes");
    assert_eq!(run_names(&sandbox, ""), ["sound"]);
}
