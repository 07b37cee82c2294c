//! The coordinator's process: the real owner's loop, which crashes, closes and starts again on the same ledger.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use coinperm_coordinator::internal::{
    Coordinator, Dispute, Error, LiveState, Message, Owner, Surroundings, ThirdComputation,
};
use coinperm_proto::internal::v1::{ExchangeRequest, ExchangeResponse};

use crate::chance::{Chance, STEP};
use crate::disk::Disk;
use crate::history::{Event, History};
use crate::network::CallId;

// The chance of each fault at its worst, for each batch.
const CRASHES_BEFORE_REPLIES: f64 = 0.005;
const IS_CLOSED: f64 = 0.002;
const IS_SLOW: f64 = 0.2;
/// A slow batch takes this long for each call, so it is cut off after two.
const SLOW_CALL: Duration = Duration::from_millis(30);

/// The checker reads on the same connection as the coordinator, so that needs room for the statements of both.
const CACHED_STATEMENTS: usize = 64;

/// What the owner's loop has sent.
pub enum Answer {
    ToWorker { call: CallId, request: Box<ExchangeRequest>, outcome: Result<ExchangeResponse, Error> },
    ToUser(Result<(), Error>),
}

/// What came of one turn of the loop.
pub struct Batch {
    /// In the order of their calls.
    pub answers: Vec<Answer>,
    /// Whether the process then ended. The next has already loaded what was committed.
    pub was_last: bool,
}

pub struct Server {
    /// It is absent only while it is being restarted.
    owner: Option<Owner>,
    system: System,
    disk: Disk,
    starts_at: Duration,
    answer_sender: Sender<Answer>,
    answers: Receiver<Answer>,
}

impl Server {
    pub fn new(mut coordinator: Coordinator) -> Self {
        coordinator.connection().set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        let (answer_sender, answers) = channel();
        let owner = Some(Owner::new(coordinator));
        Self {
            owner,
            system: System::default(),
            disk: Disk::default(),
            starts_at: Duration::ZERO,
            answer_sender,
            answers,
        }
    }

    pub fn coordinator(&mut self) -> &mut Coordinator {
        self.owner.as_mut().unwrap().coordinator()
    }

    pub fn into_coordinator(self) -> Coordinator {
        self.owner.unwrap().into_coordinator()
    }

    pub fn is_up(&self, now: Duration) -> bool {
        now >= self.starts_at
    }

    pub fn call_from_worker(&mut self, call: CallId, request: ExchangeRequest) {
        let sender = self.answer_sender.clone();
        let request = Box::new(request);
        let own_request = request.clone();
        self.system.inbox.push_back(Message::call(
            move |coordinator, now| coordinator.exchange(&own_request, now),
            move |outcome| sender.send(Answer::ToWorker { call, request, outcome }).unwrap(),
        ));
    }

    pub fn call_from_user(
        &mut self,
        action: impl FnOnce(&mut Coordinator, Duration) -> Result<(), Error> + Send + 'static,
    ) {
        let sender = self.answer_sender.clone();
        let message = Message::call(action, move |outcome| sender.send(Answer::ToUser(outcome)).unwrap());
        self.system.inbox.push_back(message);
    }

    /// Whether calls are waiting that it has time for in this step.
    pub fn has_more_to_serve(&self, now: Duration) -> bool {
        !self.system.inbox.is_empty() && self.starts_at + self.system.now < now + STEP
    }

    pub fn serve_one_batch(&mut self, chance: &mut Chance, history: &mut History) -> Result<Batch> {
        self.system.now = self.system.now.max(chance.now() - self.starts_at);
        self.system.time_per_call = if chance.happens(IS_SLOW) { SLOW_CALL } else { Duration::ZERO };
        // A third computation takes four ticks on average.
        self.system.has_third_computation_ended = chance.random().u8(..4) == 0;
        if chance.happens(IS_CLOSED) {
            self.system.inbox.push_back(Message::Close);
        }

        let owner = self.owner.as_mut().unwrap();
        self.disk.before_batch(owner.coordinator().connection(), chance)?;
        let outcome = owner.serve_one_batch(&mut self.system);
        let disk_fault = self.disk.after_batch(owner.coordinator().connection())?;
        let mut answers: Vec<Answer> = self.answers.try_iter().collect();

        let ending = match (outcome, disk_fault) {
            (Err(Error::Storage(cause)), Some(Event::DiskFull)) if cause.contains("full") => {
                self.disk.free_space(owner.coordinator().connection())?;
                Event::DiskFull
            }
            (Err(_), Some(fault)) if fault != Event::DiskFull => fault,
            (Err(failure), _) => bail!("the coordinator failed on a sound disk: {failure}"),
            (Ok(()), _) if owner.is_closing() => Event::CoordinatorClosed,
            (Ok(()), _) if chance.happens(CRASHES_BEFORE_REPLIES) => {
                answers.truncate(chance.random().usize(..=answers.len()));
                Event::CrashBeforeReplies
            }
            (Ok(()), _) => return Ok(Batch { answers, was_last: false }),
        };
        history.count(ending);
        self.restart(chance)?;
        Ok(Batch { answers, was_last: true })
    }

    fn restart(&mut self, chance: &mut Chance) -> Result<()> {
        let coordinator = self.owner.take().unwrap().into_coordinator();
        let restarted = coordinator.restart().context("the coordinator cannot start again")?;
        self.owner = Some(Owner::new(restarted));
        self.system = System::default();
        self.starts_at = chance.time_within(4.0);
        Ok(())
    }
}

/// The clock and the other threads of one process.
#[derive(Default)]
struct System {
    /// It starts from 0 in each process.
    now: Duration,
    time_per_call: Duration,
    inbox: VecDeque<Message>,
    dispute: Option<Dispute>,
    has_third_computation_ended: bool,
}

impl Surroundings for System {
    fn now(&self) -> Duration {
        self.now
    }

    fn next_message(&mut self, _wait: Duration) -> Option<Message> {
        let message = self.inbox.pop_front()?;
        self.now += self.time_per_call;
        Some(message)
    }

    fn begin_third_computation(&mut self, dispute: Dispute) {
        let earlier = self.dispute.replace(dispute);
        assert!(earlier.is_none(), "two third computations run at once");
    }

    fn take_third_computation(&mut self) -> Option<ThirdComputation> {
        let dispute = self.dispute.take_if(|_| self.has_third_computation_ended)?;
        Some(ThirdComputation::make(dispute))
    }

    fn publish(&mut self, _live: LiveState) {}
}
