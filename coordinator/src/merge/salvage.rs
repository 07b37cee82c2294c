//! Which runs of a damaged folder can be salvaged.

use tracing::warn;

use crate::error::{Error, FolderFault};
use crate::ledger::{Folder, Ledger};
use crate::state::summary::LoadedRun;

/// The runs whose own records are sound, without their totals. It fails if some are lost, and none is left.
pub fn sound_runs(folder: &Folder, ledger: &Ledger, only_run: Option<&str>) -> Result<Vec<LoadedRun>, Error> {
    let mut runs = Vec::new();
    let mut faults = Vec::new();
    for (_, name) in ledger.damaged_runs().ids_and_names()? {
        if only_run.is_some_and(|only| only != name) {
            continue;
        }
        match ledger.runs().load_without_coverage(&name) {
            Ok(run) => runs.push(run),
            Err(Error::Damaged(fault)) => faults.push(fault),
            Err(Error::UnknownRun { .. }) => faults.push(format!("run {name:?} has a damaged name")),
            Err(other) => return Err(other),
        }
    }
    if ledger.damaged_runs().has_rows_without_run()? {
        faults.push("the record of a run is lost".to_owned());
    }

    if runs.is_empty() && !faults.is_empty() {
        return Err(FolderFault::BeyondSalvage { folder: folder.path().to_owned(), fault: faults.join(", ") }.into());
    }
    for fault in faults {
        warn!(folder = %folder.path().display(), fault, "skipped a run, for which only a copy can help");
    }
    Ok(runs)
}
