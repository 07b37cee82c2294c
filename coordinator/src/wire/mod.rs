//! Where the messages of workers and users become the coordinator's own types, and back.
//!
//! Whatever comes out of here is well formed. A report's message is in `report/message.rs`.

pub mod exchange;
pub mod live;
mod status;
pub mod submission;
pub mod ticket;
