//! Perfect mode in vectors where the board is not cut: the last few cells, below many nodes at a time.
//!
//! There is one batch for each number of undecided cells. The scalar search fills the *highest*, whose nodes have the
//! most, and then:
//!
//! ```text
//! search(batch):
//!     for each digit:
//!         select the live nodes in which its arrow closes no cycle at once
//!         if this is the last cell: count those that are one cycle, and represent their class
//!         otherwise: eliminate the cell in each, and add the children to the batch below
//!                    a child is alive unless a cycle closed, or the symmetry filter refuses it
//!                    whenever the batch below is full: search(batch below)
//!     empty the batch
//! ```
//!
//! One digit is tried on every node before the next digit is. So the four nodes of a vector share every constant, and a
//! node is dropped by leaving it off a list, with no branch. The price is that boards are found out of order.

use super::batch::{Batch, Choice};
use super::blocks::{Arrow, MAX_BLOCKS, MAX_NEAR_BLOCKS, ZERO_BLOCK};
use super::slots::{QUADS, SLOTS, SlotList};
use super::vector::VectorSearch;
use crate::search::collector::HitCollector;
use crate::search::links::{Links, moves_by_digit, stride};
use crate::search::shard::CurrentShard;
use crate::simd::{BLOCK_BYTES, Simd};
use crate::space::{BoardCode, Layout};

/// A cell has `BLOCKS` blocks.
pub(super) struct Batches<S: Simd, const BLOCKS: usize> {
    simd: S,
    points_per_cell: usize,
    /// By digit.
    arrows: Vec<Arrow<BLOCKS>>,
    /// By the height of the cell that goes next.
    batches: Vec<Batch<BLOCKS>>,
    /// How many nodes the scalar search has written into the highest batch.
    pushed: usize,
    /// Room for the cell that is being eliminated, for each quad of a batch.
    scratch: Vec<[S::Bytes; BLOCKS]>,
    /// Room for the perfect boards that one digit gives in one batch.
    perfect_places: SlotList,
    perfect_codes: Vec<BoardCode>,
}

impl<S: Simd, const BLOCKS: usize> Batches<S, BLOCKS> {
    pub fn new(simd: S, layout: &Layout) -> Self {
        debug_assert_eq!(stride(layout.size()), BLOCKS * BLOCK_BYTES);
        let cells = layout.suffix_cells().min(MAX_BLOCKS / BLOCKS);
        Self {
            simd,
            points_per_cell: layout.size() * layout.size(),
            arrows: moves_by_digit(layout).iter().map(|moves| Arrow::new(moves)).collect(),
            batches: (1..=cells).map(Batch::new).collect(),
            pushed: 0,
            scratch: vec![[simd.repeat(&ZERO_BLOCK); BLOCKS]; QUADS],
            perfect_places: SlotList::EMPTY,
            perfect_codes: vec![BoardCode::default(); SLOTS],
        }
    }

    fn search_pushed(&mut self, shard: &CurrentShard, hits: &mut HitCollector) {
        let highest = self.batches.len() - 1;
        self.batches[highest].use_slots(self.pushed);
        self.pushed = 0;
        self.search_batch(highest, shard, hits);
    }

    /// Tries every digit on every node of a batch, and empties it. Children may be left waiting in the lower batches.
    fn search_batch(&mut self, height: usize, shard: &CurrentShard, hits: &mut HitCollector) {
        if self.batches[height].is_empty() {
            return;
        }
        debug_assert!(self.batches[height].sample_is_permutation(self.points_per_cell));

        let simd = self.simd;
        let survivors_by_digit = simd.enable(
            #[inline(always)]
            || self.batches[height].survivors_by_digit(simd, &self.arrows),
        );
        for (digit, survivors) in survivors_by_digit.iter().enumerate().take(self.arrows.len()) {
            simd.enable(
                #[inline(always)]
                || self.batches[height].select(survivors),
            );
            if height == 0 {
                simd.enable(
                    #[inline(always)]
                    || self.count_perfect(digit, shard, hits),
                );
            } else {
                self.expand_selected(height, digit, shard, hits);
            }
        }
        self.batches[height].clear();
    }

    /// Makes the children of all the selected nodes, and searches the batch below whenever they fill it.
    #[inline(always)]
    fn expand_selected(&mut self, height: usize, digit: usize, shard: &CurrentShard, hits: &mut HitCollector) {
        let simd = self.simd;
        let has_far_links = self.batches[height].blocks() > MAX_NEAR_BLOCKS;
        let mut quads_done = 0;
        while quads_done < self.batches[height].selected_quads() {
            quads_done += if has_far_links {
                simd.enable(
                    #[inline(always)]
                    || self.expand_some::<true>(height, digit, quads_done, shard),
                )
            } else {
                simd.enable(
                    #[inline(always)]
                    || self.expand_some::<false>(height, digit, quads_done, shard),
                )
            };
            if self.batches[height - 1].is_full() {
                self.search_batch(height - 1, shard, hits);
            }
        }
    }

    /// Expands as many selected quads, from `first_quad` on, as the batch below has room for. Gives how many.
    #[inline(always)]
    fn expand_some<const FAR: bool>(
        &mut self,
        height: usize,
        digit: usize,
        first_quad: usize,
        shard: &CurrentShard,
    ) -> usize {
        let [.., children, parents] = &mut self.batches[..=height] else {
            unreachable!("the last cell is not expanded");
        };
        debug_assert!(!children.is_full(), "a full batch is searched at once");
        let choice = Choice { arrow: &self.arrows[digit], increment: shard.increments(height)[digit] };
        parents.expand_into::<S, FAR>(self.simd, choice, first_quad, &mut self.scratch, shard.filter(), children)
    }

    /// Tries `digit` in the last cell of every selected node, and counts the hits.
    #[inline(always)]
    fn count_perfect(&mut self, digit: usize, shard: &CurrentShard, hits: &mut HitCollector) {
        let batch = &self.batches[0];
        batch.find_perfect(self.simd, &self.arrows[digit], &mut self.scratch, &mut self.perfect_places);

        let increment = shard.increments(0)[digit];
        let places = self.perfect_places.slots();
        let codes = &mut self.perfect_codes[..places.len()];
        for (code, &place) in codes.iter_mut().zip(places) {
            *code = batch.selected_code(place) + increment;
        }
        shard.filter().for_each_representative(codes, |code| hits.add(code));
    }
}

impl<S: Simd, const BLOCKS: usize> VectorSearch for Batches<S, BLOCKS> {
    fn cells(&self) -> usize {
        self.batches.len()
    }

    fn try_take(
        &mut self,
        undecided: usize,
        links: &Links,
        code: BoardCode,
        shard: &CurrentShard,
        hits: &mut HitCollector,
    ) -> bool {
        debug_assert_eq!(undecided, self.cells(), "it takes every node, so none is offered below this height");
        let highest = self.batches.last_mut().expect("there is a batch for the last cell");
        highest.write_node(self.pushed, links, code);
        self.pushed += 1;
        if self.pushed == SLOTS {
            self.search_pushed(shard, hits);
        }
        true
    }

    fn end_shard(&mut self, shard: &CurrentShard, hits: &mut HitCollector) {
        self.search_pushed(shard, hits);
        // From the top, since each batch adds to the one below.
        let highest = self.batches.len() - 1;
        for height in (0..highest).rev() {
            self.search_batch(height, shard, hits);
        }
        debug_assert!(self.batches.iter().all(Batch::is_empty), "a node would be counted in the next shard");
    }
}
