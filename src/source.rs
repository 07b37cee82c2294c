//! Where a command reads and steers runs: a state folder, or a coordinator.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use coinperm_coordinator::{Audience, Coordinator, Error, Folder, Ledger};
use coinperm_core::Board;
use coinperm_proto::v1::{self, RangeReport, RunReport, Steering};
use tokio::time::sleep;

use crate::remote::{COORDINATOR, Remote, RemoteFlags, variable};

const OWNER_POLL: Duration = Duration::from_millis(50);
const OWNER_POLLS: u32 = 200;

#[derive(clap::Args)]
pub struct StateFlag {
    /// The state folder [env: COINPERM_STATE] [default: ./coinperm-state]
    #[arg(long, value_name = "DIR", help_heading = None::<&str>)]
    state: Option<PathBuf>,
}

impl StateFlag {
    pub fn folder(&self) -> Folder {
        let from_environment = || std::env::var_os("COINPERM_STATE").filter(|path| !path.is_empty()).map(PathBuf::from);
        Folder::new(self.state.clone().or_else(from_environment).unwrap_or_else(|| "coinperm-state".into()))
    }
}

#[derive(clap::Args)]
pub struct SourceFlags {
    #[command(flatten)]
    state: StateFlag,
    #[command(flatten)]
    remote: RemoteFlags,
}

pub enum Source {
    Folder(Folder),
    Remote(Box<Remote>),
}

impl SourceFlags {
    /// A flag comes before the environment, and then a coordinator before a folder.
    pub fn open(&self) -> Result<Source> {
        let is_remote = self.remote.is_explicit() || (self.state.state.is_none() && variable(COORDINATOR).is_some());
        Ok(if is_remote { Source::Remote(Box::new(self.connect()?)) } else { Source::Folder(self.state.folder()) })
    }

    pub fn connect(&self) -> Result<Remote> {
        self.remote.connect(&self.state.folder())
    }
}

impl Remote {
    pub async fn report(&self, name: &str, without_spectra: bool) -> Result<RunReport, tonic::Status> {
        Ok(self
            .connection
            .runs()
            .get_run(v1::GetRunRequest { name: name.to_owned(), without_spectra })
            .await?
            .into_inner())
    }
}

impl Source {
    pub async fn report(&self, name: &str) -> Result<RunReport> {
        match self {
            Self::Folder(folder) => Ok(Ledger::open(folder)?.view(name)?.report(&folder.activity())?),
            Self::Remote(remote) => remote.report(name, false).await.map_err(|status| remote.failure(&status)),
        }
    }

    pub async fn reports(&self) -> Result<Vec<RunReport>> {
        match self {
            Self::Folder(folder) => Ok(Ledger::open(folder)?.reports(&folder.activity())?),
            Self::Remote(remote) => {
                let reply = remote.connection.runs().list_runs(v1::ListRunsRequest {}).await;
                Ok(reply.map_err(|status| remote.failure(&status))?.into_inner().runs)
            }
        }
    }

    pub async fn boards(&self, name: &str, mut visit: impl FnMut(Board) -> Result<()>) -> Result<()> {
        let remote = match self {
            Self::Folder(folder) => return Ledger::open(folder)?.view(name)?.boards(u64::MAX, visit),
            Self::Remote(remote) => remote,
        };
        let reply = remote.connection.runs().list_boards(v1::ListBoardsRequest { name: name.to_owned() }).await;
        let mut batches = reply.map_err(|status| remote.failure(&status))?.into_inner();
        while let Some(batch) = batches.message().await.map_err(|status| remote.failure(&status))? {
            batch.boards.iter().try_for_each(|board| visit(board.parse()?))?;
        }
        Ok(())
    }

    pub async fn ranges(&self, name: &str, mut visit: impl FnMut(RangeReport) -> Result<()>) -> Result<()> {
        let remote = match self {
            Self::Folder(folder) => return Ledger::open(folder)?.view(name)?.ranges(&folder.activity(), visit),
            Self::Remote(remote) => remote,
        };
        let reply = remote.connection.runs().list_ranges(v1::ListRangesRequest { name: name.to_owned() }).await;
        let mut batches = reply.map_err(|status| remote.failure(&status))?.into_inner();
        while let Some(batch) = batches.message().await.map_err(|status| remote.failure(&status))? {
            batch.ranges.into_iter().try_for_each(&mut visit)?;
        }
        Ok(())
    }

    pub async fn steer(&self, name: &str, steering: Steering) -> Result<()> {
        match self {
            Self::Folder(folder) => steer_folder(folder, name, steering).await,
            Self::Remote(remote) => {
                let request = v1::SteerRequest { name: name.to_owned(), steering: steering.into() };
                remote.connection.runs().steer(request).await.map(drop).map_err(|status| remote.failure(&status))
            }
        }
    }
}

/// Only a folder's owner changes a run. This leaves it a request, and becomes the owner if there is none.
async fn steer_folder(folder: &Folder, name: &str, steering: Steering) -> Result<()> {
    let ledger = Ledger::open(folder)?;
    drop(ledger.view(name)?);
    ledger.leave_request(name, steering)?;
    drop(ledger);
    for _ in 0..OWNER_POLLS {
        match (!folder.is_owned()).then(|| Coordinator::open(folder, Audience::default())) {
            Some(Ok(mut coordinator)) => {
                coordinator.tick(Duration::ZERO)?;
                return Ok(coordinator.commit()?);
            }
            None | Some(Err(Error::Owned(_))) => sleep(OWNER_POLL).await,
            Some(Err(error)) => return Err(error.into()),
        }
        if !Ledger::open(folder)?.has_requests()? {
            return Ok(());
        }
    }
    bail!(
        "the process that owns {} does not answer; the request is stored, and takes effect when it does",
        folder.path().display()
    )
}
