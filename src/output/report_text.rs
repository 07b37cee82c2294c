//! A run's report in words. The terminal and the dashboard say the same things.

use anyhow::Result;
use coinperm_coordinator::internal::{Priority, Report, Status, StopReason, Throughput};
use coinperm_core::{BigUint, Rule};
use coinperm_formats::histograms::Histograms;
use coinperm_formats::words::{approximate, cost, counted, fields, grouped, percent, rounded, table};
use tracing::warn;

use crate::output::eta_text::eta;
use crate::output::part_progress::{PartProgress, has_searched_its_shards};
use crate::output::terminal::print_either;
use crate::output::{estimate_text, gap_text, spectrum_text};

const GAPS_SHOWN: usize = 5;
const FEWEST_SECONDS_WORTH_TELLING: f64 = 0.1;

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

/// How much a run has done: `12.5%`, `12.5% (50.0% of part 1/4)`, or `1,000 samples`.
fn work_done(report: &Report) -> String {
    if report.draws_samples() {
        return estimate_text::samples(report);
    }
    covered_percent(report) + &covered_suffix(report)
}

/// Whatever follows the share covered, like ` (50.0% of part 1/4)` or `, but for 2 audits`.
pub fn covered_suffix(report: &Report) -> String {
    let audits = audits_left(report);
    match (report.part, PartProgress::of(report)) {
        (Some(part), Some(progress)) => format!(" ({} of part {part}{audits})", progress.percent()),
        _ => audits,
    }
}

/// What follows a share, so that 100% does not pass for finished while audits are pending.
fn audits_left(report: &Report) -> String {
    if has_searched_its_shards(report) && report.audits.pending > 0 {
        format!(", but for {}", counted(report.audits.pending, "audit"))
    } else {
        String::new()
    }
}

/// A run's histograms as the writers and plots take them, if it has any.
pub fn histograms(report: &Report) -> Option<Histograms> {
    let counts = report.histograms.clone()?;
    Some(Histograms {
        subject: subject(report),
        covered_boards: report.covered.clone(),
        total_boards: report.space.clone(),
        is_final: report.status.is_complete(),
        caveat: report.shares_caveat(),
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
    if report.draws_samples() {
        return estimate_text::brief_estimate(report);
    }
    let has_none = report.perfect == BigUint::ZERO;
    let boards = counted(&report.perfect, "board");
    if has_none && theorem(report).is_some() {
        return "0: none exists in this space, by a theorem".to_owned();
    }
    if !report.status.is_complete() {
        return if has_none { "none found so far".to_owned() } else { format!("{boards} so far (not final)") };
    }
    if has_none {
        return "0: none exists in this space".to_owned();
    }
    match &report.perfect_classes {
        Some(classes) => format!("{boards}, in {} under {} symmetries", counted(classes, "class"), report.symmetries),
        None => boards,
    }
}

/// The theorem by which no board of the space is perfect.
fn theorem(report: &Report) -> Option<&String> {
    match &report.status {
        // A coordinator of the first release gives it only here.
        Status::Complete { theorem: Some(theorem) } => Some(theorem),
        _ => report.theorem.as_ref(),
    }
}

/// Whether an estimate of its perfect boards would add anything. Beside matches, it would pass for an estimate of them.
pub fn wants_estimate(report: &Report) -> bool {
    let has_shards_left = !report.status.is_complete() && report.gap_count > 0;
    has_shards_left && theorem(report).is_none() && report.matches.is_none()
}

/// The CPU time that the rest of the space would take, unless that is next to none.
pub fn cost_of_the_rest(report: &Report) -> Option<String> {
    let seconds = report.cpu_seconds_left?;
    (seconds >= FEWEST_SECONDS_WORTH_TELLING).then(|| cost(seconds))
}

/// The maps that make up the group of a run that uses symmetry.
pub fn group(report: &Report) -> Option<String> {
    if report.symmetries <= 1 {
        return None;
    }
    let subject = &report.subject;
    let shifts = subject.size.pow(2).max(1);
    let turns = report.symmetries as usize / shifts;
    if turns <= 1 {
        return Some(format!("the {shifts} shifts of the torus"));
    }
    let reversal = match subject.rule {
        Rule::Sequential => ", with or without every arrow reversed,",
        Rule::Simultaneous => "",
    };
    let symbols = subject.symbols;
    Some(format!(
        "the {shifts} shifts of the torus × the {turns} rotations and reflections{reversal} that keep the symbols {symbols}"
    ))
}

/// What the kept boards are: `76 boards, one of each class found`.
pub fn kept_boards(report: &Report) -> String {
    let boards = counted(report.kept, "board");
    if report.draws_samples() {
        let which = if report.boards_met > Some(report.kept.into()) { "the earliest" } else { "the" };
        return format!("{which} {boards} that its samples met, with any repeats");
    }
    let boards = if report.matches.is_some() { counted(report.kept, "matching board") } else { boards };
    let found = report.boards_to_list();
    let are_all_kept = found <= report.kept.into();
    match (report.symmetries > 1, are_all_kept) {
        (false, true) => boards,
        (false, false) => format!("the earliest {boards} of the {} found", grouped(found)),
        (true, true) => format!("{boards}, one of each class found"),
        (true, false) => format!("{boards}, one of each of the earliest classes, out of {} found", grouped(found)),
    }
}

fn throughput(rate: Throughput) -> String {
    match rate {
        Throughput::Boards(per_second) => format!("{} boards/s", rounded(per_second)),
        Throughput::Samples(per_second) => format!("{} samples/s", rounded(per_second)),
    }
}

/// For a column that is headed "boards/s".
pub fn worker_rate(rate: Throughput) -> String {
    rate.boards().map_or_else(|| throughput(rate), rounded)
}

pub fn rate(report: &Report) -> String {
    match report.status.progress().and_then(|progress| progress.rate) {
        Some(rate) => throughput(rate),
        None => "unknown".to_owned(),
    }
}

/// Items with commas between them.
pub fn listed(items: &[impl ToString]) -> String {
    let texts: Vec<String> = items.iter().map(ToString::to_string).collect();
    texts.join(", ")
}

fn boards_in_space(report: &Report) -> String {
    // The space of an estimate can have 204 digits, and no count is taken out of it.
    if report.draws_samples() && report.space > u64::MAX.into() {
        return format!("about {} boards", rounded(approximate(&report.space)));
    }
    counted(&report.space, "board")
}

/// What a search has covered and counted.
fn counts(report: &Report) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    lines.push(("covered", format!("{} ({})", counted(&report.covered, "board"), covered_percent(report))));
    lines.extend(spectrum_text::matches(report));
    lines.push(("perfect", perfect(report)));
    if let Some(theorem) = theorem(report) {
        lines.push(("theorem", theorem.clone()));
    }
    if wants_estimate(report) {
        lines.push(("estimate", estimate_text::estimate(report)));
    }
    let has_classes = report.perfect != BigUint::ZERO || report.boards_to_list() != BigUint::ZERO;
    if has_classes && let Some(group) = group(report) {
        lines.push(("symmetries", group));
    }
    lines
}

/// The labelled facts of a report, without its boards and histograms.
pub fn facts(report: &Report) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    lines.push(("space", format!("{}: {}", subject(report), boards_in_space(report))));
    if let Some(part) = report.part {
        // Whoever searches another part has to know it.
        let mut words = format!("{part}, by shard numbering {}", report.numbering);
        if let Some(progress) = PartProgress::of(report) {
            words += &format!("; {} of it is done{}", progress.percent(), audits_left(report));
        }
        lines.push(("part", words));
    }
    if report.priority != Priority::default() && !report.status.is_complete() {
        lines.push(("priority", report.priority.to_string()));
    }
    lines.extend(if report.draws_samples() { estimate_text::facts(report) } else { counts(report) });
    lines.extend(spectrum_text::facts(report));
    if let Some(time) = cost_of_the_rest(report) {
        lines.push(("to finish", format!("the rest of the space would take about {time}")));
    }
    if let Some(pointer) = estimate_text::pointer(report) {
        lines.push(("advice", pointer.to_owned()));
    }
    if let Some(progress) = report.status.progress() {
        lines.push(("rate", format!("{}, from {}", rate(report), counted(progress.workers, "worker"))));
        lines.push(("ETA", eta(report)));
    } else if report.gap_count > 0 && !report.draws_samples() {
        lines.push(("missing", gap_text::gaps(report, GAPS_SHOWN)));
    }
    if report.audits.passed > 0 || report.audits.pending > 0 {
        let passed = counted(report.audits.passed, "range");
        let pending = grouped(report.audits.pending);
        lines.push(("audits", format!("{passed} confirmed, {pending} pending")));
    }
    if !report.shut_out.is_empty() {
        lines.push(("shut out", format!("{}; nothing of theirs is counted", listed(&report.shut_out))));
    }
    lines.push(("CPU time", cost(report.cpu_seconds)));
    lines.extend(super::provenance_text::facts(report));
    lines
}

/// Its status in a word. Scripts know a run that waits as `stopped` and `open`, which would puzzle a person.
pub fn status_word(report: &Report) -> &'static str {
    match report.status {
        Status::Stopped(StopReason::AwaitsWorker) => "waiting",
        _ => report.status.name(),
    }
}

pub fn heading(report: &Report) -> String {
    let name = &report.name;
    match &report.status {
        Status::Stopped(StopReason::AwaitsWorker) => format!("{name}: waiting for a worker"),
        Status::Stopped(reason) => format!("{name}: stopped, because {reason}"),
        status => format!("{name}: {}", status.name()),
    }
}

pub fn text(report: &Report) -> String {
    let name = &report.name;
    let mut lines = spectrum_text::extremes(report);
    lines.extend(facts(report));
    lines.extend(spectrum_text::summary(report));
    if !report.boards.is_empty() {
        lines.push(("kept", format!("{}; `coinperm export {name}` lists them", kept_boards(report))));
        for board in &report.boards {
            lines.push(("", board.to_string()));
        }
    }
    fields(&heading(report), &lines)
}

fn matches_or_perfect(report: &Report) -> String {
    match (&report.subject.condition, spectrum_text::match_count(report)) {
        (Some(condition), Some(count)) => format!("where {condition}: {count}"),
        _ => perfect(report),
    }
}

/// One row for each run.
pub fn overview(reports: &[Report]) -> String {
    if reports.is_empty() {
        return "There are no runs yet.\n".to_owned();
    }
    let has_matches = reports.iter().any(|report| report.matches.is_some());
    let found = if has_matches { "perfect, or matches" } else { "perfect" };
    let headings = ["run", "status", "covered", found, "rate", "ETA"].map(str::to_owned);
    let mut rows = vec![headings];
    for report in reports {
        let is_running = report.status.progress().is_some();
        rows.push([
            report.name.to_string(),
            status_word(report).to_owned(),
            work_done(report),
            matches_or_perfect(report),
            if is_running { rate(report) } else { String::new() },
            if is_running { eta(report) } else { String::new() },
        ]);
    }
    table(&rows)
}

pub fn print(report: &Report, json: bool) -> Result<()> {
    // In JSON the table is just null, which is easy to miss.
    if json && report.has_too_many_spectra {
        warn!("the spectra of {} are {}", report.name, spectrum_text::too_many_spectra(report));
    }
    print_either(json, report, || text(report))
}
