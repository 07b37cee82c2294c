//! The vector operations in AVX2.

#![allow(unsafe_code, reason = "intrinsics")]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::macros::{four, intrinsics};
use super::operations::{Block, Row, Simd};

/// Proof that the CPU has AVX2, and the scalar bit instructions that came with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let has_bit_instructions =
            is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt");
        if is_x86_feature_detected!("avx2") && has_bit_instructions { Some(Self(())) } else { None }
    }
}

/// Applies an intrinsic to both registers of `Bytes`.
macro_rules! two {
    ($intrinsic:expr, $($value:expr),*) => { [$intrinsic($($value[0]),*), $intrinsic($($value[1]),*)] };
}

type Bytes = [__m256i; 2];
type Words = [__m256i; 4];

/// `_mm256_packs_epi16` interleaves its inputs by halves. This order of quarters undoes that.
const UNPACK: i32 = 0b11_01_10_00;
/// The same for a set of four bits, where a lookup is cheaper than crossing the halves.
const UNPACKED_SETS: [u8; 16] = [0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15];

impl Simd for Avx2 {
    type Bytes = Bytes;
    type Words = Words;

    #[inline(always)]
    fn enable<Output>(self, work: impl FnOnce() -> Output) -> Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<Output>(work: impl FnOnce() -> Output) -> Output {
            work()
        }
        // SAFETY: `self` proves that the CPU has these features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn index<const FAR: bool>(self, bytes: Bytes) -> Bytes {
        if !FAR {
            return bytes;
        }
        // A shuffle treats an index as outside if its top bit is set, and otherwise reads its low four bits.
        // Adding 0x70, with saturation, takes 0 to 15 to 0x70 to 0x7f, and sets the top bit of every other byte.
        // SAFETY: `self` proves that the CPU has AVX2.
        unsafe { two!(_mm256_adds_epu8, bytes, [_mm256_set1_epi8(0x70); 2]) }
    }

    intrinsics! {
        fn gather(blocks: [&Block; 4]) -> Bytes {
            let [a, b, c, d] = transmute::<[Block; 4], [__m128i; 4]>([*blocks[0], *blocks[1], *blocks[2], *blocks[3]]);
            [_mm256_set_m128i(b, a), _mm256_set_m128i(d, c)]
        }
        fn repeat(block: &Block) -> Bytes { [_mm256_broadcastsi128_si256(transmute::<Block, __m128i>(*block)); 2] }
        fn load_quad(blocks: &[Block; 4]) -> Bytes { transmute::<[Block; 4], Bytes>(*blocks) }
        fn store_quad(bytes: Bytes, blocks: &mut [Block; 4]) -> () { *blocks = transmute::<Bytes, [Block; 4]>(bytes) }
        fn look_up(table: Bytes, index: Bytes) -> Bytes { two!(_mm256_shuffle_epi8, table, index) }
        fn look_up_or(table: Bytes, index: Bytes, outside: Bytes) -> Bytes {
            let found = two!(_mm256_shuffle_epi8, table, index);
            two!(_mm256_blendv_epi8, found, outside, index)
        }
        fn inside(index: Bytes) -> Bytes { two!(_mm256_cmpgt_epi8, index, [_mm256_set1_epi8(-1); 2]) }
        fn add_bytes(left: Bytes, right: Bytes) -> Bytes { two!(_mm256_add_epi8, left, right) }
        fn max_bytes(left: Bytes, right: Bytes) -> Bytes { two!(_mm256_max_epu8, left, right) }
        fn and_bytes(left: Bytes, right: Bytes) -> Bytes { two!(_mm256_and_si256, left, right) }
        fn or_bytes(left: Bytes, right: Bytes) -> Bytes { two!(_mm256_or_si256, left, right) }
        fn equal_bytes(left: Bytes, right: Bytes) -> Bytes { two!(_mm256_cmpeq_epi8, left, right) }
        fn zero_blocks(bytes: Bytes) -> usize {
            // Saturation keeps whatever is not 0, and leaves each block one 64-bit element.
            let packed = _mm256_packs_epi16(bytes[0], bytes[1]);
            let zeros = _mm256_cmpeq_epi64(packed, _mm256_setzero_si256());
            let interleaved_set = _mm256_movemask_pd(_mm256_castsi256_pd(zeros)) as usize & 15;
            UNPACKED_SETS[interleaved_set].into()
        }

        fn load(row: &Row) -> Words { transmute::<Row, Words>(*row) }
        fn store(words: Words, row: &mut Row) -> () { *row = transmute::<Words, Row>(words) }
        fn splat(word: u16) -> Words { [_mm256_set1_epi16(word.cast_signed()); 4] }
        fn add(left: Words, right: Words) -> Words { four!(_mm256_add_epi16, left, right) }
        fn subtract(left: Words, right: Words) -> Words { four!(_mm256_sub_epi16, left, right) }
        fn and(left: Words, right: Words) -> Words { four!(_mm256_and_si256, left, right) }
        fn equal(left: Words, right: Words) -> Words { four!(_mm256_cmpeq_epi16, left, right) }
        fn max(left: Words, right: Words) -> Words { four!(_mm256_max_epu16, left, right) }
        fn max_signed(left: Words, right: Words) -> Words { four!(_mm256_max_epi16, left, right) }
        fn halve(words: Words) -> Words { four!(_mm256_srli_epi16::<1>, words) }
        fn top_bit(words: Words) -> Words { four!(_mm256_srli_epi16::<15>, words) }
        fn select(mask: Words, if_set: Words, if_clear: Words) -> Words {
            four!(_mm256_blendv_epi8, if_clear, if_set, mask)
        }
        fn set_lanes(mask: Words) -> u64 {
            let low_bytes = _mm256_permute4x64_epi64::<UNPACK>(_mm256_packs_epi16(mask[0], mask[1]));
            let high_bytes = _mm256_permute4x64_epi64::<UNPACK>(_mm256_packs_epi16(mask[2], mask[3]));
            let low_lanes = _mm256_movemask_epi8(low_bytes).cast_unsigned();
            let high_lanes = _mm256_movemask_epi8(high_bytes).cast_unsigned();
            u64::from(low_lanes) | (u64::from(high_lanes) << 32)
        }
    }
}
