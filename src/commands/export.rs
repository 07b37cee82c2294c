//! `export`: a run's kept boards, its histograms, their witnesses, or its table of spectra.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use coinperm_coordinator::internal::{BoardListing, Report};
use coinperm_core::{Bin, Board, Spectrum};
use coinperm_formats::histograms::{self, Histograms};
use coinperm_formats::picture::histogram;
use coinperm_formats::write::{BoardWriter, Format, ListFormat, write_histograms, write_spectra, write_witnesses};
use tracing::warn;

use crate::cluster::open_list::OpenList;
use crate::cluster::source::Source;
use crate::flags::compute::Threads;
use crate::flags::figure::{FigureFlags, panel_parser};
use crate::flags::format;
use crate::flags::source::SourceFlags;
use crate::output::export_notes;
use crate::output::failure::bad_input;
use crate::output::file::OutputFile;
use crate::output::repeats::RepeatFilter;
use crate::output::report_text::{covered_percent, histograms};
use crate::output::spectrum_text::too_many_spectra;
use crate::output::terminal::allow_closed_output;
use crate::output::witness_progress::WitnessProgress;
use crate::witnesses;

#[derive(clap::Args)]
pub struct Args {
    /// The run's name, as `status` lists it
    name: String,
    /// The form of the output [default: from the extension of --output, or text]
    #[arg(long, value_parser = format::parser())]
    format: Option<Format>,
    /// Write the histograms, and not the boards; as .svg, .png or .pdf they are plotted
    #[arg(long)]
    histograms: bool,
    /// Write how many boards have each spectrum (list of cycle lengths), for a run that was searched with --spectra
    #[arg(long, conflicts_with = "histograms")]
    spectra: bool,
    /// Write a board for each length of the longest cycle, and for each number of cycles, that a spectrum run has met
    #[arg(long, conflicts_with_all = ["histograms", "spectra"])]
    witnesses: bool,
    /// Write to this file, and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Plot only this histogram
    #[arg(long, value_name = "HISTOGRAM", value_parser = panel_parser(histograms::NAMES))]
    panel: Option<String>,
    #[command(flatten)]
    figure: FigureFlags,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    source: SourceFlags,
}

/// What is written.
enum Content<'a> {
    Boards(Box<OpenList<'a, BoardListing>>, Option<RepeatFilter>, ListFormat),
    Histograms(Box<Histograms>, Format),
    Spectra(BTreeMap<Spectrum, u128>, Box<Histograms>, ListFormat),
    Witnesses(BTreeMap<Bin, Board>, Box<Histograms>, ListFormat),
}

pub async fn run(args: Args, json: bool) -> Result<()> {
    let format = format::choose(args.format, args.output.as_deref(), json, args.histograms)?;
    check_plot_flags(&args, format)?;
    let source = args.source.open()?;
    // Witnesses can take long, so a path that cannot be written is refused first.
    let file = args.output.as_deref().map(OutputFile::create).transpose()?;
    let (report, content) = fetch(&source, &args, format).await?;
    if !report.status.is_complete() && !report.draws_samples() {
        warn!("{} is not complete: this is from the {} covered so far", report.name, covered_percent(&report));
    }
    let Some(mut file) = file else {
        return allow_closed_output(write(content, &args, io::stdout().lock()).await);
    };
    let writing = write(content, &args, &mut file).await;
    // The path may be a pipe, such as /dev/stdout.
    allow_closed_output(writing.and_then(|()| file.finish()))
}

fn check_plot_flags(args: &Args, format: Format) -> Result<()> {
    let advice = "give --histograms, and an --output that ends in .svg, .png or .pdf";
    match format {
        Format::Plot(_) if args.histograms => Ok(()),
        Format::Plot(_) => Err(bad_input("only --histograms can be plotted; `draw` makes a picture of a board")),
        Format::List(_) if args.panel.is_some() => Err(bad_input(format!("--panel is for a plot; {advice}"))),
        Format::List(_) => args.figure.refuse(advice),
    }
}

/// The content, and the run's report at the same instant. Also logs what a reader of that content must know.
async fn fetch<'a>(source: &'a Source, args: &Args, format: Format) -> Result<(Report, Content<'a>)> {
    if let Format::List(list_format) = format
        && args.witnesses
    {
        return find_witnesses(source, args, list_format).await;
    }
    if let Format::List(list_format) = format
        && !args.histograms
        && !args.spectra
    {
        let (report, boards) = source.list(&args.name).await?;
        export_notes::on_boards(&report);
        let filter = report.draws_samples().then(RepeatFilter::default);
        return Ok((report, Content::Boards(Box::new(boards), filter, list_format)));
    }
    let report = source.report(&args.name).await?;
    let content = choose_table(args, format, &report)?;
    Ok((report, content))
}

async fn find_witnesses(source: &Source, args: &Args, format: ListFormat) -> Result<(Report, Content<'static>)> {
    let (report, plan) = source.witness_plan(&args.name).await?;
    let histograms = required_histograms(&report)?;
    let mut progress = WitnessProgress::new(&report, plan.bin_count());
    let witnesses = witnesses::find(&plan, &args.threads.pool()?, None, &mut |so_far| progress.show(so_far))?;
    Ok((report, Content::Witnesses(witnesses, histograms, format)))
}

fn required_histograms(report: &Report) -> Result<Box<Histograms>> {
    match histograms(report) {
        Some(histograms) => Ok(Box::new(histograms)),
        None => Err(bad_input(format!("{} has no histograms; search with --mode spectrum", report.name))),
    }
}

fn choose_table(args: &Args, format: Format, report: &Report) -> Result<Content<'static>> {
    let name = &report.name;
    match format {
        Format::List(list_format) if args.spectra => {
            if report.has_too_many_spectra {
                return Err(bad_input(format!("the spectra of {name} are {}", too_many_spectra(report))));
            }
            let (Some(spectra), Some(histograms)) = (&report.spectra, histograms(report)) else {
                return Err(bad_input(format!(
                    "{name} has no table of spectra; search with --mode spectrum --spectra"
                )));
            };
            export_notes::on_spectra(report, format);
            Ok(Content::Spectra(spectra.clone(), Box::new(histograms), list_format))
        }
        _ => {
            let histograms = required_histograms(report)?;
            export_notes::on_histograms(report, format);
            Ok(Content::Histograms(histograms, format))
        }
    }
}

async fn write(content: Content<'_>, args: &Args, mut output: impl Write) -> Result<()> {
    match content {
        Content::Boards(boards, mut filter, format) => {
            let mut writer = BoardWriter::new(output, format);
            let write_if_new = |board| {
                if filter.as_mut().is_none_or(|filter| filter.admits(&board)) {
                    writer.write(&board)?;
                }
                Ok(())
            };
            boards.for_each(write_if_new).await?;
            writer.finish()?;
            export_notes::on_repeats(filter.map_or(0, |filter| filter.repeats()));
        }
        Content::Histograms(histograms, Format::List(format)) => write_histograms(output, &histograms, format)?,
        Content::Spectra(spectra, histograms, format) => write_spectra(output, &spectra, &histograms, format)?,
        Content::Witnesses(witnesses, histograms, format) => write_witnesses(output, &witnesses, &histograms, format)?,
        Content::Histograms(histograms, Format::Plot(format)) => {
            let plot = histogram::page(&histograms, args.panel.as_deref(), args.figure.options());
            output.write_all(&plot.encode(format)?)?;
            output.flush()?;
        }
    }
    Ok(())
}
