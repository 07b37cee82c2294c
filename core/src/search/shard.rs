//! The shard that a search has in hand.

use std::ops::Range;

use num_bigint::BigUint;

use super::symmetry_filter::SymmetryFilter;
use crate::game::{Spectrum, Walker};
use crate::space::{BoardCode, Layout, Limbs, Prefixes};

/// Moves through the shards of a range. What it knows of one shard stays fixed while that shard is searched.
pub(super) struct CurrentShard<'a> {
    layout: &'a Layout,
    /// The number of the first shard of the range.
    range_start: Limbs,
    prefix_digits: Vec<u8>,
    filter: SymmetryFilter<'a>,
}

impl<'a> CurrentShard<'a> {
    pub fn new(layout: &'a Layout, range_start: &BigUint) -> Self {
        Self {
            layout,
            range_start: layout.order().limbs_of(range_start),
            prefix_digits: Vec::new(),
            filter: SymmetryFilter::new(layout),
        }
    }

    /// The prefixes of the shards at these offsets in the range.
    #[inline]
    pub fn prefixes(&self, offsets: Range<u64>) -> Prefixes<'a> {
        self.layout.order().prefixes(&self.range_start, offsets)
    }

    /// Moves to the shard with this prefix. Gives the code of the prefix, or `None` if the shard has no representative.
    #[inline]
    pub fn move_to(&mut self, prefix: &Limbs) -> Option<BoardCode> {
        self.layout.order().decode_prefix(prefix, &mut self.prefix_digits);
        self.filter.begin_shard(&self.prefix_digits)
    }

    /// The height and the digit of each cell of the prefix, in the order in which they are decided.
    #[inline]
    pub fn prefix_cells(&self) -> impl Iterator<Item = (usize, usize)> {
        let heights = (self.layout.suffix_cells()..self.layout.free_cells().len()).rev();
        let digits = self.prefix_digits.iter().map(|&digit| usize::from(digit));
        heights.zip(digits)
    }

    /// The number of cells that the template leaves free.
    #[inline]
    pub fn free_cells(&self) -> usize {
        self.layout.free_cells().len()
    }

    /// The number of cells that its prefix leaves undecided.
    #[inline]
    pub fn suffix_cells(&self) -> usize {
        self.layout.suffix_cells()
    }

    /// The number of states of the coins, which is n⁴.
    pub fn states(&self) -> u16 {
        self.layout.size().pow(4) as u16
    }

    /// By digit, what the cell at `height` adds to a code.
    #[inline(always)]
    pub fn increments(&self, height: usize) -> &'a [BoardCode] {
        self.layout.increments(height)
    }

    /// The same, followed by zeros.
    #[inline(always)]
    pub fn all_increments(&self, height: usize) -> &'a [BoardCode; 8] {
        self.layout.all_increments(height)
    }

    #[inline(always)]
    pub fn filter(&self) -> &SymmetryFilter<'a> {
        &self.filter
    }

    /// The spectrum of one complete board of this shard, from a walk of all its states.
    pub fn walk(&self, code: BoardCode) -> Spectrum {
        let mut digits = self.prefix_digits.clone();
        self.layout.decode_suffix(self.layout.suffix_of(code), &mut digits);
        Walker::new(self.layout.cells_of(&digits), self.layout.definition().rule).spectrum()
    }
}
