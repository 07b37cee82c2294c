//! A coordinator's tokens and TLS certificate.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use coinperm_proto::Token;
use coinperm_proto::client::{Fingerprint, fingerprint};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use crate::{Error, Folder};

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

/// Replaces a file, whole or not at all, with one that only its owner can read.
pub fn write_private(path: &Path, text: &str) -> Result<(), Error> {
    let write = || {
        // A temporary file has mode 0600 from the moment it exists.
        let mut draft = tempfile::NamedTempFile::new_in(std::path::absolute(path)?.parent().unwrap_or(path))?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(Error::file(path))
}

fn read_or_create(path: &Path, create: impl FnOnce() -> Result<String, Error>) -> Result<String, Error> {
    if !path.exists() {
        write_private(path, &create()?)?;
    }
    fs::read_to_string(path).map_err(Error::file(path))
}

impl Tokens {
    /// From `given`, or else from the folder's `token` file, which is made if need be. Also writes `worker-token`.
    pub fn load(folder: &Folder, given: Option<Token>) -> Result<Self, Error> {
        let path = folder.path().join("token");
        let draw = || {
            let mut bytes = [0; 32];
            getrandom::fill(&mut bytes).map_err(|cause| Error::file(&path)(io::Error::other(cause.to_string())))?;
            Ok(hex::encode(bytes) + "\n")
        };
        let user = match given {
            Some(token) => token,
            None => {
                read_or_create(&path, draw)?.parse().map_err(|cause| Error::file(&path)(io::Error::other(cause)))?
            }
        };
        let worker = user.for_workers();
        write_private(&folder.path().join("worker-token"), &format!("{}\n", worker.reveal()))?;
        Ok(Self { user, worker })
    }

    /// The token that can lease and report, but not steer.
    pub fn worker(&self) -> &Token {
        &self.worker
    }

    /// What the token offered allows, if anything.
    pub fn role(&self, offered: &[u8]) -> Option<Role> {
        match (self.user.matches(offered), self.worker.matches(offered)) {
            (true, _) => Some(Role::User),
            (false, is_worker) => is_worker.then_some(Role::Worker),
        }
    }
}

/// A TLS certificate and its key.
#[derive(Clone)]
pub struct Certificate {
    pub(crate) identity: tonic::transport::Identity,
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
        let both = read_or_create(&folder.path().join("tls-key.pem"), || {
            let made = rcgen::generate_simple_self_signed(hosts).map_err(|cause| Error::Tls(cause.to_string()))?;
            write_private(&folder.path().join("tls-cert.pem"), &made.cert.pem())?;
            Ok(made.cert.pem() + &made.signing_key.serialize_pem())
        })?;
        Self::from_pem(both.as_bytes(), both.as_bytes())
    }

    fn from_pem(certificate: &[u8], key: &[u8]) -> Result<Self, Error> {
        let leaf = CertificateDer::from_pem_slice(certificate)
            .map_err(|_| Error::Tls("no PEM certificate was found".to_owned()))?;
        Ok(Self { identity: tonic::transport::Identity::from_pem(certificate, key), fingerprint: fingerprint(&leaf) })
    }
}
