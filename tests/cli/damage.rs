//! A damaged ledger gives the right answer or none.

use std::fs;

use rusqlite::Connection;

use crate::support::report::outcome;
use crate::support::sandbox::Sandbox;

const LEDGER: &str = "ledger.sqlite";
const WRITE_AHEAD_LOG: &str = "ledger.sqlite-wal";
const BLOCK_BYTES: usize = 4096;

#[test]
fn edited_totals_and_boards_are_noticed() {
    // With many threads, the first lease would take the whole run, and there would be only one stored result.
    let search = "search --size 3 --mode spectrum --name job --threads 1";
    // A record is a protobuf message, so the bytes 18 01 after it set its field 3 to 1, and 10 05 its field 2 to 5.
    let edits = [
        ("UPDATE stretches SET record = unhex(hex(record) || '1801')", "status job"),
        ("UPDATE stretches SET start = x'0101'", search),
        ("DELETE FROM stretches", search),
        ("UPDATE runs SET record = unhex(hex(record) || '1005')", "status job"),
        ("UPDATE results SET record = zeroblob(length(record)) WHERE kept > 0", "export job"),
        ("DELETE FROM results WHERE rowid = (SELECT max(rowid) FROM results WHERE kept > 0)", "export job"),
        ("DELETE FROM results WHERE rowid = 2", "verify job"),
    ];
    for (sql, command) in edits {
        let sandbox = Sandbox::new();
        sandbox.text(search);
        let ledger = Connection::open(sandbox.path("coinperm-state").join(LEDGER)).unwrap();
        ledger.execute_batch(sql).unwrap();
        drop(ledger);
        sandbox.run(command).expect(1, "damaged");
    }
}

/// Each column that bears on a report is changed in one row, to a value that it could have had.
#[test]
fn no_stored_field_can_change_unnoticed() {
    let search = "search --size 3 --name job --threads 1 --keep 20 --audit 0.5";
    let in_one_result = |change: &str| {
        format!("UPDATE results SET {change} WHERE start = (SELECT min(start) FROM results WHERE kept > 0)")
    };
    let edits = [
        in_one_result("run = 2"),
        in_one_result("worker = 'another'"),
        in_one_result("kept = 0"),
        in_one_result("kept = kept + 1"),
        in_one_result("lot = (lot + 1) % 1000"),
        in_one_result("audit = 3 - audit"),
        in_one_result("auditor = 'another'"),
        in_one_result("second_digest = x'00'"),
        in_one_result("audit_record = x'2801'"),
        in_one_result("record = unhex(hex(record) || '3801')"),
        "INSERT INTO shut_out VALUES ('another', 'a reason')".to_owned(),
    ];
    let sandbox = Sandbox::new();
    let clean = sandbox.json(search);
    let clean_boards = sandbox.text("export job");
    for (index, sql) in edits.iter().enumerate() {
        let folder = format!("edited-{index}");
        fs::create_dir(sandbox.path(&folder)).unwrap();
        fs::copy(sandbox.path("coinperm-state").join(LEDGER), sandbox.path(&folder).join(LEDGER)).unwrap();
        let ledger = Connection::open(sandbox.path(&folder).join(LEDGER)).unwrap();
        assert_eq!(ledger.execute(sql, []).unwrap(), 1, "{sql}");
        drop(ledger);

        sandbox.run(&format!("verify job --sample 0 --state {folder}")).expect(1, "damaged");
        let export = sandbox.run(&format!("export job --state {folder}"));
        assert!(export.code == Some(1) || export.output == clean_boards, "{sql}");
        sandbox.text(&format!("merge --salvage {folder} --state rescued-{index}"));
        let finished = sandbox.json(&format!("{search} --state rescued-{index}"));
        assert_eq!(finished["perfect"], clean["perfect"], "{sql}");
    }
}

#[test]
fn a_forged_mark_does_not_pass_for_an_audit() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --name job --keep 0");
    let ledger = Connection::open(sandbox.path("coinperm-state").join(LEDGER)).unwrap();
    ledger.execute_batch("UPDATE results SET audit = 3, auditor = 'another'").unwrap();
    drop(ledger);
    sandbox.run("search --size 3 --name job --keep 0 --audit 1").expect(1, "damaged");
}

/// Stores a third of `run` in the ledger, and another in its write-ahead log, where a killed coordinator leaves it.
fn store_two_thirds(sandbox: &Sandbox, run: &str) {
    sandbox.text(&format!("search {run} --part 0/3"));
    let coordinator = sandbox.start_coordinator("");
    sandbox.text(&format!("submit {run} --part 1/3 {}", coordinator.flag));
    sandbox.text(&format!("worker {} --exit-when-idle", coordinator.flag));
    coordinator.process.kill();
}

/// Copies the state folder, with zeros in the block of `file` that begins at `offset`. Gives the copy's name.
fn copy_with_zeroed_block(sandbox: &Sandbox, file: &str, offset: usize) -> String {
    let name = format!("{file}-{offset}");
    let copy = sandbox.path(&name);
    fs::create_dir(&copy).unwrap();
    for stored_file in [LEDGER, WRITE_AHEAD_LOG] {
        let mut bytes = fs::read(sandbox.path("coinperm-state").join(stored_file)).unwrap();
        if stored_file == file {
            let end = bytes.len().min(offset + BLOCK_BYTES);
            bytes[offset..end].fill(0);
        }
        fs::write(copy.join(stored_file), bytes).unwrap();
    }
    name
}

#[test]
fn a_zeroed_block_anywhere_is_survived_or_refused() {
    let run = "--template 20010/33220/30223/...../..... --mode spectrum --name job";
    let sandbox = Sandbox::new();
    let clean = sandbox.json(&format!("search {run} --state clean"));
    store_two_thirds(&sandbox, run);

    let mut survived = 0;
    let mut refused = 0;
    // The log's blocks are many and alike, so only every fifth is tried.
    for (file, step_bytes) in [(LEDGER, BLOCK_BYTES), (WRITE_AHEAD_LOG, 5 * BLOCK_BYTES)] {
        let file_bytes = fs::read(sandbox.path("coinperm-state").join(file)).unwrap().len();
        for offset in (0..file_bytes).step_by(step_bytes) {
            let folder = copy_with_zeroed_block(&sandbox, file, offset);
            let exit = sandbox.run(&format!("search {run} --state {folder} --json"));
            if exit.code == Some(0) {
                assert_eq!(outcome(&exit.json()), outcome(&clean), "{folder}");
                survived += 1;
            } else {
                assert_eq!(exit.expect(1, "damaged").output, "", "{folder}");
                refused += 1;
            }
        }
    }
    assert!(survived > 0);
    assert!(refused > 0);
}
