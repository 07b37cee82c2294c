//! The two rules, and the cycles that they give one board.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use bitvec::prelude::*;

use crate::{Board, Symbol};

/// How the two coins take their turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rule {
    /// The first coin moves, then the second reads the first's new cell. Always a permutation.
    #[default]
    Sequential,
    /// Both coins read, then both move. The cycles have trees on them.
    Simultaneous,
}

/// Text that names no [`Rule`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rule is `sequential` or `simultaneous`")]
pub struct UnknownRule;

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(text: &str) -> Result<Self, UnknownRule> {
        match text {
            "sequential" => Ok(Self::Sequential),
            "simultaneous" => Ok(Self::Simultaneous),
            _ => Err(UnknownRule),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Sequential => "sequential",
            Self::Simultaneous => "simultaneous",
        })
    }
}

/// The multiset of a board's cycle lengths.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spectrum(Vec<(u64, u64)>);

impl Spectrum {
    /// The spectrum with `count` cycles of each `(length, count)`.
    pub fn from_counts(counts: impl IntoIterator<Item = (u64, u64)>) -> Self {
        let mut counts: Vec<_> = counts.into_iter().filter(|&(_, count)| count > 0).collect();
        counts.sort_unstable();
        counts.dedup_by(|(length, count), (kept_length, total)| {
            if length == kept_length {
                *total = total.saturating_add(*count);
            }
            length == kept_length
        });
        Self(counts)
    }

    /// Each `(length, number of cycles of that length)`, by ascending length.
    pub fn counts(&self) -> &[(u64, u64)] {
        &self.0
    }

    /// Every cycle's length, ascending.
    pub fn lengths(&self) -> impl Iterator<Item = u64> + '_ {
        self.0.iter().flat_map(|&(length, count)| (0..count).map(move |_| length))
    }

    /// The number of cycles.
    pub fn cycle_count(&self) -> u64 {
        self.0.iter().fold(0, |total, &(_, count)| total.saturating_add(count))
    }

    /// The length of the longest cycle.
    pub fn longest(&self) -> u64 {
        self.0.last().map_or(0, |&(length, _)| length)
    }

    /// Whether one cycle holds all n⁴ states of a board of this size.
    pub fn is_perfect(&self, size: usize) -> bool {
        self.longest() == (size as u64).pow(4)
    }
}

impl FromIterator<u64> for Spectrum {
    fn from_iter<Lengths: IntoIterator<Item = u64>>(lengths: Lengths) -> Self {
        Self::from_counts(lengths.into_iter().map(|length| (length, 1)))
    }
}

/// Written like `2^14 6^2 585`: fourteen cycles of length 2, two of length 6, and one of 585.
impl fmt::Display for Spectrum {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (index, &(length, count)) in self.0.iter().enumerate() {
            write!(formatter, "{}{length}", if index == 0 { "" } else { " " })?;
            if count > 1 {
                write!(formatter, "^{count}")?;
            }
        }
        Ok(())
    }
}

/// A board under a rule, ready to be played. A state is the two coins' cells, numbered row by row.
#[derive(Clone, Debug)]
pub struct Game {
    rule: Rule,
    arrows: Vec<Symbol>,
    moves: Vec<[u32; 8]>,
}

impl Game {
    /// Prepares `board` for play.
    pub fn new(board: &Board, rule: Rule) -> Self {
        let size = board.size();
        let moves_from = |cell| Symbol::ALL.map(|symbol| symbol.move_from(cell, size) as u32);
        Self { rule, arrows: board.cells().collect(), moves: (0..size * size).map(moves_from).collect() }
    }

    /// Where the coin on `mover` goes when it reads the arrow on `other`.
    #[inline]
    pub fn slide(&self, mover: usize, other: usize) -> usize {
        self.moves[mover][usize::from(self.arrows[other].number() & 7)] as usize
    }

    /// The state after both coins have moved.
    #[inline]
    pub fn step(&self, (first, second): (usize, usize)) -> (usize, usize) {
        let moved = self.slide(first, second);
        let read = match self.rule {
            Rule::Sequential => moved,
            Rule::Simultaneous => first,
        };
        (moved, self.slide(second, read))
    }

    /// Walks all n⁴ states, in n⁴ bits of memory.
    pub fn spectrum(&self) -> Spectrum {
        let mut counts = BTreeMap::<u64, u64>::new();
        self.for_each_cycle(|length| *counts.entry(length).or_default() += 1);
        Spectrum(counts.into_iter().collect())
    }

    fn for_each_cycle(&self, mut visit: impl FnMut(u64)) {
        let cells = self.arrows.len();
        let mut unseen = bitvec![1; cells * cells];
        let mut from = 0;
        while let Some(skipped) = unseen[from..].first_one() {
            from += skipped;
            let start = (from / cells, from % cells);
            let (mut end, mut steps) = (start, 0);
            while unseen.replace(end.0 * cells + end.1, false) {
                end = self.step(end);
                steps += 1;
            }
            // The walk closed a new cycle only if it ended on itself. Retracing it tells, and needs no memory.
            let mut state = start;
            while steps > 0 && state != end {
                state = self.step(state);
                steps -= 1;
            }
            if steps > 0 {
                visit(steps);
            }
        }
    }
}

impl Board {
    /// The cycle lengths under `rule`. Takes n⁴ steps and n⁴ bits.
    pub fn spectrum(&self, rule: Rule) -> Spectrum {
        Game::new(self, rule).spectrum()
    }

    /// Whether one cycle passes through all n⁴ states, under the sequential rule.
    pub fn is_perfect(&self) -> bool {
        self.spectrum(Rule::Sequential).is_perfect(self.size())
    }
}
