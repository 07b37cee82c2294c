//! Takes a node whose outer cells are decided through the whole method.

use super::SIZE;
use super::fillings::{Expander, NextCell};
use super::line_verdicts::LineVerdicts;
use super::nodes::Nodes;
use super::pairs::{Pairing, PerfectPairs};
use super::roots::Side;
use crate::search::collector::HitCollector;
use crate::search::links::{Links, moves_by_digit};
use crate::search::perfect::blocks::{MAX_BLOCKS, ZERO_BLOCK};
use crate::search::perfect::vector::VectorSearch;
use crate::search::shard::CurrentShard;
use crate::search::symmetry_filter::SymmetryFilter;
use crate::simd::{Block, Simd};
use crate::space::{BoardCode, Cut, Layout, digits_within};

/// The limits on the far side. A node of six cells and their rows has 15 blocks, and no more than 16 fit.
const MAX_FILLINGS: u64 = 4096;
const MAX_FAR_CELLS: usize = 6;

pub(in crate::search::perfect) struct CutSearch<S: Simd> {
    simd: S,
    block_cells: usize,
    most_far_cells: usize,
    most_crossing: usize,
    /// By height. They are worked out for the first node of each shard that needs them.
    line_verdicts: Vec<LineVerdicts>,
    has_line_verdicts: bool,
    expander: Expander<S>,
    root: [Block; MAX_BLOCKS],
    /// In each of these two, the block comes first and the far side second.
    sides: [Side; 2],
    fillings: [Box<Nodes>; 2],
    spare_nodes: Box<Nodes>,
    pairing: Box<Pairing<S>>,
}

impl<S: Simd> CutSearch<S> {
    pub fn new(simd: S, layout: &Layout, filter: &SymmetryFilter, cut: Cut) -> Self {
        let base = layout.symbols().len();
        let suffix_cells = layout.suffix_cells();
        // In a short suffix, the far side gets its share of the cells too.
        let block_cells = cut.block_cells.min(suffix_cells.div_ceil(2));
        let cells_of_both = suffix_cells.min(cut.block_cells + cut.far_cells);
        let most_far_cells = digits_within(base, MAX_FILLINGS, MAX_FAR_CELLS).min(cells_of_both - block_cells);
        assert!(filter.cells_apart_from(block_cells) >= most_far_cells, "a line of both sides would go untested");
        // Pairs of two blocks take half the time. That is worth a cell of the far side where the tables stay long.
        let has_long_tables = base > 5 || (base == 5 && layout.symmetries() == 1);
        Self {
            simd,
            block_cells,
            most_far_cells,
            most_crossing: if has_long_tables { 32 } else { 48 },
            line_verdicts: (0..block_cells + most_far_cells).map(|_| LineVerdicts::default()).collect(),
            has_line_verdicts: false,
            expander: Expander::new(simd, &moves_by_digit(layout)),
            root: [ZERO_BLOCK; MAX_BLOCKS],
            sides: [Side::EMPTY; 2],
            fillings: Default::default(),
            spare_nodes: Box::default(),
            pairing: Box::new(Pairing::new(simd)),
        }
    }

    fn renew_line_verdicts(&mut self, shard: &CurrentShard) {
        self.simd.enable(
            #[inline(always)]
            || {
                for (height, verdicts) in self.line_verdicts.iter_mut().enumerate() {
                    verdicts.renew(height, shard);
                }
            },
        );
        self.has_line_verdicts = true;
    }

    /// Lists the fillings of `sides[index]`, and tells whether there are any.
    fn fill(&mut self, index: usize, links: &Links, code: BoardCode, shard: &CurrentShard) -> bool {
        let side = &self.sides[index];
        let nodes = &mut self.fillings[index];
        self.simd.enable(
            #[inline(always)]
            || {
                let other_side = &self.sides[1 - index];
                let root = side.write_root(other_side, links, &mut self.root);
                nodes.set_root(root, code);
                for height in side.heights().rev() {
                    let cell =
                        NextCell { increments: shard.all_increments(height), lines: &self.line_verdicts[height] };
                    self.expander.expand(cell, nodes, &mut self.spare_nodes);
                    std::mem::swap(nodes, &mut self.spare_nodes);
                    if nodes.live().is_empty() {
                        return false;
                    }
                }
                true
            },
        )
    }

    /// Counts the hits among the pairs of the fillings that have just been listed.
    fn pair(&mut self, crossing: usize, mut hits: Hits) {
        // A first filling costs more to prepare, so those are from the shorter table.
        let mut tables = [&*self.fillings[0], &*self.fillings[1]];
        tables.sort_by_key(|table| table.live().len());
        self.pairing.try_all(crossing, tables, &mut hits);
    }
}

impl<S: Simd> VectorSearch for CutSearch<S> {
    fn cells(&self) -> usize {
        self.block_cells + self.most_far_cells
    }

    fn try_take(
        &mut self,
        undecided: usize,
        links: &Links,
        code: BoardCode,
        shard: &CurrentShard,
        hits: &mut HitCollector,
    ) -> bool {
        if undecided <= self.block_cells {
            return false;
        }
        let simd = self.simd;
        simd.enable(
            #[inline(always)]
            || {
                self.sides[0].cut(simd, 0..self.block_cells, links);
                self.sides[1].cut(simd, self.block_cells..undecided, links);
            },
        );
        // With one path, its short cycle is the whole game.
        let crossing = self.sides[0].crossing();
        if !(2..=self.most_crossing).contains(&crossing) {
            return false;
        }
        if !self.has_line_verdicts {
            self.renew_line_verdicts(shard);
        }

        // The block comes first, since it is cheaper, and often has no filling.
        if self.fill(0, links, code, shard) && self.fill(1, links, code, shard) {
            let filter = shard.filter();
            let open_symmetries = filter.open_symmetries(code);
            let outer_ties = filter.test_node(undecided, code);
            let has_no_rival = filter.has_no_rival(outer_ties, open_symmetries);
            self.pair(crossing, Hits { filter, hits, outer_code: code, open_symmetries, has_no_rival });
        }
        true
    }

    fn end_shard(&mut self, _shard: &CurrentShard, _hits: &mut HitCollector) {
        self.has_line_verdicts = false;
    }
}

/// Turns perfect pairs into hits.
struct Hits<'a, 'b> {
    filter: &'a SymmetryFilter<'a>,
    hits: &'a mut HitCollector<'b>,
    outer_code: BoardCode,
    open_symmetries: u64,
    /// Whether a board represents its class, provided that no line of either side ties.
    has_no_rival: bool,
}

impl PerfectPairs for Hits<'_, '_> {
    #[inline(always)]
    fn wants_every_pair(&self) -> bool {
        !self.has_no_rival || self.hits.wants_boards()
    }

    #[inline(always)]
    fn add_unnamed(&mut self, count: u64) {
        self.hits.add_unnamed(count);
    }

    #[inline(always)]
    fn add_pair(&mut self, first: BoardCode, second: BoardCode) {
        let code = first + second - self.outer_code;
        let is_hit = self.filter.represents_class_of_size::<SIZE>(code, self.open_symmetries);
        self.hits.add_if(is_hit, code);
    }
}
