//! Compares the results that a merge has set aside with those that count.
//!
//! Two folders cut their ranges in different places, so sums are compared, from each cut that they share to the next.
//! Where the results set aside begin or end inside one that counts, the difference is searched:
//!
//! ```text
//! those that count   |------|--------|-----|----------|
//! those set aside       |------|-----|--|------|
//! searched here      |--|                      |------|
//! sums compared      |---------------|----------------|
//! ```

use coinperm_core::{BigUint, ShardInterval, Tally};

use crate::error::Error;
use crate::ledger::ResultsTable;
use crate::state::overlap::{Comparison, compare};
use crate::state::result::Computation;

/// Searches some shards for their tally.
pub type Search<'a> = &'a dyn Fn(&ShardInterval) -> Result<Tally, Error>;

/// Both sides' totals since the last cut that they share.
struct Sums {
    start: BigUint,
    counted_end: BigUint,
    counted: Tally,
    set_aside_end: BigUint,
    set_aside: Tally,
}

/// Takes one folder's results in order, and finds the earliest shards on which they differ from those that count.
pub struct Comparer<'a> {
    counted: ResultsTable<'a>,
    search: Search<'a>,
    sums: Option<Sums>,
}

impl<'a> Comparer<'a> {
    pub fn new(counted: ResultsTable<'a>, search: Search<'a>) -> Self {
        Self { counted, search, sums: None }
    }

    /// Takes the next result, whose shards must all be done. Gives the shards of a disagreement, if this shows one.
    pub fn add(&mut self, set_aside: &Computation) -> Result<Option<ShardInterval>, Error> {
        let start = set_aside.shards.start();
        let is_past_the_sums = self.sums.as_ref().is_some_and(|sums| sums.counted_end <= *start);
        if is_past_the_sums && let Some(shards) = self.finish()? {
            return Ok(Some(shards));
        }

        for result in self.counted.overlapping(&set_aside.shards)? {
            let counted = result.computation();
            if compare(counted, set_aside) == Comparison::Contradicts {
                return Ok(Some(span(&counted.shards, &set_aside.shards)));
            }
            let sums = self.sums.get_or_insert_with(|| Sums::starting_at(counted.shards.start()));
            if sums.counted_end == *counted.shards.start() {
                sums.counted.add(&counted.findings.tally);
                sums.counted_end = counted.shards.end().clone();
            }
        }
        if let Some(sums) = &mut self.sums {
            sums.search_up_to(start, self.search)?;
            sums.set_aside.add(&set_aside.findings.tally);
            sums.set_aside_end = set_aside.shards.end().clone();
        }
        Ok(None)
    }

    /// Compares the sums that are still open. Gives their shards, if they differ.
    pub fn finish(&mut self) -> Result<Option<ShardInterval>, Error> {
        let Some(mut sums) = self.sums.take() else {
            return Ok(None);
        };
        let end = sums.counted_end.clone();
        sums.search_up_to(&end, self.search)?;
        Ok(if sums.counted == sums.set_aside { None } else { Some(ShardInterval::new(sums.start, end)) })
    }
}

impl Sums {
    fn starting_at(start: &BigUint) -> Self {
        Self {
            start: start.clone(),
            counted_end: start.clone(),
            counted: Tally::default(),
            set_aside_end: start.clone(),
            set_aside: Tally::default(),
        }
    }

    /// Fills in what the results set aside lack before `end`. That is always part of one result that counts.
    fn search_up_to(&mut self, end: &BigUint, search: Search) -> Result<(), Error> {
        if self.set_aside_end < *end {
            let missing = ShardInterval::new(self.set_aside_end.clone(), end.clone());
            self.set_aside.add(&search(&missing)?);
            self.set_aside_end = end.clone();
        }
        Ok(())
    }
}

fn span(one: &ShardInterval, other: &ShardInterval) -> ShardInterval {
    ShardInterval::new(one.start().min(other.start()).clone(), one.end().max(other.end()).clone())
}

#[cfg(test)]
mod tests;
