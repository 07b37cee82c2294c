//! State folders, as files.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use rusqlite::Connection;

use crate::support::sandbox::Sandbox;

/// Every file of a folder, by name.
pub fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        files.insert(entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap());
    }
    files
}

#[track_caller]
pub fn assert_unchanged(folder: &Path, before: &BTreeMap<String, Vec<u8>>) {
    let after = contents(folder);
    assert_eq!(after.keys().collect::<Vec<_>>(), before.keys().collect::<Vec<_>>());
    for (name, bytes) in before {
        assert!(after[name] == *bytes, "{name} has changed");
    }
}

/// Runs SQL on the ledger of `folder`, behind coinperm's back.
pub fn edit_ledger(sandbox: &Sandbox, folder: &str, sql: &str) {
    let ledger = Connection::open(sandbox.path(folder).join("ledger.sqlite")).unwrap();
    ledger.execute_batch(sql).unwrap();
}

/// Finishes `run` in `folder` and kills its coordinator, so that the results are in the log alone.
pub fn finish_and_crash(sandbox: &Sandbox, folder: &str, run: &str) {
    let coordinator = sandbox.start_coordinator(&format!("--state {folder}"));
    sandbox.text(&format!("submit {run} {}", coordinator.flag));
    sandbox.text(&format!("worker {} --exit-when-idle --threads 1", coordinator.flag));
    coordinator.process.kill();
    assert_ne!(fs::metadata(sandbox.path(folder).join("ledger.sqlite-wal")).unwrap().len(), 0);
}

/// The names of the runs that `status` lists in `folder`.
#[track_caller]
pub fn run_names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let runs = sandbox.json(&format!("status --state {folder}"));
    runs.as_array().unwrap().iter().map(|run| run["name"].as_str().unwrap().to_owned()).collect()
}
