//! One machine, on which worker processes start, freeze and end. A process is the real work loop, polled once a step.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use coinperm_core::Numbering;
use coinperm_proto::PROTOCOL;
use coinperm_proto::internal::v1::{ExchangeRequest, ExchangeResponse, Worker};
use coinperm_proto::internal::write_numbering;
use coinperm_worker::internal::{Clock, WhenToLeave, WorkError, WorkLoop};
use tonic::{Code, Status};

use crate::chance::{Chance, STEP};
use crate::history::{Event, History};
use crate::network::{CallId, Packet};
use crate::plan::{Plan, worker_id};
use crate::pool::{Pool, USUAL_KERNEL};

const CALL_TIMEOUT: Duration = Duration::from_secs(3);
/// Longer than the faults last.
const PATIENCE: Duration = Duration::from_secs(60);
/// What the docs promise of a worker that gets SIGTERM.
const TIME_TO_LEAVE: Duration = Duration::from_secs(2);

// The chance of each fault at its worst, at each step.
const IS_KILLED: f64 = 0.005;
const IS_TERMINATED: f64 = 0.005;
const FREEZES: f64 = 0.004;
/// This one is for each process that ends.
const STAYS_DOWN: f64 = 0.2;

pub struct Machine<'a> {
    plan: &'a Plan,
    index: usize,
    process: Option<Process<'a>>,
    /// It does nothing before this time: it is frozen, or down.
    asleep_until: Duration,
}

impl<'a> Machine<'a> {
    pub fn new(plan: &'a Plan, index: usize) -> Self {
        Self { plan, index, process: None, asleep_until: Duration::ZERO }
    }

    pub fn receive(&mut self, call: CallId, reply: Result<ExchangeResponse, Status>) {
        if let Some(process) = &self.process
            && process.latest_call == call
        {
            process.system.0.borrow_mut().reply = Some(reply);
        }
    }

    /// Lets a step pass. Gives the request that it sends, if any.
    pub fn step(&mut self, chance: &mut Chance, history: &mut History) -> Result<Option<Packet>> {
        let now = chance.now();
        if now < self.asleep_until {
            return Ok(None);
        }
        let process = self.process.get_or_insert_with(|| Process::start(self.plan, self.index, chance));
        let ending = process.step(now);
        let request = process.take_request()?;

        if let Some(outcome) = ending {
            self.check_ending(outcome)?;
            self.shut_down(chance);
        } else if let Some(terminated_at) = process.terminated_at() {
            ensure!(now < terminated_at + TIME_TO_LEAVE, "a worker that was told to stop is still there");
        } else if chance.happens(IS_TERMINATED) {
            history.count(Event::WorkerTerminated);
            process.system.0.borrow_mut().terminated_at = Some(now);
        } else if chance.happens(IS_KILLED) {
            history.count(Event::WorkerKilled);
            self.shut_down(chance);
        } else if chance.happens(FREEZES) {
            history.count(Event::WorkerFrozen);
            self.asleep_until = chance.time_within(20.0);
        }
        Ok(request)
    }

    fn check_ending(&self, outcome: Result<(), WorkError>) -> Result<()> {
        let is_terminated = self.process.as_ref().is_some_and(|process| process.terminated_at().is_some());
        match outcome {
            Ok(()) if is_terminated => Ok(()),
            // The checker knows who may be shut out, or turned away.
            Err(WorkError::Call(status)) if status.code() == Code::PermissionDenied => Ok(()),
            Err(WorkError::Call(status)) if status.code() == Code::FailedPrecondition => Ok(()),
            outcome => bail!("a worker left for no good reason: {outcome:?}"),
        }
    }

    fn shut_down(&mut self, chance: &mut Chance) {
        self.process = None;
        // The first machine always comes back, so that the runs can end.
        let stays_down = self.index > 0 && (chance.have_faults_ended() || chance.happens(STAYS_DOWN));
        self.asleep_until = if stays_down { Duration::MAX } else { chance.time_within(3.0) };
    }
}

struct Process<'a> {
    work: Pin<Box<dyn Future<Output = Result<(), WorkError>> + 'a>>,
    pool: Pool<'a>,
    system: System,
    latest_call: CallId,
}

impl<'a> Process<'a> {
    fn start(plan: &'a Plan, machine: usize, chance: &mut Chance) -> Self {
        let process = chance.random().u64(..);
        let worker = Worker {
            id: worker_id(machine),
            process,
            protocol: PROTOCOL,
            shard_numbering: Numbering::V1.version(),
            newest_numbering: write_numbering(plan.numberings[machine]),
            kernel: USUAL_KERNEL.to_owned(),
            threads: chance.random().u32(1..=4),
            release: env!("CARGO_PKG_VERSION").to_owned(),
            host: format!("host-{}", machine / 2),
        };
        let share_of_slowest = 0.3 + 0.7 * chance.random().f64();
        let time_per_run = plan.work.mul_f64(share_of_slowest) / plan.runs.len() as u32;
        let pool = Pool::new(plan, plan.flaws[machine], time_per_run);

        let system = System::default();
        let when_to_leave = WhenToLeave { exit_when_idle: false, first_patience: PATIENCE, patience: PATIENCE };
        let work_loop = WorkLoop::new(worker, when_to_leave, pool.clone(), system.clone());
        let own_system = system.clone();
        let work = Box::pin(async move {
            let exchange = async |request| own_system.exchange(request).await;
            work_loop.work(exchange, own_system.termination()).await
        });
        Self { work, pool, system, latest_call: CallId { machine, process, number: 0 } }
    }

    fn terminated_at(&self) -> Option<Duration> {
        self.system.0.borrow().terminated_at
    }

    /// Gives the work loop's outcome, if it ends in this step.
    fn step(&mut self, now: Duration) -> Option<Result<(), WorkError>> {
        self.system.0.borrow_mut().now = now;
        self.pool.compute(STEP);
        match self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outcome) => Some(outcome),
            Poll::Pending => None,
        }
    }

    fn take_request(&mut self) -> Result<Option<Packet>> {
        let Some(request) = self.system.0.borrow_mut().request.take() else {
            return Ok(None);
        };
        let carried: Vec<u64> = request.results.iter().map(|result| result.lease.as_ref().unwrap().id).collect();
        let unanswered = self.pool.unanswered();
        ensure!(unanswered.starts_with(&carried), "a worker has skipped a result that no reply has answered");
        ensure!(unanswered.is_empty() == carried.is_empty(), "a worker holds its results back");
        self.latest_call.number += 1;
        Ok(Some(Packet::Request(self.latest_call, request)))
    }
}

/// The clock, the connection and the signals of one process. Clones share them.
#[derive(Clone, Default)]
struct System(Rc<RefCell<SystemState>>);

#[derive(Default)]
struct SystemState {
    now: Duration,
    request: Option<ExchangeRequest>,
    reply: Option<Result<ExchangeResponse, Status>>,
    terminated_at: Option<Duration>,
}

impl System {
    async fn wait_until(&self, holds: impl Fn(&SystemState) -> bool) {
        poll_fn(|_| if holds(&self.0.borrow()) { Poll::Ready(()) } else { Poll::Pending }).await;
    }

    async fn exchange(&self, request: ExchangeRequest) -> Result<ExchangeResponse, Status> {
        let deadline = self.now() + CALL_TIMEOUT;
        self.0.borrow_mut().request = Some(request);
        self.0.borrow_mut().reply = None;
        self.wait_until(|state| state.reply.is_some() || state.now >= deadline).await;
        let reply = self.0.borrow_mut().reply.take();
        reply.unwrap_or_else(|| Err(Status::deadline_exceeded("no reply came")))
    }

    async fn termination(&self) {
        self.wait_until(|state| state.terminated_at.is_some()).await;
    }
}

impl Clock for System {
    fn now(&self) -> Duration {
        self.0.borrow().now
    }

    async fn sleep_until(&self, time: Duration) {
        self.wait_until(|state| state.now >= time).await;
    }
}
