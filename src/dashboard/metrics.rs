//! `/metrics`, for Prometheus. Its values are floats, so a large count is only approximate here.
//!
//! All are gauges: even a count falls when a faulty worker's results are withdrawn.

use std::sync::atomic::AtomicU64;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use coinperm_coordinator::internal::{Handle, LiveState, Report, Status, all_reports};
use coinperm_formats::words::approximate;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use super::error_page::ErrorPage;

type FloatGauge = Gauge<f64, AtomicU64>;
type LabelledGauges = Family<Vec<(&'static str, String)>, FloatGauge>;
/// A run's value, if it has one.
type Reading = fn(&Report) -> Option<f64>;

/// Each one's name, help and reading.
const RUN_GAUGES: [(&str, &str, Reading); 10] = [
    ("run_space_boards", "The boards in the run's space", |run| Some(approximate(&run.space))),
    ("run_covered_boards", "The boards in finished shards", |run| Some(approximate(&run.covered))),
    ("run_perfect_boards", "The perfect boards counted so far", |run| Some(approximate(&run.perfect))),
    ("run_estimated_perfect_boards", "The estimate for the whole space", |run| Some(run.estimate?.perfect)),
    ("run_kept_boards", "The perfect boards stored", |run| Some(run.kept as f64)),
    ("run_boards_per_second", "The recent rate", |run| run.status.progress()?.boards_per_second),
    ("run_eta_seconds", "The time left at that rate", |run| run.status.progress()?.seconds_left),
    ("run_cpu_seconds", "The CPU time of all results", |run| Some(run.cpu_seconds)),
    ("run_audits_pending", "The ranges still to be computed again", |run| Some(run.audits.pending as f64)),
    ("run_audits_passed", "The ranges on which two computations agreed", |run| Some(run.audits.passed as f64)),
];

pub async fn metrics(State(coordinator): State<Handle>) -> Result<impl IntoResponse, ErrorPage> {
    let reading = coordinator.read(|ledger, live| {
        let reports = all_reports(ledger, live)?;
        Ok(text(&reports, live))
    });
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], reading.await?))
}

fn text(reports: &[Report], live: &LiveState) -> String {
    let mut registry = Registry::with_prefix("coinperm");
    register_runs(&mut registry, reports, live);
    register_workers(&mut registry, reports, live);
    let mut text = String::new();
    encode(&mut text, &registry).expect("writing to memory cannot fail");
    text
}

fn register_runs(registry: &mut Registry, reports: &[Report], live: &LiveState) {
    for (name, help, read) in RUN_GAUGES {
        let gauges = LabelledGauges::default();
        for report in reports {
            if let Some(value) = read(report) {
                gauges.get_or_create(&vec![("run", report.name.to_string())]).set(value);
            }
        }
        registry.register(name, help, gauges);
    }

    let statuses = LabelledGauges::default();
    for report in reports {
        for status in Status::NAMES {
            let labels = vec![("run", report.name.to_string()), ("status", status.to_owned())];
            statuses.get_or_create(&labels).set(f64::from(report.status.name() == status));
        }
    }
    registry.register("run_status", "1 for the run's status, and 0 for the others", statuses);

    let leases = LabelledGauges::default();
    for run in &live.runs {
        leases.get_or_create(&vec![("run", run.name.to_string())]).set(run.leases.len() as f64);
    }
    registry.register("run_leases", "The leases that are out", leases);
}

fn register_workers(registry: &mut Registry, reports: &[Report], live: &LiveState) {
    let mut processes = 0.0;
    let mut threads = 0.0;
    for worker in live.workers.iter().filter(|worker| !worker.is_lost) {
        processes += 1.0;
        threads += f64::from(worker.threads);
    }
    // A worker is shut out of the whole folder, so every report lists the same ones.
    let shut_out = reports.first().map_or(0, |report| report.shut_out.len());

    let mut register = |name: &str, help: &str, value: f64| {
        let gauge = FloatGauge::default();
        gauge.set(value);
        registry.register(name, help, gauge);
    };
    register("workers", "The worker processes in contact", processes);
    register("worker_threads", "Their threads", threads);
    register("workers_shut_out", "The workers caught computing wrongly", shut_out as f64);
}
