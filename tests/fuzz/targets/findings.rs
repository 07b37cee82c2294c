//! A result's tally and places, and their laws. What is read must be written and read again as the same.

use coinperm_proto::internal::v1;
use prost::Message;

use super::samples::samples;

const BOARDS_WALKED: usize = 4;

pub fn feed(input: &[u8]) -> Option<()> {
    let result = v1::LeaseResult::decode(input).ok()?;
    let findings = result.findings().ok()?;
    let mut written = v1::LeaseResult::default();
    written.set_findings(&findings);
    assert_eq!(written.findings().as_ref(), Ok(&findings));

    let lease = result.lease?;
    let space = lease.space().ok()?;
    let shards = lease.interval().ok()?;
    space.check_findings(&findings, &shards, lease.keep, BOARDS_WALKED).ok()?;
    let boards = space.kept_boards(&findings, &shards).ok()?;
    assert_eq!(boards.count(), findings.kept.len());
    space.estimate(&findings.tally, &shards.len());
    Some(())
}

pub fn seeds() -> Vec<Vec<u8>> {
    let exchanges = samples().into_iter().flat_map(|sample| sample.exchanges);
    exchanges.flat_map(|(request, _)| request.results).map(|result| result.encode_to_vec()).collect()
}
