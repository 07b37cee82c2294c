//! `export`: a run's kept boards, or its histograms.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use coinperm_proto::v1::RunReport;
use tracing::warn;

use crate::board_writer::{self, BoardWriter};
use crate::failure::bad_input;
use crate::histogram_writer;
use crate::output_file::{OutputFile, extension};
use crate::picture::{self, plot};
use crate::report_text::is_complete;
use crate::source::{Source, SourceFlags};
use crate::words::percent;

#[derive(clap::Args)]
pub struct Args {
    /// The run
    name: String,
    /// The form of the output [default: from the extension of --output, or text]
    #[arg(long)]
    format: Option<Format>,
    /// Write the histograms, and not the boards
    #[arg(long)]
    histograms: bool,
    /// Write to this file, and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    source: SourceFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// One board a line, like 013/320/003
    Text,
    /// One JSON object a line
    Jsonl,
    /// A table with a heading
    Csv,
    /// A Wolfram Language expression
    Wolfram,
    /// A plot of the histograms
    Svg,
    /// A plot of the histograms
    Png,
}

impl Format {
    fn of_file(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "wl" | "m" => Some(Self::Wolfram),
            "json" => Some(Self::Jsonl),
            other => Self::from_str(other, true).ok(),
        }
    }

    fn as_list(self) -> Option<board_writer::Format> {
        match self {
            Self::Text => Some(board_writer::Format::Text),
            Self::Jsonl => Some(board_writer::Format::Jsonl),
            Self::Csv => Some(board_writer::Format::Csv),
            Self::Wolfram => Some(board_writer::Format::Wolfram),
            Self::Svg | Self::Png => None,
        }
    }
}

pub async fn run(args: Args, json: bool) -> Result<()> {
    let usual = if json { Format::Jsonl } else { Format::Text };
    let format = args.format.or_else(|| Format::of_file(args.output.as_ref()?)).unwrap_or(usual);
    if json && format != Format::Jsonl && args.output.is_none() {
        return Err(bad_input("--json means --format jsonl; give only one of them"));
    }
    if !args.histograms && format.as_list().is_none() {
        return Err(bad_input("only --histograms can be plotted; `draw` makes a picture of a board"));
    }
    let source = args.source.open()?;
    let report = source.report(&args.name).await?;
    if args.histograms && report.histograms.is_none() {
        return Err(bad_input(format!("{} has no histograms; search with --mode spectrum", report.name)));
    }
    if !is_complete(&report) {
        warn!(
            "{} is not complete: this is from the {} covered so far",
            report.name,
            percent(&report.covered, &report.space)
        );
    }
    let Some(path) = &args.output else {
        return write(&source, &report, format, args.histograms, io::stdout().lock()).await;
    };
    let mut file = OutputFile::create(path)?;
    write(&source, &report, format, args.histograms, &mut file).await?;
    file.finish()
}

async fn write(
    source: &Source,
    report: &RunReport,
    format: Format,
    histograms: bool,
    mut output: impl Write,
) -> Result<()> {
    let bytes = match format.as_list() {
        Some(list) if histograms => histogram_writer::written(report, list).into_bytes(),
        Some(list) => {
            let mut writer = BoardWriter::new(output, list);
            source.boards(&report.name, |board| Ok(writer.write(&board)?)).await?;
            return Ok(writer.finish()?);
        }
        None if format == Format::Svg => plot::page(report).svg().into_bytes(),
        None => picture::raster::png(&plot::page(report))?,
    };
    output.write_all(&bytes)?;
    Ok(output.flush()?)
}
