//! Parts with no coordinator between them.

use std::fs;

use rusqlite::Connection;
use serde_json::json;

use crate::support::fake_worker::{FakeWorker, result_skipping};
use crate::support::fixtures::fixture;
use crate::support::report::outcome;
use crate::support::sandbox::Sandbox;

const RUN: &str = "--size 3 --symbols 01234 --mode spectrum --keep 700";
const NAME: &str = "3x3-01234-spectrum-keep700";

/// Searches each part in a state folder of its own: `1/3` in `1of3`.
fn sandbox_with_parts(parts: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for part in parts {
        let folder = part.replace('/', "of");
        // With many threads, the first lease would take a whole part, and there would be only one stored result.
        sandbox.text(&format!("search {RUN} --part {part} --state {folder} --threads 1"));
    }
    sandbox
}

#[test]
fn parts_merge_in_any_order_and_repeats_and_overlaps_count_once() {
    let sandbox = sandbox_with_parts(&["0/3", "1/3", "2/3", "1/2", "2/7"]);
    let whole = sandbox.json(&format!("search {RUN} --state clean"));
    let orders = ["0of3 1of3 2of3", "2of3 2of3 0of3 1of3", "2of7 1of2 0of3 1of3", "1of3 2of7 1of2 0of3"];
    for (index, folders) in orders.into_iter().enumerate() {
        let target = format!("--state merged-{index}");
        let merged = sandbox.json(&format!("merge {folders} {target}"));
        assert_eq!(outcome(&merged), outcome(&whole), "{folders}");
        sandbox.assert_clean_export(NAME, &target);
        assert_eq!(sandbox.json(&format!("verify {NAME} --sample all {target}"))["ok"], true);
    }

    let merged_into_a_source = sandbox.json("merge 0of3 1of3 2of3 merged-0 --state 0of3");
    assert_eq!(outcome(&merged_into_a_source), outcome(&whole));
}

#[test]
fn gaps_are_named_and_a_search_fills_them() {
    let sandbox = sandbox_with_parts(&["0/5", "3/5"]);
    let merged = sandbox.json("merge 0of5 3of5");
    assert_eq!(merged["status"], "stopped");
    assert_eq!(merged["gaps"], json!(["125..375", "500..625"]));

    let filled = sandbox.json(&format!("search {RUN}"));
    sandbox.assert_clean_outcome(&filled, RUN);
    sandbox.assert_clean_export(NAME, "");
}

#[test]
fn a_report_says_how_much_of_its_part_is_done() {
    let sandbox = Sandbox::new();
    let search = "search --size 3 --symbols 01234 --keep all --name job";
    let report = sandbox.text(&format!("{search} --part 3/5"));
    assert!(report.contains("; 100% of it is done"), "{report}");
    // It has a board already, so it stops at once. Of the shards 312..625, it has 375..500.
    let report = sandbox.text(&format!("{search} --part 1/2 --stop-after 1"));
    assert!(report.contains("; 39.9% of it is done"), "{report}");
    let list = sandbox.text("status");
    assert!(list.contains("20.0% (39.9% of part 1/2)"), "{list}");
}

#[test]
fn a_part_with_a_pending_audit_does_not_look_finished() {
    let sandbox = Sandbox::new();
    let part = "--size 3 --part 0/2 --name job";
    sandbox.text(&format!("search {part}"));
    let coordinator = sandbox.start_coordinator("");
    sandbox.text(&format!("submit {part} --audit 1 {}", coordinator.flag));
    let report = sandbox.text("status job");
    assert!(report.contains("; 100% of it is done, but for "), "{report}");
    let list = sandbox.text("status");
    assert!(list.contains("(100% of part 0/2, but for "), "{list}");

    coordinator.process.kill();
    let report = sandbox.text(&format!("search {part}"));
    assert!(report.contains("; 100% of it is done\n"), "{report}");
}

#[test]
fn a_search_of_a_part_logs_how_much_of_the_part_is_done() {
    let sandbox = Sandbox::new();
    let search = sandbox.spawn("search --size 7 --part 1/4 --threads 1");
    search.wait_for_log("% of its part, ");
}

fn damage_second_result(sandbox: &Sandbox, folder: &str) {
    let ledger = Connection::open(sandbox.path(folder).join("ledger.sqlite")).unwrap();
    let damaged_rows = ledger.execute("UPDATE results SET checksum = 0 WHERE rowid = 2", []).unwrap();
    assert_eq!(damaged_rows, 1);
}

fn read_ledgers(sandbox: &Sandbox, folders: &[&str]) -> Vec<Vec<u8>> {
    let mut ledgers = Vec::new();
    for folder in folders {
        ledgers.push(fs::read(sandbox.path(folder).join("ledger.sqlite")).unwrap());
    }
    ledgers
}

#[test]
fn a_failed_merge_leaves_every_folder_as_it_was() {
    let sandbox = sandbox_with_parts(&["0/3", "1/3", "2/3"]);
    sandbox.text(&format!("search {RUN} --part 2/3 --seed 9 --state reseeded"));
    sandbox.text(&format!("search {RUN} --part 2/3 --seed 9 --name {NAME} --state renamed"));
    damage_second_result(&sandbox, "2of3");
    let folders = ["0of3", "1of3", "2of3", "reseeded"];
    let before = read_ledgers(&sandbox, &folders);

    let cases = [
        ("reseeded", 2, "--seed"),
        ("renamed", 2, "--seed"),
        ("absent", 2, "not a state folder"),
        ("2of3", 1, "checksum"),
    ];
    for (bad_folder, exit_code, words) in cases {
        sandbox.run(&format!("merge 1of3 {bad_folder} --state 0of3")).expect(exit_code, words);
        sandbox.run(&format!("merge 1of3 {bad_folder} --state new")).expect(exit_code, words);
        assert!(read_ledgers(&sandbox, &folders) == before, "{bad_folder}");
        assert!(!sandbox.path("new").exists(), "{bad_folder}");
    }
}

#[test]
fn salvage_leaves_a_gap_for_a_damaged_result_and_a_search_fills_it() {
    let sandbox = sandbox_with_parts(&["0/3", "1/3", "2/3"]);
    damage_second_result(&sandbox, "2of3");
    let salvaged = sandbox.run("merge 0of3 1of3 2of3 --salvage --json").expect(0, "skipped a range").json();
    assert_eq!(salvaged["gap_count"], 1);

    let filled = sandbox.json(&format!("search {RUN}"));
    sandbox.assert_clean_outcome(&filled, RUN);
}

const PLAIN_RUN: &str = "--size 3 --no-symmetry --keep 0 --name job";

/// Searches shards 128..256 in the folder `wrong`. Its first result leaves out two shards, which breaks no law.
fn store_wrong_second_half(sandbox: &Sandbox) {
    let coordinator = sandbox.start_coordinator("--state wrong");
    sandbox.text(&format!("submit {PLAIN_RUN} --part 1/2 --audit 0 {}", coordinator.flag));
    let liar = FakeWorker::new(&coordinator.address, "liar");
    liar.hand_in(vec![result_skipping(&liar.lease(), 2)]).unwrap();
    sandbox.text(&format!("worker {} --exit-when-idle", coordinator.flag));
    coordinator.process.kill();
}

#[test]
fn folders_that_disagree_are_refused_however_their_ranges_are_cut() {
    let sandbox = Sandbox::new();
    store_wrong_second_half(&sandbox);
    for (folder, part) in [("whole", "0/1"), ("third", "1/3"), ("sliver", "70/128")] {
        sandbox.text(&format!("search {PLAIN_RUN} --part {part} --state {folder} --threads 2"));
        for folders in [format!("wrong {folder}"), format!("{folder} wrong")] {
            let refusal = sandbox.run(&format!("merge {folders} --state new")).expect(2, "the folders disagree");
            assert!(!sandbox.path("new").exists(), "{folders}");

            let (_, advice) = refusal.log.split_once('`').unwrap();
            let (command, _) = advice.split_once(" --state FOLDER").unwrap();
            sandbox.run(&format!("{command} --state wrong")).expect(1, "not what this machine computes");
            sandbox.text(&format!("{command} --state {folder}"));
        }
    }
}

#[test]
fn a_full_audit_covers_what_is_merged_in() {
    let sandbox = Sandbox::new();
    store_wrong_second_half(&sandbox);
    sandbox.text(&format!("search {PLAIN_RUN} --part 0/2 --audit 1"));
    let merged = sandbox.json("merge wrong");
    assert_eq!(merged["gap_count"], 0);
    assert_eq!(merged["status"], "stopped");

    let audited = sandbox.json(&format!("search {PLAIN_RUN} --audit 1"));
    assert_eq!(audited["perfect"], "10944");
    assert_eq!(audited["shut_out"], json!(["liar"]));
}

#[test]
fn a_merge_keeps_a_runs_state_and_limits() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --name cancelled --part 0/2 --priority 3");
    sandbox.text("cancel cancelled");
    sandbox.text("search --size 3 --name part --part 1/4");
    sandbox.text("search --size 7 --name enough --stop-after 1");
    let original = sandbox.json("status");
    for _ in 0..2 {
        sandbox.text("merge coinperm-state --state copy");
        assert_eq!(sandbox.json("status --state copy"), original);
    }
}

/// The folder `disputed` has a result that is too low, and an audit that contradicts it. In `settled`, that is over.
fn store_dispute(sandbox: &Sandbox) {
    fs::create_dir(sandbox.path("disputed")).unwrap();
    let ledger = fs::read(fixture("state-format-1/dispute.sqlite")).unwrap();
    fs::write(sandbox.path("disputed/ledger.sqlite"), ledger).unwrap();
    sandbox.text("merge disputed --state settled");
    sandbox.text(&format!("search {PLAIN_RUN} --state settled"));
}

#[test]
fn a_dispute_or_a_wanted_audit_is_not_lost_to_a_folder_that_is_named_first() {
    let sandbox = Sandbox::new();
    store_dispute(&sandbox);
    fs::create_dir(sandbox.path("earlier")).unwrap();
    let ledger = fs::read(fixture("state-format-1/before-dispute.sqlite")).unwrap();
    fs::write(sandbox.path("earlier/ledger.sqlite"), ledger).unwrap();
    assert_eq!(sandbox.json("status job --state earlier")["status"], "complete");

    assert_eq!(sandbox.json("merge earlier disputed --state one")["audits_pending"], 1);
    assert_eq!(sandbox.json(&format!("search {PLAIN_RUN} --audit 0 --state one"))["perfect"], "10944");

    sandbox.text("merge earlier --state wanted");
    let coordinator = sandbox.start_coordinator("--state wanted");
    sandbox.text(&format!("submit {PLAIN_RUN} --audit 1 {}", coordinator.flag));
    assert_ne!(sandbox.json("merge earlier wanted --state other")["audits_pending"], 0);
}

#[test]
fn a_worker_that_is_shut_out_elsewhere_costs_no_run_that_is_not_merged() {
    let sandbox = Sandbox::new();
    store_dispute(&sandbox);
    let mine = sandbox.json("search --size 3 --name mine --id liar");
    sandbox.run("merge settled").expect(2, "one of that name computed some of mine");
    assert_eq!(sandbox.json("status mine"), mine);
}
