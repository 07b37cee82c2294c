//! Runs that cannot end.

use num_bigint::BigUint;

use crate::sandbox::{Sandbox, count};

#[test]
fn stop_after_prints_that_many_perfect_boards() {
    for flags in ["--size 7", "--size 9 --symbols 012"] {
        let sandbox = Sandbox::new();
        let report = sandbox.json(&format!("search {flags} --stop-after 7"));
        assert_eq!((&report["status"], report["boards"].as_array().unwrap().len()), (&"stopped".into(), 7));
        for board in report["boards"].as_array().unwrap() {
            assert_eq!(sandbox.json(&format!("check {board}"))["perfect"], true);
        }
    }
}

#[test]
fn a_resumed_run_never_repeats_a_shard_and_comes_to_an_estimate() {
    let sandbox = Sandbox::new();
    let first = sandbox.json("search --size 7 --name job --stop-after 20");
    let second = sandbox.json("search --size 7 --name job --stop-after 1000");
    assert!(count(&second, "covered") > count(&first, "covered"));
    let bound = |name: &str| second["estimate"][name].as_f64().unwrap();
    assert!(
        3e21 < bound("low")
            && bound("low") < bound("perfect")
            && bound("perfect") < bound("high")
            && bound("high") < 3e22
    );
    let boards = sandbox.text("export job");
    assert_eq!(boards.lines().collect::<std::collections::HashSet<_>>().len(), 1000);
    assert_eq!(sandbox.json("verify job")["ok"], true);
}

#[test]
fn the_largest_space_passes_exactly_through_the_network_and_the_ledger() {
    let sandbox = Sandbox::new();
    let (_coordinator, address) = sandbox.coordinator("");
    let _worker = sandbox.spawn(&format!("worker --coordinator {address} --threads 1"));
    let run = "--size 11 --symbols 01234567 --part 2/3 --name job";
    sandbox.text(&format!("submit {run} --coordinator {address}"));
    sandbox.progress_past("job", &serde_json::Value::Null);
    let report = sandbox.json(&format!("submit {run} --time-limit 1s --wait --coordinator {address}"));
    assert_eq!((count(&report, "space"), &report["status"]), (BigUint::from(8_u8).pow(121), &"stopped".into()));
    assert_eq!(
        sandbox.json("status job --shards")["ranges"][0]["start"],
        (count(&report, "shards") * 2_u8 / 3_u8).to_string()
    );
    let text = sandbox.text("status job");
    assert!(
        text.contains("none found so far") && text.contains("age of the universe") && !text.contains("none exists"),
        "{text}"
    );
}

#[test]
fn a_partial_spectrum_has_shares_and_never_looks_final() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("search --size 3 --mode spectrum --part 0/2 --name job");
    assert_eq!((&report["status"], &report["covered"]), (&"stopped".into(), &"131072".into()));
    for shares in report["shares"].as_object().unwrap().values() {
        let total: f64 = shares.as_object().unwrap().values().map(|share| share.as_f64().unwrap()).sum();
        assert!((total - 1.0).abs() < 1e-9);
    }
    for (format, mark) in [
        ("text", "# not final"),
        ("csv", ",false"),
        ("jsonl", "\"complete\":false"),
        ("wolfram", "False"),
        ("svg", "not final"),
    ] {
        assert!(
            sandbox
                .run(&format!("export job --histograms --format {format}"))
                .expect(0, "not complete")
                .output
                .contains(mark)
        );
    }
}
