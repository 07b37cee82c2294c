//! Rejects a prefix that already holds a half-step cycle of length 4, by a few operations on bit planes.
//!
//! In such a cycle the coins move by two arrows, d and e, and then each undoes its move. Write −e for the reverse of e.
//! Say that a board *shows* (d, e) if some cell holds −e, and the cell one move of d away from it holds e. A board has
//! such a cycle exactly when it shows both (d, e) and (e, −d), for some d and e: that is Theorem 8 of
//! `docs/mathematics.md`. For example, a row that holds `← →` shows (→, →), and a row that holds `→ ←` shows (→, ←). No
//! board with both is perfect. Nearly every large board has some such pair, so most long prefixes end here. They are
//! then still *limbs*, of a few digits each (see `space/order.rs`), and are never decoded.
//!
//! A *plane* is a set of cells: bit i is cell i, row by row. To test (d, e) on the whole board at once, take the plane
//! of the cells that hold −e, move it along d, and intersect it with the plane of the cells that hold e.

use crate::game::Symbol;
use crate::space::{Layout, Limbs, MAX_LIMB_DIGITS, ShardOrder};

/// The bits in the number of a symbol.
const SYMBOL_BITS: usize = 3;

type Plane = u128;

/// Some cells' symbols, as one plane for each bit of a symbol's number.
type SymbolPlanes = [Plane; SYMBOL_BITS];

/// Consecutive digits of the prefix whose cells are consecutive too, so that one shift puts them all in place.
struct Segment {
    first_digit: usize,
    first_cell: usize,
    /// A one for each of its digits.
    mask: Plane,
}

pub(super) struct Sieve<'a> {
    order: &'a ShardOrder,
    size: usize,
    /// By the value of a limb, the symbols of its digits, as short planes.
    limb_planes: Vec<[u16; SYMBOL_BITS]>,
    segments: Vec<Segment>,
    template_planes: SymbolPlanes,
    /// The cells of the template and of the prefix.
    decided: Plane,
    first_column: Plane,
    whole_board: Plane,
    /// The (d, e) that are worth testing.
    arrow_pairs: Vec<(Symbol, Symbol)>,
}

impl<'a> Sieve<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let size = layout.size();
        let segments = segments(&layout.free_cells()[..layout.depth()]);
        let mut decided = 0;
        for segment in &segments {
            decided |= segment.mask << segment.first_cell;
        }

        let mut template_planes = SymbolPlanes::default();
        for (cell, &fixed) in layout.fixed().iter().enumerate() {
            let Some(symbol) = fixed else { continue };
            decided |= 1 << cell;
            for (bit, plane) in template_planes.iter_mut().enumerate() {
                *plane |= Plane::from(has_bit(symbol, bit)) << cell;
            }
        }

        let digit_table = layout.order().digit_table();
        Self {
            order: layout.order(),
            size,
            limb_planes: digit_table.iter().map(|digits| planes_of_limb(digits, layout.symbols())).collect(),
            segments,
            template_planes,
            decided,
            first_column: (0..size).map(|row| 1 << (row * size)).sum(),
            whole_board: ones(size * size),
            arrow_pairs: arrow_pairs(layout),
        }
    }

    /// Whether no board with this prefix can be perfect.
    #[inline]
    pub fn rejects(&self, prefix: &Limbs) -> bool {
        let planes = self.planes_of(prefix);
        for &(d, e) in &self.arrow_pairs {
            if self.shows(&planes, d, e) && self.shows(&planes, e, d.reversed()) {
                return true;
            }
        }
        false
    }

    /// The symbols of the decided cells.
    #[inline(always)]
    fn planes_of(&self, prefix: &Limbs) -> SymbolPlanes {
        // First with bit i as digit i of the prefix.
        let mut digit_planes = SymbolPlanes::default();
        for (&limb, &width) in prefix.iter().zip(self.order.widths()).rev() {
            let limb_mask = (1 << width) - 1;
            for (plane, &bits) in digit_planes.iter_mut().zip(&self.limb_planes[usize::from(limb)]) {
                // The remainder changes nothing, but a shift that is known to be short takes fewer instructions.
                *plane = (*plane << (width % 16)) | Plane::from(bits & limb_mask);
            }
        }

        let mut planes = self.template_planes;
        for segment in &self.segments {
            for (plane, digit_plane) in planes.iter_mut().zip(digit_planes) {
                let bits = (digit_plane >> segment.first_digit) & segment.mask;
                *plane |= bits << segment.first_cell;
            }
        }
        planes
    }

    #[inline(always)]
    fn shows(&self, planes: &SymbolPlanes, d: Symbol, e: Symbol) -> bool {
        let reached = self.moved(self.cells_holding(planes, e.reversed()), d);
        reached & self.cells_holding(planes, e) != 0
    }

    #[inline(always)]
    fn cells_holding(&self, planes: &SymbolPlanes, symbol: Symbol) -> Plane {
        let mut cells = self.decided;
        for (bit, &plane) in planes.iter().enumerate() {
            cells &= if has_bit(symbol, bit) { plane } else { !plane };
        }
        cells
    }

    /// Moves every cell of `plane` along an arrow, around the torus.
    #[inline]
    fn moved(&self, plane: Plane, arrow: Symbol) -> Plane {
        let (down, right) = arrow.step();
        let last = self.size - 1;
        let first_column = self.first_column;

        // In each case, the first term is the cells that stay within the edge, and the second those that wrap.
        let moved_sideways = match right {
            1 => ((plane << 1) & !first_column) | ((plane >> last) & first_column),
            -1 => ((plane & !first_column) >> 1) | ((plane & first_column) << last),
            _ => plane,
        };
        let plane = moved_sideways & self.whole_board;
        let moved_vertically = match down {
            1 => (plane << self.size) | (plane >> (self.size * last)),
            -1 => (plane >> self.size) | (plane << (self.size * last)),
            _ => plane,
        };
        moved_vertically & self.whole_board
    }
}

fn ones(count: usize) -> Plane {
    (1 << count) - 1
}

#[inline(always)]
fn has_bit(symbol: Symbol, bit: usize) -> bool {
    (symbol.number() >> bit) & 1 == 1
}

fn planes_of_limb(digits: &[u8; MAX_LIMB_DIGITS], symbols: &[Symbol]) -> [u16; SYMBOL_BITS] {
    let mut planes = [0; SYMBOL_BITS];
    for (place, &digit) in digits.iter().enumerate() {
        let symbol = symbols[usize::from(digit)];
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane |= u16::from(has_bit(symbol, bit)) << place;
        }
    }
    planes
}

fn segments(prefix_cells: &[usize]) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut first_digit = 0;
    for cells in prefix_cells.chunk_by(|&cell, &next| cell + 1 == next) {
        segments.push(Segment { first_digit, first_cell: cells[0], mask: ones(cells.len()) });
        first_digit += cells.len();
    }
    segments
}

fn arrow_pairs(layout: &Layout) -> Vec<(Symbol, Symbol)> {
    // On one cell, the short cycle is the whole game.
    if layout.size() == 1 {
        return Vec::new();
    }
    let definition = layout.definition();
    let can_be_undone = |&arrow: &Symbol| definition.can_hold(arrow) && definition.can_hold(arrow.reversed());
    let arrows: Vec<Symbol> = Symbol::ALL.into_iter().filter(can_be_undone).collect();

    let mut pairs = Vec::new();
    for &d in &arrows {
        for &e in &arrows {
            // The same cycle from each of its other three points. Only the least of the four is tested.
            let same_cycle = [(e, d.reversed()), (d.reversed(), e.reversed()), (e.reversed(), d)];
            if same_cycle.iter().all(|&other| (d, e) <= other) {
                pairs.push((d, e));
            }
        }
    }
    pairs
}
