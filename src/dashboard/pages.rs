//! The two pages. `maud` escapes every value, so a name is always text.

use std::collections::BTreeMap;

use coinperm_coordinator::internal::{
    Error, Extremes, FaultyRun, LiveState, LiveWorker, Report, RunList, RunReader, Status, StopReason,
};
use coinperm_core::{Bin, Board};
use coinperm_formats::histograms::series;
use coinperm_formats::picture::plot::{self, PlotSize, RateSample};
use coinperm_formats::picture::{ImageFormat, board, histogram, interval_plot};
use coinperm_formats::words::{ago, counted, grouped};
use coinperm_formats::write::Format;
use maud::{DOCTYPE, Markup, html};

use super::interval_history::{IntervalHistory, latest_point};
use super::shard_map;
use crate::output::estimate_text::{estimate, samples, share_of_precision};
use crate::output::eta_text::eta;
use crate::output::export_notes::{SPREADSHEET_CAVEAT, has_count_too_long_for_spreadsheet};
use crate::output::report_text::{
    covered_percent, covered_share, covered_suffix, facts, histograms, kept_boards, perfect, rate, status_word,
    subject, wants_estimate, worker_rate,
};
use crate::output::run_list_text::fault;
use crate::output::spectrum_text::{extremes, matches};

const BOARDS_DRAWN: u64 = 12;
const WORKERS_LISTED: usize = 200;
/// About a phone's width, so that the labels keep their size there.
const PLOT: PlotSize = PlotSize { width: 400.0, height: 230.0 };

/// The front page, with every run.
pub fn overview(list: &RunList, live: &LiveState) -> Markup {
    let main = html! {
        h1 { "Runs" }
        div.columns {
            @for run in &list.faulty { (faulty_run_card(run)) }
            @for report in &list.reports { (run_card(report)) }
            @if list.is_empty() { p.note { "There are no runs yet. Add one with " code { "coinperm submit" } "." } }
        }
        (workers_section(live))
    };
    page("Runs", "./", &main)
}

/// The page of one run.
pub fn run(
    reader: &RunReader,
    live: &LiveState,
    rates: &[RateSample],
    intervals: &IntervalHistory,
    witnesses: &BTreeMap<Bin, Board>,
) -> Result<Markup, Error> {
    let report = reader.figures(live)?;
    let boards = reader.earliest_boards(BOARDS_DRAWN)?;
    let main = html! {
        h1 { (report.name) }
        (extremes_section(&report, witnesses))
        div.columns {
            section #summary {
                (badge_and_bar(&report))
                dl { @for (label, value) in facts(&report) { dt { (label) } dd { (wrapping(&value)) } } }
            }
            @if report.draws_samples() { (interval_section(&report, intervals)) } @else { (rate_section(&report, rates)) }
        }
        @if report.draws_samples() {
            (rate_section(&report, rates))
        } @else if report.samples.is_none() {
            (shards_section(reader, &report, live)?)
        }
        (histograms_section(&report))
        (boards_section(&report, &boards))
        (workers_section(live))
    };
    Ok(page(report.name.as_str(), "../", &main))
}

fn extremes_section(report: &Report, witnesses: &BTreeMap<Bin, Board>) -> Markup {
    let Some(bins) = report.extremes.map(Extremes::bins) else {
        return html! {};
    };
    html! {
        section #extremes {
            @for ((label, words), bin) in extremes(report).into_iter().zip(bins) {
                div.extreme {
                    @if let Some(witness) = witnesses.get(&bin) { (board_figure(witness)) }
                    div {
                        h2 { (label) }
                        p { (words) }
                        @if !witnesses.contains_key(&bin) {
                            p.note { code { "coinperm export " (report.name) " --witnesses" } " gives one." }
                        }
                    }
                }
            }
        }
    }
}

fn board_figure(shown: &Board) -> Markup {
    html! {
        figure {
            (board::picture(shown).inline())
            figcaption { code { (wrapping(&shown.to_string())) } }
        }
    }
}

fn shards_section(reader: &RunReader, report: &Report, live: &LiveState) -> Result<Markup, Error> {
    let leases = reader.leases(live)?;
    let part = reader.part();
    // A run that a theorem settles is complete with no shard searched.
    let done = if report.status.is_complete() { vec![part.clone()] } else { reader.finished_intervals() };
    Ok(html! { section #shards { (shard_map::render(&report.shards, &part, &done, &leases)) } })
}

/// `root` leads back to the top. Links are relative, so the dashboard also works behind a proxy's prefix.
fn page(title: &str, root: &str, main: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · coinperm" }
                link rel="stylesheet" href={(root) "style.css"};
                link rel="icon" href={(root) "icon.svg"};
                script type="module" src={(root) "refresh.js"} {}
            }
            body {
                p #lost role="alert" hidden { "Lost the coordinator. These figures are from " time {} ". Still trying." }
                header { a href=(root) { "coinperm" } }
                main { (main) }
            }
        }
    }
}

/// Lets a long count or board wrap between its groups, and not inside one.
fn wrapping(text: &str) -> Markup {
    html! { @for group in text.split_inclusive([',', '/']) { (group) wbr; } }
}

fn badge_and_bar(report: &Report) -> Markup {
    html! {
        p.state {
            span.badge.(report.status.name()) { (status_word(report)) }
            @if report.draws_samples() { (samples(report)) } @else { (covered_percent(report)) " covered" (covered_suffix(report)) }
            @match &report.status {
                Status::Stopped(StopReason::AwaitsWorker) => "; no worker is in contact",
                Status::Stopped(reason) => { "; " (reason) },
                _ => {},
            }
        }
        @if !report.draws_samples() {
            progress aria-label="Share covered" value=(covered_share(report)) {}
        } @else if let Some(share) = share_of_precision(report) {
            progress aria-label="Share of the samples that its precision needs" value=(share) {}
        }
    }
}

fn run_card(report: &Report) -> Markup {
    html! {
        section.run {
            h2 { a href={"runs/" (report.name)} { (report.name) } }
            p.note { (subject(report)) }
            (badge_and_bar(report))
            dl {
                @for (label, value) in extremes(report).into_iter().chain(matches(report)) { dt { (label) } dd { (value) } }
                @if !report.draws_samples() { dt { "perfect" } dd { (perfect(report)) } }
                @if wants_estimate(report) {
                    dt { "estimate" } dd { (estimate(report)) }
                }
                @if report.status.progress().is_some() {
                    dt { "rate" } dd { (rate(report)) }
                    dt { "ETA" } dd { (eta(report)) }
                }
            }
        }
    }
}

fn faulty_run_card(run: &FaultyRun) -> Markup {
    html! {
        section.run {
            h2 { (run.name) }
            p.state { span.badge.faulty { (run.kind.name()) } }
            p { (fault(run)) }
        }
    }
}

fn interval_section(report: &Report, history: &IntervalHistory) -> Markup {
    let latest = latest_point(report);
    let earlier = latest.map(|latest| history.before(&report.name, latest)).unwrap_or_default();
    html! {
        section #interval {
            @if let Some(latest) = latest.filter(|_| !earlier.is_empty()) {
                (interval_plot::intervals(&earlier, latest, PLOT).inline())
            } @else {
                p.note { "The estimate has not changed since the coordinator started." }
            }
        }
    }
}

fn rate_section(report: &Report, rates: &[RateSample]) -> Markup {
    let title = if report.draws_samples() { "Samples per second" } else { "Boards per second" };
    html! {
        section #rate {
            @if rates.len() > 1 {
                (plot::rate(title, rates, PLOT).inline())
            } @else {
                p.note { "No rate has been measured since the coordinator started." }
            }
        }
    }
}

fn histograms_section(report: &Report) -> Markup {
    let Some(histograms) = histograms(report) else {
        return html! {};
    };
    html! {
        section #histograms {
            h2 { "Histograms" @if !report.status.is_complete() { " so far" } }
            @if let Some(caveat) = histograms.caveat { p.caveat { "Caution: " (caveat) "." } }
            div.plots {
                @for series in series(&histograms) { (histogram::titled(&series, PLOT).inline()) }
            }
            p.downloads {
                "Download: "
                (list_links(report, "histograms"))
                (format_link(report, "histograms", Format::Plot(ImageFormat::Svg)))
            }
            @if report.distinct_spectra.is_some() {
                p.downloads { "Boards by spectrum: " (list_links(report, "spectra")) }
            }
            @if has_count_too_long_for_spreadsheet(report) { p.note { "In the CSV, " (SPREADSHEET_CAVEAT) "." } }
        }
    }
}

fn boards_section(report: &Report, boards: &[Board]) -> Markup {
    let needs_caveat = report.draws_samples() || report.symmetries > 1 || report.boards_to_list() > report.kept.into();
    let kind = if report.matches.is_some() { "matching board" } else { "perfect board" };
    html! {
        section #boards {
            h2 { (counted(report.kept, kind)) " kept" }
            @if report.kept > 0 && needs_caveat { p.caveat { "That is " (kept_boards(report)) "." } }
            div.boards {
                @for kept in boards { (board_figure(kept)) }
            }
            p.downloads {
                "Download: "
                @if !boards.is_empty() { (list_links(report, "boards")) }
                (download_link(report, "report.json", "the run's report"))
            }
        }
    }
}

fn download_link(report: &Report, file: &str, label: &str) -> Markup {
    html! { a href={(report.name) "/" (file)} download={(report.name) "-" (file)} { (label) } }
}

fn format_link(report: &Report, stem: &str, format: Format) -> Markup {
    download_link(report, &format!("{stem}.{}", format.extension()), format.label())
}

/// A link for each format that is a list, and not a plot.
fn list_links(report: &Report, stem: &str) -> Markup {
    let lists = Format::ALL.into_iter().filter(|format| matches!(format, Format::List(_)));
    html! { @for format in lists { (format_link(report, stem, format)) } }
}

fn workers_section(live: &LiveState) -> Markup {
    let in_contact = live.workers.iter().filter(|worker| !worker.is_lost).count();
    let not_listed = live.workers.len().saturating_sub(WORKERS_LISTED);
    let has_several_runs = live.runs.len() > 1;
    html! {
        section #workers {
            h2 { (counted(in_contact, "worker")) }
            @if live.workers.is_empty() {
                p.note { "None is in contact. Start one with " code { "coinperm worker" } "." }
            } @else {
                table {
                    tr { th { "Worker" } th { "Kernel" } th { "Boards/s" } th { "Last contact" } }
                    @for worker in live.workers.iter().take(WORKERS_LISTED) { (worker_row(worker, has_several_runs)) }
                }
            }
            @if not_listed > 0 { p.note { "And " (grouped(not_listed)) " more." } }
        }
    }
}

fn worker_row(worker: &LiveWorker, names_its_run: bool) -> Markup {
    let speed = if worker.is_lost { None } else { worker.speed.as_ref() };
    html! {
        tr.lost[worker.is_lost] {
            td { (worker.id) }
            td { (worker.kernel) "\u{a0}×" (worker.threads) }
            td {
                @if let Some(speed) = speed {
                    (worker_rate(speed.rate))
                    @if names_its_run { small.note { " on " (speed.run) } }
                } @else {
                    "–"
                }
            }
            td {
                (ago(worker.silent_seconds))
                @if worker.is_outdated { " (outdated)" } @else if worker.is_lost { " (lost)" }
            }
        }
    }
}
