//! A map of the shards in the order in which they are leased.
//!
//! Where the work so far would not fill a few squares, as at 7×7, the map zooms in on the start of the order.

use coinperm_coordinator::internal::{LiveLease, Purpose};
use coinperm_core::{BigUint, ShardInterval};
use coinperm_formats::words::{approximate, counted, percent, rounded};
use maud::{Markup, html};

const COLUMNS: usize = 50;
const MAX_SQUARES: usize = 400;
/// From one square to the next, in the picture's units. A square is one less, which leaves a gap.
const PITCH: usize = 10;
/// The map zooms in when the work reaches less than one part in this many.
const ZOOM_BELOW: u32 = 25;
const MOST_SHARDS_IN_FULL: f64 = 1e15;

/// A square that is in several states shows the latest of them in this list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Square {
    Waiting,
    Done,
    Leased,
    Auditing,
    Reissued,
}

impl Square {
    const LEGEND: [Self; 5] = [Self::Done, Self::Leased, Self::Reissued, Self::Auditing, Self::Waiting];

    fn of_lease(purpose: Purpose) -> Self {
        match purpose {
            Purpose::Fresh => Self::Leased,
            Purpose::Reissue => Self::Reissued,
            Purpose::Audit => Self::Auditing,
        }
    }

    fn legend(self) -> &'static str {
        if self == Self::Leased { "being searched" } else { self.name() }
    }

    /// Its class in the style sheet.
    fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Done => "done",
            Self::Leased => "leased",
            Self::Auditing => "auditing",
            Self::Reissued => "reissued",
        }
    }
}

struct ShardMap {
    /// How many shards, from the start of the part, the squares stand for.
    shards_shown: BigUint,
    squares: Vec<Square>,
}

impl ShardMap {
    fn new(part: &ShardInterval, done: &[ShardInterval], leases: &[LiveLease]) -> Self {
        let mut marks = Vec::new();
        for shards in done {
            marks.push((offsets_within(part, shards), Square::Done));
        }
        for lease in leases {
            marks.push((offsets_within(part, &lease.shards), Square::of_lease(lease.purpose)));
        }
        marks.retain(|(offsets, _)| !offsets.is_empty());

        let mut shards_shown = part.len();
        if let Some(furthest) = marks.iter().map(|(offsets, _)| offsets.end()).max()
            && furthest * ZOOM_BELOW < shards_shown
        {
            // A power of two, so that the scale changes only now and then.
            shards_shown = BigUint::from(1_u8) << furthest.bits();
        }
        let square_count = usize::try_from(&shards_shown).unwrap_or(usize::MAX).min(MAX_SQUARES);
        let mut map = Self { shards_shown, squares: vec![Square::Waiting; square_count] };
        for (offsets, state) in marks {
            map.paint(&offsets, state);
        }
        map
    }

    /// A square is done only if all of it is, but any lease in it shows.
    fn paint(&mut self, offsets: &ShardInterval, state: Square) {
        let touched = if state == Square::Done {
            self.edge_at_or_after(offsets.start())..self.edge_at_or_before(offsets.end())
        } else {
            self.edge_at_or_before(offsets.start())..self.edge_at_or_after(offsets.end())
        };
        for index in touched {
            self.squares[index] = self.squares[index].max(state);
        }
    }

    /// Edge k is the one before square k.
    fn edge_at_or_before(&self, offset: &BigUint) -> usize {
        let edge = offset * self.squares.len() / &self.shards_shown;
        usize::try_from(edge).expect("an offset lies within the shards shown")
    }

    fn edge_at_or_after(&self, offset: &BigUint) -> usize {
        let edge = (offset * self.squares.len() + &self.shards_shown - 1_u8) / &self.shards_shown;
        usize::try_from(edge).expect("an offset lies within the shards shown")
    }
}

/// Those of `shards` that lie in `part`, counted from its start.
fn offsets_within(part: &ShardInterval, shards: &ShardInterval) -> ShardInterval {
    let offset = |shard: &BigUint| shard.clamp(part.start(), part.end()) - part.start();
    ShardInterval::new(offset(shards.start()), offset(shards.end()))
}

/// The map of `part`, in a run that has `shard_count` shards in all.
pub fn render(shard_count: &BigUint, part: &ShardInterval, done: &[ShardInterval], leases: &[LiveLease]) -> Markup {
    let ShardMap { shards_shown, squares } = ShardMap::new(part, done, leases);
    let shards_per_square = approximate(&shards_shown) / squares.len().max(1) as f64;
    let rows = squares.len().div_ceil(COLUMNS);
    let is_whole_run = part.len() == *shard_count;
    let is_zoomed = shards_shown < part.len();
    html! {
        h2 {
            "Shards"
            @if !is_whole_run { " of this part" }
            @if is_zoomed { ": the first " (percent(&shards_shown, &part.len())) ", zoomed in" }
        }
        svg.map viewBox={"0 0 " (PITCH * COLUMNS) " " (PITCH * rows)} role="img" aria-label="Map of the shards" {
            @for (index, square) in squares.iter().enumerate() {
                @let x = PITCH * (index % COLUMNS);
                @let y = PITCH * (index / COLUMNS);
                rect.(square.name()) x=(x) y=(y) width=(PITCH - 1) height=(PITCH - 1) rx="1.5" {}
            }
        }
        p.legend {
            @for square in Square::LEGEND { span { i.(square.name()) {} (square.legend()) } }
        }
        p.note {
            "The run has " (shards_in_words(shard_count))
            @if !is_whole_run { ", and this part has " (shards_in_words(&part.len())) }
            @if is_zoomed { ". The map shows the first " (shards_in_words(&shards_shown)) }
            ". A square is "
            @if shards_per_square == 1.0 { "one" } @else { "about " (rounded(shards_per_square)) }
            " of them. Their order is random. Reissuing is routine: a worker hands back what it has not finished in "
            "a few seconds, or when it leaves."
        }
    }
}

fn shards_in_words(count: &BigUint) -> String {
    let approximately = approximate(count);
    if approximately < MOST_SHARDS_IN_FULL {
        counted(count, "shard")
    } else {
        format!("{} shards", rounded(approximately))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(map: &ShardMap, state: Square) -> usize {
        map.squares.iter().filter(|&&square| square == state).count()
    }

    #[test]
    fn a_vast_space_is_zoomed_and_a_tiny_lease_still_shows() {
        let part = ShardInterval::new(0_u8, 1_u128 << 86);
        let done = ShardInterval::new(0_u8, 524_288_u32);
        let lease = LiveLease {
            shards: ShardInterval::with_count(800_000_u32, 1),
            purpose: Purpose::Reissue,
            worker: "worker".parse().unwrap(),
            kernel: "avx2".parse().unwrap(),
        };
        let map = ShardMap::new(&part, &[done], &[lease]);
        assert_eq!(map.shards_shown, 1_048_576_u32.into());
        assert_eq!(count(&map, Square::Done), 200);
        assert_eq!(count(&map, Square::Reissued), 1);
    }

    #[test]
    fn the_shards_on_the_map_are_not_given_as_the_runs() {
        let all = BigUint::from(1_u128 << 86);
        let done = [ShardInterval::new(0_u8, 1000_u32)];
        let page = render(&all, &ShardInterval::new(0_u8, 1_000_000_u32), &done, &[]).into_string();
        let words =
            "The run has 7.74e25 shards, and this part has 1,000,000 shards. The map shows the first 1,024 shards.";
        assert!(page.contains(words), "{page}");
    }

    #[test]
    fn a_map_is_full_only_when_its_part_is_done() {
        let part = ShardInterval::new(1000_u32, 9000_u32);
        let all_but_one = ShardMap::new(&part, &[ShardInterval::new(0_u8, 8999_u32)], &[]);
        assert_eq!(count(&all_but_one, Square::Done), MAX_SQUARES - 1);
        let more_than_all = ShardMap::new(&part, &[ShardInterval::new(0_u8, 9999_u32)], &[]);
        assert_eq!(count(&more_than_all, Square::Done), MAX_SQUARES);
    }
}
