//! `verify`: a referee's checks of a stored run.

use anyhow::{Result, ensure};
use coinperm_coordinator::{Ledger, RangeCheck, Recompute};
use coinperm_formats::words::{counted, fields, grouped};
use coinperm_proto::shard_number;
use coinperm_worker::search_in_parallel;
use num_bigint::BigUint;
use serde_json::{Value, json};
use tracing::info;

use crate::flags::compute::Threads;
use crate::flags::source::StateFlag;
use crate::output::report_text::{heading, is_complete, perfect};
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
        Ok(usize::MAX)
    } else {
        text.parse().or(Err("give a number of ranges, or `all`"))
    }
}

fn start_of_range(text: &str) -> Result<BigUint> {
    Ok(shard_number(text.split_once("..").map_or(text, |(start, _)| start))?)
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let (folder, pool) = (args.state.folder(), args.threads.pool()?);
    let recompute: Recompute = &|space, range, keep, kernel| {
        info!("recomputing shards {range} on the {kernel} kernel");
        search_in_parallel(&pool, space, range, keep, kernel)
    };
    let ledger = Ledger::open(&folder)?;
    let view = ledger.view(&args.name)?;
    let report = view.report(&folder.activity())?;
    let mut value =
        json!({"name": report.name, "status": report.status, "gaps": report.gaps, "gap_count": report.gap_count});
    let mut lines = Vec::new();
    let checks = if let Some(shard) = &args.range {
        vec![view.check_range(shard, recompute)?]
    } else {
        let found = view.verify(args.sample, recompute)?;
        (value["ranges"], value["boards"]) = (found.ranges.into(), found.boards.to_string().into());
        let gaps = format!("{}, so no count is final: shards {}", report.gap_count, report.gaps.join(", "));
        lines.extend([
            ("perfect", perfect(&report)),
            (
                "accounts",
                format!("{}, which balance, never overlap, and add up to the totals", counted(found.ranges, "range")),
            ),
            ("gaps", if report.gap_count == 0 { "none".to_owned() } else { gaps }),
            ("boards", format!("{} stored, each walked again and found perfect", grouped(found.boards))),
        ]);
        lines.extend(report.reason.clone().filter(|_| is_complete(&report)).map(|theorem| ("theorem", theorem)));
        found.recomputed
    };
    lines.extend(checks.iter().map(|check| ("recomputed", describe(check))));
    let wrong: Vec<_> = checks.iter().filter(|check| !check.agrees).map(|check| check.range.to_string()).collect();
    value["ok"] = wrong.is_empty().into();
    value["recomputed"] = checks.iter().map(|check| as_json(check, args.range.is_some())).collect();
    print_either(json, &value, || fields(&heading(&report), &lines))?;
    ensure!(
        wrong.is_empty(),
        "the stored results for shards {} are not what this machine computes; do not use this run's counts",
        wrong.join(", ")
    );
    Ok(())
}

fn describe(RangeCheck { range, worker, kernels: [then, now], perfect, agrees, .. }: &RangeCheck) -> String {
    let (verdict, [recorded, found]) = (if *agrees { "agrees" } else { "DIFFERS" }, perfect.map(grouped));
    format!("{range} {verdict}: {recorded} perfect recorded by {worker} on {then}, and {found} now on {now}")
}

fn as_json(check: &RangeCheck, with_histograms: bool) -> Value {
    json!({
        "start": check.range.start.to_string(),
        "end": check.range.end().to_string(),
        "agrees": check.agrees,
        "recorded": {
            "worker": check.worker,
            "kernel": check.kernels[0],
            "perfect": check.perfect[0].to_string(),
            "histograms": check.histograms.as_ref().filter(|_| with_histograms),
        },
        "now": {"kernel": check.kernels[1], "perfect": check.perfect[1].to_string()},
    })
}
