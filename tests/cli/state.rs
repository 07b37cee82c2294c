//! The state folder: released formats, damage, ownership and a full disk.

use std::fs;

use rusqlite::Connection;
use serde_json::Value;

use crate::sandbox::{Sandbox, count, fixture, outcome};

const RUN: &str = "search --size 3 --mode spectrum --name job";
const LEDGER: &str = "coinperm-state/ledger.sqlite";

fn edit(sandbox: &Sandbox, sql: &str) {
    Connection::open(sandbox.path(LEDGER)).unwrap().execute_batch(sql).unwrap();
}

/// The fixture is never made again. Each run in it was stopped midway, so finishing it needs the same shard numbering.
#[test]
fn a_folder_of_format_1_is_finished_with_the_right_totals() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("coinperm-state")).unwrap();
    fs::copy(fixture("state-format-1/ledger.sqlite"), sandbox.path(LEDGER)).unwrap();
    for run in
        fs::read_to_string(fixture("state-format-1/runs.txt")).unwrap().lines().filter(|line| !line.starts_with('#'))
    {
        let (name, flags) = run.split_once(' ').unwrap();
        let stored = sandbox.json(&format!("status {name}"));
        assert!(stored["status"] == "stopped" && stored["covered"] != "0", "{name}");
        assert_eq!(sandbox.json(&format!("verify {name} --sample all"))["ok"], true);
        if flags != "endless" {
            assert_eq!(
                outcome(&sandbox.json(&format!("search {flags}"))),
                outcome(&sandbox.json(&format!("search {flags} --state clean")))
            );
            assert_eq!(sandbox.text(&format!("export {name}")), sandbox.text(&format!("export {name} --state clean")));
            assert_eq!(sandbox.json(&format!("status {name}"))["status"], "complete");
        }
    }
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let sandbox = Sandbox::new();
    sandbox.text(RUN);
    edit(&sandbox, "PRAGMA user_version = 2");
    fs::remove_file(sandbox.path("coinperm-state/lock")).unwrap();
    let before = fs::read(sandbox.path(LEDGER)).unwrap();
    for command in [
        RUN,
        "status",
        "export job",
        "pause job",
        "verify job",
        "coordinator --listen 127.0.0.1:0",
        "merge coinperm-state --state other",
    ] {
        sandbox.run(command).expect(1, "has format 2, but this release reads up to 1");
    }
    assert!(fs::read(sandbox.path(LEDGER)).unwrap() == before);
    assert_eq!(fs::read_dir(sandbox.path("coinperm-state")).unwrap().count(), 1);
}

#[test]
fn edited_totals_and_boards_are_noticed() {
    for (sql, command) in [
        ("UPDATE stretches SET record = unhex(hex(record) || '1801')", "status job"),
        ("UPDATE stretches SET start = x'0101'", RUN),
        ("DELETE FROM stretches", RUN),
        ("UPDATE runs SET record = unhex(hex(record) || '1005')", "status job"),
        ("UPDATE results SET record = zeroblob(length(record)) WHERE kept > 0", "export job"),
        ("DELETE FROM results WHERE rowid = (SELECT max(rowid) FROM results WHERE kept > 0)", "export job"),
        ("DELETE FROM results WHERE rowid = 2", "verify job"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.text(RUN);
        edit(&sandbox, sql);
        sandbox.run(command).expect(1, "damaged");
    }
}

#[test]
fn a_zeroed_block_anywhere_is_survived_or_refused() {
    let (sandbox, run) = (Sandbox::new(), "search --template 20010/33220/30223/...../..... --mode spectrum --name job");
    let expected = outcome(&sandbox.json(&format!("{run} --state clean")));
    // A killed coordinator leaves its commits in the write-ahead log.
    sandbox.text(&format!("{run} --part 0/3"));
    let (coordinator, address) = sandbox.coordinator("");
    sandbox.text(&format!("{} --part 1/3 --coordinator {address}", run.replace("search", "submit")));
    sandbox.text(&format!("worker --coordinator {address} --exit-when-idle"));
    drop(coordinator);

    let files = ["ledger.sqlite", "ledger.sqlite-wal"]
        .map(|name| (name, fs::read(sandbox.path("coinperm-state").join(name)).unwrap()));
    let (mut survived, mut refused) = (0, 0);
    for (victim, bytes) in &files {
        for block in (0..bytes.len()).step_by(4096 * if victim.ends_with("wal") { 5 } else { 1 }) {
            let folder = sandbox.path(&format!("{victim}-{block}"));
            fs::create_dir(&folder).unwrap();
            for (name, mut bytes) in files.clone() {
                bytes.iter_mut().skip(block).take(if name == *victim { 4096 } else { 0 }).for_each(|byte| *byte = 0);
                fs::write(folder.join(name), bytes).unwrap();
            }
            let ending = sandbox.run(&format!("{run} --state {victim}-{block} --json"));
            if ending.code == Some(0) {
                assert_eq!(outcome(&ending.json()), expected, "{victim} at {block}");
                survived += 1;
            } else {
                assert_eq!(ending.expect(1, "damaged").output, "");
                refused += 1;
            }
        }
    }
    assert!(survived > 0 && refused > 0);
}

#[test]
fn a_full_disk_stops_a_search_cleanly_and_it_resumes() {
    let (sandbox, run) = (Sandbox::new(), "search --template 20010/3322./...../...../..... --keep all --name job");
    // Past this limit a write fails, as it does on a full disk.
    let limited = sandbox.shell(&format!("trap '' XFSZ; ulimit -f 600; exec $COINPERM {run}"));
    assert_eq!(limited.wait().expect(1, "if the disk is full").output, "");
    let saved = sandbox.json("status job");
    assert!(saved["covered"] != "0" && count(&saved, "covered") < count(&saved, "space"));
    assert_eq!(outcome(&sandbox.json(run)), outcome(&sandbox.json(&format!("{run} --state clean"))));
    assert!(sandbox.text("export job") == sandbox.text("export job --state clean"));
}

#[test]
fn one_process_owns_a_folder_while_others_read_it() {
    let sandbox = Sandbox::new();
    let _owner = sandbox.spawn("search --size 7 --name job --threads 1");
    sandbox.status_when("job", |report| report["status"] == "running" && report["kept"] != "0");
    sandbox.run("search --size 3").expect(1, "another coinperm process");
    sandbox.run("coordinator --listen 127.0.0.1:0").expect(1, "another coinperm process");
    assert_ne!(sandbox.text("export job"), "");
}

#[test]
fn a_name_belongs_to_one_definition_and_steering_needs_no_owner() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("{RUN} --part 0/2"));
    sandbox.run(&format!("{RUN} --seed 1 --keep 5")).expect(2, "different --seed, --keep");
    assert_eq!(sandbox.json("cancel job")["status"], "cancelled");
    assert_eq!(sandbox.json("pause job")["status"], "paused");
    assert_eq!(sandbox.json(RUN)["perfect"], "10944");
    assert_eq!((&sandbox.json("pause job")["status"], &sandbox.json("status")[1]), (&"complete".into(), &Value::Null));
}
