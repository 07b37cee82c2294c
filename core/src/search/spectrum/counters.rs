//! A histogram that is fast to add to.

/// The bits of a key that count. A length's top bit holds its parity: see `lanes.rs`.
const KEY_BITS: u16 = 0x7fff;

/// Counts by key. Key 0 stands for nothing, so a lane that does not count needs no branch.
///
/// Neighbouring keys are often equal, and an addition would then wait for the one before. So each key has four
/// counters, which take turns.
pub(super) struct Counters(Vec<[u64; 4]>);

impl Counters {
    pub fn new(greatest_key: usize) -> Self {
        Self(vec![[0; 4]; greatest_key + 1])
    }

    /// Adds `amount` to a key, for the node in `lane`.
    #[inline(always)]
    pub fn add(&mut self, key: u16, lane: usize, amount: u16) {
        self.0[usize::from(key & KEY_BITS)][lane % 4] += u64::from(amount);
    }

    /// Adds 1 to each of `keys`. They are taken in fours, and any that are left over are ignored.
    #[inline(always)]
    pub fn add_each(&mut self, keys: &[u16]) {
        let counters = &mut self.0[..];
        let (keys_in_fours, _) = keys.as_chunks::<4>();
        for &four_keys in keys_in_fours {
            for (turn, key) in four_keys.into_iter().enumerate() {
                counters[usize::from(key & KEY_BITS)][turn] += 1;
            }
        }
    }

    /// Each key from 1 up, with its count.
    pub fn totals(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.iter().map(|counters| counters.iter().sum()).enumerate().skip(1)
    }
}
