//! What the rows of several tables share: keys, checksums and ids.

use coinperm_core::BigUint;
use coinperm_proto::internal::WorkerId;

use crate::state::summary::RunId;

/// A shard number as a key that sorts numerically: its length, then its bytes, most significant first.
///
/// So 255 is `01 ff`, and sorts before 256, which is `02 01 00`.
pub fn shard_key(shard: &BigUint) -> Vec<u8> {
    let bytes = shard.to_bytes_be();
    let mut key = vec![bytes.len() as u8];
    key.extend(bytes);
    key
}

/// The inverse of [`shard_key`].
pub fn shard_of_key(key: &[u8]) -> BigUint {
    BigUint::from_bytes_be(key.get(1..).unwrap_or_default())
}

/// Covers a row's keys as well as its record, so that a record under the wrong key is caught too.
pub fn checksum(run: RunId, fields: &[&[u8]]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&run.number().to_be_bytes());
    for field in fields {
        hasher.update(field);
    }
    hasher.finalize()
}

/// Each field follows its length, so that a byte which moves from one field to the next is caught too.
pub fn checksum_with_lengths<'a>(fields: impl IntoIterator<Item = &'a [u8]>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for field in fields {
        hasher.update(&(field.len() as u64).to_be_bytes());
        hasher.update(field);
    }
    hasher.finalize()
}

/// Reads a worker's id from a column that no checksum covers in format 1.
///
/// One that is damaged can match no worker. It must not cost the sound results around it, so it reads as `unreadable`.
pub fn worker_in_unchecked_column(text: &str) -> WorkerId {
    text.parse().unwrap_or_else(|_| "unreadable".parse().expect("this is a valid id"))
}
