//! Opens a coordinator to the network: its gRPC port, its dashboard, and the line that joins a worker to it.

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use coinperm_coordinator::{Certificate, Desk, Tokens, serve, server, write_private};
use tokio::net::{TcpListener, TcpSocket};
use tonic::transport::Server;
use tracing::{error, info};

use crate::cluster::environment::{TOKEN, variable};
use crate::cluster::join_file::{self, JoinFile};
use crate::output::failure::bad_input;

/// A whole cluster may reconnect at once.
const BACKLOG: u32 = 4096;

/// How the user wants a coordinator served.
pub struct ListenOptions {
    pub grpc: Option<SocketAddr>,
    pub http: Option<SocketAddr>,
    /// The name by which other machines reach this one.
    pub advertise: Option<String>,
    /// Where a second copy of the join file goes.
    pub join_file: Option<PathBuf>,
    /// Whether loopback gets TLS too.
    pub tls: bool,
    pub tls_cert: Option<PathBuf>,
    pub tls_key: Option<PathBuf>,
    /// Whether addresses beyond loopback go without TLS.
    pub plaintext: bool,
}

/// Ports that are bound but not served yet. Binding comes early, so that a busy port changes nothing on disk.
pub struct Ports {
    options: ListenOptions,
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

impl ListenOptions {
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
    pub fn bind(options: ListenOptions) -> Result<Self> {
        let grpc = options.grpc.map(|address| bind(address, "--listen")).transpose()?;
        let http = options.http.map(|address| bind(address, "--http")).transpose()?;
        Ok(Self { options, grpc, http })
    }

    pub fn admits_workers(&self) -> bool {
        self.grpc.is_some()
    }

    /// Serves in the background until the runtime ends. `serve_dashboard` is given the HTTP port, if there is one.
    pub fn serve<Serving>(
        self,
        desk: &Desk,
        serve_dashboard: impl FnOnce(Server, TcpListener, Desk, Tokens) -> Serving,
    ) -> Result<()>
    where
        Serving: Future<Output = Result<()>> + Send + 'static,
    {
        if self.grpc.is_none() && self.http.is_none() {
            return Ok(());
        }
        // Each worker holds a socket, and the usual soft limit is 1,024.
        let _ = rlimit::increase_nofile_limit(1 << 16);
        let given = variable(TOKEN).map(|token| token.parse().map_err(bad_input).context(TOKEN)).transpose()?;
        let tokens = Tokens::load(desk.folder(), given)?;
        if let Some(listener) = self.grpc {
            let address = listener.local_addr()?;
            let certificate = self.options.certificate(desk, address)?;
            let serving = serve(server(certificate.as_ref())?, listener, desk.clone(), tokens.clone());
            tokio::spawn(async { serving.await.inspect_err(|cause| error!("the gRPC server stopped: {cause}")) });
            invite(&self.options, desk, address, certificate.as_ref(), &tokens)?;
        }
        if let Some(listener) = self.http {
            let address = listener.local_addr()?;
            let certificate = self.options.certificate(desk, address)?;
            let login = if address.ip().is_loopback() { "" } else { " (any user name, and the token as the password)" };
            info!("the dashboard is at {}/{login}", self.options.url(address, certificate.as_ref()));
            let serving = serve_dashboard(server(certificate.as_ref())?, listener, desk.clone(), tokens);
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
    options: &ListenOptions,
    desk: &Desk,
    address: SocketAddr,
    certificate: Option<&Certificate>,
    tokens: &Tokens,
) -> Result<()> {
    let (url, path) = (options.url(address, certificate), std::path::absolute(join_file::path_in(desk.folder()))?);
    let pin = certificate.map(|certificate| hex::encode(certificate.fingerprint));
    let token = tokens.worker().reveal().to_owned();
    let text = join_file::text(&JoinFile { url: url.clone(), pin: pin.clone(), token });
    options.join_file.iter().chain([&path]).try_for_each(|path| write_private(path, &text))?;

    info!("listening on {url}{}", pin.map(|pin| format!(", with --pin {pin}")).unwrap_or_default());
    let path = quoted(&path.to_string_lossy());
    if address.ip().is_loopback() {
        info!("to add a worker here (for other machines, listen on 0.0.0.0):\n    coinperm worker --join {path}");
    } else {
        let (host, plaintext) = (options.host(address), if certificate.is_none() { " --plaintext" } else { "" });
        let fetch = format!("ssh {} cat {}", quoted(host.trim_matches(['[', ']'])), quoted(&path));
        info!("to add a worker, paste this on its machine:\n    {fetch} | coinperm worker --join -{plaintext}");
    }
    Ok(())
}
