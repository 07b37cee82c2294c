//! Spectrum mode, one node at a time.

use std::ops::Range;

use num_bigint::BigUint;

use super::vector::{VectorSearch, vector_search};
use crate::results::Findings;
use crate::search::closed_cycles::ClosedCycles;
use crate::search::collector::CycleCollector;
use crate::search::links::{Links, moves_by_digit};
use crate::search::shard::CurrentShard;
use crate::simd::Instructions;
use crate::space::{BoardCode, Layout};

pub(crate) struct SpectrumSearch<'a> {
    shard: CurrentShard<'a>,
    moves_by_digit: Vec<Vec<u16>>,
    template_links: Links,
    /// How many half-step cycles the template closes.
    template_cycles: usize,
    /// The links of the node in hand.
    links: Links,
    /// The lengths of the half-step cycles that its decided cells close, in the order in which they closed.
    cycles: Vec<u16>,
    vector: Option<Box<dyn VectorSearch>>,
    /// How many undecided cells the nodes have that `vector` takes. Without it, 0.
    vector_cells: usize,
    collector: CycleCollector<'a>,
}

impl<'a> SpectrumSearch<'a> {
    pub(in crate::search) fn new(
        layout: &'a Layout,
        start: &BigUint,
        collector: CycleCollector<'a>,
        instructions: Instructions,
    ) -> Self {
        let (template_links, cycles) = Links::of_template(layout);
        let vector = vector_search(layout, instructions);
        Self {
            shard: CurrentShard::new(layout, start),
            moves_by_digit: moves_by_digit(layout),
            links: template_links.clone(),
            template_links,
            template_cycles: cycles.len(),
            cycles,
            vector_cells: vector.as_ref().map_or(0, |vector| vector.cells()),
            vector,
            collector,
        }
    }

    pub fn search(&mut self, offsets: Range<u64>) {
        let mut prefixes = self.shard.prefixes(offsets);
        while let Some((offset, prefix)) = prefixes.next_shard() {
            if let Some(code) = self.shard.move_to(prefix) {
                self.search_shard(code);
                self.collector.end_shard(offset);
            }
        }
    }

    pub fn kept(&self) -> usize {
        self.collector.kept()
    }

    pub fn finish(mut self) -> Findings {
        if let Some(vector) = self.vector {
            vector.add_histograms_to(&mut self.collector);
        }
        self.collector.finish()
    }

    fn search_shard(&mut self, code: BoardCode) {
        self.links.copy_from(&self.template_links);
        self.cycles.truncate(self.template_cycles);
        for (height, digit) in self.shard.prefix_cells() {
            self.links.eliminate(height, &self.moves_by_digit[digit], &mut self.cycles);
        }

        let closed = ClosedCycles::default().with(&self.cycles);
        let weight = self.descend(self.shard.suffix_cells(), code, closed);
        self.collector.add_half_step_cycles(&self.cycles, weight.into());
        if let Some(vector) = &mut self.vector {
            vector.flush(&self.shard, &mut self.collector);
        }
    }

    /// Counts the boards below the node in hand, and the cycles that close there. Gives the weight of those boards,
    /// with which the caller counts the cycles that they share. Leaves the links and the cycles as it found them.
    fn descend(&mut self, undecided: usize, code: BoardCode, closed: ClosedCycles) -> u64 {
        if undecided == 0 {
            return self.count_board(code, closed);
        }
        // The vector search never has a board's whole spectrum in one place.
        if undecided == self.vector_cells
            && !self.collector.wants_spectra()
            && let Some(vector) = &mut self.vector
        {
            return vector.push(&self.links, code, closed, &self.shard, &mut self.collector);
        }

        let height = undecided - 1;
        let shared_cycles = self.cycles.len();
        let mut total_weight = 0;
        for (digit, &increment) in self.shard.increments(height).iter().enumerate() {
            let child_code = code + increment;
            if !self.shard.filter().admits(height, child_code) {
                continue;
            }
            self.links.eliminate(height, &self.moves_by_digit[digit], &mut self.cycles);
            let child_closed = closed.with(&self.cycles[shared_cycles..]);
            let weight = self.descend(undecided - 1, child_code, child_closed);
            self.collector.add_half_step_cycles(&self.cycles[shared_cycles..], weight.into());
            total_weight += weight;

            self.cycles.truncate(shared_cycles);
            self.links.restore(height, &self.moves_by_digit[digit]);
        }
        total_weight
    }

    /// Counts a complete board, but not its cycles. Gives its weight.
    fn count_board(&mut self, code: BoardCode, closed: ClosedCycles) -> u64 {
        let weight = self.shard.filter().weight(code);
        if weight == 0 {
            return 0;
        }
        self.collector.add_cycle_count(closed.count().into(), weight.into());
        self.collector.add_longest_cycle(closed.longest().into(), weight.into());
        if closed.count() == 1 {
            self.collector.add_hit(code);
        }
        self.collector.add_spectrum_of(&self.cycles, weight);
        weight
    }
}
