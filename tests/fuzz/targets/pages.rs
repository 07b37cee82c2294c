//! A ledger's file, into its readers and into a salvage, which reads the pages itself. What that keeps must be sound.

use std::fs;

use coinperm_coordinator::internal::{Folder, Ledger, MergeOptions, Recompute, merge_folders};
use coinperm_proto::internal::Release;
use tempfile::TempDir;

use super::reading::read_and_verify;
use super::samples::{Sample, samples};

const LEDGER: &str = "ledger.sqlite";

pub fn feed(input: &[u8]) -> Option<()> {
    let scratch = TempDir::new().unwrap();
    let damaged = Folder::new(scratch.path().join("damaged"));
    fs::create_dir(damaged.path()).unwrap();
    fs::write(damaged.path().join(LEDGER), input).unwrap();
    let reading = Ledger::open(&damaged).and_then(|ledger| read_and_verify(&ledger));

    let rescued = Folder::new(scratch.path().join("rescued"));
    let options = MergeOptions { salvage: true, ..MergeOptions::default() };
    let recompute: Recompute = &|space, shards, keep, kernel| space.search_shards(shards, keep, kernel);
    merge_folders(&rescued, &[damaged], options, &Release::of_the_libraries(), recompute).ok()?;
    read_and_verify(&Ledger::open(&rescued).unwrap()).expect("a salvaged folder is sound");
    reading.ok()
}

pub fn seeds() -> Vec<Vec<u8>> {
    samples().into_iter().map(file_of).collect()
}

fn file_of(mut sample: Sample) -> Vec<u8> {
    let scratch = TempDir::new().unwrap();
    let path = scratch.path().join(LEDGER);
    sample.coordinator.connection().execute("VACUUM INTO ?", [path.to_str()]).unwrap();
    fs::read(path).unwrap()
}
