//! The schemes by which a search picks one image of each class.

use super::board_code::BoardCode;
use super::least_row::LeastRow;

/// Which boards a search counts, and so what it must remember of each in a [`BoardCode`].
#[derive(Debug)]
pub(crate) enum Reduction {
    /// Every board counts once. The code is just the suffix, in its first word.
    None,
    /// Only the images whose row 0 ranks least count for a class. The code holds every row and every column.
    LeastRow(LeastRow),
}

impl Reduction {
    /// The number of symmetries. It is the weight of a board that none but the identity leaves as it is.
    pub fn group_order(&self) -> u64 {
        match self {
            Self::None => 1,
            Self::LeastRow(least_row) => least_row.group_order(),
        }
    }

    /// Whether this complete board is the one of its class that counts.
    #[inline]
    pub fn represents_class(&self, code: BoardCode) -> bool {
        match self {
            Self::None => true,
            Self::LeastRow(least_row) => least_row.stabiliser(code, least_row.lines().test_all_lines(code)).is_some(),
        }
    }

    /// What `digit` in `cell` adds to a code. It adds `suffix_value` to the suffix, which is 0 for a cell of the
    /// prefix.
    pub(super) fn increment(&self, cell: usize, digit: u64, suffix_value: u64) -> BoardCode {
        match self {
            Self::None => BoardCode::new([suffix_value, 0]),
            Self::LeastRow(least_row) => least_row.lines().increment(cell, digit),
        }
    }

    /// The suffix of a complete board.
    #[inline]
    pub(super) fn suffix_of(&self, code: BoardCode, boards_per_shard: u64) -> u32 {
        let suffix = match self {
            Self::None => code.words()[0],
            Self::LeastRow(least_row) => least_row.lines().board_number(code) % boards_per_shard,
        };
        suffix as u32
    }
}
