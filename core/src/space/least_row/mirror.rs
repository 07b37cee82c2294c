//! The symmetries that row 0 has of its own, and how the outer cells settle one of them early.
//!
//! If just one map besides the identity leaves row 0 as it is, that map is the row's *mirror*. The boards with that row
//! then come in pairs, each the other's *mirror image*, and only the earlier of a pair can be a representative. Often
//! the first few cells of the mirror image come from outer cells alone. Then the outer cells tell which is earlier, and
//! half of the search is saved.
//!
//! For example, a half turn that also reverses every arrow renames no digit, so it is the mirror of the row `01210`.
//! It fills row 1 with row 4, read backward. Here row 1 begins `23`, and that of the mirror image `20`. So no board
//! with these outer cells is a representative:
//!
//! ```text
//! 0 1 2 1 0        0 1 2 1 0
//! 2 3 . . .        2 0 1 . .
//! 1 1 . . .        3 3 0 . .
//! . . 0 3 3        . . . 1 1
//! . . 1 0 2        . . . 3 2
//! ```

use super::line_maps::LineMap;

/// A mirror is *sharp* if the cells that it compares have at least this many fillings, so that they are seldom equal.
/// Stored runs depend on the value.
const FEWEST_FILLINGS_COMPARED: u64 = 16;

/// The symmetries of one row.
#[derive(Clone, Copy, Debug)]
pub(super) struct RowSymmetries {
    /// How many maps of the rows leave it as it is.
    pub count: u64,
    pub mirror: Option<Mirror>,
}

/// A sharp mirror.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mirror {
    /// Its index among the maps of the rows.
    pub map: usize,
    /// How many of the first cells of the mirror image the outer cells decide. Those of row 0 are among them.
    pub compared_cells: usize,
    /// A board's number, divided by this, is just those cells.
    pub divisor: u64,
}

/// For each map of the rows, what it would be as a mirror. `outer_cells` are in the order in which they are decided.
pub(super) fn sharp_mirrors(
    row_maps: &[LineMap],
    outer_cells: &[usize],
    size: usize,
    base: u64,
) -> Vec<Option<Mirror>> {
    let mut mirrors = Vec::new();
    for (index, map) in row_maps.iter().enumerate() {
        let comes_from_outer = |cell: &&usize| outer_cells.contains(&map.source_of(**cell));
        let compared_cells = outer_cells.iter().take_while(comes_from_outer).count();
        let fillings = base.pow(compared_cells.saturating_sub(size) as u32);
        let is_sharp = fillings >= FEWEST_FILLINGS_COMPARED;
        mirrors.push(is_sharp.then(|| {
            let divisor = base.pow((size * size - compared_cells) as u32);
            Mirror { map: index, compared_cells, divisor }
        }));
    }
    mirrors
}

impl RowSymmetries {
    /// Those of the row with this code. The identity is the first of `row_maps`.
    pub fn new(line_code: usize, row_maps: &[LineMap], sharp_mirrors: &[Option<Mirror>]) -> Self {
        let mut count = 1;
        let mut mirror = None;
        for (map, &sharp_mirror) in row_maps.iter().zip(sharp_mirrors).skip(1) {
            if map.image(line_code) == line_code {
                count += 1;
                mirror = if count == 2 { sharp_mirror } else { None };
            }
        }
        Self { count, mirror }
    }
}
