//! The game that the torus and the animation show.

use std::collections::HashSet;

use coinperm_core::{Board, Game, Rule};

/// The cell of each coin, counted row by row from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub first: usize,
    pub second: usize,
}

impl State {
    /// The first coin at the top left of a board of this size, and the second at the bottom right.
    pub fn opposite_corners(size: usize) -> Self {
        Self { first: 0, second: size * size - 1 }
    }
}

/// The states of the game from `start`, up to and including the earliest that repeats.
pub fn trajectory(board: &Board, rule: Rule, start: State) -> Vec<State> {
    let game = Game::new(board, rule);
    let mut state = start;
    let mut states = vec![state];
    let mut seen = HashSet::new();
    while seen.insert(state) {
        let (first, second) = game.step((state.first, state.second));
        state = State { first, second };
        states.push(state);
    }
    states
}
