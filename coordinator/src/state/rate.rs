//! How fast a run is going.

use std::collections::VecDeque;
use std::time::Duration;

use super::lease_size;

/// Only work this recent counts.
const WINDOW: Duration = Duration::from_secs(30);
const TIME_BETWEEN_MARKS: Duration = Duration::from_millis(500);
const SHORTEST_MEASURE: Duration = Duration::from_millis(500);

/// How many shards had been done by some time.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    time: Duration,
    shards: f64,
}

/// The recent rate of one run. It is replaced after any break, so that old work never shortens an ETA.
#[derive(Debug, Default)]
pub struct Rate {
    /// Oldest first. It is empty until the work begins.
    marks: VecDeque<Mark>,
    latest: Mark,
}

impl Rate {
    /// Starts the clock, unless it is running.
    pub fn begin(&mut self, now: Duration) {
        if self.marks.is_empty() {
            self.latest = Mark { time: now, shards: 0.0 };
            self.marks.push_back(self.latest);
        }
    }

    /// Counts shards that are done. Those leased before the clock started took an unknown time, and are left out.
    pub fn add(&mut self, shards: u64, now: Duration) {
        let Some(&newest) = self.marks.back() else {
            return;
        };
        self.latest = Mark { time: now, shards: self.latest.shards + shards as f64 };
        if now >= newest.time + TIME_BETWEEN_MARKS {
            self.marks.push_back(self.latest);
        }
        while self.marks.get(1).is_some_and(|second| now >= second.time + WINDOW) {
            self.marks.pop_front();
        }
    }

    pub fn shards_per_second(&self, now: Duration) -> Option<f64> {
        let oldest = self.marks.front()?;
        // Work arrives a lease at a time, so the clock stops at the latest result unless another is overdue.
        let overdue_since = now.saturating_sub(lease_size::LONGEST_TIME);
        let measured_until = self.latest.time.max(overdue_since);
        let measured = measured_until.saturating_sub(oldest.time);
        let shards = self.latest.shards - oldest.shards;
        let is_recent = now < self.latest.time + WINDOW;
        if measured < SHORTEST_MEASURE || shards <= 0.0 || !is_recent {
            return None;
        }
        Some(shards / measured.as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn the_rate_counts_only_recent_work_and_is_unknown_without_any() {
        let mut rate = Rate::default();
        rate.add(1_000_000, SECOND);
        rate.begin(SECOND);
        assert_eq!(rate.shards_per_second(2 * SECOND), None);

        for second in 2..50 {
            rate.add(1000, second * SECOND);
        }
        for second in 50..100 {
            rate.add(10, second * SECOND);
        }
        assert_eq!(rate.shards_per_second(100 * SECOND), Some(10.0));
        assert_eq!(rate.shards_per_second(200 * SECOND), None);
    }
}
