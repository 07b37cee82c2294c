//! The estimate's interval holds the truth about as often as it claims.

use coinperm_core::{Definition, Estimate, Kernel, ShardRange, Space, Tally};
use num_bigint::BigUint;

/// Counted in full by this project, and by an independent program.
const PERFECT_5X5_ON_012: f64 = 1_402_211_500.0;

fn space(seed: u64) -> Space {
    let mut definition = Definition::new(5, "012".parse().unwrap());
    definition.seed = seed;
    Space::new(definition).unwrap()
}

#[test]
fn intervals_from_short_runs_are_calibrated() {
    let holds_truth = |&seed: &u64| {
        let (space, mut sample, mut shards) = (space(seed), Tally::default(), 0_u64);
        // Stopping as soon as there is an estimate is the hardest case for it.
        let estimate = loop {
            sample.add(&space.search(&ShardRange { start: shards.into(), count: 1000 }, 0, Kernel::best()).tally);
            shards += 1000;
            if let Some(estimate) = Estimate::new(&space, &shards.into(), &sample) {
                break estimate;
            }
        };
        (estimate.low..=estimate.high).contains(&PERFECT_5X5_ON_012)
    };
    let held = (0..100).filter(holds_truth).count();
    assert!(held >= 90, "only {held} of 100 intervals hold the true count");
}

#[test]
fn too_little_gives_no_estimate() {
    let mut sample = Tally::default();
    assert_eq!(Estimate::new(&space(0), &BigUint::from(1000_u32), &sample), None);
    (sample.hits, sample.hit_squares) = (5000, 5000 * 5000);
    assert_eq!(Estimate::new(&space(0), &BigUint::from(1000_u32), &sample), None);
}
