//! The search of a range of shards: depth first over the free cells, by cell elimination.
//!
//! The levels near the root are scalar. A vector kernel, where there is one, takes over the last few cells, which
//! hold nearly all the nodes.

pub(crate) mod links;
pub(crate) mod recorder;
mod sieve;

use std::ops::Range;

use num_bigint::BigUint;

use self::links::Links;
use self::recorder::{Closed, Recorder, whole_steps};
use self::sieve::Sieve;
use crate::kernel::Finisher;
use crate::lines::Trail;
use crate::order::Limbs;
use crate::{Findings, Kernel, Mode, RangeError, Rule, ShardInterval, ShardRange, Space, Spectrum};

/// Searches shards of one range, on one thread. Several can share a range, and [add](Findings::add) their findings.
pub struct Searcher<'a> {
    space: &'a Space,
    start: Limbs,
    sieve: Option<Sieve<'a>>,
    /// By digit.
    moves: Vec<Vec<u16>>,
    template_links: Links,
    template_cycles: usize,
    links: Links,
    /// The lengths of the half-step cycles that the decided cells close, the template's first.
    cycles: Vec<u16>,
    finisher: Option<Box<dyn Finisher>>,
    /// The number of last cells that `finisher` takes.
    finisher_cells: usize,
    recorder: Recorder<'a>,
}

impl Space {
    /// Searches `shards` on this thread, and keeps their earliest `keep` perfect boards.
    pub fn search_shards(&self, shards: &ShardInterval, keep: u64, kernel: Kernel) -> Result<Findings, RangeError> {
        let mut searcher = Searcher::for_shards(self, shards, keep, kernel)?;
        searcher.search(0..shards.len_u64().expect("the length is checked"));
        Ok(searcher.finish())
    }

    /// Searches `range` on this thread, and keeps its earliest `keep` perfect boards.
    pub fn search(&self, range: &ShardRange, keep: u64, kernel: Kernel) -> Findings {
        let mut searcher = Searcher::new(self, &range.start, keep, kernel);
        searcher.search(0..range.count);
        searcher.finish()
    }
}

impl<'a> Searcher<'a> {
    /// Prepares for `shards`, of which the earliest `keep` perfect boards are wanted.
    pub fn for_shards(space: &'a Space, shards: &ShardInterval, keep: u64, kernel: Kernel) -> Result<Self, RangeError> {
        space.check_range(shards)?;
        Ok(Self::new(space, shards.start(), keep, kernel))
    }

    /// Prepares for the range that begins at `start`, of which the earliest `keep` perfect boards are wanted.
    pub fn new(space: &'a Space, start: &BigUint, keep: u64, kernel: Kernel) -> Self {
        let definition = space.definition();
        let (links, cycles) = Links::new(space);
        let finisher = kernel.finisher(space);
        Self {
            space,
            start: space.order.limbs_of(start),
            sieve: (definition.mode == Mode::Perfect && definition.rule == Rule::Sequential).then(|| Sieve::new(space)),
            moves: space.symbols.iter().map(|&symbol| links::moves(symbol, definition.size)).collect(),
            template_links: links.clone(),
            template_cycles: cycles.len(),
            links,
            cycles,
            finisher_cells: finisher.as_ref().map_or(0, |finisher| finisher.cells()),
            finisher,
            recorder: Recorder::new(space, keep),
        }
    }

    /// Searches the shards at these offsets from the start. Successive calls must ascend.
    pub fn search(&mut self, offsets: Range<u64>) {
        let order = &self.space.order;
        let mut number = self.start;
        order.advance(&mut number, offsets.start);
        for offset in offsets {
            let prefix = order.shuffle(number);
            order.advance(&mut number, 1);
            if self.sieve.as_ref().is_some_and(|sieve| sieve.rejects(&prefix)) {
                continue;
            }
            self.space.spell_prefix(&prefix, &mut self.recorder.prefix);
            if let Some(trail) = self.recorder.begin_shard() {
                self.search_shard(trail);
                self.recorder.end_shard(offset);
            }
        }
    }

    /// How many boards are kept so far.
    pub fn kept(&self) -> usize {
        self.recorder.kept()
    }

    /// What the shards searched hold.
    pub fn finish(mut self) -> Findings {
        if let Some(finisher) = &mut self.finisher {
            finisher.hand_in(&mut self.recorder);
        }
        self.recorder.finish()
    }

    fn search_shard(&mut self, trail: Trail) {
        let (definition, undecided) = (self.space.definition(), self.space.suffix_cells());
        if definition.rule == Rule::Simultaneous || undecided == 0 {
            return self.walk_each(undecided, trail);
        }
        self.links.copy_from(&self.template_links);
        let ranks = (undecided..self.space.free.len()).rev();
        let mut prefix = ranks.zip(&self.recorder.prefix).map(|(rank, &digit)| (rank, &self.moves[usize::from(digit)]));
        match definition.mode {
            Mode::Perfect => {
                if self.template_cycles == 0 && prefix.all(|(rank, moves)| self.links.join(rank, moves) == moves.len())
                {
                    self.descend_to_perfect(undecided, trail);
                }
            }
            Mode::Spectrum => {
                self.cycles.truncate(self.template_cycles);
                prefix.for_each(|(rank, moves)| self.links.splice(rank, moves, &mut self.cycles));
                let weight = self.descend_to_all(undecided, trail, Closed::default().with(&self.cycles));
                self.recorder.cycles(&self.cycles, weight.into());
            }
        }
        if let Some(finisher) = &mut self.finisher {
            finisher.flush(&mut self.recorder);
        }
    }

    /// Visits the boards below a node on which no cycle has closed, and prunes where one does.
    fn descend_to_perfect(&mut self, undecided: usize, trail: Trail) {
        if let Some(finisher) = self.finisher.as_mut().filter(|_| undecided == self.finisher_cells) {
            finisher.push(&self.links, trail, Closed::default(), &mut self.recorder);
            return;
        }
        let rank = undecided - 1;
        for (digit, &step) in self.recorder.steps(rank).iter().enumerate() {
            let trail = trail + step;
            if !self.recorder.admits(rank, trail) || self.links.closes_at_once(rank, &self.moves[digit]) {
                continue;
            }
            if rank == 0 {
                if self.links.is_one_cycle(&self.moves[digit]) && self.recorder.weight(trail) > 0 {
                    self.recorder.perfect(trail);
                }
                continue;
            }
            let joined = self.links.join(rank, &self.moves[digit]);
            if joined == self.moves[digit].len() {
                self.descend_to_perfect(rank, trail);
            }
            self.links.unjoin(rank, &self.moves[digit][..joined]);
        }
    }

    /// Visits every board below a node. Gives their weight, with which the caller counts the cycles that they share.
    fn descend_to_all(&mut self, undecided: usize, trail: Trail, closed: Closed) -> u64 {
        if undecided == 0 {
            return self.count_board(trail, closed);
        }
        let is_handed_over = undecided == self.finisher_cells && !self.recorder.wants_spectra();
        if let Some(finisher) = self.finisher.as_mut().filter(|_| is_handed_over) {
            return finisher.push(&self.links, trail, closed, &mut self.recorder);
        }
        let (rank, shared, mut total) = (undecided - 1, self.cycles.len(), 0);
        for (digit, &step) in self.recorder.steps(rank).iter().enumerate() {
            if self.recorder.admits(rank, trail + step) {
                self.links.splice(rank, &self.moves[digit], &mut self.cycles);
                let weight = self.descend_to_all(rank, trail + step, closed.with(&self.cycles[shared..]));
                self.recorder.cycles(&self.cycles[shared..], weight.into());
                self.cycles.truncate(shared);
                self.links.unsplice(rank, &self.moves[digit]);
                total += weight;
            }
        }
        total
    }

    fn count_board(&mut self, trail: Trail, closed: Closed) -> u64 {
        let weight = self.recorder.weight(trail);
        if weight == 0 {
            return 0;
        }
        self.recorder.boards(closed, weight);
        if closed.count == 1 {
            self.recorder.perfect(trail);
        }
        if self.recorder.wants_spectra() {
            let cycles = self.cycles.iter().map(|&cycle| whole_steps(cycle));
            let spectrum = Spectrum::from_counts(cycles.map(|(length, count)| (length.into(), count.into())));
            self.recorder.spectrum(&spectrum, weight);
        }
        weight
    }

    /// The simultaneous rule has no half step to eliminate, so each of its boards is walked.
    fn walk_each(&mut self, undecided: usize, trail: Trail) {
        let Some(rank) = undecided.checked_sub(1) else {
            match self.recorder.weight(trail) {
                0 => {}
                weight => self.recorder.walk(trail, weight),
            }
            return;
        };
        for &step in self.recorder.steps(rank) {
            if self.recorder.admits(rank, trail + step) {
                self.walk_each(rank, trail + step);
            }
        }
    }
}
