//! `verify`: a referee's checks of a stored run.

mod json;
mod outcome;
mod text;

use anyhow::{Result, bail};
use coinperm_coordinator::internal::{
    Conflict, Error, Ledger, PlannedRange, RangeCheck, Recompute, Report, RunReader, check_accounts, check_range,
    plan_range,
};
use coinperm_core::{BigUint, Kernel, ShardInterval};
use coinperm_formats::words::{cost, counted};
use coinperm_proto::shard_number;
use coinperm_worker::internal::search_on_pool;
use outcome::Outcome;
use tracing::info;

use crate::flags::compute::Threads;
use crate::flags::source::StateFlag;
use crate::output::report_text::listed;
use crate::output::terminal::print_either;

/// The most by which the portable kernel is slower than a vector one, in the table of docs/performance.md.
const WORST_SLOWDOWN: f64 = 40.0;
const SECONDS_WORTH_A_NOTICE: f64 = 1.0;
/// Walking fewer boards than this again takes about a second.
const BOARDS_WORTH_A_NOTICE: u64 = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// The run
    name: String,
    /// How many stored ranges of shards to recompute. They are drawn at random, the costlier ones more often
    #[arg(long, value_name = "N|all", default_value = "3", value_parser = sample)]
    sample: usize,
    /// Only show and recompute the stored ranges that hold these shards; `status --shards` lists them
    #[arg(long, value_name = "START[..END]", value_parser = shards, conflicts_with = "sample")]
    range: Option<ShardInterval>,
    /// Recompute on this kernel: auto, scalar, avx2 or neon [default: another than the one recorded]
    #[arg(long)]
    kernel: Option<Kernel>,
    #[command(flatten)]
    state: StateFlag,
    #[command(flatten)]
    threads: Threads,
}

fn sample(text: &str) -> Result<usize, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(usize::MAX);
    }
    text.parse().or(Err("give a number of ranges, or `all`"))
}

/// It always holds its start, whatever its end.
fn shards(text: &str) -> Result<ShardInterval> {
    let (start, end) = text.split_once("..").unwrap_or((text, ""));
    let start = shard_number(start)?;
    let end = if end.is_empty() { BigUint::ZERO } else { shard_number(end)? };
    let end = end.max(&start + 1_u8);
    Ok(ShardInterval::new(start, end))
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let folder = args.state.folder();
    let pool = args.threads.pool()?;
    let recompute: Recompute = &|space, shards, keep, kernel| {
        info!("recomputing shards {shards} on the {kernel} kernel");
        search_on_pool(&pool, space, shards, keep, kernel)
    };
    let ledger = Ledger::open(&folder)?;
    let reader = RunReader::open(&ledger, &args.name)?;
    let report = match reader.report(&folder.live_state()) {
        Err(Error::Unbalanced(..) | Error::Unsettled(..)) if args.range.is_some() => None,
        report => Some(report?),
    };
    let outcome = verify(&reader, report, args, recompute)?;
    print_either(json, &json::as_json(&outcome), || text::as_text(&outcome))?;

    let wrong = outcome.wrong_ranges();
    if !wrong.is_empty() {
        let shards = listed(&wrong);
        bail!(
            "the stored results for shards {shards} are not what this machine computes; do not use this run's counts"
        );
    }
    Ok(())
}

fn verify(reader: &RunReader, report: Option<Report>, args: &Args, recompute: Recompute) -> Result<Outcome> {
    let (accounts, plan) = match &args.range {
        Some(shards) => (None, plan_ranges(reader, shards, args.kernel)?),
        None => {
            if let Some(report) = &report
                && report.kept >= BOARDS_WORTH_A_NOTICE
            {
                info!("checking the accounts, and walking {} again", counted(report.kept, "kept board"));
            }
            let mut accounts = check_accounts(reader, args.sample, args.kernel)?;
            let plan = std::mem::take(&mut accounts.drawn);
            (Some(accounts), plan)
        }
    };
    let share_recomputed = plan.iter().fold(0.0, |sum, planned| sum + planned.share_of_work).min(1.0);
    announce_cost(&plan, share_recomputed);
    let mut checks: Vec<RangeCheck> = Vec::new();
    for planned in &plan {
        checks.push(check_range(reader, planned, recompute)?);
    }
    let is_archive = args.state.folder().path().is_file();
    Ok(Outcome { name: reader.name().clone(), report, accounts, is_archive, checks, share_recomputed })
}

/// The stored ranges that hold any of `shards`.
fn plan_ranges(reader: &RunReader, shards: &ShardInterval, kernel: Option<Kernel>) -> Result<Vec<PlannedRange>> {
    let mut plan = Vec::new();
    for finished in reader.finished_intervals() {
        let mut next = shards.start().max(finished.start()).clone();
        while shards.contains(&next) && finished.contains(&next) {
            let planned = plan_range(reader, &next, kernel)?;
            next = planned.shards.end().clone();
            plan.push(planned);
        }
    }
    if plan.is_empty() {
        return Err(
            Error::from(Conflict::ShardNotDone { name: reader.name().clone(), shard: shards.start().clone() }).into()
        );
    }
    Ok(plan)
}

fn announce_cost(plan: &[PlannedRange], share: f64) {
    if plan.is_empty() {
        return;
    }
    let mut recorded_seconds = 0.0;
    let mut worst_seconds = 0.0;
    for planned in plan {
        let is_slower = planned.kernel_now == Kernel::SCALAR && planned.recorded_code.kernel.as_str() != "scalar";
        recorded_seconds += planned.recorded_seconds;
        worst_seconds += planned.recorded_seconds * if is_slower { WORST_SLOWDOWN } else { 1.0 };
    }
    let ranges = counted(plan.len(), "range");
    let work =
        format!("{ranges}, {} of the stored work, which took {}", text::percentage(share), cost(recorded_seconds));
    if worst_seconds > recorded_seconds + SECONDS_WORTH_A_NOTICE {
        let worst = cost(worst_seconds);
        info!("about to recompute {work}. The portable kernel may need up to {worst}; --kernel auto is faster");
    } else {
        info!("about to recompute {work}");
    }
}
