//! A run's boards or ranges, from a state folder or a coordinator, with the report of the same instant.

use anyhow::Result;
use coinperm_coordinator::internal::{Folder, Ledger, Position, Report, RunReader};

use crate::cluster::remote_list::{Fetched, RemoteList};

/// It holds nothing of a folder between pages, so its reader may take any time over it.
pub enum OpenList<'a, List: Fetched> {
    Folder(&'a Folder, List),
    /// Opening an archive reads all of it, so that is done once.
    Archive(Box<Ledger>, List),
    Remote(Box<RemoteList<'a, List>>),
}

impl<'a, List: Fetched> OpenList<'a, List> {
    pub fn in_folder(folder: &'a Folder, name: &str) -> Result<(Report, Self)> {
        let ledger = Ledger::open(folder)?;
        let live = folder.live_state();
        let reader = RunReader::open(&ledger, name)?;
        let report = reader.report(&live)?;
        let listing = List::begin(&reader, &live, Position::first(&reader))?;
        drop(reader);
        if folder.path().is_file() {
            return Ok((report, Self::Archive(Box::new(ledger), listing)));
        }
        Ok((report, Self::Folder(folder, listing)))
    }

    pub async fn for_each(self, mut visit: impl FnMut(List::Item) -> Result<()>) -> Result<()> {
        match self {
            Self::Folder(folder, mut listing) => {
                while let Some(page) = next_page(folder, &mut listing)? {
                    page.into_iter().try_for_each(&mut visit)?;
                }
                Ok(())
            }
            Self::Archive(ledger, mut listing) => {
                while let Some(page) = listing.next_page(&ledger)? {
                    page.into_iter().try_for_each(&mut visit)?;
                }
                Ok(())
            }
            Self::Remote(list) => list.for_each(visit).await,
        }
    }
}

/// Even an idle connection would keep an owner that starts meanwhile from emptying its log, so each page has its own.
fn next_page<List: Fetched>(folder: &Folder, listing: &mut List) -> Result<Option<Vec<List::Item>>> {
    let ledger = Ledger::open(folder)?;
    Ok(listing.next_page(&ledger)?)
}
