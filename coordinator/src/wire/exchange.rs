//! The parts of a worker's one call: who is calling, the results that it brings, and the leases that it gets.

use std::str::FromStr;
use std::time::Duration;

use coinperm_core::{Definition, Findings, Numbering, ShardInterval};
use coinperm_proto::internal::{
    KernelName, LeaseId, ProcessId, RunName, WorkerId, read_numbering, v1, write_numbering,
};
use coinperm_proto::{Malformed, PROTOCOL};

use super::ticket::{issue_ticket, lease_as_issued};
use crate::error::Error;
use crate::state::lease::{Purpose, Terms};
use crate::state::source::host_in_id;
use crate::state::summary::Summary;
use crate::state::ticket::TicketKey;
use crate::state::workers::{Caller, Timing};

const MAX_RESULTS_PER_CALL: usize = 16;
pub const MAX_LEASES_PER_PROCESS: usize = 16;

/// A worker's request, but for its results. Those are read one by one, so that a bad one spoils no other.
pub struct Call {
    pub caller: Caller,
    /// The leases that it is still working on.
    pub holding: Vec<LeaseId>,
    pub leases_wanted: usize,
    pub is_leaving: bool,
}

/// A result whose lease this folder gave to the worker that brings it. Its findings are not checked yet.
pub struct Delivery {
    pub lease: LeaseId,
    pub run: RunName,
    pub definition: Definition,
    pub numbering: Numbering,
    pub leased: ShardInterval,
    pub is_audit: bool,
    pub avoided_kernel: Option<KernelName>,
    pub keep: u64,
    pub searched: ShardInterval,
    pub findings: Findings,
    /// The one that the worker asked for.
    pub kernel: KernelName,
    pub timing: Timing,
    pub cpu_time: Duration,
}

pub fn read_call(request: &v1::ExchangeRequest) -> Result<Call, Error> {
    let worker = Malformed::required("worker", request.worker.as_ref())?;
    let numbering = check_versions(worker)?;
    let id: WorkerId = worker.id.parse()?;
    let host = parse_unless_empty(&worker.host)?.unwrap_or_else(|| host_in_id(&id));
    let caller = Caller {
        id,
        host,
        release: parse_unless_empty(&worker.release)?,
        process: ProcessId::new(worker.process),
        kernel: worker.kernel.parse()?,
        threads: worker.threads,
        numbering,
    };
    if request.results.len() > MAX_RESULTS_PER_CALL || request.holding.len() > MAX_LEASES_PER_PROCESS {
        let rule = format!("it holds at most {MAX_RESULTS_PER_CALL} results and {MAX_LEASES_PER_PROCESS} leases");
        return Err(Malformed::new("request", rule).into());
    }
    let holding = request.holding.iter().copied().map(LeaseId::new).collect();
    Ok(Call { caller, holding, leases_wanted: request.wanted as usize, is_leaving: request.leaving })
}

fn parse_unless_empty<Name: FromStr<Err = Malformed>>(text: &str) -> Result<Option<Name>, Malformed> {
    if text.is_empty() { Ok(None) } else { text.parse().map(Some) }
}

/// Gives the newest numbering that both sides know.
fn check_versions(worker: &v1::Worker) -> Result<Numbering, Error> {
    if worker.protocol != PROTOCOL {
        return Err(Error::Version { what: "protocol", worker: worker.protocol, coordinator: PROTOCOL });
    }
    let first = Numbering::V1.version();
    if worker.shard_numbering != first {
        return Err(Error::Version { what: "shard numbering", worker: worker.shard_numbering, coordinator: first });
    }
    let shared = worker.newest_numbering.map(|version| version.min(Numbering::NEWEST.version()));
    Ok(read_numbering(shared)?)
}

pub fn read_result(result: &v1::LeaseResult, worker: &WorkerId, key: &TicketKey) -> Result<Delivery, Malformed> {
    let lease = lease_as_issued(Malformed::required("lease", result.lease.as_ref())?, worker, key)?;
    let (definition, numbering) = lease.definition_and_numbering()?;
    let leased = lease.interval()?;
    let leased_shards = Malformed::required("range", lease.range.as_ref())?.count;
    if result.shards < lease.fewest_shards() || result.shards > leased_shards {
        return Err(Malformed::new("result", "its shards are not those of its lease"));
    }
    // A time of 0 would make the worker's speed infinite.
    let time = Duration::from_micros(result.wall_micros.max(1));
    Ok(Delivery {
        lease: LeaseId::new(lease.id),
        run: lease.run.parse()?,
        definition,
        numbering,
        searched: leased.first(result.shards),
        leased,
        is_audit: lease.audit,
        avoided_kernel: parse_unless_empty(&lease.avoid_kernel)?,
        keep: lease.keep,
        findings: result.findings()?,
        kernel: result.kernel.parse()?,
        timing: Timing { leased_shards, searched_shards: result.shards, time },
        cpu_time: Duration::from_micros(result.cpu_micros),
    })
}

/// The message of a lease, with its ticket.
pub fn write_lease(terms: &Terms, run: Summary, holder: &WorkerId, key: &TicketKey) -> v1::Lease {
    let count = terms.shards.len_u64().expect("a lease holds at most 2^40 shards");
    let mut lease = v1::Lease {
        id: terms.id.number(),
        run: run.name().to_string(),
        definition: Some(run.space().definition().into()),
        numbering: write_numbering(run.space().numbering()),
        range: Some(v1::Range { start: terms.shards.start().to_string(), count }),
        keep: terms.keep,
        audit: terms.purpose == Purpose::Audit,
        ..v1::Lease::default()
    };
    if let Some(kernel) = &terms.avoid_kernel {
        lease.avoid_kernel = kernel.to_string();
    }
    if let Some(stop) = terms.early_stop {
        // Rounded up, so that a lease does not end just short of a time limit.
        lease.budget_millis = Some(stop.after_time.as_millis() as u32 + 1);
        lease.enough_boards = Some(stop.after_boards);
    }
    lease.ticket = issue_ticket(&lease, holder, key);
    lease
}
