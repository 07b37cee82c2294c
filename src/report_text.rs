//! A run's report in words. The terminal and the dashboard say the same things.

use std::collections::BTreeMap;

use anyhow::Result;
use coinperm_proto::v1::{Histograms, RunReport};

use crate::terminal::print_either;
use crate::words::{approximate, cost, counted, duration, fields, grouped, percent, rounded, table};

const COMMONEST: usize = 5;
const GAPS_SHOWN: usize = 5;

/// One of the three histograms.
pub struct Series<'a> {
    /// Its name in JSON.
    pub name: &'static str,
    pub title: &'static str,
    /// What a key is.
    pub key: &'static str,
    pub counts: &'a BTreeMap<u32, String>,
}

pub fn series(histograms: &Histograms) -> [Series<'_>; 3] {
    let Histograms { cycle_count, longest_cycle, cycle_length } = histograms;
    [
        Series { name: "cycle_count", title: "Boards by number of cycles", key: "cycles", counts: cycle_count },
        Series { name: "longest_cycle", title: "Boards by longest cycle", key: "longest cycle", counts: longest_cycle },
        Series { name: "cycle_length", title: "Cycles by length", key: "length", counts: cycle_length },
    ]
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
    lines.push((
        "covered",
        format!("{} ({})", counted(&report.covered, "board"), percent(&report.covered, &report.space)),
    ));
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
    let mut counts: Vec<_> = series.counts.iter().map(|(&key, count)| (key, approximate(count))).collect();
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
    if let Some(histograms) = report.histograms.as_ref().filter(|histograms| !histograms.cycle_count.is_empty()) {
        lines.extend(series(histograms).iter().map(|series| (series.key, commonest(series))));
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
        let covered = percent(&report.covered, &report.space);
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
