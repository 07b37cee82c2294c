//! The runs in `results/`. Each exact report has an archive beside it, from which a reader can check it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::fixtures::read_json;
use crate::support::report::outcome;
use crate::support::sandbox::Sandbox;

/// The fields of a report that say what was searched.
const SUBJECT_FIELDS: [&str; 7] = ["name", "size", "symbols", "template", "rule", "mode", "seed"];

fn published(extension: &str) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("results")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|own| own == extension) {
            paths.push(path);
        }
    }
    assert!(!paths.is_empty(), "results/ has no .{extension} file");
    paths
}

#[test]
fn every_exact_report_has_an_archive() {
    for path in published("json") {
        if read_json(&path)["status"] == "complete" {
            assert!(path.with_extension("coinperm").exists(), "{} has no archive", path.display());
        }
    }
}

#[test]
fn every_archive_balances_and_gives_the_counts_of_its_report() {
    let sandbox = Sandbox::new();
    for path in published("coinperm") {
        let report = read_json(&path.with_extension("json"));
        let run = format!("{} --state '{}'", report["name"].as_str().unwrap(), path.display());
        sandbox.text(&format!("verify {run} --sample 0"));

        let archived = sandbox.json(&format!("status {run}"));
        for field in SUBJECT_FIELDS {
            assert_eq!(archived[field], report[field], "{field} of {run}");
        }
        // The histograms are too long for `assert_eq!` to print.
        assert!(outcome(&archived) == outcome(&report), "the counts of {run} differ from its report's");
    }
}
