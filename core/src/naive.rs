//! The definition of the game, written out as plainly as we can.
//!
//! Everything faster is tested against this, so it shares no logic and no table with anything else.

use crate::{Board, Rule};

const STEPS: [(isize, isize); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// The lengths of the cycles of `board` under `rule`, ascending.
pub fn cycles(board: &Board, rule: Rule) -> Vec<u64> {
    let n = board.size() as isize;
    let cells = board.size() * board.size();
    let arrows: Vec<_> = board.cells().map(|symbol| STEPS[usize::from(symbol.number())]).collect();
    let along = |coin: usize, (down, right): (isize, isize)| {
        let (row, column) = (coin as isize / n, coin as isize % n);
        ((row + down).rem_euclid(n) * n + (column + right).rem_euclid(n)) as usize
    };
    let next = |state: usize| {
        let (a, b) = (state / cells, state % cells);
        let new_a = along(a, arrows[b]);
        let new_b = along(b, arrows[if rule == Rule::Sequential { new_a } else { a }]);
        new_a * cells + new_b
    };

    let mut visited_at = vec![None; cells * cells];
    let mut clock = 0;
    let mut lengths = Vec::new();
    for start in 0..cells * cells {
        let began = clock;
        let mut state = start;
        while visited_at[state].is_none() {
            visited_at[state] = Some(clock);
            clock += 1;
            state = next(state);
        }
        // Meeting an earlier walk ends a tail. Meeting this one closes a cycle.
        lengths.extend(visited_at[state].filter(|&time| time >= began).map(|time| clock - time));
    }
    lengths.sort_unstable();
    lengths
}

/// Whether one cycle passes through all n⁴ states.
pub fn is_perfect(board: &Board, rule: Rule) -> bool {
    cycles(board, rule) == [(board.size() as u64).pow(4)]
}
