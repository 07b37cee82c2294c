//! Brings a ledger of format 1 up to format 2.
//!
//! It is one transaction, so an interruption leaves format 1, whole. Whatever is damaged stays so: no new checksum
//! vouches for it.

use coinperm_core::BigUint;
use tracing::{info, warn};

use super::database::Database;
use super::results::ResultsTable;
use super::runs::RunsTable;
use super::shut_out::ShutOutTable;
use super::spaces::SpaceCache;
use crate::error::Error;
use crate::state::recount::Recount;
use crate::state::result::{AuditStatus, StoredResult};
use crate::state::summary::LoadedRun;

/// After these, the tables are those of `schema.sql`.
const NEW_SCHEMA: [&str; 4] = [
    "ALTER TABLE folder ADD COLUMN shut_out_checksum INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE results ADD COLUMN audit_record BLOB NOT NULL DEFAULT x''",
    "DROP INDEX results_with_boards",
    "CREATE INDEX results_with_boards ON results (run, start, kept) WHERE kept > 0",
];

/// Migrates the ledger if it is of format 1. Only the folder's owner may.
pub fn migrate(database: &Database, spaces: &SpaceCache) -> Result<(), Error> {
    if database.format()? > 1 {
        return Ok(());
    }
    info!("bringing the state folder up to format 2; the first release will no longer open it");
    let outcome = rewrite(database, spaces).and_then(|()| database.commit());
    if outcome.is_err() {
        database.roll_back();
    }
    outcome
}

/// Everything but the commit.
pub(super) fn rewrite(database: &Database, spaces: &SpaceCache) -> Result<(), Error> {
    for statement in NEW_SCHEMA {
        database.write(statement, [])?;
    }
    ShutOutTable::new(database).save_checksum()?;
    let runs = RunsTable::new(database, spaces);
    for name in runs.names()? {
        let run = match runs.load_without_coverage(&name) {
            Err(Error::Damaged(_)) => continue,
            run => run?,
        };
        let id = run.identity.id;
        let recount = rewrite_results(&run, ResultsTable::new(database, spaces, id))?;
        runs.save_recount(&name, &recount)?;
    }
    // Until this, the results are read as format 1.
    database.write("PRAGMA user_version = 2", [])
}

/// Gives what the sound results add up to.
fn rewrite_results(run: &LoadedRun, results: ResultsTable) -> Result<Recount, Error> {
    let mut starts: Vec<BigUint> = Vec::new();
    let mut as_found = Recount::default();
    results.for_each::<Error>(|result| {
        if let Ok(result) = result
            && as_found.add(&result).is_ok()
        {
            starts.push(result.computation().shards.start().clone());
        }
        Ok(())
    })?;

    // Format 1 has no checksum on a result's audit, but has one on the counts of them. If those differ, one cannot tell
    // which marks are wrong.
    let distrusts_audits = as_found.audits != run.record.audits;
    if distrusts_audits {
        warn!(run = %run.identity.name, "the marks of its audits are damaged, so those audits will be done again");
    }
    let mut recount = Recount::default();
    for start in starts {
        let Some(mut result) = results.holding(&start)? else {
            continue;
        };
        if distrusts_audits && *result.audit() != AuditStatus::Unaudited {
            let draw = result.draw();
            result = StoredResult::new(result.into_computation(), draw, AuditStatus::Wanted);
        }
        recount.add(&result).map_err(|fault| Error::damaged_run(&run.identity.name, fault))?;
        results.replace(&result)?;
    }
    Ok(recount)
}
