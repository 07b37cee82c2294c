//! How many cycles have closed in each lane, and the longest of them.

use super::encoding::Encoding;
use super::pivots::Pivot;
use crate::simd::{BLOCK_BYTES, Block, Lanes, Simd};

/// By the number of cycles of the game that a half-step cycle makes: its length times this is twice theirs.
const DOUBLING_FACTORS: Block = {
    let mut factors = [0; BLOCK_BYTES];
    factors[1] = 2;
    factors[2] = 1;
    factors
};

/// The cycles of the game that have closed in the lanes of one vector.
#[derive(Clone, Copy, Default)]
pub(super) struct LaneCycles {
    pub count: Lanes,
    pub longest: Lanes,
}

/// The cycles of one vector, while the pivots add to them.
pub(super) struct RunningCycles<S: Simd> {
    count: S::Words,
    twice_longest: S::Words,
}

impl<S: Simd> RunningCycles<S> {
    #[inline(always)]
    pub fn new(simd: S, cycles: &LaneCycles) -> Self {
        let longest = simd.load(&cycles.longest);
        Self { count: simd.load(&cycles.count), twice_longest: simd.add(longest, longest) }
    }

    /// Adds what a pivot closes. Gives how many cycles of the game that is,
    /// and the half-step lengths where there are any.
    #[inline(always)]
    pub fn add<E: Encoding>(&mut self, simd: S, pivot: &Pivot, jump: &E) -> (S::Words, S::Words) {
        let jump = jump.load(simd);
        let game_cycles = E::game_cycles(simd, jump, simd.splat(pivot.label_word));
        let lengths = E::cycle_lengths(simd, jump);
        let twice_game_lengths = simd.multiply(lengths, simd.look_up_words(&DOUBLING_FACTORS, game_cycles));
        self.count = simd.add(self.count, game_cycles);
        self.twice_longest = simd.max(self.twice_longest, twice_game_lengths);
        (game_cycles, lengths)
    }

    #[inline(always)]
    pub fn count(&self) -> S::Words {
        self.count
    }

    #[inline(always)]
    pub fn longest(&self, simd: S) -> S::Words {
        simd.halve(self.twice_longest)
    }
}
