//! Whether a run that a command has waited for ended as it was asked to.

use anyhow::{Result, bail};
use coinperm_coordinator::internal::{Report, Status};

/// Fails unless the run is complete, or has reached one of its limits.
pub fn check_ended_as_asked(report: &Report) -> Result<()> {
    let name = &report.name;
    if report.status == Status::Cancelled {
        bail!("{name} was cancelled before its end; its results are kept, and the same command resumes it");
    }
    // Someone has steered it again since it ended, as by `cancel` and then `resume`.
    if report.is_open || report.status == Status::Paused {
        bail!("{name} still has work left; its results are kept, and the same command resumes it");
    }
    Ok(())
}
