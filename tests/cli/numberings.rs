//! Runs of the two shard numberings, side by side.

use coinperm_core::Numbering;
use serde_json::json;

use crate::support::fake_worker::{FakeWorker, honest_result};
use crate::support::files::{assert_unchanged, contents};
use crate::support::report::{outcome, totals};
use crate::support::sandbox::Sandbox;

/// The numberings cut it into different shards.
const RUN: &str = "--template 20010/33220/30223/...../..... --mode spectrum --keep all";

#[test]
fn a_numbering_that_does_not_exist_is_refused() {
    let sandbox = Sandbox::new();
    let words = format!("numberings up to {}", Numbering::NEWEST);
    for numbering in ["0", "99", "new"] {
        sandbox.run(&format!("search --size 3 --numbering {numbering}")).expect(2, &words);
    }
    assert!(!sandbox.path("coinperm-state").exists());
}

#[test]
fn the_census_on_three_symbols_is_the_same_under_both_numberings() {
    let sandbox = Sandbox::new();
    for numbering in [1, 2] {
        let report =
            sandbox.json(&format!("search --size 5 --symbols 012 --numbering {numbering} --name by-{numbering}"));
        assert_eq!(report["numbering"], numbering);
        assert_eq!(report["status"], "complete");
        assert_eq!(report["perfect"], "1402211500");
        assert_eq!(report["perfect_classes"], "14022115");
    }
}

#[test]
fn without_symmetry_both_numberings_find_the_same_boards() {
    let sandbox = Sandbox::new();
    let boards_under = |numbering: u32| {
        sandbox.text(&format!("search {RUN} --name by-{numbering} --numbering {numbering}"));
        let exported = sandbox.text(&format!("export by-{numbering}"));
        let mut boards: Vec<String> = exported.lines().map(str::to_owned).collect();
        boards.sort();
        boards
    };
    let boards = boards_under(1);
    assert!(!boards.is_empty());
    assert_eq!(boards_under(2), boards);
}

#[test]
fn a_new_run_takes_the_newest_numbering_and_a_stored_one_keeps_its_own() {
    let sandbox = Sandbox::new();
    let newest = sandbox.json(&format!("search {RUN} --name new"));
    assert_eq!(newest["numbering"], Numbering::NEWEST.version());

    let part = sandbox.text(&format!("search {RUN} --name old --numbering 1 --part 0/2"));
    assert!(part.contains("0/2, by shard numbering 1"), "{part}");
    sandbox.run(&format!("search {RUN} --name old --numbering 2")).expect(2, "numbering, leave out --numbering");
    sandbox.run(&format!("search {RUN} --name old --seed 1")).expect(2, "with a different seed;");

    let resumed = sandbox.json(&format!("search {RUN} --name old"));
    assert_eq!(resumed["numbering"], 1);
    assert_eq!(totals(&resumed), totals(&newest));
    sandbox.assert_clean_outcome(&resumed, &format!("{RUN} --numbering 1"));
}

#[test]
fn an_archive_keeps_its_numbering_and_is_verified_under_it() {
    let sandbox = Sandbox::new();
    for numbering in [1, 2] {
        let name = format!("by-{numbering}");
        let report = sandbox.json(&format!("search {RUN} --name {name} --numbering {numbering} --part 1/3"));
        sandbox.text(&format!("archive {name} --output {name}.coinperm"));
        assert_eq!(sandbox.json(&format!("verify {name} --sample all --state {name}.coinperm"))["ok"], true);
        let restored = sandbox.json(&format!("merge {name}.coinperm --state {name}"));
        assert_eq!(restored["numbering"], numbering);
        assert_eq!(outcome(&restored), outcome(&report));
    }
}

#[test]
fn parts_of_two_numberings_are_not_merged_and_nothing_changes() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("search {RUN} --name job --part 0/2 --numbering 1 --state old"));
    sandbox.text(&format!("search {RUN} --name job --part 1/2 --state new"));
    sandbox.text("archive job --state new --output new.coinperm");
    let before = contents(&sandbox.path("old"));
    for sources in ["old new", "new old", "old new.coinperm", "new --state old", "--salvage new --state old"] {
        let refusal = sandbox.run(&format!("merge {sources}")).expect(2, "shard numbers mean different boards");
        refusal.expect(2, "search the part that has numbering 2 again, in a new --state, with --numbering 1");
    }
    assert_unchanged(&sandbox.path("old"), &before);
    assert!(!sandbox.path("coinperm-state").exists());

    sandbox.text(&format!("search {RUN} --name job --part 1/2 --numbering 1 --state again"));
    let merged = sandbox.json("merge old again");
    sandbox.assert_clean_outcome(&merged, &format!("{RUN} --numbering 1"));
}

#[test]
fn one_worker_searches_one_definition_under_both_numberings_in_turn() {
    let sandbox = Sandbox::new();
    let _coordinator = sandbox.start_coordinator("");
    for numbering in [1, 2] {
        sandbox.text(&format!("submit {RUN} --name by-{numbering} --numbering {numbering}"));
    }
    sandbox.text("worker --exit-when-idle --threads 1");
    for numbering in [1, 2] {
        let name = format!("by-{numbering}");
        let report = sandbox.json(&format!("status {name}"));
        sandbox.assert_clean_outcome(&report, &format!("{RUN} --name {name} --numbering {numbering}"));
        sandbox.assert_clean_export(&name, "");
    }
}

#[test]
fn a_result_counts_only_under_the_numbering_of_its_lease() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    let worker = FakeWorker::new(&coordinator.address, "worker");
    sandbox.text(&format!("submit {RUN} --name job"));
    let lease = worker.lease();
    assert_eq!(lease.numbering, Some(Numbering::NEWEST.version()));

    let mut result = honest_result(&lease);
    result.lease.as_mut().unwrap().numbering = None;
    assert!(worker.hand_in(vec![result]).unwrap()[0].contains("without the numbering"));
    assert_eq!(sandbox.json("status job")["covered"], "0");

    sandbox.text("delete job --yes");
    sandbox.text(&format!("submit {RUN} --name job --numbering 1"));
    assert!(worker.hand_in(vec![honest_result(&lease)]).unwrap()[0].contains("never gave it"));
    let report = sandbox.json("status job");
    assert_eq!(report["covered"], "0");
    assert_eq!(report["shut_out"], json!([]));
}
