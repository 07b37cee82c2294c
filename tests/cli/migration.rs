//! Folders of each format. The fixtures are never made again.

use std::fs;

use rusqlite::Connection;
use serde_json::Value;

use crate::support::fixtures::fixture;
use crate::support::sandbox::Sandbox;

/// Every result of this run of the fixture has passed an audit.
const AUDITED_RUN: &str = "3x3-01234-perfect-seed7-keep500";
/// Any command that owns the folder migrates it. This one changes no run.
const OWNING_COMMAND: &str = "resume 3x3-01234-perfect-seed7-keep500";

fn copy_ledger(sandbox: &Sandbox, ledger: &str, folder: &str) {
    fs::create_dir(sandbox.path(folder)).unwrap();
    let bytes = fs::read(fixture(ledger)).unwrap();
    fs::write(sandbox.path(folder).join("ledger.sqlite"), bytes).unwrap();
}

fn copy_fixture(sandbox: &Sandbox, folder: &str) {
    copy_ledger(sandbox, "state-format-1/ledger.sqlite", folder);
}

fn open(sandbox: &Sandbox, folder: &str) -> Connection {
    Connection::open(sandbox.path(folder).join("ledger.sqlite")).unwrap()
}

fn format(sandbox: &Sandbox, folder: &str) -> u32 {
    open(sandbox, folder).query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap()
}

/// Each table's and index's columns.
fn layout(sandbox: &Sandbox, folder: &str) -> String {
    let sql = "SELECT group_concat(line, '; ' ORDER BY line) FROM (
        SELECT concat_ws(' ', s.name, c.cid, c.name, c.type, c.dflt_value) AS line
            FROM sqlite_schema s, pragma_table_info(s.name) c
        UNION SELECT concat_ws(' ', s.name, c.seqno, c.name) FROM sqlite_schema s, pragma_index_info(s.name) c
    )";
    open(sandbox, folder).query_row(sql, [], |row| row.get(0)).unwrap()
}

fn all_of(sandbox: &Sandbox, folder: &str) -> [Value; 2] {
    let runs = sandbox.json(&format!("status --state {folder}"));
    [runs, sandbox.json(&format!("status {AUDITED_RUN} --shards --state {folder}"))]
}

/// Each run in it was stopped midway, so finishing it needs the same shard numbering.
fn finish_every_run(sandbox: &Sandbox, folder: &str) {
    copy_ledger(sandbox, &format!("{folder}/ledger.sqlite"), "coinperm-state");
    let runs = fs::read_to_string(fixture(&format!("{folder}/runs.txt"))).unwrap();
    for line in runs.lines() {
        if line.starts_with('#') {
            continue;
        }
        let (name, flags) = line.split_once(' ').unwrap();
        let stored = sandbox.json(&format!("status {name}"));
        assert_eq!(stored["status"], "stopped", "{name}");
        assert_ne!(stored["covered"], "0", "{name}");
        assert_eq!(sandbox.json(&format!("verify {name} --sample all"))["ok"], true, "{name}");

        if flags != "endless" {
            let finished = sandbox.json(&format!("search {flags}"));
            assert_eq!(finished["numbering"], 1, "{name}");
            sandbox.assert_clean_outcome(&finished, &format!("{flags} --numbering 1"));
            sandbox.assert_clean_export(name, "");
            assert_eq!(sandbox.json(&format!("status {name}"))["status"], "complete", "{name}");
        }
    }
}

#[test]
fn a_folder_of_format_1_is_finished_with_the_right_totals() {
    finish_every_run(&Sandbox::new(), "state-format-1");
}

#[test]
fn a_folder_of_format_2_is_finished_with_the_right_totals() {
    let sandbox = Sandbox::new();
    finish_every_run(&sandbox, "state-format-2");
    // It also has the run of `dispute.sqlite`, with its dispute still open.
    let settled = sandbox.json("search --size 3 --no-symmetry --keep 0 --name job");
    assert_eq!(settled["perfect"], "10944");
    assert_eq!(settled["shut_out"][0], "liar");
}

#[test]
fn reading_leaves_format_1_and_owning_migrates_it_with_the_same_reports() {
    let sandbox = Sandbox::new();
    copy_fixture(&sandbox, "old");
    let before = all_of(&sandbox, "old");
    let verdict = sandbox.text(&format!("verify {AUDITED_RUN} --state old"));
    assert!(verdict.contains("format 1 has no checksum"), "{verdict}");
    sandbox.text("merge old --state new");
    let bytes = fs::read(sandbox.path("old/ledger.sqlite")).unwrap();
    assert!(bytes == fs::read(fixture("state-format-1/ledger.sqlite")).unwrap(), "a reader changed the folder");

    sandbox.text(&format!("{OWNING_COMMAND} --state old"));
    assert_eq!(format(&sandbox, "old"), 2);
    assert_eq!(all_of(&sandbox, "old"), before);
    assert_eq!(all_of(&sandbox, "new"), before);
    assert_eq!(layout(&sandbox, "old"), layout(&sandbox, "new"));
    assert!(!sandbox.text(&format!("verify {AUDITED_RUN} --state old")).contains("format 1"));
}

#[test]
fn format_1_is_credited_to_the_kernel_that_really_ran() {
    let sandbox = Sandbox::new();
    copy_fixture(&sandbox, "coinperm-state");
    for (name, kernel) in [("9x9-012-perfect", "scalar"), ("7x7-0123-perfect", "avx2")] {
        let provenance = &sandbox.json(&format!("status {name}"))["provenance"];
        assert_eq!(provenance[0]["kernel"], kernel);
        assert_eq!(provenance[0]["release"], Value::Null);
    }
}

#[test]
fn a_migration_that_is_killed_at_any_point_loses_nothing() {
    let sandbox = Sandbox::new();
    copy_fixture(&sandbox, "untouched");
    let before = all_of(&sandbox, "untouched");
    let mut formats_left = Vec::new();
    // The system kills a process that writes past this many blocks of a file.
    for blocks in [70, 100, 140, 200, 280, 400, 560, 4000] {
        let folder = format!("killed-{blocks}");
        copy_fixture(&sandbox, &folder);
        let limits = format!("ulimit -c 0; ulimit -f {blocks}");
        sandbox.shell(&format!("{limits}; exec \"$COINPERM\" {OWNING_COMMAND} --state {folder}")).wait();
        assert_eq!(all_of(&sandbox, &folder), before, "{folder}");
        let verdict = sandbox.text(&format!("verify {AUDITED_RUN} --sample 0 --state {folder}"));
        formats_left.push(if verdict.contains("format 1") { 1 } else { 2 });

        sandbox.text(&format!("{OWNING_COMMAND} --state {folder}"));
        assert_eq!(format(&sandbox, &folder), 2);
        assert_eq!(all_of(&sandbox, &folder), before, "{folder}");
    }
    assert!(formats_left.starts_with(&[1, 1]) && formats_left.ends_with(&[2]), "{formats_left:?}");
}

#[test]
fn a_migration_vouches_for_nothing_that_is_damaged() {
    let sandbox = Sandbox::new();
    copy_fixture(&sandbox, "coinperm-state");
    let edits = "UPDATE results SET audit = 3, auditor = 'forged' WHERE run = 1;
        UPDATE results SET record = unhex(hex(record) || '1005') WHERE rowid = (SELECT min(rowid) FROM results WHERE run = 3)";
    open(&sandbox, "coinperm-state").execute_batch(edits).unwrap();
    sandbox.run("verify 3x3-0123-spectrum-spectra").expect(1, "marks of its audits");

    sandbox.run(OWNING_COMMAND).expect(0, "all its results are to be audited");
    let forged = sandbox.json("status 3x3-0123-spectrum-spectra");
    assert_eq!(forged["audits_passed"], 0);
    assert_eq!(forged["audits_pending"], 3);
    sandbox.run("verify 3x3-012-spectrum-simultaneous").expect(1, "fails its checksum");
    assert_eq!(sandbox.json(&format!("verify {AUDITED_RUN}"))["ok"], true);
}

/// In the fixture `dispute`, a result that is too low has been contradicted by its auditor.
#[test]
fn a_dispute_of_format_1_survives_the_migration_even_if_its_mark_or_its_row_is_damaged() {
    let search = "search --size 3 --no-symmetry --keep 0 --name job --audit 0";
    let edits = [
        "SELECT 1",
        "UPDATE results SET audit = 0 WHERE audit = 2",
        "UPDATE results SET checksum = 0 WHERE audit = 2",
        "DELETE FROM results WHERE audit = 2",
    ];
    let sandbox = Sandbox::new();
    for (index, sql) in edits.into_iter().enumerate() {
        let folder = format!("old-{index}");
        copy_ledger(&sandbox, "state-format-1/dispute.sqlite", &folder);
        open(&sandbox, &folder).execute_batch(sql).unwrap();
        sandbox.text(&format!("merge --salvage {folder} --state rescued-{index}"));
        assert_eq!(sandbox.json(&format!("{search} --state rescued-{index}"))["perfect"], "10944", "{sql}");

        sandbox.text(&format!("search --size 1 --state {folder}"));
        assert_ne!(sandbox.json(&format!("status job --state {folder}"))["status"], "complete", "{sql}");
        let resumed = sandbox.run(&format!("{search} --state {folder} --json"));
        if index < 2 {
            assert_eq!(resumed.expect_success().json()["perfect"], "10944", "{sql}");
        } else {
            resumed.expect(1, "damaged");
        }
    }
}
