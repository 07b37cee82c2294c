//! The codes of a board's lines, and the tests of those against row 0.

use super::line_maps::{LineMap, LineMaps};
use super::line_test::{Direction, Line, LineTest, TieMask};
use super::view::View;
use crate::space::board_code::BoardCode;

/// In a [`BoardCode`], the first word holds the codes of the rows, and the second those of the columns. Line 0 is in
/// the lowest bits.
#[derive(Debug)]
pub(crate) struct Lines {
    size: usize,
    base: u64,
    bits_per_line: usize,
    view: View,
    /// The cells as that shows them, in the order in which they are decided. Row 0 comes first.
    cells: Vec<usize>,
    /// By the code of a line.
    ranks: Vec<u16>,
    /// By row, then by its code: what it adds to the board's number.
    row_values: Vec<Vec<u64>>,
    /// The maps of the rows, and then those of the columns if some symmetry swaps the two.
    maps_by_direction: Vec<LineMaps>,
}

/// By its code, what this row adds to the number of a board whose digits are read in the order of `cells`.
fn values_of_row(row: usize, cells: &[usize], size: usize, base: u64) -> Vec<u64> {
    // The table starts with the empty row. Each cell, from the left, extends every entry by a digit.
    let mut values = vec![0];
    for cell in row * size..(row + 1) * size {
        let height = cells.iter().rev().position(|&other| other == cell).expect("every cell is free");
        let place_value = base.pow(height as u32);
        values = values.iter().flat_map(|value| (0..base).map(move |digit| value + digit * place_value)).collect();
    }
    values
}

impl Lines {
    /// Takes the rank of each code, and the maps of the rows and of the columns.
    pub(super) fn new(base: u64, view: View, cells: &[usize], ranks: Vec<u16>, maps: [Vec<LineMap>; 2]) -> Self {
        let size = cells.len().isqrt();
        let bits_per_line = 64 / size;
        debug_assert!(ranks.len() <= 1 << bits_per_line, "every code fits its field");
        let directions = maps.into_iter().filter(|maps| !maps.is_empty());
        Self {
            size,
            base,
            bits_per_line,
            view,
            cells: cells.to_vec(),
            row_values: (0..size).map(|row| values_of_row(row, cells, size, base)).collect(),
            maps_by_direction: directions.map(|maps| LineMaps::new(maps, &ranks)).collect(),
            ranks,
        }
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    #[inline(always)]
    pub(super) fn maps(&self, direction: Direction) -> &LineMaps {
        &self.maps_by_direction[direction as usize]
    }

    // Codes.

    /// What `digit` in `cell` adds to the code of its row, and to that of its column.
    pub(in crate::space) fn increment(&self, cell: usize, digit: u64) -> BoardCode {
        let cell = self.view.cell(cell, self.size);
        let row = cell / self.size;
        let column = cell % self.size;
        let field = |line: usize, place: usize| {
            let place_value = self.base.pow((self.size - 1 - place) as u32);
            (digit * place_value) << (line * self.bits_per_line)
        };
        BoardCode::new([field(row, column), field(column, row)])
    }

    /// The board's *number*: its digits in the order in which they are decided, the first most significant.
    #[inline]
    pub(in crate::space) fn board_number(&self, code: BoardCode) -> u64 {
        let mut number = 0;
        for (row, values) in self.row_values.iter().enumerate() {
            number += values[self.line_code(code, Direction::Row, row)];
        }
        number
    }

    /// The number of the image whose row 0 comes from `first_line`.
    #[inline]
    pub(super) fn image_number(&self, code: BoardCode, first_line: Line, map: &LineMap) -> u64 {
        let lines_onward = if map.takes_lines_backward() { self.size - 1 } else { 1 };
        let mut index = first_line.index;
        let mut number = 0;
        for values in &self.row_values {
            number += values[map.image(self.line_code(code, first_line.direction, index))];
            // The remainder, with no division or branch: below the size, the difference wraps and is large.
            index += lines_onward;
            index = index.min(index.wrapping_sub(self.size));
        }
        number
    }

    #[inline(always)]
    pub(super) fn line_code(&self, code: BoardCode, direction: Direction, index: usize) -> usize {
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

    /// Whether some line that is tested holds both cells.
    pub fn tests_one_line(&self, cell: usize, other_cell: usize) -> bool {
        let cell = self.view.cell(cell, self.size);
        let other_cell = self.view.cell(other_cell, self.size);
        self.lines_through(cell).any(|line| self.lines_through(other_cell).any(|other| other == line))
    }

    /// The tests of the lines that `cell` completes.
    pub fn tests_completed_by(&self, cell: usize) -> Vec<LineTest<'_>> {
        let cell = self.view.cell(cell, self.size);
        let later_cells = self.cells.iter().rev().take_while(|&&other| other != cell);
        let open_lines: Vec<Line> = later_cells.flat_map(|&other| self.lines_through(other)).collect();
        let completed = self.lines_through(cell).filter(|line| !open_lines.contains(line));
        completed.map(|line| self.test_of(line)).collect()
    }

    /// Only the lines that some symmetry makes into rows.
    fn lines_through(&self, cell: usize) -> impl Iterator<Item = Line> + use<> {
        let row = Line { direction: Direction::Row, index: cell / self.size };
        let column = Line { direction: Direction::Column, index: cell % self.size };
        [row, column].into_iter().take(self.maps_by_direction.len())
    }

    #[inline(always)]
    pub(super) fn test_of(&self, line: Line) -> LineTest<'_> {
        LineTest::new(line, self.maps(line.direction).least_ranks(), self.bits_per_line)
    }

    /// The results of all the line tests on a complete board.
    #[inline]
    pub fn test_all_lines(&self, code: BoardCode) -> TieMask {
        let row_0_rank = self.row_0_rank(code);
        let mut ties = TieMask::default();
        for direction in [Direction::Row, Direction::Column].into_iter().take(self.maps_by_direction.len()) {
            for index in 0..self.size {
                ties |= self.test_of(Line { direction, index }).apply(code, row_0_rank);
            }
        }
        ties
    }

    /// Visits every line that is tested, and row 0 first. `size` is given so that it can be a constant.
    ///
    /// A line's *key* is its least rank, and then the sum of those of the lines on either side.
    #[inline(always)]
    pub(super) fn for_each_line_key(&self, size: usize, code: BoardCode, mut visit: impl FnMut(Line, u32)) {
        let bits_per_line = 64 / size;
        let mask = (1 << bits_per_line) - 1;
        for direction in [Direction::Row, Direction::Column] {
            let Some(maps) = self.maps_by_direction.get(direction as usize) else { break };
            let word = code.words()[direction as usize];
            let line_code = |index: usize| (word >> (index % size * bits_per_line)) as usize & mask;
            let rank_of = |index: usize| u32::from(maps.least_ranks()[line_code(index)]);
            for index in 0..size {
                let neighbours = rank_of(index + size - 1) + rank_of(index + 1);
                visit(Line { direction, index }, (rank_of(index) << 16) | neighbours);
            }
        }
    }
}
