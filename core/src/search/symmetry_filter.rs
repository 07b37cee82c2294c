//! Applies the symmetry reduction during a search: which nodes are worth entering, and what each board weighs.
//!
//! The reduction itself, with its words and an example, is in `space/least_row`.
//!
//! Histograms take each board's weight as it is counted. Perfect boards all have full weight, so a search only counts
//! its hits, and `Space::perfect_boards` multiplies.

use crate::bits::set_bits;
use crate::space::{BoardCode, Layout, LeastRow, LineTest, Reduction, TieMask};

/// The boards that are tested together, so that a set of them fits one word.
const BOARDS_PER_SET: usize = 64;

/// Where a search is not reduced, this admits every node, and every board weighs 1.
pub(super) struct SymmetryFilter<'a> {
    layout: &'a Layout,
    least_row: Option<&'a LeastRow>,
    /// By the height of a cell, the tests of the lines that it completes.
    tests_by_height: Vec<Vec<LineTest<'a>>>,
    full_weight: u64,
    /// These two describe the shard in hand.
    row_0_rank: u16,
    prefix_ties: TieMask,
}

impl<'a> SymmetryFilter<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let least_row = match layout.reduction() {
            Reduction::None => None,
            Reduction::LeastRow(least_row) => Some(least_row),
        };
        let tests_completed_by = |&cell: &usize| match least_row {
            Some(least_row) => least_row.tests_completed_by(cell),
            None => Vec::new(),
        };
        Self {
            layout,
            least_row,
            tests_by_height: layout.free_cells().iter().rev().map(tests_completed_by).collect(),
            full_weight: layout.symmetries(),
            row_0_rank: 0,
            prefix_ties: TieMask::default(),
        }
    }

    pub fn is_reduced(&self) -> bool {
        self.least_row.is_some()
    }

    /// The weight of a representative that no symmetry but the identity leaves as it is.
    pub fn full_weight(&self) -> u64 {
        self.full_weight
    }

    /// Takes the digits of the next shard's prefix. Gives their code, unless one of their lines refuses the shard.
    #[inline]
    pub fn begin_shard(&mut self, prefix_digits: &[u8]) -> Option<BoardCode> {
        let Some(least_row) = self.least_row else {
            // The code is then just the suffix, to which a prefix adds nothing.
            return Some(BoardCode::default());
        };
        let code = self.layout.code_of(prefix_digits);
        self.row_0_rank = least_row.row_0_rank(code);
        let mut ties = TieMask::default();
        for height in self.layout.suffix_cells()..self.tests_by_height.len() {
            ties |= self.test_cell(height, code);
        }
        self.prefix_ties = ties;
        if ties.is_refused() { None } else { Some(code) }
    }

    // Nodes.

    /// Tests the lines that the cell at `height` has just completed.
    #[inline(always)]
    pub fn test_cell(&self, height: usize, code: BoardCode) -> TieMask {
        let mut ties = TieMask::default();
        for test in &self.tests_by_height[height] {
            ties |= test.apply(code, self.row_0_rank);
        }
        ties
    }

    /// Whether a representative can still lie below a node, once the cell at `height` is decided.
    #[inline(always)]
    pub fn admits(&self, height: usize, code: BoardCode) -> bool {
        !self.test_cell(height, code).is_refused()
    }

    /// As [`admits`](Self::admits), for nodes in fours. Clears the bit of each refused node in the set of its four.
    #[inline(always)]
    pub fn remove_refused(&self, height: usize, codes: &[[BoardCode; 4]], sets: &mut [u8]) {
        let row_0_rank = self.row_0_rank;
        for &test in &self.tests_by_height[height] {
            for (set, codes) in sets.iter_mut().zip(codes) {
                let mut admitted = 0;
                for &code in codes.iter().rev() {
                    let is_admitted = !test.apply(code, row_0_rank).is_refused();
                    admitted = (admitted << 1) | u8::from(is_admitted);
                }
                *set &= admitted;
            }
        }
    }

    /// Tests every line that is complete while this many cells are undecided.
    #[inline]
    pub fn test_node(&self, undecided: usize, code: BoardCode) -> TieMask {
        let mut ties = self.prefix_ties;
        for height in undecided..self.layout.suffix_cells() {
            ties |= self.test_cell(height, code);
        }
        ties
    }

    // Complete boards.

    /// How many boards this one counts for: the size of its class, or 0 if another image represents that.
    #[inline(always)]
    pub fn weight(&self, code: BoardCode) -> u64 {
        if self.is_reduced() { self.reduced_weight(code) } else { 1 }
    }

    fn reduced_weight(&self, code: BoardCode) -> u64 {
        self.weight_given(code, self.test_node(0, code))
    }

    /// As [`weight`](Self::weight), for a caller that has made the line tests.
    #[inline(always)]
    pub fn weight_given(&self, code: BoardCode, ties: TieMask) -> u64 {
        let Some(least_row) = self.least_row else {
            return 1;
        };
        match least_row.stabiliser(code, ties) {
            None => 0,
            // Nearly every representative, so it is worth saving the division.
            Some(1) => self.full_weight,
            Some(stabiliser) => {
                debug_assert!(self.full_weight.is_multiple_of(stabiliser), "a stabiliser is a subgroup");
                self.full_weight / stabiliser
            }
        }
    }

    /// Calls `visit` with each of these boards that represents its class.
    #[inline(always)]
    pub fn for_each_representative(&self, codes: &[BoardCode], mut visit: impl FnMut(BoardCode)) {
        let Some(least_row) = self.least_row else {
            for &code in codes {
                visit(code);
            }
            return;
        };
        for codes in codes.chunks(BOARDS_PER_SET) {
            for index in set_bits(self.representatives_among(least_row, codes)) {
                visit(codes[index]);
            }
        }
    }

    /// The set of the boards that represent their classes. All but the tied ones are settled with no branch.
    #[inline(always)]
    fn representatives_among(&self, least_row: &LeastRow, codes: &[BoardCode]) -> u64 {
        let mut ties_by_board = [self.prefix_ties; BOARDS_PER_SET];
        for test in self.tests_by_height[..self.layout.suffix_cells()].iter().flatten() {
            for (ties, &code) in ties_by_board.iter_mut().zip(codes) {
                *ties |= test.apply(code, self.row_0_rank);
            }
        }

        let mut untied = 0;
        let mut admitted = 0;
        for (&ties, &code) in ties_by_board.iter().zip(codes).rev() {
            untied = (untied << 1) | u64::from(least_row.is_untied(code, ties));
            admitted = (admitted << 1) | u64::from(!ties.is_refused());
        }

        let mut representatives = untied;
        for tied in set_bits(admitted & !untied) {
            let represents_class = least_row.stabiliser(codes[tied], ties_by_board[tied]).is_some();
            representatives |= u64::from(represents_class) << tied;
        }
        representatives
    }
}
