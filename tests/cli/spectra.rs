//! `--max-spectra`, the cap on a run's table of spectra.

use serde_json::Value;

use crate::support::sandbox::Sandbox;

#[test]
fn a_table_past_the_usual_cap_survives_a_cluster_an_archive_and_a_merge() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    let remote = &coordinator.flag;
    let _worker = sandbox.spawn(&format!("worker {remote} --threads 3"));
    let run = "--size 4 --symbols 012 --mode spectrum --spectra --max-spectra 100000 --name job";
    let report = sandbox.json(&format!("submit {run} --wait {remote}"));
    assert_eq!(report["max_spectra"], 100_000);
    assert_eq!(report["distinct_spectra"], 82_104);

    sandbox.text(&format!("archive job --output job.coinperm {remote}"));
    sandbox.text("merge job.coinperm --state copy");
    let merged = sandbox.json("status job --state copy");
    // The tables are too long for `assert_eq!` to print.
    assert!(merged["spectra"] == report["spectra"]);
}

#[test]
fn parts_that_each_fit_the_cap_lose_their_table_if_together_they_do_not() {
    let sandbox = Sandbox::new();
    // There are 726 spectra.
    for (cap, distinct_spectra) in [(725, Value::Null), (726, 726.into())] {
        let search = format!("search --size 3 --mode spectrum --spectra --max-spectra {cap} --name job");
        for part in 0..2 {
            let report = sandbox.json(&format!("{search} --part {part}/2 --state {cap}-{part}"));
            assert_eq!(report["spectra_overflowed"], false);
        }
        sandbox.text(&format!("merge {cap}-0 {cap}-1 --state {cap}"));
        assert_eq!(sandbox.json(&format!("status job --state {cap}"))["distinct_spectra"], distinct_spectra);
        sandbox.text(&format!("verify job --state {cap}"));
    }
    assert!(sandbox.text("status job --state 725").contains("more than 725 distinct (--max-spectra)"));
}

#[test]
fn the_cap_is_part_of_a_runs_definition() {
    let sandbox = Sandbox::new();
    let search = "search --size 3 --mode spectrum --spectra";
    let usual = sandbox.json(&format!("{search} --max-spectra 50000 --numbering 1"));
    assert_eq!(usual["name"], "3x3-0123-spectrum-spectra");
    assert_eq!(usual["max_spectra"], 50_000);
    assert_eq!(sandbox.json("search --size 3")["max_spectra"], Value::Null);

    sandbox.text(&format!("{search} --name job"));
    sandbox.run(&format!("{search} --name job --max-spectra 60000")).expect(2, "repeat its flags (--max-spectra)");
}
