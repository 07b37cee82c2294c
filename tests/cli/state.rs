//! The state folder: released formats, ownership, names and a full disk.

use std::fs;

use rusqlite::Connection;

use crate::support::report::count;
use crate::support::sandbox::Sandbox;

const SEARCH: &str = "search --size 3 --mode spectrum --name job";
const LEDGER: &str = "coinperm-state/ledger.sqlite";

#[test]
fn a_newer_format_is_refused_untouched() {
    let sandbox = Sandbox::new();
    sandbox.text(SEARCH);
    let ledger = Connection::open(sandbox.path(LEDGER)).unwrap();
    ledger.execute_batch("PRAGMA user_version = 3").unwrap();
    drop(ledger);
    fs::remove_file(sandbox.path("coinperm-state/lock")).unwrap();
    let before = fs::read(sandbox.path(LEDGER)).unwrap();

    let commands = [
        SEARCH,
        "status",
        "export job",
        "pause job",
        "verify job",
        "coordinator --listen 127.0.0.1:0",
        "merge coinperm-state --state other",
    ];
    for command in commands {
        sandbox.run(command).expect(1, "has format 3, but this release reads up to 2");
    }
    let after = fs::read(sandbox.path(LEDGER)).unwrap();
    assert!(after == before, "the ledger has changed");
    let files = fs::read_dir(sandbox.path("coinperm-state")).unwrap();
    assert_eq!(files.count(), 1);
}

#[test]
fn a_full_disk_stops_a_search_cleanly_and_it_resumes() {
    let run = "--template 20010/3322./...../...../..... --keep all --name job";
    let sandbox = Sandbox::new();
    // How much the first commit holds depends on the threads and the clock, so it might not fit. This part always does.
    let first_part = sandbox.json(&format!("search {run} --part 0/64"));
    assert_ne!(first_part["covered"], "0");

    // Past 600 blocks of a file, a write fails as it does on a full disk.
    let limited = sandbox.shell(&format!("trap '' XFSZ; ulimit -f 600; exec \"$COINPERM\" search {run}"));
    let stopped = limited.wait().expect(1, "if the disk is full");
    assert!(stopped.log.contains("File too large"), "{stopped:?}");
    assert_eq!(stopped.output, "");
    let saved = sandbox.json("status job");
    assert!(count(&saved, "covered") >= count(&first_part, "covered"));
    assert!(count(&saved, "covered") < count(&saved, "space"));

    let resumed = sandbox.json(&format!("search {run}"));
    sandbox.assert_clean_outcome(&resumed, run);
    sandbox.assert_clean_export("job", "");
}

#[test]
fn one_process_owns_a_folder_while_others_read_it() {
    let sandbox = Sandbox::new();
    let _owner = sandbox.start_search("--size 7 --name job --threads 1");
    sandbox.wait_for_status("job", |report| report["status"] == "running" && report["kept"] != "0");
    sandbox.run("search --size 3").expect(1, "another coinperm process");
    sandbox.run("coordinator --listen 127.0.0.1:0").expect(1, "another coinperm process");
    assert_ne!(sandbox.text("export job"), "");
}

#[test]
fn a_name_belongs_to_one_definition() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("{SEARCH} --part 0/2"));
    sandbox.run(&format!("{SEARCH} --seed 1 --keep 5")).expect(2, "--seed, --keep");
    let runs = sandbox.json("status");
    assert_eq!(runs.as_array().unwrap().len(), 1);
}

#[test]
fn steering_needs_no_owner_and_leaves_a_complete_run_complete() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("{SEARCH} --part 0/2"));
    assert_eq!(sandbox.json("cancel job")["status"], "cancelled");
    assert_eq!(sandbox.json("pause job")["status"], "paused");
    assert_eq!(sandbox.json(SEARCH)["perfect"], "10944");
    assert_eq!(sandbox.json("pause job")["status"], "complete");
}
