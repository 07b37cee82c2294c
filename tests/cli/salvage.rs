//! `merge --salvage`, on folders that SQLite itself cannot read whole.

use std::fs;

use rusqlite::Connection;
use serde_json::Value;

use crate::support::files::{assert_unchanged, contents, edit_ledger, finish_and_crash, run_names};
use crate::support::report::count;
use crate::support::sandbox::Sandbox;

/// Its boards fill many pages. With one thread there are several results.
const RUN: &str = "--template 20010/33220/3..../...../..... --keep all --name job";
const LEDGER: &str = "s/ledger.sqlite";
const PAGE_BYTES: usize = 4096;

fn searched() -> Sandbox {
    let sandbox = Sandbox::new();
    for part in 0..4 {
        sandbox.text(&format!("search {RUN} --part {part}/4 --threads 1 --state s"));
    }
    sandbox
}

/// Gives the report of what was salvaged from `s` into `target`.
#[track_caller]
fn salvage(sandbox: &Sandbox, target: &str) -> Value {
    let before = contents(&sandbox.path("s"));
    let report = sandbox.json(&format!("merge --salvage s --state {target}"));
    assert_unchanged(&sandbox.path("s"), &before);
    report
}

fn first_page_of(sandbox: &Sandbox, table: &str) -> usize {
    let ledger = Connection::open(sandbox.path(LEDGER)).unwrap();
    let sql = "SELECT rootpage FROM sqlite_schema WHERE name = ?";
    ledger.query_row(sql, [table], |row| row.get::<_, u32>(0)).unwrap() as usize
}

fn zero_page(sandbox: &Sandbox, page: usize) {
    let mut bytes = fs::read(sandbox.path(LEDGER)).unwrap();
    bytes[(page - 1) * PAGE_BYTES..][..PAGE_BYTES].fill(0);
    fs::write(sandbox.path(LEDGER), bytes).unwrap();
}

#[test]
fn a_ledger_that_was_cut_short_is_salvaged_and_finished() {
    let sandbox = searched();
    let bytes = fs::read(sandbox.path(LEDGER)).unwrap();
    fs::write(sandbox.path(LEDGER), &bytes[..bytes.len() - PAGE_BYTES - 100]).unwrap();
    sandbox.run("status job --state s").expect(1, "damaged");

    let salvaged = salvage(&sandbox, "new");
    assert!(count(&salvaged, "covered") < count(&salvaged, "space"));
    assert_ne!(salvaged["covered"], "0");
    let finished = sandbox.json(&format!("search {RUN} --state new"));
    sandbox.assert_clean_outcome(&finished, RUN);
    sandbox.assert_clean_export("job", "--state new");
}

#[test]
fn a_bad_page_that_holds_no_result_costs_none() {
    let sandbox = searched();
    let whole = sandbox.json("status job --state s");
    let bytes = fs::read(sandbox.path(LEDGER)).unwrap();
    let tables =
        ["results", "sqlite_autoindex_results_1", "sqlite_autoindex_runs_1", "stretches", "folder", "shut_out"];
    for table in tables {
        zero_page(&sandbox, first_page_of(&sandbox, table));
        let salvaged = salvage(&sandbox, table);
        assert_eq!(salvaged["status"], "complete", "{table}");
        assert_eq!(salvaged["perfect"], whole["perfect"], "{table}");
        fs::write(sandbox.path(LEDGER), &bytes).unwrap();
    }
}

#[test]
fn the_log_of_a_damaged_ledger_is_salvaged_too() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --name job --part 0/2 --state s");
    let bad_pages = ["requests", "commit_mark"].map(|table| first_page_of(&sandbox, table));
    finish_and_crash(&sandbox, "s", "--size 3 --name job");
    for page in bad_pages {
        zero_page(&sandbox, page);
    }
    assert_eq!(salvage(&sandbox, "new")["perfect"], "10944");
}

#[test]
fn a_damaged_run_or_folder_row_costs_no_other_run() {
    let edits = [
        "UPDATE runs SET checksum = 0 WHERE name = 'bad'",
        "UPDATE runs SET name = CAST(x'ff' AS TEXT) WHERE name = 'bad'",
        "DELETE FROM runs WHERE name = 'bad'; DELETE FROM folder",
    ];
    for sql in edits {
        let sandbox = Sandbox::new();
        sandbox.text("search --size 3 --symbols 012 --name bad --state s");
        sandbox.text("search --size 3 --name good --state s");
        edit_ledger(&sandbox, "s", sql);
        assert_eq!(salvage(&sandbox, "new")["perfect"], "10944", "{sql}");
        assert_eq!(run_names(&sandbox, "new"), ["good"]);
    }
}

#[test]
fn salvage_says_so_when_nothing_can_be_kept() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --name job --state s");
    let bytes = fs::read(sandbox.path(LEDGER)).unwrap();
    for page in [1, first_page_of(&sandbox, "runs")] {
        zero_page(&sandbox, page);
        sandbox.run("merge --salvage s --state new").expect(1, "only a copy can help");
        assert!(!sandbox.path("new").exists());
        fs::write(sandbox.path(LEDGER), &bytes).unwrap();
    }
}
