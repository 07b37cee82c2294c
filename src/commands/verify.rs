//! `verify`: a referee's checks of a stored run.

use anyhow::{Result, bail};
use coinperm_coordinator::internal::{
    Histograms, Ledger, RangeCheck, Recompute, Report, RunReader, Status, Verification, check_range, verify,
};
use coinperm_core::{BigUint, ShardInterval};
use coinperm_formats::words::{counted, fields, grouped};
use coinperm_proto::shard_number;
use coinperm_worker::internal::search_on_pool;
use serde::Serialize;
use tracing::info;

use crate::flags::compute::Threads;
use crate::flags::source::StateFlag;
use crate::output::report_text::{heading, listed, perfect};
use crate::output::terminal::print_either;

#[derive(clap::Args)]
pub struct Args {
    /// The run
    name: String,
    /// How many stored ranges to recompute, drawn at random
    #[arg(long, value_name = "N|all", default_value = "3", value_parser = sample)]
    sample: usize,
    /// Only show and recompute the stored range that holds this shard; `status --shards` lists them
    #[arg(long, value_name = "START[..END]", value_parser = start_of_range, conflicts_with = "sample")]
    range: Option<BigUint>,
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

fn start_of_range(text: &str) -> Result<BigUint> {
    let start = text.split_once("..").map_or(text, |(start, _)| start);
    Ok(shard_number(start)?)
}

/// What was checked.
enum Checked {
    WholeRun(Verification),
    OneRange(Box<RangeCheck>),
}

impl Checked {
    fn recomputed(&self) -> &[RangeCheck] {
        match self {
            Self::WholeRun(verification) => &verification.recomputed,
            Self::OneRange(check) => std::slice::from_ref(check),
        }
    }

    fn wrong_ranges(&self) -> Vec<&ShardInterval> {
        self.recomputed().iter().filter(|check| !check.agrees).map(|check| &check.shards).collect()
    }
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
    let report = reader.report(&folder.live_state())?;
    let checked = match &args.range {
        Some(shard) => Checked::OneRange(Box::new(check_range(&reader, shard, recompute)?)),
        None => Checked::WholeRun(verify(&reader, args.sample, recompute)?),
    };
    print_either(json, &as_json(&report, &checked), || as_text(&report, &checked))?;

    let wrong = checked.wrong_ranges();
    if !wrong.is_empty() {
        let shards = listed(&wrong);
        bail!(
            "the stored results for shards {shards} are not what this machine computes; do not use this run's counts"
        );
    }
    Ok(())
}

fn as_text(report: &Report, checked: &Checked) -> String {
    let mut lines = Vec::new();
    if let Checked::WholeRun(verification) = checked {
        let ranges = counted(verification.ranges, "range");
        let boards = grouped(verification.boards);
        lines.push(("perfect", perfect(report)));
        lines.push(("accounts", format!("{ranges}, which balance, never overlap, and add up to the totals")));
        lines.push(("gaps", describe_gaps(report)));
        lines.push(("boards", format!("{boards} stored, each walked again and found perfect")));
        if let Status::Complete { theorem: Some(theorem) } = &report.status {
            lines.push(("theorem", theorem.clone()));
        }
    }
    for check in checked.recomputed() {
        lines.push(("recomputed", describe_check(check)));
    }
    fields(&heading(report), &lines)
}

fn describe_gaps(report: &Report) -> String {
    if report.gap_count == 0 {
        return "none".to_owned();
    }
    format!("{}, so no count is final: shards {}", report.gap_count, listed(&report.gaps))
}

fn describe_check(check: &RangeCheck) -> String {
    let verdict = if check.agrees { "agrees" } else { "DIFFERS" };
    let recorded = grouped(&check.recorded_perfect);
    let found = grouped(&check.perfect_now);
    format!(
        "{} {verdict}: {recorded} perfect recorded by {} on {}, and {found} now on {}",
        check.shards, check.recorded_by, check.recorded_kernel, check.kernel_now
    )
}

#[derive(Serialize)]
struct VerificationJson<'a> {
    name: &'a str,
    status: &'static str,
    gaps: Vec<String>,
    gap_count: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    ranges: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<String>,
    ok: bool,
    recomputed: Vec<CheckJson<'a>>,
}

#[derive(Serialize)]
struct CheckJson<'a> {
    start: String,
    end: String,
    agrees: bool,
    recorded: RecordedJson<'a>,
    now: RecomputedJson,
}

#[derive(Serialize)]
struct RecordedJson<'a> {
    worker: &'a str,
    kernel: &'a str,
    perfect: String,
    /// They are long, so they are given only for a range that was asked for by itself.
    histograms: Option<&'a Histograms>,
}

#[derive(Serialize)]
struct RecomputedJson {
    kernel: &'static str,
    perfect: String,
}

fn as_json<'a>(report: &'a Report, checked: &'a Checked) -> VerificationJson<'a> {
    let whole_run = match checked {
        Checked::WholeRun(verification) => Some(verification),
        Checked::OneRange(_) => None,
    };
    let with_histograms = whole_run.is_none();
    VerificationJson {
        name: report.name.as_str(),
        status: report.status.name(),
        gaps: report.gaps.iter().map(ShardInterval::to_string).collect(),
        gap_count: report.gap_count,
        ranges: whole_run.map(|verification| verification.ranges),
        boards: whole_run.map(|verification| verification.boards.to_string()),
        ok: checked.wrong_ranges().is_empty(),
        recomputed: checked.recomputed().iter().map(|check| check_as_json(check, with_histograms)).collect(),
    }
}

fn check_as_json(check: &RangeCheck, with_histograms: bool) -> CheckJson<'_> {
    CheckJson {
        start: check.shards.start().to_string(),
        end: check.shards.end().to_string(),
        agrees: check.agrees,
        recorded: RecordedJson {
            worker: check.recorded_by.as_str(),
            kernel: check.recorded_kernel.as_str(),
            perfect: check.recorded_perfect.to_string(),
            histograms: if with_histograms { check.recorded_histograms.as_ref() } else { None },
        },
        now: RecomputedJson { kernel: check.kernel_now.name(), perfect: check.perfect_now.to_string() },
    }
}
