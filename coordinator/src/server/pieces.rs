//! Joins the pieces in which a worker on a slow link sends a large result.
//!
//! They are only in memory. Each reply says how many bytes are held, so a worker starts again if they are lost.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use coinperm_proto::internal::{ProcessId, v1};
use coinperm_proto::{MAX_MESSAGE_BYTES, Malformed};
use prost::Message;

/// The pieces from a process that has sent none for this long are dropped.
const TIME_KEPT: Duration = Duration::from_secs(120);
/// Past this many bytes in all, the pieces that have waited longest are dropped.
const MAX_BYTES_HELD: usize = 8 * MAX_MESSAGE_BYTES;

/// The start of one result.
struct Upload {
    lease: u64,
    total_bytes: u64,
    bytes: Vec<u8>,
    added_to_at: Instant,
}

/// At most one result from each process.
#[derive(Default)]
pub struct Pieces {
    uploads: HashMap<ProcessId, Upload>,
}

impl Pieces {
    /// Takes a request's piece, and adds the result to the request if that completes it. Gives the bytes held of it.
    ///
    /// A complete result stays until the next call, since its last piece comes again if the reply is lost.
    pub fn take(&mut self, request: &mut v1::ExchangeRequest, now: Instant) -> Result<u64, Malformed> {
        let worker = Malformed::required("worker", request.worker.as_ref())?;
        let process = ProcessId::new(worker.process);
        let earlier = self.uploads.remove(&process);
        self.uploads.retain(|_, upload| now < upload.added_to_at + TIME_KEPT);
        let Some(piece) = request.piece.take() else {
            return Ok(0);
        };
        let end = piece.offset.saturating_add(piece.content.len() as u64);
        if end > piece.total_bytes || piece.total_bytes > MAX_MESSAGE_BYTES as u64 {
            return Err(Malformed::new("piece", "it must lie within a result of at most 16 MiB"));
        }

        let mut bytes = match earlier {
            Some(upload) if upload.lease == piece.lease && upload.total_bytes == piece.total_bytes => upload.bytes,
            _ => Vec::new(),
        };
        let held_before = bytes.len() as u64;
        if (piece.offset..end).contains(&held_before) {
            let repeated = (held_before - piece.offset) as usize;
            bytes.extend(&piece.content[repeated..]);
        }
        let held = bytes.len() as u64;
        if held == piece.total_bytes {
            let result = v1::LeaseResult::decode(&bytes[..]).map_err(|cause| Malformed::new("piece", cause))?;
            request.results.push(result);
        }
        self.make_room_for(bytes.len());
        let upload = Upload { lease: piece.lease, total_bytes: piece.total_bytes, bytes, added_to_at: now };
        self.uploads.insert(process, upload);
        Ok(held)
    }

    fn make_room_for(&mut self, bytes: usize) {
        while self.bytes_held() + bytes > MAX_BYTES_HELD
            && let Some((&oldest, _)) = self.uploads.iter().min_by_key(|(_, upload)| upload.added_to_at)
        {
            self.uploads.remove(&oldest);
        }
    }

    fn bytes_held(&self) -> usize {
        self.uploads.values().map(|upload| upload.bytes.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    fn result() -> v1::LeaseResult {
        // With its tag and its length, this makes 100 bytes.
        v1::LeaseResult { boards: (0..98).collect(), ..v1::LeaseResult::default() }
    }

    fn piece(range: Range<usize>) -> v1::ResultPiece {
        let offset = range.start as u64;
        v1::ResultPiece { lease: 1, total_bytes: 100, offset, content: result().encode_to_vec()[range].to_vec() }
    }

    fn request(process: u64, piece: v1::ResultPiece) -> v1::ExchangeRequest {
        let worker = v1::Worker { process, ..v1::Worker::default() };
        v1::ExchangeRequest { worker: Some(worker), piece: Some(piece), ..v1::ExchangeRequest::default() }
    }

    #[test]
    fn pieces_that_are_repeated_late_or_early_still_make_the_result() {
        let mut pieces = Pieces::default();
        let steps =
            [(50..60, 0), (0..40, 40), (0..10, 40), (30..60, 60), (70..100, 60), (60..100, 100), (90..100, 100)];
        for (range, held) in steps {
            let mut request = request(1, piece(range));
            assert_eq!(pieces.take(&mut request, Instant::now()), Ok(held));
            let handed_in = if held == 100 { vec![result()] } else { Vec::new() };
            assert_eq!(request.results, handed_in);
        }
    }

    #[test]
    fn the_pieces_of_another_process_or_lease_or_of_long_ago_are_not_joined() {
        let began = Instant::now();
        let of_other_lease = v1::ResultPiece { lease: 2, ..piece(50..100) };
        let second_halves =
            [(2, piece(50..100), began), (1, of_other_lease, began), (1, piece(50..100), began + TIME_KEPT)];
        for (process, second_half, now) in second_halves {
            let mut pieces = Pieces::default();
            assert_eq!(pieces.take(&mut request(1, piece(0..50)), began), Ok(50));
            assert_eq!(pieces.take(&mut request(3, piece(0..1)), now), Ok(1));
            assert_eq!(pieces.take(&mut request(process, second_half), now), Ok(0));
        }
    }

    #[test]
    fn a_piece_outside_its_result_or_of_one_too_large_is_refused() {
        let outside = v1::ResultPiece { offset: u64::MAX, ..piece(0..10) };
        let too_large = v1::ResultPiece { total_bytes: 1 << 40, ..piece(0..10) };
        for piece in [outside, too_large] {
            assert!(Pieces::default().take(&mut request(1, piece), Instant::now()).is_err());
        }
    }
}
