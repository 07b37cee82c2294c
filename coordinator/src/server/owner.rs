//! The thread that owns a [`Coordinator`]. It answers each call only after the call's effects are on disk.
//!
//! The calls that arrive during one commit share the next, so a slow disk costs latency and not throughput.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, RwLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use coinperm_core::Findings;

use crate::coordinator::{Coordinator, Dispute};
use crate::error::Error;
use crate::ledger::Folder;
use crate::state::live::LiveState;

const TICK: Duration = Duration::from_millis(200);
/// A batch is committed after this long, however many calls are waiting.
const LONGEST_BATCH: Duration = Duration::from_millis(50);

/// Sends a call's reply.
pub type Reply = Box<dyn FnOnce() + Send>;
/// Acts on the coordinator at some time. An error is a failure of the ledger, and ends the thread.
pub type Call = Box<dyn FnOnce(&mut Coordinator, Duration) -> Result<Reply, Error> + Send>;

pub enum Message {
    Call(Call),
    Close,
}

/// The live state as of the last tick. Clones share it.
#[derive(Clone, Default)]
pub struct LatestLiveState(Arc<RwLock<Arc<LiveState>>>);

impl LatestLiveState {
    pub fn get(&self) -> Arc<LiveState> {
        Arc::clone(&self.0.read().expect("nothing panics while it holds this lock"))
    }

    fn set(&self, live: LiveState) {
        *self.0.write().expect("nothing panics while it holds this lock") = Arc::new(live);
    }
}

pub struct Owner {
    coordinator: Coordinator,
    folder: Folder,
    inbox: Receiver<Message>,
    live_state: LatestLiveState,
    started: Instant,
    next_tick: Duration,
    /// It runs on a thread of its own, so that no worker waits for it.
    third_computation: Option<(Dispute, JoinHandle<Findings>)>,
    is_closing: bool,
}

impl Owner {
    pub fn new(
        coordinator: Coordinator,
        folder: Folder,
        inbox: Receiver<Message>,
        live_state: LatestLiveState,
    ) -> Self {
        Self {
            coordinator,
            folder,
            inbox,
            live_state,
            started: Instant::now(),
            next_tick: Duration::ZERO,
            third_computation: None,
            is_closing: false,
        }
    }

    /// Serves until it is told to close, or its ledger fails.
    pub fn run(mut self) -> Result<(), Error> {
        let mut outcome = Ok(());
        while outcome.is_ok() && !self.is_closing {
            outcome = self.serve_one_batch();
        }
        self.folder.remove_live_state();
        outcome
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn serve_one_batch(&mut self) -> Result<(), Error> {
        let replies = self.take_calls()?;
        let is_tick = self.now() >= self.next_tick;
        if is_tick {
            self.next_tick = self.now() + TICK;
            self.coordinator.tick(self.now())?;
            self.advance_disputes()?;
        }
        self.coordinator.commit()?;
        for reply in replies {
            reply();
        }
        if is_tick {
            self.publish_live_state();
        }
        Ok(())
    }

    /// Waits for a call until the next tick, and then makes all that are waiting.
    fn take_calls(&mut self) -> Result<Vec<Reply>, Error> {
        let time_to_tick = self.next_tick.saturating_sub(self.now());
        let mut next_message = self.inbox.recv_timeout(time_to_tick).ok();
        let batch_began = Instant::now();
        let mut replies = Vec::new();
        while let Some(message) = next_message {
            let now = self.now();
            match message {
                Message::Call(call) => replies.push(call(&mut self.coordinator, now)?),
                Message::Close => self.is_closing = true,
            }
            if batch_began.elapsed() >= LONGEST_BATCH {
                break;
            }
            next_message = self.inbox.try_recv().ok();
        }
        Ok(replies)
    }

    /// Settles the dispute whose third computation has ended, and begins that of the next.
    fn advance_disputes(&mut self) -> Result<(), Error> {
        if let Some((dispute, thread)) = self.third_computation.take_if(|(_, thread)| thread.is_finished()) {
            let third = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            self.coordinator.settle(&dispute, &third)?;
        }
        if self.third_computation.is_none()
            && let Some(dispute) = self.coordinator.dispute()?
        {
            let to_compute = dispute.clone();
            let thread = thread::spawn(move || to_compute.recompute());
            self.third_computation = Some((dispute, thread));
        }
        Ok(())
    }

    fn publish_live_state(&self) {
        let live = self.coordinator.live_state(self.now());
        if live != *self.live_state.get() {
            self.folder.publish_live_state(&live);
            self.live_state.set(live);
        }
    }
}
