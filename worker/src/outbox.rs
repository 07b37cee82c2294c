//! The results that no reply has answered yet, and how much of them one call carries.
//!
//! A call has a deadline, which a large result on a slow link would miss every time. So the bytes of one call shrink
//! after a failure, and grow again while calls are quick. A result that does not fit goes in *pieces*, one to a call.

use std::collections::VecDeque;
use std::time::Duration;

use coinperm_proto::MAX_MESSAGE_BYTES;
use coinperm_proto::internal::LeaseId;
use coinperm_proto::internal::v1::{LeaseResult, ResultPiece};
use prost::Message;

const FEWEST_BYTES_PER_CALL: usize = 1024;
const MOST_BYTES_PER_CALL: usize = MAX_MESSAGE_BYTES / 2;
const SHRINKAGE_AFTER_FAILURE: usize = 4;
/// The bytes of a call double after one that is this quick, and halve after one that is this slow. Both are well short
/// of the 10 seconds of silence that lose a worker its leases.
const QUICK_CALL: Duration = Duration::from_millis(1500);
const SLOW_CALL: Duration = Duration::from_secs(4);

/// What one call carries.
#[derive(Debug, Default)]
pub struct Parcel {
    pub results: Vec<LeaseResult>,
    pub piece: Option<ResultPiece>,
    /// The ids of the leases whose results will not all have arrived with this call.
    pub left_behind: Vec<u64>,
}

/// What the latest call carried.
#[derive(Clone, Copy, Debug, Default)]
struct Sent {
    whole_results: usize,
    has_piece: bool,
    bytes: usize,
}

#[derive(Debug)]
pub struct Outbox {
    /// Oldest first.
    results: VecDeque<LeaseResult>,
    sent: Sent,
    bytes_per_call: usize,
    /// How many bytes of the oldest result the coordinator has, if it takes pieces. The first release's does not.
    bytes_delivered: Option<usize>,
    /// The next call begins at this time or soon after.
    last_call_ended_at: Duration,
}

fn lease_id(result: &LeaseResult) -> u64 {
    result.lease.as_ref().map_or(0, |lease| lease.id)
}

impl Outbox {
    pub fn new() -> Self {
        Self {
            results: VecDeque::new(),
            sent: Sent::default(),
            bytes_per_call: MOST_BYTES_PER_CALL,
            bytes_delivered: None,
            last_call_ended_at: Duration::ZERO,
        }
    }

    pub fn push(&mut self, result: LeaseResult) {
        self.results.push_back(result);
    }

    pub fn is_empty(&self) -> bool {
        self.results.is_empty()
    }

    /// As much as one call should carry.
    pub fn pack(&mut self) -> Parcel {
        if let Some(offset) = self.bytes_delivered
            && let Some(oldest) = self.results.front()
            && oldest.encoded_len() > self.bytes_per_call
        {
            return self.pack_piece(offset);
        }
        self.pack_whole_results(self.bytes_per_call)
    }

    /// Everything, for a call that no other will follow.
    pub fn pack_all(&mut self) -> Parcel {
        self.pack_whole_results(usize::MAX)
    }

    /// The oldest result, and as many more as fit.
    fn pack_whole_results(&mut self, most_bytes: usize) -> Parcel {
        let mut results = Vec::new();
        let mut bytes = 0;
        for result in &self.results {
            let result_bytes = result.encoded_len();
            if !results.is_empty() && bytes + result_bytes > most_bytes {
                break;
            }
            bytes += result_bytes;
            results.push(result.clone());
        }
        self.sent = Sent { whole_results: results.len(), has_piece: false, bytes };
        Parcel { left_behind: self.leases_after(results.len()), results, piece: None }
    }

    fn pack_piece(&mut self, offset: usize) -> Parcel {
        let oldest = &self.results[0];
        let whole = oldest.encode_to_vec();
        let end = whole.len().min(offset + self.bytes_per_call);
        let piece = ResultPiece {
            lease: lease_id(oldest),
            total_bytes: whole.len() as u64,
            offset: offset as u64,
            content: whole[offset..end].to_vec(),
        };
        self.sent = Sent { whole_results: 0, has_piece: true, bytes: end - offset };
        let results_completed = usize::from(end == whole.len());
        Parcel { results: Vec::new(), piece: Some(piece), left_behind: self.leases_after(results_completed) }
    }

    fn leases_after(&self, results: usize) -> Vec<u64> {
        self.results.iter().skip(results).map(lease_id).collect()
    }

    /// The latest parcel was answered, with this `piece_bytes_held`. Gives the leases whose results are dealt with.
    pub fn on_reply(&mut self, piece_bytes_held: Option<u64>, now: Duration) -> Vec<LeaseId> {
        let sent = std::mem::take(&mut self.sent);
        self.adapt_to(sent.bytes, now.saturating_sub(self.last_call_ended_at));
        self.last_call_ended_at = now;

        let mut results_answered = sent.whole_results;
        self.bytes_delivered = piece_bytes_held.map(|_| 0);
        if sent.has_piece
            && let Some(held) = piece_bytes_held
        {
            let total = self.results[0].encoded_len() as u64;
            if held < total {
                self.bytes_delivered = Some(held as usize);
            } else {
                results_answered = 1;
            }
        }
        self.results.drain(..results_answered).map(|result| LeaseId::new(lease_id(&result))).collect()
    }

    fn adapt_to(&mut self, bytes: usize, time_taken: Duration) {
        if time_taken < QUICK_CALL {
            self.bytes_per_call = (2 * bytes).clamp(self.bytes_per_call, MOST_BYTES_PER_CALL);
        } else if time_taken > SLOW_CALL {
            self.shrink(bytes, 2);
        }
    }

    /// The latest parcel got no reply.
    pub fn on_failure(&mut self, now: Duration) {
        self.shrink(self.sent.bytes, SHRINKAGE_AFTER_FAILURE);
        self.last_call_ended_at = now;
    }

    fn shrink(&mut self, bytes_sent: usize, divisor: usize) {
        // What went wrong with a call that small was not its size.
        if bytes_sent > FEWEST_BYTES_PER_CALL {
            self.bytes_per_call = (bytes_sent / divisor).clamp(FEWEST_BYTES_PER_CALL, self.bytes_per_call);
        }
    }
}

#[cfg(test)]
mod tests {
    use coinperm_proto::internal::v1::Lease;

    use super::*;

    const DEADLINE: Duration = Duration::from_secs(10);

    fn large_result() -> LeaseResult {
        let boards = (0..200_000).map(|number: u32| (number % 251) as u8).collect();
        LeaseResult { lease: Some(Lease { id: 7, ..Lease::default() }), boards, ..LeaseResult::default() }
    }

    /// An outbox with a large result, for a coordinator that takes pieces.
    fn outbox() -> Outbox {
        let mut outbox = Outbox::new();
        outbox.on_reply(Some(0), Duration::ZERO);
        outbox.push(large_result());
        outbox
    }

    #[test]
    fn a_result_crosses_a_link_that_is_too_slow_for_it_in_little_more_than_the_least_time() {
        for bytes_per_second in [300, 6000, 15_000] {
            let mut outbox = outbox();
            let mut received = Vec::new();
            let mut now = Duration::ZERO;
            let least_time = Duration::from_secs(200_000) / bytes_per_second;
            while !outbox.is_empty() {
                let parcel = outbox.pack();
                let time = Duration::from_secs(outbox.sent.bytes as u64) / bytes_per_second;
                now += time.min(DEADLINE);
                assert!(now < least_time + 5 * DEADLINE, "{bytes_per_second}");
                if time > DEADLINE {
                    outbox.on_failure(now);
                    continue;
                }
                let piece = parcel.piece.unwrap();
                assert_eq!(piece.offset, received.len() as u64);
                received.extend(piece.content);
                let is_last = received.len() as u64 == piece.total_bytes;
                assert_eq!(parcel.left_behind.is_empty(), is_last);
                assert_eq!(outbox.on_reply(Some(received.len() as u64), now).len(), usize::from(is_last));
            }
            assert!(LeaseResult::decode(&received[..]).unwrap() == large_result());
        }
    }

    #[test]
    fn after_an_outage_the_calls_grow_again() {
        let mut outbox = outbox();
        for _ in 0..20 {
            outbox.pack();
            outbox.on_failure(Duration::ZERO);
        }
        let mut sizes = Vec::new();
        for _ in 0..4 {
            let piece = outbox.pack().piece.unwrap();
            sizes.push(piece.content.len());
            outbox.on_reply(Some(piece.offset + piece.content.len() as u64), Duration::ZERO);
        }
        assert_eq!(sizes, [1024, 2048, 4096, 8192]);
    }

    #[test]
    fn a_coordinator_that_lost_the_pieces_gets_them_again_and_one_that_takes_none_gets_the_whole() {
        let mut outbox = outbox();
        outbox.pack();
        outbox.on_failure(Duration::ZERO);
        outbox.pack();
        outbox.on_reply(Some(40_000), 2 * QUICK_CALL);
        assert_eq!(outbox.pack().piece.unwrap().offset, 40_000);
        assert_eq!(outbox.on_reply(Some(0), 4 * QUICK_CALL), []);
        assert_eq!(outbox.pack().piece.unwrap().offset, 0);

        assert_eq!(outbox.on_reply(None, 6 * QUICK_CALL), []);
        assert!(outbox.pack().results == [large_result()]);
        assert_eq!(outbox.on_reply(None, 8 * QUICK_CALL), [LeaseId::new(7)]);
    }
}
