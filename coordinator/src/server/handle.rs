//! The way from async code to the coordinator's thread.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use coinperm_proto::internal::v1;
use tokio::sync::oneshot;
use tokio::task::{JoinHandle, spawn_blocking};

use super::message::Message;
use super::owner_thread::{LatestLiveState, own};
use crate::coordinator::{Coordinator, ServingOptions};
use crate::error::Error;
use crate::ledger::{Folder, Ledger};
use crate::report::{Report, RunReader};
use crate::state::live::LiveState;
use crate::state::submission::Submission;
use crate::state::summary::Steering;

/// A handle to a running coordinator. Clones share it.
#[derive(Clone)]
pub struct Handle {
    folder: Folder,
    messages: mpsc::Sender<Message>,
    live_state: LatestLiveState,
}

/// Resolves when the coordinator has let go of its folder: after [`Handle::close`], or a failure of its ledger.
pub type OwnerThread = JoinHandle<Result<(), Error>>;

impl Handle {
    /// Takes ownership of `folder`, and starts its coordinator. Must be called within a Tokio runtime.
    pub fn start(folder: &Folder, options: ServingOptions) -> Result<(Self, OwnerThread), Error> {
        let coordinator = Coordinator::open(folder, options)?;
        folder.set_serving(true);
        let (messages, inbox) = mpsc::channel();
        let live_state = LatestLiveState::default();
        let own_folder = folder.clone();
        let own_live_state = live_state.clone();

        // The thread holds a sender too. Without one, its wait for a call would return at once, over and over.
        let own_sender = messages.clone();
        let thread = spawn_blocking(move || {
            let _own_sender = own_sender;
            own(coordinator, own_folder, inbox, own_live_state)
        });
        Ok((Self { folder: folder.clone(), messages, live_state }, thread))
    }

    /// See [`Coordinator::exchange`].
    pub async fn exchange(&self, request: v1::ExchangeRequest) -> Result<v1::ExchangeResponse, Error> {
        self.call(move |coordinator, now| coordinator.exchange(&request, now)).await
    }

    /// See [`Coordinator::submit`].
    pub async fn submit(&self, submission: Submission) -> Result<(), Error> {
        self.call(move |coordinator, now| coordinator.submit(&submission, now)).await
    }

    /// See [`Coordinator::steer`].
    pub async fn steer(&self, name: String, steering: Steering) -> Result<(), Error> {
        self.call(move |coordinator, _| coordinator.steer(&name, steering)).await
    }

    /// See [`Coordinator::delete`].
    pub async fn delete(&self, name: String) -> Result<(), Error> {
        self.call(move |coordinator, _| coordinator.delete(&name)).await
    }

    /// Has the coordinator's thread do `action`, and gives its outcome once that is committed.
    async fn call<Output: Send + 'static>(
        &self,
        action: impl FnOnce(&mut Coordinator, Duration) -> Result<Output, Error> + Send + 'static,
    ) -> Result<Output, Error> {
        let (sender, receiver) = oneshot::channel();
        let message = Message::call(action, |outcome| {
            // The caller may have stopped waiting.
            let _ = sender.send(outcome);
        });
        self.messages.send(message).map_err(|_| Error::Closed)?;
        receiver.await.map_err(|_| Error::Closed)?
    }

    /// The folder that it owns.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// What was going on at the last tick.
    pub fn live_state(&self) -> Arc<LiveState> {
        self.live_state.get()
    }

    /// What is going on at this moment.
    pub async fn current_live_state(&self) -> Result<LiveState, Error> {
        self.call(|coordinator, now| Ok(coordinator.live_state(now))).await
    }

    /// Reads the ledger on a connection and thread of its own, so that no worker waits for a reader.
    pub async fn read<Output: Send + 'static>(
        &self,
        read: impl FnOnce(&Ledger, &LiveState) -> Result<Output, Error> + Send + 'static,
    ) -> Result<Output, Error> {
        let folder = self.folder.clone();
        let live = self.live_state();
        let reading = spawn_blocking(move || {
            let ledger = Ledger::open(&folder)?;
            read(&ledger, &live)
        });
        reading.await.map_err(|_| Error::Closed)?
    }

    /// The report of the run with this name.
    pub async fn report(&self, name: String) -> Result<Report, Error> {
        self.read(move |ledger, live| RunReader::open(ledger, &name)?.report(live)).await
    }

    /// Asks the coordinator to commit and stop.
    pub fn close(&self) {
        self.folder.set_serving(false);
        // It may have stopped already.
        let _ = self.messages.send(Message::Close);
    }
}
