//! Shows how a run is going: a bar in a terminal, and otherwise an occasional log line.

use std::time::{Duration, Instant};

use coinperm_formats::words::cost;
use coinperm_proto::v1::RunReport;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tracing::info;

use crate::output::report_text::{approximate, covered_percent, estimate, eta, perfect, rate};
use crate::output::terminal::BARS;

/// How often a report is fetched.
pub const REFRESH: Duration = Duration::from_millis(400);
/// The rate has settled by now.
const FIRST_LINE: Duration = Duration::from_secs(2);
const LONGEST_SILENCE: Duration = Duration::from_secs(300);
const STEPS: f64 = 1000.0;

pub struct Progress {
    bar: ProgressBar,
    began: Instant,
    next_line: Duration,
    has_told_cost: bool,
}

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("[{bar:20}] {msg}\n{prefix}").expect("the template is valid");
        let bar = ProgressBar::new(STEPS as u64)
            .with_style(style.progress_chars("=> "))
            .with_finish(ProgressFinish::AndClear);
        Self { bar: BARS.add(bar), began: Instant::now(), next_line: FIRST_LINE, has_told_cost: false }
    }

    pub fn show(&mut self, report: &RunReport) {
        let elapsed = self.began.elapsed();
        if let Some(seconds) = report.cpu_seconds_left.filter(|_| !self.has_told_cost && elapsed >= FIRST_LINE) {
            info!("finishing {} would take about {}", report.name, cost(seconds));
            self.has_told_cost = true;
        }
        let pace = match report.status.as_str() {
            "running" if report.gap_count == 0 => format!("{} audits to go", report.audits_pending),
            "running" => format!("rate {}, ETA {}", rate(report), eta(report)),
            "stopped" if report.open => "waiting for a worker".to_owned(),
            status => status.to_owned(),
        };
        let pace = format!("{}, {pace}", covered_percent(report));
        let found = if report.estimate.is_some() { format!("about {}", estimate(report)) } else { perfect(report) };
        if !BARS.is_hidden() {
            self.bar.set_position((STEPS * approximate(&report.covered) / approximate(&report.space)) as u64);
            self.bar.set_message(pace);
            self.bar.set_prefix(format!("perfect: {found}"));
        } else if elapsed >= self.next_line {
            info!("{}: {pace}; perfect: {found}", report.name);
            self.next_line = elapsed + elapsed.clamp(Duration::from_secs(5), LONGEST_SILENCE);
        }
    }
}
