//! The states of a game, split into cycles and the trees that lead into them.

use std::cmp::Reverse;

use coinperm_core::{Board, Game, Rule};

/// The state that follows each state. With the coins on cells `first` and `second`, it is `first × n² + second`.
pub fn successors(board: &Board, rule: Rule) -> Vec<usize> {
    let game = Game::new(board, rule);
    let cell_count = board.size() * board.size();
    let mut successors = Vec::with_capacity(cell_count * cell_count);
    for first in 0..cell_count {
        for second in 0..cell_count {
            let (next_first, next_second) = game.step((first, second));
            successors.push(next_first * cell_count + next_second);
        }
    }
    successors
}

/// Each state on a cycle is the root of a tree, which may be only itself. A state's parent is its successor.
pub struct Forest {
    /// The longest comes first, and each is in the order of play.
    cycles: Vec<Vec<usize>>,
    /// By state, those off the cycles that lead straight to it.
    children: Vec<Vec<usize>>,
}

impl Forest {
    pub fn of(board: &Board, rule: Rule) -> Self {
        let successors = successors(board, rule);
        let state_count = successors.len();
        let mut forest = Self { cycles: Vec::new(), children: vec![Vec::new(); state_count] };
        let is_on_cycle = forest.find_trees(&successors);
        forest.find_cycles(&successors, is_on_cycle);
        forest
    }

    pub fn state_count(&self) -> usize {
        self.children.len()
    }

    pub fn cycles(&self) -> &[Vec<usize>] {
        &self.cycles
    }

    pub fn children(&self, state: usize) -> &[usize] {
        &self.children[state]
    }

    /// Removes states that nothing leads to, again and again. Returns by state whether it is left, and so on a cycle.
    fn find_trees(&mut self, successors: &[usize]) -> Vec<bool> {
        let mut predecessors_left = vec![0; successors.len()];
        for &successor in successors {
            predecessors_left[successor] += 1;
        }
        let mut removable: Vec<usize> = (0..successors.len()).filter(|&state| predecessors_left[state] == 0).collect();
        while let Some(state) = removable.pop() {
            let parent = successors[state];
            self.children[parent].push(state);
            predecessors_left[parent] -= 1;
            if predecessors_left[parent] == 0 {
                removable.push(parent);
            }
        }
        predecessors_left.into_iter().map(|count| count > 0).collect()
    }

    /// `is_waiting` says by state whether it is on a cycle that is not found yet.
    fn find_cycles(&mut self, successors: &[usize], mut is_waiting: Vec<bool>) {
        for start in 0..successors.len() {
            let mut cycle = Vec::new();
            let mut state = start;
            while is_waiting[state] {
                is_waiting[state] = false;
                cycle.push(state);
                state = successors[state];
            }
            if !cycle.is_empty() {
                self.cycles.push(cycle);
            }
        }
        self.cycles.sort_by_key(|cycle| Reverse(cycle.len()));
    }
}

#[cfg(test)]
mod tests {
    use coinperm_core::{naive, notebook};

    use super::*;

    #[test]
    fn the_cycles_are_those_of_the_plain_walk() {
        for name in notebook::names() {
            let board = notebook::board(name).unwrap();
            for rule in [Rule::Sequential, Rule::Simultaneous] {
                let forest = Forest::of(&board, rule);
                let mut lengths: Vec<u64> = forest.cycles().iter().map(|cycle| cycle.len() as u64).collect();
                lengths.sort_unstable();
                assert_eq!(lengths, naive::cycles(&board, rule), "{name}, {rule}");
            }
        }
    }
}
