//! The seeded permutation that turns a shard's number into its prefix.
//!
//! Stored runs depend on every constant here: see [`SHARD_NUMBERING`](crate::SHARD_NUMBERING).
//!
//! A number is held as limbs of a few base-s digits each, least significant first. A Feistel network adds a hash of
//! one half of the limbs to the other half, limb by limb. That is a bijection at any radix, with no big arithmetic.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

const MAX_LIMB_VALUES: u32 = 4096;
pub(crate) const MAX_LIMB_DIGITS: usize = 12;
/// 121 digits in base 8 need 31.
const MAX_LIMBS: usize = 32;
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

pub(crate) type Limbs = [u16; MAX_LIMBS];

#[derive(Debug)]
pub(crate) struct Order {
    base: u32,
    /// The digits in each limb.
    widths: Vec<usize>,
    radices: Vec<u16>,
    round_keys: Vec<u64>,
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014; constants by David Stafford).
fn mix(mut value: u64) -> u64 {
    value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// The most digits in `base` that have at most `limit` values, up to `cap` digits.
pub(crate) fn digits_within(base: usize, limit: u64, cap: usize) -> usize {
    limit.checked_ilog(base as u64).map_or(cap, |digits| cap.min(digits as usize))
}

impl Order {
    pub fn new(base: usize, digits: usize, seed: u64) -> Self {
        let limbs = digits.div_ceil(digits_within(base, MAX_LIMB_VALUES.into(), MAX_LIMB_DIGITS)).max(2);
        let widths: Vec<_> = (0..limbs).map(|limb| (digits + limb) / limbs).collect();
        let radices = widths.iter().map(|&width| (base as u16).pow(width as u32)).collect();
        // Small halves collide often, and need more rounds to look random.
        let rounds = if limbs > 4 { 4 } else { 10 };
        let round_keys = (1..=rounds).map(|round| mix(mix(seed).wrapping_add(GOLDEN_RATIO.wrapping_mul(round))));
        Self { base: base as u32, widths, radices, round_keys: round_keys.collect() }
    }

    pub fn widths(&self) -> &[usize] {
        &self.widths
    }

    pub fn limbs_of(&self, number: &BigUint) -> Limbs {
        let (mut limbs, mut rest) = (Limbs::default(), number.clone());
        for (limb, &radix) in limbs.iter_mut().zip(&self.radices) {
            *limb = (&rest % radix).to_u16().unwrap_or_default();
            rest /= radix;
        }
        limbs
    }

    #[inline]
    pub fn advance(&self, limbs: &mut Limbs, mut carry: u64) {
        for (limb, &radix) in limbs.iter_mut().zip(&self.radices) {
            let sum = u64::from(*limb) + carry;
            if sum < radix.into() {
                *limb = sum as u16;
                return;
            }
            (*limb, carry) = ((sum % u64::from(radix)) as u16, sum / u64::from(radix));
        }
    }

    /// The prefix of the shard with this number.
    #[inline]
    pub fn shuffle(&self, mut limbs: Limbs) -> Limbs {
        (0..self.round_keys.len()).for_each(|round| self.round(&mut limbs, round, |offset, _| offset));
        limbs
    }

    /// The number of the shard whose prefix has these digits.
    pub fn number_of(&self, digits: &[u8]) -> BigUint {
        let (mut limbs, mut rest) = (Limbs::default(), digits);
        for (limb, &width) in limbs.iter_mut().zip(&self.widths) {
            let own;
            (own, rest) = rest.split_at(width);
            *limb = own.iter().rfold(0, |value, &digit| value * self.base + u32::from(digit)) as u16;
        }
        (0..self.round_keys.len())
            .rev()
            .for_each(|round| self.round(&mut limbs, round, |offset, radix| radix - offset));
        self.radices.iter().zip(limbs).rfold(BigUint::ZERO, |number, (&radix, limb)| number * radix + limb)
    }

    #[inline]
    fn round(&self, limbs: &mut Limbs, round: usize, direct: impl Fn(u16, u16) -> u16) {
        let middle = self.radices.len() / 2;
        let (low, high) = limbs[..self.radices.len()].split_at_mut(middle);
        let (read, written, radices) = if round.is_multiple_of(2) {
            (low, high, &self.radices[middle..])
        } else {
            (high, low, &self.radices[..middle])
        };
        let absorb = |hash: u64, &limb: &u16| (hash ^ u64::from(limb)).wrapping_mul(GOLDEN_RATIO).rotate_left(29);
        let mut hash = read.iter().fold(self.round_keys[round], absorb);
        for (limb, &radix) in written.iter_mut().zip(radices) {
            hash = hash.wrapping_add(GOLDEN_RATIO);
            let offset = (((mix(hash) >> 32) * u64::from(radix)) >> 32) as u16;
            let sum = *limb + direct(offset, radix);
            *limb = sum.min(sum.wrapping_sub(radix));
        }
    }

    /// The digits of each value that a limb can have, least significant first.
    pub fn digit_table(&self) -> Vec<[u8; MAX_LIMB_DIGITS]> {
        let digits_of = |mut value: u32| {
            std::array::from_fn(|_| {
                let digit = value % self.base;
                value /= self.base;
                digit as u8
            })
        };
        (0..self.radices.iter().copied().max().unwrap_or(1).into()).map(digits_of).collect()
    }
}
