//! A report says what is so, in words that a new user will not misread.

use serde_json::Value;

use crate::support::fake_worker::{FakeWorker, honest_result};
use crate::support::fixtures::{fixture, read_json};
use crate::support::sandbox::Sandbox;
use crate::support::wait::wait_for;

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "wanted {words:?} in {text}");
}

#[test]
fn a_run_that_a_coordinator_serves_is_waiting_and_not_stopped() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    assert_says(&sandbox.text("submit --size 3x3 --name job"), "job: waiting for a worker\n");
    assert_says(&sandbox.text("status"), "job  waiting");
    let report = sandbox.json(&format!("status job {}", coordinator.flag));
    assert_eq!(report["status"], "stopped");
    assert_eq!(report["open"], true);

    coordinator.process.kill();
    assert_says(&sandbox.text("status job"), "job: stopped, because nothing is working on it");
}

#[test]
fn the_eta_ends_at_the_time_limit() {
    let sandbox = Sandbox::new();
    let _search = sandbox.start_search("--size 7 --time-limit 10h --threads 1 --name job");
    let report = sandbox.wait_for_status("job", |report| report["progress"]["boards_per_second"].is_f64());
    assert_eq!(report["eta_limit"], "time-limit");
    assert!(report["progress"]["seconds_left"].as_f64().unwrap() <= 36_000.0, "{report}");
    assert_says(&sandbox.text("status job"), "hours at most, by its time limit");
}

#[test]
fn a_run_with_only_audits_left_names_them_and_estimates_nothing() {
    let sandbox = Sandbox::new();
    let archive = concat!(env!("CARGO_MANIFEST_DIR"), "/results/5x5-012-perfect.coinperm");
    sandbox.text(&format!("merge '{archive}'"));
    let coordinator = sandbox.start_coordinator("");
    sandbox.text(&format!("submit --size 5 --symbols 012 --audit 1 {}", coordinator.flag));
    assert_says(&sandbox.text("status"), "100%, but for ");

    let worker = FakeWorker::new(&coordinator.address, "auditor");
    let report = wait_for("a report of the run in progress", || {
        worker.lease();
        let report = sandbox.text(&format!("status 5x5-012-perfect {}", coordinator.flag));
        report.contains("ETA").then_some(report)
    });
    assert_says(&report, " more audit");
    assert_says(&report, "1,402,211,500 boards so far (not final)");
    assert!(!report.contains("estimate"), "{report}");
    assert!(!report.contains("to finish"), "{report}");
}

#[test]
fn the_gaps_of_a_vast_space_are_rounded_in_text_and_exact_in_json() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    sandbox.text("submit --size 11 --part 1/3 --name job");
    let worker = FakeWorker::new(&coordinator.address, "worker");
    worker.hand_in(vec![honest_result(&worker.lease())]).unwrap();
    coordinator.process.kill();

    let report = sandbox.json("status job");
    let last_gap = report["gaps"][1].as_str().unwrap();
    assert!(last_gap.ends_with(report["shards"].as_str().unwrap()), "{report}");
    for command in ["status job", "status job --shards"] {
        let text = sandbox.text(command);
        let (_, gaps) = text.split_once("shards 0 to about ").unwrap();
        let line = gaps.lines().next().unwrap();
        assert!(line.ends_with(" to the end") && line.len() < 40, "{line}");
    }
}

#[test]
fn a_theorem_is_given_before_a_spectrum_run_is_complete() {
    let sandbox = Sandbox::new();
    let cases = [
        ("--size 2", "even size"),
        ("--size 3 --symbols 01", "two symbols"),
        ("--size 3 --rule simultaneous", "simultaneous"),
    ];
    for (flags, theorem) in cases {
        let search = format!("search {flags} --mode spectrum --part 0/2");
        let text = sandbox.text(&search);
        assert_says(&text, "stopped");
        assert_says(&text, "0: none exists in this space, by a theorem");
        assert!(!text.contains("estimate"), "{text}");
        assert_says(sandbox.json(&search)["theorem"].as_str().unwrap(), theorem);
    }
    assert_eq!(sandbox.json("search --size 3 --mode spectrum --part 0/2")["theorem"], Value::Null);
}

#[test]
fn the_summary_gives_the_longest_cycle_and_names_the_group() {
    let sandbox = Sandbox::new();
    let text = sandbox.text("search --size 3 --mode spectrum");
    assert_says(&text, "longest cycle  81, on 10,944 boards\n");
    assert_says(&text, "longest cycle of a board: 36 (9.23%)");
    assert_says(&text, "in 76 classes under 144 symmetries");
    assert_says(
        &text,
        "9 shifts of the torus × the 16 rotations and reflections, with or without every arrow reversed",
    );
    assert_says(&sandbox.text("search --size 3 --symbols 012"), "9 shifts of the torus × the 4 rotations");
}

/// Half the sum of the differences between a sample's shares and those of the exact counts.
fn total_variation(shares: &Value, exact: &Value) -> f64 {
    let exact = exact.as_object().unwrap();
    let count_of = |count: &Value| count.as_str().unwrap().parse::<f64>().unwrap();
    let total: f64 = exact.values().map(count_of).sum();
    let mut sum = 0.0;
    for (value, count) in exact {
        let share = shares[value].as_f64().unwrap_or(0.0);
        sum += (share - count_of(count) / total).abs();
    }
    sum / 2.0
}

/// These are the worst seeds of the table in docs/method.md.
#[test]
fn a_samples_shares_can_be_far_off_and_every_form_of_them_says_so() {
    let sandbox = Sandbox::new();
    let exact = read_json(&fixture("expected/4x4-012.json"));
    let cases = [
        ("classes", "--seed 8", "0.58", "under symmetry"),
        ("boards", "--seed 5 --no-symmetry", "0.14", "for rare values"),
    ];
    for (name, flags, distance, words) in cases {
        let run = "--size 4 --symbols 012 --mode spectrum --part 0/100";
        let report = sandbox.json(&format!("search {run} {flags} --name {name}"));
        let found = total_variation(&report["shares"]["cycle_count"], &exact["histograms"]["cycle_count"]);
        assert_eq!(format!("{found:.2}"), distance);

        let caveat = report["shares_caveat"].as_str().unwrap();
        assert_says(caveat, "have no interval");
        assert_says(caveat, words);
        let text = sandbox.text(&format!("status {name}"));
        assert_says(&text, caveat);
        assert_eq!(text.contains("number of cycles:"), flags.contains("--no-symmetry"), "{text}");
        sandbox.run(&format!("export {name} --histograms --format csv")).expect(0, caveat);
        assert_says(&sandbox.text(&format!("export {name} --histograms --format svg")), words);
    }
    assert_eq!(sandbox.json("search --size 2 --mode spectrum")["shares_caveat"], Value::Null);
}
