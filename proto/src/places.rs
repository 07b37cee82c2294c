//! Kept boards in two or three bytes each, for the wire and the ledger.

use coinperm_core::Place;
use prost::encoding::{decode_varint, encode_varint};

use crate::Malformed;

const ORIGIN: Place = Place { offset: 0, suffix: 0 };

/// Encodes ascending places as described at `LeaseResult.boards`.
pub fn encode_places(places: &[Place]) -> Vec<u8> {
    let (mut bytes, mut previous) = (Vec::new(), ORIGIN);
    for &place in places {
        let base = if place.offset == previous.offset { previous.suffix } else { 0 };
        encode_varint(place.offset.wrapping_sub(previous.offset), &mut bytes);
        encode_varint(place.suffix.wrapping_sub(base).into(), &mut bytes);
        previous = place;
    }
    bytes
}

/// The inverse of [`encode_places`].
pub fn decode_places(mut bytes: &[u8]) -> Result<Vec<Place>, Malformed> {
    let mut places = Vec::new();
    while !bytes.is_empty() {
        let place = decode_place(&mut bytes, places.last().copied().unwrap_or(ORIGIN));
        places.push(place.ok_or_else(|| Malformed::new("boards", "a number is cut short or too large"))?);
    }
    Ok(places)
}

fn decode_place(bytes: &mut &[u8], previous: Place) -> Option<Place> {
    let (offset, suffix) = (decode_varint(bytes).ok()?, decode_varint(bytes).ok()?);
    let base = if offset == 0 { previous.suffix } else { 0 };
    Some(Place { offset: previous.offset.checked_add(offset)?, suffix: base.checked_add(suffix.try_into().ok()?)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_read_back_and_a_cut_list_is_refused() {
        let places = [(0, 0), (0, 300), (1, 7), (1 << 39, u32::MAX)].map(|(offset, suffix)| Place { offset, suffix });
        let bytes = encode_places(&places);
        assert_eq!(decode_places(&bytes), Ok(places.to_vec()));
        assert_eq!(decode_places(&[]), Ok(Vec::new()));
        assert!(decode_places(&bytes[..bytes.len() - 1]).is_err());
    }
}
