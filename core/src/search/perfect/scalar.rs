//! Perfect mode, one node at a time.

use std::ops::Range;

use num_bigint::BigUint;

use super::choice::vector_search;
use super::vector::VectorSearch;
use crate::results::Findings;
use crate::search::collector::HitCollector;
use crate::search::links::{Links, moves_by_digit};
use crate::search::shard::CurrentShard;
use crate::search::sieve::Sieve;
use crate::simd::Instructions;
use crate::space::{BoardCode, Layout, Limbs};

pub(crate) struct PerfectSearch<'a> {
    shard: CurrentShard<'a>,
    sieve: Sieve<'a>,
    moves_by_digit: Vec<Vec<u16>>,
    template_links: Links,
    template_closes_cycle: bool,
    /// Room to eliminate a prefix.
    prefix_links: Links,
    /// By the number of undecided cells, the links of the node in hand and of its ancestors in the shard.
    links: Vec<Links>,
    vector: Option<Box<dyn VectorSearch>>,
    /// The most undecided cells in a node that `vector` takes. Without it, 0.
    vector_cells: usize,
    hits: HitCollector<'a>,
}

impl<'a> PerfectSearch<'a> {
    pub fn new(layout: &'a Layout, start: &BigUint, keep: u64, instructions: Instructions) -> Self {
        let (template_links, template_cycles) = Links::of_template(layout);
        let shard = CurrentShard::new(layout, start);
        let vector = vector_search(layout, shard.filter(), instructions);
        Self {
            shard,
            sieve: Sieve::new(layout),
            moves_by_digit: moves_by_digit(layout),
            prefix_links: template_links.clone(),
            links: vec![template_links.of_last_cells(layout.suffix_cells()); layout.suffix_cells() + 1],
            template_links,
            template_closes_cycle: !template_cycles.is_empty(),
            vector_cells: vector.as_ref().map_or(0, |vector| vector.cells()),
            vector,
            hits: HitCollector::new(layout, keep),
        }
    }

    /// In a large space this loop is nearly all the work, and it is fastest as a function of its own.
    #[inline(never)]
    pub fn search(&mut self, offsets: Range<u64>) {
        if self.template_closes_cycle {
            return;
        }
        let mut prefixes = self.shard.prefixes(offsets);
        while let Some((offset, prefix)) = prefixes.next_shard() {
            if !self.sieve.rejects(prefix) {
                self.search_shard(offset, prefix);
            }
        }
    }

    pub fn kept(&self) -> usize {
        self.hits.kept()
    }

    pub fn finish(self) -> Findings {
        self.hits.finish()
    }

    #[inline(never)]
    fn search_shard(&mut self, offset: u64, prefix: &Limbs) {
        let Some(code) = self.shard.move_to(prefix) else {
            return;
        };
        self.prefix_links.copy_from(&self.template_links, self.shard.free_cells());
        for (height, digit) in self.shard.prefix_cells() {
            let moves = &self.moves_by_digit[digit];
            if !self.prefix_links.try_eliminate(height, moves) {
                return;
            }
        }
        let suffix_cells = self.shard.suffix_cells();
        self.links[suffix_cells].copy_from(&self.prefix_links, suffix_cells);
        self.descend(suffix_cells, code);
        if let Some(vector) = &mut self.vector {
            vector.end_shard(&self.shard, &mut self.hits);
        }
        self.hits.end_shard(offset);
    }

    /// Searches below the node in hand, on which no cycle has closed.
    fn descend(&mut self, undecided: usize, code: BoardCode) {
        if undecided <= self.vector_cells
            && let Some(vector) = &mut self.vector
            && vector.try_take(undecided, &self.links[undecided], code, &self.shard, &mut self.hits)
        {
            return;
        }

        let height = undecided - 1;
        for (digit, &increment) in self.shard.increments(height).iter().enumerate() {
            let child_code = code + increment;
            let moves = &self.moves_by_digit[digit];
            let [.., child, links] = &mut self.links[..=undecided] else {
                unreachable!("a cell is undecided");
            };
            if links.closes_at_once(height, moves) || !self.shard.filter().admits(height, child_code) {
                continue;
            }
            if height == 0 {
                if links.is_one_cycle(moves) && self.shard.filter().represents_class(child_code) {
                    self.hits.add(child_code);
                }
                continue;
            }

            if child.try_become_child(links, height, moves) {
                self.descend(height, child_code);
            }
        }
    }
}
