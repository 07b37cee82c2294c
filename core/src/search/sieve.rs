//! Rejects a prefix that already holds a half-step cycle of length 4, by a few operations on bit planes.
//!
//! Say that a board *shows* (d, e) if B[x] = −e and B[x + d] = e for some cell x. It has such a cycle exactly when it
//! shows both (d, e) and (e, −d), for some arrows d and e. Nearly every large board does.

use crate::order::{Limbs, MAX_LIMB_DIGITS};
use crate::{Space, Symbol};

/// Consecutive cells of the prefix that are also consecutive on the board.
struct Span {
    digit: usize,
    cell: usize,
    mask: u128,
}

pub(crate) struct Sieve<'a> {
    space: &'a Space,
    size: usize,
    /// For each value of a limb, the three bit planes of its symbols' numbers.
    limb_planes: Vec<[u16; 3]>,
    spans: Vec<Span>,
    fixed_planes: [u128; 3],
    decided: u128,
    first_column: u128,
    whole_board: u128,
    pairs: Vec<(Symbol, Symbol)>,
}

fn ones(count: usize) -> u128 {
    (1 << count) - 1
}

impl<'a> Sieve<'a> {
    pub fn new(space: &'a Space) -> Self {
        let definition = space.definition();
        let size = definition.size;
        let planes_of = |digits: &[u8; MAX_LIMB_DIGITS]| {
            let numbers = digits.map(|digit| u16::from(space.symbols[usize::from(digit)].number()));
            [0, 1, 2].map(|bit| numbers.iter().rfold(0, |plane, number| plane << 1 | number >> bit & 1))
        };
        let (mut spans, mut digit) = (Vec::new(), 0);
        for cells in space.free[..space.depth()].chunk_by(|cell, next| cell + 1 == *next) {
            spans.push(Span { digit, cell: cells[0], mask: ones(cells.len()) });
            digit += cells.len();
        }
        let fixed_where = |holds: &dyn Fn(Symbol) -> bool| {
            space.fixed.iter().rfold(0, |plane, cell| plane << 1 | u128::from(cell.is_some_and(holds)))
        };
        let opposed = Symbol::ALL.into_iter().filter(|&d| definition.can_hold(d) && definition.can_hold(d.reversed()));
        let opposed: Vec<_> = opposed.filter(|_| size > 1).collect();
        // (d, e), (e, −d), (−d, −e) and (−e, d) all make the same test.
        let pairs = opposed
            .iter()
            .flat_map(|&d| opposed.iter().map(move |&e| (d, e)))
            .filter(|&(d, e)| (d, e) <= (e, d.reversed()).min((d.reversed(), e.reversed())).min((e.reversed(), d)));
        Self {
            space,
            size,
            limb_planes: space.limb_digits.iter().map(planes_of).collect(),
            fixed_planes: [0, 1, 2].map(|bit| fixed_where(&|symbol| symbol.number() >> bit & 1 == 1)),
            decided: spans.iter().fold(fixed_where(&|_| true), |plane, span| plane | span.mask << span.cell),
            spans,
            first_column: (0..size).map(|row| 1 << (row * size)).sum(),
            whole_board: ones(size * size),
            pairs: pairs.collect(),
        }
    }

    /// Whether no board with this prefix can be perfect.
    #[inline]
    pub fn rejects(&self, prefix: &Limbs) -> bool {
        let mut by_digit = [0_u128; 3];
        for (&limb, &width) in prefix.iter().zip(self.space.order.widths()).rev() {
            for (plane, &bits) in by_digit.iter_mut().zip(&self.limb_planes[usize::from(limb)]) {
                *plane = *plane << (width & 15) | u128::from(bits & ((1 << width) - 1));
            }
        }
        let mut planes = self.fixed_planes;
        for span in &self.spans {
            for (plane, bits) in planes.iter_mut().zip(by_digit) {
                *plane |= (bits >> span.digit & span.mask) << span.cell;
            }
        }
        let holding = |symbol: Symbol| {
            let matching = |bit: usize| if symbol.number() >> bit & 1 == 1 { planes[bit] } else { !planes[bit] };
            self.decided & matching(0) & matching(1) & matching(2)
        };
        let shows = |d: Symbol, e: Symbol| self.moved(holding(e.reversed()), d) & holding(e) != 0;
        self.pairs.iter().any(|&(d, e)| shows(d, e) && shows(e, d.reversed()))
    }

    /// Moves every cell of `plane` along an arrow, around the torus.
    #[inline]
    fn moved(&self, plane: u128, arrow: Symbol) -> u128 {
        let (down, right) = arrow.step();
        let (size, last) = (self.size, self.size - 1);
        let plane = match right {
            1 => (plane << 1 & !self.first_column) | (plane >> last & self.first_column),
            -1 => (plane & !self.first_column) >> 1 | (plane & self.first_column) << last,
            _ => plane,
        } & self.whole_board;
        self.whole_board
            & match down {
                1 => plane << size | plane >> (size * last),
                -1 => plane >> size | plane << (size * last),
                _ => plane,
            }
    }
}
