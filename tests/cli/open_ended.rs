//! Runs that cannot end.

use std::collections::HashSet;

use coinperm_core::BigUint;

use crate::support::report::{count, ranges};
use crate::support::sandbox::Sandbox;

#[test]
fn stop_after_prints_that_many_perfect_boards() {
    for flags in ["--size 7", "--size 9 --symbols 012"] {
        let sandbox = Sandbox::new();
        let report = sandbox.json(&format!("search {flags} --stop-after 7"));
        let boards = report["boards"].as_array().unwrap();
        assert_eq!(report["status"], "stopped");
        assert_eq!(boards.len(), 7);
        for board in boards {
            assert_eq!(sandbox.json(&format!("check {board}"))["perfect"], true);
        }
    }
}

#[test]
fn a_resumed_run_never_repeats_a_shard_and_comes_to_an_estimate() {
    let sandbox = Sandbox::new();
    let first = sandbox.json("search --size 7 --name job --stop-after 20");
    // Where `--stop-after` stops depends on the clock. A part ends at a fixed shard, so its estimate is always the same.
    // This one is the first 2²³ of the 2⁸⁶ shards, which hold over 1,000 perfect boards.
    let second = sandbox.json(&format!("search --size 7 --name job --part 0/{}", 1_u64 << 63));
    assert!(count(&second, "covered") > count(&first, "covered"));

    // The truth is about 1.17×10²².
    let estimate = &second["estimate"];
    let low = estimate["low"].as_f64().unwrap();
    let perfect = estimate["perfect"].as_f64().unwrap();
    let high = estimate["high"].as_f64().unwrap();
    assert!(3e21 < low, "{estimate}");
    assert!(low < perfect && perfect < high, "{estimate}");
    assert!(high < 3e22, "{estimate}");

    let exported = sandbox.text("export job");
    let distinct_boards: HashSet<&str> = exported.lines().collect();
    assert_eq!(distinct_boards.len(), 1000);
    assert_eq!(sandbox.json("verify job")["ok"], true);
}

#[test]
fn the_largest_space_passes_exactly_through_the_network_and_the_ledger() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    let remote = &coordinator.flag;
    let _worker = sandbox.spawn(&format!("worker {remote} --threads 1"));
    let submit = format!("submit --size 11 --symbols 01234567 --part 2/3 --name job {remote}");
    sandbox.text(&submit);
    // The cost of the rest is given only once the run has had enough CPU time.
    sandbox.wait_for_status("job", |report| !report["cpu_seconds_left"].is_null());

    let report = sandbox.json(&format!("{submit} --time-limit 1s --wait"));
    assert_eq!(count(&report, "space"), BigUint::from(8_u8).pow(121));
    assert_eq!(report["status"], "stopped");

    let with_ranges = sandbox.json("status job --shards");
    let start_of_part = count(&report, "shards") * 2_u8 / 3_u8;
    assert_eq!(count(&ranges(&with_ranges)[0], "start"), start_of_part);

    let text = sandbox.text("status job");
    assert!(text.contains("none found so far"), "{text}");
    assert!(text.contains("age of the universe"), "{text}");
    assert!(!text.contains("none exists"), "{text}");
}

const HALF_OF_A_SPECTRUM_RUN: &str = "search --size 3 --mode spectrum --part 0/2 --name job";

#[test]
fn a_partial_spectrum_has_shares_that_add_up_to_one() {
    let report = Sandbox::new().json(HALF_OF_A_SPECTRUM_RUN);
    assert_eq!(report["status"], "stopped");
    assert_eq!(report["covered"], "131072");
    for (histogram, shares) in report["shares"].as_object().unwrap() {
        let mut total = 0.0;
        for share in shares.as_object().unwrap().values() {
            total += share.as_f64().unwrap();
        }
        assert!((total - 1.0).abs() < 1e-9, "the shares of {histogram} add up to {total}");
    }
}

#[test]
fn a_partial_spectrum_never_looks_final() {
    let sandbox = Sandbox::new();
    sandbox.text(HALF_OF_A_SPECTRUM_RUN);
    let marks = [
        ("text", "# not final"),
        ("csv", ",false"),
        ("jsonl", "\"complete\":false"),
        ("wolfram", "False"),
        ("svg", "not final"),
    ];
    for (format, mark) in marks {
        let export = sandbox.run(&format!("export job --histograms --format {format}")).expect(0, "not complete");
        assert!(export.output.contains(mark), "{format}");
    }
}
