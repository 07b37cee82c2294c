//! Gives libFuzzer the target that `FUZZ_TARGET` names, after writing its seeds into the folder `FUZZ_CORPUS`.

#![no_main]

#[path = "../tests/fuzz/targets/mod.rs"]
mod targets;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs, process};

use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

use crate::targets::{TARGETS, Target, mutate};

/// How much one of libFuzzer's own changes may add.
const ROOM_TO_GROW: usize = 64;

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    let Some(target) = TARGETS.iter().find(|target| target.name == name) else {
        let names: Vec<&str> = TARGETS.iter().map(|target| target.name).collect();
        eprintln!("there is no target {name:?}; the targets are {}", names.join(", "));
        process::exit(2);
    };
    target
});

fn write_seeds() {
    let corpus = PathBuf::from(env::var("FUZZ_CORPUS").expect("fuzz/run.sh sets FUZZ_CORPUS"));
    let seeds = (TARGET.seeds)();
    fs::create_dir_all(&corpus).unwrap();
    for (index, seed) in seeds.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).unwrap();
    }
}

fn change_bytes(bytes: &mut Vec<u8>) {
    let length = bytes.len();
    bytes.resize(length + ROOM_TO_GROW, 0);
    let new_length = fuzzer_mutate(bytes, length, length + ROOM_TO_GROW);
    bytes.truncate(new_length);
}

fuzz_target!(init: write_seeds(), |input: &[u8]| {
    (TARGET.feed)(input);
});

fuzz_mutator!(|buffer: &mut [u8], length: usize, most: usize, seed: u32| {
    let mut input = buffer[..length].to_vec();
    mutate(&mut input, &mut Rng::with_seed(seed.into()), &mut change_bytes);
    input.truncate(most);
    buffer[..input.len()].copy_from_slice(&input);
    input.len()
});
