//! A stored run's disputes: finding the next, and acting on its verdict.

use coinperm_proto::internal::WorkerId;
use tracing::error;

use super::runs::Store;
use crate::error::Error;
use crate::state::dispute::{Dispute, Verdict};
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
        if let Some(author) = result.computation().source.author() {
            wrong.push((author.worker.clone(), reason));
        } else {
            error!(run = %name, %shards, "a joined result is wrong, and is withdrawn; which worker erred is unknown");
            store.change(id, |writer| writer.withdraw_where(|computation| computation.shards == *shards))?;
        }
    }
    Ok(wrong)
}
