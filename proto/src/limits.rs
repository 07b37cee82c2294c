//! The numbers on which both sides of the contract agree.

/// The version of the rules by which workers and the coordinator talk.
pub const PROTOCOL: u32 = 1;

/// The largest message that either side accepts.
pub const MAX_MESSAGE_BYTES: usize = 16 << 20;

/// The value of `keep` that means every board.
pub const KEEP_ALL: u64 = u64::MAX;
