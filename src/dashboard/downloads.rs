//! A run's report, boards and histograms as files.

use std::io::{self, Write};

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use super::{Failure, Shared};
use crate::board_writer::{BoardWriter, Format};
use crate::histogram_writer;
use crate::picture::plot;

/// Each list's extension, label and form.
pub const LISTS: [(&str, &str, Format); 4] = [
    ("txt", "text", Format::Text),
    ("csv", "CSV", Format::Csv),
    ("jsonl", "JSON lines", Format::Jsonl),
    ("wl", "Wolfram", Format::Wolfram),
];

/// Feeds a response, no faster than the browser reads it.
struct Pipe(mpsc::Sender<io::Result<Vec<u8>>>);

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.blocking_send(Ok(bytes.to_vec())).map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub async fn download(
    State(dashboard): Shared,
    Path((name, file)): Path<(String, String)>,
) -> Result<Response, Failure> {
    let asked = name.clone();
    let report =
        dashboard.desk.read(move |ledger, activity| ledger.view(&asked)?.report(activity)).await.map_err(Failure)?;
    let (stem, extension) = file.split_once('.').unwrap_or_default();
    let list = LISTS.into_iter().find(|list| list.0 == extension).map(|list| list.2);
    let (kind, body) = match (stem, extension, list) {
        ("report", "json", _) => ("application/json", Body::from(serde_json::to_vec(&report).unwrap_or_default())),
        ("histograms", "svg", _) if report.histograms.is_some() => ("image/svg+xml", plot::page(&report).svg().into()),
        ("histograms", _, Some(format)) if report.histograms.is_some() => {
            ("text/plain", histogram_writer::written(&report, format).into())
        }
        ("boards", _, Some(format)) => ("text/plain", stream_boards(dashboard.desk.clone(), name, format)),
        _ => return Ok(StatusCode::NOT_FOUND.into_response()),
    };
    Ok(([(header::CONTENT_TYPE, kind)], body).into_response())
}

fn stream_boards(desk: coinperm_coordinator::Desk, name: String, format: Format) -> Body {
    let (sender, receiver) = mpsc::channel(2);
    let pipe = Pipe(sender.clone());
    let write = move |ledger: &coinperm_coordinator::Ledger| -> anyhow::Result<()> {
        let mut writer = BoardWriter::new(pipe, format);
        ledger.view(&name)?.boards(u64::MAX, |board| anyhow::Ok(writer.write(&board)?))?;
        Ok(writer.finish()?)
    };
    tokio::spawn(async move {
        // An error breaks off the response, so that a part of the list cannot pass for all of it.
        if !matches!(desk.read(|ledger, _| Ok(write(ledger))).await, Ok(Ok(()))) {
            let _ = sender.send(Err(io::ErrorKind::Other.into())).await;
        }
    });
    Body::from_stream(ReceiverStream::new(receiver))
}
