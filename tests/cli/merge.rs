//! Parts with no coordinator between them.

use std::fs;

use crate::sandbox::{Sandbox, outcome};

const RUN: &str = "search --size 3 --symbols 01234 --mode spectrum --keep 700";
const NAME: &str = "3x3-01234-spectrum-keep700";

fn with_parts(parts: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    parts
        .iter()
        .for_each(|part| drop(sandbox.text(&format!("{RUN} --part {part} --state {}", part.replace('/', "of")))));
    sandbox
}

#[test]
fn parts_merge_in_any_order_and_repeats_and_overlaps_count_once() {
    let sandbox = with_parts(&["0/3", "1/3", "2/3", "1/2", "2/7"]);
    let whole = sandbox.json(RUN);
    for (target, folders) in
        ["0of3 1of3 2of3", "2of3 2of3 0of3 1of3", "2of7 1of2 0of3 1of3", "1of3 2of7 1of2 0of3"].iter().enumerate()
    {
        assert_eq!(outcome(&sandbox.json(&format!("merge {folders} --state {target}"))), outcome(&whole), "{folders}");
        assert_eq!(sandbox.text(&format!("export {NAME} --state {target}")), sandbox.text(&format!("export {NAME}")));
        assert_eq!(sandbox.json(&format!("verify {NAME} --sample all --state {target}"))["ok"], true);
    }
    assert_eq!(outcome(&sandbox.json("merge 0of3 1of3 2of3 0 --state 0of3")), outcome(&whole));
}

#[test]
fn gaps_are_named_and_a_search_fills_them() {
    let sandbox = with_parts(&["0/5", "3/5"]);
    let merged = sandbox.json("merge 0of5 3of5");
    assert_eq!((&merged["status"], &merged["gaps"]), (&"stopped".into(), &serde_json::json!(["125..375", "500..625"])));
    assert_eq!(outcome(&sandbox.json(RUN)), outcome(&sandbox.json(&format!("{RUN} --state clean"))));
    assert_eq!(sandbox.text(&format!("export {NAME}")), sandbox.text(&format!("export {NAME} --state clean")));
}

#[test]
fn a_failed_merge_leaves_every_folder_as_it_was() {
    let sandbox = with_parts(&["0/3", "1/3", "2/3"]);
    sandbox.text(&format!("{RUN} --part 2/3 --seed 9 --state reseeded"));
    sandbox.text(&format!("{RUN} --part 2/3 --seed 9 --name {NAME} --state renamed"));
    let damaged = rusqlite::Connection::open(sandbox.path("2of3/ledger.sqlite")).unwrap();
    damaged.execute("UPDATE results SET checksum = 0 WHERE rowid = 2", []).unwrap();
    drop(damaged);
    let ledgers = || {
        ["0of3", "1of3", "2of3", "reseeded"].map(|folder| fs::read(sandbox.path(folder).join("ledger.sqlite")).unwrap())
    };
    let before = ledgers();
    for (bad, code, words) in [
        ("reseeded", 2, "--seed"),
        ("renamed", 2, "--seed"),
        ("absent", 2, "not a state folder"),
        ("2of3", 1, "checksum"),
    ] {
        sandbox.run(&format!("merge 1of3 {bad} --state 0of3")).expect(code, words);
        sandbox.run(&format!("merge 1of3 {bad} --state new")).expect(code, words);
        assert!(ledgers() == before && !sandbox.path("new").exists(), "{bad}");
    }

    let rescued = sandbox.run("merge 0of3 1of3 2of3 --salvage --json").expect(0, "skipped a range").json();
    assert_eq!(rescued["gap_count"], 1);
    assert_eq!(outcome(&sandbox.json(RUN)), outcome(&sandbox.json(&format!("{RUN} --state clean"))));
}
