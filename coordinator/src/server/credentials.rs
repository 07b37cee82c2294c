//! A coordinator's tokens and TLS certificate.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use coinperm_proto::Token;
use coinperm_proto::client::{Fingerprint, fingerprint};
use rustls::ServerConfig;
use rustls::crypto::ring;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tempfile::NamedTempFile;
use tonic::transport::Identity;

use crate::error::Error;
use crate::ledger::{Folder, check_replaceable};

const TOKEN_BYTES: usize = 32;

/// Replaces a file, whole or not at all, with one that only its owner can read.
pub fn write_private(path: &Path, text: &str) -> Result<(), Error> {
    replace_file(path, text).map_err(Error::file(path))
}

fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    let absolute = std::path::absolute(path)?;
    let folder = absolute.parent().unwrap_or(path);
    // A temporary file has mode 0600 from the moment it exists.
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// What a token allows. A user may do all that a worker may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Lease and report.
    Worker,
    /// Also submit, steer and read.
    User,
}

/// The two tokens that a coordinator accepts.
#[derive(Clone, Debug)]
pub struct Tokens {
    user: Token,
    worker: Token,
}

impl Tokens {
    /// From `given`, or else from the folder's `token` file, which is made if need be. Also writes `worker-token`.
    pub fn load(folder: &Folder, given: Option<Token>) -> Result<Self, Error> {
        let user = match given {
            Some(token) => token,
            None => read_or_create_token(&folder.path().join("token"))?,
        };
        let worker = user.for_workers();
        let path = folder.path().join("worker-token");
        check_replaceable(&path, is_worker_token)?;
        write_private(&path, &format!("{}\n", worker.reveal()))?;
        Ok(Self { user, worker })
    }

    /// The token that can lease and report, but not steer.
    pub fn worker(&self) -> &Token {
        &self.worker
    }

    /// What the token offered allows, if anything.
    pub fn role(&self, offered: &[u8]) -> Option<Role> {
        // Both are compared, so that the time taken does not tell which matched.
        let is_user = self.user.matches(offered);
        let is_worker = self.worker.matches(offered);
        if is_user {
            Some(Role::User)
        } else if is_worker {
            Some(Role::Worker)
        } else {
            None
        }
    }
}

/// It is a hash, in hexadecimal, on one line.
fn is_worker_token(content: &[u8]) -> bool {
    let line = content.strip_suffix(b"\n").unwrap_or_default();
    hex::decode(line).is_ok_and(|hash| hash.len() == TOKEN_BYTES)
}

/// Ours all have the name that rcgen gives them.
fn is_self_made_certificate(content: &[u8]) -> bool {
    let name = b"rcgen self signed cert";
    CertificateDer::from_pem_slice(content).is_ok_and(|der| der.windows(name.len()).any(|window| window == name))
}

fn read_or_create_token(path: &Path) -> Result<Token, Error> {
    let failure = |cause: String| Error::File { path: path.to_owned(), cause: io::Error::other(cause) };
    if !path.exists() && !path.is_symlink() {
        let mut bytes = [0; TOKEN_BYTES];
        getrandom::fill(&mut bytes).map_err(|cause| failure(cause.to_string()))?;
        write_private(path, &format!("{}\n", hex::encode(bytes)))?;
    }
    let text = fs::read_to_string(path).map_err(Error::file(path))?;
    text.parse::<Token>().map_err(|cause| failure(cause.to_string()))
}

/// A TLS certificate and its key.
#[derive(Clone)]
pub struct Certificate {
    chain_pem: Vec<u8>,
    key_pem: Vec<u8>,
    /// What clients pin.
    pub fingerprint: Fingerprint,
}

impl Certificate {
    /// The user's own, from PEM files.
    pub fn read(certificate: &Path, key: &Path) -> Result<Self, Error> {
        let read = |path: &Path| {
            fs::read(path).map_err(|cause| Error::Tls(format!("cannot read {}: {cause}", path.display())))
        };
        Self::from_pem(&read(certificate)?, &read(key)?)
    }

    /// The folder's self-signed one, which is made for `hosts` if need be. It stays the same, so pins stay valid.
    pub fn of_folder(folder: &Folder, hosts: Vec<String>) -> Result<Self, Error> {
        // The key's file holds the certificate too, so that the two can never come from different attempts.
        let path = folder.path().join("tls-key.pem");
        if !path.exists() && !path.is_symlink() {
            check_replaceable(&folder.path().join("tls-cert.pem"), is_self_made_certificate)?;
            let made = rcgen::generate_simple_self_signed(hosts).map_err(|cause| Error::Tls(cause.to_string()))?;
            let certificate = made.cert.pem();
            let key = made.signing_key.serialize_pem();
            write_private(&folder.path().join("tls-cert.pem"), &certificate)?;
            write_private(&path, &format!("{certificate}{key}"))?;
        }
        let both = fs::read(&path).map_err(Error::file(&path))?;
        Self::from_pem(&both, &both)
    }

    fn from_pem(certificate: &[u8], key: &[u8]) -> Result<Self, Error> {
        let Ok(leaf) = CertificateDer::from_pem_slice(certificate) else {
            return Err(Error::Tls("no PEM certificate was found".to_owned()));
        };
        Ok(Self { chain_pem: certificate.to_vec(), key_pem: key.to_vec(), fingerprint: fingerprint(&leaf) })
    }

    pub(super) fn identity(&self) -> Identity {
        Identity::from_pem(&self.chain_pem, &self.key_pem)
    }
}

/// TLS for web pages. gRPC's own offers only HTTP/2, and so turns away a client that asks for HTTP/1.1.
pub fn web_tls_config(certificate: &Certificate) -> Result<ServerConfig, Error> {
    let build = || -> Result<ServerConfig, Box<dyn std::error::Error>> {
        let chain = CertificateDer::pem_slice_iter(&certificate.chain_pem).collect::<Result<_, _>>()?;
        let key = PrivateKeyDer::from_pem_slice(&certificate.key_pem)?;
        #[allow(deprecated, reason = "ring needs only a C compiler to build")]
        let provider = Arc::new(ring::default_provider());
        let builder = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        Ok(builder.with_no_client_auth().with_single_cert(chain, key)?)
    };
    let mut config = build().map_err(|cause| Error::Tls(cause.to_string()))?;
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec(), b"http/1.0".to_vec()];
    Ok(config)
}
