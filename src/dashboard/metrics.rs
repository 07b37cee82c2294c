//! `/metrics`, for Prometheus. Its values are floats, so a large count is only approximate here.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use coinperm_coordinator::Activity;
use coinperm_proto::v1::RunReport;

use super::context::Shared;
use super::error_page::Failure;
use crate::output::report_text::approximate;

type Reading = fn(&RunReport) -> Option<f64>;

/// All are gauges: even a count falls when a faulty worker's results are withdrawn.
const RUN_GAUGES: [(&str, &str, Reading); 10] = [
    ("space_boards", "The boards in the run's space.", |run| Some(approximate(&run.space))),
    ("covered_boards", "The boards in finished shards.", |run| Some(approximate(&run.covered))),
    ("perfect_boards", "The perfect boards counted so far.", |run| Some(approximate(&run.perfect))),
    ("estimated_perfect_boards", "The estimate for the whole space.", |run| Some(run.estimate?.perfect)),
    ("kept_boards", "The perfect boards stored.", |run| Some(approximate(&run.kept))),
    ("boards_per_second", "The recent rate.", |run| run.progress?.boards_per_second),
    ("eta_seconds", "The time left at that rate.", |run| run.progress?.seconds_left),
    ("cpu_seconds", "The CPU time of all results.", |run| Some(run.cpu_seconds)),
    ("audits_pending", "The ranges still to be computed again.", |run| Some(run.audits_pending as f64)),
    ("audits_passed", "The ranges on which two computations agreed.", |run| Some(run.audits_passed as f64)),
];
const STATUSES: [&str; 5] = ["running", "paused", "stopped", "cancelled", "complete"];

/// Run names hold no character that a label would have to escape.
fn gauge(name: &str, help: &str, samples: impl IntoIterator<Item = (String, f64)>) -> String {
    let heading = format!("# HELP coinperm_{name} {help}\n# TYPE coinperm_{name} gauge\n");
    samples.into_iter().fold(heading, |text, (labels, value)| text + &format!("coinperm_{name}{labels} {value:?}\n"))
}

fn text(runs: &[RunReport], activity: &Activity) -> String {
    let label = |name: &str| format!("{{run=\"{name}\"}}");
    let mut text = String::new();
    for (name, help, read) in RUN_GAUGES {
        text +=
            &gauge(&format!("run_{name}"), help, runs.iter().filter_map(|run| Some((label(&run.name), read(run)?))));
    }
    let statuses = runs.iter().flat_map(|run| {
        STATUSES
            .map(|status| (format!("{{run=\"{}\",status=\"{status}\"}}", run.name), f64::from(run.status == status)))
    });
    text += &gauge("run_status", "1 for the run's status, and 0 for the others.", statuses);
    text += &gauge(
        "run_leases",
        "The leases that are out.",
        activity.runs.iter().map(|run| (label(&run.name), run.leases.len() as f64)),
    );
    let live = || activity.workers.iter().filter(|worker| !worker.is_lost);
    for (name, help, value) in [
        ("workers", "The worker processes in contact.", live().count()),
        ("worker_threads", "Their threads.", live().map(|worker| worker.threads as usize).sum()),
        ("workers_shut_out", "The workers caught computing wrongly.", runs.first().map_or(0, |run| run.shut_out.len())),
    ] {
        text += &gauge(name, help, [(String::new(), value as f64)]);
    }
    text
}

pub async fn metrics(State(dashboard): Shared) -> Result<impl IntoResponse, Failure> {
    let text = dashboard
        .desk
        .read(|ledger, activity| Ok(text(&ledger.reports(activity)?, activity)))
        .await
        .map_err(Failure)?;
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text))
}
