//! The game that the torus and the animation show.

use std::collections::HashSet;

use coinperm_core::{Board, Game, Rule};

/// The cell of each coin, counted row by row from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub first: usize,
    pub second: usize,
}

/// The states of the game from opposite corners, up to and including the earliest that repeats.
pub fn trajectory(board: &Board, rule: Rule) -> Vec<State> {
    let game = Game::new(board, rule);
    let last_cell = board.size() * board.size() - 1;
    let mut state = State { first: 0, second: last_cell };
    let mut states = vec![state];
    let mut seen = HashSet::new();
    while seen.insert(state) {
        let (first, second) = game.step((state.first, state.second));
        state = State { first, second };
        states.push(state);
    }
    states
}
