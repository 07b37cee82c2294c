//! A run's report, boards and histograms as files.

use std::io::{self, Write};

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use coinperm_formats::picture::{ImageFormat, plot};
use coinperm_formats::write::{BoardWriter, Format, ListFormat, write_histograms};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use super::context::Shared;
use super::error_page::Failure;
use crate::output::report_text::histograms;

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
    let format = Format::ALL.into_iter().find(|format| format.extension() == extension);
    let (kind, body) = match (stem, format, histograms(&report)) {
        ("report", ..) if extension == "json" => {
            ("application/json", Body::from(serde_json::to_vec(&report).unwrap_or_default()))
        }
        ("histograms", Some(Format::Plot(ImageFormat::Svg)), Some(histograms)) => {
            ("image/svg+xml", plot::page(&histograms).svg().into())
        }
        ("histograms", Some(Format::List(format)), Some(histograms)) => {
            let mut bytes = Vec::new();
            write_histograms(&mut bytes, &histograms, format).expect("writing to memory cannot fail");
            ("text/plain", bytes.into())
        }
        ("boards", Some(Format::List(format)), _) => {
            ("text/plain", stream_boards(dashboard.desk.clone(), name, format))
        }
        _ => return Ok(StatusCode::NOT_FOUND.into_response()),
    };
    Ok(([(header::CONTENT_TYPE, kind)], body).into_response())
}

fn stream_boards(desk: coinperm_coordinator::Desk, name: String, format: ListFormat) -> Body {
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
