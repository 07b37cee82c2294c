//! Where a command reads and steers runs: a state folder, or a coordinator.

use std::time::Duration;

use anyhow::{Result, bail};
use coinperm_coordinator::{Audience, Coordinator, Error, Folder, Ledger};
use coinperm_core::Board;
use coinperm_proto::v1::{self, RangeReport, RunReport, Steering};
use tokio::time::sleep;

use crate::cluster::remote::Remote;

const OWNER_POLL: Duration = Duration::from_millis(50);
const OWNER_POLLS: u32 = 200;

pub enum Source {
    Folder(Folder),
    Remote(Box<Remote>),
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
                let reply = remote.connection().runs().list_runs(v1::ListRunsRequest {}).await;
                Ok(reply.map_err(|status| remote.failure(&status))?.into_inner().runs)
            }
        }
    }

    pub async fn boards(&self, name: &str, mut visit: impl FnMut(Board) -> Result<()>) -> Result<()> {
        let remote = match self {
            Self::Folder(folder) => return Ledger::open(folder)?.view(name)?.boards(u64::MAX, visit),
            Self::Remote(remote) => remote,
        };
        let reply = remote.connection().runs().list_boards(v1::ListBoardsRequest { name: name.to_owned() }).await;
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
        let reply = remote.connection().runs().list_ranges(v1::ListRangesRequest { name: name.to_owned() }).await;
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
                remote.connection().runs().steer(request).await.map(drop).map_err(|status| remote.failure(&status))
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
