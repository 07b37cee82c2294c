//! Folds other state folders into one, in a single transaction.
//!
//! A result for shards that are all done is dropped. One that only straddles the edge of what is done cannot be
//! split, so its remainder is searched again here. That is at most one lease's work at each edge.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use coinperm_core::{BigUint, Kernel, ShardInterval};
use coinperm_proto::internal::{RunName, WorkerId};
use num_traits::ToPrimitive;
use tracing::warn;

use crate::error::{Conflict, Error, RunInFolder};
use crate::ledger::{Folder, Ledger};
use crate::report::Recompute;
use crate::state::coverage::{Coverage, Finished};
use crate::state::result::{Computation, StoredResult};
use crate::state::summary::{LoadedRun, RunId, Summary};
use crate::store::Store;

/// The worker that is credited with a remainder.
const REMAINDER_WORKER: &str = "merge";

/// What to merge.
#[derive(Clone, Copy, Debug, Default)]
pub struct MergeOptions<'a> {
    /// Only the run of this name.
    pub run: Option<&'a str>,
    /// Skip what is damaged, and leave it as a gap.
    pub salvage: bool,
}

/// What a folder holds, but for its results.
struct Contents<'a> {
    folder: &'a Folder,
    runs: Vec<LoadedRun>,
    shut_out: BTreeMap<WorkerId, String>,
}

/// One folder's copy of a run.
#[derive(Clone, Copy)]
struct RunCopy<'a> {
    contents: &'a Contents<'a>,
    run: Summary<'a>,
}

/// Merges `sources` into `target`, and gives the names of the runs merged. After an error, no folder has changed.
pub fn merge_folders(
    target: &Folder,
    sources: &[Folder],
    options: MergeOptions,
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

    let merger = Merger { store: Store::open(target)?, salvage: options.salvage, straddling: Vec::new() };
    if let Err(error) = merger.merge(&folders[first_source..], recompute) {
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

fn read_contents<'a>(folder: &'a Folder, options: MergeOptions) -> Result<Contents<'a>, Error> {
    let read = || {
        let ledger = open_source(folder, options.salvage)?;
        let _snapshot = ledger.snapshot()?;
        let mut runs = Vec::new();
        for name in ledger.run_names()? {
            if options.run.is_none_or(|only| only == name) {
                runs.push(load_run(&ledger, &name, options.salvage)?);
            }
        }
        Ok(Contents { folder, runs, shut_out: ledger.shut_out().all()? })
    };
    read().map_err(|error| name_the_folder(error, folder))
}

fn open_source(folder: &Folder, salvage: bool) -> Result<Ledger, Error> {
    if salvage { Ledger::open_to_salvage(folder) } else { Ledger::open(folder) }
}

fn load_run(ledger: &Ledger, name: &str, salvage: bool) -> Result<LoadedRun, Error> {
    if salvage { ledger.runs().load_without_coverage(name) } else { ledger.runs().load(name) }
}

fn name_the_folder(error: Error, folder: &Folder) -> Error {
    match error {
        Error::Damaged(fault) => Error::Damaged(format!("in {}: {fault}", folder.path().display())),
        other => other,
    }
}

/// Gives the names of the runs.
fn check_that_they_belong_together(folders: &[Contents], options: MergeOptions) -> Result<Vec<RunName>, Error> {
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

/// A merge in progress.
struct Merger {
    store: Store,
    salvage: bool,
    /// The results of which only some shards were done already.
    straddling: Vec<(RunId, ShardInterval)>,
}

impl Merger {
    fn merge(mut self, sources: &[Contents], recompute: Recompute) -> Result<(), Error> {
        for source in sources {
            for (worker, reason) in &source.shut_out {
                self.store.shut_out(worker, reason)?;
            }
        }
        for source in sources {
            let ledger = open_source(source.folder, self.salvage)?;
            for run in &source.runs {
                self.merge_run(&ledger, &run.identity.name).map_err(|error| name_the_folder(error, source.folder))?;
            }
        }
        // This comes last, since a later folder may have had the remainder.
        for (id, shards) in std::mem::take(&mut self.straddling) {
            self.search_remainder(id, &shards, recompute)?;
        }
        self.store.commit()
    }

    fn merge_run(&mut self, source: &Ledger, name: &RunName) -> Result<(), Error> {
        // It is read again within one snapshot, since the folder's owner may still be at work.
        let _snapshot = source.snapshot()?;
        let loaded = load_run(source, name.as_str(), self.salvage)?;
        let theirs = loaded.summary();
        let id = self.store.find_or_create(name, theirs.space(), theirs.keep())?;
        let shards_before = self.shards_done(id);

        let mut seen = Coverage::default();
        let scan = source.results(theirs.id()).for_each(|result| {
            let result = match result {
                Err(Error::Damaged(fault)) if self.salvage => {
                    warn!(run = %name, fault, "skipped a range");
                    return Ok(());
                }
                result => result?,
            };
            let Computation { shards, keep, findings, .. } = result.computation();
            if !seen.can_add(shards) || theirs.space().check_findings(findings, shards, *keep, 1).is_err() {
                return Err(Error::Damaged(format!("the result for {shards} does not balance")));
            }
            seen.add(Finished::from(result.computation()));
            self.merge_result(id, result)
        });
        match scan {
            Err(Error::Damaged(fault)) if self.salvage => warn!(run = %name, fault, "could not read the rest"),
            scan => scan?,
        }
        if !self.salvage && seen != *theirs.coverage() {
            return Err(Error::Damaged(format!("the results of {:?} do not add up to its totals", name.as_str())));
        }

        let shards_taken = self.shards_done(id) - shards_before;
        self.store.run_mut(id).absorb_record(theirs.record(), share(&shards_taken, seen.shards_done()));
        Ok(())
    }

    fn shards_done(&self, id: RunId) -> BigUint {
        self.store.run(id).summary().coverage().shards_done().clone()
    }

    fn merge_result(&mut self, id: RunId, result: StoredResult) -> Result<(), Error> {
        let Computation { shards, findings, worker, .. } = result.computation();
        if self.store.why_shut_out(worker).is_some() {
            return Ok(());
        }
        let run = self.store.run(id).summary();
        if !run.coverage().overlaps(shards) {
            return self.store.writer(id).add_merged(result);
        }
        if !run.coverage().covers(shards) {
            self.straddling.push((id, shards.clone()));
        }
        if let Some(own) = self.store.ledger().results(id).holding(shards.start())?
            && own.computation().shards == *shards
            && own.computation().findings.tally != findings.tally
        {
            return Err(Conflict::FoldersDisagree { name: run.name().clone(), shards: shards.clone() }.into());
        }
        Ok(())
    }

    fn search_remainder(&mut self, id: RunId, straddling: &ShardInterval, recompute: Recompute) -> Result<(), Error> {
        let kernel = Kernel::best();
        for shards in self.store.run(id).summary().coverage().gaps(straddling) {
            let run = self.store.run(id);
            let keep = run.boards_wanted_in(&shards);
            let findings = recompute(run.summary().space(), &shards, keep, kernel)
                .map_err(|fault| Error::damaged_run(run.summary().name(), fault))?;
            let worker = REMAINDER_WORKER.parse()?;
            let kernel = kernel.name().parse()?;
            self.store.writer(id).add_remainder(Computation { shards, keep, findings, worker, kernel })?;
        }
        Ok(())
    }
}

/// `part` over `whole`, or 0 of nothing.
fn share(part: &BigUint, whole: &BigUint) -> f64 {
    match (part.to_f64(), whole.to_f64()) {
        (Some(part), Some(whole)) if whole > 0.0 => part / whole,
        _ => 0.0,
    }
}
