//! Follows a coordinator that comes back at another address, or with a new certificate or token.
//!
//! It rewrites its join file when it starts. So a client whose call has failed reads its files again.

use anyhow::Result;
use coinperm_coordinator::internal::Folder;
use tracing::info;

use crate::cluster::connect::{ConnectOptions, Destination, find_destination};
use crate::cluster::remote::Remote;

/// A coordinator, wherever the user's files last said that it is.
pub struct Followed<'a> {
    options: ConnectOptions<'a>,
    folder: Folder,
    destination: Destination,
    remote: Remote,
}

impl<'a> Followed<'a> {
    pub fn new(options: ConnectOptions<'a>, folder: Folder) -> Result<Self> {
        let destination = find_destination(&options, &folder)?;
        let remote = destination.connect()?;
        Ok(Self { options, folder, destination, remote })
    }

    pub fn remote(&self) -> &Remote {
        &self.remote
    }

    /// Whether its join file said that it stopped because no work was left.
    pub fn has_ended(&self) -> bool {
        self.destination.has_ended()
    }

    /// Whether new credentials could still arrive in a file that the user named.
    pub fn may_get_new_credentials(&self) -> bool {
        self.options.names_a_file() && self.options.can_be_read_again()
    }

    /// Reads the files again, and gives whether the address or the credentials have changed. A file that is missing or
    /// makes no sense changes nothing, since somebody may be in the middle of copying it.
    pub fn read_again(&mut self) -> bool {
        if !self.options.can_be_read_again() {
            return false;
        }
        let Ok(destination) = find_destination(&self.options, &self.folder) else {
            return false;
        };
        let has_changed = !destination.connects_like(&self.destination);
        if has_changed {
            let Ok(remote) = destination.connect() else {
                return false;
            };
            info!("the coordinator's address or credentials have changed; following it to {}", destination.address());
            self.remote = remote;
        }
        self.destination = destination;
        has_changed
    }
}
