//! Connections to a coordinator, with the token, TLS, deadlines and keepalive that every call needs.

use std::error::Error as _;
use std::sync::Arc;
use std::time::Duration;

use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Channel, ClientTlsConfig, Endpoint, Uri};
use tonic::{Code, Request, Status};

use crate::authority::Authorities;
use crate::generated::frozen::runs_client::RunsClient;
use crate::generated::frozen::work_client::WorkClient;
use crate::generated::v1;
use crate::limits::MAX_MESSAGE_BYTES;
use crate::pin::Pinned;
pub use crate::pin::{Fingerprint, fingerprint};
use crate::token::Token;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const CALL_TIMEOUT: Duration = Duration::from_secs(15);
/// A peer that answers no ping for twice this long is taken for gone.
pub const KEEPALIVE: Duration = Duration::from_secs(5);

/// How a client knows that it has reached the right coordinator.
#[derive(Clone, Debug)]
pub enum Trust {
    /// It does not: there is no TLS.
    Plaintext,
    /// The coordinator holds the key of exactly this certificate.
    Pin(Fingerprint),
    /// These PEM certificates vouch for the host's name.
    Authority(Vec<u8>),
    /// The system's certificate store vouches for it.
    System,
}

/// A channel that adds the token to each call.
pub type Authorized = InterceptedService<Channel, Bearer>;

/// Adds the token to a call.
#[derive(Clone)]
pub struct Bearer(AsciiMetadataValue);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        request.metadata_mut().insert("authorization", self.0.clone());
        Ok(request)
    }
}

/// A lazy connection, which is made at the first call and made again after a failure.
#[derive(Clone)]
pub struct Connection(Authorized);

impl Connection {
    /// Must be called within a Tokio runtime.
    pub fn new(address: Uri, trust: Trust, token: &Token) -> Result<Self, tonic::transport::Error> {
        // A URL has an IPv6 address in brackets, and TLS has it without.
        let host = address.host().unwrap_or_default().trim_matches(['[', ']']);
        let tls = ClientTlsConfig::new().domain_name(host).timeout(CONNECT_TIMEOUT);
        let endpoint = Endpoint::from(address)
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(CALL_TIMEOUT)
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE)
            .keep_alive_while_idle(true);
        let endpoint = match trust {
            Trust::Plaintext => endpoint,
            Trust::Pin(fingerprint) => endpoint.tls_config_with_verifier(tls, Arc::new(Pinned::new(fingerprint)))?,
            Trust::Authority(pem) => endpoint.tls_config_with_verifier(tls, Arc::new(Authorities::new(&pem)))?,
            Trust::System => endpoint.tls_config(tls.with_native_roots())?,
        };
        let header = format!("Bearer {}", token.reveal());
        let mut bearer: AsciiMetadataValue = header.parse().expect("a token is visible ASCII");
        bearer.set_sensitive(true);
        Ok(Self(InterceptedService::new(endpoint.connect_lazy(), Bearer(bearer))))
    }

    /// The service for workers.
    pub fn work(&self) -> WorkClient<Authorized> {
        WorkClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    /// The service for users.
    pub fn runs(&self) -> RunsClient<Authorized> {
        RunsClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }
}

/// [`Connection::work`] in today's contract. Like the rest of `internal`, any release may change it.
#[doc(hidden)]
pub fn work_client(connection: &Connection) -> v1::work_client::WorkClient<Authorized> {
    v1::work_client::WorkClient::new(connection.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
}

/// [`Connection::runs`] in today's contract.
#[doc(hidden)]
pub fn runs_client(connection: &Connection) -> v1::runs_client::RunsClient<Authorized> {
    v1::runs_client::RunsClient::new(connection.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
}

/// Whether a failed call may succeed if it is repeated. An expired deadline arrives as `Cancelled`.
pub fn is_transient(status: &Status) -> bool {
    use tonic::Code::{Aborted, Cancelled, DeadlineExceeded, Internal, Unavailable, Unknown};
    if is_about_a_certificate(status) {
        return false;
    }
    if is_plain_http_error(status) {
        return true;
    }
    matches!(status.code(), Aborted | Cancelled | DeadlineExceeded | Internal | Unavailable | Unknown)
}

/// [`is_transient`], for a call that every coordinator has. A proxy that speaks gRPC answers `Unimplemented` while it has
/// no route, and `ResourceExhausted` while it sheds load.
#[doc(hidden)]
pub fn is_worth_repeating(status: &Status) -> bool {
    is_transient(status) || matches!(status.code(), Code::Unimplemented | Code::ResourceExhausted)
}

/// Whether the coordinator refused the token, or its certificate was not the one expected.
#[doc(hidden)]
pub fn is_about_credentials(status: &Status) -> bool {
    let is_token_refused = status.code() == Code::Unauthenticated && !is_plain_http_error(status);
    is_token_refused || is_about_a_certificate(status)
}

/// Only a failure of our own connection has a source. A proxy may speak of its certificates too.
fn is_about_a_certificate(status: &Status) -> bool {
    status.source().is_some() && explain(status).contains("certificate")
}

/// A coordinator always answers in gRPC, so a bare 404 or 403 is from something in between. tonic gives it the code of a
/// refusal, and only its message tells the two apart.
fn is_plain_http_error(status: &Status) -> bool {
    status.message().starts_with("grpc-status header missing")
}

/// The message of a failed call, or the root cause where the connection failed.
pub fn explain(status: &Status) -> String {
    let Some(mut cause) = status.source() else {
        return status.message().to_owned();
    };
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    cause.to_string()
}
