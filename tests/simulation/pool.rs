//! A worker's threads. They take virtual time, and look their answers up in the reference.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::ops::Range;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use coinperm_core::Findings;
use coinperm_proto::internal::LeaseId;
use coinperm_proto::internal::v1::{Lease, LeaseResult};
use coinperm_worker::internal::{Searching, WorkError};

use crate::plan::{Flaw, Plan};
use crate::reference::{Case, small_range};

/// The names of a machine's two kernels. It uses the other only where an audit asks for that.
pub const USUAL_KERNEL: &str = "usual";
const OTHER_KERNEL: &str = "other";

struct Job {
    lease: Lease,
    case: &'static Case,
    leased: Range<usize>,
    time_per_shard: Duration,
    time_spent: Duration,
    is_stopped: bool,
}

#[derive(Default)]
struct Queues {
    jobs: VecDeque<Job>,
    ended: VecDeque<LeaseResult>,
    /// The leases whose results the work loop has taken, and is to hand in.
    unanswered: Vec<u64>,
}

/// Clones share their jobs: the work loop has one, and the machine gives time to another.
#[derive(Clone)]
pub struct Pool<'a> {
    plan: &'a Plan,
    flaw: Flaw,
    time_per_run: Duration,
    queues: Rc<RefCell<Queues>>,
}

impl<'a> Pool<'a> {
    pub fn new(plan: &'a Plan, flaw: Flaw, time_per_run: Duration) -> Self {
        Self { plan, flaw, time_per_run, queues: Rc::default() }
    }

    /// The leases whose results the next request must carry, oldest first.
    pub fn unanswered(&self) -> Vec<u64> {
        self.queues.borrow().unanswered.clone()
    }

    /// Spends `time` on the oldest job, and ends the jobs that are finished, stopped or past their limits.
    pub fn compute(&self, time: Duration) {
        if self.flaw == Flaw::Hangs {
            return;
        }
        let mut queues = self.queues.borrow_mut();
        if let Some(job) = queues.jobs.front_mut() {
            job.time_spent += time;
        }
        while let Some(job) = queues.jobs.pop_front_if(|job| job.has_ended()) {
            queues.ended.push_back(job.into_result(self.flaw));
        }
    }
}

impl Searching for Pool<'_> {
    fn start(&mut self, lease: Lease) -> Result<(), WorkError> {
        let case = self.plan.runs[self.plan.run_named(&lease.run)].case;
        let leased = small_range(&lease.interval()?);
        let time_per_shard = self.time_per_run / case.shard_count() as u32;
        let job = Job { lease, case, leased, time_per_shard, time_spent: Duration::ZERO, is_stopped: false };
        self.queues.borrow_mut().jobs.push_back(job);
        Ok(())
    }

    fn stop(&mut self, id: LeaseId) {
        for job in &mut self.queues.borrow_mut().jobs {
            job.is_stopped |= job.lease.id == id.number();
        }
    }

    fn stop_all(&mut self) {
        for job in &mut self.queues.borrow_mut().jobs {
            job.is_stopped = true;
        }
    }

    async fn next_result(&mut self) -> LeaseResult {
        poll_fn(|_| self.ready_result().map_or(Poll::Pending, Poll::Ready)).await
    }

    fn ready_result(&mut self) -> Option<LeaseResult> {
        let mut queues = self.queues.borrow_mut();
        let result = queues.ended.pop_front()?;
        let lease = result.lease.as_ref().unwrap();
        if result.shards >= lease.fewest_shards() {
            queues.unanswered.push(lease.id);
        }
        Some(result)
    }

    fn forget(&mut self, id: LeaseId) {
        self.queues.borrow_mut().unanswered.retain(|&unanswered| unanswered != id.number());
    }
}

impl Job {
    fn searched(&self) -> Range<usize> {
        let shards_in_time = self.time_spent.as_micros() / self.time_per_shard.as_micros();
        self.leased.start..self.leased.end.min(self.leased.start + shards_in_time as usize)
    }

    fn has_ended(&self) -> bool {
        let searched = self.searched();
        let budget = self.lease.budget_millis;
        let is_out_of_time = budget.is_some_and(|millis| self.time_spent.as_millis() > millis.into());
        let kept = self.case.hits(searched.clone()).min(self.lease.keep);
        let has_enough_boards = self.lease.enough_boards.is_some_and(|enough| kept >= enough);
        searched == self.leased || self.is_stopped || is_out_of_time || has_enough_boards
    }

    fn into_result(self, flaw: Flaw) -> LeaseResult {
        let (kernel, findings) = if self.lease.avoid_kernel.is_empty() {
            (USUAL_KERNEL, self.findings(flaw))
        } else {
            (OTHER_KERNEL, self.findings(Flaw::None))
        };
        let mut result = LeaseResult {
            shards: self.searched().len() as u64,
            kernel: kernel.to_owned(),
            cpu_micros: self.time_spent.as_micros() as u64,
            wall_micros: self.time_spent.as_micros() as u64,
            lease: Some(self.lease),
            ..LeaseResult::default()
        };
        result.set_findings(&findings);
        result
    }

    fn findings(&self, flaw: Flaw) -> Findings {
        let keep = self.lease.keep;
        match flaw {
            Flaw::None | Flaw::Hangs => self.case.findings(self.searched(), keep),
            Flaw::SkipsShards => self.case.findings_skipping(self.searched().len() / 2, self.searched(), keep),
            Flaw::FindsNothing => Findings::default(),
            Flaw::Miscounts => {
                let mut findings = self.case.findings(self.searched(), keep);
                findings.tally.hits += 1;
                findings
            }
        }
    }
}
