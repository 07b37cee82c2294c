//! All that the commands read from a ledger, for the targets that end with one.

use coinperm_coordinator::internal::{Error, Ledger, LiveState, RunReader, check_accounts, worker_reports};

const RANGES_DRAWN: usize = 2;

/// What `status` and `export` read.
pub fn read_reports(ledger: &Ledger, live: &LiveState) -> Result<(), Error> {
    worker_reports(ledger, live)?;
    for name in ledger.run_names()? {
        let reader = RunReader::open(ledger, &name)?;
        // Each can be asked for without the others.
        let ranges = reader.for_each_range::<Error>(live, |range| {
            serde_json::to_string(&range).unwrap();
            Ok(())
        });
        let boards = reader.earliest_boards(u64::MAX);
        serde_json::to_string(&reader.report(live)?).unwrap();
        ranges?;
        boards?;
    }
    Ok(())
}

/// That, and what `verify` does before it searches.
pub fn read_and_verify(ledger: &Ledger) -> Result<(), Error> {
    let reports = read_reports(ledger, &LiveState::default());
    for name in ledger.run_names()? {
        check_accounts(&RunReader::open(ledger, &name)?, RANGES_DRAWN, None)?;
    }
    reports
}
