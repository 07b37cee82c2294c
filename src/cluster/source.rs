//! Where a command reads and steers runs: a state folder, or a coordinator.

use std::time::Duration;

use anyhow::{Result, bail};
use coinperm_coordinator::internal::{
    Coordinator, Error, Folder, Ledger, RangeReport, Report, RunReader, ServingOptions, Steering, WorkerReport,
    all_reports, worker_reports,
};
use coinperm_core::Board;
use tokio::time::sleep;

use crate::cluster::deletion::delete_in_folder;
use crate::cluster::remote::Remote;

/// A folder's owner gets ten seconds to take a request.
const OWNER_POLL: Duration = Duration::from_millis(50);
const OWNER_POLLS: u32 = 200;

pub enum Source {
    Folder(Folder),
    Remote(Box<Remote>),
}

impl Source {
    pub async fn report(&self, name: &str) -> Result<Report> {
        match self {
            Self::Folder(folder) => {
                let ledger = Ledger::open(folder)?;
                let reader = RunReader::open(&ledger, name)?;
                Ok(reader.report(&folder.live_state())?)
            }
            Self::Remote(remote) => remote.report(name).await,
        }
    }

    pub async fn all_reports(&self) -> Result<Vec<Report>> {
        match self {
            Self::Folder(folder) => {
                let ledger = Ledger::open(folder)?;
                Ok(all_reports(&ledger, &folder.live_state())?)
            }
            Self::Remote(remote) => remote.all_reports().await,
        }
    }

    pub async fn for_each_board(&self, name: &str, visit: impl FnMut(Board) -> Result<()>) -> Result<()> {
        match self {
            Self::Folder(folder) => {
                let ledger = Ledger::open(folder)?;
                RunReader::open(&ledger, name)?.for_each_board(u64::MAX, visit)
            }
            Self::Remote(remote) => remote.for_each_board(name, visit).await,
        }
    }

    pub async fn for_each_range(&self, name: &str, visit: impl FnMut(RangeReport) -> Result<()>) -> Result<()> {
        match self {
            Self::Folder(folder) => {
                let ledger = Ledger::open(folder)?;
                RunReader::open(&ledger, name)?.for_each_range(&folder.live_state(), visit)
            }
            Self::Remote(remote) => remote.for_each_range(name, visit).await,
        }
    }

    /// Refuses a deletion that is sure to fail, before the user is asked about it.
    pub async fn check_deletion(&self, name: &str) -> Result<()> {
        match self {
            Self::Folder(folder) => Ok(Ledger::open(folder)?.check_has_run(name)?),
            Self::Remote(remote) => remote.check_has_run(name).await,
        }
    }

    pub async fn delete(&self, name: &str) -> Result<()> {
        match self {
            Self::Folder(folder) => delete_in_folder(folder, name).await,
            Self::Remote(remote) => remote.delete(name).await,
        }
    }

    pub async fn workers(&self) -> Result<Vec<WorkerReport>> {
        match self {
            Self::Folder(folder) => Ok(worker_reports(&Ledger::open(folder)?, &folder.live_state())?),
            Self::Remote(remote) => remote.workers().await,
        }
    }

    pub async fn steer(&self, name: &str, steering: Steering) -> Result<()> {
        match self {
            Self::Folder(folder) => steer_in_folder(folder, name, steering).await,
            Self::Remote(remote) => remote.steer(name, steering).await,
        }
    }
}

/// Only a folder's owner changes a run. This leaves it a request, and becomes the owner if there is none.
async fn steer_in_folder(folder: &Folder, name: &str, steering: Steering) -> Result<()> {
    leave_request(folder, name, steering)?;
    for _ in 0..OWNER_POLLS {
        if take_requests_if_unowned(folder)? {
            return Ok(());
        }
        sleep(OWNER_POLL).await;
        if !Ledger::open(folder)?.has_requests()? {
            return Ok(());
        }
    }
    let path = folder.path().display();
    bail!("the process that owns {path} does not answer; the request is stored, and takes effect when it does")
}

fn leave_request(folder: &Folder, name: &str, steering: Steering) -> Result<(), Error> {
    let ledger = Ledger::open(folder)?;
    // This refuses a run that the folder does not have.
    let run = RunReader::open(&ledger, name)?.name().clone();
    ledger.request_steering(&run, steering)
}

/// Gives whether the folder had no owner.
fn take_requests_if_unowned(folder: &Folder) -> Result<bool, Error> {
    if folder.is_owned() {
        return Ok(false);
    }
    let mut coordinator = match Coordinator::open(folder, ServingOptions::default()) {
        Err(Error::Owned(_)) => return Ok(false),
        opened => opened?,
    };
    coordinator.tick(Duration::ZERO)?;
    coordinator.commit()?;
    Ok(true)
}
