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
    /// The links of the node in hand.
    links: Links,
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
            links: template_links.clone(),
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
        self.links.copy_from(&self.template_links, self.shard.free_cells());
        for (height, digit) in self.shard.prefix_cells() {
            let moves = &self.moves_by_digit[digit];
            if self.links.eliminate_until_cycle(height, moves) < moves.len() {
                return;
            }
        }
        self.descend(self.shard.suffix_cells(), code);
        if let Some(vector) = &mut self.vector {
            vector.end_shard(&self.shard, &mut self.hits);
        }
        self.hits.end_shard(offset);
    }

    /// Searches below the node in hand, on which no cycle has closed. Leaves the links as it found them.
    fn descend(&mut self, undecided: usize, code: BoardCode) {
        if undecided <= self.vector_cells
            && let Some(vector) = &mut self.vector
            && vector.try_take(undecided, &self.links, code, &self.shard, &mut self.hits)
        {
            return;
        }

        let height = undecided - 1;
        for (digit, &increment) in self.shard.increments(height).iter().enumerate() {
            let child_code = code + increment;
            let moves = &self.moves_by_digit[digit];
            if self.links.closes_at_once(height, moves) || !self.shard.filter().admits(height, child_code) {
                continue;
            }
            if height == 0 {
                if self.links.is_one_cycle(moves) && self.shard.filter().represents_class(child_code) {
                    self.hits.add(child_code);
                }
                continue;
            }

            let points_eliminated = self.links.eliminate_until_cycle(height, moves);
            if points_eliminated == moves.len() {
                self.descend(undecided - 1, child_code);
            }
            self.links.restore_points(height, &self.moves_by_digit[digit][..points_eliminated]);
        }
    }
}
