//! The definition of the game, written out as plainly as we can.
//!
//! Everything faster is tested against this, so it shares no logic and no table with anything else.

use super::board::Board;
use super::rule::Rule;

const STEPS: [(isize, isize); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// The lengths of the cycles of `board` under `rule`, ascending.
pub fn cycles(board: &Board, rule: Rule) -> Vec<u64> {
    let cells = board.size() * board.size();
    let arrows: Vec<usize> = board.cells().map(|symbol| usize::from(symbol.number())).collect();
    let neighbours: Vec<[usize; 8]> = (0..cells).map(|cell| neighbours_of(cell, board.size())).collect();

    let mut visited_at = vec![None; cells * cells];
    let mut clock = 0;
    let mut lengths = Vec::new();
    for first_start in 0..cells {
        for second_start in 0..cells {
            let began_at = clock;
            let mut first = first_start;
            let mut second = second_start;
            while visited_at[first * cells + second].is_none() {
                visited_at[first * cells + second] = Some(clock);
                clock += 1;

                let first_moved = neighbours[first][arrows[second]];
                let read_by_second = if rule == Rule::Sequential { first_moved } else { first };
                second = neighbours[second][arrows[read_by_second]];
                first = first_moved;
            }
            // Meeting an earlier walk ends a tail. Meeting this one closes a cycle.
            if let Some(time) = visited_at[first * cells + second]
                && time >= began_at
            {
                lengths.push(clock - time);
            }
        }
    }
    lengths.sort_unstable();
    lengths
}

/// Whether one cycle passes through all n⁴ states.
pub fn is_perfect(board: &Board, rule: Rule) -> bool {
    let states = (board.size() as u64).pow(4);
    cycles(board, rule) == [states]
}

/// Where each arrow takes a coin from `cell`. Cells are numbered row by row.
fn neighbours_of(cell: usize, size: usize) -> [usize; 8] {
    let n = size as isize;
    let row = cell as isize / n;
    let column = cell as isize % n;
    STEPS.map(|(down, right)| {
        let new_row = (row + down + n) % n;
        let new_column = (column + right + n) % n;
        (new_row * n + new_column) as usize
    })
}
