//! `export`: a run's kept boards, or its histograms.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use coinperm_formats::histograms::Histograms;
use coinperm_formats::picture::plot;
use coinperm_formats::write::{BoardWriter, Format, ListFormat, write_histograms};
use tracing::warn;

use crate::cluster::source::Source;
use crate::flags::format;
use crate::flags::source::SourceFlags;
use crate::output::failure::bad_input;
use crate::output::file::{OutputFile, extension};
use crate::output::report_text::{covered_percent, histograms};
use crate::output::terminal::allow_closed_output;

#[derive(clap::Args)]
pub struct Args {
    /// The run
    name: String,
    /// The form of the output [default: from the extension of --output, or text]
    #[arg(long, value_parser = format::parser())]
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

/// What is written.
enum Content {
    Boards(ListFormat),
    Histograms(Box<Histograms>, Format),
}

pub async fn run(args: Args, json: bool) -> Result<()> {
    let format = choose_format(&args, json);
    if json && format != Format::List(ListFormat::Jsonl) && args.output.is_none() {
        return Err(bad_input("--json means --format jsonl; give only one of them"));
    }
    if !args.histograms && matches!(format, Format::Plot(_)) {
        return Err(bad_input("only --histograms can be plotted; `draw` makes a picture of a board"));
    }
    let source = args.source.open()?;
    let report = source.report(&args.name).await?;
    let content = match format {
        Format::List(list_format) if !args.histograms => Content::Boards(list_format),
        _ => {
            let Some(histograms) = histograms(&report) else {
                return Err(bad_input(format!("{} has no histograms; search with --mode spectrum", report.name)));
            };
            Content::Histograms(Box::new(histograms), format)
        }
    };
    if !report.status.is_complete() {
        warn!("{} is not complete: this is from the {} covered so far", report.name, covered_percent(&report));
    }
    let Some(path) = &args.output else {
        return allow_closed_output(write(&source, &args.name, content, io::stdout().lock()).await);
    };
    let mut file = OutputFile::create(path)?;
    write(&source, &args.name, content, &mut file).await?;
    file.finish()
}

fn choose_format(args: &Args, json: bool) -> Format {
    if let Some(format) = args.format {
        return format;
    }
    let extension = args.output.as_deref().map(extension).unwrap_or_default();
    // A .txt file can hold JSON lines too, so that extension does not overrule --json.
    if extension != "txt"
        && let Some(format) = Format::from_extension(&extension)
    {
        return format;
    }
    Format::List(if json { ListFormat::Jsonl } else { ListFormat::Text })
}

async fn write(source: &Source, name: &str, content: Content, mut output: impl Write) -> Result<()> {
    match content {
        Content::Boards(format) => {
            let mut writer = BoardWriter::new(output, format);
            source.for_each_board(name, |board| Ok(writer.write(&board)?)).await?;
            writer.finish()?;
        }
        Content::Histograms(histograms, Format::List(format)) => write_histograms(output, &histograms, format)?,
        Content::Histograms(histograms, Format::Plot(format)) => {
            output.write_all(&plot::page(&histograms).encode(format)?)?;
            output.flush()?;
        }
    }
    Ok(())
}
