//! The owner's loop on a real thread, with the system's clock.

use std::io;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, RwLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tracing::warn;

use super::message::Message;
use super::owner::{Owner, Surroundings, ThirdComputation};
use crate::calendar::current_date;
use crate::coordinator::Coordinator;
use crate::error::Error;
use crate::ledger::Folder;
use crate::state::dispute::Dispute;
use crate::state::live::LiveState;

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

/// Serves until it is told to close, or its ledger fails.
pub fn own(
    coordinator: Coordinator,
    folder: Folder,
    inbox: Receiver<Message>,
    live_state: LatestLiveState,
) -> Result<(), Error> {
    let mut system = System {
        folder,
        inbox,
        live_state,
        started: Instant::now(),
        third_computation: None,
        dispute_without_thread: None,
    };
    let mut owner = Owner::new(coordinator);
    let mut outcome = Ok(());
    while outcome.is_ok() && !owner.is_closing() {
        owner.coordinator().set_date(current_date());
        outcome = owner.serve_one_batch(&mut system);
    }
    system.folder.remove_live_state();
    outcome
}

struct System {
    folder: Folder,
    inbox: Receiver<Message>,
    live_state: LatestLiveState,
    started: Instant,
    third_computation: Option<JoinHandle<ThirdComputation>>,
    /// The system refused it a thread, so each tick asks again.
    dispute_without_thread: Option<Dispute>,
}

impl System {
    fn start_thread_for(&mut self, dispute: Dispute) -> io::Result<()> {
        self.dispute_without_thread = Some(dispute.clone());
        let thread = thread::Builder::new().spawn(move || ThirdComputation::make(dispute))?;
        self.dispute_without_thread = None;
        self.third_computation = Some(thread);
        Ok(())
    }
}

impl Surroundings for System {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn next_message(&mut self, wait: Duration) -> Option<Message> {
        self.inbox.recv_timeout(wait).ok()
    }

    fn begin_third_computation(&mut self, dispute: Dispute) {
        if let Err(cause) = self.start_thread_for(dispute) {
            warn!(%cause, "cannot start a thread, so a dispute waits until one is free");
        }
    }

    fn take_third_computation(&mut self) -> Option<ThirdComputation> {
        if let Some(dispute) = self.dispute_without_thread.take() {
            // The first refusal was logged.
            let _ = self.start_thread_for(dispute);
        }
        let thread = self.third_computation.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    fn publish(&mut self, live: LiveState) {
        if live != *self.live_state.get() {
            self.folder.publish_live_state(&live);
            self.live_state.set(live);
        }
    }
}
