//! The flags that say how to reach a coordinator.

use std::path::PathBuf;

use anyhow::Result;
use coinperm_coordinator::internal::Folder;

use crate::cluster::connect::{ConnectOptions, find_destination};
use crate::cluster::remote::Remote;

#[derive(clap::Args)]
#[command(next_help_heading = "Reaching a coordinator")]
pub struct RemoteFlags {
    /// The coordinator, as host:port or https://host:port [env: COINPERM_COORDINATOR]
    #[arg(long, value_name = "URL")]
    coordinator: Option<String>,
    /// Read the token, which is the coordinator's password, from this file; - is standard input [env: COINPERM_TOKEN holds the token itself]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Reach the coordinator as its `join` file says, with a worker's rights; - is standard input
    #[arg(long, value_name = "FILE")]
    join: Option<PathBuf>,
    /// Trust only the TLS certificate with this SHA-256 fingerprint [env: COINPERM_PIN]
    #[arg(long, value_name = "HEX", conflicts_with = "ca_cert")]
    pin: Option<String>,
    /// Trust TLS certificates signed by those in this PEM file
    #[arg(long, value_name = "FILE")]
    ca_cert: Option<PathBuf>,
    /// Allow an unencrypted connection to another machine, which shows the token to the network
    #[arg(long)]
    plaintext: bool,
}

impl RemoteFlags {
    /// Whether a flag, and not just the environment, names a coordinator.
    pub fn is_explicit(&self) -> bool {
        self.coordinator.is_some() || self.join.is_some()
    }

    /// The coordinator that these flags, the environment or `folder` name.
    pub fn connect(&self, folder: &Folder) -> Result<Remote> {
        find_destination(&self.options(), folder)?.connect()
    }

    pub fn options(&self) -> ConnectOptions<'_> {
        ConnectOptions {
            url: self.coordinator.as_deref(),
            token_file: self.token_file.as_deref(),
            join_file: self.join.as_deref(),
            pin: self.pin.as_deref(),
            authority_file: self.ca_cert.as_deref(),
            allows_plaintext: self.plaintext,
        }
    }
}
