//! Folds other state folders into one, in a single transaction.
//!
//! A result for shards that are all done is dropped. One that only straddles the edge of what is done cannot be
//! split, so its remainder is searched again here. That is at most one lease's work at each edge.

use std::collections::BTreeMap;
use std::sync::Arc;

use coinperm_core::{Kernel, ShardRange};
use num_traits::ToPrimitive;
use tracing::warn;

use crate::accounts::{Accounts, span_of};
use crate::ledger::{AuditState, RunState, StoredResult, StoredRun};
use crate::{Audience, Coordinator, Error, Folder, Ledger, Recompute};

/// What to merge.
#[derive(Clone, Copy, Debug, Default)]
pub struct MergeOptions<'a> {
    /// Only the run of this name.
    pub run: Option<&'a str>,
    /// Skip what is damaged, and leave it as a gap.
    pub salvage: bool,
}

struct Source<'a> {
    folder: &'a Folder,
    runs: Vec<StoredRun>,
    shut_out: Vec<(String, String)>,
}

/// Merges `sources` into `target`, and gives the names of the runs merged. After an error, no folder has changed.
pub fn merge(
    target: &Folder,
    sources: &[Folder],
    options: MergeOptions,
    recompute: Recompute,
) -> Result<Vec<String>, Error> {
    let same = |one: &Folder, other: &Folder| {
        one.path().canonicalize().is_ok_and(|path| other.path().canonicalize().is_ok_and(|other| path == other))
    };
    let mut read = Vec::<Source>::new();
    // A pattern such as `parts/*` may name the target too.
    let has_ledger = target.ledger_path().exists();
    for folder in has_ledger.then_some(target).into_iter().chain(sources) {
        if !read.iter().any(|source| same(source.folder, folder)) {
            read.push(Source::read(folder, options)?);
        }
    }
    let names = check_together(&read, options)?;

    let (had_folder, sources) = (target.path().exists(), &read[usize::from(has_ledger)..]);
    let mut coordinator = Coordinator::open(target, Audience::default())?;
    let outcome = coordinator.absorb(sources, options, recompute).and_then(|()| coordinator.commit());
    drop(coordinator);
    if outcome.is_err() && !has_ledger {
        let _ =
            std::fs::remove_file(target.ledger_path()).and_then(|()| std::fs::remove_file(target.path().join("lock")));
        let _ = if had_folder { Ok(()) } else { std::fs::remove_dir(target.path()) };
    }
    outcome.map(|()| names)
}

impl<'a> Source<'a> {
    fn read(folder: &'a Folder, options: MergeOptions) -> Result<Self, Error> {
        let read = || {
            let ledger = Ledger::open(folder)?;
            let _snapshot = ledger.snapshot()?;
            let names = ledger.run_names()?.into_iter().filter(|name| options.run.is_none_or(|only| only == name));
            let runs = names.map(|name| if options.salvage { ledger.run_heading(&name) } else { ledger.run(&name) });
            Ok(Self { folder, runs: runs.collect::<Result<_, _>>()?, shut_out: ledger.shut_out_workers()? })
        };
        read().map_err(|error| blame(error, folder))
    }
}

fn blame(error: Error, folder: &Folder) -> Error {
    match error {
        Error::Damaged(fault) => Error::Damaged(format!("in {}: {fault}", folder.path().display())),
        other => other,
    }
}

fn check_together(sources: &[Source], options: MergeOptions) -> Result<Vec<String>, Error> {
    let mut by_name = BTreeMap::<&str, Vec<(&Source, &StoredRun)>>::new();
    sources.iter().for_each(|source| {
        source.runs.iter().for_each(|run| by_name.entry(&run.name).or_default().push((source, run)))
    });
    let refuse = |[(one, first), (other, second)]: [(&Source, &StoredRun); 2], advice: &str| {
        let [one, other] = [one, other].map(|source| source.folder.path().display());
        let fault = first.differences(&second.record).unwrap_or_else(|| "--name".to_owned());
        Err(Error::Conflict(format!(
            "{} in {one} and {} in {other} differ in {fault}; {advice}",
            first.name, second.name
        )))
    };
    for copies in by_name.values() {
        if let Some(&odd) = copies.iter().find(|(_, run)| copies[0].1.differences(&run.record).is_some()) {
            return refuse([copies[0], odd], "only parts of one run can be merged");
        }
    }
    // A run's usual name is made from its flags, so a slip in a flag shows as unfinished runs in two folders that have
    // no run in common.
    let unfinished = || by_name.values().flatten().filter(|(_, run)| !run.has_finished(&run.all_shards()));
    let are_strangers =
        |one: &Source, other: &Source| !one.runs.iter().any(|run| other.runs.iter().any(|same| run.name == same.name));
    for &one in unfinished() {
        if let Some(&other) = unfinished().find(|other| are_strangers(one.0, other.0)) {
            return refuse([one, other], "if they are meant to be two runs, merge each by itself with --run NAME");
        }
    }
    match options.run.filter(|_| by_name.is_empty()) {
        Some(name) => Err(Error::Conflict(format!("none of the folders has a run named {name:?}"))),
        None => Ok(by_name.into_keys().map(str::to_owned).collect()),
    }
}

impl Coordinator {
    fn absorb(&mut self, sources: &[Source], options: MergeOptions, recompute: Recompute) -> Result<(), Error> {
        sources
            .iter()
            .flat_map(|source| &source.shut_out)
            .try_for_each(|(worker, reason)| self.shut_out(worker, reason))?;
        let mut straddlers = Vec::new();
        for Source { folder, runs, .. } in sources {
            let ledger = Ledger::open(folder)?;
            for run in runs {
                let absorbed = self.absorb_run(&ledger, &run.name, options.salvage, &mut straddlers);
                absorbed.map_err(|error| blame(error, folder))?;
            }
        }
        for (index, straddler) in straddlers {
            let run = &mut self.runs[index];
            for gap in run.stored.accounts.gaps(&span_of(&straddler)) {
                let count = (&gap.end - &gap.start).to_u64().expect("a gap is no longer than its range");
                let (range, kernel) = (ShardRange { start: gap.start, count }, Kernel::best());
                let keep = run.stored.accounts.room_at(&range.start, run.stored.record.keep);
                let findings = recompute(&run.stored.space, &range, keep, kernel);
                let (worker, kernel, audit) = ("merge".to_owned(), kernel.to_string(), AuditState::Unaudited);
                let (auditor, second_digest, lot) = (String::new(), Vec::new(), u32::MAX);
                let result = StoredResult { range, keep, findings, worker, kernel, lot, audit, auditor, second_digest };
                run.add_result(&self.ledger, &result)?;
            }
        }
        Ok(())
    }

    fn absorb_run(
        &mut self,
        source: &Ledger,
        name: &str,
        salvage: bool,
        straddlers: &mut Vec<(usize, ShardRange)>,
    ) -> Result<(), Error> {
        // Read again within one snapshot, since the folder's owner may still be at work.
        let _snapshot = source.snapshot()?;
        let theirs = if salvage { source.run_heading(name)? } else { source.run(name)? };
        let index = self.find_or_create(name, Arc::clone(&theirs.space), theirs.record.keep)?;
        let run = &mut self.runs[index];
        let (mut seen, mut new_shards) = (Accounts::default(), 0.0);
        let scanned = source.each_result(theirs.id, |result| {
            let mut result = match result {
                Err(Error::Damaged(fault)) if salvage => {
                    warn!("skipped a range: {fault}");
                    return Ok(());
                }
                result => result?,
            };
            let span = span_of(&result.range);
            if span.is_empty()
                || seen.overlaps(&span)
                || result.findings.check(&theirs.space, &result.range, result.keep, 1).is_err()
            {
                return Err(Error::Damaged(format!("the result for {} does not balance", result.range)));
            }
            seen.add(span.start.clone(), result.stretch());
            if self.shut_out.contains_key(&result.worker) {
                return Ok(());
            }
            if self.shut_out.contains_key(&result.auditor) {
                (result.audit, result.auditor) = (AuditState::Wanted, String::new());
            }
            if !run.stored.accounts.overlaps(&span) {
                new_shards += result.range.count as f64;
                return run.add_result(&self.ledger, &result);
            }
            if !run.stored.accounts.covers(&span) {
                straddlers.push((index, result.range.clone()));
            }
            match self.ledger.result_at(run.stored.id, &span.start)? {
                Some(own) if own.range == result.range && own.findings.tally != result.findings.tally => {
                    Err(Error::Conflict(format!(
                        "the folders disagree on shards {} of {name}; `verify --range {}` tells which is wrong",
                        own.range, span.start
                    )))
                }
                _ => Ok(()),
            }
        });
        match scanned {
            Err(Error::Damaged(fault)) if salvage => warn!("could not read the rest of {name}: {fault}"),
            scanned => scanned?,
        }
        if !salvage && seen != theirs.accounts {
            return Err(Error::Damaged(format!("the results of {name:?} do not add up to its totals")));
        }

        run.add_origins(theirs.origins());
        let record = &mut run.stored.record;
        let share = seen.shards().to_f64().filter(|&shards| shards > 0.0).map_or(0.0, |shards| new_shards / shards);
        record.cpu_micros = record.cpu_micros.saturating_add((theirs.record.cpu_micros as f64 * share) as u64);
        // What is left of a merged run is the whole of its gaps.
        record.limits = coinperm_proto::v1::Limits { audit: record.limits.audit, ..Default::default() };
        record.set_state(RunState::Active);
        Ok(())
    }
}
