//! A worker that hangs, or has a poor link, holds up no run.

use std::time::Duration;

use coinperm_coordinator::internal::{Coordinator, Keep, Limits, Report, RunReader, Submission};
use coinperm_core::{Definition, Space};
use coinperm_proto::internal::v1::{ExchangeRequest, Lease, Worker};

use crate::support::fake_worker::{honest_result, identity};
use crate::support::relay::{Capacity, Relay};
use crate::support::sandbox::Sandbox;

/// A coordinator with one run, on a clock that the test moves, and two workers that call it.
struct Cluster {
    coordinator: Coordinator,
    now: Duration,
    sound: Worker,
    sound_leases: Vec<Lease>,
    hung: Worker,
    hung_leases: Vec<u64>,
}

impl Cluster {
    fn new(definition: Definition) -> Self {
        let mut cluster = Self {
            coordinator: Coordinator::in_memory(0).unwrap(),
            now: Duration::ZERO,
            sound: identity("sound"),
            sound_leases: Vec::new(),
            hung: identity("hung"),
            hung_leases: Vec::new(),
        };
        cluster.submit(definition, 0.0);
        cluster
    }

    fn submit(&mut self, definition: Definition, audit_share: f64) {
        let limits = Limits { audit_share: Some(audit_share), ..Limits::default() };
        let space = Space::new(definition).unwrap();
        let submission = Submission::new("job".parse().unwrap(), space, Keep::new(0), limits).unwrap();
        self.coordinator.submit(&submission, self.now).unwrap();
    }

    /// It renews all that it was ever given, and asks for more.
    fn hung_worker_calls(&mut self) {
        let worker = Some(self.hung.clone());
        let request = ExchangeRequest { worker, holding: self.hung_leases.clone(), wanted: 1, ..Default::default() };
        let reply = self.coordinator.exchange(&request, self.now).unwrap();
        self.hung_leases.extend(reply.leases.iter().map(|lease| lease.id));
    }

    fn sound_worker_calls(&mut self) {
        let results = self.sound_leases.iter().map(honest_result).collect();
        let request = ExchangeRequest { worker: Some(self.sound.clone()), results, wanted: 1, ..Default::default() };
        self.sound_leases = self.coordinator.exchange(&request, self.now).unwrap().leases;
    }

    fn let_a_second_pass(&mut self) {
        self.now += Duration::from_secs(1);
        self.coordinator.tick(self.now).unwrap();
    }

    fn report(&mut self) -> Report {
        self.coordinator.commit().unwrap();
        let reader = RunReader::open(self.coordinator.ledger(), "job").unwrap();
        reader.report(&self.coordinator.live_state(self.now)).unwrap()
    }
}

#[test]
fn a_hung_worker_leaves_no_gap_in_a_run_that_never_ends() {
    let mut cluster = Cluster::new(Definition::builder(7).build().unwrap());
    for _ in 0..35 {
        cluster.hung_worker_calls();
        cluster.sound_worker_calls();
        cluster.let_a_second_pass();
    }
    assert_eq!(cluster.hung_leases.len(), 10, "it gets no more once it is stuck");
    let report = cluster.report();
    assert_eq!(report.gap_count, 1, "{:?}", report.gaps);
}

#[test]
fn a_hung_auditor_that_keeps_asking_does_not_keep_the_audits_from_the_only_other_worker() {
    let definition = Definition::builder(3).build().unwrap();
    let mut cluster = Cluster::new(definition.clone());
    let mut ranges = 0;
    while !cluster.report().status.is_complete() {
        cluster.sound_worker_calls();
        for lease in &cluster.sound_leases {
            ranges += u64::from(!lease.audit);
        }
    }
    cluster.submit(definition, 1.0);
    for _ in 0..25 + ranges {
        cluster.hung_worker_calls();
        cluster.sound_worker_calls();
        cluster.let_a_second_pass();
    }
    assert!(ranges > cluster.hung_leases.len() as u64, "some audits were never the hung worker's");
    let report = cluster.report();
    assert!(report.status.is_complete(), "{:?}", report.audits);
    assert_eq!(report.audits.passed, ranges);
}

#[test]
fn results_too_large_for_a_link_arrive_all_the_same() {
    let run = "--size 3 --symbols 01234567 --keep all --name job";
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    let relay = Relay::start(&coordinator.address, Capacity { to_coordinator: 8000, to_client: u64::MAX });
    sandbox.text(&format!("submit {run} {}", coordinator.flag));
    sandbox.text(&format!("worker {} --threads 1 --exit-when-idle", relay.flag()));
    assert!(relay.connections() > 1);
    sandbox.assert_clean_outcome(&sandbox.json("status job"), run);
    sandbox.assert_clean_export("job", "");
}
