//! Reduced searches against unreduced ones, and the two numberings against each other.

use coinperm_core::{BigUint, Definition, Histogram, Kernel, Mode, Numbering, Rule, ShardInterval, Space, Symbols};

use crate::NUMBERINGS;
use crate::cases::symbols_of;

/// The perfect boards and the three histograms of a whole space.
fn totals(definition: &Definition, numbering: Numbering, kernel: Kernel) -> (BigUint, [Histogram; 3]) {
    let space = Space::with_numbering(definition.clone(), numbering).unwrap();
    let findings = space.search_shards(&space.shards(), 5, kernel).unwrap();
    assert_eq!(space.check_findings(&findings, &space.shards(), 5, 5), Ok(()), "{kernel} on {definition:?}");
    let tally = findings.tally;
    let perfect = space.perfect_boards(&tally);
    (perfect, [tally.cycle_count, tally.longest_cycle, tally.cycle_length])
}

#[test]
fn symmetry_changes_no_total() {
    let mut sizes_and_masks = Vec::new();
    for mask in 1..=255_u8 {
        let is_symmetric_four = [0x0f, 0xf0, 0x55, 0x33].contains(&mask);
        if mask.count_ones() <= 3 || is_symmetric_four {
            sizes_and_masks.push((3, mask));
        }
    }
    sizes_and_masks.extend([(4, 0x03), (4, 0x05), (4, 0x50), (7, 0x10), (11, 0x01)]);

    for (index, (size, mask)) in sizes_and_masks.into_iter().enumerate() {
        // The simultaneous rule is slow, so only some of the spaces have it.
        let rule = if index % 7 == 3 { Rule::Simultaneous } else { Rule::Sequential };
        for mode in [Mode::Perfect, Mode::Spectrum] {
            let builder = Definition::builder(size).symbols(symbols_of(mask)).rule(rule).mode(mode);
            let unreduced = builder.clone().symmetry(false).build().unwrap();
            let reduced = builder.symmetry(true).build().unwrap();
            let expected = totals(&unreduced, Numbering::V1, Kernel::SCALAR);
            for numbering in NUMBERINGS {
                for kernel in Kernel::available() {
                    assert_eq!(totals(&reduced, numbering, kernel), expected, "{kernel}, {numbering}, {reduced:?}");
                }
            }
        }
    }
}

fn assert_shared_weights_add_up(size: usize, symbols: Symbols) {
    let builder = Definition::builder(size).symbols(symbols).mode(Mode::Spectrum);
    let unreduced = builder.clone().symmetry(false).build().unwrap();
    let reduced = builder.build().unwrap();
    let expected = totals(&unreduced, Numbering::V2, Kernel::best());
    assert_eq!(totals(&reduced, Numbering::V2, Kernel::best()), expected, "{reduced:?}");
}

#[test]
fn shared_weights_add_up_at_3x3_on_every_set_of_symbols() {
    for mask in 1..=255 {
        assert_shared_weights_add_up(3, symbols_of(mask));
    }
}

#[test]
fn shared_weights_add_up_at_4x4_and_5x5() {
    for (size, symbols) in [(4, "012"), (4, "014"), (4, "046"), (5, "01"), (5, "02"), (5, "46"), (5, "04")] {
        assert_shared_weights_add_up(size, symbols.parse().unwrap());
    }
}

/// The first shard that is credited with some board, and has few enough to search without vectors.
fn first_small_shard(space: &Space, most_classes: u128) -> Option<ShardInterval> {
    let most_shards = space.shards().len_u64().map_or(20_000, |shards| shards.min(20_000));
    (0..most_shards).map(|shard| ShardInterval::with_count(shard, 1)).find(|shard| {
        let tally = space.search_shards(shard, 0, Kernel::best()).unwrap().tally;
        let classes = tally.hits.max(tally.weight() / u128::from(space.symmetries()));
        (1..=most_classes).contains(&classes)
    })
}

/// One set from each class of sets that the symmetries of the square carry to each other.
fn sets_up_to_symmetry() -> impl Iterator<Item = Symbols> {
    const QUARTER_TURN: [u8; 8] = [1, 2, 3, 0, 5, 6, 7, 4];
    const REFLECTION: [u8; 8] = [0, 3, 2, 1, 7, 6, 5, 4];
    let image = |mask: u8, map: [u8; 8]| (0..8).map(|bit| ((mask >> bit) & 1) << map[bit]).sum::<u8>();
    let is_least = move |&mask: &u8| {
        let turns = std::iter::successors(Some(mask), |&turned| Some(image(turned, QUARTER_TURN))).take(4);
        turns.flat_map(|turned| [turned, image(turned, REFLECTION)]).all(|other| mask <= other)
    };
    (1..=255).filter(is_least).map(symbols_of)
}

#[test]
fn kernels_agree_on_reduced_5x5_shards_of_every_kind_of_symbols() {
    let mut shards_compared = 0;
    for symbols in sets_up_to_symmetry().filter(|symbols| (3..=5).contains(&symbols.count())) {
        for (mode, most_classes) in [(Mode::Perfect, 20_000), (Mode::Spectrum, 700_000)] {
            let definition = Definition::builder(5).symbols(symbols).mode(mode).build().unwrap();
            let space = Space::with_numbering(definition, Numbering::V2).unwrap();
            // Some sets have no perfect board.
            let Some(shard) = first_small_shard(&space, most_classes) else { continue };
            let scalar = space.search_shards(&shard, 50, Kernel::SCALAR).unwrap();
            assert_eq!(space.check_findings(&scalar, &shard, 50, 50), Ok(()), "{symbols}, {mode}");
            // Hits that are not kept are counted by other code.
            assert_eq!(
                space.search_shards(&shard, 0, Kernel::best()).unwrap().tally,
                scalar.tally,
                "{symbols}, {mode}"
            );
            assert_eq!(space.search_shards(&shard, 50, Kernel::best()), Ok(scalar), "{symbols}, {mode}");
            shards_compared += 1;
        }
    }
    assert!(shards_compared >= 60, "only {shards_compared} shards were compared");
}

#[test]
fn kernels_agree_on_reduced_shards_of_other_sizes_and_with_spectra() {
    for (size, symbols) in [(4, "01234567"), (4, "0123"), (6, "012"), (6, "014"), (7, "02"), (8, "01"), (8, "46")] {
        for spectra in [false, true] {
            let builder = Definition::builder(size).symbols(symbols.parse().unwrap()).mode(Mode::Spectrum);
            let space = Space::with_numbering(builder.spectra(spectra).build().unwrap(), Numbering::V2).unwrap();
            let shard = first_small_shard(&space, 300_000).expect("some shard is small");
            let scalar = space.search_shards(&shard, 0, Kernel::SCALAR).unwrap();
            assert_eq!(space.check_findings(&scalar, &shard, 0, 0), Ok(()));
            assert!(space.search_shards(&shard, 0, Kernel::best()) == Ok(scalar), "{size}, {symbols}, {spectra}");
        }
    }
}

#[test]
fn kernels_agree_on_reduced_5x5_shards_of_numbering_1() {
    let cases = [("0123", Mode::Perfect, 3000), ("012", Mode::Perfect, 2000), ("0123", Mode::Spectrum, 300)];
    for (symbols, mode, shard_count) in cases {
        let definition = Definition::builder(5).symbols(symbols.parse().unwrap()).mode(mode).build().unwrap();
        let space = Space::new(definition).unwrap();
        let shards = space.shards().first(shard_count);
        let scalar = space.search_shards(&shards, 500, Kernel::SCALAR).unwrap();
        assert!(scalar.tally.hits > 0);
        assert_eq!(space.check_findings(&scalar, &shards, 500, 500), Ok(()));
        assert_eq!(space.search_shards(&shards, 500, Kernel::best()), Ok(scalar));
    }
}
