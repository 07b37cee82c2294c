//! Which of a class's tied images share its weight in the histograms, under numbering 2.
//!
//! To break a tie, whole boards must be compared, and that costs more than counting their cycles does. So no tie is
//! broken. If two lines tie, two images pass the line tests, and each is counted with half of the class's weight.
//!
//! Three tied lines would give thirds, and 400 is no multiple of 3. But the tied lines themselves can be told apart, by
//! where they lie. A tied line's *pattern* is the places of all the tied lines, as seen from it. Only the *leaders*,
//! which are the tied lines with the least pattern, share the weight. Lines that have one pattern are images of each
//! other under the symmetries of the grid, so at 5×5 there are 1, 2, 4, 5 or 10 leaders, and each of those divides 400.
//! In the few classes whose shares would still not be whole numbers, the representative takes the whole weight.
//!
//! For example, let rows 0, 1 and 2 tie. Row 1 sees a tie on either side, and the others see two on one side:
//!
//! ```text
//! tied line  ties at  or, read backward  pattern
//! row 0      0 1 2    0 3 4              0 1 2
//! row 1      0 1 4    0 1 4              0 1 4
//! row 2      0 3 4    0 1 2              0 1 2
//! ```
//!
//! So rows 0 and 2 lead. The two images that start with them weigh a half each, and the third weighs nothing.

use super::line_test::{Direction, TieMask};
use crate::bits::set_bits;

/// The leaders among the tied lines of one board. Their number is the same on all its images.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Leaders {
    pub count: u64,
    pub include_row_0: bool,
}

/// The tied lines of a line's own direction, counted from it; and those of the other direction, from wherever makes
/// them least. Each is a set of bits, and is read in whichever sense makes it less.
type Pattern = (u32, u32);

impl Leaders {
    /// Takes the tied lines, of which row 0 is one.
    #[inline]
    pub fn among(ties: TieMask, size: usize) -> Self {
        // Two lines always see each other alike.
        let tied_lines = ties.count();
        if tied_lines <= 2 { Self { count: tied_lines, include_row_0: true } } else { Self::by_patterns(ties, size) }
    }

    fn by_patterns(ties: TieMask, size: usize) -> Self {
        let mut row_0_pattern = None;
        let mut least_pattern = (u32::MAX, u32::MAX);
        let mut count = 0;
        for direction in [Direction::Row, Direction::Column] {
            let parallel = ties.indices(direction);
            let crossing = ties.indices(direction.other());
            let least_crossing = set_bits(crossing.into()).map(|origin| seen_from(origin, crossing, size)).min();
            for index in set_bits(parallel.into()) {
                let pattern: Pattern = (seen_from(index, parallel, size), least_crossing.unwrap_or(0));
                row_0_pattern.get_or_insert(pattern);
                if pattern < least_pattern {
                    least_pattern = pattern;
                    count = 0;
                }
                count += u64::from(pattern == least_pattern);
            }
        }
        Self { count, include_row_0: row_0_pattern == Some(least_pattern) }
    }
}

/// A set of places on a circle, counted from `origin`, forward or backward: whichever gives the lesser bits.
fn seen_from(origin: usize, places: u32, size: usize) -> u32 {
    let all_places = (1 << size) - 1;
    // Two turns of the circle, so that a shift rotates it.
    let twice_around = (places << size) | places;
    let forward = (twice_around >> origin) & all_places;
    let backward = (twice_around << (u32::BITS as usize - 1 - size - origin)).reverse_bits() & all_places;
    forward.min(backward)
}
