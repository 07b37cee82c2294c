//! Folds other state folders into one, in a single transaction.
//!
//! ```text
//! take each result for shards that are not done yet, and set the others aside
//! search whatever of those others is still not done, since a result cannot be split
//! compare every result that was set aside with those that count
//! ```

mod comparison;
mod merger;
mod salvage;
mod settings;
mod sources;

use std::fs;

use coinperm_proto::internal::{Release, RunName};
use merger::Merger;
pub use sources::MergeOptions;
use sources::{check_that_they_belong_together, read_contents};

use crate::error::Error;
use crate::ledger::Folder;
use crate::report::Recompute;
use crate::store::Store;

/// Merges `sources` into `target`, and gives the names of the runs merged. After an error, no run has changed.
///
/// `release` is credited with any shards that have to be searched.
pub fn merge_folders(
    target: &Folder,
    sources: &[Folder],
    options: MergeOptions,
    release: &Release,
    recompute: Recompute,
) -> Result<Vec<RunName>, Error> {
    let had_folder = target.path().exists();
    let had_ledger = target.ledger_path().exists();
    let mut folders = Vec::new();
    if had_ledger {
        folders.push(read_contents(target, options)?);
    }
    let first_source = folders.len();
    for source in sources {
        // A pattern such as `parts/*` may name the target too.
        if !folders.iter().any(|earlier| earlier.folder.is_same_as(source)) {
            folders.push(read_contents(source, options)?);
        }
    }
    let names = check_that_they_belong_together(&folders, options)?;

    let merger = Merger::new(Store::open(target)?, options.salvage, release, recompute);
    if let Err(error) = merger.merge(&folders[first_source..]) {
        if !had_ledger {
            target.remove_new_ledger();
        }
        if !had_folder {
            let _ = fs::remove_dir(target.path());
        }
        return Err(error);
    }
    Ok(names)
}
