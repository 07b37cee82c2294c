//! A run's boards or ranges from a coordinator.
//!
//! While its output is blocked, as by `less`, this process answers no ping, and the coordinator soon drops it. That costs
//! neither side anything: the list goes on, over a new connection, from where it was.

use std::time::Duration;

use anyhow::Result;
use coinperm_coordinator::internal::{BoardListing, Listing, RangeListing, RangeReport, RangeState, Report};
use coinperm_core::Board;
use coinperm_proto::client::Connection;
use coinperm_proto::internal::{is_worth_repeating, runs_client, v1};
use tokio::time::sleep;
use tonic::{Status, Streaming};

use crate::cluster::remote::{Remote, read_message};

/// A list is given up after this many tries in a row have brought nothing. That is time for a coordinator to restart.
const MOST_TRIES: u32 = 15;
/// The first try comes at once, and each pause is this much longer than the one before.
const PAUSE_STEP: Duration = Duration::from_millis(100);

/// One message of a list.
pub struct Batch<Item> {
    report: Option<v1::RunReport>,
    extent: Option<v1::ListExtent>,
    items: Vec<Item>,
}

/// A listing, as it comes over the wire.
pub trait Fetched: Listing {
    type Message;

    /// Asks for the list with its report, or else for the rest of it.
    async fn request(
        connection: &Connection,
        name: String,
        resumption: Option<v1::ListResumption>,
    ) -> Result<Streaming<Self::Message>, Status>;

    fn unpack(message: Self::Message) -> Result<Batch<Self::Item>>;

    /// Moves `resumption` past an item. Gives false if that cannot be done, so that the item would come again.
    fn move_past(item: &Self::Item, resumption: &mut v1::ListResumption) -> bool;
}

impl Fetched for BoardListing {
    type Message = v1::BoardBatch;

    async fn request(
        connection: &Connection,
        name: String,
        resumption: Option<v1::ListResumption>,
    ) -> Result<Streaming<v1::BoardBatch>, Status> {
        let request = v1::ListBoardsRequest { name, with_report: resumption.is_none(), resumption };
        Ok(runs_client(connection).list_boards(request).await?.into_inner())
    }

    fn unpack(message: v1::BoardBatch) -> Result<Batch<Board>> {
        let items = message.boards.iter().map(|text| text.parse()).collect::<Result<_, _>>()?;
        Ok(Batch { report: message.report, extent: message.extent, items })
    }

    fn move_past(_: &Board, resumption: &mut v1::ListResumption) -> bool {
        resumption.boards_received += 1;
        true
    }
}

impl Fetched for RangeListing {
    type Message = v1::RangeBatch;

    async fn request(
        connection: &Connection,
        name: String,
        resumption: Option<v1::ListResumption>,
    ) -> Result<Streaming<v1::RangeBatch>, Status> {
        let request = v1::ListRangesRequest { name, with_report: resumption.is_none(), resumption };
        Ok(runs_client(connection).list_ranges(request).await?.into_inner())
    }

    fn unpack(message: v1::RangeBatch) -> Result<Batch<RangeReport>> {
        let items = message.ranges.into_iter().map(read_message).collect::<Result<_>>()?;
        Ok(Batch { report: message.report, extent: message.extent, items })
    }

    fn move_past(range: &RangeReport, resumption: &mut v1::ListResumption) -> bool {
        if matches!(range.state, RangeState::Leased(_)) {
            return false;
        }
        resumption.next_shard = range.shards.end().to_string();
        true
    }
}

pub struct RemoteList<'a, List: Fetched> {
    remote: &'a Remote,
    name: String,
    messages: Streaming<List::Message>,
    /// It has no extent if the coordinator is of the first release, which cannot resume a list.
    resumption: v1::ListResumption,
    tries_in_vain: u32,
}

impl<'a, List: Fetched> RemoteList<'a, List> {
    /// Also gives the run's report at the instant that the list shows.
    pub async fn begin(remote: &'a Remote, name: &str) -> Result<(Report, Self)> {
        let request = || List::request(remote.connection(), name.to_owned(), None);
        let mut messages = remote.answer(request().await)?;
        let first_batch = remote.answer(messages.message().await)?.map(List::unpack).transpose()?;

        let mut resumption = v1::ListResumption::default();
        let report = if let Some(Batch { report: Some(report), extent, .. }) = first_batch {
            resumption.extent = extent;
            read_message(report)?
        } else {
            // The first release sends no report. It must not be later than the list, or it could call that complete.
            let report = remote.report(name).await?;
            messages = remote.answer(request().await)?;
            report
        };
        Ok((report, Self { remote, name: name.to_owned(), messages, resumption, tries_in_vain: 0 }))
    }

    pub async fn for_each(mut self, mut visit: impl FnMut(List::Item) -> Result<()>) -> Result<()> {
        let mut held_back = Vec::new();
        loop {
            let message = match self.messages.message().await {
                Ok(Some(message)) => message,
                Ok(None) => return held_back.into_iter().try_for_each(visit),
                Err(status) => {
                    held_back.clear();
                    self.resume(status).await?;
                    continue;
                }
            };
            for item in List::unpack(message)?.items {
                if List::move_past(&item, &mut self.resumption) {
                    self.tries_in_vain = 0;
                    visit(item)?;
                } else {
                    held_back.push(item);
                }
            }
        }
    }

    async fn resume(&mut self, mut failure: Status) -> Result<()> {
        while self.resumption.extent.is_some() && is_worth_repeating(&failure) && self.tries_in_vain < MOST_TRIES {
            sleep(PAUSE_STEP * self.tries_in_vain).await;
            self.tries_in_vain += 1;
            match self.ask_for_the_rest().await {
                Ok(()) => return Ok(()),
                Err(status) => failure = status,
            }
        }
        Err(self.remote.failure(&failure))
    }

    async fn ask_for_the_rest(&mut self) -> Result<(), Status> {
        let resumption = Some(self.resumption.clone());
        self.messages = List::request(self.remote.connection(), self.name.clone(), resumption).await?;
        // A coordinator that has gone back to the first release would start again from the first item.
        let first_batch = self.messages.message().await?.and_then(|message| List::unpack(message).ok());
        if first_batch.is_none_or(|batch| batch.extent != self.resumption.extent) {
            return Err(Status::failed_precondition("it cannot go on with a list that was broken off"));
        }
        Ok(())
    }
}
