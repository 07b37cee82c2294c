//! What computed a run, in words.

use coinperm_coordinator::internal::{CodeUsed, Date, Report};

/// A line for each release and kernel.
pub fn facts(report: &Report) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    for used in &report.provenance {
        let label = if lines.is_empty() { "computed by" } else { "" };
        lines.push((label, describe(used)));
    }
    lines
}

/// Like `coinperm 0.1.0+9e7a4f3 on avx2, from 2026-12-24 to 2026-12-25`.
fn describe(used: &CodeUsed) -> String {
    let kernel = &used.code.kernel;
    let code = match &used.code.release {
        Some(release) => format!("coinperm {release} on {kernel}"),
        None => format!("a release that was not recorded, on {kernel}"),
    };
    let Some(period) = used.period else {
        return code;
    };
    let first_day = day(period.first);
    let last_day = day(period.last);
    if first_day == last_day {
        format!("{code}, {first_day}")
    } else {
        format!("{code}, from {first_day} to {last_day}")
    }
}

fn day(date: Date) -> String {
    let mut text = date.to_string();
    text.truncate("2026-12-25".len());
    text
}
