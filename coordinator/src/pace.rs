//! Time and work: how large a lease should be, and how fast a run is going.

use std::collections::VecDeque;
use std::time::Duration;

use coinperm_core::ShardRange;

/// What a crash can lose, against what each result costs to store.
const LEASE_TARGET: Duration = Duration::from_secs(2);
/// Shards are uneven, so a worker cuts short a lease that takes longer than this.
pub(crate) const LEASE_BUDGET: Duration = Duration::from_secs(3);
/// A lease that met only dead shards says little about the next.
const MAX_GROWTH: u64 = 8;
const RATE_WINDOW: Duration = Duration::from_secs(30);
const RATE_BUCKET: Duration = Duration::from_millis(500);
const SHORTEST_MEASURE: Duration = Duration::from_millis(500);

/// The size of a worker's earliest lease on a run.
pub(crate) fn opening_count(threads: u32) -> u64 {
    16 * u64::from(threads.max(1))
}

/// The size of the lease that follows one of `leased` shards, of which `searched` took `time`.
pub(crate) fn next_count(leased: u64, searched: u64, time: Duration) -> u64 {
    let on_target = searched as f64 * LEASE_TARGET.as_secs_f64() / time.as_secs_f64();
    (on_target as u64).min(leased * MAX_GROWTH).clamp(1, ShardRange::MAX_COUNT)
}

/// Shrinks leases towards the end of a run, so that the workers finish together.
pub(crate) fn fair_count(count: u64, shards_ahead: u64, workers: usize) -> u64 {
    if workers <= 1 { count } else { count.min(shards_ahead / (2 * workers as u64)).max(count.div_ceil(16)) }
}

/// The recent rate of one run. It starts afresh after any break, so that old work never shortens an ETA.
#[derive(Debug, Default)]
pub(crate) struct Rate {
    /// The shards done so far, at times that are at least a bucket apart.
    marks: VecDeque<(Duration, f64)>,
    latest: (Duration, f64),
}

impl Rate {
    pub fn begin(&mut self, now: Duration) {
        if self.marks.is_empty() {
            self.latest = (now, 0.0);
            self.marks.push_back(self.latest);
        }
    }

    pub fn add(&mut self, shards: u64, now: Duration) {
        let Some(&(marked, _)) = self.marks.back() else { return };
        self.latest = (now, self.latest.1 + shards as f64);
        if now >= marked + RATE_BUCKET {
            self.marks.push_back(self.latest);
        }
        while self.marks.get(1).is_some_and(|&(time, _)| now >= time + RATE_WINDOW) {
            self.marks.pop_front();
        }
    }

    pub fn shards_per_second(&self, now: Duration) -> Option<f64> {
        let (&(since, before), (latest, after)) = (self.marks.front()?, self.latest);
        // Work arrives a lease at a time, so the clock stops at the latest result unless another is overdue.
        let measured = latest.max(now.saturating_sub(LEASE_BUDGET)).saturating_sub(since);
        let is_known = measured >= SHORTEST_MEASURE && after > before && now < latest + RATE_WINDOW;
        is_known.then(|| (after - before) / measured.as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn leases_grow_gradually_and_shrink_at_once() {
        assert_eq!(next_count(100, 100, Duration::ZERO), 800);
        assert_eq!(next_count(100, 100, SECOND), 200);
        assert_eq!(next_count(1000, 3, 3 * SECOND), 2);
        assert_eq!(next_count(1, 1, 60 * SECOND), 1);
        assert_eq!(next_count(ShardRange::MAX_COUNT, ShardRange::MAX_COUNT, SECOND), ShardRange::MAX_COUNT);
    }

    #[test]
    fn the_rate_counts_only_recent_work_and_is_unknown_without_any() {
        let mut rate = Rate::default();
        rate.add(1_000_000, SECOND);
        rate.begin(SECOND);
        assert_eq!(rate.shards_per_second(2 * SECOND), None);
        (2..50).for_each(|second| rate.add(1000, second * SECOND));
        (50..100).for_each(|second| rate.add(10, second * SECOND));
        assert_eq!(rate.shards_per_second(100 * SECOND), Some(10.0));
        assert_eq!(rate.shards_per_second(200 * SECOND), None);
    }
}
