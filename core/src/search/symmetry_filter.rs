//! Applies the symmetry reduction during a search: which nodes are worth entering, and what each board weighs.
//!
//! The reduction itself, with its words and an example, is in `space/least_row`.
//!
//! Histograms take each board's weight as it is counted. A class of perfect boards is never shared, and always has full
//! weight. So a search only counts its hits, and `Space::perfect_boards` multiplies.

use std::ops::Range;

use crate::bits::set_bits;
use crate::space::{BoardCode, Layout, LeastRow, LineTest, Reduction, Share, TieMask};

/// The boards that are tested together, so that a set of them fits one word.
const BOARDS_PER_SET: usize = 64;

/// Where a search is not reduced, this admits every node, and every board weighs 1.
pub(super) struct SymmetryFilter<'a> {
    layout: &'a Layout,
    least_row: Option<&'a LeastRow>,
    /// By the height of a cell, the tests of the lines that it completes.
    tests_by_height: Vec<Vec<LineTest<'a>>>,
    /// The height of the last outer cell, which settles the mirror of row 0.
    mirror_height: Option<usize>,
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
            Some(least_row) => least_row.lines().tests_completed_by(cell),
            None => Vec::new(),
        };
        let outer_cells = least_row.and_then(LeastRow::outer_cells);
        Self {
            layout,
            least_row,
            tests_by_height: layout.free_cells().iter().rev().map(tests_completed_by).collect(),
            mirror_height: outer_cells.map(|cells| layout.free_cells().len() - cells),
            full_weight: layout.symmetries(),
            row_0_rank: 0,
            prefix_ties: TieMask::default(),
        }
    }

    pub fn is_reduced(&self) -> bool {
        self.least_row.is_some()
    }

    /// The tests of the lines that the cell at `height` completes.
    pub fn tests_at(&self, height: usize) -> &[LineTest<'a>] {
        &self.tests_by_height[height]
    }

    /// The rank of row 0 in the shard in hand.
    pub fn row_0_rank(&self) -> u16 {
        self.row_0_rank
    }

    /// How many of the cells above the last `block_cells` share no tested line with those, counted upward.
    pub fn cells_apart_from(&self, block_cells: usize) -> usize {
        let cells = self.layout.free_cells();
        let (earlier_cells, block) = cells.split_at(cells.len() - block_cells);
        let Some(least_row) = self.least_row else {
            return earlier_cells.len();
        };
        let is_apart = |cell: &&usize| block.iter().all(|&other| !least_row.lines().tests_one_line(**cell, other));
        earlier_cells.iter().rev().take_while(is_apart).count()
    }

    /// Takes the digits of the next shard's prefix. Gives their code, unless they refuse the shard.
    #[inline]
    pub fn begin_shard(&mut self, prefix_digits: &[u8]) -> Option<BoardCode> {
        let Some(least_row) = self.least_row else {
            // The code is then just the suffix, to which a prefix adds nothing.
            return Some(BoardCode::default());
        };
        let code = self.layout.code_of(prefix_digits);
        self.row_0_rank = least_row.lines().row_0_rank(code);
        let suffix_cells = self.layout.suffix_cells();
        self.prefix_ties = self.test_cells(suffix_cells..self.tests_by_height.len(), code);
        if self.prefix_ties.is_refused() {
            return None;
        }
        let settles_mirror = self.mirror_height.is_some_and(|height| height >= suffix_cells);
        if settles_mirror && self.open_symmetries(code) == 0 {
            return None;
        }
        Some(code)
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

    /// The same for the cells at these heights.
    #[inline]
    pub fn test_cells(&self, heights: Range<usize>, code: BoardCode) -> TieMask {
        let mut ties = TieMask::default();
        for height in heights {
            ties |= self.test_cell(height, code);
        }
        ties
    }

    /// Whether a representative can still lie below a node, once the cell at `height` is decided.
    #[inline(always)]
    pub fn admits(&self, height: usize, code: BoardCode) -> bool {
        if self.mirror_height == Some(height) && self.open_symmetries(code) == 0 {
            return false;
        }
        !self.test_cell(height, code).is_refused()
    }

    /// See [`LeastRow::open_symmetries`]. The outer cells must be decided.
    #[inline]
    pub fn open_symmetries(&self, code: BoardCode) -> u64 {
        self.least_row.map_or(1, |least_row| least_row.open_symmetries(code))
    }

    /// See [`LeastRow::share`].
    #[inline]
    pub fn share(&self, code: BoardCode, ties: TieMask, open_symmetries: u64) -> Share {
        self.least_row.map_or(Share::Weight(1), |least_row| least_row.share(code, ties, open_symmetries))
    }

    /// Whether a board with these ties and open symmetries is sure to represent its class.
    pub fn has_no_rival(&self, ties: TieMask, open_symmetries: u64) -> bool {
        !self.is_reduced() || LeastRow::has_no_rival(ties, open_symmetries)
    }

    /// The line tests, for nodes in fours. Clears the bit of each refused node in the set of its four.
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
        self.prefix_ties | self.test_cells(undecided..self.layout.suffix_cells(), code)
    }

    // Complete boards.

    /// Whether this board is the one of its class that is a hit, if it is perfect.
    #[inline]
    pub fn represents_class(&self, code: BoardCode) -> bool {
        self.layout.reduction().represents_class(code)
    }

    /// The same, but faster: see [`LeastRow::represents_class_of_size`].
    #[inline(always)]
    pub fn represents_class_of_size<const SIZE: usize>(&self, code: BoardCode, open_symmetries: u64) -> bool {
        self.least_row.is_none_or(|least_row| least_row.represents_class_of_size::<SIZE>(code, open_symmetries))
    }

    /// How many boards this one counts for in the histograms.
    #[inline(always)]
    pub fn weight(&self, code: BoardCode, is_perfect: bool) -> u64 {
        if !self.is_reduced() {
            return 1;
        }
        let ties = self.test_node(0, code);
        match self.share(code, ties, self.open_symmetries(code)) {
            Share::Weight(weight) if !is_perfect => weight,
            _ => self.weight_if_representative(code, ties),
        }
    }

    /// The size of this board's class, or 0 if another image represents that. Takes the results of all its line tests.
    #[inline(always)]
    pub fn weight_if_representative(&self, code: BoardCode, ties: TieMask) -> u64 {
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
