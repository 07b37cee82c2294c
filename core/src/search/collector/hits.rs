//! Counts the perfect boards, and keeps the earliest.

use crate::results::{Findings, Tally};
use crate::space::{BoardCode, Layout, Place};

/// The list of a shard's suffixes is cut down when it is twice as long as is wanted, and twice as long as this.
const FEWEST_TO_SORT: u64 = 4096;

/// A *hit* is a perfect board that represents its class.
pub(in crate::search) struct HitCollector<'a> {
    layout: &'a Layout,
    hits_in_shard: u64,
    /// The suffixes of those hits that may be kept.
    suffixes_in_shard: Vec<u32>,
    /// These describe the shards that have ended.
    hits: u128,
    hit_squares: u128,
    kept: Vec<Place>,
    boards_wanted: u64,
}

impl<'a> HitCollector<'a> {
    pub fn new(layout: &'a Layout, keep: u64) -> Self {
        Self {
            layout,
            hits_in_shard: 0,
            suffixes_in_shard: Vec::new(),
            hits: 0,
            hit_squares: 0,
            kept: Vec::new(),
            boards_wanted: keep,
        }
    }

    /// Counts a hit in the shard in hand.
    #[inline]
    pub fn add(&mut self, code: BoardCode) {
        self.hits_in_shard += 1;
        if self.boards_wanted > 0 {
            self.suffixes_in_shard.push(self.layout.suffix_of(code));
            // A shard can have a million hits, of which few are wanted.
            if self.suffixes_in_shard.len() as u64 / 2 >= self.boards_wanted.max(FEWEST_TO_SORT) {
                self.keep_earliest_suffixes();
            }
        }
    }

    /// Each kernel meets a shard's boards in an order of its own.
    fn keep_earliest_suffixes(&mut self) {
        self.suffixes_in_shard.sort_unstable();
        self.suffixes_in_shard.truncate(self.boards_wanted.try_into().unwrap_or(usize::MAX));
    }

    /// The same if `is_hit`. While no boards are wanted it does not branch on that, which would be mispredicted.
    #[inline]
    pub fn add_if(&mut self, is_hit: bool, code: BoardCode) {
        if !self.wants_boards() {
            self.add_unnamed(is_hit.into());
        } else if is_hit {
            self.add(code);
        }
    }

    /// Whether it needs each hit's code.
    #[inline]
    pub fn wants_boards(&self) -> bool {
        self.boards_wanted > 0
    }

    /// Counts hits without their codes. There must be none while it [wants boards](Self::wants_boards).
    #[inline]
    pub fn add_unnamed(&mut self, hits: u64) {
        debug_assert!(hits == 0 || !self.wants_boards());
        self.hits_in_shard += hits;
    }

    /// Adds the shard in hand, which has this offset, to the totals.
    pub fn end_shard(&mut self, offset: u64) {
        let hits = u128::from(self.hits_in_shard);
        self.hits += hits;
        self.hit_squares += hits * hits;
        self.hits_in_shard = 0;

        self.keep_earliest_suffixes();
        self.boards_wanted -= self.suffixes_in_shard.len() as u64;
        let places = self.suffixes_in_shard.drain(..).map(|suffix| Place { offset, suffix });
        self.kept.extend(places);
    }

    /// How many boards are kept so far.
    pub fn kept(&self) -> usize {
        self.kept.len()
    }

    pub fn finish(self) -> Findings {
        debug_assert_eq!(self.hits_in_shard, 0, "the last shard has ended");
        let tally = Tally { hits: self.hits, hit_squares: self.hit_squares, ..Tally::default() };
        Findings::new(tally, self.kept)
    }
}
