//! The flags that say where runs are: in a state folder, or with a coordinator.

use std::env;
use std::path::PathBuf;

use anyhow::Result;
use coinperm_coordinator::internal::Folder;

use crate::cluster::environment::{self, COORDINATOR};
use crate::cluster::follow::Followed;
use crate::cluster::remote::Remote;
use crate::cluster::source::Source;
use crate::flags::remote::RemoteFlags;

#[derive(clap::Args)]
pub struct StateFlag {
    /// The folder in which runs are saved. A command that only reads also takes an archive [env: COINPERM_STATE] [default: ./coinperm-state]
    #[arg(long, value_name = "DIR", help_heading = None::<&str>)]
    state: Option<PathBuf>,
}

impl StateFlag {
    pub fn folder(&self) -> Folder {
        if let Some(path) = &self.state {
            return Folder::new(path);
        }
        match env::var_os("COINPERM_STATE") {
            Some(path) if !path.is_empty() => Folder::new(path),
            _ => Folder::new("coinperm-state"),
        }
    }

    /// Whether the flag, and not just the environment, names a folder.
    fn is_explicit(&self) -> bool {
        self.state.is_some()
    }
}

#[derive(clap::Args)]
pub struct SourceFlags {
    #[command(flatten)]
    state: StateFlag,
    #[command(flatten)]
    remote: RemoteFlags,
}

impl SourceFlags {
    /// A flag comes before the environment, and then a coordinator before a folder.
    pub fn open(&self) -> Result<Source> {
        let environment_names_coordinator = environment::variable(COORDINATOR).is_some();
        if self.remote.is_explicit() || (!self.state.is_explicit() && environment_names_coordinator) {
            Ok(Source::Remote(Box::new(self.connect()?)))
        } else {
            Ok(Source::Folder(self.state.folder()))
        }
    }

    /// The coordinator wherever the files now say that it is, if they can be read a second time.
    pub fn open_again(&self) -> Option<Source> {
        if self.remote.options().can_be_read_again() { self.open().ok() } else { None }
    }

    pub fn connect(&self) -> Result<Remote> {
        self.remote.connect(&self.state.folder())
    }

    /// The same coordinator, for a command that outlasts its restarts.
    pub fn follow(&self) -> Result<Followed<'_>> {
        Followed::new(self.remote.options(), self.state.folder())
    }
}
