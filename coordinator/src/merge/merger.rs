//! A merge in progress.

use std::collections::BTreeMap;
use std::time::Duration;

use coinperm_core::{BigUint, Findings, Kernel, ShardInterval};
use coinperm_proto::internal::{Release, RunName};
use num_traits::ToPrimitive;
use tracing::{info, warn};

use super::comparison::Comparer;
use super::settings::merged_settings;
use super::sources::{Contents, load_run, name_the_folder, open_source};
use crate::calendar::current_date;
use crate::error::{Conflict, Error};
use crate::ledger::{Folder, Ledger};
use crate::report::Recompute;
use crate::state::audits::{AuditPolicy, Audits, SecondComputation};
use crate::state::provenance::Code;
use crate::state::recount::Recount;
use crate::state::result::{AuditDraw, AuditStatus, Challenge, Computation, StoredResult};
use crate::state::source::{Source, kernel_that_ran, name_of};
use crate::state::summary::{RunId, RunRecord};
use crate::store::Store;

/// The results of one folder's run whose shards were done already, or some of them were.
struct SetAside<'a> {
    folder: &'a Folder,
    their_id: RunId,
    id: RunId,
    ranges: Vec<ShardInterval>,
}

/// The records of one run.
struct Records {
    /// The target's, if it had the run before.
    own: Option<RunRecord>,
    copies: Vec<RunRecord>,
}

pub struct Merger<'a> {
    store: Store,
    salvage: bool,
    release: &'a Release,
    recompute: Recompute<'a>,
    records: BTreeMap<RunId, Records>,
}

/// Taking results.
impl<'a> Merger<'a> {
    pub fn new(store: Store, salvage: bool, release: &'a Release, recompute: Recompute<'a>) -> Self {
        Self { store, salvage, release, recompute, records: BTreeMap::new() }
    }

    pub fn merge(mut self, sources: &[Contents]) -> Result<(), Error> {
        self.take_over_shut_outs(sources)?;
        let mut set_aside = Vec::new();
        for source in sources {
            let ledger = open_source(source.folder, self.salvage)?;
            for run in &source.runs {
                let merging = self.merge_run(source.folder, &ledger, &run.identity.name);
                set_aside.push(merging.map_err(|error| name_the_folder(error, source.folder))?);
            }
        }
        set_aside.retain(|results| !results.ranges.is_empty());

        // This comes after all the folders, since a later one may have had the remainder.
        for results in &set_aside {
            for shards in &results.ranges {
                self.search_remainder(results.id, shards)?;
            }
        }
        for results in &set_aside {
            self.compare(results).map_err(|error| name_the_folder(error, results.folder))?;
        }
        self.settle_settings()?;
        self.store.commit()
    }

    /// Two people's workers can have one id, such as `ubuntu.0`. So no run loses results unless it is being merged.
    fn take_over_shut_outs(&mut self, sources: &[Contents]) -> Result<(), Error> {
        let is_merged =
            |name: &RunName| sources.iter().flat_map(|source| &source.runs).any(|run| run.identity.name == *name);
        let bystanders = self.store.runs().map(|run| run.summary()).filter(|run| !is_merged(run.name()));
        let bystanders: Vec<(RunId, RunName)> = bystanders.map(|run| (run.id(), run.name().clone())).collect();
        for source in sources {
            for (worker, reason) in &source.shut_out {
                for (id, name) in &bystanders {
                    if self.store.ledger().results(*id).involve(worker)? {
                        let folder = source.folder.path().to_owned();
                        return Err(
                            Conflict::WouldWithdraw { name: name.clone(), worker: worker.clone(), folder }.into()
                        );
                    }
                }
                self.store.shut_out(worker, reason)?;
            }
        }
        Ok(())
    }

    fn merge_run<'b>(&mut self, folder: &'b Folder, source: &Ledger, name: &RunName) -> Result<SetAside<'b>, Error> {
        // It is read again within one snapshot, since the folder's owner may still be at work.
        let _snapshot = source.snapshot()?;
        let loaded = load_run(source, name.as_str(), self.salvage)?;
        let theirs = loaded.summary();
        let own = self.store.find(name.as_str()).ok().map(|id| self.store.run(id).summary().record().clone());
        let id = self.store.find_or_create(name, theirs.space(), theirs.keep())?;
        let records = self.records.entry(id).or_insert(Records { own, copies: Vec::new() });
        records.copies.push(theirs.record().clone());
        let shards_before = self.shards_done(id);

        let mut seen = Recount::default();
        let mut set_aside = SetAside { folder, their_id: theirs.id(), id, ranges: Vec::new() };
        source.results(theirs.id()).for_each(|result| {
            let checked = result.and_then(|result| {
                let Computation { shards, keep, findings, .. } = result.computation();
                if theirs.space().check_findings(findings, shards, *keep, 1).is_err() || seen.add(&result).is_err() {
                    return Err(Error::Damaged(format!("the result for {shards} does not balance")));
                }
                Ok(result)
            });
            match checked {
                Err(Error::Damaged(fault)) if self.salvage => {
                    warn!(run = %name, fault, "skipped a range");
                    Ok(())
                }
                checked => self.take_or_set_aside(checked?, &mut set_aside),
            }
        })?;
        if !self.salvage {
            seen.check_against(theirs).map_err(|fault| Error::damaged_run(name, fault))?;
        } else if source.format()? == 1 && seen.may_have_lost_a_doubt(theirs.record().audits) {
            warn!(run = %name, "the marks of its audits are damaged, so all its results are to be audited");
            self.store.writer(id).suspect_where(|result| seen.coverage.overlaps(&result.computation().shards))?;
        }

        let shards_taken = self.shards_done(id) - shards_before;
        self.store.run_mut(id).absorb_record(theirs.record(), share(&shards_taken, seen.coverage.shards_done()));
        Ok(set_aside)
    }

    fn shards_done(&self, id: RunId) -> BigUint {
        self.store.run(id).summary().coverage().shards_done().clone()
    }

    fn take_or_set_aside(&mut self, result: StoredResult, set_aside: &mut SetAside) -> Result<(), Error> {
        let Computation { shards, source, .. } = result.computation();
        if source.involves(|worker| self.store.why_shut_out(worker).is_some()) {
            return Ok(());
        }
        if self.store.run(set_aside.id).summary().coverage().overlaps(shards) {
            set_aside.ranges.push(shards.clone());
            return Ok(());
        }
        self.store.writer(set_aside.id).add_merged(result)
    }

    fn search_remainder(&mut self, id: RunId, set_aside: &ShardInterval) -> Result<(), Error> {
        for shards in self.store.run(id).summary().coverage().gaps(set_aside) {
            let keep = self.store.run(id).boards_wanted_in(&shards);
            let findings = self.search(id, &shards, keep)?;
            let source = self.source_of_remainder(id, &findings);
            let computation = Computation { shards, keep, findings, source, cpu_time: Duration::ZERO };
            // It is compared with the result that it completes, so only a full double check audits it again.
            self.store.writer(id).add_merged(StoredResult::new(
                computation,
                AuditDraw::LAST,
                AuditStatus::Unaudited,
            ))?;
        }
        Ok(())
    }

    fn search(&self, id: RunId, shards: &ShardInterval, keep: u64) -> Result<Findings, Error> {
        let run = self.store.run(id).summary();
        info!(run = %run.name(), %shards, "searching shards where the ranges are cut differently");
        let findings = (self.recompute)(run.space(), shards, keep, Kernel::best());
        findings.map_err(|fault| Error::damaged_run(run.name(), fault))
    }

    fn source_of_remainder(&self, id: RunId, findings: &Findings) -> Source {
        let space = self.store.run(id).summary().space();
        let kernel = kernel_that_ran(space, &findings.tally, name_of(Kernel::best()));
        Source::of_a_merge(&Code { release: Some(self.release.clone()), kernel }, current_date())
    }

    fn settle_settings(&mut self) -> Result<(), Error> {
        for (&id, records) in &self.records {
            let (state, limits) = merged_settings(records.own.as_ref(), &records.copies);
            self.store.run_mut(id).take_settings(state, limits);
            if let Some(share) = limits.audit_share {
                self.store.writer(id).raise_audits_to(share)?;
            }
        }
        Ok(())
    }
}

/// Comparing.
impl Merger<'_> {
    fn compare(&mut self, set_aside: &SetAside) -> Result<(), Error> {
        let source = open_source(set_aside.folder, self.salvage)?;
        let _snapshot = source.snapshot()?;
        let theirs = source.results(set_aside.their_id);
        // The folder's owner may have withdrawn one since it was set aside.
        let read_again = |shards: &ShardInterval| {
            let result = theirs.holding(shards.start())?;
            Ok::<_, Error>(result.filter(|result| result.computation().shards == *shards))
        };

        let id = set_aside.id;
        let search = |shards: &ShardInterval| Ok(self.search(id, shards, 0)?.tally);
        let mut comparer = Comparer::new(self.store.ledger().results(id), &search);
        let mut audited_ranges = Vec::new();
        for shards in &set_aside.ranges {
            let Some(result) = read_again(shards)? else {
                continue;
            };
            self.refuse_disagreement(comparer.add(result.computation())?, set_aside)?;
            if *result.audit() != AuditStatus::Unaudited {
                audited_ranges.push(shards);
            }
        }
        self.refuse_disagreement(comparer.finish()?, set_aside)?;

        for shards in audited_ranges {
            if let Some(result) = read_again(shards)? {
                self.carry_audit_over(set_aside, &result)?;
            }
        }
        Ok(())
    }

    fn refuse_disagreement(&self, disagreement: Option<ShardInterval>, set_aside: &SetAside) -> Result<(), Error> {
        let Some(shards) = disagreement else {
            return Ok(());
        };
        let name = self.store.run(set_aside.id).summary().name().clone();
        Err(Conflict::FoldersDisagree { name, shards, folder: set_aside.folder.path().to_owned() }.into())
    }

    /// A result that is set aside agrees with those that count, so how it stands with its audit bears on them too.
    fn carry_audit_over(&mut self, set_aside: &SetAside, result: &StoredResult) -> Result<(), Error> {
        let id = set_aside.id;
        let computation = result.computation();
        let shards = &computation.shards;
        if result.audit().auditor().is_some_and(|auditor| self.store.why_shut_out(&auditor.worker).is_some()) {
            return self.store.writer(id).change_audits_of(shards, Audits::want);
        }
        match result.audit() {
            AuditStatus::Unaudited => Ok(()),
            AuditStatus::Wanted => self.store.writer(id).change_audits_of(shards, Audits::want),
            AuditStatus::Suspect => {
                let suspect = |audits: &mut Audits, own: &mut StoredResult| !own.is_audited() && audits.suspect(own);
                self.store.writer(id).change_audits_of(shards, suspect)
            }
            AuditStatus::Passed { auditor } => {
                let kernel = computation.source.main_kernel();
                let second = SecondComputation { computation, author: auditor, avoided_kernel: Some(&kernel) };
                self.store.writer(id).compare(second, AuditPolicy::default())?;
                Ok(())
            }
            AuditStatus::Disputed(challenge) => {
                // Of several results that only add up to the disputed one, the challenge need not contradict each.
                let own = self.store.ledger().results(id).holding(shards.start())?;
                if own.is_none_or(|own| own.computation().shards != *shards) {
                    let name = self.store.run(id).summary().name().clone();
                    let folder = set_aside.folder.path().to_owned();
                    return Err(Conflict::OpenDispute { name, shards: shards.clone(), folder }.into());
                }
                let dispute =
                    |audits: &mut Audits, own: &mut StoredResult| audits.dispute(own, Challenge::clone(challenge));
                self.store.writer(id).change_audits_of(shards, dispute)
            }
        }
    }
}

/// `part` over `whole`, or 0 of nothing.
fn share(part: &BigUint, whole: &BigUint) -> f64 {
    match (part.to_f64(), whole.to_f64()) {
        (Some(part), Some(whole)) if whole > 0.0 => part / whole,
        _ => 0.0,
    }
}
