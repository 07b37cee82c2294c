//! Shows how a run is going: a bar in a terminal, and otherwise an occasional log line.

use std::time::{Duration, Instant};

use coinperm_coordinator::internal::{Report, Status};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tracing::{info, warn};

use crate::output::estimate_text::{estimate, pointer, samples, share_of_precision};
use crate::output::eta_text::eta;
use crate::output::logging;
use crate::output::part_progress::{PartProgress, has_searched_its_shards};
use crate::output::report_text::{cost_of_the_rest, covered_percent, covered_share, perfect, rate, wants_estimate};
use crate::output::spectrum_text::{match_count, too_many_spectra};
use crate::output::terminal::BARS;

/// How often a report is fetched.
pub const REFRESH: Duration = Duration::from_millis(400);
/// The rate has settled by now.
const FIRST_LINE: Duration = Duration::from_secs(2);
/// The time between log lines doubles, within these bounds.
const SHORTEST_SILENCE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(300);
const BAR_STEPS: f64 = 1000.0;
const WITH_BAR: &str = "[{bar:20}] {msg}\n{prefix}";
/// For an estimate that has no precision to come nearer to.
const WITHOUT_BAR: &str = "{msg}\n{prefix}";

pub struct ProgressDisplay {
    bar: ProgressBar,
    began: Instant,
    next_line_at: Duration,
    has_told_cost: bool,
    has_told_of_spectra: bool,
}

impl ProgressDisplay {
    pub fn new() -> Self {
        let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style(WITH_BAR)).with_finish(ProgressFinish::AndClear);
        Self {
            bar: BARS.add(bar),
            began: Instant::now(),
            next_line_at: FIRST_LINE,
            has_told_cost: false,
            has_told_of_spectra: false,
        }
    }

    pub fn show(&mut self, report: &Report) {
        let elapsed = self.began.elapsed();
        if !self.has_told_cost
            && elapsed >= FIRST_LINE
            && let Some(cost) = cost_of_the_rest(report)
        {
            info!("the rest of the space of {} would take about {cost}", report.name);
            if let Some(pointer) = pointer(report) {
                info!("{pointer}");
            }
            self.has_told_cost = true;
        }
        if report.has_too_many_spectra && !self.has_told_of_spectra {
            warn!("the spectra of {} are {}", report.name, too_many_spectra(report));
            self.has_told_of_spectra = true;
        }
        let progress = format!("{}, {}", done(report), pace(report));
        let found = found(report);
        if !BARS.is_hidden() {
            let share = share_done(report);
            self.bar.set_style(style(if share.is_some() { WITH_BAR } else { WITHOUT_BAR }));
            self.bar.set_position((BAR_STEPS * share.unwrap_or(0.0)) as u64);
            self.bar.set_message(progress);
            // A program that shows the bar cannot tell which of a table's runs has its turn.
            self.bar.set_prefix(if logging::is_json() { format!("{}: {found}", report.name) } else { found });
        } else if elapsed >= self.next_line_at {
            info!("{}: {progress}; {found}", report.name);
            self.next_line_at = elapsed + elapsed.clamp(SHORTEST_SILENCE, LONGEST_SILENCE);
        }
    }
}

fn done(report: &Report) -> String {
    match PartProgress::of(report) {
        Some(part) => format!("{} of its part", part.percent()),
        None if report.draws_samples() => samples(report),
        None => covered_percent(report),
    }
}

/// How full the bar is, if there is one.
fn share_done(report: &Report) -> Option<f64> {
    match PartProgress::of(report) {
        Some(part) => Some(part.share()),
        None if report.draws_samples() => share_of_precision(report),
        None => Some(covered_share(report)),
    }
}

fn found(report: &Report) -> String {
    match match_count(report) {
        Some(count) => format!("matches: {count}"),
        None if report.estimate.is_some() && wants_estimate(report) => format!("perfect: about {}", estimate(report)),
        None => format!("perfect: {}", perfect(report)),
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ")
}

fn pace(report: &Report) -> String {
    match &report.status {
        Status::Running(_) if has_searched_its_shards(report) => format!("ETA {}", eta(report)),
        Status::Running(_) => format!("rate {}, ETA {}", rate(report), eta(report)),
        Status::Stopped(_) if report.is_open => "waiting for a worker".to_owned(),
        status => status.name().to_owned(),
    }
}
