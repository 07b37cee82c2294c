//! One worker process: the real `Shift`, with a pool that takes virtual time.

use std::collections::VecDeque;
use std::time::Duration;

use coinperm_core::{Kernel, SHARD_NUMBERING, Searcher, ShardRange, Space};
use coinperm_proto::PROTOCOL;
use coinperm_proto::v1::{ExchangeRequest, ExchangeResponse, Lease, LeaseResult, Worker};
use coinperm_worker::Shift;

const CALL_TIMEOUT: Duration = Duration::from_secs(3);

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
    spent: Duration,
    is_recalled: bool,
}

pub struct Machine {
    pub flaw: Flaw,
    /// It does nothing before this time: it is frozen, or has not started.
    pub asleep_until: Duration,
    shard_time: Duration,
    shift: Shift,
    jobs: VecDeque<Job>,
    /// The call that awaits its reply, and when it times out.
    call: Option<(u64, Duration)>,
}

impl Machine {
    pub fn new(id: usize, process: u64, flaw: Flaw, shard_time: Duration) -> Self {
        let (id, kernel) = (format!("worker-{id}"), "usual".to_owned());
        let worker = Worker { id, process, protocol: PROTOCOL, shard_numbering: SHARD_NUMBERING, kernel, threads: 1 };
        Self {
            flaw,
            asleep_until: Duration::ZERO,
            shard_time,
            shift: Shift::new(worker),
            jobs: VecDeque::new(),
            call: None,
        }
    }

    /// Lets `step` pass. Gives a request, numbered `call`, if one is due.
    pub fn advance(&mut self, space: &Space, now: Duration, step: Duration, call: u64) -> Option<ExchangeRequest> {
        if now < self.asleep_until {
            return None;
        }
        self.compute(space, step);
        if self.call.take_if(|&mut (_, timeout)| now >= timeout).is_some() {
            self.shift.failed(now);
        }
        (self.call.is_none() && now >= self.shift.due()).then(|| {
            self.call = Some((call, now + CALL_TIMEOUT));
            self.shift.request()
        })
    }

    /// As in gRPC, a reply reaches only the call that it answers.
    pub fn hear(&mut self, call: u64, reply: ExchangeResponse, now: Duration) {
        if now >= self.asleep_until && self.call.take_if(|(awaited, _)| *awaited == call).is_some() {
            let orders = self.shift.answered(reply, now);
            self.jobs.iter_mut().for_each(|job| job.is_recalled |= orders.stop.contains(&job.lease.id));
            self.jobs.extend(orders.start.into_iter().map(|lease| Job {
                lease,
                spent: Duration::ZERO,
                is_recalled: false,
            }));
        }
    }

    /// What SIGTERM does. Gives the last request.
    pub fn leave(&mut self, space: &Space) -> ExchangeRequest {
        self.jobs.iter_mut().for_each(|job| job.is_recalled = true);
        (0..self.jobs.len()).for_each(|_| self.compute(space, Duration::ZERO));
        self.shift.leave();
        self.shift.request()
    }

    fn compute(&mut self, space: &Space, step: Duration) {
        let Some(job) = self.jobs.front_mut().filter(|_| self.flaw != Flaw::Hangs) else { return };
        job.spent += step;
        let leased = job.lease.range.as_ref().unwrap().count;
        let shards = leased.min((job.spent.as_micros() / self.shard_time.as_micros()) as u64);
        let is_late = job.lease.budget_millis.is_some_and(|budget| job.spent.as_millis() > budget.into());
        if shards < leased && !job.is_recalled && !is_late {
            return;
        }

        let Job { lease, spent, .. } = self.jobs.pop_front().unwrap();
        let start = lease.shards().unwrap().start;
        let kernel = if lease.avoid_kernel.is_empty() { "usual" } else { "other" };
        let mut searcher = Searcher::new(space, &start, lease.keep, Kernel::SCALAR);
        searcher.search(u64::from(self.flaw == Flaw::Undercounts && kernel == "usual")..shards);
        let mut findings = searcher.finish();
        if self.flaw == Flaw::CountsTwice && shards > 1 {
            findings.add(space.search(&ShardRange { start, count: 1 }, 0, Kernel::SCALAR), lease.keep);
        }
        let micros = spent.as_micros() as u64;
        let (lease, kernel) = (Some(lease), kernel.to_owned());
        let mut result =
            LeaseResult { lease, shards, kernel, cpu_micros: micros, wall_micros: micros, ..LeaseResult::default() };
        result.set_findings(&findings);
        self.shift.finished(result);
    }
}
