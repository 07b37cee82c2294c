//! A map of the shards in the order in which they are leased.
//!
//! Where the work so far would not fill a few squares, as at 7×7, the map zooms in on the start of the order.

use std::ops::Range;

use coinperm_coordinator::LeaseActivity;
use coinperm_formats::words::{counted, percent, rounded};
use maud::{Markup, html};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

const COLUMNS: usize = 50;
const SQUARES: usize = 400;
/// The map zooms in when the work reaches less than one part in this many.
const ZOOM_BELOW: u32 = 25;
/// A square that is in several states shows the latest in this list.
const STATES: [&str; 5] = ["waiting", "done", "leased", "auditing", "reissued"];

type Span = Range<BigUint>;

/// The shards shown, and each square's index in `STATES`.
fn squares(part: &Span, done: &[Span], leases: &[LeaseActivity]) -> (BigUint, Vec<usize>) {
    let lease = |lease: &LeaseActivity| {
        Some((
            lease.start.parse().ok()?..lease.end.parse().ok()?,
            STATES.iter().position(|&state| state == lease.state)?,
        ))
    };
    let spans = done.iter().map(|span| (span.clone(), 1)).chain(leases.iter().filter_map(lease));
    let offset = |shard: BigUint| shard.clamp(part.start.clone(), part.end.clone()) - &part.start;
    let spans: Vec<_> = spans
        .map(|(span, state)| (offset(span.start)..offset(span.end), state))
        .filter(|(span, _)| !span.is_empty())
        .collect();

    let (length, reach) =
        (&part.end - &part.start, spans.iter().map(|(span, _)| span.end.clone()).max().unwrap_or_default());
    // A power of two, so that the scale changes only now and then.
    let is_zoomed = reach > BigUint::ZERO && &reach * ZOOM_BELOW < length;
    let shown = if is_zoomed { BigUint::from(1_u8) << reach.bits() } else { length };
    let mut squares = vec![0; shown.to_usize().map_or(SQUARES, |shards| shards.min(SQUARES))];
    for (span, state) in spans {
        let square = |shard: BigUint, rounds_up: bool| {
            let scaled = shard * squares.len() + if rounds_up { &shown - 1_u8 } else { BigUint::ZERO };
            (scaled / &shown).to_usize().unwrap_or(0)
        };
        // A square is done only if all of it is, but any lease in it shows.
        let touched = square(span.start, state == 1)..square(span.end, state != 1);
        touched.for_each(|square| squares[square] = squares[square].max(state));
    }
    (shown, squares)
}

pub fn render(part: &Span, done: &[Span], leases: &[LeaseActivity]) -> Markup {
    let ((shown, squares), length) = (squares(part, done, leases), &part.end - &part.start);
    let each = shown.to_f64().unwrap_or(0.0) / squares.len().max(1) as f64;
    html! {
        h2 { "Shards" @if shown < length { ": the first " (percent(&shown, &length)) ", zoomed in" } }
        svg.map viewBox={"0 0 " (10 * COLUMNS) " " (10 * squares.len().div_ceil(COLUMNS))} role="img" aria-label="Map of the shards" {
            @for (index, &state) in squares.iter().enumerate() {
                rect.(STATES[state]) x=(10 * (index % COLUMNS)) y=(10 * (index / COLUMNS)) width="9" height="9" rx="1.5" {}
            }
        }
        p.legend { @for state in ["done", "leased", "reissued", "auditing", "waiting"] { span { i.(state) {} (state) } } }
        p.note {
            (counted(&shown, "shard")) ". "
            "A square is " @if each == 1.0 { "one" } @else { "about " (rounded(each)) } " of them. Their order is random, so its start is a fair sample."
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(squares: &[usize], state: &str) -> usize {
        squares.iter().filter(|&&square| STATES[square] == state).count()
    }

    #[test]
    fn a_vast_space_is_zoomed_and_a_tiny_lease_still_shows() {
        let lease = LeaseActivity {
            start: "800000".into(),
            end: "800001".into(),
            state: "reissued".into(),
            ..Default::default()
        };
        let part = BigUint::ZERO..BigUint::from(1_u8) << 86;
        let (shown, squares) = squares(&part, &[0_u8.into()..524_288_u32.into()], &[lease]);
        assert_eq!((shown, count(&squares, "done"), count(&squares, "reissued")), (1_048_576_u32.into(), 200, 1));
    }

    #[test]
    fn a_map_is_full_only_when_its_part_is_done() {
        let part = BigUint::from(1000_u32)..9000_u32.into();
        assert_eq!(count(&squares(&part, &[0_u8.into()..8999_u32.into()], &[]).1, "done"), SQUARES - 1);
        assert_eq!(count(&squares(&part, &[0_u8.into()..9999_u32.into()], &[]).1, "done"), SQUARES);
    }
}
