//! How fast a run is going.
//!
//! A lone worker searches for some minutes, and then audits for one. A short window would see either no audit or
//! nothing else. So the *search clock* stands still while every worker is on an audit. The recent rate is measured by
//! that clock, and then scaled by the share of the time for which it has run: 100 shards a second, with audits for a
//! quarter of the time, give 75.

use std::collections::VecDeque;
use std::time::Duration;

use super::lease_size;

/// Only work this recent counts.
const WINDOW: Duration = Duration::from_secs(30);
const TIME_BETWEEN_MARKS: Duration = Duration::from_millis(500);
const SHORTEST_MEASURE: Duration = Duration::from_millis(500);

/// How many shards had been done by some time on the search clock.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    time: Duration,
    shards: f64,
}

/// How the time has been spent since the first result, or since the number of workers last changed.
#[derive(Debug, Default)]
struct TimeSpent {
    workers: usize,
    in_all: Duration,
    on_audits: Duration,
}

impl TimeSpent {
    fn share_searching(&self) -> f64 {
        if self.on_audits.is_zero() { 1.0 } else { 1.0 - self.on_audits.div_duration_f64(self.in_all) }
    }
}

/// The recent rate of one run. It is replaced after any break, so that old work never shortens an ETA.
#[derive(Debug, Default)]
pub struct Rate {
    /// Oldest first. It is empty until the work begins.
    marks: VecDeque<Mark>,
    latest: Mark,
    last_tick: Duration,
    /// How far the search clock is behind.
    clock_lag: Duration,
    time_spent: TimeSpent,
}

impl Rate {
    /// Starts the clock, unless it is running.
    pub fn begin(&mut self, now: Duration) {
        if self.marks.is_empty() {
            self.latest = Mark { time: now, shards: 0.0 };
            self.marks.push_back(self.latest);
            self.last_tick = now;
        }
    }

    /// Notes how the time since the last tick was spent.
    pub fn tick(&mut self, workers: usize, is_only_auditing: bool, now: Duration) {
        if self.marks.is_empty() {
            return;
        }
        // Audits that were pending at the start tell nothing of those to come.
        let has_searched = self.latest.shards > 0.0;
        if !has_searched || workers != self.time_spent.workers {
            self.time_spent = TimeSpent { workers, ..TimeSpent::default() };
        }
        let elapsed = now.saturating_sub(self.last_tick);
        self.last_tick = now;
        let on_audits = if is_only_auditing { elapsed } else { Duration::ZERO };
        self.clock_lag += on_audits;
        self.time_spent.in_all += elapsed;
        self.time_spent.on_audits += on_audits;
    }

    /// Counts shards that are done. Those leased before the clock started took an unknown time, and are left out.
    pub fn add(&mut self, shards: u64, now: Duration) {
        let Some(&newest) = self.marks.back() else {
            return;
        };
        let now = now.saturating_sub(self.clock_lag);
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
        let now = now.saturating_sub(self.clock_lag);
        // Work arrives a lease at a time, so the clock stops at the latest result unless another is overdue.
        let overdue_since = now.saturating_sub(lease_size::LONGEST_TIME);
        let measured_until = self.latest.time.max(overdue_since);
        let measured = measured_until.saturating_sub(oldest.time);
        let shards = (self.latest.shards - oldest.shards) * self.time_spent.share_searching();
        let is_recent = now < self.latest.time + WINDOW;
        if measured < SHORTEST_MEASURE || shards <= 0.0 || !is_recent {
            return None;
        }
        Some(shards / measured.as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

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

    /// Each worker searches 100 shards a second, unless they are auditing. Gives the rate after that.
    fn work(rate: &mut Rate, workers: usize, is_auditing: bool, seconds: Range<u32>) -> Option<f64> {
        for second in seconds.clone() {
            let now = (second + 1) * SECOND;
            rate.tick(workers, is_auditing, now);
            if !is_auditing {
                rate.add(100 * workers as u64, now);
            }
        }
        rate.shards_per_second(seconds.end * SECOND).map(f64::round)
    }

    #[test]
    fn the_rate_allows_for_long_audits_both_during_them_and_after() {
        let mut rate = Rate::default();
        rate.begin(Duration::ZERO);
        assert_eq!(work(&mut rate, 1, false, 0..180), Some(100.0));
        assert_eq!(work(&mut rate, 1, true, 180..240), Some(75.0));
        assert_eq!(work(&mut rate, 1, false, 240..250), Some(76.0));
        assert_eq!(work(&mut rate, 1, false, 250..300), Some(80.0));
    }

    #[test]
    fn audits_that_were_pending_at_the_start_do_not_lower_the_rate() {
        let mut rate = Rate::default();
        rate.begin(Duration::ZERO);
        assert_eq!(work(&mut rate, 1, true, 0..600), None);
        assert_eq!(work(&mut rate, 1, false, 600..610), Some(100.0));
    }

    #[test]
    fn the_audits_of_a_lone_worker_are_forgotten_when_others_join() {
        let mut rate = Rate::default();
        rate.begin(Duration::ZERO);
        work(&mut rate, 1, false, 0..10);
        assert_eq!(work(&mut rate, 1, true, 10..1000), Some(1.0));
        assert_eq!(work(&mut rate, 5, false, 1000..1040), Some(500.0));
    }
}
