//! Whatever a command puts out: results, files, logs, progress, and its last error.

pub mod advice;
mod draft;
pub mod ending;
pub mod failure;
pub mod file;
pub mod interrupted;
pub mod logging;
pub mod progress;
pub mod range_list;
pub mod report_text;
pub mod terminal;
