//! Deleting a run from a state folder, which only the folder's owner may do.

use std::time::Duration;

use anyhow::{Result, bail};
use coinperm_coordinator::internal::{Coordinator, Error, Folder, Ledger, ServingOptions};
use tokio::time::sleep;

/// The owner gets a minute, since a run may have millions of results.
const OWNER_POLL: Duration = Duration::from_millis(50);
const OWNER_POLLS: u32 = 1200;

/// Becomes the owner if there is none, and otherwise leaves it a request.
pub async fn delete_in_folder(folder: &Folder, name: &str) -> Result<()> {
    if delete_if_unowned(folder, name)? {
        return Ok(());
    }
    let path = folder.path().display();
    Ledger::request_deletion(folder, name)?;
    for _ in 0..OWNER_POLLS {
        sleep(OWNER_POLL).await;
        // The owner removes the run and the request in one commit, so the request is looked for first.
        let ledger = Ledger::open(folder)?;
        let is_waiting = ledger.awaits_deletion(name)?;
        let is_there = ledger.run_names()?.iter().any(|other| other == name);
        drop(ledger);
        if !is_there || delete_if_unowned(folder, name)? {
            return Ok(());
        }
        if !is_waiting {
            bail!(
                "the process that owns {path} did not delete {name}: it is too old to delete runs, unless its log \
                 gives another cause; stop it, and delete the run then"
            );
        }
    }
    // A deletion must not come as a surprise, long after it seemed to fail.
    Ledger::withdraw_deletion(folder, name)?;
    bail!("the process that owns {path} does not answer; stop it, and delete {name} then")
}

/// Gives whether the folder had no owner.
fn delete_if_unowned(folder: &Folder, name: &str) -> Result<bool, Error> {
    if folder.is_owned() {
        return Ok(false);
    }
    let mut coordinator = match Coordinator::open(folder, ServingOptions::default()) {
        Err(Error::Owned(_)) => return Ok(false),
        opened => opened?,
    };
    coordinator.delete(name)?;
    Ok(true)
}
