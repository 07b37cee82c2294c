//! When a run will stop, in words.

use coinperm_coordinator::internal::{EtaLimit, Report};
use coinperm_formats::words::{counted, duration};

use crate::output::part_progress::has_searched_its_shards;

pub fn eta(report: &Report) -> String {
    let seconds_left = report.status.progress().and_then(|progress| progress.seconds_left);
    let pending_audits = report.audits.pending;
    let is_precise_enough = report.precision.is_some_and(|precision| report.has_reached(precision));
    if (has_searched_its_shards(report) || is_precise_enough) && pending_audits > 0 {
        return after_audits(pending_audits, seconds_left, report.eta_limit);
    }
    let Some(seconds) = seconds_left else {
        let is_endless = report.draws_samples() && report.precision.is_none();
        return if is_endless { "none, as an estimate has no end" } else { "unknown" }.to_owned();
    };
    let with_audits = time_and_audits(seconds, pending_audits);
    match report.eta_limit {
        Some(EtaLimit::Time) => format!("{} at most, by its time limit", duration(seconds)),
        Some(EtaLimit::KeptBoards) => format!("{}, to keep the boards asked for", duration(seconds)),
        Some(EtaLimit::Precision) => format!("{with_audits}, to reach the precision asked for"),
        None if report.part.is_some() => format!("{with_audits}, to the end of its part"),
        None => with_audits,
    }
}

/// For a run that has only audits left. Their time is not known, so a time limit may come first.
fn after_audits(pending_audits: u64, seconds_left: Option<f64>, limit: Option<EtaLimit>) -> String {
    let audits = format!("after {}", counted(pending_audits, "more audit"));
    match (seconds_left, limit) {
        (Some(seconds), Some(EtaLimit::Time)) => format!("{audits}, or at its time limit in {}", duration(seconds)),
        _ => audits,
    }
}

/// The seconds leave out the audits that are pending, and near the end one of those can outlast all the rest.
fn time_and_audits(seconds: f64, pending_audits: u64) -> String {
    let time = duration(seconds);
    if pending_audits == 0 { time } else { format!("{time} plus {}", counted(pending_audits, "audit")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pending_audits_are_named_beside_the_time() {
        assert_eq!(time_and_audits(30.0, 0), "30 seconds");
        assert_eq!(time_and_audits(30.0, 1), "30 seconds plus 1 audit");
    }

    #[test]
    fn a_time_limit_is_named_beside_the_last_audits() {
        assert_eq!(after_audits(2, None, None), "after 2 more audits");
        let limited = after_audits(2, Some(30.0), Some(EtaLimit::Time));
        assert_eq!(limited, "after 2 more audits, or at its time limit in 30 seconds");
    }
}
