//! What the folders of a merge hold, and whether that belongs together.

use std::collections::{BTreeMap, BTreeSet};

use coinperm_proto::internal::{RunName, WorkerId};

use super::salvage::sound_runs;
use crate::error::{Conflict, Error, RunInFolder};
use crate::ledger::{Folder, Ledger};
use crate::state::summary::{LoadedRun, Summary};

/// What to merge.
#[derive(Clone, Copy, Debug, Default)]
pub struct MergeOptions<'a> {
    /// Only the run of this name.
    pub run: Option<&'a str>,
    /// Skip what is damaged, and leave it as a gap.
    pub salvage: bool,
}

/// What a folder holds, but for its results.
pub struct Contents<'a> {
    pub folder: &'a Folder,
    pub runs: Vec<LoadedRun>,
    pub shut_out: BTreeMap<WorkerId, String>,
}

/// One folder's copy of a run.
#[derive(Clone, Copy)]
struct RunCopy<'a> {
    contents: &'a Contents<'a>,
    run: Summary<'a>,
}

pub fn read_contents<'a>(folder: &'a Folder, options: MergeOptions) -> Result<Contents<'a>, Error> {
    let read = || {
        let ledger = open_source(folder, options.salvage)?;
        let _snapshot = ledger.snapshot()?;
        if options.salvage {
            let runs = sound_runs(folder, &ledger, options.run)?;
            return Ok(Contents { folder, runs, shut_out: ledger.shut_out().all_unchecked()? });
        }
        let mut runs = Vec::new();
        for name in ledger.run_names()? {
            if options.run.is_none_or(|only| only == name) {
                runs.push(ledger.runs().load(&name)?);
            }
        }
        Ok(Contents { folder, runs, shut_out: ledger.shut_out().all()? })
    };
    read().map_err(|error| name_the_folder(error, folder))
}

pub fn open_source(folder: &Folder, salvage: bool) -> Result<Ledger, Error> {
    if salvage { Ledger::open_to_salvage(folder) } else { Ledger::open(folder) }
}

pub fn load_run(ledger: &Ledger, name: &str, salvage: bool) -> Result<LoadedRun, Error> {
    if salvage { ledger.runs().load_without_coverage(name) } else { ledger.runs().load(name) }
}

pub fn name_the_folder(error: Error, folder: &Folder) -> Error {
    match error {
        Error::Damaged(fault) => Error::Damaged(format!("in {}: {fault}", folder.path().display())),
        other => other,
    }
}

/// Gives the names of the runs.
pub fn check_that_they_belong_together(folders: &[Contents], options: MergeOptions) -> Result<Vec<RunName>, Error> {
    let mut copies = Vec::new();
    for contents in folders {
        for run in &contents.runs {
            copies.push(RunCopy { contents, run: run.summary() });
        }
    }
    copies.sort_by_key(|copy| copy.run.name());

    for namesakes in copies.chunk_by(|one, other| one.run.name() == other.run.name()) {
        let first = namesakes[0];
        for &other in namesakes {
            let settings = differences(first, other);
            if settings == ["numbering"] {
                let numberings = [first.run.space().numbering(), other.run.space().numbering()];
                return Err(Conflict::DifferentNumberings { runs: [locate(first), locate(other)], numberings }.into());
            }
            if !settings.is_empty() {
                return Err(Conflict::DifferentParts { runs: [locate(first), locate(other)], settings }.into());
            }
        }
    }

    // A run's usual name is made from its settings. So a slip in one setting shows as unfinished runs in two folders
    // that have no run in common.
    let unfinished: Vec<RunCopy> = copies.iter().copied().filter(|copy| !copy.run.is_complete()).collect();
    for &one in &unfinished {
        if let Some(&other) = unfinished.iter().find(|other| !share_a_run(one.contents, other.contents)) {
            let mut settings = differences(one, other);
            if settings.is_empty() {
                settings.push("name");
            }
            return Err(Conflict::UnrelatedRuns { runs: [locate(one), locate(other)], settings }.into());
        }
    }

    if let Some(name) = options.run
        && copies.is_empty()
    {
        return Err(Conflict::NothingToMerge(name.to_owned()).into());
    }
    let names: BTreeSet<&RunName> = copies.iter().map(|copy| copy.run.name()).collect();
    Ok(names.into_iter().cloned().collect())
}

fn differences(one: RunCopy, other: RunCopy) -> Vec<&'static str> {
    one.run.differences(other.run.space(), other.run.keep())
}

fn locate(copy: RunCopy) -> RunInFolder {
    RunInFolder { name: copy.run.name().clone(), folder: copy.contents.folder.path().to_owned() }
}

fn share_a_run(one: &Contents, other: &Contents) -> bool {
    let is_in_other = |name: &RunName| other.runs.iter().any(|run| run.identity.name == *name);
    one.runs.iter().any(|run| is_in_other(&run.identity.name))
}
