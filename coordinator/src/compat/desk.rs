//! The handle to a coordinator's thread, under its released name and in wire types.

use std::panic::resume_unwind;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use coinperm_proto::internal::transcode;
use coinperm_proto::internal::v1::runs_server::Runs as TodaysRuns;
use coinperm_proto::internal::v1::work_server::Work as TodaysWork;
use coinperm_proto::v1;
use coinperm_proto::v1::runs_server::Runs;
use coinperm_proto::v1::work_server::Work;
use prost::Message;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;
use tokio_stream::wrappers::ReceiverStream;
use tokio_stream::{Stream, StreamExt};
use tonic::transport::Server;
use tonic::{Request, Response, Status};

use super::coordinator::Audience;
use super::error::as_released;
use super::messages::{RELEASED_NUMBERING, read_steering, read_submission};
use crate::error::Error;
use crate::ledger::{Activity, Folder, Ledger};
use crate::server::{self, Handle, OwnerThread, Tokens};

type Answer<Reply> = Result<Response<Reply>, Status>;
type BatchStream<Batch> = ReceiverStream<Result<Batch, Status>>;

/// The way to a running coordinator. Clones share it.
#[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
#[derive(Clone)]
pub struct Desk(Handle);

// It was released with these. The handle's pools of threads lack them, but no panic leaves a pool half changed.
impl UnwindSafe for Desk {}
impl RefUnwindSafe for Desk {}

/// Resolves when the coordinator has let go of its folder.
#[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
pub type DeskThread = OwnerThread;

/// Serves the contract, health and reflection until the future is dropped.
#[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
pub async fn serve(
    server: Server,
    listener: TcpListener,
    desk: Desk,
    tokens: Tokens,
) -> Result<(), tonic::transport::Error> {
    server::serve(server, listener, desk.0, tokens).await
}

impl Desk {
    /// Takes ownership of `folder`. Must be called within a Tokio runtime.
    pub fn open(folder: &Folder, audience: Audience) -> Result<(Self, DeskThread), Error> {
        let (handle, outcome) = Handle::start_threads(folder, audience.try_into()?)?;
        // As a blocking task, it makes a runtime that is dropped wait until the folder is let go.
        let thread = spawn_blocking(|| {
            let outcome = outcome.blocking_recv().map_err(|_| Error::Closed)?;
            outcome.unwrap_or_else(|panic| resume_unwind(panic))
        });
        Ok((Self(handle.with_default_numbering(RELEASED_NUMBERING)), thread))
    }

    /// Answers a worker.
    pub async fn exchange(&self, request: v1::ExchangeRequest) -> Result<v1::ExchangeResponse, Error> {
        let reply = self.0.exchange(transcode(&request)).await?;
        Ok(transcode(&reply))
    }

    /// Creates a run, or reopens it with new limits.
    pub async fn submit(&self, request: v1::SubmitRequest) -> Result<(), Error> {
        let submission = read_submission(&request)?;
        self.0.submit(submission).await.map_err(as_released)
    }

    /// Pauses, resumes or cancels a run.
    pub async fn steer(&self, name: String, steering: v1::Steering) -> Result<(), Error> {
        self.0.steer(name, read_steering(steering)?).await
    }

    /// The folder that it owns.
    pub fn folder(&self) -> &Folder {
        self.0.folder()
    }

    /// What was going on at the last tick.
    pub fn activity(&self) -> Arc<Activity> {
        Arc::new(Activity::from(&*self.0.live_state()))
    }

    /// Reads the ledger on a connection and thread of its own.
    pub async fn read<Output: Send + 'static>(
        &self,
        read: impl FnOnce(&Ledger, &Activity) -> Result<Output, Error> + Send + 'static,
    ) -> Result<Output, Error> {
        let folder = self.folder().clone();
        let activity = self.activity();
        let reading = spawn_blocking(move || read(&Ledger::open(&folder)?, &activity));
        reading.await.map_err(|_| Error::Closed)?
    }

    /// Asks the coordinator to commit and stop.
    pub fn close(&self) {
        self.0.close();
    }
}

#[tonic::async_trait]
impl Work for Desk {
    async fn exchange(&self, request: Request<v1::ExchangeRequest>) -> Answer<v1::ExchangeResponse> {
        as_frozen(TodaysWork::exchange(&self.0, as_todays(request)).await)
    }
}

#[tonic::async_trait]
impl Runs for Desk {
    type ListRangesStream = BatchStream<v1::RangeBatch>;
    type ListBoardsStream = BatchStream<v1::BoardBatch>;

    async fn submit(&self, request: Request<v1::SubmitRequest>) -> Answer<v1::SubmitResponse> {
        as_frozen(TodaysRuns::submit(&self.0, as_todays(request)).await)
    }

    async fn get_run(&self, request: Request<v1::GetRunRequest>) -> Answer<v1::RunReport> {
        as_frozen(TodaysRuns::get_run(&self.0, as_todays(request)).await)
    }

    async fn list_runs(&self, request: Request<v1::ListRunsRequest>) -> Answer<v1::ListRunsResponse> {
        as_frozen(TodaysRuns::list_runs(&self.0, as_todays(request)).await)
    }

    async fn steer(&self, request: Request<v1::SteerRequest>) -> Answer<v1::SteerResponse> {
        as_frozen(TodaysRuns::steer(&self.0, as_todays(request)).await)
    }

    async fn list_ranges(&self, request: Request<v1::ListRangesRequest>) -> Answer<Self::ListRangesStream> {
        let response = TodaysRuns::list_ranges(&self.0, as_todays(request)).await?;
        Ok(response.map(as_frozen_stream))
    }

    async fn list_boards(&self, request: Request<v1::ListBoardsRequest>) -> Answer<Self::ListBoardsStream> {
        let response = TodaysRuns::list_boards(&self.0, as_todays(request)).await?;
        Ok(response.map(as_frozen_stream))
    }
}

fn as_todays<Todays: Message + Default>(request: Request<impl Message>) -> Request<Todays> {
    request.map(|message| transcode(&message))
}

fn as_frozen<Frozen: Message + Default>(answer: Answer<impl Message>) -> Answer<Frozen> {
    Ok(answer?.map(|message| transcode(&message)))
}

fn as_frozen_stream<Todays: Message + 'static, Frozen: Message + Default + 'static>(
    mut batches: impl Stream<Item = Result<Todays, Status>> + Unpin + Send + 'static,
) -> BatchStream<Frozen> {
    let (sender, receiver) = mpsc::channel(1);
    tokio::spawn(async move {
        while let Some(batch) = batches.next().await {
            let frozen = batch.map(|batch| transcode(&batch));
            if sender.send(frozen).await.is_err() {
                return;
            }
        }
    });
    ReceiverStream::new(receiver)
}
