//! The runs and tables in `results/`. Each report has an archive beside it, from which a reader can check it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::fixtures::read_json;
use crate::support::report::outcome;
use crate::support::sandbox::Sandbox;

/// The fields of a report that say what was searched.
const SUBJECT_FIELDS: [&str; 7] = ["name", "size", "symbols", "template", "rule", "mode", "seed"];

fn results() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("results")
}

fn published(extension: &str) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(results()).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|own| own == extension) {
            paths.push(path);
        }
    }
    assert!(!paths.is_empty(), "results/ has no .{extension} file");
    paths
}

#[test]
fn every_report_is_exact_and_has_an_archive() {
    for path in published("json") {
        assert_eq!(read_json(&path)["status"], "complete", "{}", path.display());
        assert!(path.with_extension("coinperm").exists(), "{} has no archive", path.display());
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
        assert_eq!(archived["matches"], report["matches"], "{run}");
        // The histograms are too long for `assert_eq!` to print.
        assert!(outcome(&archived) == outcome(&report), "the counts of {run} differ from its report's");
    }
}

#[test]
fn the_plot_of_the_histograms_is_what_the_command_draws() {
    let sandbox = Sandbox::new();
    let archive = results().join("5x5-0123-spectrum.coinperm");
    sandbox.text(&format!("export 5x5-0123-spectrum --state '{}' --histograms --output plot.svg", archive.display()));
    let drawn = fs::read(sandbox.path("plot.svg")).unwrap();
    // The pictures are too long for `assert_eq!` to print.
    assert!(drawn == fs::read(archive.with_extension("svg")).unwrap(), "results/README.md tells how to draw it again");
}

#[test]
fn the_table_at_size_3_is_what_the_command_writes() {
    let sandbox = Sandbox::new();
    for (file, format) in [("3x3-classes.txt", "text"), ("3x3-classes.csv", "csv")] {
        let written = sandbox.text(&format!("table --sizes 3 --symbols all --time-limit 1h --format {format}"));
        assert_eq!(fs::read_to_string(results().join(file)).unwrap(), written);
    }
}

#[test]
fn every_count_in_a_table_that_took_a_long_search_has_its_report() {
    for path in published("csv") {
        for row in fs::read_to_string(&path).unwrap().lines().skip(1) {
            let fields: Vec<&str> = row.split(',').collect();
            let (size, symbols, perfect) = (fields[0], fields[1], fields[2]);
            if !matches!(size, "1" | "3") && !matches!(perfect, "" | "0") {
                let report = read_json(&results().join(format!("{size}x{size}-{symbols}-perfect.json")));
                assert_eq!(report["perfect"], perfect, "{row} in {}", path.display());
            }
        }
    }
}

#[test]
fn every_estimate_in_a_table_is_that_of_its_archive() {
    let sandbox = Sandbox::new();
    let mut estimate_count = 0;
    for path in published("csv") {
        for row in fs::read_to_string(&path).unwrap().lines().skip(1) {
            let fields: Vec<&str> = row.split(',').collect();
            if fields[3].is_empty() {
                continue;
            }
            let [estimate, low, high] = [3, 4, 5].map(|column| fields[column].parse::<f64>().unwrap());
            let name = format!("{0}x{0}-{1}-estimate", fields[0], fields[1]);
            let archive = results().join(format!("estimates/{name}.coinperm"));
            let report = sandbox.json(&format!("status {name} --state '{}'", archive.display()));
            let archived = |field: &str| report["estimate"][field].as_f64().unwrap();
            // A table rounds the ends outward, and the estimate to within the half-width.
            assert!(low <= archived("low") && archived("high") <= high, "{row}");
            assert!(archived("low") <= estimate && estimate <= archived("high"), "{row}");
            estimate_count += 1;
        }
    }
    assert_eq!(estimate_count, fs::read_dir(results().join("estimates")).unwrap().count());
}

#[test]
fn the_page_of_records_has_the_figures_of_its_reports() {
    let page = fs::read_to_string(results().join("records.md")).unwrap().replace(',', "");
    let five_cycles = read_json(&results().join("5x5-012-five-cycles.json"));
    let [boards, classes] = ["matches", "matching_classes"].map(|field| five_cycles[field].as_str().unwrap());
    assert!(page.contains(&format!("exactly {boards} in {classes} classes")));
    // These two runs have different numberings.
    assert!(five_cycles["histograms"] == read_json(&results().join("5x5-012-spectrum.json"))["histograms"]);

    let simultaneous = read_json(&results().join("4x4-0123-simultaneous.json"));
    assert!(page.contains(&format!("| 4×4 | `0123` | simultaneous | {} |", simultaneous["extremes"]["longest_cycle"])));

    let spectrum = read_json(&results().join("5x5-0123-spectrum.json"));
    let longest_cycles = spectrum["histograms"]["longest_cycle"].as_object().unwrap().keys();
    let shortest = longest_cycles.map(|length| length.parse::<u32>().unwrap()).min().unwrap();
    let most_cycles = spectrum["extremes"]["most_cycles"].to_string();
    let mut rows = board_rows("records.md");
    rows.retain(|row| row[..3] == ["5×5", "0123", "sequential"]);
    assert!(rows.iter().any(|row| row[3] == shortest.to_string()));
    assert!(rows.iter().any(|row| row[4] == most_cycles));
}

/// The cells of each row of a page's tables that is about a board. Such a row begins with a size and some symbols.
fn board_rows(page: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(results().join(page)).unwrap();
    let mut rows = Vec::new();
    for line in text.lines().filter(|line| line.starts_with('|') && line.contains('×')) {
        let cells = line.split('|').skip(1);
        rows.push(cells.map(|cell| cell.trim_matches([' ', '`', '*']).to_owned()).collect());
    }
    assert!(!rows.is_empty());
    rows
}

#[track_caller]
fn assert_size_and_symbols(board: &str, size: &str, symbols: &str) {
    assert_eq!(size, format!("{0}×{0}", board.split('/').count()), "{board}");
    assert!(board.chars().all(|digit| digit == '/' || symbols.contains(digit)), "{board}");
}

#[test]
fn every_record_board_has_its_cycles() {
    let sandbox = Sandbox::new();
    for row in board_rows("records.md") {
        let [size, symbols, rule, longest, cycle_count, board] = &row[..6] else { unreachable!() };
        let checked = sandbox.json(&format!("check {board} --rule {rule}"));
        let cycles = checked["cycles"].as_array().unwrap();
        assert_eq!(cycles.last().unwrap().to_string(), *longest, "{row:?}");
        assert_eq!(cycles.len().to_string(), *cycle_count, "{row:?}");
        assert_size_and_symbols(board, size, symbols);
    }
}

#[test]
fn every_published_maze_has_its_length() {
    let sandbox = Sandbox::new();
    for row in board_rows("mazes.md") {
        let [size, symbols, solutions, moves, board] = &row[..5] else { unreachable!() };
        let maze = sandbox.json(&format!("maze {board}"));
        assert_eq!(maze["shortest"].to_string(), *moves, "{row:?}");
        assert_eq!(maze["solutions"], *solutions, "{row:?}");
        assert_size_and_symbols(board, size, symbols);
    }
}
