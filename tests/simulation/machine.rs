//! One worker process: the real protocol, with a pool that takes virtual time.

use std::collections::VecDeque;
use std::time::Duration;

use coinperm_core::{Findings, Kernel, Numbering, Searcher, ShardInterval, Space};
use coinperm_proto::PROTOCOL;
use coinperm_proto::internal::LeaseId;
use coinperm_proto::internal::v1::{ExchangeRequest, ExchangeResponse, Lease, LeaseResult, Worker};
use coinperm_worker::internal::Protocol;

const CALL_TIMEOUT: Duration = Duration::from_secs(3);
/// The names of a machine's two kernels. It uses the other only to audit itself.
const USUAL_KERNEL: &str = "usual";
const OTHER_KERNEL: &str = "other";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    None,
    /// Its usual kernel skips a shard of each range. The result still balances.
    Undercounts,
    /// It renews its leases, and never finishes one.
    Hangs,
    /// It adds each range's earliest shard a second time.
    CountsTwice,
}

struct Job {
    lease: Lease,
    time_spent: Duration,
    is_recalled: bool,
}

/// A call that awaits its reply.
struct PendingCall {
    number: u64,
    times_out_at: Duration,
}

pub struct Machine {
    id: String,
    flaw: Flaw,
    /// It does nothing before this time: it is frozen, or has not started.
    asleep_until: Duration,
    time_per_shard: Duration,
    protocol: Protocol,
    jobs: VecDeque<Job>,
    pending_call: Option<PendingCall>,
}

impl Machine {
    pub fn new(index: usize, process: u64, flaw: Flaw, time_per_shard: Duration) -> Self {
        let id = format!("worker-{index}");
        let worker = Worker {
            id: id.clone(),
            process,
            protocol: PROTOCOL,
            shard_numbering: Numbering::NEWEST.version(),
            kernel: USUAL_KERNEL.to_owned(),
            threads: 1,
            ..Worker::default()
        };
        Self {
            id,
            flaw,
            asleep_until: Duration::ZERO,
            time_per_shard,
            protocol: Protocol::new(worker),
            jobs: VecDeque::new(),
            pending_call: None,
        }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn flaw(&self) -> Flaw {
        self.flaw
    }

    pub fn sleep_until(&mut self, time: Duration) {
        self.asleep_until = time;
    }

    /// Lets `step` pass. Gives a request, which is call number `number`, if one is due.
    pub fn advance(&mut self, space: &Space, now: Duration, step: Duration, number: u64) -> Option<ExchangeRequest> {
        if now < self.asleep_until {
            return None;
        }
        self.compute(space, step);
        if self.pending_call.as_ref().is_some_and(|call| now >= call.times_out_at) {
            self.pending_call = None;
            self.protocol.on_failure(now);
        }
        if self.pending_call.is_some() || now < self.protocol.next_call_at() {
            return None;
        }
        self.pending_call = Some(PendingCall { number, times_out_at: now + CALL_TIMEOUT });
        Some(self.protocol.request())
    }

    /// As in gRPC, a reply reaches only the call that it answers.
    pub fn receive(&mut self, number: u64, reply: ExchangeResponse, now: Duration) {
        let is_awaited = self.pending_call.as_ref().is_some_and(|call| call.number == number);
        if now < self.asleep_until || !is_awaited {
            return;
        }
        self.pending_call = None;
        let actions = self.protocol.on_reply(reply, now);
        for job in &mut self.jobs {
            if actions.stop.contains(&LeaseId::new(job.lease.id)) {
                job.is_recalled = true;
            }
        }
        for lease in actions.start {
            self.jobs.push_back(Job { lease, time_spent: Duration::ZERO, is_recalled: false });
        }
    }

    /// What SIGTERM does. Gives the last request.
    pub fn leave(&mut self, space: &Space) -> ExchangeRequest {
        for job in &mut self.jobs {
            job.is_recalled = true;
        }
        for _ in 0..self.jobs.len() {
            self.compute(space, Duration::ZERO);
        }
        self.protocol.leave();
        self.protocol.request()
    }

    /// Spends `step` on the oldest job, and ends that if it is finished, recalled or out of time.
    fn compute(&mut self, space: &Space, step: Duration) {
        if self.flaw == Flaw::Hangs {
            return;
        }
        let Some(job) = self.jobs.front_mut() else {
            return;
        };
        job.time_spent += step;
        let leased = job.lease.interval().unwrap();
        let shards_in_time = job.time_spent.as_micros() / self.time_per_shard.as_micros();
        let searched = leased.first(shards_in_time as u64);
        let is_out_of_time = job.lease.budget_millis.is_some_and(|budget| job.time_spent.as_millis() > budget.into());
        if searched != leased && !job.is_recalled && !is_out_of_time {
            return;
        }

        let Job { lease, time_spent, .. } = self.jobs.pop_front().unwrap();
        let kernel = if lease.avoid_kernel.is_empty() { USUAL_KERNEL } else { OTHER_KERNEL };
        let findings = self.search(space, &searched, lease.keep, kernel);
        let mut result = LeaseResult {
            lease: Some(lease),
            shards: searched.len_u64().unwrap(),
            kernel: kernel.to_owned(),
            cpu_micros: time_spent.as_micros() as u64,
            wall_micros: time_spent.as_micros() as u64,
            ..LeaseResult::default()
        };
        result.set_findings(&findings);
        self.protocol.on_search_ended(result);
    }

    /// What this machine finds, flaw and all.
    fn search(&self, space: &Space, shards: &ShardInterval, keep: u64, kernel: &str) -> Findings {
        let count = shards.len_u64().unwrap();
        let skips_the_first = self.flaw == Flaw::Undercounts && kernel == USUAL_KERNEL;
        let first_offset = if skips_the_first { count.min(1) } else { 0 };
        let mut searcher = Searcher::for_shards(space, shards, keep, Kernel::SCALAR).unwrap();
        searcher.search(first_offset..count);
        let mut findings = searcher.finish();
        if self.flaw == Flaw::CountsTwice && count > 1 {
            let first_again = space.search_shards(&shards.first(1), 0, Kernel::SCALAR).unwrap();
            findings.add(first_again, keep);
        }
        findings
    }
}
