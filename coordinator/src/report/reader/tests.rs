use std::time::Duration;

use coinperm_core::{Definition, Kernel, Numbering, Space};
use coinperm_proto::PROTOCOL;
use coinperm_proto::internal::v1;

use super::*;
use crate::coordinator::Coordinator;
use crate::state::limits::{Keep, Limits};
use crate::state::submission::Submission;

const NOW: Duration = Duration::ZERO;

/// One worker's call, which is committed. Gives the leases that it gets.
fn call(coordinator: &mut Coordinator, id: u64, finished: &[v1::Lease]) -> Vec<v1::Lease> {
    let worker = v1::Worker {
        id: id.to_string(),
        process: id,
        protocol: PROTOCOL,
        shard_numbering: Numbering::V1.version(),
        newest_numbering: Some(Numbering::NEWEST.version()),
        kernel: "scalar".to_owned(),
        threads: 1,
        ..v1::Worker::default()
    };
    let results = finished.iter().map(result_of).collect();
    let request = v1::ExchangeRequest { worker: Some(worker), results, wanted: 1, ..Default::default() };
    let reply = coordinator.exchange(&request, NOW).unwrap();
    coordinator.commit().unwrap();
    reply.leases
}

fn result_of(lease: &v1::Lease) -> v1::LeaseResult {
    let space = lease.space().unwrap();
    let shards = lease.interval().unwrap();
    let mut result = v1::LeaseResult {
        lease: Some(lease.clone()),
        shards: shards.len_u64().unwrap(),
        kernel: "scalar".to_owned(),
        ..Default::default()
    };
    result.set_findings(&space.search_shards(&shards, lease.keep, Kernel::SCALAR).unwrap());
    result
}

/// Each range, written like `0..16 done`.
fn ranges(coordinator: &Coordinator, live: &LiveState) -> Vec<String> {
    let reader = RunReader::open(coordinator.ledger(), "run").unwrap();
    let mut lines = Vec::new();
    let listing = reader.for_each_range::<Error>(live, |range| {
        lines.push(format!("{} {}", range.shards, range.state));
        Ok(())
    });
    listing.unwrap();
    lines
}

#[test]
fn a_lease_is_not_listed_once_its_work_is_stored_however_old_the_live_state() {
    let mut coordinator = Coordinator::in_memory(0).unwrap();
    let space = Space::new(Definition::builder(3).build().unwrap()).unwrap();
    let limits = Limits { audit_share: Some(1.0), ..Limits::default() };
    let submission = Submission::new("run".parse().unwrap(), space, Keep::ALL, limits).unwrap();
    coordinator.submit(&submission, NOW).unwrap();

    let search = call(&mut coordinator, 1, &[]);
    let during_the_search = coordinator.live_state(NOW);
    assert_eq!(ranges(&coordinator, &during_the_search), ["0..16 leased"]);
    call(&mut coordinator, 1, &search);
    assert_eq!(ranges(&coordinator, &during_the_search), ["0..16 audit-pending"]);

    let audit = call(&mut coordinator, 2, &[]);
    let during_the_audit = coordinator.live_state(NOW);
    let listed = ranges(&coordinator, &during_the_audit);
    assert!(listed.contains(&"0..16 auditing".to_owned()), "{listed:?}");
    call(&mut coordinator, 2, &audit);
    let listed = ranges(&coordinator, &during_the_audit);
    assert_eq!(listed[0], "0..16 audited");
    assert!(!listed.contains(&"0..16 auditing".to_owned()), "{listed:?}");
}
