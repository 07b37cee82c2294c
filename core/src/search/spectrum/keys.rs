//! Lists the keys that wait to be counted.

use crate::search::room::first_of;
use crate::simd::{LANES, Simd};

#[derive(Default)]
pub(super) struct KeyList {
    /// Stale keys follow the first `count`.
    keys: Vec<u16>,
    count: usize,
}

/// Adds to a list. It keeps the count in a register, and writes it back when it is dropped.
pub(super) struct KeyWriter<'a> {
    keys: &'a mut [u16],
    /// It is narrow, so that the compiler knows that no sum of it overflows.
    count: u32,
    list_count: &'a mut usize,
}

impl KeyList {
    #[cfg(test)]
    pub fn of(keys: &[u16]) -> Self {
        Self { keys: keys.to_vec(), count: keys.len() }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    /// A writer that has room for this many more vectors.
    #[inline(always)]
    pub fn writer(&mut self, vectors: usize) -> KeyWriter<'_> {
        // Packing needs room for two, even if it is given one.
        let keys = first_of(&mut self.keys, self.count + (vectors + 1) * LANES);
        KeyWriter { keys, count: self.count as u32, list_count: &mut self.count }
    }

    /// Empties it. Key 0, which is ignored, fills up the last round.
    #[inline(always)]
    pub fn take_in_rounds<const ROUND: usize>(&mut self) -> &[[u16; ROUND]] {
        let count = std::mem::take(&mut self.count);
        let keys = first_of(&mut self.keys, count + ROUND);
        keys[count..][..ROUND].fill(0);
        keys[..count.next_multiple_of(ROUND)].as_chunks().0
    }
}

impl KeyWriter<'_> {
    /// Adds the keys of the lanes whose flags are not 0.
    #[inline(always)]
    pub fn push_flagged<S: Simd>(&mut self, simd: S, keys: [S::Words; 2], flags: [S::Words; 2]) {
        self.count += simd.pack_flagged(keys, flags, self.room()) as u32;
    }

    #[inline(always)]
    pub fn push_all<S: Simd>(&mut self, simd: S, keys: S::Words) {
        *self.room() = simd.store(keys).0;
        self.count += LANES as u32;
    }

    #[inline(always)]
    fn room<const KEYS: usize>(&mut self) -> &mut [u16; KEYS] {
        let start = self.count as usize;
        let room = &mut self.keys[start..start + KEYS];
        room.try_into().expect("that is its length")
    }
}

impl Drop for KeyWriter<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.list_count = self.count as usize;
    }
}
