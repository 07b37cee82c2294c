//! Who searches which shards of one run next. Pure logic, with time as an argument.
//!
//! Every shard of the part is done, waiting or leased. A mistake here can waste work, but cannot miscount: only the
//! accounts decide what counts.

use std::collections::BTreeMap;
use std::time::Duration;

use coinperm_core::ShardRange;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rangemap::RangeSet;

use crate::accounts::{Accounts, Span, span_of};

/// A healthy lease waits behind one other and then runs, each within its budget. After this, an idle worker races it.
const STRAGGLER_AGE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Fresh,
    Reissue,
    Audit,
}

#[derive(Clone, Debug)]
pub(crate) struct Lease {
    pub range: ShardRange,
    pub purpose: Purpose,
    pub process: u64,
    issued: Duration,
    is_raced: bool,
}

/// A stored result that is to be computed again.
#[derive(Clone, Debug)]
pub(crate) struct Audit {
    pub count: u64,
    pub keep: u64,
    pub worker: String,
    pub kernel: String,
    pub is_leased: bool,
}

/// A worker that wants a lease.
pub(crate) struct Applicant<'a> {
    pub id: &'a str,
    pub process: u64,
    pub count: u64,
    /// With no other worker to do it, a worker audits itself.
    pub is_alone: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    part: Span,
    waiting: RangeSet<BigUint>,
    /// Shards below this have been leased before.
    frontier: BigUint,
    /// By id, so oldest first.
    pub leases: BTreeMap<u64, Lease>,
    pub audits: BTreeMap<BigUint, Audit>,
}

impl Schedule {
    /// Starts again from the accounts, as after a restart. Results of earlier leases can still be counted.
    pub fn new(part: Span, accounts: &Accounts, audits: BTreeMap<BigUint, Audit>) -> Self {
        let waiting: RangeSet<_> = accounts.gaps(&part).into_iter().collect();
        let frontier = waiting.last().map_or(&part.end, |last| &last.start).clone();
        Self { part, waiting, frontier, leases: BTreeMap::new(), audits }
    }

    /// An audit if there is one, or else the lowest waiting shards, or else a straggler's.
    pub fn lease(&mut self, id: u64, applicant: &Applicant, now: Duration) -> Option<Lease> {
        let (range, purpose) = (self.take_audit(applicant))
            .or_else(|| self.take_waiting(applicant.count))
            .or_else(|| self.race_straggler(applicant, now))?;
        let lease = Lease { range, purpose, process: applicant.process, issued: now, is_raced: false };
        self.leases.insert(id, lease.clone());
        Some(lease)
    }

    fn take_audit(&mut self, applicant: &Applicant) -> Option<(ShardRange, Purpose)> {
        let (start, audit) = self.audits.iter_mut().find(|(_, audit)| !audit.is_leased && audit.suits(applicant))?;
        audit.is_leased = true;
        Some((ShardRange { start: start.clone(), count: audit.count }, Purpose::Audit))
    }

    fn take_waiting(&mut self, most: u64) -> Option<(ShardRange, Purpose)> {
        let span = self.waiting.first()?;
        let count = (&span.end - &span.start).to_u64().map_or(most, |count| count.min(most));
        let range = ShardRange { start: span.start.clone(), count };
        let purpose = if range.start < self.frontier { Purpose::Reissue } else { Purpose::Fresh };
        self.waiting.remove(span_of(&range));
        self.frontier = range.end().max(std::mem::take(&mut self.frontier));
        Some((range, purpose))
    }

    fn race_straggler(&mut self, applicant: &Applicant, now: Duration) -> Option<(ShardRange, Purpose)> {
        // An auditor that hangs while it still asks for work must not hold the run up, so in the end the author may race it.
        let may_audit = |lease: &Lease| {
            let is_abandoned = now >= lease.issued + 2 * STRAGGLER_AGE;
            self.audits.get(&lease.range.start).is_some_and(|audit| audit.suits(applicant) || is_abandoned)
        };
        let lease = (self.leases.values_mut())
            .take_while(|lease| now >= lease.issued + STRAGGLER_AGE)
            .filter(|lease| !lease.is_raced && lease.process != applicant.process)
            .find(|lease| lease.purpose != Purpose::Audit || may_audit(lease))?;
        lease.is_raced = true;
        Some((lease.range.clone(), if lease.purpose == Purpose::Audit { Purpose::Audit } else { Purpose::Reissue }))
    }

    /// Whether a lease is still worth finishing.
    pub fn needs(&self, id: u64, accounts: &Accounts) -> bool {
        self.leases.get(&id).is_some_and(|lease| match lease.purpose {
            Purpose::Audit => self.audits.contains_key(&lease.range.start),
            _ => !accounts.overlaps(&span_of(&lease.range)),
        })
    }

    /// Ends a lease. Whatever of it is not done waits again.
    pub fn release(&mut self, id: u64, accounts: &Accounts) {
        let Some(Lease { range, purpose, .. }) = self.leases.remove(&id) else { return };
        if purpose != Purpose::Audit {
            self.waiting.extend(accounts.gaps(&span_of(&range)));
        } else if let Some(audit) = self.audits.get_mut(&range.start) {
            audit.is_leased = false;
        }
    }

    /// These shards are done, by whichever lease.
    pub fn done(&mut self, range: &ShardRange) {
        self.waiting.remove(span_of(range));
    }

    /// The shards from the lowest waiting one to the end of the part.
    pub fn shards_ahead(&self) -> u64 {
        self.waiting.first().map_or(0, |span| (&self.part.end - &span.start).to_u64().unwrap_or(u64::MAX))
    }
}

impl Audit {
    fn suits(&self, applicant: &Applicant) -> bool {
        applicant.is_alone || self.worker != applicant.id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ask(schedule: &mut Schedule, id: u64, process: u64, seconds: u64) -> Option<(String, Purpose)> {
        let applicant = Applicant { id: &process.to_string(), process, count: 6, is_alone: false };
        let lease = schedule.lease(id, &applicant, Duration::from_secs(seconds))?;
        Some((lease.range.to_string(), lease.purpose))
    }

    fn ten_shards() -> Schedule {
        Schedule::new(0_u8.into()..10_u8.into(), &Accounts::default(), BTreeMap::new())
    }

    #[test]
    fn a_released_lease_is_reissued_before_fresh_shards() {
        let mut schedule = ten_shards();
        assert_eq!(ask(&mut schedule, 1, 1, 0), Some(("0..6".into(), Purpose::Fresh)));
        schedule.release(1, &Accounts::default());
        assert_eq!(ask(&mut schedule, 2, 2, 0), Some(("0..6".into(), Purpose::Reissue)));
        assert_eq!(ask(&mut schedule, 3, 2, 0), Some(("6..10".into(), Purpose::Fresh)));
    }

    #[test]
    fn an_idle_worker_waits_and_then_races_each_straggler_once() {
        let mut schedule = ten_shards();
        (1..=2).for_each(|id| drop(ask(&mut schedule, id, 1, 0)));
        assert_eq!(ask(&mut schedule, 3, 2, 9), None);
        assert_eq!(ask(&mut schedule, 3, 1, 10), None);
        assert_eq!(ask(&mut schedule, 3, 2, 10), Some(("0..6".into(), Purpose::Reissue)));
        assert_eq!(ask(&mut schedule, 4, 3, 10), Some(("6..10".into(), Purpose::Reissue)));
        assert_eq!(ask(&mut schedule, 5, 4, 10), None);
    }

    #[test]
    fn an_audit_goes_to_another_worker_unless_that_one_hangs() {
        let audit = Audit { count: 3, keep: 0, worker: "1".into(), kernel: "avx2".into(), is_leased: false };
        let mut schedule = Schedule::new(Span::default(), &Accounts::default(), [(BigUint::ZERO, audit)].into());
        assert_eq!(ask(&mut schedule, 1, 1, 0), None);
        assert_eq!(ask(&mut schedule, 1, 2, 0), Some(("0..3".into(), Purpose::Audit)));
        assert_eq!(ask(&mut schedule, 2, 1, 19), None);
        assert_eq!(ask(&mut schedule, 2, 1, 20), Some(("0..3".into(), Purpose::Audit)));
    }
}
