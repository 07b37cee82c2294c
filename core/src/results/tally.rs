//! What a set of shards adds up to.

use std::collections::BTreeMap;

use crate::game::Spectrum;

/// The most distinct spectra that are tabulated.
pub const MAX_SPECTRA: usize = 50_000;

/// Counts by key, with zeros left out.
pub type Histogram = BTreeMap<u32, u128>;

/// The totals of some shards. Tallies of disjoint shards add up, in any order.
///
/// Under symmetry a shard is credited with whole classes. The histograms have those weights applied.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The perfect boards counted, which under symmetry is one for each class.
    /// [`Space::perfect_boards`](crate::Space::perfect_boards) applies their weight.
    pub hits: u128,
    /// The sum over the shards of the square of their hits, for the variance of an estimate.
    pub hit_squares: u128,
    /// Boards, by their number of cycles.
    pub cycle_count: Histogram,
    /// Boards, by the length of their longest cycle.
    pub longest_cycle: Histogram,
    /// Cycles, by length, summed over the boards.
    pub cycle_length: Histogram,
    /// Boards, by spectrum, where that was asked for and `spectra_overflowed` is false.
    pub spectra: BTreeMap<Spectrum, u128>,
    /// Whether there are more than [`MAX_SPECTRA`] distinct spectra.
    pub spectra_overflowed: bool,
}

impl Tally {
    /// Adds the tally of other shards.
    pub fn add(&mut self, other: &Self) {
        self.hits += other.hits;
        self.hit_squares += other.hit_squares;
        add_histogram(&mut self.cycle_count, &other.cycle_count);
        add_histogram(&mut self.longest_cycle, &other.longest_cycle);
        add_histogram(&mut self.cycle_length, &other.cycle_length);
        if other.spectra_overflowed {
            self.drop_spectra();
        }
        for (spectrum, &boards) in &other.spectra {
            self.add_spectrum(spectrum, boards);
        }
    }

    /// The boards in the histograms. Shares divide by this.
    pub fn weight(&self) -> u128 {
        total(&self.cycle_count)
    }

    fn add_spectrum(&mut self, spectrum: &Spectrum, boards: u128) {
        if let Some(count) = self.spectra.get_mut(spectrum) {
            *count += boards;
        } else if self.spectra_overflowed || self.spectra.len() == MAX_SPECTRA {
            self.drop_spectra();
        } else {
            self.spectra.insert(spectrum.clone(), boards);
        }
    }

    /// Part of a table would depend on the order of the shards, so none of it is kept.
    fn drop_spectra(&mut self) {
        self.spectra.clear();
        self.spectra_overflowed = true;
    }
}

fn add_histogram(histogram: &mut Histogram, other: &Histogram) {
    for (&key, count) in other {
        *histogram.entry(key).or_default() += count;
    }
}

/// The sum of the counts. It saturates, so that absurd counts fail a check instead of wrapping past it.
pub(super) fn total(histogram: &Histogram) -> u128 {
    histogram.values().copied().fold(0, u128::saturating_add)
}
