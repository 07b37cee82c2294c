//! Released items that have been replaced. They keep working, as thin wrappers, and nothing of ours uses them.
//!
//! They speak in wire types, where the items of `internal` have types of their own. This is also the one place where a
//! type has methods outside its own module.

#![allow(deprecated, reason = "these are the deprecated items")]

mod coordinator;
mod desk;
mod error;
mod messages;
mod reading;

pub use coordinator::{Audience, Coordinator, check_submission};
pub use desk::{Desk, DeskThread, serve};
pub use reading::{RangeCheck, Recompute, RunView, Verification, merge};
