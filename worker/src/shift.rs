//! A worker's side of the protocol, with no I/O and with time as an argument.
//!
//! A result stays in the outbox, and is sent with every request, until a reply has answered it.

use std::collections::BTreeSet;
use std::time::Duration;

use coinperm_proto::v1::{ExchangeRequest, ExchangeResponse, Lease, LeaseResult, Worker};

/// One to search and one to follow it, so that no thread waits for the network.
const LEASES_IN_HAND: usize = 2;
/// How often leases are renewed, or an idle worker asks again. It bounds how late a pause is heard.
const HEARTBEAT: Duration = Duration::from_millis(750);
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const LONGEST_BACKOFF: Duration = Duration::from_secs(3);

/// The state of one worker process. Times are on a monotonic clock.
#[derive(Debug)]
pub struct Shift {
    worker: Worker,
    holding: BTreeSet<u64>,
    outbox: Vec<LeaseResult>,
    /// How many of the outbox's results the latest request carried.
    sent: usize,
    failures: u32,
    due: Duration,
    is_leaving: bool,
}

/// What a reply asks of the pool.
#[derive(Debug, Default)]
pub struct Orders {
    /// Leases to search.
    pub start: Vec<Lease>,
    /// The ids of leases to stop early.
    pub stop: Vec<u64>,
}

impl Shift {
    /// A worker that holds nothing, and is due to call.
    pub fn new(worker: Worker) -> Self {
        let (holding, outbox) = Default::default();
        Self { worker, holding, outbox, sent: 0, failures: 0, due: Duration::ZERO, is_leaving: false }
    }

    /// When the next request should be sent.
    pub fn due(&self) -> Duration {
        if self.outbox.is_empty() || self.failures > 0 { self.due } else { Duration::ZERO }
    }

    /// The next request. Only its own reply may be passed to [`answered`](Self::answered).
    pub fn request(&mut self) -> ExchangeRequest {
        self.sent = self.outbox.len();
        ExchangeRequest {
            worker: Some(self.worker.clone()),
            results: self.outbox.clone(),
            holding: self.holding.iter().copied().collect(),
            wanted: if self.is_leaving { 0 } else { LEASES_IN_HAND.saturating_sub(self.holding.len()) as u32 },
            leaving: self.is_leaving,
        }
    }

    /// The latest request got this reply.
    pub fn answered(&mut self, reply: ExchangeResponse, now: Duration) -> Orders {
        self.outbox.drain(..std::mem::take(&mut self.sent));
        (self.failures, self.due) = (0, now + HEARTBEAT);
        let start = reply.leases.into_iter().filter(|lease| self.holding.insert(lease.id)).collect();
        Orders { start, stop: reply.recalled }
    }

    /// The latest request got no reply. It may have arrived all the same.
    pub fn failed(&mut self, now: Duration) {
        let backoff = LONGEST_BACKOFF.min(FIRST_BACKOFF * (1 << self.failures.min(8)));
        // Workers that lost one coordinator should not all return at the same instant.
        let jitter = 0.5 + f64::from(self.worker.process as u8) / 512.0;
        (self.failures, self.due) = (self.failures.saturating_add(1), now + backoff.mul_f64(jitter));
    }

    /// The pool is done with a lease. If too little of it was searched, it is just given back.
    pub fn finished(&mut self, result: LeaseResult) {
        let Some(lease) = &result.lease else { return };
        self.holding.remove(&lease.id);
        let needed = lease.range.as_ref().filter(|_| lease.audit).map_or(1, |range| range.count);
        if result.shards >= needed {
            self.outbox.push(result);
        } else if self.failures == 0 {
            self.due = Duration::ZERO;
        }
    }

    /// Asks for no more work, and says goodbye in the next request.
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
    use super::*;

    fn result(id: u64) -> LeaseResult {
        LeaseResult { lease: Some(Lease { id, ..Lease::default() }), shards: 1, ..LeaseResult::default() }
    }

    #[test]
    fn a_result_is_sent_until_a_reply_answers_it() {
        let mut shift = Shift::new(Worker::default());
        shift.finished(result(1));
        assert_eq!(shift.request().results, [result(1)]);
        shift.failed(Duration::ZERO);
        assert_eq!(shift.request().results, [result(1)]);
        shift.finished(result(2));
        shift.answered(ExchangeResponse::default(), Duration::ZERO);
        assert_eq!(shift.request().results, [result(2)]);
    }

    #[test]
    fn an_idle_worker_waits_and_a_failing_one_backs_off_within_bounds() {
        let mut shift = Shift::new(Worker::default());
        shift.answered(ExchangeResponse::default(), Duration::ZERO);
        assert_eq!(shift.due(), HEARTBEAT);
        let waits: Vec<_> = (0..50).map(|_| (shift.failed(Duration::ZERO), shift.due()).1).collect();
        assert!(waits.is_sorted() && waits[0] > Duration::ZERO && waits[49] <= LONGEST_BACKOFF);
    }
}
