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
    let simulate = |seed| {
        let outcome = panic::catch_unwind(|| Cluster::new(seed).run()).unwrap_or_else(|_| Err("a panic".to_owned()));
        outcome.map(|report| report.shut_out.len()).map_err(|fault| format!("seed {seed}: {fault}"))
    };
    let outcomes: Vec<_> = seeds().into_par_iter().map(simulate).collect();
    let faults: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).collect();
    assert!(faults.is_empty(), "{faults:#?}");
    let shut_out: usize = outcomes.iter().flatten().sum();
    println!("{} runs were exact, and shut out {shut_out} wrong workers", outcomes.len());
    assert!(shut_out > 0 || outcomes.len() < 100, "no seed exercised a wrong worker");
}

#[test]
fn a_seed_repeats_exactly() {
    (0..20).for_each(|seed| assert_eq!(Cluster::new(seed).run(), Cluster::new(seed).run()));
}

#[test]
fn a_planted_double_count_is_caught() {
    for seed in 0..5 {
        let fault = Cluster::with_double_count(seed).run().unwrap_err();
        assert!(fault.contains("the naive reference"), "seed {seed}: {fault}");
    }
}
