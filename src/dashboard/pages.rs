//! The two pages. `maud` escapes every value, so a name is always text.

use coinperm_coordinator::{Activity, Error, RunView, WorkerActivity};
use coinperm_formats::histograms::series;
use coinperm_formats::picture::plot::{self, PlotSize, RateSample};
use coinperm_formats::picture::{ImageFormat, board};
use coinperm_formats::words::{counted, duration, grouped, rounded};
use coinperm_formats::write::Format;
use coinperm_proto::v1::RunReport;
use maud::{DOCTYPE, Markup, html};

use super::shard_map;
use crate::output::report_text::{
    approximate, covered_percent, estimate, eta, facts, histograms, is_complete, perfect, rate, subject,
};

const BOARDS_DRAWN: u64 = 12;
const WORKERS_LISTED: usize = 200;
/// About a phone's width, so that the labels keep their size there.
const PLOT: PlotSize = PlotSize { width: 400.0, height: 230.0 };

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

fn badge_and_bar(report: &RunReport) -> Markup {
    html! {
        p.state {
            span.badge.(report.status) { (report.status) }
            (covered_percent(report)) " covered"
            @if let Some(reason) = report.reason.as_ref().filter(|_| !is_complete(report)) { "; " (reason) }
        }
        progress aria-label="Share covered" value=(approximate(&report.covered) / approximate(&report.space)) {}
    }
}

fn workers(activity: &Activity) -> Markup {
    let live = activity.workers.iter().filter(|worker| !worker.is_lost).count();
    let contact = |worker: &WorkerActivity| {
        if worker.silent_seconds < 2.0 { "just now".to_owned() } else { duration(worker.silent_seconds) + " ago" }
    };
    html! {
        section #workers {
            h2 { (counted(live, "worker")) }
            @if activity.workers.is_empty() {
                p.note { "None is in contact. Start one with " code { "coinperm worker" } "." }
            } @else {
                table {
                    tr { th { "Worker" } th { "Kernel" } th { "Boards/s" } th { "Last contact" } }
                    @for worker in activity.workers.iter().take(WORKERS_LISTED) {
                        tr.lost[worker.is_lost] {
                            td { (worker.id) }
                            td { (worker.kernel) "\u{a0}×" (worker.threads) }
                            td {
                                @match worker.boards_per_second.filter(|_| !worker.is_lost) {
                                    Some(rate) => { (rounded(rate)) @if activity.runs.len() > 1 { small.note { " on " (worker.run) } } }
                                    None => "–",
                                }
                            }
                            td { (contact(worker)) @if worker.is_lost { " (lost)" } }
                        }
                    }
                }
                @if activity.workers.len() > WORKERS_LISTED { p.note { "And " (grouped(activity.workers.len() - WORKERS_LISTED)) " more." } }
            }
        }
    }
}

pub fn overview(reports: &[RunReport], activity: &Activity) -> Markup {
    let main = html! {
        h1 { "Runs" }
        div.columns {
            @for report in reports {
                section.run {
                    h2 { a href={"runs/" (report.name)} { (report.name) } }
                    p.note { (subject(report)) }
                    (badge_and_bar(report))
                    dl {
                        dt { "perfect" } dd { (perfect(report)) }
                        @if !is_complete(report) { dt { "estimate" } dd { (estimate(report)) } }
                        @if report.progress.is_some() { dt { "rate" } dd { (rate(report)) } dt { "ETA" } dd { (eta(report)) } }
                    }
                }
            }
            @if reports.is_empty() { p.note { "There are no runs yet. Add one with " code { "coinperm submit" } "." } }
        }
        (workers(activity))
    };
    page("Runs", "./", &main)
}

pub fn run(view: &RunView, activity: &Activity, rates: &[RateSample]) -> Result<Markup, Error> {
    let report = view.report(activity)?;
    let (name, (part, mut done)) = (&report.name, view.map());
    if is_complete(&report) {
        done = vec![part.clone()];
    }
    let mut boards = Vec::new();
    view.boards(BOARDS_DRAWN, |board| {
        boards.push(board);
        Ok::<_, Error>(())
    })?;
    let link = |file: &str, label: &str| html! { a href={(name) "/" (file)} download={(name) "-" (file)} { (label) } };
    let download = |stem: &str, format: Format| link(&format!("{stem}.{}", format.extension()), format.label());
    let lists = |stem: &str| {
        html! {
            @for format in Format::ALL { @if matches!(format, Format::List(_)) { (download(stem, format)) } }
        }
    };
    let main = html! {
        h1 { (name) }
        div.columns {
            section #summary {
                (badge_and_bar(&report))
                dl { @for (label, value) in facts(&report) { dt { (label) } dd { (wrapping(&value)) } } }
            }
            section #rate {
                @if rates.len() > 1 { (plot::rate(rates, PLOT).inline()) } @else { p.note { "No rate has been measured since the coordinator started." } }
            }
        }
        section #shards {
            (shard_map::render(&part, &done, activity.run(name).map_or(&[], |live| &live.leases)))
        }
        @if let Some(histograms) = &histograms(&report) {
            section #histograms {
                h2 { "Histograms" @if !is_complete(&report) { " so far" } }
                div.plots { @for series in series(histograms) { (plot::histogram(&series, PLOT).inline()) } }
                p.downloads { "Download: " (lists("histograms")) (download("histograms", Format::Plot(ImageFormat::Svg))) }
            }
        }
        section #boards {
            h2 { (counted(&report.kept, "perfect board")) " kept" }
            div.boards { @for found in &boards { figure { (board::picture(found).inline()) figcaption { code { (wrapping(&found.to_string())) } } } } }
            p.downloads { "Download: " @if !boards.is_empty() { (lists("boards")) } (link("report.json", "the run's report")) }
        }
        (workers(activity))
    };
    Ok(page(name, "../", &main))
}
