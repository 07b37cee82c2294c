//! The codes of a board's lines, and the decision whether it represents its class.

use std::cmp::Ordering;

use super::line_maps::{LineMap, LineMaps, rank_codes};
use super::line_test::{Direction, Line, LineTest, ROW_0, TieMask};
use crate::bits::set_bits;
use crate::game::{Symbol, Turn};
use crate::space::board_code::BoardCode;
use crate::space::definition::Definition;

/// The index of the identity among the maps of the rows.
const IDENTITY: usize = 0;

/// The tables of the reduction, for one size, rule and set of symbols.
///
/// In a [`BoardCode`], the first word holds the codes of the rows, and the second those of the columns. Line 0 is in
/// the lowest bits. Cells must be decided row by row.
#[derive(Debug)]
pub(crate) struct LeastRow {
    size: usize,
    base: u64,
    bits_per_line: usize,
    /// By the code of a line.
    ranks: Vec<u16>,
    /// The maps of the rows, and then those of the columns if some symmetry swaps the two.
    maps_by_direction: Vec<LineMaps>,
}

impl LeastRow {
    /// Needs a space of at most 2⁶⁴ boards, so that all the rows fit one word.
    pub(in crate::space) fn new(definition: &Definition) -> Self {
        let size = definition.size;
        let symbols: Vec<Symbol> = definition.symbols.iter().collect();
        let line_codes = symbols.len().pow(size as u32);
        let bits_per_line = 64 / size;
        debug_assert!(line_codes <= 1 << bits_per_line, "every code fits its field");

        let mut row_maps = Vec::new();
        let mut column_maps = Vec::new();
        for turn in Turn::all(definition.rule, definition.symbols) {
            let maps = if turn.transposes() { &mut column_maps } else { &mut row_maps };
            for shift_left in 0..size {
                maps.push(LineMap::new(turn, shift_left, size, &symbols));
            }
        }

        let ranks = rank_codes(&row_maps, line_codes);
        let mut maps_by_direction = vec![LineMaps::new(row_maps, &ranks)];
        if !column_maps.is_empty() {
            maps_by_direction.push(LineMaps::new(column_maps, &ranks));
        }
        Self { size, base: symbols.len() as u64, bits_per_line, ranks, maps_by_direction }
    }

    /// The number of symmetries: each line map, with each line as row 0.
    pub fn group_order(&self) -> u64 {
        let line_maps: usize = self.maps_by_direction.iter().map(|maps| maps.maps().len()).sum();
        (line_maps * self.size) as u64
    }

    // Codes.

    /// What `digit` in `cell` adds to the code of its row, and to that of its column.
    pub(in crate::space) fn increment(&self, cell: usize, digit: u64) -> BoardCode {
        let row = cell / self.size;
        let column = cell % self.size;
        let field = |line: usize, place: usize| {
            let place_value = self.base.pow((self.size - 1 - place) as u32);
            (digit * place_value) << (line * self.bits_per_line)
        };
        BoardCode::new([field(row, column), field(column, row)])
    }

    /// The whole board as one number in base s, with the first cell most significant.
    #[inline]
    pub(in crate::space) fn board_number(&self, code: BoardCode) -> u64 {
        let line_codes = self.ranks.len() as u64;
        let mut number = 0;
        for row in 0..self.size {
            number = number * line_codes + self.line_code(code, Direction::Row, row) as u64;
        }
        number
    }

    #[inline(always)]
    fn line_code(&self, code: BoardCode, direction: Direction, index: usize) -> usize {
        let word = code.words()[direction as usize];
        let mask = (1 << self.bits_per_line) - 1;
        (word >> (index * self.bits_per_line)) as usize & mask
    }

    // The line tests.

    /// The rank of row 0, below which no line's least rank may fall.
    #[inline]
    pub fn row_0_rank(&self, code: BoardCode) -> u16 {
        self.ranks[self.line_code(code, Direction::Row, 0)]
    }

    /// The tests of the lines that `cell` completes.
    pub fn tests_completed_by(&self, cell: usize) -> Vec<LineTest<'_>> {
        let row = cell / self.size;
        let column = cell % self.size;
        let last = self.size - 1;
        let has_column_maps = self.maps_by_direction.len() > 1;

        let mut tests = Vec::new();
        if column == last {
            tests.push(self.test_of(Line { direction: Direction::Row, index: row }));
        }
        if row == last && has_column_maps {
            tests.push(self.test_of(Line { direction: Direction::Column, index: column }));
        }
        tests
    }

    pub(super) fn test_of(&self, line: Line) -> LineTest<'_> {
        LineTest::new(line, self.maps(line.direction).least_ranks(), self.bits_per_line)
    }

    /// The results of all the line tests on a complete board.
    pub fn test_all_lines(&self, code: BoardCode) -> TieMask {
        let row_0_rank = self.row_0_rank(code);
        let mut ties = TieMask::default();
        for cell in 0..self.size * self.size {
            for test in self.tests_completed_by(cell) {
                ties |= test.apply(code, row_0_rank);
            }
        }
        ties
    }

    // Complete boards. Each of these takes the results of all the line tests.

    /// How many symmetries leave this board as it is, or `None` if another image represents its class.
    #[inline]
    pub fn stabiliser(&self, code: BoardCode, ties: TieMask) -> Option<u64> {
        if ties.is_refused() {
            return None;
        }
        if self.is_untied(code, ties) {
            return Some(1);
        }
        self.break_ties(code, ties)
    }

    /// Whether no other symmetry gives as low a row 0 as the identity, so that the board represents its class.
    #[inline(always)]
    pub fn is_untied(&self, code: BoardCode, ties: TieMask) -> bool {
        let row_0_code = self.line_code(code, Direction::Row, 0);
        let only_row_0_ties = ties == TieMask::only(ROW_0);
        let only_the_identity_ties = self.maps(Direction::Row).least_maps(row_0_code) == 1 << IDENTITY;
        // `&` and not `&&`, which would branch.
        only_row_0_ties & only_the_identity_ties
    }

    /// Compares the board with every image that has the same row 0.
    #[inline]
    fn break_ties(&self, code: BoardCode, ties: TieMask) -> Option<u64> {
        let mut equal_images = 0;
        for line in ties.lines() {
            let maps = self.maps(line.direction);
            let line_code = self.line_code(code, line.direction, line.index);
            for map in set_bits(maps.least_maps(line_code)) {
                let is_identity = line == ROW_0 && map == IDENTITY;
                let order =
                    if is_identity { Ordering::Equal } else { self.compare_image(code, line, &maps.maps()[map]) };
                match order {
                    Ordering::Less => return None,
                    Ordering::Equal => equal_images += 1,
                    Ordering::Greater => {}
                }
            }
        }
        debug_assert!(equal_images > 0, "row 0 ties with itself under the identity");
        Some(equal_images)
    }

    /// How the image whose row 0 comes from `first_line` compares with the board, from row 1 on.
    #[inline]
    fn compare_image(&self, code: BoardCode, first_line: Line, map: &LineMap) -> Ordering {
        let lines_onward = if map.takes_lines_backward() { self.size - 1 } else { 1 };
        let mut index = first_line.index;
        for row in 1..self.size {
            // The remainder, with no division or branch: below the size, the difference wraps and is large.
            index += lines_onward;
            index = index.min(index.wrapping_sub(self.size));

            let image_row = map.image(self.line_code(code, first_line.direction, index));
            let board_row = self.line_code(code, Direction::Row, row);
            if image_row != board_row {
                return image_row.cmp(&board_row);
            }
        }
        Ordering::Equal
    }

    #[inline(always)]
    fn maps(&self, direction: Direction) -> &LineMaps {
        &self.maps_by_direction[direction as usize]
    }
}
