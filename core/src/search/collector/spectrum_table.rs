//! Boards by spectrum, in a hash table that makes no allocation for each.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::FixedState;
use hashbrown::HashTable;

use crate::game::Spectrum;
use crate::search::closed_cycles::GameCycles;

const USUAL_DISTINCT_LENGTHS: usize = 8;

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
    /// An empty table with room for this many spectra of a usual length.
    pub fn with_capacity(spectra: usize) -> Self {
        Self { rows: HashTable::with_capacity(spectra), keys: Vec::with_capacity(spectra * USUAL_DISTINCT_LENGTHS) }
    }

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::closed_cycles::game_cycles;

    const STATES: usize = 625;

    fn counted(half_step_cycles: &[u16]) -> CountedCycles {
        let mut spectrum = CountedCycles::new(STATES);
        spectrum.set(half_step_cycles.iter().copied().map(game_cycles));
        spectrum
    }

    #[test]
    fn half_step_cycles_that_give_one_spectrum_share_a_row() {
        let mut table = SpectrumTable::default();
        table.add(&counted(&[6, 3, 8]), 1);
        table.add(&counted(&[8, 3, 3, 3]), 1 << 100);
        table.add(&counted(&[3, 8, 6]), 2);
        assert_eq!(table.to_map(), [(Spectrum::from_iter([3, 3, 3, 4, 4]), (1 << 100) + 3)].into());
    }

    #[test]
    fn spectra_with_one_hash_stay_apart() {
        let spectrum = counted(&[3, 5]);
        for other in [&[3][..], &[3, 7], &[3, 5, 5], &[3, 5, 7]] {
            let mut with_false_hash = SpectrumTable::default();
            with_false_hash.keys.extend(counted(other).cycles());
            with_false_hash.add_row(spectrum.hash(), 0, 1);

            let mut table = SpectrumTable::default();
            table.add(&spectrum, 1);
            assert!(table.try_add_table(&with_false_hash, 2));
            assert_eq!(table.len(), 2);

            with_false_hash.add(&spectrum, 1);
            assert_eq!(with_false_hash.len(), 2);
        }
    }

    #[test]
    fn there_is_room_for_the_most_lengths_that_a_board_can_have() {
        for size in 1..=crate::MAX_SEARCH_SIZE {
            let states = size.pow(4);
            let mut lengths = Vec::new();
            let mut states_left = states as u16;
            for length in 1.. {
                if length > states_left {
                    break;
                }
                lengths.push(length);
                states_left -= length;
            }
            lengths.extend(std::iter::repeat_n(1, states_left.into()));

            let mut spectrum = CountedCycles::new(states);
            spectrum.set(lengths.iter().map(|&length| GameCycles { length, count: 1 }));
            let mut table = SpectrumTable::default();
            table.add(&spectrum, 1);
            assert_eq!(table.to_map(), [(lengths.into_iter().map(u64::from).collect(), 1)].into());
        }
    }
}
