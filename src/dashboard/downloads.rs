//! A run's report, boards and histograms as files.

use std::io::{self, Write};

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use coinperm_coordinator::internal::{Handle, Ledger, Report, RunReader};
use coinperm_formats::picture::{ImageFormat, plot};
use coinperm_formats::write::{BoardWriter, Format, ListFormat, write_histograms, write_spectra};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use super::error_page::ErrorPage;
use crate::output::report_text::histograms;

const CHUNKS_AHEAD_OF_THE_BROWSER: usize = 2;

pub async fn download(
    State(coordinator): State<Handle>,
    Path((name, file)): Path<(String, String)>,
) -> Result<Response, ErrorPage> {
    let report = coordinator.report(name.clone()).await?;
    let (stem, extension) = file.split_once('.').unwrap_or_default();
    let format = Format::ALL.into_iter().find(|format| format.extension() == extension);
    let response = match (stem, format) {
        ("report", _) if extension == "json" => Some(report_file(&report)),
        ("histograms", Some(format)) => histogram_file(&report, format),
        ("spectra", Some(Format::List(format))) => spectra_file(&report, format),
        ("boards", Some(Format::List(format))) => Some(board_file(coordinator, name, format)),
        _ => None,
    };
    Ok(response.unwrap_or_else(|| StatusCode::NOT_FOUND.into_response()))
}

fn file(content_type: &'static str, body: impl Into<Body>) -> Response {
    ([(header::CONTENT_TYPE, content_type)], body.into()).into_response()
}

fn report_file(report: &Report) -> Response {
    file("application/json", serde_json::to_vec(report).expect("a report has nothing that JSON cannot hold"))
}

fn histogram_file(report: &Report, format: Format) -> Option<Response> {
    let histograms = histograms(report)?;
    match format {
        Format::List(format) => {
            let mut bytes = Vec::new();
            write_histograms(&mut bytes, &histograms, format).expect("writing to memory cannot fail");
            Some(file("text/plain", bytes))
        }
        Format::Plot(ImageFormat::Svg) => Some(file("image/svg+xml", plot::page(&histograms).svg())),
        Format::Plot(_) => None,
    }
}

fn spectra_file(report: &Report, format: ListFormat) -> Option<Response> {
    let spectra = report.spectra.as_ref()?;
    let mut bytes = Vec::new();
    write_spectra(&mut bytes, spectra, &histograms(report)?, format).expect("writing to memory cannot fail");
    Some(file("text/plain", bytes))
}

/// A run can keep millions of boards, so they are sent as they are read.
fn board_file(coordinator: Handle, name: String, format: ListFormat) -> Response {
    let (sender, receiver) = mpsc::channel(CHUNKS_AHEAD_OF_THE_BROWSER);
    let body = BodyWriter(sender.clone());
    tokio::spawn(async move {
        let outcome = coordinator.read(move |ledger, _| Ok(write_boards(ledger, &name, format, body))).await;
        let is_whole = matches!(outcome, Ok(Ok(())));
        if !is_whole {
            // An error breaks off the response, so that a part of the list cannot pass for all of it.
            let _ = sender.send(Err(io::ErrorKind::Other.into())).await;
        }
    });
    file("text/plain", Body::from_stream(ReceiverStream::new(receiver)))
}

fn write_boards(ledger: &Ledger, name: &str, format: ListFormat, body: BodyWriter) -> anyhow::Result<()> {
    let reader = RunReader::open(ledger, name)?;
    let mut writer = BoardWriter::new(body, format);
    reader.for_each_board::<anyhow::Error>(u64::MAX, |board| Ok(writer.write(&board)?))?;
    Ok(writer.finish()?)
}

/// Feeds a response, no faster than the browser reads it.
struct BodyWriter(mpsc::Sender<io::Result<Vec<u8>>>);

impl Write for BodyWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.blocking_send(Ok(bytes.to_vec())) {
            Ok(()) => Ok(bytes.len()),
            Err(_) => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
