//! The result of searching a range: its tally, and the perfect boards that it keeps.

use super::tally::Tally;
use crate::space::Place;

/// What a range of shards holds. Every kernel gives exactly the same findings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// The totals.
    pub tally: Tally,
    /// The earliest perfect boards, as many as were wanted. [`Space::kept_boards`](crate::Space::kept_boards) reads
    /// them.
    pub kept: Vec<Place>,
}

impl Findings {
    /// The findings with these totals and kept boards.
    #[doc(hidden)]
    pub fn new(tally: Tally, kept: Vec<Place>) -> Self {
        Self { tally, kept }
    }

    /// Adds the findings of other shards of the same range, and keeps the earliest `keep` boards.
    ///
    /// Kept boards are named from the start of their range. For the totals of different ranges, use [`Tally::add`].
    #[doc(hidden)]
    pub fn add(&mut self, other: Self, keep: u64) {
        self.tally.add(&other.tally);
        self.kept.extend(other.kept);
        self.kept.sort();
        self.kept.truncate(keep.try_into().unwrap_or(usize::MAX));
    }
}
