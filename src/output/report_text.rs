//! A run's report in words. The terminal and the dashboard say the same things.

use anyhow::Result;
use coinperm_core::Histogram;
use coinperm_formats::histograms::{Histograms, Series, series};
use coinperm_formats::words::{cost, counted, duration, fields, grouped, percent, rounded, table};
use coinperm_proto::v1::RunReport;
use num_bigint::BigUint;

use crate::output::terminal::print_either;

const COMMONEST: usize = 5;
const GAPS_SHOWN: usize = 5;

/// A count of a report, which holds them in decimal.
pub fn number(count: &str) -> BigUint {
    count.parse().unwrap_or_default()
}

/// A count of a report as a float.
pub fn approximate(count: &str) -> f64 {
    count.parse().unwrap_or_default()
}

/// The share of its space that a run has covered.
pub fn covered_percent(report: &RunReport) -> String {
    percent(&number(&report.covered), &number(&report.space))
}

/// A run's histograms as the writers and plots take them, if it has any.
pub fn histograms(report: &RunReport) -> Option<Histograms> {
    let decimal = report.histograms.as_ref()?;
    let parse = |counts: &std::collections::BTreeMap<u32, String>| -> Histogram {
        counts.iter().map(|(&key, count)| (key, count.parse().unwrap_or_default())).collect()
    };
    Some(Histograms {
        subject: subject(report),
        covered_boards: number(&report.covered),
        total_boards: number(&report.space),
        is_final: is_complete(report),
        cycle_count: parse(&decimal.cycle_count),
        longest_cycle: parse(&decimal.longest_cycle),
        cycle_length: parse(&decimal.cycle_length),
    })
}

pub fn is_complete(report: &RunReport) -> bool {
    report.status == "complete"
}

/// Whether the report will stay as it is, unless the run is resumed after a limit or a cancellation.
pub fn has_ended(report: &RunReport) -> bool {
    !report.open && !["running", "paused"].contains(&report.status.as_str())
}

/// What is searched: `5×5 on 012`, and whatever else is not the default.
pub fn subject(report: &RunReport) -> String {
    let template = report.template.as_ref().map(|template| format!(", template {template}")).unwrap_or_default();
    let rule = if report.rule == "sequential" { "" } else { ", simultaneous rule" };
    format!("{0}×{0} on {1}{template}{rule}", report.size, report.symbols)
}

pub fn perfect(report: &RunReport) -> String {
    let boards = counted(&report.perfect, "board");
    match (is_complete(report), report.perfect == "0", &report.perfect_classes) {
        (true, true, _) => "0: none exists in this space".to_owned(),
        (true, false, Some(classes)) => format!("{boards}, in {}", counted(classes, "class")),
        (true, false, None) => boards,
        (false, true, _) => "none found so far".to_owned(),
        (false, false, _) => format!("{boards} so far (not final)"),
    }
}

pub fn estimate(report: &RunReport) -> String {
    report.estimate.map_or_else(
        || "too little to tell yet".to_owned(),
        |estimate| {
            let [perfect, low, high] = [estimate.perfect, estimate.low, estimate.high].map(rounded);
            format!("{perfect} in the whole space (95% interval {low} to {high})")
        },
    )
}

pub fn rate(report: &RunReport) -> String {
    let rate = report.progress.and_then(|progress| progress.boards_per_second);
    rate.map_or_else(|| "unknown".to_owned(), |rate| format!("{} boards/s", rounded(rate)))
}

pub fn eta(report: &RunReport) -> String {
    report.progress.and_then(|progress| progress.seconds_left).map_or_else(|| "unknown".to_owned(), duration)
}

/// The labelled facts of a report, without its boards and histograms.
pub fn facts(report: &RunReport) -> Vec<(&'static str, String)> {
    let mut lines = vec![("space", format!("{}: {}", subject(report), counted(&report.space, "board")))];
    lines.extend(report.part.clone().map(|part| ("part", part)));
    lines.push(("covered", format!("{} ({})", counted(&report.covered, "board"), covered_percent(report))));
    lines.push(("perfect", perfect(report)));
    if is_complete(report) {
        lines.extend(report.reason.clone().map(|theorem| ("theorem", theorem)));
    } else {
        lines.push(("estimate", estimate(report)));
        lines.extend(report.cpu_seconds_left.map(|seconds| ("to finish", format!("about {}", cost(seconds)))));
    }
    if let Some(progress) = report.progress {
        lines.push(("rate", format!("{}, from {}", rate(report), counted(progress.workers, "worker"))));
        lines.push(("ETA", eta(report)));
    } else if report.gap_count > 0 {
        let named = &report.gaps[..report.gaps.len().min(GAPS_SHOWN)];
        let more = report.gap_count - named.len() as u64;
        let more = if more > 0 { format!(", and {}", counted(more, "more gap")) } else { String::new() };
        lines.push(("missing", format!("shards {}{more}", named.join(", "))));
    }
    if report.audits_passed + report.audits_pending > 0 {
        let (passed, pending) = (counted(report.audits_passed, "range"), grouped(report.audits_pending));
        lines.push(("audits", format!("{passed} confirmed, {pending} pending")));
    }
    if !report.shut_out.is_empty() {
        lines.push(("shut out", format!("{}; nothing of theirs is counted", report.shut_out.join(", "))));
    }
    lines.extend(report.distinct_spectra.map(|count| ("spectra", format!("{} distinct", grouped(count)))));
    lines.push(("CPU time", cost(report.cpu_seconds)));
    lines
}

pub fn heading(report: &RunReport) -> String {
    let reason = report.reason.as_ref().filter(|_| !is_complete(report)).map(|reason| format!(", because {reason}"));
    format!("{}: {}{}", report.name, report.status, reason.unwrap_or_default())
}

fn commonest(series: &Series) -> String {
    let mut counts: Vec<_> = series.counts.iter().map(|(&key, count)| (key, *count as f64)).collect();
    let total: f64 = counts.iter().map(|(_, count)| count).sum();
    counts.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    let shares =
        counts.iter().take(COMMONEST).map(|(key, count)| format!("{key} ({}%)", rounded(100.0 * count / total)));
    shares
        .chain((counts.len() > COMMONEST).then(|| format!("and {} rarer", counts.len() - COMMONEST)))
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn text(report: &RunReport) -> String {
    let mut lines = facts(report);
    if let Some(histograms) = histograms(report).filter(|histograms| !histograms.cycle_count.is_empty()) {
        lines.extend(series(&histograms).iter().map(|series| (series.key_label, commonest(series))));
        lines.push(("", format!("`coinperm export {} --histograms` lists every count", report.name)));
    }
    if !report.boards.is_empty() {
        lines.push((
            "kept",
            format!("{}, which `coinperm export {}` lists", counted(&report.kept, "board"), report.name),
        ));
        lines.extend(report.boards.iter().map(|board| ("", board.clone())));
    }
    fields(&heading(report), &lines)
}

/// One row for each run.
pub fn overview(reports: &[RunReport]) -> String {
    if reports.is_empty() {
        return "There are no runs yet.\n".to_owned();
    }
    let row = |report: &RunReport| {
        let covered = covered_percent(report);
        let pace = if report.progress.is_some() { [rate(report), eta(report)] } else { Default::default() };
        let [rate, eta] = pace;
        [report.name.clone(), report.status.clone(), covered, perfect(report), rate, eta]
    };
    let headings = ["run", "status", "covered", "perfect", "rate", "ETA"].map(str::to_owned);
    table(&[headings].into_iter().chain(reports.iter().map(row)).collect::<Vec<_>>())
}

pub fn print(report: &RunReport, json: bool) -> Result<()> {
    print_either(json, report, || text(report))
}
