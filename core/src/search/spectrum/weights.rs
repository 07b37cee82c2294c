//! What the lanes weigh at each leaf.
//!
//! A board's weight depends only on which of its lines tie with row 0. The block's lines are settled for each lane, and
//! the others for each leaf. Few lines tie, so the leaves of a table are of only a few *kinds*, and the lanes are
//! weighed once for each kind.

use super::block::Filling;
use super::counters::{Counters, FirstKeys};
use crate::search::symmetry_filter::SymmetryFilter;
use crate::simd::LANES;
use crate::space::{BoardCode, Share, TieMask};

/// The leaves in which the same lines outside the block tie.
#[derive(Default)]
pub(super) struct LeafKind {
    ties: TieMask,
    /// By lane.
    pub weights: Vec<u64>,
    pub total_weight: u64,
    /// By vector.
    pub first_keys: Vec<FirstKeys>,
    /// The lanes whose weight depends on the whole board, or has no page. Here they weigh nothing.
    pub lanes_alone: Vec<usize>,
    /// How many such leaves have been counted so far.
    pub leaves: u32,
}

/// The kinds of leaf below one node.
#[derive(Default)]
pub(super) struct LeafKinds {
    /// Stale kinds follow the first `count`, so that their memory is used again.
    kinds: Vec<LeafKind>,
    count: usize,
    /// These describe the node.
    code: BoardCode,
    open_symmetries: u64,
}

impl LeafKinds {
    /// Forgets all kinds, and begins with the node that has this code. Its outer cells must be decided.
    pub fn begin(&mut self, code: BoardCode, filter: &SymmetryFilter) {
        self.count = 0;
        self.code = code;
        self.open_symmetries = filter.open_symmetries(code);
    }

    pub fn open_symmetries(&self) -> u64 {
        self.open_symmetries
    }

    /// Those that have been met, in that order.
    #[inline]
    pub fn all(&self) -> &[LeafKind] {
        &self.kinds[..self.count]
    }

    /// The kind of the leaves with these ties.
    #[inline]
    pub fn with_ties(
        &mut self,
        ties: TieMask,
        fillings: &[Filling],
        filter: &SymmetryFilter,
        counters: &mut Counters,
    ) -> &mut LeafKind {
        let index = match self.all().iter().position(|kind| kind.ties == ties) {
            Some(index) => index,
            None => self.add(ties, fillings, filter, counters),
        };
        &mut self.kinds[index]
    }

    /// Gives the new kind's index.
    fn add(&mut self, ties: TieMask, fillings: &[Filling], filter: &SymmetryFilter, counters: &mut Counters) -> usize {
        let index = self.count;
        self.count += 1;
        if index == self.kinds.len() {
            self.kinds.push(LeafKind::default());
        }
        let kind = &mut self.kinds[index];
        kind.ties = ties;
        kind.leaves = 0;
        kind.weights.clear();
        kind.weights.resize(fillings.len(), 0);
        kind.first_keys.clear();
        kind.first_keys.resize(fillings.len().div_ceil(LANES), FirstKeys::default());
        kind.lanes_alone.clear();

        for (lane, filling) in fillings.iter().enumerate() {
            let first_keys = &mut kind.first_keys[lane / LANES];
            match filter.share(self.code, ties | filling.ties, self.open_symmetries) {
                Share::Weight(0) => {}
                Share::Weight(weight) if counters.assign(weight, first_keys, lane % LANES) => {
                    kind.weights[lane] = weight;
                }
                Share::Weight(_) | Share::IfRepresentative => kind.lanes_alone.push(lane),
            }
        }
        kind.total_weight = kind.weights.iter().sum();
        index
    }
}
