//! How many shards a lease should hold.

use std::time::Duration;

use coinperm_core::ShardInterval;

/// How long a lease should take: what a crash can lose, against what each result costs to store.
const TARGET_TIME: Duration = Duration::from_secs(2);
/// Shards are uneven, so a worker cuts short a lease that takes longer than this.
pub const LONGEST_TIME: Duration = Duration::from_secs(3);
/// A worker also cuts a lease short at this many boards, once its threads have finished their shards.
pub const MOST_BOARDS: u64 = 50_000;
/// A lease that met only empty shards says little about the next, which is at most this many times as large.
const MAX_GROWTH: u64 = 8;
/// Near the end of a run, a lease shrinks to no less than its usual size over this.
const MAX_SHRINKAGE: u64 = 16;
const FIRST_SHARDS_PER_THREAD: u64 = 16;

/// The number of shards that one process should get in its next lease of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LeaseSize(u64);

impl LeaseSize {
    /// The size for a process of whose speed nothing is known.
    pub fn first(threads: u32) -> Self {
        Self(FIRST_SHARDS_PER_THREAD * u64::from(threads.max(1)))
    }

    /// The size that follows a lease of `leased` shards, of which `searched` took `time`.
    pub fn after(previous: Option<Self>, leased: u64, searched: u64, time: Duration) -> Self {
        let on_target = searched as f64 * TARGET_TIME.as_secs_f64() / time.as_secs_f64();
        // A small lease that only filled a gap must not hold back the next one.
        let previous_shards = previous.map_or(0, |size| size.0);
        let most = leased.max(previous_shards / MAX_GROWTH) * MAX_GROWTH;
        let shards = most.min(on_target as u64);
        Self(shards.clamp(1, ShardInterval::MAX_SEARCH_LEN))
    }

    /// The shards to lease. Leases shrink towards the end of a run, so that the workers finish together.
    pub fn shards(self, shards_ahead: u64, workers: usize) -> u64 {
        if workers <= 1 {
            return self.0;
        }
        let half_a_fair_share = shards_ahead / (2 * workers as u64);
        let fewest = self.0.div_ceil(MAX_SHRINKAGE);
        half_a_fair_share.clamp(fewest, self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);
    const MOST: u64 = ShardInterval::MAX_SEARCH_LEN;

    #[test]
    fn leases_grow_gradually_and_shrink_at_once() {
        assert_eq!(LeaseSize::after(None, 100, 100, Duration::ZERO), LeaseSize(800));
        assert_eq!(LeaseSize::after(None, 100, 100, SECOND), LeaseSize(200));
        assert_eq!(LeaseSize::after(None, 1000, 3, 3 * SECOND), LeaseSize(2));
        assert_eq!(LeaseSize::after(None, 1, 1, 60 * SECOND), LeaseSize(1));
        assert_eq!(LeaseSize::after(None, MOST, MOST, SECOND), LeaseSize(MOST));
    }

    #[test]
    fn a_lease_that_filled_a_gap_does_not_hold_back_the_next() {
        let previous = Some(LeaseSize(8000));
        assert_eq!(LeaseSize::after(previous, 2, 2, Duration::from_micros(100)), LeaseSize(8000));
    }

    #[test]
    fn leases_shrink_near_the_end_only_where_there_are_several_workers() {
        let size = LeaseSize(1600);
        assert_eq!(size.shards(2000, 1), 1600);
        assert_eq!(size.shards(1_000_000, 4), 1600);
        assert_eq!(size.shards(2000, 4), 250);
        assert_eq!(size.shards(8, 4), 100);
    }
}
