//! The real coordinator, ledger and worker logic, in memory on a virtual clock, under seeded faults.
//!
//! `COINPERM_SEEDS=5..6 cargo test --test simulation` repeats seed 5, and a wider range searches further.

mod cluster;
mod machine;
mod reference;
mod verdict;

use std::ops::Range;
use std::{env, panic};

use coinperm_coordinator::internal::Report;
use rayon::prelude::*;

use crate::cluster::Cluster;

const USUAL_SEEDS: Range<u64> = 0..300;
/// Among this many seeds, some have a worker that computes wrongly.
const SEEDS_FOR_A_WRONG_WORKER: usize = 100;

fn seeds() -> Range<u64> {
    let Ok(text) = env::var("COINPERM_SEEDS") else {
        return USUAL_SEEDS;
    };
    let (start, end) = text.split_once("..").expect("write COINPERM_SEEDS like 0..300");
    start.parse().unwrap()..end.parse().unwrap()
}

/// The final report, or what went wrong and under which seed.
fn simulate(seed: u64) -> Result<Report, String> {
    match panic::catch_unwind(|| Cluster::new(seed).run()) {
        Ok(Ok(report)) => Ok(report),
        Ok(Err(fault)) => Err(format!("seed {seed}: {fault}")),
        Err(_) => Err(format!("seed {seed}: a panic")),
    }
}

#[test]
fn every_run_ends_with_the_exact_totals() {
    let count_shut_out = |seed| simulate(seed).map(|report| report.shut_out.len());
    let outcomes: Vec<Result<usize, String>> = seeds().into_par_iter().map(count_shut_out).collect();
    let mut faults = Vec::new();
    let mut shut_out = 0;
    for outcome in &outcomes {
        match outcome {
            Ok(workers) => shut_out += workers,
            Err(fault) => faults.push(fault),
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    println!("{} runs were exact, and shut out {shut_out} wrong workers", outcomes.len());
    if outcomes.len() >= SEEDS_FOR_A_WRONG_WORKER {
        assert!(shut_out > 0, "no seed exercised a wrong worker");
    }
}

#[test]
fn a_seed_repeats_exactly() {
    for seed in 0..20 {
        assert_eq!(Cluster::new(seed).run(), Cluster::new(seed).run());
    }
}

#[test]
fn a_planted_double_count_is_caught() {
    for seed in 0..5 {
        let fault = Cluster::with_double_count(seed).run().unwrap_err();
        assert!(fault.contains("the naive reference"), "seed {seed}: {fault}");
    }
}
