//! The flags that say how to serve a coordinator.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::Result;

use crate::cluster::address::{Advertised, DEFAULT_PORT};
use crate::cluster::listen::{ListenOptions, Ports};

#[derive(clap::Args)]
#[command(next_help_heading = "Serving")]
pub struct ListenFlags {
    /// Let workers join at this address; 0.0.0.0:7625 lets other machines in [default for coordinator: 127.0.0.1:7625]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    listen: Option<SocketAddr>,
    /// Serve the dashboard and /metrics at this address, such as 127.0.0.1:8080
    #[arg(long, value_name = "ADDR", value_parser = address)]
    http: Option<SocketAddr>,
    /// The name by which other machines reach this one, or HOST:PORT if a port is forwarded [default: the host's name]
    #[arg(long, value_name = "HOST")]
    advertise: Option<Advertised>,
    /// Also write the `join` file here, for workers that should not see the state folder
    #[arg(long, value_name = "FILE")]
    join_file: Option<PathBuf>,
    /// Encrypt with TLS even at 127.0.0.1; elsewhere that is the default, with a certificate made in the state folder
    #[arg(long)]
    tls: bool,
    /// Use TLS with this PEM certificate
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The PEM key of that certificate
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Serve other machines unencrypted, which shows the token to the network
    #[arg(long, conflicts_with_all = ["tls", "tls_cert"])]
    plaintext: bool,
}

/// Takes `host:port`, or a port alone for loopback.
fn address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.trim_start_matches(':').parse() {
        return Ok(on_loopback(port));
    }
    // Where a name has both kinds of address, IPv4 is preferred.
    if let Ok(addresses) = text.to_socket_addrs()
        && let Some(address) = addresses.min_by_key(SocketAddr::is_ipv6)
    {
        return Ok(address);
    }
    Err(format!("write it like 127.0.0.1:{DEFAULT_PORT} or 0.0.0.0:{DEFAULT_PORT}"))
}

fn on_loopback(port: u16) -> SocketAddr {
    SocketAddr::from((Ipv4Addr::LOCALHOST, port))
}

impl ListenFlags {
    /// Lets workers join on loopback, unless another address is given.
    pub fn listen_by_default(&mut self) {
        self.listen.get_or_insert(on_loopback(DEFAULT_PORT));
    }

    pub fn bind(self) -> Result<Ports> {
        Ports::bind(ListenOptions {
            grpc: self.listen,
            http: self.http,
            advertise: self.advertise,
            join_file: self.join_file,
            tls: self.tls,
            tls_cert: self.tls_cert,
            tls_key: self.tls_key,
            plaintext: self.plaintext,
        })
    }
}
