use std::time::Duration;

use coinperm_core::{Findings, Tally};
use coinperm_proto::internal::ProcessId;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::state::examples::author;
use crate::state::recount::Recount;

const ALONE: AuditPolicy = AuditPolicy { share: None, has_several_workers: false, has_several_hosts: false };
const ONE_HOST: AuditPolicy = AuditPolicy { has_several_workers: true, ..ALONE };
const SEVERAL: AuditPolicy = AuditPolicy { has_several_hosts: true, ..ONE_HOST };
const EVERYTHING: AuditPolicy = AuditPolicy { share: Some(1.0), ..SEVERAL };
const NOTHING: AuditPolicy = AuditPolicy { share: Some(0.0), ..SEVERAL };

/// The draw that this share of all draws lies below.
fn draw_at(share: f64) -> AuditDraw {
    AuditDraw::new((share * 2_f64.powi(32)) as u32)
}

/// Ten shards from `start`, in which the worker `id` found `hits`.
fn computed(start: u32, id: &str, hits: u128) -> Computation {
    let mut tally = Tally::default();
    tally.hits = hits;
    Computation {
        shards: ShardInterval::with_count(start, 10),
        keep: 0,
        findings: Findings::new(tally, Vec::new()),
        source: Source::Author(author(id)),
        cpu_time: Duration::ZERO,
    }
}

/// Audits of one result, in which `a.0` found 5.
fn one_result(policy: AuditPolicy) -> (Audits, StoredResult) {
    let mut audits = Audits::default();
    let result = audits.admit(computed(0, "a.0", 5), AuditDraw::LAST, policy);
    (audits, result)
}

fn offer(audits: &mut Audits, result: &mut StoredResult, computation: &Computation, policy: AuditPolicy) -> bool {
    let author = computation.source.author().unwrap();
    audits.compare_second(result, SecondComputation { computation, author, avoided_kernel: None }, policy)
}

#[test]
fn a_new_result_is_wanted_if_the_share_selects_its_draw() {
    let cases = [
        (ALONE, 0.0, AuditStatus::Unaudited),
        (ONE_HOST, 0.0, AuditStatus::Unaudited),
        (SEVERAL, 0.009, AuditStatus::Wanted),
        (SEVERAL, 0.011, AuditStatus::Unaudited),
        (NOTHING, 0.0, AuditStatus::Unaudited),
        (EVERYTHING, 1.0, AuditStatus::Wanted),
        (AuditPolicy { share: Some(0.5), ..ALONE }, 0.49, AuditStatus::Wanted),
        (AuditPolicy { share: Some(0.5), ..ALONE }, 0.5, AuditStatus::Unaudited),
    ];
    for (policy, draw, status) in cases {
        let result = Audits::default().admit(computed(0, "a", 5), draw_at(draw), policy);
        assert_eq!(*result.audit(), status, "{policy:?}, {draw}");
    }
}

#[test]
fn early_results_are_audited_as_they_double_until_one_has_something_in_it() {
    let mut audits = Audits::default();
    for (index, hits) in (0..).zip([0, 0, 0, 0, 0, 5, 5, 0, 5]) {
        audits.admit(computed(10 * index, "a", hits), AuditDraw::LAST, ALONE);
    }
    assert_eq!(audits.take_early_audits(ALONE), []);
    assert_eq!(audits.take_early_audits(NOTHING), []);
    assert_eq!(audits.take_early_audits(ONE_HOST), [0_u8, 10, 30, 50].map(BigUint::from));
    assert_eq!(audits.take_early_audits(ONE_HOST), []);
}

#[test]
fn a_second_computation_that_agrees_passes_the_result_once() {
    for policy in [EVERYTHING, NOTHING] {
        let (mut audits, mut result) = one_result(policy);
        assert!(offer(&mut audits, &mut result, &computed(0, "b", 5), policy));
        assert!(!offer(&mut audits, &mut result, &computed(0, "c", 5), policy));
        assert_eq!(*result.audit(), AuditStatus::Passed { auditor: author("b") });
        assert_eq!(audits.counts(), AuditCounts { pending: 0, passed: 1 });
    }
}

#[test]
fn a_contradiction_is_a_dispute_whoever_makes_it_and_whenever() {
    for (policy, has_passed) in [(EVERYTHING, false), (EVERYTHING, true), (NOTHING, false)] {
        for id in ["a.0", "c"] {
            let (mut audits, mut result) = one_result(policy);
            if has_passed {
                offer(&mut audits, &mut result, &computed(0, "b", 5), policy);
            }
            assert!(offer(&mut audits, &mut result, &computed(0, id, 6), policy));
            assert_eq!(audits.earliest_dispute(), Some(&BigUint::ZERO));
            assert_eq!(audits.counts(), AuditCounts { pending: 1, passed: 0 });
        }
    }
}

#[test]
fn an_overlap_that_decides_nothing_asks_for_an_audit() {
    for (policy, status) in [(SEVERAL, AuditStatus::Wanted), (NOTHING, AuditStatus::Unaudited)] {
        let (mut audits, mut result) = one_result(policy);
        offer(&mut audits, &mut result, &computed(1, "b", 9), policy);
        assert_eq!(*result.audit(), status);
    }
}

#[test]
fn a_host_confirms_itself_only_if_it_was_told_to_use_another_kernel() {
    for id in ["a.0", "a.1"] {
        let (mut audits, mut result) = one_result(EVERYTHING);
        let computation = computed(0, id, 5);
        assert!(!offer(&mut audits, &mut result, &computation, EVERYTHING));

        let author = author(id);
        let second =
            SecondComputation { computation: &computation, author: &author, avoided_kernel: Some(&author.code.kernel) };
        assert!(audits.compare_second(&mut result, second, EVERYTHING));
    }
}

#[test]
fn a_worker_does_not_confirm_its_own_share_of_a_joined_result_on_the_same_kernel() {
    let on_kernel = |start, id, kernel: &str| {
        let mut author = author(id);
        author.code.kernel = kernel.parse().unwrap();
        Computation { source: Source::Author(author), ..computed(start, id, 5) }
    };
    let stored = |computation| StoredResult::new(computation, AuditDraw::LAST, AuditStatus::Wanted);
    let mut result = stored(on_kernel(0, "a", "scalar"));
    result.join(stored(on_kernel(10, "b", "avx2")));
    let mut audits = Audits::default();
    audits.adopt(&mut result, |_| false);

    let again = Computation { source: on_kernel(0, "b", "avx2").source, ..result.computation().clone() };
    assert!(!offer(&mut audits, &mut result, &again, EVERYTHING));
    let Author { worker, host, .. } = &author("b");
    let applicant = Applicant { worker, host, process: ProcessId::new(1), is_alone: true, is_on_only_host: true };
    let task = audits.wanted_at(&BigUint::ZERO).unwrap();
    assert_eq!(task.kernel_to_avoid(&applicant).unwrap().as_str(), "avx2");
}

#[test]
fn the_word_of_an_auditor_who_is_shut_out_is_void() {
    for hits in [5, 6] {
        let (mut audits, mut result) = one_result(EVERYTHING);
        offer(&mut audits, &mut result, &computed(0, "b", hits), EVERYTHING);
        let before = result.audit().clone();
        assert!(!Audits::default().adopt(&mut result, |id| id.as_str() == "bystander"));
        assert_eq!(*result.audit(), before);

        let mut audits = Audits::default();
        assert!(audits.adopt(&mut result, |id| id.as_str() == "b"));
        assert!(!audits.lower_to_share(&mut result, 0.0));
        assert_eq!(*result.audit(), AuditStatus::Suspect);
        assert_eq!(audits.counts(), AuditCounts { pending: 1, passed: 0 });
        assert_eq!(audits.earliest_dispute(), None);
    }
}

#[test]
fn a_new_share_redraws_only_the_audits_that_have_not_been_done() {
    let mut audits = Audits::default();
    let mut result = audits.admit(computed(0, "a", 5), draw_at(0.3), NOTHING);
    assert!(!audits.raise_to_share(&mut result, 0.2));
    assert!(audits.raise_to_share(&mut result, 0.4));
    assert!(!audits.lower_to_share(&mut result, 0.4));
    assert!(audits.lower_to_share(&mut result, 0.2));
    assert_eq!(audits.counts().pending, 0);

    offer(&mut audits, &mut result, &computed(0, "b", 6), NOTHING);
    assert!(!audits.lower_to_share(&mut result, 0.0));
}

/// Whether this worker gets an audit of `a.0`'s result, and if so whether on another kernel.
fn lease_to(id: &str, is_on_only_host: bool, is_alone: bool, draw: u32) -> Option<bool> {
    let mut audits = Audits::default();
    audits.admit(computed(0, "a.0", 5), AuditDraw::new(draw), EVERYTHING);
    let Author { worker, host, .. } = &author(id);
    let applicant = Applicant { worker, host, process: ProcessId::new(1), is_alone, is_on_only_host };
    let shards = audits.lease(&applicant)?;
    assert_eq!(audits.lease(&applicant), None, "an audit is leased to one worker at a time");
    Some(audits.wanted_at(shards.start()).unwrap().kernel_to_avoid(&applicant).is_some())
}

#[test]
fn an_audit_goes_to_another_host_or_else_to_another_kernel() {
    assert_eq!(lease_to("b.0", false, false, 1), Some(false));
    assert_eq!(lease_to("a.1", false, false, 1), None);
    assert_eq!(lease_to("a.1", true, false, 1), Some(true));
    assert_eq!(lease_to("a.0", true, false, 1), None);
    assert_eq!(lease_to("a.0", true, true, 1), Some(true));
}

#[test]
fn one_audit_in_32_by_another_host_is_on_another_kernel_too() {
    let on_another_kernel = (0..320).filter(|&draw| lease_to("b.0", false, false, draw) == Some(true));
    assert_eq!(on_another_kernel.count(), 10);
}

/// Something that can happen to one result.
#[derive(Clone, Debug)]
enum Event {
    Early,
    Share(f64),
    Second { shift: u32, hits: u128 },
    AuditorShutOut,
}

fn any_event() -> impl Strategy<Value = Event> {
    prop_oneof![
        Just(Event::Early),
        (0.0..=1.0).prop_map(Event::Share),
        (0..=1_u32, 5..=6_u128).prop_map(|(shift, hits)| Event::Second { shift, hits }),
        Just(Event::AuditorShutOut),
    ]
}

proptest! {
    // PROPTEST_RNG_SEED overrides the seed.
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_counts_always_equal_those_of_the_results(events in prop::collection::vec((0..4_usize, any_event()), 0..60)) {
        let mut audits = Audits::default();
        let mut results = Vec::new();
        for index in 0..4 {
            let draw = draw_at(f64::from(index) / 4.0);
            results.push(audits.admit(computed(10 * index, "a", 5), draw, SEVERAL));
        }
        for (index, event) in events {
            let result = &mut results[index];
            match event {
                Event::Early => {
                    audits.want_early(result);
                }
                Event::Share(share) => {
                    audits.raise_to_share(result, share);
                    audits.lower_to_share(result, share);
                }
                Event::Second { shift, hits } => {
                    offer(&mut audits, result, &computed(10 * index as u32 + shift, "b", hits), SEVERAL);
                }
                Event::AuditorShutOut => {
                    audits.forget_results();
                    for result in &mut results {
                        audits.adopt(result, |_| true);
                    }
                }
            }
            let mut recount = Recount::default();
            for result in &results {
                recount.add(result).unwrap();
            }
            prop_assert_eq!(audits.counts(), recount.audits);
        }
    }
}
