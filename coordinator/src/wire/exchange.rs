//! The parts of a worker's one call: who is calling, the results that it brings, and the leases that it gets.

use std::time::Duration;

use coinperm_core::{Definition, Numbering, ShardInterval};
use coinperm_proto::internal::{LeaseId, ProcessId, RunName, WorkerId, v1};
use coinperm_proto::{Malformed, PROTOCOL};
use prost::Message;

use crate::error::Error;
use crate::state::lease::{Purpose, Terms};
use crate::state::result::Computation;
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
    pub leased: ShardInterval,
    pub is_audit: bool,
    /// Whether the lease let the worker audit its own result.
    pub may_be_own: bool,
    pub computation: Computation,
    pub timing: Timing,
    pub cpu_time: Duration,
}

pub fn read_call(request: &v1::ExchangeRequest) -> Result<Call, Error> {
    let worker = Malformed::required("worker", request.worker.as_ref())?;
    let numbering = check_versions(worker)?;
    let caller = Caller {
        id: worker.id.parse()?,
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

/// Gives the worker's newest numbering.
fn check_versions(worker: &v1::Worker) -> Result<Numbering, Error> {
    if worker.protocol != PROTOCOL {
        return Err(Error::Version { what: "protocol", worker: worker.protocol, coordinator: PROTOCOL });
    }
    let Some(numbering) = Numbering::from_version(worker.shard_numbering) else {
        let coordinator = Numbering::NEWEST.version();
        return Err(Error::Version { what: "shard numbering", worker: worker.shard_numbering, coordinator });
    };
    Ok(numbering)
}

pub fn never_leased() -> Malformed {
    Malformed::new("lease", "this coordinator never gave it to this worker")
}

pub fn read_result(result: &v1::LeaseResult, worker: &WorkerId, key: &TicketKey) -> Result<Delivery, Malformed> {
    let lease = Malformed::required("lease", result.lease.as_ref())?;
    if !key.has_issued(&lease.ticket, worker, &encode_terms(lease)) {
        return Err(never_leased());
    }
    let definition = Malformed::required("definition", lease.definition.as_ref())?;
    let leased = lease.interval()?;
    let leased_shards = Malformed::required("range", lease.range.as_ref())?.count;
    if result.shards < lease.fewest_shards() || result.shards > leased_shards {
        return Err(Malformed::new("result", "its shards are not those of its lease"));
    }
    let computation = Computation {
        shards: leased.first(result.shards),
        keep: lease.keep,
        kernel: result.kernel.parse()?,
        findings: result.findings()?,
        worker: worker.clone(),
    };
    // A time of 0 would make the worker's speed infinite.
    let time = Duration::from_micros(result.wall_micros.max(1));
    Ok(Delivery {
        lease: LeaseId::new(lease.id),
        run: lease.run.parse()?,
        definition: Definition::try_from(definition)?,
        leased,
        is_audit: lease.audit,
        may_be_own: !lease.avoid_kernel.is_empty(),
        computation,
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
    lease.ticket = key.ticket(holder, &encode_terms(&lease));
    lease
}

/// What a ticket vouches for: all of a lease but the ticket itself.
fn encode_terms(lease: &v1::Lease) -> Vec<u8> {
    let without_ticket = v1::Lease { ticket: Vec::new(), ..lease.clone() };
    without_ticket.encode_to_vec()
}
