//! The vector operations in AVX2.

#![allow(unsafe_code, reason = "intrinsics")]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::macros::{intrinsics, two};
use super::operations::{Block, LANES, LaneSet, Lanes, PACKINGS, Simd};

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

type Bytes = [__m256i; 2];
type Words = __m256i;

/// `_mm256_packs_epi16` interleaves its inputs by halves. This undoes that in a set of four blocks.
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

    #[inline(always)]
    fn pack_flagged(self, words: [Words; 2], flags: [Words; 2], room: &mut [u16; 2 * LANES]) -> usize {
        // SAFETY: `self` proves that the CPU has AVX2. Each of the four rounds writes 8 words, and then moves on by at
        // most 8, so all lie within the 32 of `room`. The compiler cannot see that, and this loop is a fifth of the
        // work.
        unsafe {
            // Narrowing to bytes interleaves the two by halves, so the halves are taken in that order.
            let flag_bytes = _mm256_packs_epi16(flags[0], flags[1]);
            let sets = _mm256_movemask_epi8(_mm256_cmpgt_epi8(flag_bytes, _mm256_setzero_si256()));
            let [first_low, first_high, second_low, second_high] = transmute::<[Words; 2], [__m128i; 4]>(words);
            let mut count = 0;
            for (half, set) in [first_low, second_low, first_high, second_high].into_iter().zip(sets.to_le_bytes()) {
                let packing = &PACKINGS[usize::from(set)];
                let packed = _mm_shuffle_epi8(half, transmute::<Block, __m128i>(packing.shuffle));
                _mm_storeu_si128(room.as_mut_ptr().add(count).cast(), packed);
                count += packing.count;
            }
            count
        }
    }

    intrinsics! {
        fn gather(blocks: [&Block; 4]) -> Bytes {
            let [a, b, c, d] = transmute::<[Block; 4], [__m128i; 4]>([*blocks[0], *blocks[1], *blocks[2], *blocks[3]]);
            [_mm256_set_m128i(b, a), _mm256_set_m128i(d, c)]
        }
        fn repeat(block: &Block) -> Bytes { [_mm256_broadcastsi128_si256(transmute::<Block, __m128i>(*block)); 2] }
        fn repeat_quarter(quarter: [u8; 4]) -> Bytes { [_mm256_set1_epi32(i32::from_le_bytes(quarter)); 2] }
        fn load_quad(blocks: &[Block; 4]) -> Bytes { transmute::<[Block; 4], Bytes>(*blocks) }
        fn store_quad(bytes: Bytes, blocks: &mut [Block; 4]) -> () { *blocks = transmute::<Bytes, [Block; 4]>(bytes) }
        fn transpose_quarters(vectors: [Bytes; 4]) -> [Bytes; 4] {
            let [a, b, c, d] = vectors;
            let low_ab = two!(_mm256_unpacklo_epi32, a, b);
            let low_cd = two!(_mm256_unpacklo_epi32, c, d);
            let high_ab = two!(_mm256_unpackhi_epi32, a, b);
            let high_cd = two!(_mm256_unpackhi_epi32, c, d);
            [
                two!(_mm256_unpacklo_epi64, low_ab, low_cd),
                two!(_mm256_unpackhi_epi64, low_ab, low_cd),
                two!(_mm256_unpacklo_epi64, high_ab, high_cd),
                two!(_mm256_unpackhi_epi64, high_ab, high_cd),
            ]
        }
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
        fn zero_quarters(bytes: Bytes) -> LaneSet {
            let [low, high] = two!(_mm256_cmpeq_epi32, bytes, [_mm256_setzero_si256(); 2]);
            let low_set = _mm256_movemask_ps(_mm256_castsi256_ps(low));
            let high_set = _mm256_movemask_ps(_mm256_castsi256_ps(high));
            (low_set | (high_set << 8)) as LaneSet
        }

        fn load(lanes: &Lanes) -> Words { transmute::<Lanes, Words>(*lanes) }
        fn store(words: Words) -> Lanes { transmute::<Words, Lanes>(words) }
        fn splat(word: u16) -> Words { _mm256_set1_epi16(word.cast_signed()) }
        fn add(left: Words, right: Words) -> Words { _mm256_add_epi16(left, right) }
        fn subtract(left: Words, right: Words) -> Words { _mm256_sub_epi16(left, right) }
        fn subtract_saturating(left: Words, right: Words) -> Words { _mm256_subs_epu16(left, right) }
        fn multiply(left: Words, right: Words) -> Words { _mm256_mullo_epi16(left, right) }
        fn halve(words: Words) -> Words { _mm256_srli_epi16::<1>(words) }
        fn max(left: Words, right: Words) -> Words { _mm256_max_epu16(left, right) }
        fn and(left: Words, right: Words) -> Words { _mm256_and_si256(left, right) }
        fn or(left: Words, right: Words) -> Words { _mm256_or_si256(left, right) }
        fn look_up_words(table: &Block, indices: Words) -> Words {
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(transmute::<Block, __m128i>(*table)), indices)
        }
        fn equal(left: Words, right: Words) -> Words { _mm256_cmpeq_epi16(left, right) }
        fn greater_signed(left: Words, right: Words) -> Words { _mm256_cmpgt_epi16(left, right) }
        fn select(mask: Words, if_set: Words, if_clear: Words) -> Words { _mm256_blendv_epi8(if_clear, if_set, mask) }
        fn set_lanes(words: Words) -> LaneSet {
            let [low, high] = transmute::<Words, [__m128i; 2]>(words);
            _mm_movemask_epi8(_mm_packs_epi16(low, high)) as LaneSet
        }
        fn pack(words: Words, lanes: LaneSet, room: &mut [u16; LANES]) -> usize {
            let mut place = 0;
            for (half, set) in transmute::<Words, [__m128i; 2]>(words).into_iter().zip(lanes.to_le_bytes()) {
                let shuffle = transmute::<Block, __m128i>(PACKINGS[usize::from(set)].shuffle);
                let packed = transmute::<__m128i, [u16; 8]>(_mm_shuffle_epi8(half, shuffle));
                room[place..][..8].copy_from_slice(&packed);
                place = set.count_ones() as usize;
            }
            lanes.count_ones() as usize
        }
    }
}
