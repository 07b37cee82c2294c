//! Runs a [`Coordinator`] on a thread of its own, and answers each call only after its effects are on disk.
//!
//! The calls that arrive during one commit share the next, so a slow disk costs latency and not throughput.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use coinperm_proto::v1::{ExchangeRequest, ExchangeResponse, Steering, SubmitRequest};
use tokio::sync::oneshot;

use crate::{Activity, Audience, Coordinator, Error, Folder};

const TICK: Duration = Duration::from_millis(200);
/// A batch is committed after this long, however many calls are waiting.
const LONGEST_BATCH: Duration = Duration::from_millis(50);

/// Sends a reply.
type Reply = Box<dyn FnOnce() + Send>;
type Call = Box<dyn FnOnce(&mut Coordinator, Duration) -> Result<Reply, Error> + Send>;

enum Message {
    Call(Call),
    Close,
}

/// The way to a running coordinator. Clones share it.
#[derive(Clone)]
pub struct Desk {
    folder: Folder,
    messages: mpsc::Sender<Message>,
    activity: Arc<RwLock<Arc<Activity>>>,
}

/// Resolves when the coordinator has let go of its folder: after [`Desk::close`], or a failure of its ledger.
pub type DeskThread = tokio::task::JoinHandle<Result<(), Error>>;

impl Desk {
    /// Takes ownership of `folder`. Must be called within a Tokio runtime.
    pub fn open(folder: &Folder, audience: Audience) -> Result<(Self, DeskThread), Error> {
        let coordinator = Coordinator::open(folder, audience)?;
        let (messages, inbox) = mpsc::channel();
        let desk = Self { folder: folder.clone(), messages, activity: Arc::default() };
        let own = desk.clone();
        let thread = tokio::task::spawn_blocking(move || {
            let outcome = own.attend(coordinator, &inbox);
            own.folder.withdraw_activity();
            outcome
        });
        Ok((desk, thread))
    }

    fn attend(&self, mut coordinator: Coordinator, inbox: &mpsc::Receiver<Message>) -> Result<(), Error> {
        let (clock, mut next_tick) = (Instant::now(), Duration::ZERO);
        let (mut referee, mut is_closing) = (None::<thread::JoinHandle<_>>, false);
        while !is_closing {
            let mut replies = Vec::new();
            let mut message = inbox.recv_timeout(next_tick.saturating_sub(clock.elapsed()));
            let began = Instant::now();
            while let Ok(next) = message {
                match next {
                    Message::Call(call) => replies.push(call(&mut coordinator, clock.elapsed())?),
                    Message::Close => is_closing = true,
                }
                let has_time = began.elapsed() < LONGEST_BATCH;
                message = has_time.then(|| inbox.try_recv().ok()).flatten().ok_or(RecvTimeoutError::Timeout);
            }

            let is_tick = clock.elapsed() >= next_tick;
            if is_tick {
                next_tick = clock.elapsed() + TICK;
                coordinator.tick(clock.elapsed())?;
                if let Some(finished) = referee.take_if(|thread| thread.is_finished()) {
                    let (dispute, third) = finished.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                    coordinator.settle(&dispute, &third)?;
                }
                if referee.is_none()
                    && let Some(dispute) = coordinator.dispute()?
                {
                    referee = Some(thread::spawn(move || (dispute.clone(), dispute.recompute())));
                }
            }
            coordinator.commit()?;
            replies.into_iter().for_each(|reply| reply());
            if is_tick {
                self.publish(coordinator.activity(clock.elapsed()));
            }
        }
        Ok(())
    }

    fn publish(&self, activity: Activity) {
        if activity != *self.activity() {
            self.folder.publish_activity(&activity);
            *self.activity.write().expect("nothing panics while it holds this lock") = Arc::new(activity);
        }
    }

    async fn call<Output: Send + 'static>(
        &self,
        call: impl FnOnce(&mut Coordinator, Duration) -> Result<Output, Error> + Send + 'static,
    ) -> Result<Output, Error> {
        let (sender, receiver) = oneshot::channel();
        let call: Call = Box::new(|coordinator, now| match call(coordinator, now) {
            Err(failure) if !failure.is_refusal() => Err(failure),
            outcome => Ok(Box::new(|| drop(sender.send(outcome)))),
        });
        self.messages.send(Message::Call(call)).map_err(|_| Error::Closed)?;
        receiver.await.map_err(|_| Error::Closed)?
    }

    /// See [`Coordinator::exchange`].
    pub async fn exchange(&self, request: ExchangeRequest) -> Result<ExchangeResponse, Error> {
        self.call(move |coordinator, now| coordinator.exchange(&request, now)).await
    }

    /// See [`Coordinator::submit`].
    pub async fn submit(&self, request: SubmitRequest) -> Result<(), Error> {
        self.call(move |coordinator, now| coordinator.submit(&request, now)).await
    }

    /// See [`Coordinator::steer`].
    pub async fn steer(&self, name: String, steering: Steering) -> Result<(), Error> {
        self.call(move |coordinator, _| coordinator.steer(&name, steering)).await
    }

    /// The folder that it owns.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// What was going on at the last tick.
    pub fn activity(&self) -> Arc<Activity> {
        Arc::clone(&self.activity.read().expect("nothing panics while it holds this lock"))
    }

    /// Reads the ledger on a connection and thread of its own, so that no worker waits for a reader.
    pub async fn read<Output: Send + 'static>(
        &self,
        read: impl FnOnce(&crate::Ledger, &Activity) -> Result<Output, Error> + Send + 'static,
    ) -> Result<Output, Error> {
        let (folder, activity) = (self.folder.clone(), self.activity());
        let reading = tokio::task::spawn_blocking(move || read(&crate::Ledger::open(&folder)?, &activity));
        reading.await.map_err(|_| Error::Closed)?
    }

    /// Asks the coordinator to commit and stop.
    pub fn close(&self) {
        // It may have stopped already.
        let _ = self.messages.send(Message::Close);
    }
}
