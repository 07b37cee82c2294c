//! Sets and lists of the nodes of a batch.
//!
//! A node's place in its batch is its *slot*. Four nodes fill a vector, and are a *quad*. A set of a quad's nodes is
//! four bits.

/// The nodes in a batch, so that a slot is a byte. More measured no faster.
pub(super) const SLOTS: usize = 256;
pub(super) const QUADS: usize = SLOTS / 4;

/// By quad, a set of its nodes.
pub(super) type QuadSets = [u8; QUADS];

/// By set, its members, a byte each from the lowest: `0b1010` has the bytes 1, 3, 0, 0.
const MEMBERS: [u32; 16] = {
    let mut table = [0; 16];
    let mut set: usize = 1;
    while set < 16 {
        let without_lowest = set & (set - 1);
        table[set] = (table[without_lowest] << 8) | set.trailing_zeros();
        set += 1;
    }
    table
};

/// Adds 4 to each of four slots, which moves them to the next quad.
const NEXT_QUAD: u32 = u32::from_le_bytes([4; 4]);

/// The set of the nodes of `quad` that are among the first `count` nodes of all.
#[inline(always)]
pub(super) fn among_first(count: usize, quad: usize) -> u8 {
    let members = (count - 4 * quad).min(4);
    (1 << members) - 1
}

/// A list of slots, with no gaps, so that the vectors made from it are full.
pub(super) struct SlotList {
    /// It is read and written four at a time, so stale slots follow its end.
    slots: [u8; SLOTS + 4],
    count: usize,
}

impl SlotList {
    pub const EMPTY: Self = Self { slots: [0; SLOTS + 4], count: 0 };

    /// Lists the members of the first `quads` sets, with no branch on any of them. The later sets must be empty.
    ///
    /// Each set writes four slots, and the next overwrites those that were not members.
    #[inline(always)]
    pub fn fill(&mut self, sets: &QuadSets, quads: usize) {
        debug_assert!(sets.get(quads).is_none_or(|&set| set == 0), "a set past the last quad is not empty");
        let mut count = 0;
        let mut quad_start: u32 = 0;
        // Eight sets to a load: where a store goes then never waits for a load, nor the next load for that.
        let (sets_in_eights, _) = sets.as_chunks::<8>();
        for &eight_sets in &sets_in_eights[..quads.div_ceil(8)] {
            let eight_sets = u64::from_le_bytes(eight_sets);
            for place in 0..8 {
                let set = (eight_sets >> (8 * place)) as usize & 0b1111;
                let members = MEMBERS[set] + quad_start;
                // The remainder changes nothing, and saves a bounds check.
                self.slots[count % SLOTS..][..4].copy_from_slice(&members.to_le_bytes());
                count += set.count_ones() as usize;
                quad_start = quad_start.wrapping_add(NEXT_QUAD);
            }
        }
        self.count = count;
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count
    }

    /// The slot at `index`, which must be below the count.
    #[inline(always)]
    pub fn get(&self, index: u8) -> usize {
        debug_assert!(usize::from(index) < self.count);
        usize::from(self.slots[usize::from(index)])
    }

    #[inline(always)]
    pub fn slots(&self) -> &[u8] {
        &self.slots[..self.count]
    }

    /// The slots in fours. The last four may end in stale ones, whose results the caller must discard.
    #[inline(always)]
    pub fn quads(&self) -> &[[u8; 4]] {
        let (quads, _) = self.slots.as_chunks();
        &quads[..self.count.div_ceil(4)]
    }
}
