//! Builds the histograms, and the table of spectra.

use super::hits::HitCollector;
use super::shared_spectra::SharedSpectra;
use super::spectra::SpectrumCollector;
use crate::game::Spectrum;
use crate::results::{Findings, Histogram};
use crate::search::closed_cycles::{ClosedCycles, GameCycles, game_cycles};
use crate::space::{BoardCode, Layout};

/// Collects the cycles of every board, as well as the hits.
pub(in crate::search) struct CycleCollector<'a> {
    layout: &'a Layout,
    hits: HitCollector<'a>,
    /// The three histograms, with a place for every key up to n⁴.
    cycle_count: Vec<u128>,
    longest_cycle: Vec<u128>,
    cycle_length: Vec<u128>,
    spectra: SpectrumCollector<'a>,
}

impl<'a> CycleCollector<'a> {
    pub fn new(layout: &'a Layout, keep: u64) -> Self {
        let keys = layout.size().pow(4) + 1;
        Self {
            layout,
            hits: HitCollector::new(layout, keep),
            cycle_count: vec![0; keys],
            longest_cycle: vec![0; keys],
            cycle_length: vec![0; keys],
            spectra: SpectrumCollector::new(layout.definition()),
        }
    }

    /// Makes it hand its spectra to `shared`, and leave them out of its findings.
    pub fn share_spectra(&mut self, shared: &'a SharedSpectra) {
        self.spectra.share(shared);
    }

    /// Counts boards that have this many cycles.
    #[inline]
    pub fn add_cycle_count(&mut self, cycles: usize, boards: u128) {
        self.cycle_count[cycles] += boards;
    }

    /// Counts boards whose longest cycle has this length.
    #[inline]
    pub fn add_longest_cycle(&mut self, length: usize, boards: u128) {
        self.longest_cycle[length] += boards;
    }

    /// Counts half-step cycles of these lengths, each of which lies on this many boards.
    #[inline]
    pub fn add_half_step_cycles(&mut self, lengths: &[u16], boards: u128) {
        for &half_steps in lengths {
            let cycles = game_cycles(half_steps);
            self.cycle_length[usize::from(cycles.length)] += boards * u128::from(cycles.count);
        }
    }

    /// Whether each board's whole spectrum is still wanted.
    #[inline]
    pub fn wants_spectra(&self) -> bool {
        self.spectra.is_wanted()
    }

    /// Counts all about one board that has just these half-step cycles, and counts for `weight` boards.
    #[inline]
    pub fn add_board(&mut self, code: BoardCode, half_step_cycles: &[u16], weight: u64) {
        let closed = ClosedCycles::default().with(half_step_cycles);
        self.add_board_without_lengths(code, half_step_cycles, closed, weight);
        self.add_half_step_cycles(half_step_cycles, weight.into());
    }

    /// The same, for a caller that has summed up those cycles in `closed`, and that counts their lengths itself.
    #[inline]
    pub fn add_board_without_lengths(
        &mut self,
        code: BoardCode,
        half_step_cycles: &[u16],
        closed: ClosedCycles,
        weight: u64,
    ) {
        self.add_cycle_count(closed.count().into(), weight.into());
        self.add_longest_cycle(closed.longest().into(), weight.into());
        if closed.is_perfect() {
            self.hits.add(code);
        }
        let cycles = half_step_cycles.iter().map(|&half_steps| game_cycles(half_steps));
        self.spectra.add(cycles, weight);
    }

    /// Counts all that the definition asks about one board, which counts for `weight` boards.
    pub fn add_walked_board(&mut self, code: BoardCode, spectrum: &Spectrum, weight: u64) {
        if spectrum.is_perfect(self.layout.size()) {
            self.hits.add(code);
        }
        if !self.layout.definition().has_histograms() {
            return;
        }
        let boards = u128::from(weight);
        self.add_cycle_count(spectrum.cycle_count() as usize, boards);
        self.add_longest_cycle(spectrum.longest() as usize, boards);
        for &(length, count) in spectrum.counts() {
            self.cycle_length[length as usize] += boards * u128::from(count);
        }
        let counts = spectrum.counts().iter();
        let cycles = counts.map(|&(length, count)| GameCycles { length: length as u16, count: count as u16 });
        self.spectra.add(cycles, weight);
    }

    /// Adds the hits of the shard in hand, which has this offset, to the totals.
    pub fn end_shard(&mut self, offset: u64) {
        self.hits.end_shard(offset);
        self.spectra.end_shard();
    }

    /// How many boards are kept so far.
    pub fn kept(&self) -> usize {
        self.hits.kept()
    }

    pub fn finish(self) -> Findings {
        let mut findings = self.hits.finish();
        findings.tally.cycle_count = without_zeros(&self.cycle_count);
        findings.tally.longest_cycle = without_zeros(&self.longest_cycle);
        findings.tally.cycle_length = without_zeros(&self.cycle_length);
        findings.tally.max_spectra = self.layout.definition().unusual_max_spectra();
        self.spectra.finish(&mut findings.tally);
        findings
    }
}

fn without_zeros(counts: &[u128]) -> Histogram {
    let entries = (0..).zip(counts.iter().copied());
    entries.filter(|&(_, count)| count > 0).collect()
}
