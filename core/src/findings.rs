//! The result of searching a range: its tally, and the perfect boards that it keeps.

use num_bigint::BigUint;

use crate::tally::require;
use crate::{Board, Imbalance, ShardInterval, ShardRange, Space, Tally, naive};

/// A board, named by its place in a range. Places sort in the order in which boards are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The board's shard, counted from the start of the range.
    pub offset: u64,
    /// The cells after the shard's prefix, as one number.
    pub suffix: u32,
}

/// What a range of shards holds. Every kernel gives exactly the same findings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// The totals.
    pub tally: Tally,
    /// The earliest perfect boards, as many as were wanted.
    pub kept: Vec<Place>,
}

impl Findings {
    /// The findings with these totals and kept boards.
    pub fn new(tally: Tally, kept: Vec<Place>) -> Self {
        Self { tally, kept }
    }

    /// Adds the findings of other shards of the same range, and keeps the earliest `keep` boards.
    pub fn add(&mut self, other: Self, keep: u64) {
        self.tally.add(&other.tally);
        self.kept.extend(other.kept);
        self.kept.sort();
        self.kept.truncate(keep.try_into().unwrap_or(usize::MAX));
    }

    /// Checks everything that must hold if `range` was searched for `keep` boards.
    ///
    /// At most `recheck` of the boards, evenly spread, are walked by the naive reference.
    pub fn check(&self, space: &Space, range: &ShardRange, keep: u64, recheck: usize) -> Result<(), Imbalance> {
        require(range.end() <= *space.shard_count(), "the range lies in the space")?;
        self.tally.check(space, range.count.into())?;
        if *space.shard_count() == range.count.into() {
            self.tally.check_whole(space)?;
        }
        let kept = &self.kept;
        require(kept.len() as u128 == self.tally.hits.min(keep.into()), "the boards wanted are all listed")?;
        require(kept.is_sorted_by(|earlier, later| earlier < later), "the boards are distinct and in order")?;
        let is_inside =
            |place: &Place| place.offset < range.count && u64::from(place.suffix) < space.boards_per_shard();
        require(kept.iter().all(is_inside), "the boards lie in the range")?;
        if kept.len() as u128 == self.tally.hits {
            let squares =
                kept.chunk_by(|one, next| one.offset == next.offset).map(|shard| (shard.len() as u128).pow(2));
            require(squares.sum::<u128>() == self.tally.hit_squares, "the squares are those of the boards listed")?;
        }
        let sample = kept.iter().copied().step_by(kept.len().div_ceil(recheck.max(1)).max(1));
        space.spell(&range.start, sample).try_for_each(|digits| {
            require(space.stands_for_class(&digits), "each board is the image that stands for its class")?;
            require(naive::is_perfect(&space.board_of(&digits), space.definition().rule), "each board is perfect")
        })
    }
}

impl Space {
    /// Checks everything that must hold of `findings`, if `shards` were searched for `keep` boards.
    pub fn check_findings(
        &self,
        findings: &Findings,
        shards: &ShardInterval,
        keep: u64,
        recheck: usize,
    ) -> Result<(), Imbalance> {
        let count = shards.len_u64().ok_or(Imbalance("one search can take the range"))?;
        findings.check(self, &ShardRange { start: shards.start().clone(), count }, keep, recheck)
    }

    /// The boards at these places of the range that begins at `start`.
    pub fn boards(&self, start: &BigUint, places: impl IntoIterator<Item = Place>) -> impl Iterator<Item = Board> {
        self.spell(start, places.into_iter()).map(|digits| self.board_of(&digits))
    }

    fn spell<Places: Iterator<Item = Place>>(
        &self,
        start: &BigUint,
        places: Places,
    ) -> impl Iterator<Item = Vec<u8>> + use<'_, Places> {
        let start = self.order.limbs_of(start);
        let (mut digits, mut spelled) = (Vec::new(), None);
        places.map(move |place| {
            if spelled.replace(place.offset) != Some(place.offset) {
                let mut number = start;
                self.order.advance(&mut number, place.offset);
                self.spell_prefix(&self.order.shuffle(number), &mut digits);
            }
            self.spell_suffix(place.suffix, &mut digits);
            digits.clone()
        })
    }
}
