//! Whatever a command puts out: results, files, logs, progress, and its last error.

pub mod advice;
pub mod batches;
mod draft;
pub mod ending;
pub mod estimate_text;
pub mod eta_text;
pub mod export_notes;
pub mod failure;
pub mod file;
pub mod gap_text;
pub mod interrupted;
pub mod logging;
pub mod part_progress;
pub mod progress;
pub mod provenance_text;
pub mod range_list;
pub mod repeats;
pub mod report_text;
pub mod run_list_text;
pub mod spectrum_text;
pub mod terminal;
pub mod witness_progress;
