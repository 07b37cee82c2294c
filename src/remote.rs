//! How a client finds a coordinator, proves who it is, and knows that it has the right one.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, anyhow};
use coinperm_coordinator::Folder;
use coinperm_proto::Token;
use coinperm_proto::client::{Connection, Trust, explain, is_transient};
use tonic::transport::Uri;
use tonic::{Code, Status};

use crate::failure::bad_input;

pub const DEFAULT_PORT: u16 = 7625;
/// The names in a join file are those of the environment, so that a shell or systemd can read it too.
pub const COORDINATOR: &str = "COINPERM_COORDINATOR";
pub const TOKEN: &str = "COINPERM_TOKEN";
pub const PIN: &str = "COINPERM_PIN";
const MAX_SECRET_FILE_BYTES: u64 = 8192;

#[derive(clap::Args)]
#[command(next_help_heading = "Reaching a coordinator")]
pub struct RemoteFlags {
    /// The coordinator, as host:port or https://host:port [env: COINPERM_COORDINATOR]
    #[arg(long, value_name = "URL")]
    coordinator: Option<String>,
    /// Read the token from this file; - is standard input [env: COINPERM_TOKEN holds the token itself]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Read the address, pin and worker token from a coordinator's `join` file; - is standard input
    #[arg(long, value_name = "FILE")]
    join: Option<PathBuf>,
    /// Trust only the TLS certificate with this SHA-256 fingerprint [env: COINPERM_PIN]
    #[arg(long, value_name = "HEX", conflicts_with = "ca_cert")]
    pin: Option<String>,
    /// Trust TLS certificates signed by those in this PEM file
    #[arg(long, value_name = "FILE")]
    ca_cert: Option<PathBuf>,
    /// Allow plain text beyond loopback, which shows the token to the network
    #[arg(long)]
    plaintext: bool,
}

/// A coordinator, which may or may not be there.
pub struct Remote {
    pub connection: Connection,
    address: Uri,
}

/// The value of a variable, unless it is unset or empty.
pub fn variable(name: &str) -> Option<String> {
    env::var_os(name).map(|value| value.to_string_lossy().into_owned()).filter(|value| !value.is_empty())
}

pub fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.to_canonical().is_loopback())
}

fn read_secret(path: &Path) -> Result<String> {
    let read = || {
        let source: Box<dyn Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        // Decodes UTF-16 too, as PowerShell writes it.
        io::read_to_string(
            encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(source.take(MAX_SECRET_FILE_BYTES)),
        )
    };
    read().map_err(|cause| bad_input(format!("cannot read {}: {cause}", path.display())))
}

fn read_join_file(path: &Path) -> Result<HashMap<String, String>> {
    let text = read_secret(path)?;
    let settings = text.lines().filter_map(|line| line.split_once('='));
    let settings: HashMap<_, _> =
        settings.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())).collect();
    match [COORDINATOR, TOKEN].into_iter().find(|&name| !settings.contains_key(name)) {
        Some(name) => {
            Err(bad_input(format!("{} does not set {name}; use the `join` file of a state folder", path.display())))
        }
        None => Ok(settings),
    }
}

impl RemoteFlags {
    /// Whether a flag, and not just the environment, names a coordinator.
    pub fn is_explicit(&self) -> bool {
        self.coordinator.is_some() || self.join.is_some()
    }

    /// Flags come first, then the join file or else the environment, and last what `folder` knows of its coordinator.
    pub fn connect(&self, folder: &Folder) -> Result<Remote> {
        let joined = self.join.as_deref().map(read_join_file).transpose()?;
        let setting = |name: &str| joined.as_ref().map_or_else(|| variable(name), |joined| joined.get(name).cloned());
        let mut own = read_join_file(&folder.path().join("join")).unwrap_or_default();
        let url = self.coordinator.clone().or_else(|| setting(COORDINATOR)).or_else(|| own.get(COORDINATOR).cloned());
        let advice =
            format!("start `coinperm coordinator` here, or name one with --coordinator HOST:PORT or {COORDINATOR}");
        let url = url.ok_or_else(|| bad_input(format!("no coordinator is known; {advice}")))?;
        let (scheme, host, port) = split(&url)
            .ok_or_else(|| bad_input(format!("{url:?} is no address; write it like host:{DEFAULT_PORT}")))?;

        // The folder's secrets go to no other coordinator than its own.
        let is_own = own
            .get(COORDINATOR)
            .and_then(|url| split(url))
            .is_some_and(|(_, own_host, own_port)| own_port == port && (own_host == host || is_loopback(&host)));
        own.retain(|_, _| is_own);
        let pin = self.pin.clone().or_else(|| setting(PIN)).or_else(|| own.remove(PIN));
        let trust = self.trust(scheme.as_deref(), &host, pin)?;
        let own_token = Some(folder.path().join("token")).filter(|path| is_own && path.exists());
        let token = match (&self.token_file, setting(TOKEN), &own_token) {
            (Some(path), ..) | (None, None, Some(path)) => read_secret(path)?,
            (None, Some(token), _) => token,
            (None, None, None) => {
                let advice = format!(
                    "set {TOKEN}, or give --token-file with the `token` file of the coordinator's state folder"
                );
                let missing = || bad_input(format!("no token for the coordinator at {host}:{port}; {advice}"));
                own.remove(TOKEN).ok_or_else(missing)?
            }
        };
        let token: Token = token.parse().map_err(bad_input)?;
        let scheme = if matches!(trust, Trust::Plaintext) { "http" } else { "https" };
        let address: Uri = format!("{scheme}://{host}:{port}").parse()?;
        let connection =
            Connection::new(address.clone(), trust, &token).context("cannot set up TLS; give --pin or --ca-cert")?;
        Ok(Remote { connection, address })
    }

    fn trust(&self, scheme: Option<&str>, host: &str, pin: Option<String>) -> Result<Trust> {
        let trust = match (&self.ca_cert, pin) {
            (Some(path), _) => Trust::Authority(
                fs::read(path).map_err(|cause| bad_input(format!("cannot read {}: {cause}", path.display())))?,
            ),
            (None, Some(pin)) => {
                let bytes = hex::decode(pin.trim().replace(':', "")).ok().and_then(|bytes| bytes.try_into().ok());
                Trust::Pin(
                    bytes.ok_or_else(|| bad_input("a pin is 64 hexadecimal digits, as the coordinator prints it"))?,
                )
            }
            (None, None) if scheme == Some("https") => Trust::System,
            (None, None) if is_loopback(host) || self.plaintext => return Ok(Trust::Plaintext),
            (None, None) => {
                let advice = "give the --pin that it printed, or an https:// address, or allow that with --plaintext";
                return Err(bad_input(format!("the token would reach {host} in plain text; {advice}")));
            }
        };
        if scheme == Some("http") {
            Err(bad_input("this coordinator uses TLS, so its address begins with https://"))
        } else {
            Ok(trust)
        }
    }
}

fn split(url: &str) -> Option<(Option<String>, String, u16)> {
    let uri: Uri = url.trim().parse().ok()?;
    let (authority, scheme) = (uri.authority()?, uri.scheme_str());
    let port = if authority.as_str() == authority.host() { DEFAULT_PORT } else { authority.port_u16()? };
    let is_plain = !authority.as_str().contains('@') && !authority.host().is_empty() && ["", "/"].contains(&uri.path());
    (is_plain && matches!(scheme, None | Some("http" | "https")))
        .then(|| (scheme.map(str::to_owned), authority.host().to_owned(), port))
}

impl Remote {
    /// A failed call, in words that say what to do.
    pub fn failure(&self, status: &Status) -> anyhow::Error {
        let (address, cause) = (self.address.to_string(), explain(status));
        let address = address.trim_end_matches('/');
        match status.code() {
            Code::InvalidArgument | Code::NotFound | Code::AlreadyExists => bad_input(cause),
            _ if is_transient(status) => anyhow!(
                "cannot reach the coordinator at {address} ({cause}); check that `coinperm coordinator` runs there, \
                 that the port is open, and that both sides agree on TLS"
            ),
            Code::Unavailable | Code::Unknown => {
                anyhow!("cannot trust {address} ({cause}); give the --pin that it printed")
            }
            _ => anyhow!("the coordinator at {address} refused: {cause}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_or_refused() {
        assert_eq!(split("lab-1:80"), Some((None, "lab-1".to_owned(), 80)));
        assert_eq!(split("https://[::1]/"), Some((Some("https".to_owned()), "[::1]".to_owned(), DEFAULT_PORT)));
        for url in ["", "host:port", "host:99999", "ftp://host", "http://user@host:1", "http://host:1/path", "a b"] {
            assert_eq!(split(url), None, "{url}");
        }
    }

    #[test]
    fn plain_text_beyond_loopback_needs_its_flag() {
        let flags = |plaintext| RemoteFlags {
            coordinator: None,
            token_file: None,
            join: None,
            pin: None,
            ca_cert: None,
            plaintext,
        };
        for scheme in [None, Some("http")] {
            assert!(flags(false).trust(scheme, "lab.test", None).unwrap_err().to_string().contains("--plaintext"));
            assert!(matches!(flags(true).trust(scheme, "lab.test", None), Ok(Trust::Plaintext)));
        }
        assert!(matches!(flags(false).trust(None, "lab.test", Some("ab".repeat(32))), Ok(Trust::Pin(_))));
    }

    #[test]
    fn only_true_loopback_counts() {
        assert!(["localhost", "127.0.0.2", "[::1]"].into_iter().all(is_loopback));
        assert!(!["localhost.example", "127.0.0.1.example", "0.0.0.0"].into_iter().any(is_loopback));
    }
}
