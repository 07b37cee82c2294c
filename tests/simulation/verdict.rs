//! What must hold of a run once the coordinator says that there is no work left.

use coinperm_coordinator::internal::{Error, Ledger, LiveState, Report, RunReader, Submission};
use coinperm_core::{Board, Kernel};

use crate::reference::Case;

/// Gives the report, or the first thing that is wrong. Only `wrong_workers` may have been shut out.
pub fn judge(
    ledger: &Ledger,
    submission: &Submission,
    case: &Case,
    wrong_workers: &[String],
) -> Result<Report, String> {
    let reader = RunReader::open(ledger, submission.name().as_str()).map_err(|error| error.to_string())?;
    let report = reader.report(&LiveState::default()).map_err(|error| error.to_string())?;
    let fail = |fault: &str| Err(format!("{fault}: {report:?}"));

    if !report.status.is_complete() || report.covered != report.space {
        return fail("the workers were told to leave early");
    }
    if report.perfect != case.perfect || report.histograms != case.histograms {
        return fail("the totals differ from those of the naive reference");
    }
    if times_counted(&reader, &report).iter().any(|&times| times != 1) {
        return fail("a shard does not count exactly once");
    }
    let kept = reader.earliest_boards(u64::MAX).map_err(|error| error.to_string())?;
    if kept != boards_of_a_clean_run(submission) {
        return fail("the kept boards differ from a clean run's");
    }
    if report.shut_out.iter().any(|worker| !wrong_workers.contains(&worker.to_string())) {
        return fail("a sound worker was shut out");
    }
    Ok(report)
}

/// By shard, the number of stored results that hold it.
fn times_counted(reader: &RunReader, report: &Report) -> Vec<u32> {
    let mut times = vec![0; usize::try_from(&report.shards).unwrap()];
    let listing = reader.for_each_range::<Error>(&LiveState::default(), |range| {
        let start = usize::try_from(range.shards.start()).unwrap();
        let end = usize::try_from(range.shards.end()).unwrap();
        for count in &mut times[start..end] {
            *count += 1;
        }
        Ok(())
    });
    listing.unwrap();
    times
}

fn boards_of_a_clean_run(submission: &Submission) -> Vec<Board> {
    let space = submission.space();
    let shards = space.shards();
    let findings = space.search_shards(&shards, submission.keep().boards(), Kernel::SCALAR).unwrap();
    space.boards(shards.start(), findings.kept).collect()
}
