//! Who searches which shards of one run next.
//!
//! Every shard of the run's part is done, waiting or leased. A mistake here can waste work, but cannot miscount: only
//! the coverage decides what counts.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::time::Duration;

use coinperm_core::{BigUint, ShardInterval};
use coinperm_proto::internal::{LeaseId, ProcessId};
use rangemap::RangeSet;

use super::audits::Audits;
use super::coverage::Coverage;
use super::lease::{Applicant, Purpose};

/// A healthy lease waits behind one other and then runs, each within its budget. An older one is *overdue*, and another
/// worker gets the same shards. Whichever of them finishes first counts.
pub const OVERDUE_AGE: Duration = Duration::from_secs(10);
/// An audit has no budget, and on the portable kernel it takes up to 40 times as long as a lease. So only at this age
/// is it duplicated ahead of waiting shards. A worker that would be idle duplicates it sooner.
const OVERDUE_AUDIT_AGE: Duration = Duration::from_secs(180);
/// A duplicate is overdue only after this many times as long as the lease that it copies. So work that is honestly slow
/// is copied at 10, 50 and 210 seconds, and does not draw in every worker.
const PATIENCE_GROWTH: u32 = 4;
/// In this time every idle worker asks once. If none that suits an overdue audit has taken it by then, any may.
const TIME_FOR_SUITED_AUDITORS: Duration = Duration::from_secs(1);

/// Shards that a process holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub shards: ShardInterval,
    pub purpose: Purpose,
    pub process: ProcessId,
}

#[derive(Debug)]
struct OutstandingLease {
    assignment: Assignment,
    issued_at: Duration,
    /// Whether it was overdue, and its shards have been leased to a second process.
    is_duplicated: bool,
    /// If it is a duplicate, the processes that had its shards before, oldest first.
    rivals: Vec<ProcessId>,
}

impl OutstandingLease {
    /// The age at which it is overdue, given that age for a lease that is no duplicate.
    fn patience(&self, usual: Duration) -> Duration {
        let growth = PATIENCE_GROWTH.saturating_pow(self.rivals.len() as u32);
        usual.saturating_mul(growth)
    }

    fn has_been_with(&self, process: ProcessId) -> bool {
        self.assignment.process == process || self.rivals.contains(&process)
    }
}

#[derive(Debug, Default)]
pub struct Schedule {
    part: ShardInterval,
    waiting: RangeSet<BigUint>,
    /// Shards below this have been leased before.
    first_fresh: BigUint,
    /// By id, so oldest first.
    leases: BTreeMap<LeaseId, OutstandingLease>,
}

/// The form in which a `RangeSet` takes an interval.
fn as_range(shards: &ShardInterval) -> Range<BigUint> {
    shards.start().clone()..shards.end().clone()
}

impl Schedule {
    /// Starts from what is done, with no lease out. Results of earlier leases can still be counted.
    pub fn new(part: ShardInterval, coverage: &Coverage) -> Self {
        let gaps = coverage.gaps(&part);
        let first_fresh = gaps.last().map_or(part.end(), ShardInterval::start).clone();
        let waiting = gaps.iter().map(as_range).collect();
        Self { part, waiting, first_fresh, leases: BTreeMap::new() }
    }

    /// Leases the first there is of: an overdue lease's shards, an audit, and up to `most_shards` waiting shards.
    ///
    /// Overdue shards come first since in a large space the others never run out, and an estimate stops at a gap.
    pub fn lease(
        &mut self,
        id: LeaseId,
        applicant: &Applicant,
        most_shards: u64,
        coverage: &Coverage,
        audits: &mut Audits,
        now: Duration,
    ) -> Option<Assignment> {
        self.release_overtaken(coverage, now);
        let lease = if let Some(duplicate) = self.duplicate_overdue(applicant, audits, OVERDUE_AUDIT_AGE, now) {
            duplicate
        } else if let Some(assignment) = self.take_unleased(applicant, most_shards, audits) {
            OutstandingLease { assignment, issued_at: now, is_duplicated: false, rivals: Vec::new() }
        } else {
            self.duplicate_overdue(applicant, audits, OVERDUE_AGE, now)?
        };
        let assignment = lease.assignment.clone();
        self.leases.insert(id, lease);
        Some(assignment)
    }

    fn take_unleased(&mut self, applicant: &Applicant, most_shards: u64, audits: &mut Audits) -> Option<Assignment> {
        match audits.lease(applicant) {
            Some(shards) => Some(Assignment { shards, purpose: Purpose::Audit, process: applicant.process }),
            None if most_shards == 0 => None,
            None => self.take_waiting(applicant, most_shards),
        }
    }

    fn take_waiting(&mut self, applicant: &Applicant, most_shards: u64) -> Option<Assignment> {
        let lowest = self.waiting.first()?;
        let shards = ShardInterval::new(lowest.start.clone(), lowest.end.clone()).first(most_shards);
        self.waiting.remove(as_range(&shards));

        let purpose = if *shards.start() < self.first_fresh { Purpose::Reissue } else { Purpose::Fresh };
        if *shards.end() > self.first_fresh {
            self.first_fresh = shards.end().clone();
        }
        Some(Assignment { shards, purpose, process: applicant.process })
    }

    /// A lease of which some shards are done is recalled, but a hung worker never gives it back. So its other shards
    /// wait again once it is overdue.
    fn release_overtaken(&mut self, coverage: &Coverage, now: Duration) {
        for lease in self.leases.values_mut() {
            if now < lease.issued_at + OVERDUE_AGE {
                break;
            }
            let Assignment { shards, purpose, .. } = &lease.assignment;
            if lease.is_duplicated || *purpose == Purpose::Audit || !coverage.overlaps(shards) {
                continue;
            }
            for gap in coverage.gaps(shards) {
                self.waiting.insert(as_range(&gap));
            }
            lease.is_duplicated = true;
        }
    }

    /// A duplicate of the oldest overdue lease that `applicant` may race. An audit is overdue at `audit_age`.
    fn duplicate_overdue(
        &mut self,
        applicant: &Applicant,
        audits: &Audits,
        audit_age: Duration,
        now: Duration,
    ) -> Option<OutstandingLease> {
        for lease in self.leases.values_mut() {
            let age = now.saturating_sub(lease.issued_at);
            if age < OVERDUE_AGE {
                break;
            }
            if lease.is_duplicated || lease.has_been_with(applicant.process) {
                continue;
            }
            let shards = &lease.assignment.shards;
            let (purpose, overdue_age) = if lease.assignment.purpose == Purpose::Audit {
                let Some(audit) = audits.wanted_at(shards.start()) else {
                    continue;
                };
                let delay = if audit.suits(applicant) { Duration::ZERO } else { TIME_FOR_SUITED_AUDITORS };
                (Purpose::Audit, lease.patience(audit_age).saturating_add(delay))
            } else {
                (Purpose::Reissue, lease.patience(OVERDUE_AGE))
            };
            if age < overdue_age {
                continue;
            }
            lease.is_duplicated = true;
            let assignment = Assignment { shards: shards.clone(), purpose, process: applicant.process };
            let mut rivals = lease.rivals.clone();
            rivals.push(lease.assignment.process);
            return Some(OutstandingLease { assignment, issued_at: now, is_duplicated: false, rivals });
        }
        None
    }

    /// Ends a lease. Whatever of it is not done waits again. Gives what it held, unless it had ended already.
    pub fn end_lease(&mut self, id: LeaseId, coverage: &Coverage, audits: &mut Audits) -> Option<Assignment> {
        let assignment = self.leases.remove(&id)?.assignment;
        if assignment.purpose == Purpose::Audit {
            audits.end_lease(assignment.shards.start());
        } else {
            for gap in coverage.gaps(&assignment.shards) {
                self.waiting.insert(as_range(&gap));
            }
        }
        Some(assignment)
    }

    /// These shards are done, by whichever lease.
    pub fn mark_done(&mut self, shards: &ShardInterval) {
        self.waiting.remove(as_range(shards));
    }

    /// Whether a lease is out, and is still worth finishing.
    pub fn needs(&self, id: LeaseId, coverage: &Coverage, audits: &Audits) -> bool {
        let Some(lease) = self.leases.get(&id) else {
            return false;
        };
        let shards = &lease.assignment.shards;
        match lease.assignment.purpose {
            Purpose::Audit => audits.wanted_at(shards.start()).is_some(),
            Purpose::Fresh | Purpose::Reissue => !coverage.overlaps(shards),
        }
    }

    /// The leases that are out, oldest first.
    pub fn leases(&self) -> impl Iterator<Item = (LeaseId, &Assignment)> {
        self.leases.iter().map(|(&id, lease)| (id, &lease.assignment))
    }

    pub fn has_leases(&self) -> bool {
        !self.leases.is_empty()
    }

    /// Whether some process is on an audit, and none is on anything else in this run. Each takes its leases in order.
    pub fn is_only_auditing(&self) -> bool {
        let mut auditors = BTreeSet::new();
        for (_, assignment) in self.leases() {
            if assignment.purpose == Purpose::Audit {
                auditors.insert(assignment.process);
            } else if !auditors.contains(&assignment.process) {
                return false;
            }
        }
        !auditors.is_empty()
    }

    /// The number of shards from the lowest waiting one to the end of the part, as far as 64 bits can tell.
    pub fn shards_ahead(&self) -> u64 {
        let Some(lowest) = self.waiting.first() else {
            return 0;
        };
        let ahead = self.part.end() - &lowest.start;
        u64::try_from(ahead).unwrap_or(u64::MAX)
    }
}

#[cfg(test)]
mod tests {
    use coinperm_core::{Findings, Tally};

    use super::*;
    use crate::state::audits::AuditPolicy;
    use crate::state::coverage::Finished;
    use crate::state::examples::author;
    use crate::state::result::{AuditDraw, Computation};
    use crate::state::source::{Author, Source};

    /// A schedule with all that it consults. Leases hold up to six shards, and are numbered from 1.
    #[derive(Default)]
    struct Fixture {
        schedule: Schedule,
        coverage: Coverage,
        audits: Audits,
        leases_issued: u64,
    }

    impl Fixture {
        fn with_shards(count: u64) -> Self {
            let schedule = Schedule::new(ShardInterval::with_count(0_u8, count), &Coverage::default());
            Self { schedule, ..Self::default() }
        }

        /// What worker number `process` gets at this time, written like `Fresh 0..6`.
        fn ask(&mut self, process: u64, seconds: u64) -> String {
            let Author { worker, host, .. } = &author(&process.to_string());
            let applicant =
                Applicant { worker, host, process: ProcessId::new(process), is_alone: false, is_on_only_host: false };
            let id = LeaseId::new(self.leases_issued + 1);
            let now = Duration::from_secs(seconds);
            let Some(assignment) = self.schedule.lease(id, &applicant, 6, &self.coverage, &mut self.audits, now) else {
                return "nothing".to_owned();
            };
            self.leases_issued += 1;
            format!("{:?} {}", assignment.purpose, assignment.shards)
        }

        fn finish(&mut self, start: u8, end: u8) {
            let shards = ShardInterval::new(start, end);
            self.schedule.mark_done(&shards);
            self.coverage.add(Finished { shards, tally: Tally::default(), kept: 0 });
        }

        fn end_lease(&mut self, id: u64) {
            self.schedule.end_lease(LeaseId::new(id), &self.coverage, &mut self.audits);
        }

        fn needs(&self, id: u64) -> bool {
            self.schedule.needs(LeaseId::new(id), &self.coverage, &self.audits)
        }

        /// Wants an audit of shards 0..3, which worker 1 computed.
        fn want_audit(&mut self) {
            let computation = Computation {
                shards: ShardInterval::new(0_u8, 3_u8),
                keep: 0,
                findings: Findings::default(),
                source: Source::Author(author("1")),
                cpu_time: Duration::ZERO,
            };
            let policy = AuditPolicy { share: Some(1.0), ..AuditPolicy::default() };
            self.audits.admit(computation, AuditDraw::LAST, policy);
        }
    }

    #[test]
    fn a_lease_that_ends_unfinished_is_reissued_before_fresh_shards() {
        let mut fixture = Fixture::with_shards(10);
        assert_eq!(fixture.ask(1, 0), "Fresh 0..6");
        fixture.end_lease(1);
        assert_eq!(fixture.ask(2, 0), "Reissue 0..6");
        assert_eq!(fixture.ask(2, 0), "Fresh 6..10");
    }

    #[test]
    fn only_the_rest_of_a_lease_that_was_cut_short_is_reissued() {
        let mut fixture = Fixture::with_shards(6);
        assert_eq!(fixture.ask(1, 0), "Fresh 0..6");
        fixture.finish(0, 4);
        fixture.end_lease(1);
        assert_eq!(fixture.schedule.shards_ahead(), 2);
        assert_eq!(fixture.ask(1, 0), "Reissue 4..6");
    }

    #[test]
    fn a_late_result_takes_its_shards_out_of_those_waiting() {
        let mut fixture = Fixture::with_shards(10);
        assert_eq!(fixture.ask(1, 0), "Fresh 0..6");
        fixture.end_lease(1);
        fixture.finish(0, 6);
        assert_eq!(fixture.ask(2, 0), "Fresh 6..10");
    }

    #[test]
    fn after_a_restart_the_gaps_come_before_the_fresh_shards() {
        let mut fixture = Fixture::with_shards(20);
        fixture.finish(2, 8);
        fixture.schedule = Schedule::new(ShardInterval::new(0_u8, 20_u8), &fixture.coverage);
        assert_eq!(fixture.ask(1, 0), "Reissue 0..2");
        assert_eq!(fixture.ask(1, 0), "Fresh 8..14");
    }

    #[test]
    fn an_idle_worker_waits_and_then_duplicates_each_overdue_lease_once() {
        let mut fixture = Fixture::with_shards(10);
        assert_eq!(fixture.ask(1, 0), "Fresh 0..6");
        assert_eq!(fixture.ask(1, 0), "Fresh 6..10");
        assert_eq!(fixture.ask(2, 9), "nothing");
        assert_eq!(fixture.ask(1, 10), "nothing");
        assert_eq!(fixture.ask(2, 10), "Reissue 0..6");
        assert_eq!(fixture.ask(3, 10), "Reissue 6..10");
        assert_eq!(fixture.ask(4, 10), "nothing");
    }

    #[test]
    fn a_lease_is_not_needed_once_its_duplicate_has_finished() {
        let mut fixture = Fixture::with_shards(6);
        assert_eq!(fixture.ask(1, 0), "Fresh 0..6");
        assert_eq!(fixture.ask(2, 10), "Reissue 0..6");
        assert!(fixture.needs(1));
        fixture.finish(0, 6);
        assert!(!fixture.needs(1));
        assert!(!fixture.needs(99));
    }

    #[test]
    fn an_audit_comes_before_waiting_shards_and_is_leased_again_if_it_ends_undone() {
        let mut fixture = Fixture::with_shards(10);
        fixture.finish(0, 3);
        fixture.want_audit();
        assert_eq!(fixture.ask(2, 0), "Audit 0..3");
        assert_eq!(fixture.ask(2, 0), "Fresh 3..9");
        assert!(fixture.needs(1));
        fixture.end_lease(1);
        assert_eq!(fixture.ask(3, 0), "Audit 0..3");
    }

    #[test]
    fn a_run_is_only_auditing_while_the_oldest_lease_of_every_process_is_an_audit() {
        let mut fixture = Fixture::with_shards(100);
        fixture.finish(0, 3);
        assert!(!fixture.schedule.is_only_auditing());
        assert_eq!(fixture.ask(2, 0), "Fresh 3..9");
        fixture.want_audit();
        assert_eq!(fixture.ask(2, 0), "Audit 0..3");
        assert!(!fixture.schedule.is_only_auditing());

        fixture.finish(3, 9);
        fixture.end_lease(1);
        assert_eq!(fixture.ask(2, 0), "Fresh 9..15");
        assert!(fixture.schedule.is_only_auditing());
        assert_eq!(fixture.ask(3, 0), "Fresh 15..21");
        assert!(!fixture.schedule.is_only_auditing());
    }

    #[test]
    fn an_audit_goes_to_another_worker_unless_that_one_hangs() {
        let mut fixture = Fixture::with_shards(0);
        fixture.want_audit();
        assert_eq!(fixture.ask(1, 0), "nothing");
        assert_eq!(fixture.ask(2, 0), "Audit 0..3");
        assert_eq!(fixture.ask(1, 10), "nothing");
        assert_eq!(fixture.ask(1, 11), "Audit 0..3");
    }

    #[test]
    fn an_overdue_lease_is_raced_although_fresh_shards_are_waiting() {
        let mut fixture = Fixture::with_shards(1000);
        assert_eq!(fixture.ask(1, 0), "Fresh 0..6");
        assert_eq!(fixture.ask(2, 9), "Fresh 6..12");
        assert_eq!(fixture.ask(2, 10), "Reissue 0..6");
        assert_eq!(fixture.ask(3, 10), "Fresh 12..18");
    }

    #[test]
    fn a_hung_lease_of_which_some_is_done_gives_up_only_the_rest() {
        let mut fixture = Fixture::with_shards(1000);
        assert_eq!(fixture.ask(1, 0), "Fresh 0..6");
        fixture.finish(0, 2);
        assert_eq!(fixture.ask(2, 10), "Reissue 2..8");
        assert_eq!(fixture.ask(2, 10), "Fresh 8..14");
    }

    #[test]
    fn a_slow_audit_gives_way_to_waiting_shards_until_it_cannot_be_honest() {
        let mut fixture = Fixture::with_shards(1000);
        fixture.finish(0, 3);
        fixture.want_audit();
        assert_eq!(fixture.ask(2, 0), "Audit 0..3");
        assert_eq!(fixture.ask(3, 179), "Fresh 3..9");
        assert_eq!(fixture.ask(3, 180), "Audit 0..3");
    }

    #[test]
    fn work_that_is_slow_for_everyone_is_copied_ever_more_seldom() {
        let search = Fixture::with_shards(6);
        let mut audit = Fixture::with_shards(0);
        audit.want_audit();
        for mut fixture in [search, audit] {
            // Each second, one more idle worker asks.
            let mut leased_at = Vec::new();
            for second in 0..800 {
                if fixture.ask(100 + second, second) != "nothing" {
                    leased_at.push(second);
                }
            }
            assert_eq!(leased_at, [0, 10, 50, 210]);
        }
    }

    #[test]
    fn a_process_never_races_its_own_shards() {
        let mut fixture = Fixture::with_shards(6);
        assert_eq!(fixture.ask(1, 0), "Fresh 0..6");
        assert_eq!(fixture.ask(2, 10), "Reissue 0..6");
        assert_eq!(fixture.ask(1, 1000), "nothing");
        assert_eq!(fixture.ask(3, 1000), "Reissue 0..6");
    }
}
