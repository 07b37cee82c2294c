//! Finds the cycles of a board by walking every state.

use std::collections::BTreeMap;

use bitvec::prelude::*;

use super::rule::Rule;
use super::spectrum::Spectrum;
use super::symbol::Symbol;

/// The cells of the first coin and of the second, numbered row by row.
type State = (usize, usize);

/// The arrows of a board, and a table of where each arrow leads from each cell.
#[derive(Clone, Debug)]
pub(crate) struct Walker {
    rule: Rule,
    arrows: Vec<Symbol>,
    /// By cell, then by symbol.
    moves: Vec<[u32; 8]>,
}

impl Walker {
    /// Takes the arrows of a square board, row by row.
    pub fn new(arrows: Vec<Symbol>, rule: Rule) -> Self {
        let size = arrows.len().isqrt();
        let moves_from = |cell| Symbol::ALL.map(|symbol| symbol.move_from(cell, size) as u32);
        let moves = (0..arrows.len()).map(moves_from).collect();
        Self { rule, arrows, moves }
    }

    /// Where the coin on `mover` goes when it reads the arrow on `other`.
    #[inline]
    pub fn slide(&self, mover: usize, other: usize) -> usize {
        // The remainder changes nothing, and saves a bounds check.
        let symbol = usize::from(self.arrows[other].number()) % 8;
        self.moves[mover][symbol] as usize
    }

    /// The state after both coins have moved.
    #[inline]
    pub fn next_state(&self, (first, second): State) -> State {
        let first_moved = self.slide(first, second);
        let read_by_second = match self.rule {
            Rule::Sequential => first_moved,
            Rule::Simultaneous => first,
        };
        (first_moved, self.slide(second, read_by_second))
    }

    /// Walks all n⁴ states, in n⁴ bits of memory.
    pub fn spectrum(&self) -> Spectrum {
        let cells = self.arrows.len();
        let mut cycles_by_length = BTreeMap::<u64, u64>::new();
        let mut unseen = bitvec![1; cells * cells];
        let mut first_unseen = 0;
        while let Some(skipped) = unseen[first_unseen..].first_one() {
            first_unseen += skipped;
            let start = (first_unseen / cells, first_unseen % cells);

            let mut end = start;
            let mut steps = 0;
            while unseen.replace(end.0 * cells + end.1, false) {
                end = self.next_state(end);
                steps += 1;
            }

            let length = self.closed_length(start, end, steps);
            if length > 0 {
                *cycles_by_length.entry(length).or_default() += 1;
            }
        }
        Spectrum::from_counts(cycles_by_length)
    }

    /// The length of the cycle that a walk closed, or 0 if it ended on an earlier walk.
    ///
    /// The walk closed a cycle only if it had passed through `end` before. Retracing it tells, and needs no memory.
    #[inline]
    fn closed_length(&self, start: State, end: State, steps: u64) -> u64 {
        let mut state = start;
        let mut steps_left = steps;
        while steps_left > 0 && state != end {
            state = self.next_state(state);
            steps_left -= 1;
        }
        steps_left
    }
}
