//! The list of runs in words, with those that have no count to give.

use coinperm_coordinator::internal::{FaultyRun, RunList};

use crate::output::advice::on_fault;
use crate::output::report_text::overview;

/// A table of the sound runs, and then a line for each other.
pub fn text(list: &RunList) -> String {
    let mut paragraphs = Vec::new();
    if !list.reports.is_empty() || list.is_empty() {
        paragraphs.push(overview(&list.reports));
    }
    for run in &list.faulty {
        paragraphs.push(format!("{}: {}. {}\n", run.name, run.kind.name(), fault(run)));
    }
    paragraphs.join("\n")
}

/// What is wrong, and what to do.
pub fn fault(run: &FaultyRun) -> String {
    format!("It has no count to give ({}); {}.", run.cause, on_fault(run.kind))
}
