//! The real coordinator, ledger and worker logic, in memory on a virtual clock, under seeded faults.
//!
//! `COINPERM_SEEDS=5..6 cargo test --test simulation` repeats seed 5, and a wider range searches further.

mod cluster;
mod machine;
mod reference;

use std::ops::Range;
use std::panic;

use rayon::prelude::*;

use crate::cluster::Cluster;

fn seeds() -> Range<u64> {
    let text = std::env::var("COINPERM_SEEDS").unwrap_or_else(|_| "0..300".to_owned());
    let (start, end) = text.split_once("..").expect("write COINPERM_SEEDS like 0..300");
    start.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn every_run_ends_with_the_exact_totals() {
    let shut_out: usize = seeds()
        .into_par_iter()
        .map(|seed| match panic::catch_unwind(|| Cluster::new(seed).run()) {
            Ok(Ok(report)) => report.shut_out.len(),
            Ok(Err(fault)) => panic!("seed {seed}: {fault}"),
            Err(_) => panic!("seed {seed} panicked"),
        })
        .sum();
    assert!(shut_out > 0 || seeds().count() < 100, "no seed exercised a wrong worker");
}

#[test]
fn a_planted_double_count_is_caught() {
    for seed in 0..5 {
        let fault = Cluster::with_double_count(seed).run().unwrap_err();
        assert!(fault.contains("the naive reference"), "seed {seed}: {fault}");
    }
}
