//! Finds the pairs of fillings, one of each side, that make a perfect board.
//!
//! The two tables are called *first* and *second*, and are taken in batches that fit the cache. Each stage is a loop of
//! its own over all the pairs of two batches, since short loops let the CPU overlap the work on several pairs.

use super::batches::{FirstBatch, MAX_FIRSTS, MAX_SECONDS, QUARTER, SPARE_SECOND, SecondBatch};
use super::nodes::{LiveNode, Nodes};
use super::one_cycle::{
    MAX_ROW_BLOCKS, Permutations, are_one_cycle, compose, eliminate_middle_block, eliminate_third_block,
};
use crate::search::perfect::blocks::ZERO_BLOCK;
use crate::simd::{BLOCK_BYTES, LANES, LaneSet, Lanes, Simd};
use crate::space::BoardCode;

/// The place of its second filling in the low byte, and above that the place of its first. The top bit tells whether
/// either has a tie.
type Pair = u16;

const FIRST_SHIFT: usize = 8;
const MAX_PAIRS: usize = MAX_FIRSTS << FIRST_SHIFT;
/// The quads of pairs that go through the stages of the test together.
const QUADS_PER_ROUND: usize = 32;

/// It has room for a spare vector.
type PairList = [Pair; MAX_PAIRS + LANES];

/// Whatever takes the perfect pairs.
pub(super) trait PerfectPairs {
    /// Whether every one must be named, and not just those with a tie.
    fn wants_every_pair(&self) -> bool;
    /// Takes the number of some that are not named.
    fn add_unnamed(&mut self, count: u64);
    /// Takes one, as the codes of its fillings.
    fn add_pair(&mut self, first: BoardCode, second: BoardCode);
}

/// Room for one batch of each table, and for their pairs.
pub(super) struct Pairing<S: Simd> {
    simd: S,
    firsts: FirstBatch,
    seconds: SecondBatch,
    /// By first filling, then by 16 seconds: the set of those with which it has no short cycle.
    sifted: [[LaneSet; MAX_SECONDS / LANES]; MAX_FIRSTS],
    /// Those pairs, in quads that share their first filling.
    pairs: PairList,
    permutations: [Permutations<S>; QUADS_PER_ROUND],
    /// By quad of pairs, the set of those that are perfect.
    perfect: [u8; MAX_PAIRS / 4],
    named_pairs: PairList,
}

impl<S: Simd> Pairing<S> {
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            firsts: FirstBatch::EMPTY,
            seconds: SecondBatch::EMPTY,
            sifted: Default::default(),
            pairs: [0; _],
            permutations: [[simd.repeat(&ZERO_BLOCK); MAX_ROW_BLOCKS]; _],
            perfect: [0; _],
            named_pairs: [0; _],
        }
    }

    /// Tries every pair of fillings from the two tables. From 2 to 48 paths cross the cut.
    pub fn try_all(&mut self, crossing: usize, tables: [&Nodes; 2], results: &mut impl PerfectPairs) {
        match crossing {
            ..=32 => self.try_batches::<2, 8>(tables, results),
            33..=40 => self.try_batches::<3, 10>(tables, results),
            41..=44 => self.try_batches::<3, 11>(tables, results),
            45.. => self.try_batches::<3, 12>(tables, results),
        }
    }

    /// The paths that cross fit `QUARTERS`, which fit `BLOCKS`.
    fn try_batches<const BLOCKS: usize, const QUARTERS: usize>(
        &mut self,
        [firsts, seconds]: [&Nodes; 2],
        results: &mut impl PerfectPairs,
    ) {
        let simd = self.simd;
        for second_nodes in seconds.live().chunks(MAX_SECONDS) {
            simd.enable(
                #[inline(always)]
                || self.seconds.take::<S, BLOCKS>(simd, second_nodes, seconds.links()),
            );
            for first_nodes in firsts.live().chunks(MAX_FIRSTS) {
                let pair_count = simd.enable(
                    #[inline(always)]
                    || {
                        self.firsts.take::<S, BLOCKS, QUARTERS>(simd, first_nodes, firsts.links());
                        self.sift::<BLOCKS, QUARTERS>(first_nodes.len());
                        self.list_sifted(first_nodes)
                    },
                );
                simd.enable(
                    #[inline(always)]
                    || self.test::<BLOCKS, QUARTERS>(pair_count),
                );
                simd.enable(
                    #[inline(always)]
                    || {
                        let named_count = self.count_unnamed(pair_count, results);
                        for &pair in &self.named_pairs[..named_count] {
                            let first_code = firsts.code_of(first_nodes[first_place(pair)]);
                            let second_code = seconds.code_of(second_nodes[second_place(pair)]);
                            results.add_pair(first_code, second_code);
                        }
                    },
                );
            }
        }
    }

    /// Marks the pairs in which no row of the second filling leads straight back to itself through the first.
    #[inline(always)]
    fn sift<const BLOCKS: usize, const QUARTERS: usize>(&mut self, first_count: usize) {
        let simd = self.simd;
        for (first, sets) in self.sifted[..first_count].iter_mut().enumerate() {
            let mut inverses = [simd.repeat(&ZERO_BLOCK); QUARTERS];
            for (quarter, inverse) in inverses.iter_mut().enumerate() {
                *inverse = simd.repeat_quarter(self.firsts.inverse::<BLOCKS>(first, quarter));
            }
            for (sixteen, set) in self.seconds.sixteens().iter().zip(sets) {
                let mut leads_back = simd.repeat(&ZERO_BLOCK);
                for (links, &inverse) in sixteen.quarters.iter().zip(&inverses) {
                    let leads_back_here = simd.equal_bytes(simd.load_quad(&links.0), inverse);
                    leads_back = simd.add_bytes(leads_back, leads_back_here);
                }
                *set = simd.zero_quarters(leads_back);
            }
        }
    }

    /// Lists the marked pairs, and gives how many there are. The spare second filling fills up each quad.
    #[inline(always)]
    fn list_sifted(&mut self, first_nodes: &[LiveNode]) -> usize {
        let simd = self.simd;
        let mut count = 0;
        for (first, (sets, node)) in self.sifted.iter().zip(first_nodes).enumerate() {
            let first_part = (first << FIRST_SHIFT) as Pair | node.tie_bit();
            for (sixteen, &set) in self.seconds.sixteens().iter().zip(sets) {
                let pairs = simd.or(simd.load(&sixteen.places), simd.splat(first_part));
                count += simd.pack(pairs, set, room_at(&mut self.pairs, count));
            }
            room_at(&mut self.pairs, count).fill(first_part | SPARE_SECOND as Pair);
            count = count.next_multiple_of(4);
        }
        count
    }

    /// Marks the listed pairs that are one cycle.
    #[inline(always)]
    fn test<const BLOCKS: usize, const QUARTERS: usize>(&mut self, count: usize) {
        let simd = self.simd;
        let (all_quads, _) = self.pairs[..count].as_chunks::<4>();
        for (quads, perfect) in all_quads.chunks(QUADS_PER_ROUND).zip(self.perfect.chunks_mut(QUADS_PER_ROUND)) {
            let round = &mut self.permutations[..quads.len()];
            for (permutations, &[a, b, c, d]) in round.iter_mut().zip(quads) {
                let links_of = |pair| self.seconds.links(second_place(pair));
                let second_links = [links_of(a), links_of(b), links_of(c), links_of(d)];
                let composed = compose::<S, BLOCKS>(simd, self.firsts.indices(first_place(a)), second_links);
                if BLOCKS == 3 {
                    *permutations = eliminate_third_block(simd, QUARTERS * QUARTER - 2 * BLOCK_BYTES, composed);
                } else {
                    [permutations[0], permutations[1]] = eliminate_middle_block::<S, BLOCKS>(simd, composed);
                }
            }
            if BLOCKS == 3 {
                finish_three_blocks(simd, round, perfect);
            } else {
                for (&[low, eliminated, _], perfect) in round.iter().zip(perfect) {
                    *perfect = are_one_cycle(simd, [low, eliminated]);
                }
            }
        }
    }

    /// Passes on the number of the perfect pairs that need not be named, and lists the others. Gives how many of those.
    #[inline(always)]
    fn count_unnamed(&mut self, count: usize, results: &mut impl PerfectPairs) -> usize {
        let simd = self.simd;
        // The last vector may end in stale pairs.
        self.perfect[count / 4..][..4].fill(0);
        let (pairs_by_vector, _) = self.pairs[..count.next_multiple_of(LANES)].as_chunks::<LANES>();
        let (sets_by_vector, _) = self.perfect.as_chunks::<4>();
        let always_named = if results.wants_every_pair() { LaneSet::MAX } else { 0 };

        let mut unnamed_count = 0;
        let mut named_count = 0;
        for (&pairs, &sets) in pairs_by_vector.iter().zip(sets_by_vector) {
            let pairs = simd.load(&Lanes(pairs));
            let perfect = join_fours(sets);
            let named = simd.set_lanes(pairs) | always_named;
            unnamed_count += u64::from((perfect & !named).count_ones());
            named_count += simd.pack(pairs, perfect & named, room_at(&mut self.named_pairs, named_count));
        }
        results.add_unnamed(unnamed_count);
        named_count
    }
}

/// The last two stages of the test. Each quad ends while the next begins, so that their chains of instructions overlap.
#[inline(always)]
fn finish_three_blocks<S: Simd>(simd: S, round: &[Permutations<S>], perfect: &mut [u8]) {
    let mut earlier = eliminate_middle_block::<S, 3>(simd, round[0]);
    for (&permutations, perfect) in round[1..].iter().zip(&mut *perfect) {
        let later = eliminate_middle_block::<S, 3>(simd, permutations);
        *perfect = are_one_cycle(simd, earlier);
        earlier = later;
    }
    perfect[round.len() - 1] = are_one_cycle(simd, earlier);
}

/// Joins four sets of four into one set of 16.
#[inline(always)]
fn join_fours(sets: [u8; 4]) -> LaneSet {
    // In hexadecimal, 0d0c0b0a becomes 00dc00ba, and then dcba.
    let spread = u32::from_le_bytes(sets);
    let twos = (spread | (spread >> 4)) & 0x00ff_00ff;
    (twos | (twos >> 8)) as LaneSet
}

#[inline(always)]
fn room_at(list: &mut PairList, place: usize) -> &mut [Pair; LANES] {
    // The remainder changes nothing, and saves a bounds check.
    list[place % MAX_PAIRS..].first_chunk_mut().expect("there is room for a spare vector")
}

#[inline(always)]
fn first_place(pair: Pair) -> usize {
    usize::from(pair >> FIRST_SHIFT) % MAX_FIRSTS
}

#[inline(always)]
fn second_place(pair: Pair) -> usize {
    usize::from(pair as u8)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::perfect::blocks::link_to;
    use crate::simd::{Instructions, VectorTask};

    /// By row, its label.
    type Filling = Vec<usize>;

    #[derive(Default)]
    struct Count {
        unnamed: u64,
        named: u64,
    }

    impl PerfectPairs for Count {
        fn wants_every_pair(&self) -> bool {
            false
        }

        fn add_unnamed(&mut self, count: u64) {
            self.unnamed += count;
        }

        fn add_pair(&mut self, _first: BoardCode, _second: BoardCode) {
            self.named += 1;
        }
    }

    fn has_tie(place: usize) -> bool {
        place % 7 == 3
    }

    fn nodes_of(fillings: &[Filling], blocks: usize) -> Nodes {
        let mut nodes = Nodes::default();
        let room = nodes.rewrite(blocks, fillings.len().div_ceil(4), Default::default());
        for (slot, filling) in fillings.iter().enumerate() {
            for row in 0..blocks * BLOCK_BYTES {
                let label = filling[row.min(filling.len() - 1)];
                let block = &mut room.links[slot / 4 * blocks + row / BLOCK_BYTES].0[slot % 4];
                block[row % BLOCK_BYTES] = link_to(label as u16, blocks);
            }
            room.live[slot] = LiveNode(slot as u16 | if has_tie(slot) { LiveNode::HAS_TIE } else { 0 });
        }
        nodes.keep_live(fillings.len());
        nodes
    }

    fn is_one_cycle(first: &Filling, second: &Filling) -> bool {
        let mut labels = std::iter::successors(Some(0), |&label| Some(second[first[label]])).skip(1);
        labels.position(|label| label == 0) == Some(first.len() - 1)
    }

    /// Random ones, after those whose products have the longest paths through each block.
    fn fillings(crossing: usize, count: usize, random: &mut fastrand::Rng) -> Vec<Filling> {
        let rotation = |steps: usize| (0..crossing).map(|row| (row + steps) % crossing).collect();
        let mut fillings: Vec<Filling> = vec![rotation(0), rotation(1), rotation(crossing - 1)];
        fillings.resize_with(count, || {
            let mut filling = rotation(0);
            random.shuffle(&mut filling);
            filling
        });
        fillings
    }

    struct CheckEveryCrossing;

    impl VectorTask for CheckEveryCrossing {
        type Output = ();

        fn run<S: Simd>(self, simd: S) {
            let mut random = fastrand::Rng::with_seed(48);
            let mut pairing = Box::new(Pairing::new(simd));
            for crossing in 2..=48 {
                let firsts = fillings(crossing, random.usize(3..=2 * MAX_FIRSTS), &mut random);
                let seconds = fillings(crossing, random.usize(3..=2 * MAX_SECONDS), &mut random);
                let mut expected = Count::default();
                for (first_place, first) in firsts.iter().enumerate() {
                    for (second_place, second) in seconds.iter().enumerate() {
                        let is_named = has_tie(first_place) || has_tie(second_place);
                        let count = if is_named { &mut expected.named } else { &mut expected.unnamed };
                        *count += u64::from(is_one_cycle(first, second));
                    }
                }

                let blocks = crossing.div_ceil(BLOCK_BYTES).max(2);
                let mut found = Count::default();
                pairing.try_all(crossing, [&nodes_of(&firsts, blocks), &nodes_of(&seconds, blocks)], &mut found);
                assert_eq!((found.unnamed, found.named), (expected.unnamed, expected.named), "{crossing} paths");
            }
        }
    }

    #[test]
    fn the_pairs_that_are_one_cycle_are_found_however_many_paths_cross() {
        for instructions in Instructions::available() {
            let has_run = instructions.run(CheckEveryCrossing).is_some();
            assert_eq!(has_run, instructions != Instructions::Scalar);
        }
    }
}
