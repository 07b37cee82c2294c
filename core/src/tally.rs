//! What a set of shards adds up to, and what must hold of it.

use std::collections::BTreeMap;

use crate::{Mode, Rule, Space, Spectrum};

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
    /// The perfect boards visited. Each stands for [`Space::symmetries`] boards.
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

/// A law that a tally or its boards break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is not true that {0}")]
pub struct Imbalance(pub(crate) &'static str);

pub(crate) fn require(holds: bool, law: &'static str) -> Result<(), Imbalance> {
    if holds { Ok(()) } else { Err(Imbalance(law)) }
}

/// Saturates, so that absurd counts fail a check instead of wrapping past it.
fn sum(counts: impl Iterator<Item = u128>) -> u128 {
    counts.fold(0, u128::saturating_add)
}

fn moment(histogram: &Histogram) -> u128 {
    sum(histogram.iter().map(|(&key, &count)| count.saturating_mul(key.into())))
}

impl Tally {
    /// Adds the tally of other shards.
    pub fn add(&mut self, other: &Self) {
        self.hits += other.hits;
        self.hit_squares += other.hit_squares;
        for (own, theirs) in [
            (&mut self.cycle_count, &other.cycle_count),
            (&mut self.longest_cycle, &other.longest_cycle),
            (&mut self.cycle_length, &other.cycle_length),
        ] {
            theirs.iter().for_each(|(&key, count)| *own.entry(key).or_default() += count);
        }
        if other.spectra_overflowed {
            self.overflow_spectra();
        }
        other.spectra.iter().for_each(|(spectrum, &boards)| self.add_spectrum(spectrum, boards));
    }

    pub(crate) fn add_spectrum(&mut self, spectrum: &Spectrum, boards: u128) {
        if let Some(count) = self.spectra.get_mut(spectrum) {
            *count += boards;
        } else if self.spectra_overflowed || self.spectra.len() == MAX_SPECTRA {
            self.overflow_spectra();
        } else {
            self.spectra.insert(spectrum.clone(), boards);
        }
    }

    fn overflow_spectra(&mut self) {
        (self.spectra, self.spectra_overflowed) = (BTreeMap::new(), true);
    }

    /// The boards in the histograms. Shares divide by this.
    pub fn weight(&self) -> u128 {
        sum(self.cycle_count.values().copied())
    }

    /// Checks everything that must hold of the tally of `shards` shards of `space`.
    pub fn check(&self, space: &Space, shards: u128) -> Result<(), Imbalance> {
        let per_shard = u128::from(space.boards_per_shard());
        let boards = shards.saturating_mul(per_shard);
        require(self.hits <= boards, "the perfect boards are among the boards searched")?;
        require(self.hits == 0 || space.definition().theorem().is_none(), "perfect boards obey the theorems")?;
        let squares = self.hits..=self.hits.saturating_mul(self.hits.min(per_shard));
        let has_squares = squares.contains(&self.hit_squares) && self.hit_squares % 2 == self.hits % 2;
        require(has_squares, "the squares are those of counts with that sum")?;
        let has_table = self.spectra_overflowed || !self.spectra.is_empty();
        require(space.definition().spectra || !has_table, "spectra are listed only when asked for")?;
        if space.definition().mode == Mode::Perfect {
            return require(self.histograms().iter().all(|counts| counts.is_empty()), "perfect mode has no histograms");
        }

        let (weight, symmetries) = (self.weight(), u128::from(space.symmetries()));
        let fits = if symmetries == 1 { weight == boards } else { weight <= boards * symmetries };
        require(fits, "the weights add up to the boards searched")?;
        self.check_histograms(space)?;
        if space.definition().spectra { self.check_spectra() } else { Ok(()) }
    }

    /// Checks what must hold only of a whole space: under symmetry, no smaller set of shards has a known weight.
    pub fn check_whole(&self, space: &Space) -> Result<(), Imbalance> {
        let is_exact = space.definition().mode == Mode::Perfect || space.board_count() == self.weight().into();
        require(is_exact, "the weights add up to the whole space")
    }

    fn histograms(&self) -> [&Histogram; 3] {
        [&self.cycle_count, &self.longest_cycle, &self.cycle_length]
    }

    fn check_histograms(&self, space: &Space) -> Result<(), Imbalance> {
        let (weight, states) = (self.weight(), (space.definition().size as u32).pow(4));
        let mut entries = self.histograms().into_iter().flatten();
        require(entries.all(|(key, &count)| (1..=states).contains(key) && count > 0), "keys lie from 1 to n⁴")?;
        require(sum(self.longest_cycle.values().copied()) == weight, "every board has one longest cycle")?;
        let cycles = sum(self.cycle_length.values().copied());
        require(moment(&self.cycle_count) == cycles, "both histograms count the same cycles")?;
        let at = |histogram: &Histogram, key| histogram.get(&key).copied().unwrap_or_default();
        let are_cycles = self.longest_cycle.iter().all(|(&length, &boards)| at(&self.cycle_length, length) >= boards);
        require(are_cycles, "the longest cycles are among the cycles")?;
        let perfect = self.hits * u128::from(space.symmetries());
        require(at(&self.longest_cycle, states) == perfect, "the perfect boards are those with a cycle of n⁴")?;
        let (on_cycles, all_states) = (moment(&self.cycle_length), weight * u128::from(states));
        match space.definition().rule {
            Rule::Sequential => {
                require(on_cycles == all_states, "the cycle lengths add up to n⁴ for each board")?;
                require(at(&self.cycle_count, 1) == perfect, "the perfect boards are those with one cycle")
            }
            Rule::Simultaneous => require(on_cycles <= all_states, "the cycles hold at most n⁴ states of each board"),
        }
    }

    fn check_spectra(&self) -> Result<(), Imbalance> {
        if self.spectra_overflowed {
            let is_possible = self.spectra.is_empty() && self.weight() > MAX_SPECTRA as u128;
            return require(is_possible, "the table of spectra is dropped only past its cap");
        }
        let mut implied = [Histogram::new(), Histogram::new(), Histogram::new()];
        let mut count = |histogram: usize, key: u64, amount: u128| {
            let total = implied[histogram].entry(key.try_into().unwrap_or(u32::MAX)).or_default();
            *total = total.saturating_add(amount);
        };
        for (spectrum, &boards) in &self.spectra {
            count(0, spectrum.cycle_count(), boards);
            count(1, spectrum.longest(), boards);
            spectrum.counts().iter().for_each(|&(length, each)| count(2, length, boards.saturating_mul(each.into())));
        }
        let fits = self.spectra.len() <= MAX_SPECTRA && self.spectra.values().all(|&boards| boards > 0);
        require(fits && implied.each_ref() == self.histograms(), "the table of spectra gives the histograms")
    }
}
