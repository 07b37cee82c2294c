//! Joins a run's results as they stream past, in shard order.

use std::collections::BTreeSet;

use coinperm_core::BigUint;

use crate::state::limits::Keep;
use crate::state::result::{AuditStatus, StoredResult};

/// A result is held in memory whole, so a run that keeps more boards than this stays in several.
const MOST_BOARDS_JOINED: usize = 1_000_000;

/// Which results are not to be joined.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Their first shards.
    pub sample: BTreeSet<BigUint>,
    /// Joined, a result that awaits its audit has all its neighbours audited too. So they are spared if there is room.
    pub spares_wanted_audits: bool,
}

/// How many results a plan has spared so far, for each reason.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spared {
    pub sampled: usize,
    pub wanted_audits: usize,
}

pub struct Joiner<'a> {
    plan: &'a Plan,
    /// The latest result, and whether the next may be joined to it.
    latest: Option<(StoredResult, bool)>,
    boards_to_keep: u64,
    spared: Spared,
}

impl<'a> Joiner<'a> {
    pub fn new(plan: &'a Plan, keep: Keep) -> Self {
        Self { plan, latest: None, boards_to_keep: keep.boards(), spared: Spared::default() }
    }

    /// Takes the next result. Gives the one before it, if they are not joined.
    pub fn push(&mut self, result: StoredResult) -> Option<StoredResult> {
        let result = self.without_surplus_boards(result);
        let may_join = !self.spare(&result);
        if let Some((latest, true)) = &mut self.latest
            && may_join
            && latest.can_join(&result)
            && boards_in(latest) + boards_in(&result) <= MOST_BOARDS_JOINED
        {
            latest.join(result);
            return None;
        }
        let previous = self.latest.replace((result, may_join));
        previous.map(|(result, _)| result)
    }

    /// Gives the last result.
    pub fn finish(&mut self) -> Option<StoredResult> {
        self.latest.take().map(|(result, _)| result)
    }

    pub fn spared(&self) -> Spared {
        self.spared
    }

    /// Gives whether the plan spares this result, and counts it if so.
    fn spare(&mut self, result: &StoredResult) -> bool {
        if self.plan.sample.contains(result.computation().shards.start()) {
            self.spared.sampled += 1;
            return true;
        }
        if self.plan.spares_wanted_audits && result.audit().awaits_auditor() {
            self.spared.wanted_audits += 1;
            return true;
        }
        false
    }

    /// Leases that are out at once each bring their own boards, but only the run's earliest are kept.
    fn without_surplus_boards(&mut self, result: StoredResult) -> StoredResult {
        let wanted = self.boards_to_keep;
        let listed = boards_in(&result) as u64;
        self.boards_to_keep = wanted.saturating_sub(listed);
        // A dispute may be over any of the boards.
        if listed <= wanted || matches!(result.audit(), AuditStatus::Disputed(_)) {
            return result;
        }
        let draw = result.draw();
        let audit = result.audit().clone();
        let mut computation = result.into_computation();
        computation.keep = wanted;
        computation.findings.kept.truncate(wanted as usize);
        StoredResult::new(computation, draw, audit)
    }
}

fn boards_in(result: &StoredResult) -> usize {
    result.computation().findings.kept.len()
}
