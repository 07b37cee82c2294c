//! The gRPC services: tokens, limits and streams in front of a [`Handle`].

use std::error::Error as _;

use coinperm_proto::client::KEEPALIVE;
use coinperm_proto::internal::v1;
use coinperm_proto::internal::v1::runs_server::{Runs, RunsServer};
use coinperm_proto::internal::v1::work_server::{Work, WorkServer};
use coinperm_proto::{DESCRIPTORS, MAX_MESSAGE_BYTES};
use tokio::net::TcpListener;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Server, ServerTlsConfig};
use tonic::{Request, Response, Status};

use super::archive_stream::archive_stream;
use super::connections::{Callers, connections};
use super::credentials::{Certificate, Role, Tokens};
use super::handle::Handle;
use super::runs_in_one_message::runs_in_one_message;
use super::streams::{self, ListRequest, MessageStream};
use crate::error::Error;
use crate::forecast::disk_warning;
use crate::report::{BoardListing, Detail, RangeListing, RunReader, WitnessPlan, worker_reports};
use crate::state::summary::Steering;
use crate::wire::submission::read_submission;

/// The largest of users' requests resumes a list, and has some tens of bytes for each gap in the run.
const MAX_USER_MESSAGE_BYTES: usize = 1 << 20;

type Answer<Message> = Result<Response<Message>, Status>;

/// A server with keepalive, and with TLS if there is a certificate.
pub fn server(certificate: Option<&Certificate>) -> Result<Server, Error> {
    let server =
        Server::builder().http2_keepalive_interval(Some(2 * KEEPALIVE)).http2_keepalive_timeout(Some(4 * KEEPALIVE));
    let Some(certificate) = certificate else {
        return Ok(server);
    };
    let tls = ServerTlsConfig::new().identity(certificate.identity()).timeout(2 * KEEPALIVE);
    server.tls_config(tls).map_err(|error| match error.source() {
        Some(cause) => Error::Tls(cause.to_string()),
        None => Error::Tls(error.to_string()),
    })
}

/// Serves the contract, health and reflection until the future is dropped.
pub async fn serve(
    mut server: Server,
    listener: TcpListener,
    handle: Handle,
    tokens: Tokens,
) -> Result<(), tonic::transport::Error> {
    let requiring = |role: Role| {
        let tokens = tokens.clone();
        move |request: Request<()>| authorize(&tokens, role, request)
    };
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_serving::<WorkServer<Handle>>().await;
    reporter.set_serving::<RunsServer<Handle>>().await;

    let work = WorkServer::new(handle.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES);
    let runs = RunsServer::new(handle).max_decoding_message_size(MAX_USER_MESSAGE_BYTES);
    let reflection = reflection_builder().build_v1().expect("the build makes valid descriptors");
    let older_reflection = reflection_builder().build_v1alpha().expect("the build makes valid descriptors");
    server
        .add_service(health)
        .add_service(InterceptedService::new(work, requiring(Role::Worker)))
        .add_service(InterceptedService::new(runs, requiring(Role::User)))
        .add_service(InterceptedService::new(reflection, requiring(Role::Worker)))
        .add_service(InterceptedService::new(older_reflection, requiring(Role::Worker)))
        .serve_with_incoming(connections(listener, Callers::Workers))
        .await
}

fn reflection_builder() -> tonic_reflection::server::Builder<'static> {
    tonic_reflection::server::Builder::configure()
        .register_encoded_file_descriptor_set(DESCRIPTORS)
        .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
}

fn authorize(tokens: &Tokens, needed: Role, request: Request<()>) -> Result<Request<()>, Status> {
    let header = request.metadata().get("authorization");
    let offered = header.and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
    let Some(role) = offered.and_then(|token| tokens.role(token)) else {
        let message = "the token is missing or wrong; use the one in the coordinator's state folder";
        return Err(Status::unauthenticated(message));
    };
    if role < needed {
        let message = "the worker token can only take work and hand in results; use the coordinator's own token";
        return Err(Status::permission_denied(message));
    }
    Ok(request)
}

#[tonic::async_trait]
impl Work for Handle {
    async fn exchange(&self, request: Request<v1::ExchangeRequest>) -> Answer<v1::ExchangeResponse> {
        let reply = Handle::exchange(self, request.into_inner()).await?;
        Ok(Response::new(reply))
    }
}

#[tonic::async_trait]
impl Runs for Handle {
    type StreamRunsStream = MessageStream<v1::RunReport>;
    type ListRangesStream = MessageStream<v1::RangeBatch>;
    type ListBoardsStream = MessageStream<v1::BoardBatch>;
    type GetArchiveStream = MessageStream<v1::ArchivePiece>;

    async fn submit(&self, request: Request<v1::SubmitRequest>) -> Answer<v1::SubmitResponse> {
        // Building the space, and sampling it for the warning, would hold up the network's thread.
        let folder = self.folder().clone();
        let default_numbering = self.default_numbering();
        let preparing = self.readers().run(move || {
            let submission = read_submission(request.get_ref(), default_numbering)?;
            let warning = disk_warning(&folder, &submission);
            Ok::<_, Error>((submission, warning))
        });
        let (submission, warning) = preparing.await??;
        Handle::submit(self, submission).await?;
        let warnings = warning.iter().map(ToString::to_string).collect();
        Ok(Response::new(v1::SubmitResponse { warnings }))
    }

    async fn get_run(&self, request: Request<v1::GetRunRequest>) -> Answer<v1::RunReport> {
        let v1::GetRunRequest { name, without_spectra } = request.into_inner();
        let reading = self.read(move |ledger, live| {
            let mut report = RunReader::open(ledger, &name)?.report(live)?;
            if without_spectra {
                report.spectra = None;
            }
            Ok(v1::RunReport::from(&report))
        });
        Ok(Response::new(reading.await?))
    }

    async fn list_runs(&self, _: Request<v1::ListRunsRequest>) -> Answer<v1::ListRunsResponse> {
        Ok(Response::new(self.read(runs_in_one_message).await?))
    }

    async fn stream_runs(&self, request: Request<v1::StreamRunsRequest>) -> Answer<Self::StreamRunsStream> {
        let detail = if request.get_ref().brief { Detail::Brief } else { Detail::Full };
        Ok(Response::new(streams::runs(self, detail).await?))
    }

    async fn list_workers(&self, _: Request<v1::ListWorkersRequest>) -> Answer<v1::ListWorkersResponse> {
        let reports = self.read(worker_reports).await?;
        let workers = reports.iter().map(v1::WorkerReport::from).collect();
        Ok(Response::new(v1::ListWorkersResponse { workers }))
    }

    async fn steer(&self, request: Request<v1::SteerRequest>) -> Answer<v1::SteerResponse> {
        let request = request.into_inner();
        let steering = Steering::try_from(request.steering()).map_err(Error::from)?;
        Handle::steer(self, request.name, steering).await?;
        Ok(Response::new(v1::SteerResponse {}))
    }

    async fn delete(&self, request: Request<v1::DeleteRequest>) -> Answer<v1::DeleteResponse> {
        Handle::delete(self, request.into_inner().name).await?;
        Ok(Response::new(v1::DeleteResponse {}))
    }

    async fn locate_witnesses(
        &self,
        request: Request<v1::LocateWitnessesRequest>,
    ) -> Answer<v1::LocateWitnessesResponse> {
        let name = request.into_inner().name;
        let reading = self.read(move |ledger, live| {
            let reader = RunReader::open(ledger, &name)?;
            let mut report = reader.figures(live)?;
            report.spectra = None;
            let plan = WitnessPlan::read(&reader, |_| true)?;
            Ok(v1::LocateWitnessesResponse { report: Some((&report).into()), plan: Some((&plan).into()) })
        });
        Ok(Response::new(reading.await?))
    }

    async fn get_archive(&self, request: Request<v1::GetArchiveRequest>) -> Answer<Self::GetArchiveStream> {
        Ok(Response::new(archive_stream(self.clone(), request.into_inner().name)?))
    }

    async fn list_ranges(&self, request: Request<v1::ListRangesRequest>) -> Answer<Self::ListRangesStream> {
        let v1::ListRangesRequest { name, with_report, resumption } = request.into_inner();
        let batches = streams::list::<RangeListing>(self, ListRequest { name, with_report, resumption }).await?;
        Ok(Response::new(batches))
    }

    async fn list_boards(&self, request: Request<v1::ListBoardsRequest>) -> Answer<Self::ListBoardsStream> {
        let v1::ListBoardsRequest { name, with_report, resumption } = request.into_inner();
        let batches = streams::list::<BoardListing>(self, ListRequest { name, with_report, resumption }).await?;
        Ok(Response::new(batches))
    }
}
