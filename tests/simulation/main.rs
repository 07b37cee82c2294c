//! The real coordinator, ledger, merge and workers' loops, on a virtual clock, under seeded faults.
//!
//! `COINPERM_SEEDS=5..6 cargo test --test simulation` repeats seed 5, and a wider range searches further.
//!
//! | module | job |
//! | --- | --- |
//! | `reference` | the spaces that are searched, and the right answer for each shard |
//! | `plan`, `chance` | what a seed chooses beforehand, and as time passes |
//! | `pool`, `machine` | a worker's process |
//! | `disk`, `server` | the coordinator's process |
//! | `network`, `user` | what reaches the coordinator |
//! | `accounts`, `orders`, `checker` | what must hold after every batch of calls |
//! | `cluster`, `merge` | one folder from start to end, and several joined into one |
//! | `history` | what happened, to show that the seeds reach every kind of event |

mod accounts;
mod chance;
mod checker;
mod cluster;
mod disk;
mod history;
mod machine;
mod merge;
mod network;
mod orders;
mod plan;
mod pool;
mod reference;
mod server;
mod user;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::{env, panic};

use anyhow::Result;
use coinperm_coordinator::internal::Coordinator;
use fastrand::Rng;
use rayon::prelude::*;

use crate::cluster::Cluster;
use crate::history::{Event, History};
use crate::plan::Plan;

/// These are enough for every kind of event to occur.
const USUAL_SEEDS: Range<u64> = 0..100;
const ONE_MERGE_IN: u64 = 10;
/// Once this many seeds have failed, no more are begun.
const ENOUGH_FAULTS: usize = 5;

fn seeds() -> Range<u64> {
    let Ok(text) = env::var("COINPERM_SEEDS") else {
        return USUAL_SEEDS;
    };
    let (start, end) = text.split_once("..").expect("write COINPERM_SEEDS like 0..300");
    start.parse().unwrap()..end.parse().unwrap()
}

fn play(seed: u64) -> Result<History> {
    let mut random = Rng::with_seed(seed);
    let mut history = History::default();
    let plan = Plan::draw(&mut random);
    if seed.is_multiple_of(ONE_MERGE_IN) {
        merge::search_parts_and_merge(&plan, &mut random, &mut history)?;
    } else {
        let coordinator = Coordinator::in_memory(random.u64(..))?;
        Cluster::new(&plan, coordinator, random.fork(), &mut history)?.run()?;
    }
    Ok(history)
}

/// What happened, or what went wrong and under which seed.
fn simulate(seed: u64) -> Result<History, String> {
    match panic::catch_unwind(|| play(seed)) {
        Ok(Ok(history)) => Ok(history),
        Ok(Err(fault)) => Err(format!("seed {seed}: {fault:#}")),
        Err(_) => Err(format!("seed {seed}: a panic")),
    }
}

#[test]
fn every_invariant_holds_at_every_step() {
    let events: Mutex<BTreeMap<Event, u64>> = Mutex::default();
    let faults = Mutex::new(Vec::new());
    seeds().into_par_iter().for_each(|seed| {
        if faults.lock().unwrap().len() >= ENOUGH_FAULTS {
            return;
        }
        match simulate(seed) {
            Ok(history) => history.add_counts_to(&mut events.lock().unwrap()),
            Err(fault) => faults.lock().unwrap().push(fault),
        }
    });
    let faults = faults.into_inner().unwrap();
    assert!(faults.is_empty(), "these seeds failed:\n{}", faults.join("\n"));

    let events = events.into_inner().unwrap();
    println!("{} seeds passed, with these events: {events:#?}", seeds().count());
    if seeds().count() >= USUAL_SEEDS.count() {
        for event in Event::ALL {
            assert!(events.contains_key(event), "no seed reached {event:?}");
        }
    }
}

#[test]
fn a_seed_repeats_exactly() {
    for seed in 0..5 {
        assert_eq!(simulate(seed), simulate(seed), "seed {seed}");
    }
}
