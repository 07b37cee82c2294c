//! The calls that a user of the library makes first, and what they refuse.

use coinperm_core::{
    BigUint, Board, CountError, Definition, DefinitionError, Findings, Kernel, Mode, Numbering, Place, RangeError,
    Rule, Searcher, ShardInterval, Space, Symbols, Tally, Template,
};

fn definition(size: usize, symbols: &str) -> Definition {
    Definition::new(size, symbols.parse().unwrap())
}

fn space(size: usize, symbols: &str) -> Space {
    Space::new(definition(size, symbols)).unwrap()
}

/// It has 729 shards of 27 boards, and 504 perfect boards in 14 classes.
fn small_space() -> Space {
    space(3, "012")
}

fn template() -> Template {
    "013/3../...".parse().unwrap()
}

#[test]
fn the_builder_has_the_defaults_of_new_and_sets_every_field() {
    assert_eq!(Definition::builder(3).build(), Ok(definition(3, "0123")));

    let built = Definition::builder(3)
        .symbols(Symbols::ALL)
        .template(template())
        .rule(Rule::Simultaneous)
        .mode(Mode::Spectrum)
        .spectra(true)
        .symmetry(false)
        .seed(7)
        .build();
    let mut expected = Definition::new(3, Symbols::ALL);
    expected.template = Some(template());
    expected.rule = Rule::Simultaneous;
    expected.mode = Mode::Spectrum;
    expected.spectra = true;
    expected.symmetry = false;
    expected.seed = 7;
    assert_eq!(built.as_ref(), Ok(&expected));

    let all_fields = ["size", "symbols", "template", "mode", "rule", "spectra", "symmetry", "seed"];
    assert_eq!(expected.differences(&definition(4, "01")), all_fields);
    assert_eq!(definition(3, "01").differences(&definition(3, "012")), ["symbols"]);
    assert!(expected.differences(&expected).is_empty());
}

#[test]
fn the_builder_refuses_what_cannot_be_searched() {
    assert_eq!(Definition::builder(0).build(), Err(DefinitionError::Size(0)));
    assert_eq!(Definition::builder(12).build(), Err(DefinitionError::Size(12)));

    let wrong_size = Definition::builder(5).template(template()).build().unwrap_err();
    assert_eq!(wrong_size.to_string(), "the size is 5, but the template is 3×3");
    let wrong_mode = Definition::builder(3).spectra(true).build().unwrap_err();
    assert_eq!(wrong_mode.to_string(), "the table of spectra needs spectrum mode");
}

#[test]
fn a_space_holds_its_numbering() {
    assert_eq!(small_space().numbering(), Numbering::V1);
    assert_eq!(Numbering::V1.to_string(), "1");
    assert_eq!(Numbering::from_version(0), None);
    assert_eq!(Numbering::from_version(Numbering::NEWEST.version()), Some(Numbering::NEWEST));
    assert_eq!(Numbering::from_version(Numbering::NEWEST.version() + 1), None);
}

#[test]
fn the_count_has_its_weight_in_every_mode() {
    for mode in [Mode::Perfect, Mode::Spectrum] {
        for symmetry in [true, false] {
            let mut definition = definition(3, "012");
            definition.mode = mode;
            definition.spectra = mode == Mode::Spectrum;
            definition.symmetry = symmetry;
            let space = Space::new(definition).unwrap();
            assert_eq!(space.count_perfect(), Ok(BigUint::from(504_u32)));
            assert_eq!(space.has_histograms(), mode == Mode::Spectrum);
        }
    }
    assert_eq!(space(1, "0123").count_perfect(), Ok(BigUint::from(4_u32)));
}

#[test]
fn a_theorem_counts_a_space_of_any_size() {
    let simultaneous = Definition::builder(11).rule(Rule::Simultaneous).mode(Mode::Spectrum).build().unwrap();
    for space in [space(10, "0123"), space(11, "01"), Space::new(simultaneous).unwrap()] {
        assert_eq!(space.count_perfect(), Ok(BigUint::ZERO));
    }
}

#[test]
fn a_space_that_cannot_be_finished_is_not_counted() {
    let error = space(7, "0123").count_perfect().unwrap_err();
    assert!(matches!(error, CountError::TooLarge { boards, .. } if boards == BigUint::from(1_u8) << 98));
}

#[test]
fn a_board_tells_whether_it_is_perfect() {
    assert!(Board::construct(5).unwrap().is_perfect());
    assert!(!"000/000/000".parse::<Board>().unwrap().is_perfect());
}

/// The error that every checked call gives for these shards.
#[track_caller]
fn refusal(space: &Space, shards: &ShardInterval) -> RangeError {
    let error = space.check_range(shards).unwrap_err();
    assert_eq!(space.search_shards(shards, 0, Kernel::best()).err().as_ref(), Some(&error));
    assert_eq!(Searcher::for_shards(space, shards, 0, Kernel::best()).err().as_ref(), Some(&error));
    assert_eq!(space.kept_boards(&Findings::default(), shards).err().as_ref(), Some(&error));
    error
}

#[test]
fn shards_past_the_end_are_refused() {
    let space = small_space();
    assert_eq!(space.check_range(&ShardInterval::new(728_u32, 729_u32)), Ok(()));
    assert_eq!(space.search_shards(&ShardInterval::new(729_u32, 729_u32), 0, Kernel::best()), Ok(Findings::default()));

    let error = refusal(&space, &ShardInterval::new(0_u32, 730_u32));
    assert_eq!(error.to_string(), "shards 0..730 reach past the end of the space, which has 729 shards");
    for shards in [ShardInterval::with_count(729_u32, 1), ShardInterval::with_count(1_u128 << 100, 0)] {
        assert!(matches!(refusal(&space, &shards), RangeError::PastTheEnd { .. }));
        assert!(space.check_findings(&Findings::default(), &shards, 0, 0).is_err());
    }
}

#[test]
fn too_many_shards_are_refused() {
    let space = space(11, "0123");
    let longest = space.shards().first(ShardInterval::MAX_SEARCH_LEN);
    assert_eq!(space.check_range(&longest), Ok(()));
    for shards in [space.shards().first(ShardInterval::MAX_SEARCH_LEN + 1), space.shards()] {
        assert!(matches!(refusal(&space, &shards), RangeError::TooLong { .. }));
    }
    assert!(space.check_findings(&Findings::default(), &space.shards(), 0, 0).is_err());
}

#[test]
fn kept_boards_from_elsewhere_are_refused() {
    let space = small_space();
    let shards = space.shards().first(10);
    for place in [Place { offset: 10, suffix: 0 }, Place { offset: 0, suffix: 27 }] {
        let findings = Findings::new(Tally::default(), vec![place]);
        assert!(matches!(space.kept_boards(&findings, &shards), Err(RangeError::BoardOutside { .. })));
    }
}

#[test]
fn searchers_that_share_a_range_add_up_to_one_search() {
    let space = small_space();
    let shards = space.shards();
    let mut findings = Findings::default();
    for offsets in [[100..400, 700..729], [0..100, 400..700]] {
        let mut searcher = Searcher::for_shards(&space, &shards, 5, Kernel::best()).unwrap();
        for offsets in offsets {
            searcher.search(offsets);
        }
        findings.add(searcher.finish(), 5);
    }
    assert_eq!(space.search_shards(&shards, 5, Kernel::best()), Ok(findings));
}

#[test]
#[should_panic(expected = "offsets 5..11 reach past the end of the range")]
fn a_searcher_stays_in_its_range() {
    let space = small_space();
    let mut searcher = Searcher::for_shards(&space, &space.shards().first(10), 0, Kernel::best()).unwrap();
    searcher.search(5..11);
}

#[test]
#[should_panic(expected = "from shard 728 is outside the space")]
fn a_place_past_the_last_shard_names_no_board() {
    small_space().boards(&BigUint::from(728_u32), [Place { offset: 1, suffix: 0 }]).next();
}

#[test]
#[should_panic(expected = "from shard 0 is outside the space")]
fn a_place_past_the_last_suffix_names_no_board() {
    small_space().boards(&BigUint::ZERO, [Place { offset: 0, suffix: 27 }]).next();
}

#[allow(deprecated, reason = "these are the tests of the deprecated items")]
mod released {
    use coinperm_core::{Estimate, SHARD_NUMBERING, ShardRange};

    use super::*;

    #[test]
    fn the_calls_agree_with_those_that_replace_them() {
        let space = small_space();
        let range = ShardRange { start: BigUint::ZERO, count: 729 };
        assert_eq!(ShardInterval::from(&range), space.shards());
        assert_eq!(range.to_string(), "0..729");
        assert_eq!(SHARD_NUMBERING, space.numbering().version());

        let findings = space.search(&range, 5, Kernel::best());
        assert_eq!(space.search_shards(&space.shards(), 5, Kernel::best()).as_ref(), Ok(&findings));
        assert_eq!(findings.check(&space, &range, 5, 5), Ok(()));
        assert!(findings.check(&space, &range, 6, 5).is_err());
        assert_eq!(findings.tally.check(&space, 729), Ok(()));
        assert!(findings.tally.check(&space, 0).is_err());
        assert_eq!(findings.tally.check_whole(&space), Ok(()));

        let mut sample = Tally::default();
        sample.hits = 50;
        sample.hit_squares = 50;
        let shards = BigUint::from(100_u32);
        assert_eq!(Estimate::new(&space, &shards, &sample).unwrap(), space.estimate(&sample, &shards).unwrap());
    }

    #[test]
    fn an_empty_range_holds_nothing_wherever_it_is() {
        let range = ShardRange { start: BigUint::from(1000_u32), count: 0 };
        assert_eq!(small_space().search(&range, 0, Kernel::best()), Findings::default());
    }

    #[test]
    #[should_panic(expected = "Space::search_shards gives an error instead")]
    fn a_search_does_not_wrap_past_the_end() {
        small_space().search(&ShardRange { start: BigUint::ZERO, count: 730 }, 0, Kernel::best());
    }

    #[test]
    #[should_panic(expected = "offsets 0..1 reach past the end")]
    fn a_searcher_does_not_start_past_the_end() {
        let space = small_space();
        Searcher::new(&space, &BigUint::from(1000_u32), 0, Kernel::best()).search(0..1);
    }
}
