//! Connections to a coordinator, with the token, TLS, deadlines and keepalive that every call needs.

use std::sync::Arc;
use std::time::Duration;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, ring, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, SignatureScheme};
use sha2::{Digest, Sha256};
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Uri};
use tonic::{Request, Status};

use crate::v1::runs_client::RunsClient;
use crate::v1::work_client::WorkClient;
use crate::{MAX_MESSAGE_BYTES, Token};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const CALL_TIMEOUT: Duration = Duration::from_secs(15);
/// A peer that answers no ping for twice this long is taken for gone.
pub const KEEPALIVE: Duration = Duration::from_secs(5);

/// The SHA-256 digest of a certificate.
pub type Fingerprint = [u8; 32];

/// The fingerprint of a certificate in DER form.
pub fn fingerprint(certificate: &[u8]) -> Fingerprint {
    Sha256::digest(certificate).into()
}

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
        let endpoint = Endpoint::from(address)
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(CALL_TIMEOUT)
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE)
            .keep_alive_while_idle(true);
        let tls = ClientTlsConfig::new().timeout(CONNECT_TIMEOUT);
        let endpoint = match trust {
            Trust::Plaintext => endpoint,
            Trust::Pin(fingerprint) => {
                #[allow(deprecated, reason = "ring needs only a C compiler to build")]
                let algorithms = ring::default_provider().signature_verification_algorithms;
                endpoint.tls_config_with_verifier(tls, Arc::new(Pinned { fingerprint, algorithms }))?
            }
            Trust::Authority(pem) => endpoint.tls_config(tls.ca_certificate(Certificate::from_pem(pem)))?,
            Trust::System => endpoint.tls_config(tls.with_native_roots())?,
        };
        let mut bearer: AsciiMetadataValue =
            format!("Bearer {}", token.reveal()).parse().expect("a token is visible ASCII");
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

/// Whether a failed call may succeed if it is repeated. An expired deadline arrives as `Cancelled`.
pub fn is_transient(status: &Status) -> bool {
    use tonic::Code::{Aborted, Cancelled, DeadlineExceeded, Internal, Unavailable, Unknown};
    !is_distrust(status)
        && matches!(status.code(), Aborted | Cancelled | DeadlineExceeded | Internal | Unavailable | Unknown)
}

fn is_distrust(status: &Status) -> bool {
    explain(status).contains("certificate")
}

/// The message of a failed call, or the root cause where the connection failed.
pub fn explain(status: &Status) -> String {
    let causes = std::iter::successors(std::error::Error::source(status), |cause| cause.source());
    causes.last().map_or_else(|| status.message().to_owned(), ToString::to_string)
}

/// Accepts one certificate, whatever its names and dates. The handshake still proves possession of its key.
#[derive(Debug)]
struct Pinned {
    fingerprint: Fingerprint,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if fingerprint(certificate) == self.fingerprint {
            return Ok(ServerCertVerified::assertion());
        }
        Err(rustls::Error::General("the coordinator's certificate does not match the pin".to_owned()))
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
