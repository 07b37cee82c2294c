//! How a worker behaves.

use std::time::Duration;

use coinperm_core::Kernel;
use rayon::ThreadPool;

/// How a worker behaves.
#[derive(Debug)]
pub struct Settings {
    /// The name under which its results are credited.
    pub id: String,
    /// The threads that search.
    pub pool: ThreadPool,
    /// The kernel that they use, except where an audit asks for another.
    pub kernel: Kernel,
    /// Whether to leave once no run has work left.
    pub exit_when_idle: bool,
    /// How long to try for a coordinator that has never answered.
    pub first_patience: Duration,
    /// How long to try for one that has stopped answering.
    pub patience: Duration,
}
