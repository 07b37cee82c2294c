//! Boards by spectrum, in a hash table that makes no allocation for each.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::FixedState;
use hashbrown::HashTable;

use crate::game::Spectrum;
use crate::search::closed_cycles::GameCycles;

/// The spectrum of one board, as a count for each length. In this form it can be looked up without being sorted.
pub(super) struct CountedCycles {
    /// Has a place for every length.
    count_by_length: Vec<u16>,
    /// Starts with the lengths that occur, in any order.
    lengths: Vec<u16>,
    distinct_lengths: usize,
}

impl CountedCycles {
    /// Has room for the cycles of a board with this many states.
    pub fn new(states: usize) -> Self {
        // Lengths 1 to k take k(k + 1)/2 states, and `set` writes one place past the last.
        let places = (2 * states).isqrt() + 1;
        Self { count_by_length: vec![0; states + 1], lengths: vec![0; places], distinct_lengths: 0 }
    }

    /// Becomes the spectrum with these cycles. A length may repeat.
    #[inline]
    pub fn set(&mut self, cycles: impl Iterator<Item = GameCycles>) {
        let count_by_length = self.count_by_length.as_mut_slice();
        let lengths = self.lengths.as_mut_slice();
        for &length in &lengths[..self.distinct_lengths] {
            count_by_length[usize::from(length)] = 0;
        }

        let mut distinct_lengths = 0;
        for GameCycles { length, count } in cycles {
            let total = &mut count_by_length[usize::from(length)];
            // Whether a length is new cannot be predicted, so no branch depends on it.
            lengths[distinct_lengths] = length;
            distinct_lengths += usize::from(*total == 0);
            *total += count;
        }
        self.distinct_lengths = distinct_lengths;
    }

    #[inline]
    fn count_of(&self, length: u16) -> u16 {
        self.count_by_length[usize::from(length)]
    }

    #[inline]
    fn cycles(&self) -> impl Iterator<Item = GameCycles> {
        let lengths = &self.lengths[..self.distinct_lengths];
        lengths.iter().map(|&length| GameCycles { length, count: self.count_of(length) })
    }

    /// A sum, so that it does not depend on the order of the lengths.
    #[inline]
    fn hash(&self) -> u64 {
        let hashes = self.cycles().map(|cycles| FixedState::default().hash_one((cycles.length, cycles.count)));
        hashes.fold(0, u64::wrapping_add)
    }

    /// Whether it is the spectrum `key`, in which no length repeats and no count is 0.
    #[inline]
    fn is(&self, key: &[GameCycles]) -> bool {
        key.len() == self.distinct_lengths && key.iter().all(|cycles| self.count_of(cycles.length) == cycles.count)
    }
}

struct Row {
    hash: u64,
    /// Where its spectrum lies in the table's `keys`.
    key: Range<u32>,
    boards: u128,
}

impl Row {
    #[inline]
    fn key_in<'a>(&self, keys: &'a [GameCycles]) -> &'a [GameCycles] {
        &keys[self.key.start as usize..self.key.end as usize]
    }
}

#[derive(Default)]
pub(super) struct SpectrumTable {
    rows: HashTable<Row>,
    /// The spectra, end to end, each by ascending length.
    keys: Vec<GameCycles>,
}

impl SpectrumTable {
    /// The number of distinct spectra.
    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn add(&mut self, spectrum: &CountedCycles, boards: u128) {
        let hash = spectrum.hash();
        if let Some(row) = self.rows.find_mut(hash, |row| spectrum.is(row.key_in(&self.keys))) {
            row.boards += boards;
            return;
        }
        let key_start = self.keys.len();
        self.keys.extend(spectrum.cycles());
        self.keys[key_start..].sort_unstable_by_key(|cycles| cycles.length);
        self.add_row(hash, key_start, boards);
    }

    /// Adds the boards of `other`. Gives up, with `false`, as soon as that makes more than `most` spectra.
    pub fn try_add_table(&mut self, other: &Self, most: usize) -> bool {
        for other_row in &other.rows {
            let key = other_row.key_in(&other.keys);
            if let Some(row) = self.rows.find_mut(other_row.hash, |row| row.key_in(&self.keys) == key) {
                row.boards += other_row.boards;
                continue;
            }
            if self.len() == most {
                return false;
            }
            let key_start = self.keys.len();
            self.keys.extend_from_slice(key);
            self.add_row(other_row.hash, key_start, other_row.boards);
        }
        true
    }

    /// Adds the row of a new spectrum, which is the end of `keys`.
    fn add_row(&mut self, hash: u64, key_start: usize, boards: u128) {
        let key_end = u32::try_from(self.keys.len()).expect("the cap on spectra keeps a table far smaller");
        let row = Row { hash, key: key_start as u32..key_end, boards };
        self.rows.insert_unique(hash, row, |row| row.hash);
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.rows.clear();
        self.keys.clear();
    }

    pub fn to_map(&self) -> BTreeMap<Spectrum, u128> {
        self.rows.iter().map(|row| (spectrum_of(row.key_in(&self.keys)), row.boards)).collect()
    }
}

fn spectrum_of(key: &[GameCycles]) -> Spectrum {
    Spectrum::from_counts(key.iter().map(|cycles| (cycles.length.into(), cycles.count.into())))
}
