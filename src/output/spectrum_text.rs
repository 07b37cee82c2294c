//! What a run in spectrum mode has found, in words.

use coinperm_coordinator::internal::Report;
use coinperm_core::{Histogram, MAX_SPECTRA};
use coinperm_formats::words::{counted, grouped, rounded};

const COMMONEST_VALUES_SHOWN: usize = 3;

/// The labelled extremes of its histograms, and the size of its table of spectra.
pub fn facts(report: &Report) -> Vec<(&'static str, String)> {
    let so_far = if report.status.is_complete() { "" } else { " so far" };
    let mut lines = Vec::new();
    if let Some(histograms) = &report.histograms
        && let Some((longest, boards)) = histograms.longest_cycle.last_key_value()
        && let Some((fewest, _)) = histograms.cycle_count.first_key_value()
        && let Some((most, _)) = histograms.cycle_count.last_key_value()
    {
        lines.push(("longest cycle", format!("{}{so_far}, on {}", grouped(longest), counted(boards, "board"))));
        lines.push(("cycles", format!("{} to {} on a board{so_far}", grouped(fewest), grouped(most))));
    }
    if let Some(count) = report.distinct_spectra {
        lines.push(("spectra", format!("{} distinct{so_far}", grouped(count))));
    }
    if report.has_too_many_spectra {
        lines.push(("spectra", too_many_spectra(report)));
    }
    lines
}

pub fn too_many_spectra(report: &Report) -> String {
    // An older coordinator does not report its cap.
    let cap = grouped(report.max_spectra.unwrap_or(MAX_SPECTRA as u32));
    format!("more than {cap} distinct (--max-spectra), so their table is dropped; the histograms lose nothing")
}

/// The labelled lines that stand for its plots in a terminal.
pub fn summary(report: &Report) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    let Some(histograms) = &report.histograms else {
        return lines;
    };
    if histograms.cycle_count.is_empty() {
        return lines;
    }
    let is_sample_of_classes = !report.status.is_complete() && report.symmetries > 1;
    if !is_sample_of_classes {
        lines.push(("commonest", format!("number of cycles: {}", commonest(&histograms.cycle_count))));
        lines.push(("", format!("longest cycle of a board: {}", commonest(&histograms.longest_cycle))));
        lines.push(("", format!("length of a cycle: {}", commonest(&histograms.cycle_length))));
    }
    if let Some(caveat) = report.shares_caveat() {
        lines.push(("caution", caveat.to_owned()));
    }
    if is_sample_of_classes {
        lines.push(("", "finish the run, or take the sample with --no-symmetry".to_owned()));
    }
    let name = &report.name;
    let tables = if report.distinct_spectra.is_some() { ", and --spectra the spectra" } else { "" };
    lines.push(("histograms", format!("`coinperm export {name} --histograms` lists them{tables}")));
    lines
}

/// A histogram's commonest values with their shares: `6 (20.1%), 8 (15.0%)`.
fn commonest(histogram: &Histogram) -> String {
    let mut bins: Vec<(u32, f64)> = histogram.iter().map(|(&value, &count)| (value, count as f64)).collect();
    let total: f64 = bins.iter().map(|(_, count)| count).sum();
    bins.sort_by(|(_, one), (_, other)| other.total_cmp(one));

    let mut pieces = Vec::new();
    for (value, count) in bins.iter().take(COMMONEST_VALUES_SHOWN) {
        pieces.push(format!("{value} ({}%)", rounded(100.0 * count / total)));
    }
    pieces.join(", ")
}
