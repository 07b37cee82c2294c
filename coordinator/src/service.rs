//! The gRPC adapter: tokens, limits and streams around a [`Desk`].

use std::error::Error as _;

use coinperm_proto::client::KEEPALIVE;
use coinperm_proto::v1::runs_server::{Runs, RunsServer};
use coinperm_proto::v1::work_server::{Work, WorkServer};
use coinperm_proto::{DESCRIPTORS, MAX_MESSAGE_BYTES, v1};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Server, ServerTlsConfig};
use tonic::{Request, Response, Status};

use crate::{Activity, Certificate, Desk, Error, Role, RunView, Tokens};

const ITEMS_PER_BATCH: usize = 1000;
/// Users' requests are a few hundred bytes.
const MAX_USER_MESSAGE_BYTES: usize = 64 << 10;

type Answer<Message> = Result<Response<Message>, Status>;
type Batches<Batch> = ReceiverStream<Result<Batch, Status>>;

/// A server with keepalive, and with TLS if there is a certificate.
pub fn server(certificate: Option<&Certificate>) -> Result<Server, Error> {
    let server =
        Server::builder().http2_keepalive_interval(Some(2 * KEEPALIVE)).http2_keepalive_timeout(Some(4 * KEEPALIVE));
    let Some(certificate) = certificate else { return Ok(server) };
    let tls = ServerTlsConfig::new().identity(certificate.identity.clone()).timeout(2 * KEEPALIVE);
    server
        .tls_config(tls)
        .map_err(|error| Error::Tls(error.source().map_or_else(|| error.to_string(), ToString::to_string)))
}

/// Serves the contract, health and reflection until the future is dropped.
pub async fn serve(
    mut server: Server,
    listener: TcpListener,
    desk: Desk,
    tokens: Tokens,
) -> Result<(), tonic::transport::Error> {
    let needs = |role: Role| {
        let tokens = tokens.clone();
        move |request: Request<()>| authorize(&tokens, role, request)
    };
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_serving::<WorkServer<Desk>>().await;
    reporter.set_serving::<RunsServer<Desk>>().await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let built = "the descriptors are made by the build";
    let work = WorkServer::new(desk.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES);
    let runs = RunsServer::new(desk).max_decoding_message_size(MAX_USER_MESSAGE_BYTES);
    server
        .add_service(health)
        .add_service(InterceptedService::new(work, needs(Role::Worker)))
        .add_service(InterceptedService::new(runs, needs(Role::User)))
        .add_service(InterceptedService::new(reflection().build_v1().expect(built), needs(Role::Worker)))
        .add_service(InterceptedService::new(reflection().build_v1alpha().expect(built), needs(Role::Worker)))
        .serve_with_incoming(TcpIncoming::from(listener).with_nodelay(Some(true)))
        .await
}

fn authorize(tokens: &Tokens, needed: Role, request: Request<()>) -> Result<Request<()>, Status> {
    let offered = request.metadata().get("authorization").and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
    match offered.and_then(|token| tokens.role(token)) {
        Some(role) if role >= needed => Ok(request),
        Some(_) => Err(Status::permission_denied(
            "the worker token can only lease and report; use the coordinator's own token",
        )),
        None => {
            Err(Status::unauthenticated("the token is missing or wrong; use the one in the coordinator's state folder"))
        }
    }
}

#[tonic::async_trait]
impl Work for Desk {
    async fn exchange(&self, request: Request<v1::ExchangeRequest>) -> Answer<v1::ExchangeResponse> {
        Ok(Desk::exchange(self, request.into_inner()).await?.into())
    }
}

#[tonic::async_trait]
impl Runs for Desk {
    type ListRangesStream = Batches<v1::RangeBatch>;
    type ListBoardsStream = Batches<v1::BoardBatch>;

    async fn submit(&self, request: Request<v1::SubmitRequest>) -> Answer<v1::SubmitResponse> {
        let (folder, submission) = (self.folder().clone(), request.get_ref().clone());
        let warnings = tokio::task::spawn_blocking(move || folder.warnings(&submission)).await.unwrap_or_default();
        Desk::submit(self, request.into_inner()).await?;
        Ok(v1::SubmitResponse { warnings }.into())
    }

    async fn get_run(&self, request: Request<v1::GetRunRequest>) -> Answer<v1::RunReport> {
        let v1::GetRunRequest { name, without_spectra } = request.into_inner();
        let mut report = self.read(move |ledger, activity| ledger.view(&name)?.report(activity)).await?;
        report.spectra.take_if(|_| without_spectra);
        Ok(report.into())
    }

    async fn list_runs(&self, _: Request<v1::ListRunsRequest>) -> Answer<v1::ListRunsResponse> {
        Ok(v1::ListRunsResponse { runs: self.read(|ledger, activity| ledger.reports(activity)).await? }.into())
    }

    async fn steer(&self, request: Request<v1::SteerRequest>) -> Answer<v1::SteerResponse> {
        let steering = request.get_ref().steering();
        Desk::steer(self, request.into_inner().name, steering).await?;
        Ok(v1::SteerResponse {}.into())
    }

    async fn list_ranges(&self, request: Request<v1::ListRangesRequest>) -> Answer<Self::ListRangesStream> {
        let pack = |ranges| v1::RangeBatch { ranges };
        Ok(self.stream(request.into_inner().name, pack, |view, activity, emit| view.ranges(activity, emit)).into())
    }

    async fn list_boards(&self, request: Request<v1::ListBoardsRequest>) -> Answer<Self::ListBoardsStream> {
        let list =
            |view: &RunView, _: &Activity, emit: Emit<String>| view.boards(u64::MAX, |board| emit(board.to_string()));
        Ok(self.stream(request.into_inner().name, |boards| v1::BoardBatch { boards }, list).into())
    }
}

type Emit<'a, Item> = &'a mut dyn FnMut(Item) -> Result<(), Error>;

impl Desk {
    /// Streams what `list` emits, in bounded batches, no faster than the client reads.
    fn stream<Item: 'static, Batch: Send + 'static>(
        &self,
        name: String,
        pack: fn(Vec<Item>) -> Batch,
        list: fn(&RunView, &Activity, Emit<Item>) -> Result<(), Error>,
    ) -> Batches<Batch> {
        let (desk, (sender, receiver)) = (self.clone(), mpsc::channel(4));
        let batches = sender.clone();
        let read = move |ledger: &crate::Ledger, activity: &Activity| {
            let send = |items| batches.blocking_send(Ok(pack(items))).map_err(|_| Error::Closed);
            let mut items = Vec::new();
            list(&ledger.view(&name)?, activity, &mut |item| {
                items.push(item);
                if items.len() == ITEMS_PER_BATCH { send(std::mem::take(&mut items)) } else { Ok(()) }
            })?;
            send(items)
        };
        tokio::spawn(async move {
            if let Err(error) = desk.read(read).await {
                // The client may be gone.
                let _ = sender.send(Err(error.into())).await;
            }
        });
        ReceiverStream::new(receiver)
    }
}
