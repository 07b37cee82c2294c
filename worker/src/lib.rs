//! The coinperm worker: takes leases from a coordinator, searches them on every allowed CPU, and hands them in.
//!
//! This crate is plumbing for the `coinperm` binary. To search from Rust, use `coinperm-core`.
//!
//! | module | job |
//! | --- | --- |
//! | `protocol` | what to say to the coordinator and when, as pure logic |
//! | `job` | shares one range among the threads of a pool |
//! | `searches` | turns leases into jobs, and their outcomes into results |
//! | `work_loop`, `clock` | joins those to a coordinator and a clock |
//! | `known_answers` | the test that a kernel must pass before it is trusted |
//! | `identity`, `settings`, `error` | a worker's id, how it behaves, and why it may give up |
//! | `compat` | released items that have been replaced |

mod clock;
mod compat;
mod error;
mod identity;
mod job;
mod known_answers;
mod outbox;
mod protocol;
mod searches;
mod settings;
mod work_loop;

// The items of the first release. They keep working, and are hidden since a user has no need of them.
#[doc(hidden)]
#[allow(deprecated, reason = "this is where the deprecated items are offered")]
pub use {
    compat::{Orders, Shift, search_in_parallel, work},
    error::WorkError,
    identity::Identity,
    known_answers::{WrongAnswer, check_known_answers},
    settings::Settings,
};

/// What the `coinperm` binary uses. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::clock::Clock;
    pub use crate::error::WorkError;
    pub use crate::identity::Identity;
    pub use crate::job::search_on_pool;
    pub use crate::known_answers::{BENCHMARKS, KnownAnswer, WrongAnswer};
    pub use crate::protocol::{Actions, Protocol};
    pub use crate::searches::{Searches, Searching};
    pub use crate::settings::Settings;
    pub use crate::work_loop::{WhenToLeave, WorkLoop, work};
}
