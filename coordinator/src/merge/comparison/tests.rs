use std::collections::BTreeSet;
use std::ops::Range;

use coinperm_core::Kernel;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::ledger::Ledger;
use crate::state::examples::{searched, small_space};
use crate::state::result::{AuditDraw, AuditStatus, StoredResult};
use crate::state::summary::RunId;

const SHARDS: u64 = 24;

fn ranges_between(cuts: &BTreeSet<u64>) -> Vec<Range<u64>> {
    cuts.iter().zip(cuts.iter().skip(1)).map(|(&start, &end)| start..end).collect()
}

/// One hit too many is credited to `wrong_shard`, on one side or the other.
fn disagreement(
    counted: &[Range<u64>],
    set_aside: &[Range<u64>],
    wrong_shard: Option<u64>,
    is_counted_wrong: bool,
) -> Option<ShardInterval> {
    let space = small_space();
    let compute = |shards: &Range<u64>, is_wrong_side: bool| {
        let mut computation = searched(&space, shards.clone(), 0, "a");
        if is_wrong_side && wrong_shard.is_some_and(|shard| shards.contains(&shard)) {
            computation.findings.tally.hits += 1;
        }
        computation
    };
    let ledger = Ledger::in_memory(b"secret").unwrap();
    let results = ledger.results(RunId::FIRST);
    for shards in counted {
        let computation = compute(shards, is_counted_wrong);
        results.add(&StoredResult::new(computation, AuditDraw::LAST, AuditStatus::Unaudited)).unwrap();
    }

    let search = |shards: &ShardInterval| Ok(space.search_shards(shards, 0, Kernel::best()).unwrap().tally);
    let mut comparer = Comparer::new(results, &search);
    for shards in set_aside {
        if let Some(shards) = comparer.add(&compute(shards, !is_counted_wrong)).unwrap() {
            return Some(shards);
        }
    }
    comparer.finish().unwrap()
}

proptest! {
    // PROPTEST_RNG_SEED overrides the seed.
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn one_wrong_board_in_an_overlap_is_found_however_the_ranges_are_cut(
        mut counted_cuts in prop::collection::btree_set(0..SHARDS, 0..6),
        other_cuts in prop::collection::btree_set(0..=SHARDS, 3..9),
        missing in 1..8_usize,
        wrong in any::<prop::sample::Index>(),
        is_counted_wrong: bool,
    ) {
        counted_cuts.extend([0, SHARDS]);
        let counted = ranges_between(&counted_cuts);
        let mut set_aside = ranges_between(&other_cuts);
        if missing < set_aside.len() {
            set_aside.remove(missing);
        }
        prop_assert_eq!(disagreement(&counted, &set_aside, None, false), None);

        let overlap: Vec<u64> = set_aside.iter().cloned().flatten().collect();
        let wrong_shard = *wrong.get(&overlap);
        let found = disagreement(&counted, &set_aside, Some(wrong_shard), is_counted_wrong);
        prop_assert!(found.is_some_and(|shards| shards.contains(&wrong_shard.into())));
    }
}
