//! The coinperm worker: takes leases from a coordinator, searches them on every allowed CPU, and hands them in.
//!
//! These items serve the `coinperm` binary, which pins their version.

mod identity;
mod job;
mod known_answers;
mod lease_loop;
mod shift;

pub use identity::Identity;
pub use job::search_in_parallel;
pub use known_answers::{WrongAnswer, check_known_answers};
pub use lease_loop::{Settings, WorkError, work};
pub use shift::{Orders, Shift};
