//! The test of one complete line against row 0.

use std::cmp::Ordering;
use std::ops::{BitOr, BitOrAssign};

use crate::bits::set_bits;
use crate::space::board_code::BoardCode;

/// Which way a line runs. It also numbers the word of a [`BoardCode`] that holds those lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Row = 0,
    Column = 1,
}

impl Direction {
    pub fn other(self) -> Self {
        match self {
            Self::Row => Self::Column,
            Self::Column => Self::Row,
        }
    }
}

/// One row or column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub direction: Direction,
    pub index: usize,
}

pub(super) const ROW_0: Line = Line { direction: Direction::Row, index: 0 };

/// The results of some line tests: which lines tie with row 0, and whether any refused the board.
///
/// Bit i is row i, bit 16 + i is column i, and the top bit is a refusal. So results combine by `|`, with no branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TieMask(u32);

const BITS_PER_DIRECTION: usize = 16;
const REFUSED: u32 = 1 << 31;

impl TieMask {
    /// The mask in which only `line` ties.
    #[inline(always)]
    pub(super) fn only(line: Line) -> Self {
        Self(1 << (line.direction as usize * BITS_PER_DIRECTION + line.index))
    }

    /// The result for a line that compares with row 0 in this way.
    pub(super) fn of_comparison(line: Line, order: Ordering) -> Self {
        match order {
            Ordering::Less => Self(REFUSED),
            Ordering::Equal => Self::only(line),
            Ordering::Greater => Self::default(),
        }
    }

    #[inline(always)]
    pub fn is_refused(self) -> bool {
        self.0 & REFUSED != 0
    }

    /// How many lines tie, on a board that is not refused.
    #[inline(always)]
    pub(super) fn count(self) -> u64 {
        self.0.count_ones().into()
    }

    /// The set of the tied lines of one direction, on a board that is not refused: bit i is line i.
    pub(super) fn indices(self, direction: Direction) -> u32 {
        let all_indices = (1 << BITS_PER_DIRECTION) - 1;
        (self.0 >> (direction as usize * BITS_PER_DIRECTION)) & all_indices
    }

    /// The lines that tie, on a board that is not refused.
    #[inline(always)]
    pub(super) fn lines(self) -> impl Iterator<Item = Line> {
        debug_assert!(!self.is_refused());
        set_bits(self.0.into()).map(|bit| {
            let direction = if bit < BITS_PER_DIRECTION { Direction::Row } else { Direction::Column };
            Line { direction, index: bit % BITS_PER_DIRECTION }
        })
    }
}

impl BitOr for TieMask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for TieMask {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// Where the code of one line lies in a board's code.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineField {
    direction: Direction,
    shift: usize,
    mask: usize,
}

impl LineField {
    /// As [`of`](Self::of), but faster for a code that is in memory.
    #[inline(always)]
    pub fn of_stored(self, code: &BoardCode) -> usize {
        (code.word(self.direction as usize) >> self.shift) as usize & self.mask
    }

    /// The code of the line. An undecided cell counts as digit 0.
    #[inline(always)]
    pub fn of(self, code: BoardCode) -> usize {
        let [rows, columns] = code.words();
        let word = match self.direction {
            Direction::Row => rows,
            Direction::Column => columns,
        };
        (word >> self.shift) as usize & self.mask
    }
}

/// The line test for one row or column, with all that it needs at hand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineTest<'a> {
    least_ranks: &'a [u16],
    field: LineField,
    tie: TieMask,
}

impl<'a> LineTest<'a> {
    pub(super) fn new(line: Line, least_ranks: &'a [u16], bits_per_line: usize) -> Self {
        let mask = (1 << bits_per_line) - 1;
        let field = LineField { direction: line.direction, shift: line.index * bits_per_line, mask };
        Self { least_ranks, field, tie: TieMask::only(line) }
    }

    #[inline(always)]
    pub fn field(&self) -> LineField {
        self.field
    }

    /// By its code, the least rank of this line.
    #[inline(always)]
    pub fn least_ranks(&self) -> &'a [u16] {
        self.least_ranks
    }

    /// Whether this line, which must be complete, refuses the board, ties with row 0, or neither.
    #[inline(always)]
    pub fn apply(&self, code: BoardCode, row_0_rank: u16) -> TieMask {
        let least_rank = self.least_ranks[self.field.of(code)];
        // Products, since a branch on either would be mispredicted.
        let refusal = u32::from(least_rank < row_0_rank) * REFUSED;
        let tie = u32::from(least_rank == row_0_rank) * self.tie.0;
        TieMask(refusal + tie)
    }
}
