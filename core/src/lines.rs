//! Symmetry reduction by lines: which one board of each class a search visits.
//!
//! A row or column is read as a base-s code. Codes are ranked, those with symmetries of their own last, since they
//! tie more often. The board visited is the image whose row 0 has the least rank; among those, the one whose later
//! rows have the least codes. So most boards are refused as soon as a line completes that could be turned into a
//! lesser row 0, and only a tie needs whole images compared.

use std::cmp::Ordering;
use std::ops::{Add, BitOr};

use crate::game::Turn;
use crate::{Definition, Symbol};

/// What a search remembers of the cells that it has set. It is the sum of one step for each cell.
///
/// Under symmetry it holds the codes of all rows, then of all columns. Otherwise it holds just the suffix.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Trail(pub [u64; 2]);

impl Add for Trail {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0].wrapping_add(other.0[0]), self.0[1].wrapping_add(other.0[1])])
    }
}

/// What the line tests have said so far: which lines tie with row 0, and whether any refused the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Standing(u32);

impl Standing {
    const REFUSED: u32 = 1 << 31;

    #[inline(always)]
    pub fn is_refused(self) -> bool {
        self.0 & Self::REFUSED != 0
    }
}

impl BitOr for Standing {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The line test for one row or column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineTest<'a> {
    least_rank: &'a [u16],
    direction: usize,
    shift: usize,
    mask: usize,
    tie: u32,
}

impl LineTest<'_> {
    /// Refuses the board if an image of this complete line ranks below `floor`.
    #[inline(always)]
    pub fn judge(&self, trail: Trail, floor: u16) -> Standing {
        let word = if self.direction == 0 { trail.0[0] } else { trail.0[1] };
        let least = self.least_rank[(word >> self.shift) as usize & self.mask];
        Standing(u32::from(least < floor) * Standing::REFUSED + u32::from(least == floor) * self.tie)
    }
}

/// How one symmetry turns each row, or each column, into a row.
#[derive(Debug)]
struct LineMap {
    image: Vec<u16>,
    reads_lines_backward: bool,
}

/// The symmetries that take their rows from one direction of line.
#[derive(Debug)]
struct Direction {
    maps: Vec<LineMap>,
    /// The least rank among each code's images.
    least_rank: Vec<u16>,
    /// The set of `maps` that reach it.
    least_maps: Vec<u64>,
}

#[derive(Debug)]
pub(crate) struct Lines {
    size: usize,
    base: u64,
    code_bits: usize,
    rank: Vec<u16>,
    /// Rows, then columns if some symmetry swaps the two.
    directions: Vec<Direction>,
}

impl Lines {
    /// Needs a space of at most 2⁶⁴ boards, so that all the rows fit one word.
    pub fn new(definition: &Definition) -> Self {
        let size = definition.size;
        let symbols: Vec<Symbol> = definition.symbols.iter().collect();
        let codes = symbols.len().pow(size as u32);
        let mut maps = [Vec::new(), Vec::new()];
        for turn in Turn::all(definition.rule, definition.symbols) {
            maps[usize::from(turn.transposes())].extend((0..size).map(|left| LineMap::new(turn, left, size, &symbols)));
        }

        let own_symmetries = |code: usize| maps[0].iter().filter(|map| usize::from(map.image[code]) == code).count();
        let mut ranked: Vec<usize> = (0..codes).collect();
        ranked.sort_by_cached_key(|&code| own_symmetries(code));
        let mut rank = vec![0; codes];
        ranked.into_iter().zip(0..).for_each(|(code, place)| rank[code] = place);

        let directions = maps.into_iter().filter(|maps| !maps.is_empty()).map(|maps| Direction::new(maps, &rank));
        Self { size, base: symbols.len() as u64, code_bits: 64 / size, directions: directions.collect(), rank }
    }

    /// The number of symmetries.
    pub fn group_order(&self) -> u64 {
        self.directions.iter().map(|direction| (direction.maps.len() * self.size) as u64).sum()
    }

    /// What `digit` in `cell` adds to a trail.
    pub fn step(&self, cell: usize, digit: u64) -> Trail {
        let (row, column) = (cell / self.size, cell % self.size);
        let field = |line, place| (digit * self.base.pow((self.size - 1 - place) as u32)) << (line * self.code_bits);
        Trail([field(row, column), field(column, row)])
    }

    #[inline(always)]
    fn code(&self, trail: Trail, direction: usize, line: usize) -> usize {
        (trail.0[direction & 1] >> (line * self.code_bits)) as usize & ((1 << self.code_bits) - 1)
    }

    /// The rank of row 0, below which no line may fall.
    pub fn floor(&self, trail: Trail) -> u16 {
        self.rank[self.code(trail, 0, 0)]
    }

    /// The tests of the lines that setting `cell` completes, when cells are set row by row.
    pub fn completed_by(&self, cell: usize) -> Vec<LineTest<'_>> {
        let (row, column) = (cell / self.size, cell % self.size);
        let ends_row = column == self.size - 1;
        let ends_column = row == self.size - 1 && self.directions.len() == 2;
        let test = |(direction, line): (usize, usize)| LineTest {
            least_rank: &self.directions[direction].least_rank,
            direction,
            shift: line * self.code_bits,
            mask: (1 << self.code_bits) - 1,
            tie: 1 << (direction * 16 + line),
        };
        [ends_row.then_some((0, row)), ends_column.then_some((1, column))].into_iter().flatten().map(test).collect()
    }

    /// The standing of a complete board.
    pub fn standing(&self, trail: Trail) -> Standing {
        let floor = self.floor(trail);
        (0..self.size * self.size)
            .flat_map(|cell| self.completed_by(cell))
            .fold(Standing::default(), |standing, test| standing | test.judge(trail, floor))
    }

    /// How many symmetries fix this complete board, or `None` if another image stands for its class.
    #[inline]
    pub fn stabiliser(&self, trail: Trail, standing: Standing) -> Option<u64> {
        match standing {
            _ if standing.is_refused() => None,
            _ if self.is_untied(trail, standing) => Some(1),
            Standing(ties) => self.break_ties(trail, ties),
        }
    }

    /// Whether only the identity puts a line of the least rank in row 0, so that the board stands for its class.
    #[inline(always)]
    pub fn is_untied(&self, trail: Trail, standing: Standing) -> bool {
        (standing.0 == 1) & (self.directions[0].least_maps[self.code(trail, 0, 0)] == 1)
    }

    #[inline]
    fn break_ties(&self, trail: Trail, ties: u32) -> Option<u64> {
        let mut fixing = 0;
        for tie in set_bits(ties.into()) {
            let (index, line) = (tie / 16, tie % 16);
            let direction = &self.directions[index];
            for map in set_bits(direction.least_maps[self.code(trail, index, line)]) {
                let is_identity = tie == 0 && map == 0;
                match if is_identity { Ordering::Equal } else { self.compare(trail, index, line, &direction.maps[map]) }
                {
                    Ordering::Less => return None,
                    Ordering::Equal => fixing += 1,
                    Ordering::Greater => {}
                }
            }
        }
        Some(fixing)
    }

    /// Compares the image whose row 0 comes from `line` with the board, from row 1 on.
    #[inline]
    fn compare(&self, trail: Trail, direction: usize, mut line: usize, map: &LineMap) -> Ordering {
        let stride = if map.reads_lines_backward { self.size - 1 } else { 1 };
        for row in 1..self.size {
            line = (line + stride).min((line + stride).wrapping_sub(self.size));
            let order = usize::from(map.image[self.code(trail, direction, line)]).cmp(&self.code(trail, 0, row));
            if order.is_ne() {
                return order;
            }
        }
        Ordering::Equal
    }

    /// The whole board as one base-s number.
    pub fn number(&self, trail: Trail) -> u64 {
        (0..self.size).fold(0, |number, row| number * self.rank.len() as u64 + self.code(trail, 0, row) as u64)
    }
}

impl LineMap {
    fn new(turn: Turn, left: usize, size: usize, symbols: &[Symbol]) -> Self {
        let base = symbols.len();
        let turned = |symbol| symbols.iter().position(|&other| other == turn.symbol(symbol)).unwrap_or_default();
        let turned: Vec<usize> = symbols.iter().map(|&symbol| turned(symbol)).collect();
        // Each place of the line, most significant first, extends the table by one digit.
        let image = (0..size).fold(vec![0], |image: Vec<u16>, place| {
            let flipped = if turn.flips_columns() { size - 1 - place } else { place };
            let weight = base.pow((size - 1 - (flipped + size - left) % size) as u32);
            image.iter().flat_map(|&code| turned.iter().map(move |&digit| code + (digit * weight) as u16)).collect()
        });
        Self { image, reads_lines_backward: turn.flips_rows() }
    }
}

impl Direction {
    fn new(maps: Vec<LineMap>, rank: &[u16]) -> Self {
        let ranks = |code: usize| maps.iter().map(move |map| rank[usize::from(map.image[code])]);
        let least_rank: Vec<u16> = (0..rank.len()).map(|code| ranks(code).min().unwrap_or_default()).collect();
        let reaching = |code| ranks(code).rfold(0, |set, rank| set << 1 | u64::from(rank == least_rank[code]));
        let least_maps = (0..rank.len()).map(reaching).collect();
        Self { maps, least_rank, least_maps }
    }
}

/// The places of the ones in `bits`, ascending.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Over random 5×5 boards, how many pass the line test for each one that stands for its class.
    fn passes_per_class(symbols: &str) -> f64 {
        let lines = Lines::new(&Definition::new(5, symbols.parse().unwrap()));
        let steps: Vec<Vec<Trail>> =
            (0..25).map(|cell| (0..lines.base).map(|digit| lines.step(cell, digit)).collect()).collect();
        let tests: Vec<LineTest> = (0..25).flat_map(|cell| lines.completed_by(cell)).collect();
        let (mut random, mut passes, mut classes) = (fastrand::Rng::with_seed(5), 0, 0);
        while classes < 20_000 {
            let trail = steps.iter().fold(Trail::default(), |trail, steps| trail + steps[random.usize(..steps.len())]);
            let standing = tests
                .iter()
                .fold(Standing::default(), |standing, test| standing | test.judge(trail, lines.floor(trail)));
            passes += u32::from(!standing.is_refused());
            classes += u32::from(lines.stabiliser(trail, standing).is_some());
        }
        f64::from(passes) / f64::from(classes)
    }

    #[test]
    fn few_boards_of_a_class_pass_the_line_test() {
        for symbols in ["012", "0123"] {
            let passes = passes_per_class(symbols);
            println!("{symbols}: {passes:.2} boards pass for each class");
            assert!((1.0..=1.4).contains(&passes));
        }
    }
}
