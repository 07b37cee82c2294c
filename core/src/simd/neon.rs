//! The vector operations in NEON.

#![allow(unsafe_code, reason = "intrinsics")]

use std::arch::aarch64::*;
use std::mem::transmute;

use super::macros::{four, intrinsics, two};
use super::operations::{Block, LANES, LaneSet, Lanes, PACKINGS, Simd};

/// Proof that the CPU has NEON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        if std::arch::is_aarch64_feature_detected!("neon") { Some(Self(())) } else { None }
    }
}

type Bytes = [uint8x16_t; 4];
type Words = [uint16x8_t; 2];

impl Simd for Neon {
    type Bytes = Bytes;
    type Words = Words;

    #[inline(always)]
    fn enable<Output>(self, work: impl FnOnce() -> Output) -> Output {
        #[target_feature(enable = "neon")]
        fn enabled<Output>(work: impl FnOnce() -> Output) -> Output {
            work()
        }
        // SAFETY: `self` proves that the CPU has this feature.
        unsafe { enabled(work) }
    }

    /// A table lookup already treats every byte from 16 up as outside.
    #[inline(always)]
    fn index<const FAR: bool>(self, bytes: Bytes) -> Bytes {
        bytes
    }

    intrinsics! {
        fn gather(blocks: [&Block; 4]) -> Bytes {
            transmute::<[Block; 4], Bytes>([*blocks[0], *blocks[1], *blocks[2], *blocks[3]])
        }
        fn repeat(block: &Block) -> Bytes { transmute::<[Block; 4], Bytes>([*block; 4]) }
        fn repeat_quarter(quarter: [u8; 4]) -> Bytes {
            let copies = vdupq_n_u32(u32::from_le_bytes(quarter));
            [vreinterpretq_u8_u32(copies); 4]
        }
        fn load_quad(blocks: &[Block; 4]) -> Bytes { transmute::<[Block; 4], Bytes>(*blocks) }
        fn store_quad(bytes: Bytes, blocks: &mut [Block; 4]) -> () { *blocks = transmute::<Bytes, [Block; 4]>(bytes) }
        fn transpose_quarters(vectors: [Bytes; 4]) -> [Bytes; 4] {
            let [a, b, c, d] = transmute::<[Bytes; 4], [[uint32x4_t; 4]; 4]>(vectors);
            let low_ac = four!(vzip1q_u32, a, c);
            let low_bd = four!(vzip1q_u32, b, d);
            let high_ac = four!(vzip2q_u32, a, c);
            let high_bd = four!(vzip2q_u32, b, d);
            transmute::<[[uint32x4_t; 4]; 4], [Bytes; 4]>([
                four!(vzip1q_u32, low_ac, low_bd),
                four!(vzip2q_u32, low_ac, low_bd),
                four!(vzip1q_u32, high_ac, high_bd),
                four!(vzip2q_u32, high_ac, high_bd),
            ])
        }
        fn look_up(table: Bytes, index: Bytes) -> Bytes { four!(vqtbl1q_u8, table, index) }
        fn look_up_or(table: Bytes, index: Bytes, outside: Bytes) -> Bytes { four!(vqtbx1q_u8, outside, table, index) }
        fn inside(index: Bytes) -> Bytes { four!(vcltq_u8, index, [vdupq_n_u8(16); 4]) }
        fn add_bytes(left: Bytes, right: Bytes) -> Bytes { four!(vaddq_u8, left, right) }
        fn max_bytes(left: Bytes, right: Bytes) -> Bytes { four!(vmaxq_u8, left, right) }
        fn and_bytes(left: Bytes, right: Bytes) -> Bytes { four!(vandq_u8, left, right) }
        fn or_bytes(left: Bytes, right: Bytes) -> Bytes { four!(vorrq_u8, left, right) }
        fn equal_bytes(left: Bytes, right: Bytes) -> Bytes { four!(vceqq_u8, left, right) }
        fn zero_blocks(bytes: Bytes) -> usize {
            // Pairwise maxima leave each block one 32-bit element.
            let packed = vpmaxq_u8(vpmaxq_u8(bytes[0], bytes[1]), vpmaxq_u8(bytes[2], bytes[3]));
            let bits = transmute::<[u32; 4], uint32x4_t>([1, 2, 4, 8]);
            vaddvq_u32(vandq_u32(vceqzq_u32(vreinterpretq_u32_u8(packed)), bits)) as usize
        }
        fn zero_quarters(bytes: Bytes) -> LaneSet {
            let quarters = four!(vreinterpretq_u32_u8, bytes);
            let masks = four!(vceqzq_u32, quarters);
            let [a, b, c, d] = four!(vreinterpretq_u16_u32, masks);
            // Half of each mask is enough.
            Neon(()).set_lanes([vuzp1q_u16(a, b), vuzp1q_u16(c, d)])
        }

        fn load(lanes: &Lanes) -> Words { transmute::<Lanes, Words>(*lanes) }
        fn store(words: Words) -> Lanes { transmute::<Words, Lanes>(words) }
        fn splat(word: u16) -> Words { [vdupq_n_u16(word); 2] }
        fn add(left: Words, right: Words) -> Words { two!(vaddq_u16, left, right) }
        fn subtract(left: Words, right: Words) -> Words { two!(vsubq_u16, left, right) }
        fn subtract_saturating(left: Words, right: Words) -> Words { two!(vqsubq_u16, left, right) }
        fn multiply(left: Words, right: Words) -> Words { two!(vmulq_u16, left, right) }
        fn halve(words: Words) -> Words { two!(vshrq_n_u16::<1>, words) }
        fn max(left: Words, right: Words) -> Words { two!(vmaxq_u16, left, right) }
        fn and(left: Words, right: Words) -> Words { two!(vandq_u16, left, right) }
        fn or(left: Words, right: Words) -> Words { two!(vorrq_u16, left, right) }
        fn look_up_words(table: &Block, indices: Words) -> Words {
            let tables = [transmute::<Block, uint8x16_t>(*table); 2];
            let index_bytes = two!(vreinterpretq_u8_u16, indices);
            let found = two!(vqtbl1q_u8, tables, index_bytes);
            two!(vreinterpretq_u16_u8, found)
        }
        fn equal(left: Words, right: Words) -> Words { two!(vceqq_u16, left, right) }
        fn greater_signed(left: Words, right: Words) -> Words {
            let left = two!(vreinterpretq_s16_u16, left);
            let right = two!(vreinterpretq_s16_u16, right);
            two!(vcgtq_s16, left, right)
        }
        fn select(mask: Words, if_set: Words, if_clear: Words) -> Words { two!(vbslq_u16, mask, if_set, if_clear) }
        fn set_lanes(words: Words) -> LaneSet {
            // Each lane of a mask keeps its own bit, and a sum gathers them.
            let bits = transmute::<[u16; LANES], Words>(std::array::from_fn(|lane| 1 << lane));
            let signed = two!(vreinterpretq_s16_u16, words);
            let masks = two!(vcltzq_s16, signed);
            let [low, high] = two!(vandq_u16, masks, bits);
            vaddvq_u16(vorrq_u16(low, high))
        }
        fn pack_flagged(words: [Words; 2], flags: [Words; 2], room: &mut [u16; 2 * LANES]) -> usize {
            let neon = Neon(());
            let mut count = 0;
            for (words, flags) in words.into_iter().zip(flags) {
                let lanes = neon.set_lanes(two!(vtstq_u16, flags, flags));
                count += neon.pack(words, lanes, room[count..].first_chunk_mut().expect("at most half is full"));
            }
            count
        }
        fn pack(words: Words, lanes: LaneSet, room: &mut [u16; LANES]) -> usize {
            let mut place = 0;
            for (half, set) in words.into_iter().zip(lanes.to_le_bytes()) {
                let shuffle = transmute::<Block, uint8x16_t>(PACKINGS[usize::from(set)].shuffle);
                let packed = transmute::<uint8x16_t, [u16; 8]>(vqtbl1q_u8(vreinterpretq_u8_u16(half), shuffle));
                room[place..][..8].copy_from_slice(&packed);
                place = set.count_ones() as usize;
            }
            lanes.count_ones() as usize
        }
    }
}
