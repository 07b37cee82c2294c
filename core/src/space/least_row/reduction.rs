//! Whether a board represents its class, and what it weighs.

use std::cmp::Ordering;

use super::line_maps::{LineMap, rank_codes};
use super::line_test::{Direction, ROW_0, TieMask};
use super::lines::Lines;
use super::mirror::{RowSymmetries, sharp_mirrors};
use super::rank_key::RankKey;
use super::sharing::Leaders;
use super::view::View;
use crate::bits::set_bits;
use crate::game::{Symbol, Turn};
use crate::space::board_code::BoardCode;
use crate::space::definition::Definition;

/// The index of the identity among the maps of the rows.
const IDENTITY: usize = 0;

/// What the histograms do about a class of which several images pass the line tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::space) enum Ties {
    /// Only the representative counts.
    Broken,
    /// They share its weight. A mirror is settled by this many of the first cells.
    Shared { outer_cells: usize },
}

/// What a board that passes the line tests weighs in the histograms, unless it is perfect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Share {
    /// This many boards, whatever its other cells hold.
    Weight(u64),
    /// Its whole class if it is the representative, and otherwise nothing.
    IfRepresentative,
}

/// The tables of the reduction, for one size, rule, set of symbols and order of the cells.
#[derive(Debug)]
pub(crate) struct LeastRow {
    lines: Lines,
    ties: Ties,
    /// By the code of a row.
    row_symmetries: Vec<RowSymmetries>,
    group_order: u64,
}

impl LeastRow {
    /// Needs a space of at most 2⁶⁴ boards, so that all the rows fit one word. `cells` are as `view` shows them, in the
    /// order in which they are decided.
    pub(in crate::space) fn new(definition: &Definition, view: View, cells: &[usize], ties: Ties) -> Self {
        let size = definition.size;
        let symbols: Vec<Symbol> = definition.symbols.iter().map(|symbol| view.symbol(symbol)).collect();
        let base = symbols.len() as u64;
        let line_codes = symbols.len().pow(size as u32);

        let mut row_maps = Vec::new();
        let mut column_maps = Vec::new();
        for turn in Turn::all(definition.rule, view.symbols(definition.symbols)) {
            let maps = if turn.transposes() { &mut column_maps } else { &mut row_maps };
            for shift_left in 0..size {
                maps.push(LineMap::new(turn, shift_left, size, &symbols));
            }
        }
        let group_order = ((row_maps.len() + column_maps.len()) * size) as u64;

        let mirrors = match ties {
            Ties::Broken => vec![None; row_maps.len()],
            Ties::Shared { outer_cells } => sharp_mirrors(&row_maps, &cells[..outer_cells], size, base),
        };
        let symmetries_of = |line_code| RowSymmetries::new(line_code, &row_maps, &mirrors);
        let row_symmetries: Vec<RowSymmetries> = (0..line_codes).map(symmetries_of).collect();
        let ranks = match ties {
            Ties::Broken => rank_codes(line_codes, |line_code| row_symmetries[line_code].count),
            Ties::Shared { .. } => {
                rank_codes(line_codes, |line_code| RankKey::new(line_code, row_symmetries[line_code], &symbols, size))
            }
        };
        let lines = Lines::new(base, view, cells, ranks, [row_maps, column_maps]);
        Self { lines, ties, row_symmetries, group_order }
    }

    #[inline(always)]
    pub fn lines(&self) -> &Lines {
        &self.lines
    }

    /// The number of symmetries: each line map, with each line as row 0.
    pub fn group_order(&self) -> u64 {
        self.group_order
    }

    // The symmetries of row 0. Each of these needs the outer cells decided.

    /// How many cells are decided by then, or `None` if no mirror is settled early.
    pub fn outer_cells(&self) -> Option<usize> {
        match self.ties {
            Ties::Broken => None,
            Ties::Shared { outer_cells } => Some(outer_cells),
        }
    }

    /// How many symmetries of row 0 give an image that may yet be the representative. The identity is one of them.
    /// Gives 0 if the mirror image is earlier, whatever the other cells hold.
    #[inline]
    pub fn open_symmetries(&self, code: BoardCode) -> u64 {
        let symmetries = self.row_symmetries[self.lines.line_code(code, Direction::Row, 0)];
        let Some(mirror) = symmetries.mirror else {
            return symmetries.count;
        };
        let map = &self.lines.maps(Direction::Row).maps()[mirror.map];
        let image_start = self.lines.image_number(code, ROW_0, map) / mirror.divisor;
        let board_start = self.lines.board_number(code) / mirror.divisor;
        match image_start.cmp(&board_start) {
            Ordering::Less => 0,
            Ordering::Equal => 2,
            Ordering::Greater => 1,
        }
    }

    /// Whether no symmetry but the identity can give as early an image, so that the board represents its class.
    #[inline(always)]
    pub fn has_no_rival(ties: TieMask, open_symmetries: u64) -> bool {
        // `&` and not `&&`, which would branch.
        (ties == TieMask::only(ROW_0)) & (open_symmetries == 1)
    }

    /// The share of any board that has the row 0 of `code`, these results of all its line tests, and this many
    /// [open symmetries](Self::open_symmetries).
    #[inline]
    pub fn share(&self, code: BoardCode, ties: TieMask, open_symmetries: u64) -> Share {
        if ties.is_refused() || open_symmetries == 0 {
            return Share::Weight(0);
        }
        if Self::has_no_rival(ties, open_symmetries) {
            return Share::Weight(self.group_order);
        }
        if self.ties == Ties::Broken {
            return Share::IfRepresentative;
        }

        // Every image of a class must be weighed by the same rule, so this choice leaves the mirror out of account.
        let leaders = Leaders::among(ties, self.lines.size());
        let symmetries = self.row_symmetries[self.lines.line_code(code, Direction::Row, 0)].count;
        if !self.group_order.is_multiple_of(leaders.count * symmetries) {
            return Share::IfRepresentative;
        }
        if !leaders.include_row_0 {
            return Share::Weight(0);
        }
        Share::Weight(self.group_order / (leaders.count * open_symmetries))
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
        let ties_left = match self.ties {
            Ties::Broken => ties,
            Ties::Shared { .. } => self.ties_left_by_neighbours(code),
        };
        if ties_left.is_refused() { None } else { self.break_ties(code, ties_left) }
    }

    /// Whether this board of `SIZE` rows represents its class, under numbering 2. It has this many
    /// [open symmetries](Self::open_symmetries), and at least one. The neighbours nearly always tell.
    #[inline(always)]
    pub fn represents_class_of_size<const SIZE: usize>(&self, code: BoardCode, open_symmetries: u64) -> bool {
        debug_assert!(self.lines.size() == SIZE && self.ties != Ties::Broken && open_symmetries > 0);
        let mut row_0_key = 0;
        let mut least_other_key = u32::MAX;
        self.lines.for_each_line_key(
            SIZE,
            code,
            #[inline(always)]
            |line, key| {
                if line == ROW_0 { row_0_key = key } else { least_other_key = least_other_key.min(key) }
            },
        );
        if row_0_key == least_other_key || open_symmetries > 1 {
            return self.stabiliser(code, self.lines.test_all_lines(code)).is_some();
        }
        row_0_key < least_other_key
    }

    /// The line tests again, with keys in place of ranks.
    fn ties_left_by_neighbours(&self, code: BoardCode) -> TieMask {
        let mut row_0_key = 0;
        let mut ties = TieMask::default();
        self.lines.for_each_line_key(self.lines.size(), code, |line, key| {
            if line == ROW_0 {
                row_0_key = key;
            }
            ties |= TieMask::of_comparison(line, key.cmp(&row_0_key));
        });
        ties
    }

    /// Whether no other symmetry gives as low a row 0 as the identity, so that the board represents its class.
    #[inline(always)]
    pub fn is_untied(&self, code: BoardCode, ties: TieMask) -> bool {
        let row_0_code = self.lines.line_code(code, Direction::Row, 0);
        let only_row_0_ties = ties == TieMask::only(ROW_0);
        let only_the_identity_ties = self.lines.maps(Direction::Row).least_maps(row_0_code) == 1 << IDENTITY;
        // `&` and not `&&`, which would branch.
        only_row_0_ties & only_the_identity_ties
    }

    /// Compares the board with every image that has the same row 0.
    #[inline]
    fn break_ties(&self, code: BoardCode, ties: TieMask) -> Option<u64> {
        let board_number = self.lines.board_number(code);
        let mut equal_images = 1;
        let mut has_earlier_image = false;
        for line in ties.lines() {
            let maps = self.lines.maps(line.direction);
            let identity = u64::from(line == ROW_0) << IDENTITY;
            let least_maps = maps.least_maps(self.lines.line_code(code, line.direction, line.index));
            for map in set_bits(least_maps & !identity) {
                let image_number = self.lines.image_number(code, line, &maps.maps()[map]);
                // No early return, which would be mispredicted.
                has_earlier_image |= image_number < board_number;
                equal_images += u64::from(image_number == board_number);
            }
        }
        if has_earlier_image { None } else { Some(equal_images) }
    }
}
