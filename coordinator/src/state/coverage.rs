//! Which shards of a run are done, and their totals.
//!
//! Neighbouring results are joined into one *finished interval*, so this grows with the gaps and not with the results.
//! Finished intervals never overlap: that is why a shard counts once.

use std::collections::{BTreeMap, BTreeSet};

use coinperm_core::{BigUint, ShardInterval, Tally};

/// An unbroken interval of shards that are done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finished {
    pub shards: ShardInterval,
    pub tally: Tally,
    /// The boards stored for it.
    pub kept: u64,
}

/// Some shards that are done, and their totals.
#[derive(Debug, Default)]
pub struct Sample {
    pub shards: BigUint,
    pub tally: Tally,
}

/// The shards of one run that are done.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// By first shard.
    intervals: BTreeMap<BigUint, Finished>,
    shards_done: BigUint,
    kept: u64,
}

/// Extends `earlier` by the interval that begins where it ends.
fn join(earlier: &mut Finished, later: &Finished) {
    earlier.shards = ShardInterval::new(earlier.shards.start().clone(), later.shards.end().clone());
    earlier.tally.add(&later.tally);
    earlier.kept += later.kept;
}

impl Coverage {
    /// Whether [`add`](Self::add) would take these shards: there are some, and none of them is done.
    pub fn can_add(&self, shards: &ShardInterval) -> bool {
        !shards.is_empty() && !self.overlaps(shards)
    }

    /// Adds shards that are not done yet. Gives the starts of the intervals that this may have changed or removed.
    ///
    /// # Panics
    /// If some of them are done. A wrong count is worse than a crash.
    pub fn add(&mut self, mut new: Finished) -> [BigUint; 2] {
        assert!(self.can_add(&new.shards), "a shard would count twice");
        let start = new.shards.start().clone();
        let end = new.shards.end().clone();
        self.shards_done += new.shards.len();
        self.kept += new.kept;

        if let Some(next) = self.intervals.remove(&end) {
            join(&mut new, &next);
        }
        if let Some((previous_start, previous)) = self.intervals.range_mut(..&start).next_back()
            && *previous.shards.end() == start
        {
            join(previous, &new);
            return [previous_start.clone(), end];
        }
        self.intervals.insert(start.clone(), new);
        [start, end]
    }

    /// Whether any of these shards is done.
    pub fn overlaps(&self, shards: &ShardInterval) -> bool {
        let last_to_start_before_their_end = self.intervals.range(..shards.end()).next_back();
        last_to_start_before_their_end.is_some_and(|(_, done)| done.shards.overlaps(shards))
    }

    /// Whether all of these shards are done.
    pub fn covers(&self, shards: &ShardInterval) -> bool {
        if shards.is_empty() {
            return true;
        }
        let last_to_start_by_their_start = self.intervals.range(..=shards.start()).next_back();
        last_to_start_by_their_start.is_some_and(|(_, done)| done.shards.covers(shards))
    }

    /// The parts of `shards` that are not done, ascending.
    pub fn gaps(&self, shards: &ShardInterval) -> Vec<ShardInterval> {
        // The walk goes backward, since that is the direction in which the map can find its first interval.
        let mut gaps = Vec::new();
        let mut gap_end = shards.end();
        for (done_start, done) in self.intervals.range(..shards.end()).rev() {
            let done_end = done.shards.end();
            if done_end <= shards.start() {
                break;
            }
            if done_end < gap_end {
                gaps.push(ShardInterval::new(done_end.clone(), gap_end.clone()));
            }
            gap_end = done_start;
        }
        if shards.start() < gap_end {
            gaps.push(ShardInterval::new(shards.start().clone(), gap_end.clone()));
        }
        gaps.reverse();
        gaps
    }

    /// The finished interval that begins at `start`.
    pub fn interval_at(&self, start: &BigUint) -> Option<&Finished> {
        self.intervals.get(start)
    }

    /// The finished intervals, ascending.
    pub fn intervals(&self) -> impl Iterator<Item = &Finished> {
        self.intervals.values()
    }

    pub fn shards_done(&self) -> &BigUint {
        &self.shards_done
    }

    /// The boards stored for all the intervals.
    pub fn kept(&self) -> u64 {
        self.kept
    }

    /// How many of the `keep` earliest boards can still lie at or after `start`.
    pub fn boards_wanted_from(&self, start: &BigUint, keep: u64) -> u64 {
        let mut wanted = keep;
        for done in self.intervals() {
            // An interval that reaches past `start` may yet be withdrawn, and its boards are not all earlier.
            if wanted == 0 || done.shards.end() > start {
                break;
            }
            wanted = wanted.saturating_sub(done.kept);
        }
        wanted
    }

    /// The totals of all the shards that are done.
    pub fn total(&self) -> Tally {
        let mut total = Tally::default();
        for done in self.intervals() {
            total.add(&done.tally);
        }
        total
    }

    /// The finished intervals that hold one of `origins`, the shards at which parts of the run began.
    ///
    /// Only these are a fair sample. Beyond a gap, the shards that finished early are the ones with little in them.
    pub fn fair_sample(&self, origins: &BTreeSet<BigUint>) -> Sample {
        let mut sample = Sample::default();
        for done in self.intervals() {
            let mut origins_inside = origins.range(done.shards.start()..done.shards.end());
            if origins_inside.next().is_some() {
                sample.shards += done.shards.len();
                sample.tally.add(&done.tally);
            }
        }
        sample
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Powers of two around which a narrower integer would wrap.
    const BOUNDARY_BITS: &[u32] = &[5, 32, 53, 63, 64, 128, 363];

    fn finished(shards: ShardInterval, hits: u64) -> Finished {
        let mut tally = Tally::default();
        tally.hits = hits.into();
        Finished { shards, tally, kept: hits }
    }

    proptest! {
        // PROPTEST_RNG_SEED overrides the seed.
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn intervals_agree_with_one_flag_for_each_shard(
            additions in prop::collection::vec((0..40_usize, 1..6_usize), 0..30),
            bits in prop::sample::select(BOUNDARY_BITS),
        ) {
            let first_shard = (BigUint::from(1_u8) << bits) - 20_u8;
            let mut coverage = Coverage::default();
            let mut is_done = [false; 46];
            for (start, count) in additions {
                let shards = ShardInterval::with_count(&first_shard + start, count as u64);
                let flags = &mut is_done[start..start + count];
                prop_assert_eq!(coverage.overlaps(&shards), flags.contains(&true));
                prop_assert_eq!(coverage.covers(&shards), !flags.contains(&false));

                let in_gaps: BigUint = coverage.gaps(&shards).iter().map(ShardInterval::len).sum();
                let not_done = flags.iter().filter(|&&done| !done).count();
                prop_assert_eq!(in_gaps, not_done.into());

                if coverage.can_add(&shards) {
                    flags.fill(true);
                    coverage.add(finished(shards, count as u64));
                }
            }
            let done = is_done.iter().filter(|&&done| done).count();
            prop_assert_eq!(coverage.shards_done(), &done.into());
            prop_assert_eq!(coverage.total().hits, done as u128);

            let unbroken_intervals = is_done.chunk_by(bool::eq).filter(|flags| flags[0]).count();
            prop_assert_eq!(coverage.intervals().count(), unbroken_intervals);
        }
    }

    fn four_intervals() -> Coverage {
        let mut coverage = Coverage::default();
        for (start, end, hits) in [(0_u8, 10_u8, 1), (20, 30, 10), (50, 55, 100), (60, 70, 1000)] {
            coverage.add(finished(ShardInterval::new(start, end), hits));
        }
        coverage
    }

    #[test]
    fn a_sample_stops_at_the_earliest_gap_of_each_part() {
        let origins = BTreeSet::from([0_u8, 50, 90].map(BigUint::from));
        let sample = four_intervals().fair_sample(&origins);
        assert_eq!(sample.shards, 15_u8.into());
        assert_eq!(sample.tally.hits, 101);
    }

    #[test]
    fn only_wholly_earlier_boards_use_up_those_wanted() {
        let coverage = four_intervals();
        for (start, wanted) in [(10_u8, 49), (25, 49), (30, 39), (55, 0)] {
            assert_eq!(coverage.boards_wanted_from(&start.into(), 50), wanted);
        }
    }

    #[test]
    #[should_panic(expected = "count twice")]
    fn counting_a_shard_twice_is_impossible() {
        four_intervals().add(finished(ShardInterval::new(9_u8, 12_u8), 0));
    }
}
