//! Which shards of a run are done, and their totals.
//!
//! Neighbouring ranges are joined into one *stretch*, so this grows with the gaps and not with the results.
//! Stretches never overlap: that is why a shard counts once.

use std::collections::BTreeMap;
use std::ops::Range;

use coinperm_core::{ShardRange, Tally};
use num_bigint::BigUint;

/// Shard numbers from one up to another. Unlike a [`ShardRange`], it can be of any length.
pub(crate) type Span = Range<BigUint>;

pub(crate) fn span_of(range: &ShardRange) -> Span {
    range.start.clone()..range.end()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stretch {
    pub end: BigUint,
    pub tally: Tally,
    /// The boards stored for it.
    pub kept: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Accounts {
    stretches: BTreeMap<BigUint, Stretch>,
    shards: BigUint,
    kept: u64,
}

impl Stretch {
    fn extend(&mut self, next: &Self) {
        self.end.clone_from(&next.end);
        self.tally.add(&next.tally);
        self.kept += next.kept;
    }
}

impl Accounts {
    /// Adds shards that are not done yet. Gives the starts of the stretches that this changed or removed.
    ///
    /// # Panics
    /// If some of them are done. A wrong count is worse than a crash.
    pub fn add(&mut self, start: BigUint, mut stretch: Stretch) -> [BigUint; 2] {
        let end = stretch.end.clone();
        assert!(start < end && !self.overlaps(&(start.clone()..end.clone())), "a shard would count twice");
        self.shards += &end - &start;
        self.kept += stretch.kept;
        if let Some(next) = self.stretches.remove(&end) {
            stretch.extend(&next);
        }
        match self.stretches.range_mut(..&start).next_back().filter(|(_, previous)| previous.end == start) {
            Some((previous_start, previous)) => {
                previous.extend(&stretch);
                [previous_start.clone(), end]
            }
            None => {
                self.stretches.insert(start.clone(), stretch);
                [start, end]
            }
        }
    }

    pub fn overlaps(&self, span: &Span) -> bool {
        self.stretches.range(..&span.end).next_back().is_some_and(|(_, stretch)| stretch.end > span.start)
    }

    /// The parts of `span` that are not done, ascending.
    pub fn gaps(&self, span: &Span) -> Vec<Span> {
        let (mut gaps, mut end) = (Vec::new(), &span.end);
        for (start, stretch) in self.stretches.range(..&span.end).rev().take_while(|(_, done)| done.end > span.start) {
            gaps.extend((stretch.end < *end).then(|| stretch.end.clone()..end.clone()));
            end = start;
        }
        gaps.extend((span.start < *end).then(|| span.start.clone()..end.clone()));
        gaps.reverse();
        gaps
    }

    pub fn covers(&self, span: &Span) -> bool {
        span.is_empty()
            || self.stretches.range(..=&span.start).next_back().is_some_and(|(_, done)| done.end >= span.end)
    }

    pub fn stretch_at(&self, start: &BigUint) -> Option<&Stretch> {
        self.stretches.get(start)
    }

    pub fn stretches(&self) -> impl Iterator<Item = (&BigUint, &Stretch)> {
        self.stretches.iter()
    }

    pub fn shards(&self) -> &BigUint {
        &self.shards
    }

    pub fn kept(&self) -> u64 {
        self.kept
    }

    /// How many of the `keep` earliest boards can still lie at or after `start`.
    pub fn room_at(&self, start: &BigUint, keep: u64) -> u64 {
        // A stretch that reaches past `start` may yet be withdrawn, and its boards are not all earlier.
        let earlier = self.stretches.values().take_while(|stretch| stretch.end <= *start);
        earlier.map(|stretch| stretch.kept).try_fold(keep, u64::checked_sub).unwrap_or(0)
    }

    pub fn total(&self) -> Tally {
        self.sum(|_| true).1
    }

    /// The shards and totals of the stretches that hold an origin, where a part began.
    ///
    /// Only these are a fair sample. Beyond a gap, the shards that finished early are the ones with little in them.
    pub fn sample(&self, origins: &[BigUint]) -> (BigUint, Tally) {
        self.sum(|span| {
            origins.get(origins.partition_point(|origin| origin < span.start)).is_some_and(|at| at < span.end)
        })
    }

    fn sum(&self, includes: impl Fn(Range<&BigUint>) -> bool) -> (BigUint, Tally) {
        let (mut shards, mut tally) = (BigUint::ZERO, Tally::default());
        for (start, stretch) in self.stretches().filter(|(start, stretch)| includes(start..&stretch.end)) {
            shards += &stretch.end - start;
            tally.add(&stretch.tally);
        }
        (shards, tally)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn stretch(end: impl Into<BigUint>, hits: u128) -> Stretch {
        let mut tally = Tally::default();
        tally.hits = hits;
        Stretch { end: end.into(), tally, kept: hits as u64 }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn stretches_agree_with_one_flag_for_each_shard(
            ranges in prop::collection::vec((0..40_usize, 1..6_usize), 0..30),
            bits in prop::sample::select(&[5_u32, 32, 53, 63, 64, 128, 363][..]),
        ) {
            let number = |shard: usize| (BigUint::from(1_u8) << bits) + shard - 20_u8;
            let (mut accounts, mut is_done) = (Accounts::default(), [false; 46]);
            for (start, count) in ranges {
                let (span, flags) = (number(start)..number(start + count), &mut is_done[start..start + count]);
                prop_assert_eq!(accounts.overlaps(&span), flags.contains(&true));
                prop_assert_eq!(accounts.covers(&span), !flags.contains(&false));
                let missing: BigUint = accounts.gaps(&span).into_iter().map(|gap| gap.end - gap.start).sum();
                prop_assert_eq!(missing, flags.iter().filter(|&&done| !done).count().into());
                if !accounts.overlaps(&span) {
                    flags.fill(true);
                    accounts.add(span.start, stretch(span.end, count as u128));
                }
            }
            let done = is_done.iter().filter(|&&done| done).count();
            prop_assert_eq!((accounts.shards(), accounts.total().hits), (&done.into(), done as u128));
            prop_assert_eq!(accounts.stretches().count(), is_done.chunk_by(bool::eq).filter(|run| run[0]).count());
        }
    }

    #[test]
    fn a_sample_stops_at_the_earliest_gap_of_each_part() {
        let mut accounts = Accounts::default();
        for (start, end, hits) in [(0_u8, 10_u8, 1), (20, 30, 10), (50, 55, 100), (60, 70, 1000)] {
            accounts.add(start.into(), stretch(end, hits));
        }
        let (shards, tally) = accounts.sample(&[0_u8, 50, 90].map(BigUint::from));
        assert_eq!((shards, tally.hits), (15_u8.into(), 101));
        assert_eq!([10_u8, 25, 30, 55].map(|start| accounts.room_at(&start.into(), 50)), [49, 49, 39, 0]);
    }

    #[test]
    #[should_panic(expected = "count twice")]
    fn counting_a_shard_twice_is_impossible() {
        let mut accounts = Accounts::default();
        accounts.add(0_u8.into(), stretch(10_u8, 0));
        accounts.add(9_u8.into(), stretch(12_u8, 0));
    }
}
