//! How the lanes hold a path: the label that it leads to, and its length.
//!
//! A pivot's own path becomes a *jump*, which is what happens to any other path that reaches the pivot's label. Where
//! the pivot's path leads back to its own label a cycle has closed, and the jump tells its length.

use crate::simd::{Lanes, Simd};

/// One path, or one jump, in each lane of a vector.
pub(super) trait Encoding: Copy + Default + 'static {
    /// The same in registers.
    type Loaded<S: Simd>: Copy;

    /// How many labels it can tell apart.
    const MAX_LABELS: usize;
    /// How many vectors of it fit in the registers, beside what it takes to work on them.
    const MAX_GROUP: usize;

    /// The word that stands for a label.
    fn label_word(label: usize) -> u16;
    fn set_lane(&mut self, lane: usize, label_word: u16, length: u16);

    fn load<S: Simd>(&self, simd: S) -> Self::Loaded<S>;
    fn store<S: Simd>(simd: S, paths: Self::Loaded<S>) -> Self;

    fn lengthen<S: Simd>(simd: S, paths: Self::Loaded<S>, half_steps: S::Words) -> Self::Loaded<S>;
    /// The jump of the pivot that has these paths and this label.
    fn jump<S: Simd>(simd: S, paths: Self::Loaded<S>, label: S::Words) -> Self::Loaded<S>;
    /// Takes the jump in the lanes where `paths` lead to `label`.
    ///
    /// `LAST` promises that no path leads to an earlier label. That holds in the last cell, where every label is a
    /// pivot, and the earlier ones have been taken.
    fn follow<S: Simd, const LAST: bool>(
        simd: S,
        paths: Self::Loaded<S>,
        label: S::Words,
        jump: Self::Loaded<S>,
    ) -> Self::Loaded<S>;

    /// How many cycles of the game the pivot with this jump and label closes: 2 where it closes an even half-step
    /// cycle, 1 where an odd one, and 0 elsewhere.
    fn game_cycles<S: Simd>(simd: S, jump: Self::Loaded<S>, label: S::Words) -> S::Words;
    /// The lengths of those half-step cycles. The other lanes hold nonsense.
    fn cycle_lengths<S: Simd>(simd: S, jump: Self::Loaded<S>) -> S::Words;
}

/// Both in one word, the label above the length. A jump is the path minus the pivot's own label, so one addition both
/// changes a label and adds a length. With labels in thousands:
///
/// ```text
/// the pivot 7 leads to 3, in 20 steps      3020
/// its jump                                 3020 − 7000 = −3980
/// a path that leads to 7, in 5 steps       7005
/// after the jump                           7005 − 3980 = 3025
/// ```
#[derive(Clone, Copy, Default)]
pub(super) struct OneWord(Lanes);

const LENGTH_BITS: u32 = 10;
const LABEL_MASK: u16 = u16::MAX << LENGTH_BITS;

impl OneWord {
    /// The longest path that fits. That of a 5×5 board is 625.
    pub const MAX_LENGTH: usize = (1 << LENGTH_BITS) - 1;
}

impl Encoding for OneWord {
    type Loaded<S: Simd> = S::Words;

    const MAX_LABELS: usize = 1 << (u16::BITS - LENGTH_BITS);
    const MAX_GROUP: usize = 8;

    /// As signed numbers, the words descend from label 0.
    fn label_word(label: usize) -> u16 {
        let first_word = i16::MAX.cast_unsigned() & LABEL_MASK;
        first_word.wrapping_sub((label as u16) << LENGTH_BITS)
    }

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, label_word: u16, length: u16) {
        self.0.0[lane] = label_word | length;
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> S::Words {
        simd.load(&self.0)
    }

    #[inline(always)]
    fn store<S: Simd>(simd: S, paths: S::Words) -> Self {
        Self(simd.store(paths))
    }

    #[inline(always)]
    fn lengthen<S: Simd>(simd: S, paths: S::Words, half_steps: S::Words) -> S::Words {
        simd.add(paths, half_steps)
    }

    #[inline(always)]
    fn jump<S: Simd>(simd: S, paths: S::Words, label: S::Words) -> S::Words {
        simd.subtract(paths, label)
    }

    #[inline(always)]
    fn follow<S: Simd, const LAST: bool>(simd: S, paths: S::Words, label: S::Words, jump: S::Words) -> S::Words {
        let leads_here = if LAST {
            // Every later label is less, and no length is 0.
            simd.greater_signed(paths, label)
        } else {
            simd.equal(simd.and(paths, simd.splat(LABEL_MASK)), label)
        };
        simd.add(paths, simd.and(leads_here, jump))
    }

    #[inline(always)]
    fn game_cycles<S: Simd>(simd: S, jump: S::Words, _label: S::Words) -> S::Words {
        // This is the length's parity where no label is left, and at least 1024 elsewhere.
        let label_and_parity = simd.and(jump, simd.splat(LABEL_MASK | 1));
        simd.subtract_saturating(simd.splat(2), label_and_parity)
    }

    #[inline(always)]
    fn cycle_lengths<S: Simd>(_simd: S, jump: S::Words) -> S::Words {
        jump
    }
}

/// A word for each, which any size fits. A jump is just the pivot's path.
#[derive(Clone, Copy, Default)]
pub(super) struct TwoWords {
    labels: Lanes,
    lengths: Lanes,
}

impl Encoding for TwoWords {
    /// The labels, and the lengths.
    type Loaded<S: Simd> = (S::Words, S::Words);

    const MAX_LABELS: usize = 1 << u16::BITS;
    const MAX_GROUP: usize = 4;

    fn label_word(label: usize) -> u16 {
        label as u16
    }

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, label_word: u16, length: u16) {
        self.labels.0[lane] = label_word;
        self.lengths.0[lane] = length;
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Self::Loaded<S> {
        (simd.load(&self.labels), simd.load(&self.lengths))
    }

    #[inline(always)]
    fn store<S: Simd>(simd: S, (labels, lengths): Self::Loaded<S>) -> Self {
        Self { labels: simd.store(labels), lengths: simd.store(lengths) }
    }

    #[inline(always)]
    fn lengthen<S: Simd>(simd: S, (labels, lengths): Self::Loaded<S>, half_steps: S::Words) -> Self::Loaded<S> {
        (labels, simd.add(lengths, half_steps))
    }

    #[inline(always)]
    fn jump<S: Simd>(_simd: S, paths: Self::Loaded<S>, _label: S::Words) -> Self::Loaded<S> {
        paths
    }

    #[inline(always)]
    fn follow<S: Simd, const LAST: bool>(
        simd: S,
        (labels, lengths): Self::Loaded<S>,
        label: S::Words,
        (onward_labels, onward_lengths): Self::Loaded<S>,
    ) -> Self::Loaded<S> {
        let leads_here = simd.equal(labels, label);
        let added_lengths = simd.and(leads_here, onward_lengths);
        (simd.select(leads_here, onward_labels, labels), simd.add(lengths, added_lengths))
    }

    #[inline(always)]
    fn game_cycles<S: Simd>(simd: S, (labels, lengths): Self::Loaded<S>, label: S::Words) -> S::Words {
        let parity = simd.and(lengths, simd.splat(1));
        let cycles_if_closed = simd.subtract(simd.splat(2), parity);
        simd.and(simd.equal(labels, label), cycles_if_closed)
    }

    #[inline(always)]
    fn cycle_lengths<S: Simd>(_simd: S, (_, lengths): Self::Loaded<S>) -> S::Words {
        lengths
    }
}
