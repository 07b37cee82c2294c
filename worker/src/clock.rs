//! The time as a worker sees it. The simulation has a clock of its own.

use std::time::{Duration, Instant};

/// A monotonic clock.
pub trait Clock {
    /// The time since some fixed instant.
    fn now(&self) -> Duration;

    /// Resolves once [`now`](Self::now) has reached `time`.
    fn sleep_until(&self, time: Duration) -> impl Future<Output = ()>;
}

pub struct SystemClock {
    started: Instant,
}

impl SystemClock {
    pub fn start() -> Self {
        Self { started: Instant::now() }
    }
}

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    async fn sleep_until(&self, time: Duration) {
        tokio::time::sleep(time.saturating_sub(self.now())).await;
    }
}
