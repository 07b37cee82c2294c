//! Answers that an independent program computed, on every kernel.

use std::fs;

use coinperm_core::Kernel;
use serde_json::Value;

use crate::sandbox::{Sandbox, fixture};

fn assert_reproduced(expected: &Value, flags: &str) {
    let template = expected["template"].as_str().map(|template| format!("--template {template}")).unwrap_or_default();
    let run = format!(
        "search --size {} --symbols {} --rule {} {template} {flags}",
        expected["size"], expected["symbols"], expected["rule"]
    );
    let report = Sandbox::new().json(&run);
    assert_eq!((&report["status"], &report["covered"]), (&"complete".into(), &expected["space"]), "{run}");
    assert_eq!(report["perfect"], expected["perfect"], "{run}");
    assert_eq!(
        report["histograms"],
        if flags.contains("spectrum") { expected["histograms"].clone() } else { Value::Null },
        "{run}"
    );
    if flags.contains("--spectra") {
        assert_eq!(report["distinct_spectra"], expected["distinct_spectra"], "{run}");
        assert_eq!(report["spectra"].as_object().unwrap().len(), expected["distinct_spectra"], "{run}");
    }
}

#[test]
fn every_expected_file_is_reproduced_on_every_kernel() {
    let files: Vec<_> = fs::read_dir(fixture("expected")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 9);
    for path in files {
        let expected: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        let is_small = expected["space"].as_str().unwrap().len() <= 6 && expected["template"].is_null();
        for kernel in Kernel::available() {
            for symmetry in ["", "--no-symmetry"].into_iter().take(if is_small { 2 } else { 1 }) {
                assert_reproduced(&expected, &format!("--kernel {kernel} {symmetry}"));
                assert_reproduced(&expected, &format!("--kernel {kernel} {symmetry} --mode spectrum"));
            }
        }
        if !expected["distinct_spectra"].is_null() {
            assert_reproduced(&expected, "--mode spectrum --spectra");
        }
    }
}

#[test]
fn the_notebooks_boards_have_their_spectra() {
    let boards: Value = serde_json::from_slice(&fs::read(fixture("notebook-boards.json")).unwrap()).unwrap();
    for (name, expected) in boards.as_object().unwrap() {
        let board = coinperm_core::notebook::board(name).map_or(expected["board"].as_str().unwrap(), |_| name);
        for rule in ["sequential", "simultaneous"] {
            let checked = Sandbox::new().json(&format!("check {board} --rule {rule}"));
            assert_eq!((&checked["board"], &checked["cycles"]), (&expected["board"], &expected[rule]));
        }
    }
}

#[test]
fn reproduce_finds_an_image_of_the_record() {
    let sandbox = Sandbox::new();
    let found = sandbox.json("reproduce")["found"].clone();
    assert_eq!(sandbox.json(&format!("check {found}"))["canonical"], sandbox.json("check Cycle625")["canonical"]);
}

#[test]
fn the_table_of_spectra_is_null_past_its_cap_and_the_histograms_stay_exact() {
    let (sandbox, run) = (Sandbox::new(), "search --template 20010/33220/30223/0..../..... --mode spectrum");
    let (capped, plain) = (sandbox.json(&format!("{run} --spectra")), sandbox.json(run));
    assert!(capped["spectra"].is_null() && capped["distinct_spectra"].is_null());
    assert_eq!(capped["histograms"], plain["histograms"]);
}

#[test]
fn theorems_settle_spaces_of_any_size_exactly() {
    for (flags, base, cells, words) in [
        ("--size 4", 4_u8, 16, "even size"),
        ("--size 8", 4, 64, "even size"),
        ("--size 11 --symbols 02", 2, 121, "two symbols"),
        ("--template 01./.../... --symbols 0", 1, 7, "two symbols"),
        ("--size 11 --symbols 01234567 --rule simultaneous", 8, 121, "simultaneous"),
    ] {
        let report = Sandbox::new().json(&format!("search {flags}"));
        assert_eq!(report["covered"], num_bigint::BigUint::from(base).pow(cells).to_string());
        assert_eq!((&report["status"], &report["perfect"]), (&"complete".into(), &"0".into()));
        assert!(report["reason"].as_str().unwrap().contains(words));
    }
    assert_eq!(Sandbox::new().json("search --size 1")["perfect"], "4");
    assert_ne!(Sandbox::new().json("search --template .../.../.2. --symbols 01")["perfect"], "0");
}
