//! Two clusters search parts of the same runs. Their folders or archives are merged, and a third cluster finishes the job.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use coinperm_coordinator::internal::{
    Conflict, Coordinator, Error, Folder, Limits, MergeOptions, ServingOptions, merge_folders,
};
use coinperm_core::{Findings, Kernel, RangeError, ShardInterval, Space};
use coinperm_proto::internal::Release;
use fastrand::Rng;
use tempfile::TempDir;

use crate::checker::Checker;
use crate::cluster::Cluster;
use crate::history::{Event, History};
use crate::plan::Plan;

/// There are three clusters, so each has a shorter life than usual.
const WORK: Duration = Duration::from_secs(12);
const FAULTS_END: Duration = Duration::from_secs(6);
/// They meet, leave a gap, or most often overlap.
const PAIRS_OF_PARTS: [[&str; 2]; 7] =
    [["0/2", "1/2"], ["0/3", "2/3"], ["0/2", "1/3"], ["1/3", "0/2"], ["1/3", "1/2"], ["1/2", "1/3"], ["1/4", "0/2"]];

/// A part that is to be merged, and what it holds.
type Source<'a> = (Coordinator, &'a Checker<'a>);

pub fn search_parts_and_merge(plan: &Plan, random: &mut Rng, history: &mut History) -> Result<()> {
    let scratch = scratch_folder()?;
    let part_plans = random.choice(PAIRS_OF_PARTS).unwrap().map(|part| plan_of_a_part(plan, part));
    let mut parts = Vec::new();
    let mut coordinators = Vec::new();
    for part_plan in &part_plans {
        let coordinator = Coordinator::in_memory(random.u64(..))?;
        let (coordinator, checker) = Cluster::new(part_plan, coordinator, random.fork(), history)?.run()?;
        coordinators.push(coordinator);
        parts.push(checker);
    }

    // The target is the first part's folder, or an empty one. If the merge created that, its secret would be random.
    let mut sources: Vec<Source> = coordinators.into_iter().zip(&parts).collect();
    let first = if random.bool() { sources.remove(0).0 } else { Coordinator::in_memory(random.u64(..))? };
    let target = save(first, &scratch.path().join("merged"))?;
    let outcome = if random.bool() {
        merge_from_folders(&target, sources, scratch.path())
    } else {
        history.count(Event::MergedFromArchives);
        merge_from_archives(plan, &target, &sources, scratch.path(), history)
    };
    if let Err(failure) = outcome {
        let is_right = match failure.downcast_ref() {
            Some(Error::Refused(conflict)) => may_refuse(conflict, plan, &parts),
            _ => false,
        };
        return if is_right { Ok(()) } else { Err(failure.context("the merge failed")) };
    }
    history.count(Event::Merged);

    let last_plan = plan_of_the_rest(plan);
    let mut coordinator = Coordinator::open(&target, ServingOptions::default())?;
    // A simulated crash keeps what is committed, so there is no need to wait for the disk.
    coordinator.commit()?;
    coordinator.connection().pragma_update(None, "synchronous", "OFF")?;
    let mut merged = Checker::new(&last_plan);
    merged.check_ledger(&mut coordinator, history).context("after the merge")?;
    check_merged(plan, &parts, &merged, history)?;
    Cluster::new(&last_plan, coordinator, random.fork(), history)?.run().context("after the merge")?;
    Ok(())
}

fn merge_from_folders(target: &Folder, sources: Vec<Source>, scratch: &Path) -> Result<()> {
    let mut folders = Vec::new();
    for (index, (coordinator, _)) in sources.into_iter().enumerate() {
        folders.push(save(coordinator, &scratch.join(format!("part-{index}")))?);
    }
    merge_folders(target, &folders, MergeOptions::default(), &Release::of_the_libraries(), &recompute)?;
    Ok(())
}

/// An archive holds one run, so each run has a merge of its own.
fn merge_from_archives(
    plan: &Plan,
    target: &Folder,
    sources: &[Source],
    scratch: &Path,
    history: &mut History,
) -> Result<()> {
    for (run, planned) in plan.runs.iter().enumerate() {
        let mut archives = Vec::new();
        for (index, (coordinator, checker)) in sources.iter().enumerate() {
            let path = scratch.join(format!("{}-part-{index}", planned.name));
            fs::write(&path, checker.accounts(run).archive(coordinator.ledger(), history)?)?;
            archives.push(Folder::new(path));
        }
        let options = MergeOptions { run: Some(planned.name.as_str()), ..MergeOptions::default() };
        merge_folders(target, &archives, options, &Release::of_the_libraries(), &recompute)?;
    }
    Ok(())
}

/// It is in memory where the system has a place for that.
fn scratch_folder() -> Result<TempDir> {
    Ok(TempDir::new_in("/dev/shm").or_else(|_| TempDir::new())?)
}

fn plan_of_a_part(plan: &Plan, part: &str) -> Plan {
    let mut part_plan = Plan { work: WORK, faults_end: FAULTS_END, ..plan.clone() };
    for run in &mut part_plan.runs {
        run.limits.part = Some(part.parse().unwrap());
    }
    part_plan
}

fn plan_of_the_rest(plan: &Plan) -> Plan {
    let mut last_plan = Plan { work: WORK, faults_end: FAULTS_END, ..plan.clone() };
    for run in &mut last_plan.runs {
        run.limits = Limits { audit_share: run.limits.audit_share, ..Limits::default() };
    }
    last_plan
}

/// Makes a state folder of a ledger that is in memory.
fn save(mut coordinator: Coordinator, path: &Path) -> Result<Folder> {
    fs::create_dir(path)?;
    coordinator.commit()?;
    coordinator.connection().execute("VACUUM INTO ?", [path.join("ledger.sqlite").to_str()])?;
    Ok(Folder::new(path))
}

fn recompute(space: &Arc<Space>, shards: &ShardInterval, keep: u64, kernel: Kernel) -> Result<Findings, RangeError> {
    space.search_shards(shards, keep, kernel)
}

fn may_refuse(conflict: &Conflict, plan: &Plan, parts: &[Checker]) -> bool {
    match conflict {
        // The merge of one run's archive must not withdraw results of another run, even right ones.
        Conflict::WouldWithdraw { worker, .. } => plan.wrong_worker() == Some(worker.to_string()),
        _ => parts.iter().any(|part| has_suspect_run(plan, part)),
    }
}

fn has_suspect_run(plan: &Plan, part: &Checker) -> bool {
    (0..plan.runs.len()).any(|run| part.accounts(run).is_suspect())
}

/// The merged folder has done exactly the shards that some part had done, but for those of workers that are shut out.
fn check_merged(plan: &Plan, parts: &[Checker], merged: &Checker, history: &mut History) -> Result<()> {
    for part in parts {
        ensure!(merged.shut_out().is_superset(part.shut_out()), "a merge has let a shut-out worker back in");
    }
    for (run, planned) in plan.runs.iter().enumerate() {
        let mut is_done = vec![false; planned.case.shard_count()];
        let in_parts: Vec<_> = parts.iter().flat_map(|part| part.accounts(run).stored()).collect();
        for stored in &in_parts {
            if !merged.shut_out().contains(&stored.worker) {
                let is_kept = merged.accounts(run).done_among(&stored.shards) == stored.shards.len();
                ensure!(is_kept, "a merge has lost shards of {stored:?}");
            }
            is_done[stored.shards.clone()].fill(true);
        }
        for stored in merged.accounts(run).stored() {
            ensure!(!is_done[stored.shards.clone()].contains(&false), "a merge has made up shards of {stored:?}");
            if !in_parts.iter().any(|original| original.shards == stored.shards) {
                history.count(Event::RemainderSearched);
            }
        }
    }
    Ok(())
}
