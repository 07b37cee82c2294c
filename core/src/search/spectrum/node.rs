//! A partly decided board, with the cycles that it has closed.

use crate::search::links::{Links, moves_by_digit};
use crate::search::shard::CurrentShard;
use crate::space::Layout;

/// The node in hand. The cells of its suffix may be decided in any order, and are undone in the reverse of that.
pub(super) struct Node {
    moves_by_digit: Vec<Vec<u16>>,
    template_links: Links,
    /// How many half-step cycles the template closes.
    template_cycles: usize,
    /// Room to eliminate a prefix.
    prefix_links: Links,
    /// By the number of suffix cells that are decided. Copying them is quicker than undoing an elimination.
    links: Vec<Links>,
    state: State,
    /// The lengths of the half-step cycles that have closed, in that order. Stale lengths follow.
    cycles: Vec<u16>,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// How many cells of the suffix are decided.
    decided: usize,
    /// Every undecided cell has a height below this.
    height_bound: usize,
    cycle_count: usize,
}

/// All that it takes to undo the deciding of a cell.
#[derive(Clone, Copy)]
#[must_use]
pub(super) struct Decision {
    before: State,
}

impl Node {
    pub fn new(layout: &Layout) -> Self {
        let (template_links, mut cycles) = Links::of_template(layout);
        let template_cycles = cycles.len();
        // Each point closes at most one.
        cycles.resize(layout.size().pow(4), 0);
        let suffix_links = template_links.of_last_cells(layout.suffix_cells());
        Self {
            moves_by_digit: moves_by_digit(layout),
            template_cycles,
            prefix_links: template_links.clone(),
            template_links,
            links: vec![suffix_links; layout.suffix_cells() + 1],
            state: State::default(),
            cycles,
        }
    }

    /// Becomes the node in which just the prefix of the shard in hand is decided.
    pub fn begin_shard(&mut self, shard: &CurrentShard) {
        self.prefix_links.copy_from(&self.template_links, shard.free_cells());
        let mut cycle_count = self.template_cycles;
        for (height, digit) in shard.prefix_cells() {
            cycle_count +=
                self.prefix_links.eliminate(height, &self.moves_by_digit[digit], &mut self.cycles[cycle_count..]);
        }
        self.links[0].copy_from(&self.prefix_links, shard.suffix_cells());
        self.state = State { decided: 0, height_bound: shard.suffix_cells(), cycle_count };
    }

    #[inline]
    pub fn links(&self) -> &Links {
        &self.links[self.state.decided]
    }

    /// The lengths of all the half-step cycles that have closed.
    #[inline]
    pub fn cycles(&self) -> &[u16] {
        &self.cycles[..self.state.cycle_count]
    }

    /// Those that have closed since just before `decision`.
    #[inline]
    pub fn cycles_since(&self, decision: Decision) -> &[u16] {
        &self.cycles()[decision.before.cycle_count..]
    }

    #[inline]
    pub fn decide(&mut self, height: usize, digit: usize) -> Decision {
        let before = self.state;
        let [parent, child, ..] = &mut self.links[before.decided..] else {
            unreachable!("a cell is undecided");
        };
        child.copy_from(parent, before.height_bound);
        let closed = child.eliminate(height, &self.moves_by_digit[digit], &mut self.cycles[before.cycle_count..]);

        let was_highest = height + 1 == before.height_bound;
        self.state = State {
            decided: before.decided + 1,
            height_bound: before.height_bound - usize::from(was_highest),
            cycle_count: before.cycle_count + closed,
        };
        Decision { before }
    }

    #[inline]
    pub fn undo(&mut self, decision: Decision) {
        self.state = decision.before;
    }
}
