//! The order of the cells under numbering 2, which stored runs depend on.
//!
//! The last cells form two *sides*, which lie as far apart as the torus allows. The *block* is the very last few, and
//! the *far side* comes just before it. Every earlier cell is an *outer* cell. Once those are decided, only a few paths
//! of the coins lead from one side to the other, and the searches need to keep no others.
//!
//! At 5×5 on `0123`, these are the heights of the last ten cells. The block has 0 to 3, and the far side 4 to 9:
//!
//! ```text
//! . . . . .
//! . . 6 4 5
//! . . 9 7 8
//! 3 1 . . .
//! 2 0 . . .
//! ```

use std::cmp::Reverse;

/// How many of the last free cells form each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cut {
    pub block_cells: usize,
    /// The most that a search may take. The later ones are the farther from the block.
    pub far_cells: usize,
}

/// The free cells in the order in which they are decided, and where that order is cut.
pub(super) struct CutOrder {
    pub free_cells: Vec<usize>,
    pub cut: Cut,
}

/// How many of the farthest cells decide where the block of a template goes.
const CELLS_THAT_PLACE_THE_BLOCK: usize = 3;

/// The order for a board with every cell free, and with symmetry. The size must be at least 3.
///
/// Row 0 comes first, since every line is tested against it. The block is in the bottom left corner, and the far side
/// keeps out of that corner's rows and two columns, so that the last cells of the two share no line.
pub(super) fn order_under_symmetry(size: usize, block_cells: usize) -> CutOrder {
    // A small board must leave room for the far side. At 3×3 the block has only one row.
    let first_block_row = (size - 2).max(2);
    let block_cells = match size {
        3 => 2,
        4 => block_cells.min(4),
        _ => block_cells,
    };
    let block_rows: Vec<usize> = (first_block_row * size..size * size).collect();
    let block = block_around(size, (size - 2) * size, &block_rows, block_cells);

    let mut far_side: Vec<usize> = (size..first_block_row * size).filter(|cell| cell % size >= 2).collect();
    // A block of more than four cells reaches into a third column, whose cells must then come first, for a search to
    // leave out of the far side.
    let avoids_columns = |cell: usize| block.iter().all(|&other| other % size != cell % size);
    far_side.sort_by_key(|&cell| (avoids_columns(cell), distance_from_all(size, cell, &block)));

    let is_outer = |cell: &usize| !block.contains(cell) && !far_side.contains(cell);
    let outer: Vec<usize> = (0..size * size).filter(is_outer).collect();
    let cut = Cut { block_cells, far_cells: far_side.len() };
    CutOrder { free_cells: [outer, far_side, block].concat(), cut }
}

/// The order for these free cells, without symmetry. The block goes where it is most compact, and then where the last
/// few others are farthest from it. All the others go nearest first.
pub(super) fn order_of_free_cells(size: usize, free_cells: &[usize], block_cells: usize) -> CutOrder {
    let block_cells = block_cells.min(free_cells.len());
    let mut best_order = Vec::new();
    let mut best_score = None;
    for corner in 0..size * size {
        let block = block_around(size, corner, free_cells, block_cells);
        let distance_from_block = |cell: &usize| distance_from_all(size, *cell, &block);
        let mut others: Vec<usize> = free_cells.iter().copied().filter(|cell| !block.contains(cell)).collect();
        others.sort_by_cached_key(distance_from_block);

        let spread: usize = block.iter().map(distance_from_block).sum();
        let distance: usize = others.iter().rev().take(CELLS_THAT_PLACE_THE_BLOCK).map(distance_from_block).sum();
        let score = Some((Reverse(spread), distance));
        if score > best_score {
            best_score = score;
            best_order = [others, block].concat();
        }
    }
    let cut = Cut { block_cells, far_cells: free_cells.len() - block_cells };
    CutOrder { free_cells: best_order, cut }
}

/// The `count` of `cells` that are nearest to the bottom right corner of the cell `corner`, nearest first. Among equals
/// it keeps to few rows, and then to few columns.
fn block_around(size: usize, corner: usize, cells: &[usize], count: usize) -> Vec<usize> {
    let mut block = cells.to_vec();
    block.sort_by_cached_key(|&cell| {
        // In half cells, a corner lies on whole numbers too.
        let down = gap_around(2 * size, 2 * (cell / size), 2 * (corner / size) + 1);
        let across = gap_around(2 * size, 2 * (cell % size), 2 * (corner % size) + 1);
        (down * down + across * across, down, cell % size)
    });
    block.truncate(count);
    block
}

/// The sum of the squared distances from `cell` to each of `others`. A step down counts a little more than one across.
fn distance_from_all(size: usize, cell: usize, others: &[usize]) -> usize {
    let mut sum = 0;
    for &other in others {
        let down = gap_around(size, cell / size, other / size);
        let across = gap_around(size, cell % size, other % size);
        sum += 11 * down * down + 10 * across * across;
    }
    sum
}

/// The shorter way from one place to another, around a circle of this length.
fn gap_around(length: usize, from: usize, to: usize) -> usize {
    let gap = from.abs_diff(to);
    gap.min(length - gap)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_heights_are_as_drawn() {
        let order = order_under_symmetry(5, 4);
        assert_eq!(order.cut, Cut { block_cells: 4, far_cells: 6 });
        let mut labels = vec![".".to_owned(); 25];
        for (height, &cell) in order.free_cells.iter().rev().take(10).enumerate() {
            labels[cell] = height.to_string();
        }
        let rows: Vec<String> = labels.chunks(5).map(|row| format!("//! {}\n", row.join(" "))).collect();
        assert!(include_str!("cut.rs").contains(&rows.concat()), "the comment should show:\n{}", rows.concat());
    }
}
