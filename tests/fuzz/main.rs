//! Keeps the fuzz targets working: each must take its own seeds, and survive a few changes to them.
//!
//! `fuzz/run.sh` gives the same targets to libFuzzer.

mod targets;

use fastrand::Rng;

use crate::targets::{TARGETS, mutate};

const CHANGES_TO_EACH_SEED: u64 = 12;

#[test]
fn every_seed_reaches_the_deepest_decoder_of_its_target() {
    for target in TARGETS {
        let seeds = (target.seeds)();
        assert!(!seeds.is_empty(), "{} has no seeds", target.name);
        for (index, seed) in seeds.iter().enumerate() {
            assert!((target.feed)(seed).is_some(), "{} refuses its seed {index}", target.name);
        }
    }
}

#[test]
fn changed_seeds_are_taken_or_refused_without_a_panic() {
    let mut random = Rng::with_seed(0);
    let mut byte_random = random.fork();
    let mut change_a_byte = |bytes: &mut Vec<u8>| match byte_random.choice(bytes.iter_mut()) {
        Some(byte) => *byte = byte_random.u8(..),
        None => bytes.push(byte_random.u8(..)),
    };
    for target in TARGETS {
        for seed in (target.seeds)().iter().take(4) {
            for _ in 0..CHANGES_TO_EACH_SEED {
                let mut input = seed.clone();
                mutate(&mut input, &mut random, &mut change_a_byte);
                (target.feed)(&input);
            }
        }
    }
}
