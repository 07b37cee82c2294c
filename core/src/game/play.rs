//! Playing one board, a move at a time.

use super::board::Board;
use super::rule::Rule;
use super::spectrum::Spectrum;
use super::walker::Walker;

/// A board under a rule, ready to be played. A state is the two coins' cells, numbered row by row.
#[derive(Clone, Debug)]
pub struct Game(Walker);

impl Game {
    /// Prepares `board` for play.
    pub fn new(board: &Board, rule: Rule) -> Self {
        Self(Walker::new(board.cells().collect(), rule))
    }

    /// Where the coin on `mover` goes when it reads the arrow on `other`.
    #[inline]
    pub fn slide(&self, mover: usize, other: usize) -> usize {
        self.0.slide(mover, other)
    }

    /// The state after both coins have moved.
    #[inline]
    pub fn step(&self, state: (usize, usize)) -> (usize, usize) {
        self.0.next_state(state)
    }

    /// Walks all n⁴ states, in n⁴ bits of memory.
    pub fn spectrum(&self) -> Spectrum {
        self.0.spectrum()
    }
}
