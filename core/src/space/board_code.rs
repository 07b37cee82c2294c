//! What a search remembers of the cells that it has decided.

use std::ops::{Add, AddAssign, Sub};

/// The decided cells of a board, packed into two words.
///
/// It is a sum: each digit in each cell has an *increment*, so deciding a cell is one addition, and there is nothing
/// to undo. What the words hold is up to the [`Reduction`](super::reduction::Reduction). It is always enough to give
/// the board's suffix, and to tell whether the board represents its class.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct BoardCode([u64; 2]);

impl BoardCode {
    pub(super) fn new(words: [u64; 2]) -> Self {
        Self(words)
    }

    #[inline(always)]
    pub(super) fn word(&self, index: usize) -> u64 {
        self.0[index]
    }

    #[inline(always)]
    pub(super) fn words(self) -> [u64; 2] {
        self.0
    }
}

impl Add for BoardCode {
    type Output = Self;

    /// The fields within a word never overflow. The sum wraps only so that a debug build checks nothing here.
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0].wrapping_add(other.0[0]), self.0[1].wrapping_add(other.0[1])])
    }
}

impl Sub for BoardCode {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0].wrapping_sub(other.0[0]), self.0[1].wrapping_sub(other.0[1])])
    }
}

impl AddAssign for BoardCode {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
