//! The order of the rows under numbering 2. Stored runs depend on it, so it may not change.
//!
//! Any order would give the right totals. This one was the fastest of those that we measured.

use std::cmp::Reverse;

use super::mirror::RowSymmetries;
use crate::game::Symbol;

/// What a row is ranked by. The fields count in their order, and the least key comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RankKey {
    /// Symmetries that the outer cells do not settle multiply the work, so their rows should seldom be row 0.
    unsettled_symmetries: u64,
    /// An arrow that is followed by its reverse is half of a short cycle. In row 0, it lets the search for perfect
    /// boards drop a side's filling as soon as that shows the other half.
    reversed_arrows: Reverse<u32>,
    /// A row with a sharp mirror has only half as many images, so half as many lines tie with it. Of those images, the
    /// one whose mirror compares the most cells comes first.
    cells_compared: Reverse<usize>,
}

impl RankKey {
    /// Takes the symbol of each digit.
    pub fn new(line_code: usize, symmetries: RowSymmetries, symbols: &[Symbol], size: usize) -> Self {
        let base = symbols.len();
        let arrow_at = |place: usize| symbols[line_code / base.pow((place % size) as u32) % base];
        let mut reversed_arrows: u8 = 0;
        for place in 0..size {
            if arrow_at(place + 1) == arrow_at(place).reversed() {
                reversed_arrows |= 1 << arrow_at(place).number();
            }
        }
        Self {
            unsettled_symmetries: if symmetries.mirror.is_some() { 1 } else { symmetries.count },
            reversed_arrows: Reverse(reversed_arrows.count_ones()),
            cells_compared: Reverse(symmetries.mirror.map_or(0, |mirror| mirror.compared_cells)),
        }
    }
}
