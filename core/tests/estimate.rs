//! The estimate's interval holds the truth about as often as it claims.

use coinperm_core::{BigUint, Definition, Estimate, Kernel, ShardInterval, Space, Tally};

/// Counted in full by this project, and by an independent program.
const PERFECT_5X5_ON_012: f64 = 1_402_211_500.0;
const SHARDS_PER_SEARCH: u64 = 1000;

fn space(seed: u64) -> Space {
    let definition = Definition::builder(5).symbols("012".parse().unwrap()).seed(seed).build().unwrap();
    Space::new(definition).unwrap()
}

/// Stops as soon as there is an estimate, which is the hardest case for it.
fn earliest_estimate(space: &Space) -> Estimate {
    let mut sample = Tally::default();
    let mut searched = BigUint::ZERO;
    loop {
        let shards = ShardInterval::with_count(searched.clone(), SHARDS_PER_SEARCH);
        let findings = space.search_shards(&shards, 0, Kernel::best()).unwrap();
        sample.add(&findings.tally);
        searched += SHARDS_PER_SEARCH;
        if let Some(estimate) = space.estimate(&sample, &searched) {
            return estimate;
        }
    }
}

#[test]
fn intervals_from_short_runs_are_calibrated() {
    let mut held = 0;
    for seed in 0..100 {
        let estimate = earliest_estimate(&space(seed));
        if (estimate.low..=estimate.high).contains(&PERFECT_5X5_ON_012) {
            held += 1;
        }
    }
    assert!(held >= 90, "only {held} of 100 intervals hold the true count");
}

#[test]
fn too_little_gives_no_estimate() {
    let space = space(0);
    let shards = BigUint::from(1000_u32);
    let mut sample = Tally::default();
    assert_eq!(space.estimate(&sample, &shards), None);

    // Many hits, but all in one shard.
    sample.hits = 5000;
    sample.hit_squares = 5000 * 5000;
    assert_eq!(space.estimate(&sample, &shards), None);
}
