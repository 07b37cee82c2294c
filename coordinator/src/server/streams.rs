//! The gRPC calls that answer with a stream. Each reads only as fast as its client does.

use std::pin::Pin;

use coinperm_core::Board;
use coinperm_proto::internal::v1;
use futures_util::stream::{self, Stream, StreamExt};
use tonic::Status;

use super::handle::Handle;
use crate::error::Error;
use crate::report::{BoardListing, Detail, ListedRun, Listing, Position, RangeListing, RangeReport, Report, RunReader};

const ITEMS_PER_BATCH: usize = 1000;

pub type MessageStream<Message> = Pin<Box<dyn Stream<Item = Result<Message, Status>> + Send>>;

pub async fn runs(handle: &Handle, detail: Detail) -> Result<MessageStream<v1::RunReport>, Error> {
    let mut names = handle.read(|ledger, _| ListedRun::names(ledger)).await?.into_iter();
    let reports = handle.read_in_steps(move |ledger, live| {
        for name in names.by_ref() {
            if let Some(run) = ListedRun::read(ledger, &name, live, detail)? {
                return Ok(Some(v1::RunReport::from(&run)));
            }
        }
        Ok(None)
    });
    Ok(Box::pin(reports.map(|report| report.map_err(Status::from))))
}

/// What a request for boards and one for ranges both say.
pub struct ListRequest {
    pub name: String,
    pub with_report: bool,
    pub resumption: Option<v1::ListResumption>,
}

/// A listing, as it goes over the wire.
pub trait Batched: Listing {
    type Batch: Send + 'static;

    fn first_batch(report: Option<Report>, extent: v1::ListExtent) -> Self::Batch;
    fn batch(items: &[Self::Item]) -> Self::Batch;
}

impl Batched for BoardListing {
    type Batch = v1::BoardBatch;

    fn first_batch(report: Option<Report>, extent: v1::ListExtent) -> v1::BoardBatch {
        let report = report.map(|report| v1::RunReport::from(&Report { spectra: None, ..report }));
        v1::BoardBatch { boards: Vec::new(), report, extent: Some(extent) }
    }

    fn batch(boards: &[Board]) -> v1::BoardBatch {
        v1::BoardBatch { boards: boards.iter().map(Board::to_string).collect(), ..Default::default() }
    }
}

impl Batched for RangeListing {
    type Batch = v1::RangeBatch;

    fn first_batch(report: Option<Report>, extent: v1::ListExtent) -> v1::RangeBatch {
        v1::RangeBatch { ranges: Vec::new(), report: report.as_ref().map(Into::into), extent: Some(extent) }
    }

    fn batch(ranges: &[RangeReport]) -> v1::RangeBatch {
        v1::RangeBatch { ranges: ranges.iter().map(Into::into).collect(), ..Default::default() }
    }
}

pub async fn list<List: Batched>(handle: &Handle, request: ListRequest) -> Result<MessageStream<List::Batch>, Error> {
    let permit = handle.list_limit().admit()?;
    let beginning = handle.read(move |ledger, live| {
        let reader = RunReader::open(ledger, &request.name)?;
        let position = match &request.resumption {
            Some(resumption) => Position::try_from(resumption)?,
            None => Position::first(&reader),
        };
        let report = if request.with_report { Some(reader.report(live)?) } else { None };
        let has_first_batch = request.with_report || request.resumption.is_some();
        let first_batch = has_first_batch.then(|| List::first_batch(report, (&position.extent).into()));
        Ok((first_batch, List::begin(&reader, live, position)?))
    });
    let (first_batch, mut listing) = beginning.await?;

    let pages = handle.read_in_steps(move |ledger, _| {
        let _held_until_the_end = &permit;
        let page = listing.next_page(ledger)?;
        Ok(page.map(|items| items.chunks(ITEMS_PER_BATCH).map(List::batch).collect()))
    });
    let batches = pages.flat_map(|page: Result<Vec<List::Batch>, Error>| {
        let messages = match page {
            Ok(batches) => batches.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(Status::from(error))],
        };
        stream::iter(messages)
    });
    Ok(Box::pin(stream::iter(first_batch.map(Ok)).chain(batches)))
}
