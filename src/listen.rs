//! Opens a coordinator to the network: its gRPC port, its dashboard, and the line that joins a worker to it.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use coinperm_coordinator::{Certificate, Desk, Tokens, serve, server, write_private};
use tokio::net::{TcpListener, TcpSocket};
use tracing::{error, info};

use crate::dashboard;
use crate::failure::bad_input;
use crate::remote::{COORDINATOR, DEFAULT_PORT, PIN, TOKEN, variable};

/// A whole cluster may reconnect at once.
const BACKLOG: u32 = 4096;

#[derive(clap::Args)]
#[command(next_help_heading = "Serving")]
pub struct ListenFlags {
    /// Let workers join at this address; 0.0.0.0:7625 is every interface [default for coordinator: 127.0.0.1:7625]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    pub listen: Option<SocketAddr>,
    /// Serve the dashboard and /metrics at this address, such as 127.0.0.1:8080
    #[arg(long, value_name = "ADDR", value_parser = address)]
    http: Option<SocketAddr>,
    /// The name by which other machines reach this one [default: the host's name]
    #[arg(long, value_name = "HOST")]
    advertise: Option<String>,
    /// Also write the `join` file here, for workers that should not see the state folder
    #[arg(long, value_name = "FILE")]
    join_file: Option<PathBuf>,
    /// Use TLS on loopback too; elsewhere it is the default, with a certificate made in the state folder
    #[arg(long)]
    tls: bool,
    /// Use TLS with this PEM certificate
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The PEM key of that certificate
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Serve plain text beyond loopback, which shows the token to the network
    #[arg(long, conflicts_with_all = ["tls", "tls_cert"])]
    plaintext: bool,
}

/// Takes `host:port`, or a port alone for loopback.
fn address(text: &str) -> Result<SocketAddr, String> {
    let port = text.trim_start_matches(':').parse::<u16>().ok().map(|port| SocketAddr::from(([127, 0, 0, 1], port)));
    let resolved = || text.to_socket_addrs().ok()?.min_by_key(SocketAddr::is_ipv6);
    port.or_else(resolved).ok_or_else(|| format!("write it like 127.0.0.1:{DEFAULT_PORT} or 0.0.0.0:{DEFAULT_PORT}"))
}

/// Ports that are bound but not served yet. Binding comes early, so that a busy port changes nothing on disk.
pub struct Ports {
    flags: ListenFlags,
    grpc: Option<TcpListener>,
    http: Option<TcpListener>,
}

fn bind(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    bind()
        .map_err(|cause| anyhow!("cannot listen on {address}: {cause}; stop what is using it, or give another {flag}"))
}

impl ListenFlags {
    pub fn bind(self) -> Result<Ports> {
        let grpc = self.listen.map(|address| bind(address, "--listen")).transpose()?;
        let http = self.http.map(|address| bind(address, "--http")).transpose()?;
        Ok(Ports { flags: self, grpc, http })
    }

    fn host(&self, address: SocketAddr) -> String {
        let own = match address {
            _ if address.ip().is_unspecified() => gethostname::gethostname().to_string_lossy().into_owned(),
            SocketAddr::V4(address) => address.ip().to_string(),
            SocketAddr::V6(address) => format!("[{}]", address.ip()),
        };
        self.advertise.clone().unwrap_or(own)
    }

    fn certificate(&self, desk: &Desk, address: SocketAddr) -> Result<Option<Certificate>> {
        if let (Some(certificate), Some(key)) = (&self.tls_cert, &self.tls_key) {
            return Ok(Some(Certificate::read(certificate, key).map_err(bad_input)?));
        }
        let needs_tls = self.tls || !(self.plaintext || address.ip().is_loopback());
        let hosts = [self.host(address).trim_matches(['[', ']']), "localhost", "127.0.0.1"].map(str::to_owned).to_vec();
        Ok(needs_tls.then(|| Certificate::of_folder(desk.folder(), hosts)).transpose()?)
    }

    fn url(&self, address: SocketAddr, certificate: Option<&Certificate>) -> String {
        format!("{}://{}:{}", if certificate.is_some() { "https" } else { "http" }, self.host(address), address.port())
    }
}

impl Ports {
    pub fn admits_workers(&self) -> bool {
        self.grpc.is_some()
    }

    /// Serves in the background until the runtime ends.
    pub fn serve(self, desk: &Desk) -> Result<()> {
        if self.grpc.is_none() && self.http.is_none() {
            return Ok(());
        }
        // Each worker holds a socket, and the usual soft limit is 1,024.
        let _ = rlimit::increase_nofile_limit(1 << 16);
        let given = variable(TOKEN).map(|token| token.parse().map_err(bad_input).context(TOKEN)).transpose()?;
        let tokens = Tokens::load(desk.folder(), given)?;
        if let Some(listener) = self.grpc {
            let address = listener.local_addr()?;
            let certificate = self.flags.certificate(desk, address)?;
            let serving = serve(server(certificate.as_ref())?, listener, desk.clone(), tokens.clone());
            tokio::spawn(async { serving.await.inspect_err(|cause| error!("the gRPC server stopped: {cause}")) });
            invite(&self.flags, desk, address, certificate.as_ref(), &tokens)?;
        }
        if let Some(listener) = self.http {
            let address = listener.local_addr()?;
            let certificate = self.flags.certificate(desk, address)?;
            let login = if address.ip().is_loopback() { "" } else { " (any user name, and the token as the password)" };
            info!("the dashboard is at {}/{login}", self.flags.url(address, certificate.as_ref()));
            let serving = dashboard::serve(server(certificate.as_ref())?, listener, desk.clone(), tokens);
            tokio::spawn(async { serving.await.inspect_err(|cause| error!("the dashboard stopped: {cause}")) });
        }
        Ok(())
    }
}

fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|character| character.is_alphanumeric() || "/._-+".contains(character));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// Writes the `join` file, and logs a command that reads it. The token is in the file alone.
fn invite(
    flags: &ListenFlags,
    desk: &Desk,
    address: SocketAddr,
    certificate: Option<&Certificate>,
    tokens: &Tokens,
) -> Result<()> {
    let (url, path) = (flags.url(address, certificate), std::path::absolute(desk.folder().path().join("join"))?);
    let pin = certificate.map(|certificate| hex::encode(certificate.fingerprint));
    let pin_line = pin.as_ref().map(|pin| format!("{PIN}={pin}\n")).unwrap_or_default();
    let text = format!("{COORDINATOR}={url}\n{pin_line}{TOKEN}={}\n", tokens.worker().reveal());
    flags.join_file.iter().chain([&path]).try_for_each(|path| write_private(path, &text))?;

    info!("listening on {url}{}", pin.map(|pin| format!(", with --pin {pin}")).unwrap_or_default());
    let path = quoted(&path.to_string_lossy());
    if address.ip().is_loopback() {
        info!("to add a worker here (for other machines, listen on 0.0.0.0):\n    coinperm worker --join {path}");
    } else {
        let (host, plaintext) = (flags.host(address), if certificate.is_none() { " --plaintext" } else { "" });
        let fetch = format!("ssh {} cat {}", quoted(host.trim_matches(['[', ']'])), quoted(&path));
        info!("to add a worker, paste this on its machine:\n    {fetch} | coinperm worker --join -{plaintext}");
    }
    Ok(())
}
