//! Shows how a run is going: a bar in a terminal, and otherwise an occasional log line.

use std::time::{Duration, Instant};

use coinperm_coordinator::internal::{Report, Status};
use coinperm_formats::words::cost;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tracing::{info, warn};

use crate::output::report_text::{covered_percent, covered_share, estimate, eta, perfect, rate};
use crate::output::spectrum_text::too_many_spectra;
use crate::output::terminal::BARS;

/// How often a report is fetched.
pub const REFRESH: Duration = Duration::from_millis(400);
/// The rate has settled by now.
const FIRST_LINE: Duration = Duration::from_secs(2);
/// The time between log lines doubles, within these bounds.
const SHORTEST_SILENCE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(300);
const BAR_STEPS: f64 = 1000.0;

pub struct ProgressDisplay {
    bar: ProgressBar,
    began: Instant,
    next_line_at: Duration,
    has_told_cost: bool,
    has_told_of_spectra: bool,
}

impl ProgressDisplay {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("[{bar:20}] {msg}\n{prefix}").expect("the template is valid");
        let bar = ProgressBar::new(BAR_STEPS as u64)
            .with_style(style.progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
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
            && let Some(seconds) = report.cpu_seconds_left
        {
            info!("the rest of the space of {} would take about {}", report.name, cost(seconds));
            self.has_told_cost = true;
        }
        if report.has_too_many_spectra && !self.has_told_of_spectra {
            warn!("the spectra of {} are {}", report.name, too_many_spectra(report));
            self.has_told_of_spectra = true;
        }
        let progress = format!("{}, {}", covered_percent(report), pace(report));
        let found = if report.estimate.is_some() { format!("about {}", estimate(report)) } else { perfect(report) };
        if !BARS.is_hidden() {
            self.bar.set_position((BAR_STEPS * covered_share(report)) as u64);
            self.bar.set_message(progress);
            self.bar.set_prefix(format!("perfect: {found}"));
        } else if elapsed >= self.next_line_at {
            info!("{}: {progress}; perfect: {found}", report.name);
            self.next_line_at = elapsed + elapsed.clamp(SHORTEST_SILENCE, LONGEST_SILENCE);
        }
    }
}

fn pace(report: &Report) -> String {
    match &report.status {
        Status::Running(_) if report.gap_count == 0 => format!("{} audits to go", report.audits.pending),
        Status::Running(_) => format!("rate {}, ETA {}", rate(report), eta(report)),
        Status::Stopped(_) if report.is_open => "waiting for a worker".to_owned(),
        status => status.name().to_owned(),
    }
}
