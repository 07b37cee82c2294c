//! The cap on the table of spectra, and the table that threads share.

use coinperm_core::{
    Definition, DefinitionBuilder, DefinitionError, Findings, Kernel, MAX_SPECTRA, Mode, Numbering, Rule, Searcher,
    ShardInterval, SharedSpectra, Space, Tally,
};

fn with_table(size: usize, symbols: &str) -> DefinitionBuilder {
    Definition::builder(size).symbols(symbols.parse().unwrap()).mode(Mode::Spectrum).spectra(true)
}

fn space(definition: DefinitionBuilder) -> Space {
    Space::with_numbering(definition.build().unwrap(), Numbering::V2).unwrap()
}

fn search_whole(space: &Space) -> Findings {
    let shards = space.shards();
    let findings = space.search_shards(&shards, 0, Kernel::best()).unwrap();
    assert_eq!(space.check_findings(&findings, &shards, 0, 0), Ok(()));
    findings
}

fn sum_of_parts(space: &Space, parts: u64) -> Tally {
    let shard_count = space.shards().len_u64().unwrap();
    let mut sum = Tally::default();
    for part in 0..parts {
        let shards = ShardInterval::new(shard_count * part / parts, shard_count * (part + 1) / parts);
        sum.add(&space.search_shards(&shards, 0, Kernel::best()).unwrap().tally);
    }
    sum
}

/// Three searchers take the shards in turn. The more `threads` they expect, the smaller their own tables are.
fn search_sharing(space: &Space, threads: usize) -> Findings {
    let shards = space.shards();
    let spectra = SharedSpectra::new(space.definition(), threads);
    let mut searchers = [(); 3].map(|()| Searcher::sharing(space, &shards, 0, Kernel::best(), &spectra).unwrap());
    for offset in 0..shards.len_u64().unwrap() {
        searchers[offset as usize % 3].search(offset..offset + 1);
    }

    let mut findings = Findings::default();
    for searcher in searchers {
        findings.add(searcher.finish(), 0);
    }
    spectra.move_into(&mut findings.tally);
    findings
}

#[test]
fn a_table_is_dropped_just_past_its_cap_however_the_work_is_shared() {
    for rule in [Rule::Sequential, Rule::Simultaneous] {
        let definition = with_table(3, "0123").rule(rule);
        let usual = search_whole(&space(definition.clone())).tally;
        let distinct = usual.spectra.len();

        for max_spectra in [1, distinct - 1, distinct, distinct + 1] {
            let mut expected = usual.clone();
            expected.max_spectra = Some(max_spectra);
            if max_spectra < distinct {
                expected.spectra.clear();
                expected.spectra_overflowed = true;
            }

            let space = space(definition.clone().max_spectra(max_spectra));
            assert_eq!(search_whole(&space).tally, expected);
            assert_eq!(sum_of_parts(&space, 7), expected);
            for threads in [3, 5000, usize::MAX] {
                assert_eq!(search_sharing(&space, threads).tally, expected, "{threads} threads");
            }
        }
    }
}

#[test]
fn tallies_add_up_past_the_usual_cap_only_where_it_is_raised() {
    let usual = sum_of_parts(&space(with_table(4, "012")), 20);
    assert!(usual.spectra_overflowed);

    let raised = space(with_table(4, "012").max_spectra(100_000));
    let sum = sum_of_parts(&raised, 20);
    assert!(sum.spectra.len() > MAX_SPECTRA);
    assert!(sum == search_whole(&raised).tally);
}

#[test]
fn a_tally_under_another_cap_is_refused() {
    let usual = space(with_table(3, "012"));
    let raised = space(with_table(3, "012").max_spectra(60_000));
    for (searched, checked) in [(&usual, &raised), (&raised, &usual)] {
        let refusal = checked.check_findings(&search_whole(searched), &checked.shards(), 0, 0).unwrap_err();
        assert!(refusal.to_string().contains("cap"));
    }
}

#[test]
fn a_cap_that_cannot_work_is_refused() {
    for (size, highest) in [(1, 400_000), (4, 400_000), (5, 200_000), (7, 200_000), (8, 75_000), (11, 75_000)] {
        let build = |max_spectra| with_table(size, "0123").max_spectra(max_spectra).build();
        assert!(build(highest).is_ok());
        for max_spectra in [0, highest + 1] {
            assert!(matches!(build(max_spectra), Err(DefinitionError::MaxSpectra { .. })));
        }
    }

    let raised = with_table(3, "0123").max_spectra(60_000);
    assert_eq!(raised.clone().spectra(false).build(), Err(DefinitionError::MaxSpectraWithoutTable));
    assert_eq!(Space::new(raised.build().unwrap()).err(), Some(DefinitionError::MaxSpectraInNumbering1));
}

#[test]
fn a_cap_does_not_hinder_counting_the_perfect_boards() {
    let space = space(with_table(3, "012").max_spectra(7));
    assert_eq!(space.count_perfect(), Ok(504_u32.into()));
}
