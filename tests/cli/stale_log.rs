//! A write-ahead log is laid only over the ledger that it continues.

use std::fs;

use rusqlite::Connection;
use rusqlite::config::DbConfig;

use crate::support::files::{assert_unchanged, contents, edit_ledger, finish_and_crash, run_names};
use crate::support::fixtures::fixture;
use crate::support::sandbox::Sandbox;

const LEDGER: &str = "s/ledger.sqlite";
const LOG: &str = "s/ledger.sqlite-wal";
const KEPT_LOG: &str = "s/ledger.sqlite-stale-wal-1";

/// Asserts that readers and then an owner find just these runs in `s`, and that the log is kept aside.
#[track_caller]
fn assert_log_is_ignored(sandbox: &Sandbox, names: &[&str]) {
    let before = contents(&sandbox.path("s"));
    assert_eq!(run_names(sandbox, "s"), names);
    for reader in ["status --state s", "merge --salvage s --state salvaged"] {
        let exit = sandbox.run(reader).expect_success();
        assert_eq!(exit.log.matches("ignoring s/ledger.sqlite-wal").count(), 1, "{exit:?}");
    }
    assert_unchanged(&sandbox.path("s"), &before);

    // Steering writes before it owns the folder.
    sandbox.run(&format!("pause {} --state s", names[0])).expect(0, "no longer here");
    assert_eq!(run_names(sandbox, "s"), names);
    assert!(fs::read(sandbox.path(KEPT_LOG)).unwrap() == before["ledger.sqlite-wal"]);
    for name in names {
        assert_eq!(sandbox.json(&format!("verify {name} --sample 0 --state s"))["ok"], true);
    }
}

#[test]
fn a_deleted_ledger_does_not_come_back() {
    let sandbox = Sandbox::new();
    finish_and_crash(&sandbox, "s", "--size 3 --name old");
    let log = fs::read(sandbox.path(LOG)).unwrap();
    fs::remove_file(sandbox.path(LEDGER)).unwrap();

    sandbox.run("search --size 2 --name new --state s").expect(0, "no longer here");
    assert_eq!(run_names(&sandbox, "s"), ["new"]);
    assert!(fs::read(sandbox.path(KEPT_LOG)).unwrap() == log);
}

#[test]
fn another_ledger_is_not_ruined() {
    let sandbox = Sandbox::new();
    finish_and_crash(&sandbox, "s", "--size 3 --name old");
    sandbox.text("search --size 2 --name other --state other");
    fs::copy(sandbox.path("other/ledger.sqlite"), sandbox.path(LEDGER)).unwrap();
    assert_log_is_ignored(&sandbox, &["other"]);
}

#[test]
fn an_earlier_copy_is_not_ruined() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 2 --name first --state s");
    let copy = fs::read(sandbox.path(LEDGER)).unwrap();
    sandbox.text("search --size 3 --name second --state s");
    finish_and_crash(&sandbox, "s", "--size 3 --name third");
    fs::write(sandbox.path(LEDGER), copy).unwrap();
    assert_log_is_ignored(&sandbox, &["first"]);
}

#[test]
fn a_later_copy_loses_no_work() {
    let sandbox = Sandbox::new();
    finish_and_crash(&sandbox, "s", "--size 3 --name first");
    fs::create_dir(sandbox.path("scratch")).unwrap();
    for (name, bytes) in contents(&sandbox.path("s")) {
        fs::write(sandbox.path("scratch").join(name), bytes).unwrap();
    }
    sandbox.text("search --size 2 --name second --state scratch");
    fs::copy(sandbox.path("scratch/ledger.sqlite"), sandbox.path(LEDGER)).unwrap();
    assert_log_is_ignored(&sandbox, &["first", "second"]);
}

#[test]
fn a_flipped_bit_in_the_ledgers_mark_does_not_cost_its_log() {
    let sandbox = Sandbox::new();
    finish_and_crash(&sandbox, "s", "--size 3 --name job");
    let mut bytes = fs::read(sandbox.path(LEDGER)).unwrap();
    let label = b"coinperm commit mark";
    // The first mark follows the label. An earlier version of the row may linger after it.
    let start = bytes.windows(label.len()).position(|window| window == label).unwrap();
    bytes[start + label.len()] ^= 1;
    fs::write(sandbox.path(LEDGER), bytes).unwrap();

    assert_eq!(sandbox.json("status job --state s")["perfect"], "10944");
    sandbox.text("search --size 2 --name new --state s");
    assert_eq!(run_names(&sandbox, "s"), ["job", "new"]);
}

#[test]
fn a_log_that_was_partly_copied_into_its_ledger_is_replayed() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("--state s");
    sandbox.text(&format!("submit --size 3 --name first {}", coordinator.flag));
    // While this snapshot lasts, a checkpoint stops short of the later commits.
    let reader = Connection::open(sandbox.path(LEDGER)).unwrap();
    reader.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM runs").unwrap();
    sandbox.text(&format!("submit --size 3 --name second {}", coordinator.flag));
    let checkpointer = Connection::open(sandbox.path(LEDGER)).unwrap();
    let copied: i64 = checkpointer.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.get(2)).unwrap();
    assert!(copied > 0);
    drop(checkpointer);
    coordinator.process.kill();
    drop(reader);

    assert_eq!(run_names(&sandbox, "s"), ["first", "second"]);
    sandbox.text("search --size 2 --name third --state s");
    assert_eq!(run_names(&sandbox, "s"), ["first", "second", "third"]);
    assert!(!sandbox.path(KEPT_LOG).exists());
}

/// Leaves `s` as a crash of the first release would: its ledger, and a log with no marks that holds `sql`.
fn crash_first_release(sandbox: &Sandbox, sql: &str) {
    fs::create_dir(sandbox.path("s")).unwrap();
    fs::copy(fixture("state-format-1/ledger.sqlite"), sandbox.path(LEDGER)).unwrap();
    let ledger = Connection::open(sandbox.path(LEDGER)).unwrap();
    ledger.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    ledger.execute_batch(sql).unwrap();
}

/// The first is how a log begins. The second is one that was begun again, after a checkpoint.
const UNMARKED_LOGS: [&str; 2] = [
    "UPDATE folder SET openings = openings + 1; DELETE FROM runs WHERE id = 1",
    "DELETE FROM runs WHERE id = 1; DELETE FROM results WHERE run = 1",
];

#[test]
fn a_log_of_the_first_release_is_replayed_over_its_own_ledger() {
    for sql in UNMARKED_LOGS {
        let sandbox = Sandbox::new();
        crash_first_release(&sandbox, sql);
        fs::create_dir(sandbox.path("without-log")).unwrap();
        fs::copy(sandbox.path(LEDGER), sandbox.path("without-log/ledger.sqlite")).unwrap();
        let mut names = run_names(&sandbox, "without-log");
        names.remove(0);
        assert_eq!(run_names(&sandbox, "s"), names);

        sandbox.text("search --size 2 --name new --state s");
        names.push("new".to_owned());
        assert_eq!(run_names(&sandbox, "s"), names);
    }
}

#[test]
fn a_log_of_the_first_release_is_not_laid_over_another_ledger() {
    for sql in UNMARKED_LOGS {
        let sandbox = Sandbox::new();
        crash_first_release(&sandbox, sql);
        sandbox.text("search --size 2 --name other --state other");
        fs::copy(sandbox.path("other/ledger.sqlite"), sandbox.path(LEDGER)).unwrap();
        assert_log_is_ignored(&sandbox, &["other"]);
    }
}

#[test]
fn a_log_of_the_first_release_is_not_laid_over_another_ledger_of_that_release() {
    let sandbox = Sandbox::new();
    crash_first_release(&sandbox, UNMARKED_LOGS[0]);
    fs::create_dir(sandbox.path("other")).unwrap();
    fs::write(sandbox.path("other/ledger.sqlite"), fs::read(sandbox.path(LEDGER)).unwrap()).unwrap();
    edit_ledger(&sandbox, "other", "UPDATE folder SET secret = randomblob(32)");
    fs::copy(sandbox.path("other/ledger.sqlite"), sandbox.path(LEDGER)).unwrap();
    assert_eq!(run_names(&sandbox, "s"), run_names(&sandbox, "other"));
}

#[test]
fn a_log_of_the_first_release_is_not_laid_over_a_migrated_copy_of_its_ledger() {
    let sandbox = Sandbox::new();
    crash_first_release(&sandbox, UNMARKED_LOGS[0]);
    sandbox.text("search --size 2 --name new --state source");
    sandbox.shell("cp -r s copy").wait().expect_success();
    // A merge leaves the key and the count of owners as they were.
    sandbox.text("merge source --state copy");
    fs::copy(sandbox.path("copy/ledger.sqlite"), sandbox.path(LEDGER)).unwrap();

    assert_eq!(run_names(&sandbox, "s"), run_names(&sandbox, "copy"));
    sandbox.run("search --size 2 --name new --state s").expect(0, "no longer here");
    assert_eq!(run_names(&sandbox, "s"), run_names(&sandbox, "copy"));
}
