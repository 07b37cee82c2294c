//! Brings a ledger of format 1 up to format 2.
//!
//! It is one transaction, so an interruption leaves format 1, whole. Whatever is damaged stays so: no new checksum
//! vouches for it.

use coinperm_core::BigUint;
use tracing::{info, warn};

use super::damaged_runs::DamagedRuns;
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
    for (_, name) in DamagedRuns::new(database).ids_and_names()? {
        // One whose totals alone are damaged still has results to salvage.
        let run = match runs.load(&name).or_else(|_| runs.load_without_coverage(&name)) {
            Err(Error::Damaged(_) | Error::UnknownRun { .. }) => continue,
            run => run?,
        };
        let id = run.identity.id;
        let recount = rewrite_results(&run, ResultsTable::new(database, spaces, id))?;
        runs.save_recount(&name, &recount)?;
    }
    // Until this, the results are read as format 1.
    database.write("PRAGMA user_version = 2", [])
}

/// Gives the counts of audits, and the provenance, that the run is to have.
fn rewrite_results(run: &LoadedRun, results: ResultsTable) -> Result<Recount, Error> {
    let mut starts: Vec<BigUint> = Vec::new();
    let mut as_found = Recount::default();
    let mut damaged_results = 0;
    results.for_each::<Error>(|result| {
        match result {
            Ok(result) if as_found.add(&result).is_ok() => starts.push(result.computation().shards.start().clone()),
            _ => damaged_results += 1,
        }
        Ok(())
    })?;

    let suspects_all = as_found.may_have_lost_a_doubt(run.record.audits);
    if suspects_all {
        warn!(run = %run.identity.name, "the marks of its audits are damaged, so all its results are to be audited");
    }
    let mut recount = Recount::default();
    for start in starts {
        let Some(mut result) = results.holding(&start)? else {
            continue;
        };
        if suspects_all && !matches!(result.audit(), AuditStatus::Disputed(_)) {
            let draw = result.draw();
            result = StoredResult::new(result.into_computation(), draw, AuditStatus::Suspect);
        }
        recount.add(&result).map_err(|fault| Error::damaged_run(&run.identity.name, fault))?;
        results.replace(&result)?;
    }
    // The doubt may have been about a result that is damaged or lost, and still in the totals. With a count of pending
    // audits that no marks can match, the run is never complete, and has to be salvaged.
    let has_lost_results = damaged_results > 0 || recount.coverage.shards_done() != run.coverage.shards_done();
    if suspects_all && has_lost_results {
        recount.audits.pending += 1;
    }
    Ok(recount)
}
