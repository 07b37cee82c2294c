//! An export is what its name says, and says what it leaves out.

use std::fs;

use serde_json::{Map, Value};

use crate::support::sandbox::Sandbox;

const WITH_SPECTRA: &str = "search --size 3 --mode spectrum --spectra --name job";

#[test]
fn a_json_file_is_one_list_of_the_objects_in_the_json_lines() {
    let sandbox = Sandbox::new();
    sandbox.text(WITH_SPECTRA);
    for content in ["", "--histograms", "--spectra"] {
        let lines = sandbox.text(&format!("export job {content} --json"));
        let objects: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(objects.len() > 1, "{content}");
        for flags in ["", "--json"] {
            sandbox.text(&format!("export job {content} {flags} --output list.json"));
            let text = fs::read_to_string(sandbox.path("list.json")).unwrap();
            assert_eq!(serde_json::from_str::<Vec<Value>>(&text).unwrap(), objects, "{content} {flags}");
        }
    }
    sandbox.run("export job --histograms --output counts.xlsx").expect(0, "no format has the extension .xlsx");
}

#[test]
fn the_table_of_spectra_is_exported_and_the_histograms_point_to_it() {
    let sandbox = Sandbox::new();
    let report = sandbox.json(WITH_SPECTRA);
    let mut table = Map::new();
    for row in sandbox.json("export job --spectra --format json").as_array().unwrap() {
        table.insert(row["spectrum"].as_str().unwrap().to_owned(), row["count"].clone());
    }
    assert_eq!(Value::Object(table), report["spectra"]);
    assert!(sandbox.text("export job --spectra").lines().any(|line| line == "81: 10944"));
    sandbox.run("export job --histograms").expect(0, "--spectra exports it");

    sandbox.text("search --size 2 --mode spectrum --name without");
    sandbox.run("export without --spectra").expect(2, "has no table of spectra");
}

#[test]
fn an_export_says_which_boards_it_holds() {
    let sandbox = Sandbox::new();
    let cases = [
        ("--keep all", "76 boards, one of each class found"),
        ("--keep 10", "10 boards, one of each of the earliest classes, out of 76 found"),
        ("--keep 10 --no-symmetry", "the earliest 10 boards of the 10,944 found"),
    ];
    for (index, (flags, words)) in cases.into_iter().enumerate() {
        let report = sandbox.text(&format!("search --size 3 {flags} --name job-{index}"));
        assert!(report.contains(words), "{report}");
        sandbox.run(&format!("export job-{index}")).expect(0, words);
    }
}
