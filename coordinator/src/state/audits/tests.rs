use coinperm_proto::internal::ProcessId;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const ALONE: AuditPolicy = AuditPolicy { share: None, has_several_workers: false };
const SEVERAL: AuditPolicy = AuditPolicy { share: None, has_several_workers: true };
const EVERYTHING: AuditPolicy = AuditPolicy { share: Some(1.0), has_several_workers: true };
const NOTHING: AuditPolicy = AuditPolicy { share: Some(0.0), has_several_workers: true };

fn worker(name: &str) -> WorkerId {
    name.parse().unwrap()
}

/// The draw that this share of all draws lies below.
fn draw_at(share: f64) -> AuditDraw {
    AuditDraw::new((share * 2_f64.powi(32)) as u32)
}

fn findings(hits: u128) -> Findings {
    let mut tally = Tally::default();
    tally.hits = hits;
    Findings::new(tally, Vec::new())
}

/// Ten shards from `start`, in which `name` found `hits`.
fn computed(start: u32, name: &str, hits: u128) -> Computation {
    let shards = ShardInterval::with_count(start, 10);
    Computation { shards, keep: 0, findings: findings(hits), worker: worker(name), kernel: "avx2".parse().unwrap() }
}

/// Audits that want a second computation of one result, in which `author` found 5.
fn one_wanted() -> (Audits, StoredResult) {
    let mut audits = Audits::default();
    let result = audits.admit(computed(0, "author", 5), AuditDraw::LAST, EVERYTHING);
    (audits, result)
}

/// The same, after `auditor` has found 6.
fn one_disputed() -> (Audits, StoredResult) {
    let (mut audits, mut result) = one_wanted();
    assert!(audits.compare_second(&mut result, &computed(0, "auditor", 6), false));
    (audits, result)
}

#[test]
fn a_new_result_is_wanted_if_the_share_selects_its_draw() {
    let cases = [
        (ALONE, 0.0, AuditStatus::Unaudited),
        (SEVERAL, 0.009, AuditStatus::Wanted),
        (SEVERAL, 0.011, AuditStatus::Unaudited),
        (NOTHING, 0.0, AuditStatus::Unaudited),
        (EVERYTHING, 1.0, AuditStatus::Wanted),
        (AuditPolicy { share: Some(0.5), ..ALONE }, 0.49, AuditStatus::Wanted),
        (AuditPolicy { share: Some(0.5), ..ALONE }, 0.5, AuditStatus::Unaudited),
    ];
    for (policy, draw, status) in cases {
        let result = Audits::default().admit(computed(0, "author", 5), draw_at(draw), policy);
        assert_eq!(*result.audit(), status, "{policy:?}, {draw}");
    }
}

#[test]
fn a_workers_first_result_with_something_in_it_is_audited_once_there_is_another_worker() {
    let mut audits = Audits::default();
    let author = worker("author");
    audits.admit(computed(0, "author", 0), AuditDraw::LAST, ALONE);
    let mut first = audits.admit(computed(10, "author", 5), AuditDraw::LAST, ALONE);
    audits.admit(computed(20, "author", 5), AuditDraw::LAST, ALONE);
    assert_eq!(audits.take_first_audit(&author, ALONE), None);
    assert_eq!(audits.take_first_audit(&author, NOTHING), None);
    assert_eq!(audits.workers_awaiting_first_audit(), std::slice::from_ref(&author));

    assert_eq!(audits.take_first_audit(&author, SEVERAL), Some(10_u8.into()));
    assert!(audits.want(&mut first));
    assert!(!audits.want(&mut first));
    assert_eq!(audits.counts(), AuditCounts { pending: 1, passed: 0 });

    audits.admit(computed(30, "author", 5), AuditDraw::LAST, SEVERAL);
    assert_eq!(audits.take_first_audit(&author, SEVERAL), None);
}

#[test]
fn a_second_computation_that_agrees_passes_the_result_once() {
    let (mut audits, mut result) = one_wanted();
    assert!(audits.compare_second(&mut result, &computed(0, "auditor", 5), false));
    assert_eq!(*result.audit(), AuditStatus::Passed { auditor: worker("auditor") });

    assert!(!audits.compare_second(&mut result, &computed(0, "latecomer", 6), false));
    assert_eq!(audits.counts(), AuditCounts { pending: 0, passed: 1 });
}

#[test]
fn a_second_computation_of_other_work_is_ignored() {
    let (mut audits, mut result) = one_wanted();
    let other_shards = computed(1, "auditor", 5);
    let other_keep = Computation { keep: 3, ..computed(0, "auditor", 5) };
    for second in [other_shards, other_keep] {
        assert!(!audits.compare_second(&mut result, &second, false));
    }
    assert_eq!(*result.audit(), AuditStatus::Wanted);
}

#[test]
fn an_author_confirms_itself_only_under_a_lease_that_allowed_it() {
    let (mut audits, mut result) = one_wanted();
    assert!(!audits.compare_second(&mut result, &computed(0, "author", 5), false));
    assert!(audits.compare_second(&mut result, &computed(0, "author", 5), true));
}

#[test]
fn a_third_computation_names_whoever_differs_from_it() {
    let (audits, result) = one_disputed();
    assert_eq!(audits.counts(), AuditCounts { pending: 1, passed: 0 });
    let task = audits.earliest_dispute().unwrap();
    let wrong_if_it_finds = |hits| Audits::contradicted_by_third(&result, task, &findings(hits));
    assert_eq!(wrong_if_it_finds(5), [worker("auditor")]);
    assert_eq!(wrong_if_it_finds(6), [worker("author")]);
    assert_eq!(wrong_if_it_finds(7), [worker("auditor"), worker("author")]);
}

#[test]
fn a_third_computation_blames_nobody_for_a_result_that_has_been_replaced() {
    let (audits, disputed) = one_disputed();
    let task = audits.earliest_dispute().unwrap();

    let (_, undisputed) = one_wanted();
    assert_eq!(Audits::contradicted_by_third(&undisputed, task, &findings(7)), []);

    let more_shards = Computation { shards: ShardInterval::with_count(0_u8, 11), ..computed(0, "author", 5) };
    let longer = StoredResult::new(more_shards, AuditDraw::LAST, disputed.audit().clone());
    assert_eq!(Audits::contradicted_by_third(&longer, task, &findings(7)), []);
}

#[test]
fn the_word_of_an_auditor_who_is_shut_out_is_void() {
    let (_, disputed) = one_disputed();
    let status = AuditStatus::Passed { auditor: worker("auditor") };
    let passed = StoredResult::new(computed(0, "author", 5), AuditDraw::LAST, status);
    for mut result in [disputed, passed] {
        let before = result.audit().clone();
        assert!(!Audits::default().adopt(&mut result, |id| *id == worker("bystander")));
        assert_eq!(*result.audit(), before);

        let mut audits = Audits::default();
        assert!(audits.adopt(&mut result, |id| *id == worker("auditor")));
        assert_eq!(*result.audit(), AuditStatus::Wanted);
        assert_eq!(audits.counts(), AuditCounts { pending: 1, passed: 0 });
        assert_eq!(audits.earliest_dispute(), None);
    }
}

#[test]
fn a_new_share_redraws_only_the_audits_that_have_not_been_done() {
    let mut audits = Audits::default();
    let mut result = audits.admit(computed(0, "author", 5), draw_at(0.3), NOTHING);
    assert!(!audits.apply_share(&mut result, 0.2));
    assert!(audits.apply_share(&mut result, 0.4));
    assert_eq!(audits.counts().pending, 1);
    assert!(audits.apply_share(&mut result, 0.2));
    assert_eq!(audits.counts().pending, 0);

    let (mut audits, mut disputed) = one_disputed();
    assert!(!audits.apply_share(&mut disputed, 0.0));
}

#[test]
fn an_audit_is_leased_to_one_worker_at_a_time_and_to_its_author_only_if_that_is_alone() {
    let (mut audits, result) = one_wanted();
    let shards = result.into_computation().shards;
    let author = worker("author");
    let other = worker("other");
    let applicant = |worker, is_alone| Applicant { worker, process: ProcessId::new(1), is_alone };

    assert_eq!(audits.lease(&applicant(&author, false)), None);
    assert_eq!(audits.lease(&applicant(&other, false)), Some(shards.clone()));
    assert_eq!(audits.lease(&applicant(&other, false)), None);
    audits.end_lease(shards.start());
    assert_eq!(audits.lease(&applicant(&author, true)), Some(shards));
}

/// Something that can happen to one result.
#[derive(Clone, Debug)]
enum Event {
    Want,
    Share(f64),
    Second { hits: u128 },
    AuditorShutOut,
}

fn any_event() -> impl Strategy<Value = Event> {
    prop_oneof![
        Just(Event::Want),
        (0.0..=1.0).prop_map(Event::Share),
        (5..=6_u128).prop_map(|hits| Event::Second { hits }),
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
            results.push(audits.admit(computed(10 * index, "author", 5), draw, SEVERAL));
        }
        for (index, event) in events {
            let result = &mut results[index];
            match event {
                Event::Want => {
                    audits.want(result);
                }
                Event::Share(share) => {
                    audits.apply_share(result, share);
                }
                Event::Second { hits } => {
                    audits.compare_second(result, &computed(10 * index as u32, "auditor", hits), false);
                }
                Event::AuditorShutOut => {
                    audits.forget_results();
                    for result in &mut results {
                        audits.adopt(result, |_| true);
                    }
                }
            }
            let mut expected = AuditCounts::default();
            for result in &results {
                match result.audit() {
                    AuditStatus::Unaudited => {}
                    AuditStatus::Wanted | AuditStatus::Disputed { .. } => expected.pending += 1,
                    AuditStatus::Passed { .. } => expected.passed += 1,
                }
            }
            prop_assert_eq!(audits.counts(), expected);
        }
    }
}
