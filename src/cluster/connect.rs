//! How a client finds a coordinator, proves who it is, and knows that it has the right one.
//!
//! The address, the pin and the token are each taken from the first of these that has one:
//! 1. the user's options;
//! 2. the join file that the user gave, or else the environment;
//! 3. the state folder, which knows its own coordinator.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use coinperm_coordinator::internal::Folder;
use coinperm_proto::Token;
use coinperm_proto::client::{Connection, Trust};
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tonic::transport::Uri;

use crate::cluster::address::{self, Address, DEFAULT_PORT, Scheme, is_loopback};
use crate::cluster::environment::{self, COORDINATOR, PIN, TOKEN};
use crate::cluster::join_file::{self, JoinFile};
use crate::cluster::remote::Remote;
use crate::cluster::{runtime, secret_file};
use crate::output::failure::bad_input;

/// What the user said about the coordinator.
#[derive(Default)]
pub struct ConnectOptions<'a> {
    pub url: Option<&'a str>,
    pub token_file: Option<&'a Path>,
    pub join_file: Option<&'a Path>,
    pub pin: Option<&'a str>,
    /// The certificates that may have signed the coordinator's.
    pub authority_file: Option<&'a Path>,
    /// Whether the token may leave this machine unencrypted.
    pub allows_plaintext: bool,
}

impl ConnectOptions<'_> {
    /// Whether every file that is named can be read a second time, which standard input and pipes cannot.
    pub fn can_be_read_again(&self) -> bool {
        let mut paths = [self.token_file, self.join_file, self.authority_file].into_iter().flatten();
        paths.all(|path| path != Path::new("-") && path.is_file())
    }

    /// Whether the user named a file of credentials, which somebody may replace.
    pub fn names_a_file(&self) -> bool {
        self.token_file.is_some() || self.join_file.is_some() || self.authority_file.is_some()
    }
}

/// Where a coordinator is, and the credentials of both sides.
pub struct Destination {
    uri: Uri,
    trust: Trust,
    token: Token,
    /// Whether its join file says that it stopped because no work was left.
    has_ended: bool,
}

impl Destination {
    /// Prepares a connection. Nothing is sent until its first call.
    pub fn connect(&self) -> Result<Remote> {
        runtime::prepare_lookup(self.uri.host().unwrap_or_default())?;
        let connection = Connection::new(self.uri.clone(), self.trust.clone(), &self.token)
            .context("cannot set up TLS; give --pin or --ca-cert")?;
        Ok(Remote::new(connection, self.uri.clone()))
    }

    /// Like `https://lab-1:7625`.
    pub fn address(&self) -> String {
        self.uri.to_string().trim_end_matches('/').to_owned()
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Whether a connection to one would serve for the other.
    pub fn connects_like(&self, other: &Self) -> bool {
        let has_same_trust = match (&self.trust, &other.trust) {
            (Trust::Plaintext, Trust::Plaintext) | (Trust::System, Trust::System) => true,
            (Trust::Pin(own), Trust::Pin(others)) => own == others,
            (Trust::Authority(own), Trust::Authority(others)) => own == others,
            _ => false,
        };
        self.uri == other.uri && has_same_trust && self.token.matches(other.token.reveal().as_bytes())
    }
}

/// What the user's join file, or else the environment, says about the coordinator.
struct Defaults {
    url: Option<String>,
    pin: Option<String>,
    token: Option<String>,
    has_ended: bool,
}

/// Reads the files and the environment as they are now.
pub fn find_destination(options: &ConnectOptions, folder: &Folder) -> Result<Destination> {
    let defaults = read_defaults(options.join_file)?;
    let mut folder_join = join_file::read(&join_file::path_in(folder)).ok();
    let address = choose_address(options, &defaults, folder_join.as_ref())?;

    // The folder's secrets go to no other coordinator than its own.
    if folder_join.as_ref().is_some_and(|join| !is_same_coordinator(join, &address)) {
        folder_join = None;
    }
    let folder_pin = folder_join.as_ref().and_then(|join| join.pin.as_deref());
    let pin = options.pin.or(defaults.pin.as_deref()).or(folder_pin);
    let trust = choose_trust(options, &address, pin)?;

    let Address { host, port, .. } = &address;
    let Some(token) = choose_token(options, &defaults, folder, folder_join.as_ref())? else {
        let advice =
            format!("set {TOKEN}, or give --token-file with the `token` file of the coordinator's state folder");
        return Err(bad_input(format!("no token for the coordinator at {host}:{port}; {advice}")));
    };
    let token: Token = token.parse().map_err(bad_input)?;

    let scheme = if matches!(trust, Trust::Plaintext) { "http" } else { "https" };
    let uri: Uri = format!("{scheme}://{host}:{port}").parse()?;
    // A join file speaks only for the address that it gave.
    let has_ended = match (options.url, &defaults.url) {
        (Some(_), _) => false,
        (None, Some(_)) => defaults.has_ended,
        (None, None) => folder_join.is_some_and(|join| join.has_ended),
    };
    Ok(Destination { uri, trust, token, has_ended })
}

fn read_defaults(join_path: Option<&Path>) -> Result<Defaults> {
    let Some(path) = join_path else {
        return Ok(Defaults {
            url: environment::variable(COORDINATOR),
            pin: environment::variable(PIN),
            token: environment::variable(TOKEN),
            has_ended: false,
        });
    };
    let join = join_file::read(path)?;
    Ok(Defaults { url: Some(join.url), pin: join.pin, token: Some(join.token), has_ended: join.has_ended })
}

fn choose_address(options: &ConnectOptions, defaults: &Defaults, folder_join: Option<&JoinFile>) -> Result<Address> {
    let folder_url = folder_join.map(|join| join.url.as_str());
    let Some(url) = options.url.or(defaults.url.as_deref()).or(folder_url) else {
        let advice =
            format!("start `coinperm coordinator` here, or name one with --coordinator HOST:PORT or {COORDINATOR}");
        return Err(bad_input(format!("no coordinator is known; {advice}")));
    };
    address::parse(url).ok_or_else(|| bad_input(format!("{url:?} is no address; write it like host:{DEFAULT_PORT}")))
}

fn is_same_coordinator(join: &JoinFile, address: &Address) -> bool {
    let Some(joined) = address::parse(&join.url) else {
        return false;
    };
    joined.port == address.port && (joined.host == address.host || is_loopback(&address.host))
}

fn choose_trust(options: &ConnectOptions, address: &Address, pin: Option<&str>) -> Result<Trust> {
    let trust = if let Some(path) = options.authority_file {
        Trust::Authority(read_certificates(path)?)
    } else if let Some(pin) = pin {
        Trust::Pin(parse_pin(pin)?)
    } else if address.scheme == Some(Scheme::Https) {
        Trust::System
    } else if is_loopback(&address.host) || options.allows_plaintext {
        return Ok(Trust::Plaintext);
    } else {
        let advice = "give the --pin that it printed, or an https:// address, or allow that with --plaintext";
        return Err(bad_input(format!("the token would reach {} in plain text; {advice}", address.host)));
    };
    if address.scheme == Some(Scheme::Http) {
        return Err(bad_input("this coordinator uses TLS, so its address begins with https://"));
    }
    Ok(trust)
}

fn read_certificates(path: &Path) -> Result<Vec<u8>> {
    let pem = fs::read(path).map_err(|cause| bad_input(format!("cannot read {}: {cause}", path.display())))?;
    if CertificateDer::from_pem_slice(&pem).is_err() {
        return Err(bad_input(format!("{} holds no PEM certificate", path.display())));
    }
    Ok(pem)
}

/// Takes a SHA-256 fingerprint, with or without the colons that OpenSSL puts in it.
fn parse_pin(pin: &str) -> Result<[u8; 32]> {
    let digits = pin.trim().replace(':', "");
    let mut fingerprint = [0; 32];
    hex::decode_to_slice(digits, &mut fingerprint)
        .map_err(|_| bad_input("a pin is 64 hexadecimal digits, as the coordinator prints it"))?;
    Ok(fingerprint)
}

/// `folder_join` is given only if the coordinator is that of `folder`.
fn choose_token(
    options: &ConnectOptions,
    defaults: &Defaults,
    folder: &Folder,
    folder_join: Option<&JoinFile>,
) -> Result<Option<String>> {
    if let Some(path) = options.token_file {
        return Ok(Some(secret_file::read(path)?));
    }
    if let Some(token) = &defaults.token {
        return Ok(Some(token.clone()));
    }
    let Some(join) = folder_join else {
        return Ok(None);
    };
    // The user's token can do all that the worker's token in the join file can, and more.
    let user_token_path = folder.path().join("token");
    if user_token_path.exists() {
        return Ok(Some(secret_file::read(&user_token_path)?));
    }
    Ok(Some(join.token.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_beyond_loopback_needs_its_flag() {
        let strict = ConnectOptions::default();
        let lenient = ConnectOptions { allows_plaintext: true, ..ConnectOptions::default() };
        for url in ["lab.test", "http://lab.test"] {
            let address = address::parse(url).unwrap();
            let refusal = choose_trust(&strict, &address, None).unwrap_err();
            assert!(refusal.to_string().contains("--plaintext"));
            assert!(matches!(choose_trust(&lenient, &address, None), Ok(Trust::Plaintext)));
        }
        let address = address::parse("lab.test").unwrap();
        let pin = "ab".repeat(32);
        assert!(matches!(choose_trust(&strict, &address, Some(&pin)), Ok(Trust::Pin(_))));
    }
}
