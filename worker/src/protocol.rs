//! A worker's side of the protocol, with no I/O and with time as an argument.
//!
//! A result stays in the outbox, and is sent again and again, until a reply has answered it.

use std::collections::BTreeSet;
use std::time::Duration;

use coinperm_proto::internal::LeaseId;
use coinperm_proto::internal::v1::{ExchangeRequest, ExchangeResponse, Lease, LeaseResult, Worker};

use crate::outbox::Outbox;

/// One to search and one to follow it, so that no thread waits for the network.
const LEASES_TO_HOLD: usize = 2;
/// How often leases are renewed, or an idle worker asks again. It bounds how late a pause is heard.
const HEARTBEAT: Duration = Duration::from_millis(750);
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const LONGEST_BACKOFF: Duration = Duration::from_secs(3);

/// The state of one worker process. Times are on a monotonic clock.
#[derive(Debug)]
pub struct Protocol {
    worker: Worker,
    holding: BTreeSet<LeaseId>,
    outbox: Outbox,
    failures_in_a_row: u32,
    next_call_at: Duration,
    is_leaving: bool,
}

/// What a reply means for the worker's leases.
#[derive(Debug, Default)]
pub struct Actions {
    /// Leases to search.
    pub start: Vec<Lease>,
    /// Leases to stop early.
    pub stop: Vec<LeaseId>,
    /// Leases whose results the coordinator has dealt with for good.
    pub answered: Vec<LeaseId>,
}

impl Protocol {
    /// A worker that holds nothing, and is due to call.
    pub fn new(worker: Worker) -> Self {
        Self {
            worker,
            holding: BTreeSet::new(),
            outbox: Outbox::new(),
            failures_in_a_row: 0,
            next_call_at: Duration::ZERO,
            is_leaving: false,
        }
    }

    /// When the next request should be sent. A result goes at once, unless calls are failing.
    pub fn next_call_at(&self) -> Duration {
        if !self.outbox.is_empty() && self.failures_in_a_row == 0 {
            return Duration::ZERO;
        }
        self.next_call_at
    }

    /// The next request. Only its own reply may be passed to [`on_reply`](Self::on_reply).
    pub fn request(&mut self) -> ExchangeRequest {
        let parcel = if self.is_leaving { self.outbox.pack_all() } else { self.outbox.pack() };
        // A lease that is not listed is given back, so one whose result has to wait for a later call is listed too.
        let mut holding: Vec<u64> = self.holding.iter().map(|id| id.number()).collect();
        holding.extend(parcel.left_behind);
        let wanted = if self.is_leaving { 0 } else { LEASES_TO_HOLD.saturating_sub(holding.len()) };
        ExchangeRequest {
            worker: Some(self.worker.clone()),
            results: parcel.results,
            piece: parcel.piece,
            holding,
            wanted: wanted as u32,
            leaving: self.is_leaving,
        }
    }

    /// The latest request got this reply.
    pub fn on_reply(&mut self, reply: ExchangeResponse, now: Duration) -> Actions {
        self.failures_in_a_row = 0;
        self.next_call_at = now + HEARTBEAT;

        let answered = self.outbox.on_reply(reply.piece_bytes_held, now);
        let mut actions = Actions { answered, ..Actions::default() };
        for lease in reply.leases {
            let is_new = self.holding.insert(LeaseId::new(lease.id));
            if is_new {
                actions.start.push(lease);
            }
        }
        actions.stop = reply.recalled.into_iter().map(LeaseId::new).collect();
        actions
    }

    /// The latest request got no reply. It may have arrived all the same.
    pub fn on_failure(&mut self, now: Duration) {
        self.outbox.on_failure(now);
        let doubled = FIRST_BACKOFF.saturating_mul(2_u32.saturating_pow(self.failures_in_a_row));
        let backoff = doubled.min(LONGEST_BACKOFF);
        // Workers that lost one coordinator should not all return at once, so each waits its own share, from a half up.
        let random_byte = self.worker.process as u8;
        let share = 0.5 + f64::from(random_byte) / 512.0;
        self.next_call_at = now + backoff.mul_f64(share);
        self.failures_in_a_row = self.failures_in_a_row.saturating_add(1);
    }

    /// The search of a lease has ended. If too little of it was searched, it is just given back.
    pub fn on_search_ended(&mut self, result: LeaseResult) {
        let Some(lease) = &result.lease else {
            return;
        };
        self.holding.remove(&LeaseId::new(lease.id));
        if result.shards >= lease.fewest_shards() {
            self.outbox.push(result);
        } else if self.failures_in_a_row == 0 {
            self.next_call_at = Duration::ZERO;
        }
    }

    /// Asks for no more work, and says in the next request that it is the last.
    pub fn leave(&mut self) {
        self.is_leaving = true;
    }

    /// Whether any lease is still being searched.
    pub fn is_busy(&self) -> bool {
        !self.holding.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use coinperm_proto::internal::v1::Range;

    use super::*;

    fn result(id: u64) -> LeaseResult {
        LeaseResult { lease: Some(Lease { id, ..Lease::default() }), shards: 1, ..LeaseResult::default() }
    }

    #[test]
    fn a_result_is_sent_until_a_reply_answers_it() {
        let mut protocol = Protocol::new(Worker::default());
        protocol.on_search_ended(result(1));
        assert_eq!(protocol.request().results, [result(1)]);
        protocol.on_failure(Duration::ZERO);
        assert_eq!(protocol.request().results, [result(1)]);

        protocol.on_search_ended(result(2));
        let actions = protocol.on_reply(ExchangeResponse::default(), Duration::ZERO);
        assert_eq!(actions.answered, [LeaseId::new(1)]);
        assert_eq!(protocol.request().results, [result(2)]);
    }

    #[test]
    fn an_audit_that_was_cut_short_is_given_back() {
        let range = Some(Range { start: "0".to_owned(), count: 10 });
        let audit = Lease { id: 1, range, audit: true, ..Lease::default() };
        let mut protocol = Protocol::new(Worker::default());
        protocol.on_reply(ExchangeResponse { leases: vec![audit.clone()], ..Default::default() }, Duration::ZERO);
        assert_eq!(protocol.request().holding, [1]);

        protocol.on_search_ended(LeaseResult { lease: Some(audit), shards: 9, ..LeaseResult::default() });
        let request = protocol.request();
        assert!(request.results.is_empty());
        assert!(request.holding.is_empty());
    }

    #[test]
    fn an_idle_worker_waits_and_a_failing_one_backs_off_within_bounds() {
        let mut protocol = Protocol::new(Worker::default());
        protocol.on_reply(ExchangeResponse::default(), Duration::ZERO);
        assert_eq!(protocol.next_call_at(), HEARTBEAT);

        let mut waits = Vec::new();
        for _ in 0..50 {
            protocol.on_failure(Duration::ZERO);
            waits.push(protocol.next_call_at());
        }
        assert!(waits.is_sorted());
        assert!(waits[0] > Duration::ZERO);
        assert!(waits[49] <= LONGEST_BACKOFF);
    }

    #[test]
    fn a_lease_is_held_while_its_result_waits_for_a_later_call() {
        let large = |id| LeaseResult { boards: vec![0; 100_000], ..result(id) };
        let mut protocol = Protocol::new(Worker::default());
        protocol.on_search_ended(large(1));
        protocol.on_search_ended(large(2));
        assert_eq!(protocol.request().results.len(), 2);
        protocol.on_failure(Duration::ZERO);

        let request = protocol.request();
        assert_eq!(request.results, [large(1)]);
        assert_eq!((request.holding, request.wanted), (vec![2], 1));

        protocol.leave();
        assert_eq!(protocol.request().results.len(), 2);
    }
}
