//! The game that the torus and the animation show.

use coinperm_core::{Board, Game, Rule};

/// The states of the game from opposite corners, up to and including the earliest that repeats.
pub fn trajectory(board: &Board, rule: Rule) -> Vec<(usize, usize)> {
    let (game, cells) = (Game::new(board, rule), board.size() * board.size());
    let (mut states, mut is_seen) = (vec![(0, cells - 1)], vec![false; cells * cells]);
    while let Some(&state) = states.last()
        && !std::mem::replace(&mut is_seen[state.0 * cells + state.1], true)
    {
        states.push(game.step(state));
    }
    states
}
