//! What build.rs makes from the `.proto` files.

/// The messages and services of `coinperm/v1/coinperm.proto`.
#[allow(missing_docs, clippy::all, reason = "generated")]
pub mod v1 {
    tonic::include_proto!("coinperm.v1");
}

/// The messages and services of the contract as it was first released. They work with every later coordinator.
///
/// They never gain a field, so a program may write them out in full. For later fields and calls, generate your own
/// types from `coinperm/v1/coinperm.proto`.
#[allow(missing_docs, clippy::all, reason = "generated")]
pub mod frozen {
    include!(concat!(env!("OUT_DIR"), "/frozen/coinperm.v1.rs"));
}

pub mod ledger {
    /// The records of `coinperm/ledger/v1/ledger.proto`.
    #[allow(missing_docs, clippy::all, reason = "generated")]
    pub mod v1 {
        tonic::include_proto!("coinperm.ledger.v1");
    }
}

pub mod archive {
    /// The records of `coinperm/archive/v1/archive.proto`.
    #[allow(missing_docs, clippy::all, reason = "generated")]
    pub mod v1 {
        tonic::include_proto!("coinperm.archive.v1");
    }
}

/// The encoded descriptors of the contract, for reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
