//! The vector operations in NEON.

#![allow(unsafe_code, reason = "intrinsics")]

use std::arch::aarch64::*;
use std::mem::transmute;

use super::macros::{four, intrinsics};
use super::operations::{Block, Row, Simd};

/// Proof that the CPU has NEON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        if std::arch::is_aarch64_feature_detected!("neon") { Some(Self(())) } else { None }
    }
}

/// Applies an intrinsic to the eight registers of `Words`.
macro_rules! eight {
    ($intrinsic:expr, $($value:expr),*) => { [four!($intrinsic, $($value[0]),*), four!($intrinsic, $($value[1]),*)] };
}

type Bytes = [uint8x16_t; 4];
type Words = [[uint16x8_t; 4]; 2];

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
        fn load_quad(blocks: &[Block; 4]) -> Bytes { transmute::<[Block; 4], Bytes>(*blocks) }
        fn store_quad(bytes: Bytes, blocks: &mut [Block; 4]) -> () { *blocks = transmute::<Bytes, [Block; 4]>(bytes) }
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

        fn load(row: &Row) -> Words { transmute::<Row, Words>(*row) }
        fn store(words: Words, row: &mut Row) -> () { *row = transmute::<Words, Row>(words) }
        fn splat(word: u16) -> Words { [[vdupq_n_u16(word); 4]; 2] }
        fn add(left: Words, right: Words) -> Words { eight!(vaddq_u16, left, right) }
        fn subtract(left: Words, right: Words) -> Words { eight!(vsubq_u16, left, right) }
        fn and(left: Words, right: Words) -> Words { eight!(vandq_u16, left, right) }
        fn equal(left: Words, right: Words) -> Words { eight!(vceqq_u16, left, right) }
        fn max(left: Words, right: Words) -> Words { eight!(vmaxq_u16, left, right) }
        fn max_signed(left: Words, right: Words) -> Words {
            let left = eight!(vreinterpretq_s16_u16, left);
            let right = eight!(vreinterpretq_s16_u16, right);
            let greater = eight!(vmaxq_s16, left, right);
            eight!(vreinterpretq_u16_s16, greater)
        }
        fn halve(words: Words) -> Words { eight!(vshrq_n_u16::<1>, words) }
        fn top_bit(words: Words) -> Words { eight!(vshrq_n_u16::<15>, words) }
        fn select(mask: Words, if_set: Words, if_clear: Words) -> Words { eight!(vbslq_u16, mask, if_set, if_clear) }
        fn set_lanes(mask: Words) -> u64 {
            // Each lane keeps its own bit of a byte, and pairwise sums gather each register's eight.
            let bits = transmute::<[u16; 8], uint16x8_t>([1, 2, 4, 8, 16, 32, 64, 128]);
            let [[a, b, c, d], [e, f, g, h]] = eight!(vandq_u16, mask, [[bits; 4]; 2]);
            let low = vpaddq_u16(vpaddq_u16(a, b), vpaddq_u16(c, d));
            let high = vpaddq_u16(vpaddq_u16(e, f), vpaddq_u16(g, h));
            vget_lane_u64::<0>(vreinterpret_u64_u8(vmovn_u16(vpaddq_u16(low, high))))
        }
    }
}
