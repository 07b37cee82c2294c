//! Every kernel against the naive reference, and the shards against the space.

use std::collections::{BTreeMap, BTreeSet};

use coinperm_core::{
    Board, Definition, Findings, Histogram, Kernel, MAX_SPECTRA, Mode, Place, Rule, ShardRange, Space, Spectrum,
    Symbol, Symbols, Symmetry, naive, notebook,
};
use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(625), failure_persistence: None, ..ProptestConfig::default() }
}

fn whole(space: &Space) -> ShardRange {
    ShardRange { start: BigUint::ZERO, count: space.shard_count().try_into().unwrap() }
}

fn symbols_of(mask: u8) -> Symbols {
    (0..8).filter(|bit| mask >> bit & 1 == 1).map(|bit| bit.to_string()).collect::<String>().parse().unwrap()
}

fn boards_in(space: &Space, range: &ShardRange) -> Vec<Board> {
    let suffixes = space.boards_per_shard() as u32;
    let places = (0..range.count).flat_map(|offset| (0..suffixes).map(move |suffix| Place { offset, suffix }));
    space.boards(&range.start, places).collect()
}

/// Frees cells of `board`, in the order given, while the space stays within `budget` boards.
fn around(board: &Board, symbols: Symbols, cells: &[usize], budget: usize) -> Definition {
    let mut text: Vec<char> = board.cells().map(|symbol| char::from(b'0' + symbol.number())).collect();
    let free = budget.checked_ilog(symbols.count()).map_or(cells.len(), |free| free as usize);
    let area = text.len();
    cells.iter().take(free).for_each(|cell| text[cell % area] = '.');
    let mut definition = Definition::new(board.size(), symbols);
    definition.template = Some(text.into_iter().collect::<String>().parse().unwrap());
    definition
}

/// Holds both modes on every kernel to a walk of each board in the range.
fn assert_matches_naive(mut definition: Definition, range: impl Fn(&Space) -> ShardRange) {
    for (mode, spectra) in [(Mode::Perfect, false), (Mode::Spectrum, false), (Mode::Spectrum, true)] {
        (definition.mode, definition.spectra) = (mode, spectra);
        let space = Space::new(definition.clone()).unwrap();
        let range = range(&space);
        let (mut perfect, mut table) = (Vec::new(), BTreeMap::<Spectrum, u128>::new());
        let mut histograms: [Histogram; 3] = Default::default();
        for board in boards_in(&space, &range) {
            let cycles = naive::cycles(&board, definition.rule);
            *histograms[0].entry(cycles.len() as u32).or_default() += 1;
            *histograms[1].entry(*cycles.last().unwrap() as u32).or_default() += 1;
            cycles.iter().for_each(|&length| *histograms[2].entry(length as u32).or_default() += 1);
            perfect.extend((cycles == [(board.size() as u64).pow(4)]).then_some(board));
            *table.entry(cycles.into_iter().collect()).or_default() += 1;
        }
        for kernel in Kernel::available() {
            let findings = space.search(&range, u64::MAX, kernel);
            assert_eq!(findings.check(&space, &range, u64::MAX, 10), Ok(()), "{kernel} on {definition:?}");
            let Findings { tally, kept, .. } = findings;
            assert_eq!(space.boards(&range.start, kept).collect::<Vec<_>>(), perfect, "{kernel} on {definition:?}");
            if mode == Mode::Spectrum {
                assert_eq!([tally.cycle_count, tally.longest_cycle, tally.cycle_length], histograms, "{kernel}");
            }
            assert_eq!(tally.spectra_overflowed, spectra && table.len() > MAX_SPECTRA);
            assert!(!spectra || tally.spectra_overflowed || tally.spectra == table, "{kernel} on {definition:?}");
        }
    }
}

fn any_board(size: usize, cells: &[u8]) -> Board {
    Board::from_fn(size, |row, column| Symbol::ALL[usize::from(cells[row * size + column])])
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn kernels_match_the_reference_on_scattered_templates(
        size in 1..=11_usize,
        mask in 1..=255_u8,
        cells in prop::collection::vec(0..8_u8, 121),
        free in prop::collection::vec(0..121_usize, 0..16),
        is_simultaneous in prop::bool::weighted(0.2),
        seed: u64,
    ) {
        let mut definition = around(&any_board(size, &cells), symbols_of(mask), &free, (1 << 22) / size.pow(4).max(200));
        definition.seed = seed;
        definition.rule = if is_simultaneous { Rule::Simultaneous } else { Rule::Sequential };
        assert_matches_naive(definition, whole);
    }

    /// The shard that holds a known perfect board, from a space large enough to use every level of the kernels.
    #[test]
    fn no_pruning_cuts_off_a_perfect_board(
        half in 1..=5_usize,
        extra in 0..=255_u8,
        free in prop::collection::vec(0..121_usize, 1..121),
        image: prop::sample::Index,
        seed: u64,
    ) {
        let size = 2 * half + 1;
        let images: Vec<_> = Symmetry::all(size, Rule::Sequential, Symbols::ALL).collect();
        let board = image.get(&images).apply(&Board::construct(size).unwrap());
        let mask = board.cells().fold(extra & extra.rotate_left(3), |mask, symbol| mask | 1 << symbol.number());
        let mut definition = Definition::new(size, symbols_of(mask));
        let text = board.to_string().replace('/', "");
        let is_free = |cell| free.iter().any(|free| free % (size * size) == cell);
        let text: String = text.char_indices().map(|(cell, digit)| if is_free(cell) { '.' } else { digit }).collect();
        (definition.template, definition.seed) = (Some(text.parse().unwrap()), seed);
        let space = Space::new(definition).unwrap();
        let shard = ShardRange { start: space.shard_of(&board).unwrap(), count: 1 };
        let scalar = space.search(&shard, u64::MAX, Kernel::SCALAR);
        prop_assert!(space.boards(&shard.start, scalar.kept.clone()).any(|found| found == board));
        prop_assert_eq!(scalar.check(&space, &shard, u64::MAX, 20), Ok(()));
        prop_assert_eq!(space.search(&shard, u64::MAX, Kernel::best()), scalar);
    }

    #[test]
    fn shards_cover_a_space_exactly_once(
        size in 1..=6_usize,
        mask in 1..=255_u8,
        cells in prop::collection::vec(0..8_u8, 36),
        free in prop::collection::vec(0..36_usize, 0..16),
        seed: u64,
    ) {
        let mut definition = around(&any_board(size, &cells), symbols_of(mask), &free, 5000);
        definition.seed = seed;
        let space = Space::new(definition.clone()).unwrap();
        let boards = boards_in(&space, &whole(&space));
        let template = definition.template.unwrap();
        let free = template.cells().iter().filter(|cell| cell.is_none()).count();
        prop_assert_eq!(boards.len(), definition.symbols.count().pow(free as u32));
        prop_assert_eq!(boards.iter().collect::<BTreeSet<_>>().len(), boards.len());
        for (index, board) in boards.iter().enumerate() {
            prop_assert_eq!(space.shard_of(board), Some(BigUint::from(index as u64 / space.boards_per_shard())));
        }
    }

    #[test]
    fn the_order_is_invertible_past_128_bits(size in 7..=11_usize, mask in 1..=255_u8, bytes: [u8; 32], seed: u64) {
        let mut definition = Definition::new(size, symbols_of(mask));
        (definition.seed, definition.symmetry) = (seed, false);
        let space = Space::new(definition).unwrap();
        let shard = BigUint::from_bytes_le(&bytes.repeat(2)) % space.shard_count();
        let offset = u64::from(bytes[0]) << 20;
        let start = if shard >= offset.into() { &shard - offset } else { shard.clone() };
        let place = Place { offset: (&shard - &start).try_into().unwrap(), suffix: 0 };
        let board = space.boards(&start, [place]).next().unwrap();
        prop_assert_eq!(space.shard_of(&board), Some(shard));
    }

    #[test]
    fn symmetries_keep_the_spectrum_and_the_class(
        size in 1..=5_usize,
        cells in prop::collection::vec(0..8_u8, 25),
        period in 1..=25_usize,
        is_simultaneous: bool,
    ) {
        let rule = if is_simultaneous { Rule::Simultaneous } else { Rule::Sequential };
        let board = any_board(size, &cells[..period].repeat(25));
        let images: BTreeSet<_> = Symmetry::all(size, rule, Symbols::ALL).map(|map| map.apply(&board)).collect();
        let (class, cycles) = (board.class(rule), naive::cycles(&board, rule));
        prop_assert_eq!((&class.canonical, class.orbit), (images.first().unwrap(), images.len() as u64));
        prop_assert_eq!(board.spectrum(rule).lengths().collect::<Vec<_>>(), cycles.clone());
        prop_assert!(images.iter().all(|image| naive::cycles(image, rule) == cycles));
    }
}

#[test]
fn deep_shards_match_the_reference() {
    let record = notebook::board("Cycle625").unwrap();
    let last_cells = |count: usize| (0..count).rev().collect::<Vec<_>>();
    for (board, symbols, free) in [(record, "0123", 12), (Board::construct(7).unwrap(), "012", 14)] {
        let definition = around(&board, symbols.parse().unwrap(), &last_cells(free), usize::MAX);
        assert_matches_naive(definition, |space| ShardRange { start: space.shard_of(&board).unwrap(), count: 1 });
    }
}

#[test]
fn symmetry_changes_no_total() {
    let small = (1..=255_u8).filter(|mask| mask.count_ones() <= 3 || [0x0f, 0xf0, 0x55, 0x33].contains(mask));
    let spaces = small.map(|mask| (3, mask)).chain([(4, 0x03), (4, 0x05), (4, 0x50), (7, 0x10), (11, 0x01)]);
    for (index, (size, mask)) in spaces.enumerate() {
        let mut definition = Definition::new(size, symbols_of(mask));
        definition.rule = if index % 7 == 3 { Rule::Simultaneous } else { Rule::Sequential };
        for mode in [Mode::Perfect, Mode::Spectrum] {
            let totals = |symmetry: bool, kernel: Kernel| {
                let mut definition = definition.clone();
                (definition.symmetry, definition.mode) = (symmetry, mode);
                let space = Space::new(definition).unwrap();
                let findings = space.search(&whole(&space), 5, kernel);
                assert_eq!(findings.check(&space, &whole(&space), 5, 5), Ok(()));
                let tally = findings.tally;
                (
                    tally.hits * u128::from(space.symmetries()),
                    tally.cycle_count,
                    tally.longest_cycle,
                    tally.cycle_length,
                )
            };
            let expected = totals(false, Kernel::SCALAR);
            Kernel::available().for_each(|kernel| assert_eq!(totals(true, kernel), expected, "{definition:?}"));
        }
    }
}

#[test]
fn kernels_agree_on_reduced_5x5_shards() {
    for (symbols, mode, count) in
        [("0123", Mode::Perfect, 3000), ("012", Mode::Perfect, 2000), ("0123", Mode::Spectrum, 300)]
    {
        let mut definition = Definition::new(5, symbols.parse().unwrap());
        definition.mode = mode;
        let (space, range) = (Space::new(definition).unwrap(), ShardRange { start: BigUint::ZERO, count });
        let scalar = space.search(&range, 500, Kernel::SCALAR);
        assert!(scalar.tally.hits > 0);
        assert_eq!(scalar.check(&space, &range, 500, 500), Ok(()));
        assert_eq!(space.search(&range, 500, Kernel::best()), scalar);
    }
}

#[test]
fn the_vector_kernel_of_this_architecture_is_among_those_tested() {
    #[cfg(target_arch = "x86_64")]
    assert_eq!(Kernel::best().name() == "avx2", is_x86_feature_detected!("avx2"));
    #[cfg(target_arch = "aarch64")]
    assert_eq!(Kernel::best().name(), "neon");
    assert_eq!(Kernel::available().last(), Some(Kernel::SCALAR));
}

#[test]
fn sizes_are_exact_at_every_word_boundary() {
    for (size, symbols, bits) in
        [(4, "0123", 32), (8, "01", 64), (7, "0123", 98), (8, "0123", 128), (11, "01234567", 363)]
    {
        let space = Space::new(Definition::new(size, symbols.parse().unwrap())).unwrap();
        assert_eq!(space.board_count(), BigUint::from(1_u8) << bits);
        assert_eq!(space.symmetries() > 1, bits <= 64);
    }
}
