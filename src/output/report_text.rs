//! A run's report in words. The terminal and the dashboard say the same things.

use anyhow::Result;
use coinperm_coordinator::internal::{Priority, Report, Status};
use coinperm_core::{BigUint, Rule, ShardInterval};
use coinperm_formats::histograms::{Histograms, Series, series};
use coinperm_formats::words::{approximate, cost, counted, duration, fields, grouped, percent, rounded, table};

use crate::output::terminal::print_either;

const COMMONEST_BINS_SHOWN: usize = 5;
const GAPS_SHOWN: usize = 5;

/// Whether the report will stay as it is, unless the run is resumed after a limit or a cancellation.
pub fn has_ended(report: &Report) -> bool {
    let may_go_on = matches!(report.status, Status::Running(_) | Status::Paused);
    !report.is_open && !may_go_on
}

/// The share of its space that a run has covered, from 0 to 1.
pub fn covered_share(report: &Report) -> f64 {
    approximate(&report.covered) / approximate(&report.space)
}

pub fn covered_percent(report: &Report) -> String {
    percent(&report.covered, &report.space)
}

/// A run's histograms as the writers and plots take them, if it has any.
pub fn histograms(report: &Report) -> Option<Histograms> {
    let counts = report.histograms.clone()?;
    Some(Histograms {
        subject: subject(report),
        covered_boards: report.covered.clone(),
        total_boards: report.space.clone(),
        is_final: report.status.is_complete(),
        cycle_count: counts.cycle_count,
        longest_cycle: counts.longest_cycle,
        cycle_length: counts.cycle_length,
    })
}

/// What is searched: `5×5 on 012`, and whatever else is not the default.
pub fn subject(report: &Report) -> String {
    let subject = &report.subject;
    let mut words = format!("{0}×{0} on {1}", subject.size, subject.symbols);
    if let Some(template) = &subject.template {
        words += &format!(", template {template}");
    }
    if subject.rule == Rule::Simultaneous {
        words += ", simultaneous rule";
    }
    words
}

pub fn perfect(report: &Report) -> String {
    let has_none = report.perfect == BigUint::ZERO;
    let boards = counted(&report.perfect, "board");
    if !report.status.is_complete() {
        return if has_none { "none found so far".to_owned() } else { format!("{boards} so far (not final)") };
    }
    if has_none {
        return "0: none exists in this space".to_owned();
    }
    match &report.perfect_classes {
        Some(classes) => format!("{boards}, in {}", counted(classes, "class")),
        None => boards,
    }
}

pub fn estimate(report: &Report) -> String {
    let Some(estimate) = report.estimate else {
        return "too little to tell yet".to_owned();
    };
    let perfect = rounded(estimate.perfect);
    let low = rounded(estimate.low);
    let high = rounded(estimate.high);
    format!("{perfect} in the whole space (95% interval {low} to {high})")
}

pub fn rate(report: &Report) -> String {
    match report.status.progress().and_then(|progress| progress.boards_per_second) {
        Some(rate) => format!("{} boards/s", rounded(rate)),
        None => "unknown".to_owned(),
    }
}

pub fn eta(report: &Report) -> String {
    match report.status.progress().and_then(|progress| progress.seconds_left) {
        Some(seconds) => duration(seconds),
        None => "unknown".to_owned(),
    }
}

/// Items with commas between them.
pub fn listed(items: &[impl ToString]) -> String {
    let texts: Vec<String> = items.iter().map(ToString::to_string).collect();
    texts.join(", ")
}

/// The labelled facts of a report, without its boards and histograms.
pub fn facts(report: &Report) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    lines.push(("space", format!("{}: {}", subject(report), counted(&report.space, "board"))));
    if let Some(part) = report.part {
        lines.push(("part", part.to_string()));
    }
    if report.priority != Priority::default() && !report.status.is_complete() {
        lines.push(("priority", report.priority.to_string()));
    }
    lines.push(("covered", format!("{} ({})", counted(&report.covered, "board"), covered_percent(report))));
    lines.push(("perfect", perfect(report)));
    if let Status::Complete { theorem: Some(theorem) } = &report.status {
        lines.push(("theorem", theorem.clone()));
    }
    if !report.status.is_complete() {
        lines.push(("estimate", estimate(report)));
    }
    if let Some(seconds) = report.cpu_seconds_left {
        lines.push(("to finish", format!("about {}", cost(seconds))));
    }
    if let Some(progress) = report.status.progress() {
        lines.push(("rate", format!("{}, from {}", rate(report), counted(progress.workers, "worker"))));
        lines.push(("ETA", eta(report)));
    } else if report.gap_count > 0 {
        lines.push(("missing", missing_shards(&report.gaps, report.gap_count)));
    }
    if report.audits.passed > 0 || report.audits.pending > 0 {
        let passed = counted(report.audits.passed, "range");
        let pending = grouped(report.audits.pending);
        lines.push(("audits", format!("{passed} confirmed, {pending} pending")));
    }
    if !report.shut_out.is_empty() {
        lines.push(("shut out", format!("{}; nothing of theirs is counted", listed(&report.shut_out))));
    }
    if let Some(count) = report.distinct_spectra {
        lines.push(("spectra", format!("{} distinct", grouped(count))));
    }
    lines.push(("CPU time", cost(report.cpu_seconds)));
    lines
}

fn missing_shards(earliest_gaps: &[ShardInterval], gap_count: u64) -> String {
    let shown = &earliest_gaps[..earliest_gaps.len().min(GAPS_SHOWN)];
    let mut words = format!("shards {}", listed(shown));
    let not_shown = gap_count.saturating_sub(shown.len() as u64);
    if not_shown > 0 {
        words += &format!(", and {}", counted(not_shown, "more gap"));
    }
    words
}

pub fn heading(report: &Report) -> String {
    let mut heading = format!("{}: {}", report.name, report.status.name());
    if let Status::Stopped(reason) = &report.status {
        heading += &format!(", because {reason}");
    }
    heading
}

/// A histogram's commonest bins with their shares: `6 (20.1%), 8 (15.0%), and 30 rarer`.
fn commonest(series: &Series) -> String {
    let mut bins: Vec<(u32, f64)> = series.counts.iter().map(|(&key, &count)| (key, count as f64)).collect();
    let total: f64 = bins.iter().map(|(_, count)| count).sum();
    bins.sort_by(|(_, one), (_, other)| other.total_cmp(one));

    let mut pieces = Vec::new();
    for (key, count) in bins.iter().take(COMMONEST_BINS_SHOWN) {
        pieces.push(format!("{key} ({}%)", rounded(100.0 * count / total)));
    }
    if bins.len() > COMMONEST_BINS_SHOWN {
        pieces.push(format!("and {} rarer", bins.len() - COMMONEST_BINS_SHOWN));
    }
    pieces.join(", ")
}

pub fn text(report: &Report) -> String {
    let name = &report.name;
    let mut lines = facts(report);
    if let Some(histograms) = histograms(report)
        && !histograms.cycle_count.is_empty()
    {
        for series in series(&histograms) {
            lines.push((series.key_label, commonest(&series)));
        }
        lines.push(("", format!("`coinperm export {name} --histograms` lists every count")));
    }
    if !report.boards.is_empty() {
        lines.push(("kept", format!("{}, which `coinperm export {name}` lists", counted(report.kept, "board"))));
        for board in &report.boards {
            lines.push(("", board.to_string()));
        }
    }
    fields(&heading(report), &lines)
}

/// One row for each run.
pub fn overview(reports: &[Report]) -> String {
    if reports.is_empty() {
        return "There are no runs yet.\n".to_owned();
    }
    let headings = ["run", "status", "covered", "perfect", "rate", "ETA"].map(str::to_owned);
    let mut rows = vec![headings];
    for report in reports {
        let is_running = report.status.progress().is_some();
        rows.push([
            report.name.to_string(),
            report.status.name().to_owned(),
            covered_percent(report),
            perfect(report),
            if is_running { rate(report) } else { String::new() },
            if is_running { eta(report) } else { String::new() },
        ]);
    }
    table(&rows)
}

pub fn print(report: &Report, json: bool) -> Result<()> {
    print_either(json, report, || text(report))
}
