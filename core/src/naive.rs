//! The definition of the game, written out as plainly as we can.
//!
//! Everything faster is tested against this, so it shares no logic and no table with anything else.

use crate::{Board, Rule};

const STEPS: [(isize, isize); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// The lengths of the cycles of `board` under `rule`, ascending.
pub fn cycles(board: &Board, rule: Rule) -> Vec<u64> {
    let n = board.size() as isize;
    let cells = board.size() * board.size();
    let arrows: Vec<_> = board.cells().map(|symbol| usize::from(symbol.number())).collect();
    let along: Vec<_> = (0..n * n)
        .map(|cell| STEPS.map(|(down, right)| ((cell / n + down + n) % n * n + (cell + right + n) % n) as usize))
        .collect();
    let next = |(a, b): (usize, usize)| {
        let new_a = along[a][arrows[b]];
        let new_b = along[b][arrows[if rule == Rule::Sequential { new_a } else { a }]];
        (new_a, new_b)
    };

    let mut visited_at = vec![None; cells * cells];
    let mut clock = 0;
    let mut lengths = Vec::new();
    for (mut a, mut b) in (0..cells).flat_map(|a| (0..cells).map(move |b| (a, b))) {
        let began = clock;
        while visited_at[a * cells + b].is_none() {
            visited_at[a * cells + b] = Some(clock);
            clock += 1;
            (a, b) = next((a, b));
        }
        // Meeting an earlier walk ends a tail. Meeting this one closes a cycle.
        lengths.extend(visited_at[a * cells + b].filter(|&time| time >= began).map(|time| clock - time));
    }
    lengths.sort_unstable();
    lengths
}

/// Whether one cycle passes through all n⁴ states.
pub fn is_perfect(board: &Board, rule: Rule) -> bool {
    cycles(board, rule) == [(board.size() as u64).pow(4)]
}
