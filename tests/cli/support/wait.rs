//! Waiting for a condition, which no test may do by sleeping for a fixed time.

use std::thread;
use std::time::{Duration, Instant};

/// Only a hang takes this long. No test measures speed.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// The pause between two tries grows, since a try may start a process.
const SHORTEST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);

/// Calls `probe` until it gives something. `subject` names that thing if it never comes.
#[track_caller]
pub fn wait_for<Found>(subject: &str, mut probe: impl FnMut() -> Option<Found>) -> Found {
    let began = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        let waited = began.elapsed();
        assert!(waited < LONGEST_WAIT, "gave up waiting for {subject}");
        thread::sleep((waited / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    }
}
