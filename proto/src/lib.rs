//! The gRPC contract of coinperm, its conversions to the core types, and a client's way in.
//!
//! The stable interface is the `.proto` file. The Rust items here serve the `coinperm` binary, which pins their version.

pub mod client;
mod convert;
mod places;
mod token;

/// The messages and services of `coinperm/v1/coinperm.proto`.
#[allow(missing_docs, clippy::all, reason = "generated")]
pub mod v1 {
    tonic::include_proto!("coinperm.v1");
}

pub use convert::{Malformed, check_name, shard_number};
pub use places::{decode_places, encode_places};
pub use token::{Token, TokenError};

/// The version of the rules by which workers and the coordinator talk.
pub const PROTOCOL: u32 = 1;

/// The largest message that either side accepts.
pub const MAX_MESSAGE_BYTES: usize = 16 << 20;

/// The value of `keep` that means every board.
pub const KEEP_ALL: u64 = u64::MAX;

/// The encoded descriptors of the contract, for reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
