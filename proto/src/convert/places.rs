//! Kept boards in two or three bytes each, for the wire and the ledger.
//!
//! A board's *place* is its shard's offset in the range, and its suffix within that shard. Places ascend, so each is
//! written as two small steps from the one before, in LEB128 (the varints of protobuf). In a new shard, the suffix
//! counts from 0 again. So the places (0, 5), (0, 9), (2, 7) are written 0 5, 0 4, 2 7.

use coinperm_core::Place;

use crate::malformed::Malformed;

const BEFORE_THE_FIRST: Place = Place { offset: 0, suffix: 0 };

/// Encodes ascending places as described at `LeaseResult.boards`.
pub fn encode_places(places: &[Place]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut previous = BEFORE_THE_FIRST;
    for &place in places {
        // A list that does not ascend wraps here, and is refused by whoever decodes it.
        let offset_step = place.offset.wrapping_sub(previous.offset);
        let suffix_step = place.suffix.wrapping_sub(suffix_base(previous, offset_step));
        for step in [offset_step, suffix_step.into()] {
            leb128::write::unsigned(&mut bytes, step).expect("a vector takes any number of bytes");
        }
        previous = place;
    }
    bytes
}

/// The inverse of [`encode_places`].
pub fn decode_places(mut bytes: &[u8]) -> Result<Vec<Place>, Malformed> {
    let mut places = Vec::new();
    let mut previous = BEFORE_THE_FIRST;
    while !bytes.is_empty() {
        let Some(place) = decode_place(&mut bytes, previous) else {
            return Err(Malformed::new("boards", "a number is cut short or too large"));
        };
        places.push(place);
        previous = place;
    }
    Ok(places)
}

fn decode_place(bytes: &mut &[u8], previous: Place) -> Option<Place> {
    let offset_step = leb128::read::unsigned(bytes).ok()?;
    let suffix_step = leb128::read::unsigned(bytes).ok()?;
    let suffix_step = u32::try_from(suffix_step).ok()?;
    let offset = previous.offset.checked_add(offset_step)?;
    let suffix = suffix_base(previous, offset_step).checked_add(suffix_step)?;
    Some(Place { offset, suffix })
}

/// The suffix from which the next one is a step.
fn suffix_base(previous: Place, offset_step: u64) -> u32 {
    if offset_step == 0 { previous.suffix } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(pairs: &[(u64, u32)]) -> Vec<Place> {
        pairs.iter().map(|&(offset, suffix)| Place { offset, suffix }).collect()
    }

    #[test]
    fn the_bytes_are_those_of_the_contract() {
        assert_eq!(encode_places(&places(&[(0, 5), (0, 9), (2, 7)])), [0, 5, 0, 4, 2, 7]);
        assert_eq!(encode_places(&places(&[(1, 300)])), [1, 0xac, 0x02]);
    }

    #[test]
    fn places_are_read_back_and_a_cut_list_is_refused() {
        let places = places(&[(0, 0), (0, 300), (1, 7), (1 << 39, u32::MAX)]);
        let bytes = encode_places(&places);
        assert_eq!(decode_places(&bytes), Ok(places));
        assert_eq!(decode_places(&[]), Ok(Vec::new()));
        assert!(decode_places(&bytes[..bytes.len() - 1]).is_err());
    }

    #[test]
    fn a_number_past_64_bits_is_refused() {
        let mut bytes = vec![0xff; 9];
        bytes.extend([0x02, 0]);
        assert!(decode_places(&bytes).is_err());
    }
}
