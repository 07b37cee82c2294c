//! A folder that is only read does not change.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;

use coinperm_coordinator::internal::{Folder, Ledger, LiveState, RunReader};
use rusqlite::Connection;

use crate::support::files::{assert_unchanged, contents, edit_ledger, finish_and_crash};
use crate::support::fixtures::fixture;
use crate::support::sandbox::Sandbox;
use crate::support::wait::wait_for;

const RUN: &str = "--size 3 --keep all --name job";

/// Reads the finished run in `s` in every way.
#[track_caller]
fn read_in_every_way(sandbox: &Sandbox) {
    assert_eq!(sandbox.json("status job --state s")["perfect"], "10944");
    assert_ne!(sandbox.text("export job --state s"), "");
    assert_eq!(sandbox.json("verify job --sample 0 --state s")["ok"], true);
    assert_eq!(sandbox.json("merge s --state merged")["perfect"], "10944");
    assert_eq!(sandbox.json("merge --salvage s --state salvaged")["perfect"], "10944");
}

#[track_caller]
fn assert_reading_changes_nothing(sandbox: &Sandbox) {
    let folder = sandbox.path("s");
    let before = contents(&folder);
    let modified = fs::metadata(&folder).unwrap().modified().unwrap();
    read_in_every_way(sandbox);
    assert_unchanged(&folder, &before);
    assert_eq!(fs::metadata(&folder).unwrap().modified().unwrap(), modified, "a file was there for a while");
}

#[test]
fn reading_changes_no_closed_folder() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("search {RUN} --state s"));
    assert_eq!(Vec::from_iter(contents(&sandbox.path("s")).into_keys()), ["ledger.sqlite", "lock"]);
    assert_reading_changes_nothing(&sandbox);
}

#[test]
fn reading_changes_no_folder_that_a_crash_left() {
    let sandbox = Sandbox::new();
    finish_and_crash(&sandbox, "s", RUN);
    assert_reading_changes_nothing(&sandbox);
}

#[test]
fn a_read_only_copy_of_a_ledger_and_its_log_is_read_whole() {
    let sandbox = Sandbox::new();
    finish_and_crash(&sandbox, "original", RUN);
    fs::create_dir(sandbox.path("s")).unwrap();
    for name in ["ledger.sqlite", "ledger.sqlite-wal"] {
        let copy = sandbox.path("s").join(name);
        fs::copy(sandbox.path("original").join(name), &copy).unwrap();
        fs::set_permissions(copy, Permissions::from_mode(0o444)).unwrap();
    }
    fs::set_permissions(sandbox.path("s"), Permissions::from_mode(0o555)).unwrap();
    assert_reading_changes_nothing(&sandbox);
    fs::set_permissions(sandbox.path("s"), Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_reader_changes_nothing_beside_an_owner_nor_after_outliving_it() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("--state s");
    sandbox.text(&format!("submit {RUN} {}", coordinator.flag));
    sandbox.text(&format!("worker {} --exit-when-idle --threads 1", coordinator.flag));
    let stored = || ["s/ledger.sqlite", "s/ledger.sqlite-wal"].map(|name| fs::read(sandbox.path(name)).unwrap());
    let before = stored();
    read_in_every_way(&sandbox);

    let ledger = Ledger::open(&Folder::new(sandbox.path("s"))).unwrap();
    assert_eq!(ledger.run_names().unwrap(), ["job"]);
    coordinator.process.kill();
    drop(ledger);
    assert!(stored() == before);
}

#[test]
fn a_reader_keeps_its_snapshot_while_owners_come_and_go_and_then_catches_up() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("search {RUN} --state s"));
    let boards = sandbox.text("export job --state s").lines().count();
    let ledger = Ledger::open(&Folder::new(sandbox.path("s"))).unwrap();
    let reader = RunReader::open(&ledger, "job").unwrap();

    sandbox.text("delete job --yes --state s");
    sandbox.text("search --size 3 --seed 5 --name other --state s");
    let mut boards_read = 0;
    let count_board = |_| {
        boards_read += 1;
        anyhow::Ok(())
    };
    reader.for_each_board(u64::MAX, count_board).unwrap();
    assert_eq!(boards_read, boards);

    drop(reader);
    assert_eq!(ledger.run_names().unwrap(), ["other"]);
}

#[test]
fn a_reader_notices_a_writer_that_ignores_it() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("search {RUN} --state s"));
    let ledger = Ledger::open(&Folder::new(sandbox.path("s"))).unwrap();
    let reader = RunReader::open(&ledger, "job").unwrap();
    edit_ledger(&sandbox, "s", "CREATE TABLE another (column)");
    let failure = reader.report(&LiveState::default()).unwrap_err();
    assert!(failure.to_string().contains("was changed while it was being read"), "{failure}");
}

#[test]
fn an_owner_of_the_first_release_keeps_us_out_and_gets_our_requests() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("s")).unwrap();
    fs::copy(fixture("state-format-1/ledger.sqlite"), sandbox.path("s/ledger.sqlite")).unwrap();
    // It locks only `lock`, and takes requests from the ledger.
    let lock = File::create(sandbox.path("s/lock")).unwrap();
    lock.lock().unwrap();
    let owner = Connection::open(sandbox.path("s/ledger.sqlite")).unwrap();
    owner.execute_batch("UPDATE folder SET openings = openings + 1").unwrap();
    let name: String = owner.query_row("SELECT name FROM runs", [], |row| row.get(0)).unwrap();
    let schema = || owner.query_row("SELECT group_concat(sql) FROM sqlite_schema", [], |row| row.get::<_, String>(0));
    let schema_before = schema().unwrap();

    sandbox.run("search --size 2 --state s").expect(1, "another coinperm process");
    let pause = sandbox.spawn(&format!("pause {name} --state s"));
    let first_request = || owner.query_row("SELECT run FROM requests", [], |row| row.get::<_, String>(0)).ok();
    assert_eq!(wait_for("a request", first_request), name);
    owner.execute_batch("DELETE FROM requests").unwrap();
    pause.wait().expect_success();

    fs::remove_file(sandbox.path("s/lock")).unwrap();
    for _ in 0..2 {
        sandbox.run("search --size 2 --state s").expect(1, "another coinperm process");
    }
    assert_eq!(schema().unwrap(), schema_before);
}
