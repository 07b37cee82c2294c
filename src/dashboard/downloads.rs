//! A run's report, boards and histograms as files.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard};

use axum::Extension;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use coinperm_coordinator::internal::{BoardListing, Error, Handle, ListLimit, Listing, Position, Report, RunReader};
use coinperm_formats::picture::{ImageFormat, Options, histogram};
use coinperm_formats::write::{BoardWriter, Format, ListFormat, write_histograms, write_spectra};

use super::error_page::ErrorPage;
use crate::output::report_text::histograms;

pub async fn download(
    State(coordinator): State<Handle>,
    Extension(limit): Extension<ListLimit>,
    Path((name, file)): Path<(String, String)>,
) -> Result<Response, ErrorPage> {
    let (stem, extension) = file.split_once('.').unwrap_or_default();
    let format = Format::ALL.into_iter().find(|format| format.extension() == extension);
    if let ("boards", Some(Format::List(format))) = (stem, format) {
        return Ok(board_file(&coordinator, &limit, name, format).await?);
    }
    let report = coordinator.report(name).await?;
    let response = match (stem, format) {
        ("report", _) if extension == "json" => Some(report_file(&report)),
        ("histograms", Some(format)) => histogram_file(&report, format),
        ("spectra", Some(Format::List(format))) => spectra_file(&report, format),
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
        Format::Plot(ImageFormat::Svg) => {
            let plot = histogram::page(&histograms, None, Options::default());
            Some(file("image/svg+xml", plot.svg()))
        }
        Format::Plot(_) => None,
    }
}

fn spectra_file(report: &Report, format: ListFormat) -> Option<Response> {
    let spectra = report.spectra.as_ref()?;
    let mut bytes = Vec::new();
    write_spectra(&mut bytes, spectra, &histograms(report)?, format).expect("writing to memory cannot fail");
    Some(file("text/plain", bytes))
}

/// A run can keep millions of boards, so a page is read only when the browser has taken the one before.
async fn board_file(
    coordinator: &Handle,
    limit: &ListLimit,
    name: String,
    format: ListFormat,
) -> Result<Response, Error> {
    let permit = limit.admit()?;
    let beginning = coordinator.read(move |ledger, live| {
        let reader = RunReader::open(ledger, &name)?;
        // A run that has no count to give has no list either.
        reader.figures(live)?;
        BoardListing::begin(&reader, live, Position::first(&reader))
    });
    let mut listing = beginning.await?;

    let text = SharedText::default();
    let mut writer = Some(BoardWriter::new(text.clone(), format));
    let chunks = coordinator.read_in_steps(move |ledger, _| {
        let _held_until_the_end = &permit;
        let Some(mut open_writer) = writer.take() else {
            return Ok(None);
        };
        // An error breaks off the response, so that a part of the list cannot pass for all of it.
        if let Some(page) = listing.next_page(ledger)? {
            page.iter().try_for_each(|board| open_writer.write(board)).expect("writing to memory cannot fail");
            writer = Some(open_writer);
        } else {
            open_writer.finish().expect("writing to memory cannot fail");
        }
        Ok(Some(text.take()))
    });
    Ok(file("text/plain", Body::from_stream(chunks)))
}

/// What a writer has written, and the browser has not been sent. Clones share it.
#[derive(Clone, Default)]
struct SharedText(Arc<Mutex<Vec<u8>>>);

impl SharedText {
    fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().expect("nothing panics while it holds this lock")
    }

    fn take(&self) -> Vec<u8> {
        std::mem::take(&mut self.bytes())
    }
}

impl Write for SharedText {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
