//! A stored run's disputes: finding the next, and acting on its verdict.

use coinperm_proto::internal::WorkerId;
use tracing::error;

use super::runs::{Store, pass_over_damaged_run};
use crate::error::Error;
use crate::state::dispute::{Dispute, Verdict};
use crate::state::result::{Computation, StoredResult};
use crate::state::summary::RunId;

/// A run's earliest dispute, unless one of its disputes has been left unsettled.
pub fn earliest_dispute(store: &Store, id: RunId) -> Result<Option<Dispute>, Error> {
    let run = store.run(id);
    let summary = run.summary();
    let (Some(start), None) = (run.audits().earliest_dispute(), &summary.record().unsettled) else {
        return Ok(None);
    };
    let result = store.ledger().results(id).holding(start)?;
    let Some(dispute) = result.and_then(|result| Dispute::over(id, summary.space(), &result)) else {
        return Err(Error::damaged_run(summary.name(), "a disputed result is missing"));
    };
    for shards in dispute.ranges() {
        summary.space().check_range(shards).map_err(|fault| Error::damaged_run(summary.name(), fault))?;
    }
    Ok(Some(dispute))
}

/// Does all that a verdict calls for but shutting workers out. Gives those, each with the reason.
pub fn apply_verdict(
    store: &mut Store,
    dispute: &Dispute,
    verdict: &Verdict,
) -> Result<Vec<(WorkerId, String)>, Error> {
    // The run may have been deleted while the dispute was judged, or the result withdrawn.
    let id = dispute.run();
    let Some(run) = store.runs().find(|run| run.summary().id() == id) else {
        return Ok(Vec::new());
    };
    let name = run.summary().name().clone();
    let [shards, _] = dispute.ranges();
    let reading = store.ledger().results(id).holding(shards.start());
    let Some(result) = store.confine_damage(id, reading)?.filter(|result| dispute.is_about(result)) else {
        return Ok(Vec::new());
    };

    let (is_stored_wrong, is_challenge_wrong) = match verdict {
        Verdict::Settled { is_stored_wrong, is_challenge_wrong } => (*is_stored_wrong, *is_challenge_wrong),
        Verdict::Unsettled(cause) => {
            error!(run = %name, cause, "a dispute cannot be settled, so the run has stopped with no count");
            store.run_mut(id).leave_unsettled(cause.clone());
            return Ok(Vec::new());
        }
    };
    let reason = format!("a third computation contradicted its result for {shards} of {name}");
    let mut wrong = Vec::new();
    if is_challenge_wrong && let Some(challenger) = result.audit().auditor() {
        wrong.push((challenger.worker.clone(), reason.clone()));
    }
    if is_stored_wrong {
        match result.computation().source.only_worker() {
            Some(worker) => wrong.push((worker.clone(), reason)),
            None => {
                error!(run = %name, %shards, "a joined result is wrong; all the work of its workers is to be audited");
                withdraw_joined(store, id, result.computation())?;
            }
        }
    }
    Ok(wrong)
}

/// One of its workers has erred. Audits of their other results, in every run, will show which, if it erred again.
fn withdraw_joined(store: &mut Store, id: RunId, wrong: &Computation) -> Result<(), Error> {
    store.change(id, |writer| writer.withdraw_where(|computation| computation.shards == wrong.shards))?;
    let had_a_hand = |worker: &WorkerId| wrong.source.involves(|other| other == worker);
    let is_in_doubt = |result: &StoredResult| !result.is_audited() && result.computation().source.involves(had_a_hand);
    let ids: Vec<RunId> = store.runs().map(|run| run.summary().id()).collect();
    for id in ids {
        pass_over_damaged_run(store.change(id, |writer| writer.suspect_where(is_in_doubt)))?;
    }
    Ok(())
}
