//! What build.rs makes from the `.proto` files.

/// The messages and services of `coinperm/v1/coinperm.proto`.
#[allow(missing_docs, clippy::all, reason = "generated")]
pub mod v1 {
    tonic::include_proto!("coinperm.v1");
}

pub mod ledger {
    /// The records of `coinperm/ledger/v1/ledger.proto`.
    #[allow(missing_docs, clippy::all, reason = "generated")]
    pub mod v1 {
        tonic::include_proto!("coinperm.ledger.v1");
    }
}

/// The encoded descriptors of the contract, for reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
