//! A referee's checks of a stored run. First its accounts are checked, and then some ranges are computed again.

use std::sync::Arc;

use coinperm_core::{BigUint, Findings, Kernel, RangeError, ShardInterval, Space, Tally};
use coinperm_proto::internal::WorkerId;
use num_traits::ToPrimitive;

use super::model::Histograms;
use super::range_draw::WeightedDraw;
use super::reader::RunReader;
use crate::error::{Conflict, Error};
use crate::state::passed_audits::PassedAudits;
use crate::state::provenance::Code;
use crate::state::recount::Recount;
use crate::state::result::{Computation, StoredResult};
use crate::state::source::name_of;
use crate::state::summary::Summary;

/// A faulty worker may have skipped its work. So this much of a range's chance comes from its length alone.
const CHANCE_BY_LENGTH: f64 = 0.1;
/// A joined range that took longer than this is drawn only if there are too few others.
const LONG_RANGE_SECONDS: f64 = 10.0;

/// Searches a range for so many boards on a kernel. The caller supplies the threads.
pub type Recompute<'a> = &'a dyn Fn(&Arc<Space>, &ShardInterval, u64, Kernel) -> Result<Findings, RangeError>;

/// What a check of the accounts found. Any fault in them is an error instead.
#[derive(Debug, Default)]
pub struct Accounts {
    /// Whether every stored field is under a checksum. In format 1, the audits and the workers shut out are not.
    pub has_every_checksum: bool,
    /// The stored results, each of which balances.
    pub ranges: u64,
    /// The stored boards, each of which the naive reference found perfect, or to meet the run's condition.
    pub boards: u64,
    pub audits: AuditSummary,
    /// The ranges to compute again, in order.
    pub drawn: Vec<PlannedRange>,
    /// The share of the work that lies in joined ranges which were passed over for their length.
    pub share_in_long_ranges: f64,
}

/// What the run's own records say of its audits. It counts the results of single leases, even where they are joined.
#[derive(Debug, Default)]
pub struct AuditSummary {
    pub results: u64,
    pub passed: PassedAudits,
}

/// A stored range, and what it would take to compute it again.
#[derive(Debug)]
pub struct PlannedRange {
    pub shards: ShardInterval,
    /// Its CPU time, or an estimate where that was not recorded.
    pub recorded_seconds: f64,
    /// Its share of the work of all the results.
    pub share_of_work: f64,
    pub recorded_code: Code,
    /// The kernel whose code will run.
    pub kernel_now: Kernel,
}

/// One range, as recorded and as computed again.
#[derive(Debug)]
pub struct RangeCheck {
    pub shards: ShardInterval,
    pub recorded_by: WorkerId,
    pub recorded_code: Code,
    pub recorded_perfect: BigUint,
    /// Set if the range has any.
    pub recorded_histograms: Option<Histograms>,
    pub kernel_now: Kernel,
    /// Whether that is other code than any which computed it before.
    pub is_other_kernel: bool,
    pub perfect_now: BigUint,
    /// What a range of an estimate has in place of perfect boards: the sum of its values, as recorded and now.
    pub value_sums: Option<[BigUint; 2]>,
    /// Under a condition, its matches, as recorded and now.
    pub matches: Option<[u128; 2]>,
    /// Whether every count and board is the same.
    pub agrees: bool,
}

/// Checks every result and kept board, and that they add up to the totals. Draws `sample_size` ranges, by their work.
///
/// They will be computed on `kernel` if one is given, and otherwise on another than before, where there is one.
pub fn check_accounts(reader: &RunReader, sample_size: usize, kernel: Option<Kernel>) -> Result<Accounts, Error> {
    let ledger = reader.ledger();
    let run = reader.summary();
    let damaged = |fault: String| Error::damaged_run(run.name(), fault);
    ledger.check_integrity()?;
    let shut_out = ledger.shut_out().all()?;

    let planner = Planner::new(run, kernel);
    let mut accounts = Accounts { has_every_checksum: ledger.format()? > 1, ..Accounts::default() };
    let mut recount = Recount::default();
    let mut draw = WeightedDraw::new(sample_size, fastrand::Rng::new());
    let mut total_seconds = 0.0;
    let mut long_seconds = 0.0;
    let results = ledger.results(run.id());
    results.for_each::<Error>(|result| {
        let result = result?;
        let Computation { shards, keep, findings, source, .. } = result.computation();
        let laws = run.space().check_findings(findings, shards, *keep, usize::MAX);
        laws.map_err(|imbalance| damaged(format!("for shards {shards}, {imbalance}")))?;
        let auditor = result.audit().auditor();
        let is_shut_out = |worker: &WorkerId| shut_out.contains_key(worker);
        if source.involves(is_shut_out) || auditor.is_some_and(|auditor| is_shut_out(&auditor.worker)) {
            return Err(damaged(format!("the result for {shards} rests on a worker that is shut out")));
        }
        recount.add(&result).map_err(damaged)?;
        accounts.ranges += 1;
        accounts.boards += findings.kept.len() as u64;
        accounts.audits.add(&result);

        let planned = planner.plan(result.computation());
        let is_long = source.author().is_none() && planned.recorded_seconds > LONG_RANGE_SECONDS;
        total_seconds += planned.recorded_seconds;
        if is_long {
            long_seconds += planned.recorded_seconds;
        }
        let chance = (1.0 - CHANCE_BY_LENGTH) * planned.share_of_work + CHANCE_BY_LENGTH * planner.share_of(shards);
        draw.offer(planned, chance, is_long);
        Ok(())
    })?;

    recount.check_against(run).map_err(damaged)?;
    // While there is a gap, boards that a later range was spared may still have to be found again.
    let boards_due = run.coverage().total().boards_to_list().min(run.keep().boards().into());
    if run.coverage().covers(&run.space().shards()) && u128::from(run.kept()) < boards_due {
        return Err(damaged("it lists fewer boards than it was to keep".to_owned()));
    }
    if recount.provenance != results.provenance(run)? {
        return Err(damaged("its provenance is not that of its results".to_owned()));
    }

    accounts.drawn = draw.into_drawn();
    accounts.drawn.sort_by(|one, other| one.shards.start().cmp(other.shards.start()));
    // The run's CPU time, by which the shares were first taken, includes that of its audits.
    if total_seconds > 0.0 {
        for planned in &mut accounts.drawn {
            planned.share_of_work = planned.recorded_seconds / total_seconds;
        }
        if (accounts.drawn.len() as u64) < accounts.ranges {
            accounts.share_in_long_ranges = long_seconds / total_seconds;
        }
    }
    Ok(accounts)
}

impl AuditSummary {
    fn add(&mut self, result: &StoredResult) {
        self.results += result.original_results();
        self.passed.add(result.passed_audits());
    }
}

/// Works out what it would take to compute a run's ranges again.
struct Planner<'a> {
    run: Summary<'a>,
    kernel: Option<Kernel>,
    total_found: f64,
}

/// Where no CPU time was recorded, what a range holds is the best guide to its work.
fn amount_found(tally: &Tally) -> f64 {
    tally.weight().max(tally.hits) as f64
}

impl<'a> Planner<'a> {
    fn new(run: Summary<'a>, kernel: Option<Kernel>) -> Self {
        Self { run, kernel, total_found: amount_found(&run.coverage().total()) }
    }

    /// Their share of the shards that are done.
    fn share_of(&self, shards: &ShardInterval) -> f64 {
        let done = self.run.coverage().shards_done().to_f64().unwrap_or(f64::INFINITY);
        shards.len().to_f64().unwrap_or(0.0) / done.max(1.0)
    }

    fn plan(&self, computation: &Computation) -> PlannedRange {
        let run_seconds = self.run.record().cpu_time.as_secs_f64();
        let share_of_work = if !computation.cpu_time.is_zero() && run_seconds > 0.0 {
            computation.cpu_time.as_secs_f64() / run_seconds
        } else if self.total_found > 0.0 {
            amount_found(&computation.findings.tally) / self.total_found
        } else {
            self.share_of(&computation.shards)
        };
        PlannedRange {
            shards: computation.shards.clone(),
            recorded_seconds: share_of_work * run_seconds,
            share_of_work,
            recorded_code: computation.source.code(),
            kernel_now: self.kernel_for(computation),
        }
    }

    fn kernel_for(&self, computation: &Computation) -> Kernel {
        if !self.run.space().uses_vectors(&computation.findings.tally) {
            return Kernel::SCALAR;
        }
        let unused = Kernel::available().find(|&kernel| !computation.source.has_used(&name_of(kernel)));
        self.kernel.or(unused).unwrap_or_else(Kernel::best)
    }
}

/// The stored range that holds `shard`. `kernel` is as in [`check_accounts`].
pub fn plan_range(reader: &RunReader, shard: &BigUint, kernel: Option<Kernel>) -> Result<PlannedRange, Error> {
    let computation = computation_holding(reader, shard)?;
    Ok(Planner::new(reader.summary(), kernel).plan(&computation))
}

fn computation_holding(reader: &RunReader, shard: &BigUint) -> Result<Computation, Error> {
    let run = reader.summary();
    match reader.ledger().results(run.id()).holding(shard)? {
        Some(result) => Ok(result.into_computation()),
        None => Err(Conflict::ShardNotDone { name: run.name().clone(), shard: shard.clone() }.into()),
    }
}

/// Computes a stored range again.
pub fn check_range(reader: &RunReader, planned: &PlannedRange, recompute: Recompute) -> Result<RangeCheck, Error> {
    let run = reader.summary();
    let space = run.space();
    let computation = computation_holding(reader, planned.shards.start())?;
    let kernel_now = planned.kernel_now;
    let is_other_kernel = !computation.source.has_used(&name_of(kernel_now));
    let Computation { shards, keep, findings: recorded, source, .. } = computation;
    let found = recompute(space, &shards, keep, kernel_now).map_err(|fault| Error::damaged_run(run.name(), fault))?;

    let has_histograms = recorded.tally.weight() > 0;
    let value_sums = run.is_estimate().then(|| [recorded.tally.value_sum.clone(), found.tally.value_sum.clone()]);
    let matches = recorded.tally.matches.zip(found.tally.matches).map(|(before, now)| [before.boards, now.boards]);
    Ok(RangeCheck {
        shards,
        recorded_by: source.worker(),
        recorded_code: source.code(),
        recorded_perfect: space.perfect_boards(&recorded.tally),
        recorded_histograms: if has_histograms { Some(Histograms::from(&recorded.tally)) } else { None },
        kernel_now,
        is_other_kernel,
        perfect_now: space.perfect_boards(&found.tally),
        value_sums,
        matches,
        agrees: recorded == found,
    })
}
