//! Opens a coordinator to the network: its gRPC port, its dashboard, and the line that joins a worker to it.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use coinperm_coordinator::internal::{Certificate, Folder, Handle, Tokens, serve, server, write_private};
use coinperm_proto::Token;
use tokio::net::{TcpListener, TcpSocket};
use tonic::transport::Server;
use tracing::{error, info};

use crate::cluster::environment::{TOKEN, variable};
use crate::cluster::join_file::{self, JoinFile};
use crate::output::failure::bad_input;

/// A whole cluster may reconnect at once.
const BACKLOG: u32 = 4096;
/// Each worker holds a socket, and the usual soft limit is 1,024.
const OPEN_FILES_WANTED: u64 = 1 << 16;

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

impl Ports {
    pub fn bind(options: ListenOptions) -> Result<Self> {
        let grpc = bind_if_wanted(options.grpc, "--listen")?;
        let http = bind_if_wanted(options.http, "--http")?;
        Ok(Self { options, grpc, http })
    }

    pub fn admits_workers(&self) -> bool {
        self.grpc.is_some()
    }

    /// Serves in the background until the runtime ends. `serve_dashboard` is given the HTTP port, if there is one.
    pub fn serve<Serving>(
        self,
        coordinator: &Handle,
        serve_dashboard: impl FnOnce(Server, TcpListener, Handle, Tokens) -> Serving,
    ) -> Result<()>
    where
        Serving: Future<Output = Result<()>> + Send + 'static,
    {
        if self.grpc.is_none() && self.http.is_none() {
            return Ok(());
        }
        // With a lower limit, it serves fewer workers.
        let _ = rlimit::increase_nofile_limit(OPEN_FILES_WANTED);
        let folder = coordinator.folder();
        if self.admits_workers() {
            join_file::check_name_is_free(folder)?;
        }
        let tokens = Tokens::load(folder, token_from_environment()?)?;

        if let Some(listener) = self.grpc {
            let endpoint = Endpoint::new(&self.options, listener.local_addr()?, folder)?;
            let serving = serve(endpoint.server()?, listener, coordinator.clone(), tokens.clone());
            tokio::spawn(async {
                if let Err(cause) = serving.await {
                    error!(%cause, "the gRPC server stopped");
                }
            });
            invite_workers(&self.options, &endpoint, folder, tokens.worker())?;
        }
        if let Some(listener) = self.http {
            let endpoint = Endpoint::new(&self.options, listener.local_addr()?, folder)?;
            let login = if endpoint.is_loopback() { "" } else { " (any user name, and the token as the password)" };
            info!("the dashboard is at {}/{login}", endpoint.url());
            let serving = serve_dashboard(endpoint.server()?, listener, coordinator.clone(), tokens);
            tokio::spawn(async {
                if let Err(cause) = serving.await {
                    error!(%cause, "the dashboard stopped");
                }
            });
        }
        Ok(())
    }
}

fn bind_if_wanted(address: Option<SocketAddr>, flag: &str) -> Result<Option<TcpListener>> {
    let Some(address) = address else {
        return Ok(None);
    };
    match bind(address) {
        Ok(listener) => Ok(Some(listener)),
        Err(cause) => {
            Err(anyhow!("cannot listen on {address}: {cause}; stop what is using it, or give another {flag}"))
        }
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

fn token_from_environment() -> Result<Option<Token>> {
    let Some(text) = variable(TOKEN) else {
        return Ok(None);
    };
    let token = text.parse().map_err(bad_input).context(TOKEN)?;
    Ok(Some(token))
}

/// One bound port, as clients see it.
struct Endpoint {
    address: SocketAddr,
    /// As in a URL, so an IPv6 address is in brackets.
    host: String,
    certificate: Option<Certificate>,
}

impl Endpoint {
    fn new(options: &ListenOptions, address: SocketAddr, folder: &Folder) -> Result<Self> {
        let host = options.advertise.clone().unwrap_or_else(|| own_host(address));
        let mut endpoint = Self { address, host, certificate: None };
        let may_be_plain = options.plaintext || endpoint.is_loopback();
        if let (Some(certificate), Some(key)) = (&options.tls_cert, &options.tls_key) {
            endpoint.certificate = Some(Certificate::read(certificate, key).map_err(bad_input)?);
        } else if options.tls || !may_be_plain {
            let names = [endpoint.bare_host(), "localhost", "127.0.0.1"].map(str::to_owned);
            endpoint.certificate = Some(Certificate::of_folder(folder, names.to_vec())?);
        }
        Ok(endpoint)
    }

    fn is_loopback(&self) -> bool {
        self.address.ip().is_loopback()
    }

    fn bare_host(&self) -> &str {
        self.host.trim_matches(['[', ']'])
    }

    fn url(&self) -> String {
        let scheme = if self.certificate.is_some() { "https" } else { "http" };
        format!("{scheme}://{}:{}", self.host, self.address.port())
    }

    fn pin(&self) -> Option<String> {
        self.certificate.as_ref().map(|certificate| hex::encode(certificate.fingerprint))
    }

    fn server(&self) -> Result<Server> {
        Ok(server(self.certificate.as_ref())?)
    }
}

fn own_host(address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        return gethostname::gethostname().to_string_lossy().into_owned();
    }
    match address {
        SocketAddr::V4(address) => address.ip().to_string(),
        SocketAddr::V6(address) => format!("[{}]", address.ip()),
    }
}

/// Writes the `join` file, and logs a command that reads it. The token is in the file alone.
fn invite_workers(options: &ListenOptions, endpoint: &Endpoint, folder: &Folder, token: &Token) -> Result<()> {
    let url = endpoint.url();
    let text = join_file::text(&JoinFile { url: url.clone(), pin: endpoint.pin(), token: token.reveal().to_owned() });
    if let Some(copy) = &options.join_file {
        write_private(copy, &text)?;
    }
    let path = std::path::absolute(join_file::path_in(folder))?;
    write_private(&path, &text)?;

    match endpoint.pin() {
        Some(pin) => info!("listening on {url}, with --pin {pin}"),
        None => info!("listening on {url}"),
    }
    let path = quoted_for_shell(&path.to_string_lossy());
    if endpoint.is_loopback() {
        info!("to add a worker here (for other machines, listen on 0.0.0.0):\n    coinperm worker --join {path}");
        return Ok(());
    }
    // ssh hands its arguments to a second shell, so the path is quoted twice.
    let fetch = format!("ssh {} cat {}", quoted_for_shell(endpoint.bare_host()), quoted_for_shell(&path));
    let plaintext = if endpoint.certificate.is_none() { " --plaintext" } else { "" };
    info!("to add a worker, paste this on its machine:\n    {fetch} | coinperm worker --join -{plaintext}");
    Ok(())
}

fn quoted_for_shell(word: &str) -> String {
    let is_plain = word.chars().all(|character| character.is_alphanumeric() || "/._-+".contains(character));
    if is_plain {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
