//! `status`: reports, once or as they change.

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::Result;
use coinperm_coordinator::internal::{Detail, RangeListing, Report, RunList};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;
use tokio::time::sleep;
use tracing::warn;

use crate::cluster::source::Source;
use crate::flags::source::SourceFlags;
use crate::output::failure::bad_input;
use crate::output::range_list::{JsonRangeList, TextRangeList};
use crate::output::terminal::{BARS, allow_closed_output, print_either, print_update};
use crate::output::{report_text, run_list_text};

const REFRESH: Duration = Duration::from_secs(1);
/// Where nothing can be redrawn, one refresh in this many is printed.
const REFRESHES_PER_PRINT: u64 = 5;

#[derive(clap::Args)]
pub struct Args {
    /// The run [default: all of them]
    name: Option<String>,
    /// Keep reporting until the run ends, or every run has
    #[arg(long, conflicts_with = "shards")]
    watch: bool,
    /// List each range of shards that is finished or being searched, and by whom
    #[arg(long)]
    shards: bool,
    #[command(flatten)]
    source: SourceFlags,
}

/// The reports that were asked for.
#[derive(Serialize)]
#[serde(untagged)]
enum Reports {
    One(Box<Report>),
    All(RunList),
}

impl Reports {
    async fn fetch(source: &Source, name: Option<&str>, json: bool) -> Result<Self> {
        let detail = if json { Detail::Full } else { Detail::Brief };
        match name {
            Some(name) => Ok(Self::One(Box::new(source.report(name).await?))),
            None => Ok(Self::All(source.runs(detail).await?)),
        }
    }

    fn have_ended(&self) -> bool {
        match self {
            Self::One(report) => report_text::has_ended(report),
            Self::All(list) => !list.is_empty() && list.reports.iter().all(report_text::has_ended),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::One(report) => report_text::text(report),
            Self::All(list) => run_list_text::text(list),
        }
    }
}

pub async fn run(args: Args, json: bool) -> Result<()> {
    let source = args.source.open()?;
    let name = args.name.as_deref();
    if args.shards {
        return allow_closed_output(list_ranges(&source, name, json).await);
    }
    let reports = Reports::fetch(&source, name, json).await?;
    if args.watch {
        return allow_closed_output(watch(&args.source, source, name, reports, json).await);
    }
    print_either(json, &reports, || reports.text())
}

/// Shows the reports until their runs have ended.
async fn watch(
    flags: &SourceFlags,
    mut source: Source,
    name: Option<&str>,
    mut reports: Reports,
    json: bool,
) -> Result<()> {
    let can_redraw = !json && io::stdout().is_terminal() && !BARS.is_hidden();
    let target = if can_redraw { ProgressDrawTarget::stdout() } else { ProgressDrawTarget::hidden() };
    let screen = ProgressBar::with_draw_target(None, target).with_style(ProgressStyle::with_template("{msg}")?);

    let mut why_out_of_date: Option<String> = None;
    let mut refreshes: u64 = 0;
    while !reports.have_ended() {
        if can_redraw {
            let mut text = reports.text();
            if let Some(cause) = &why_out_of_date {
                text += &format!("This is out of date: {cause}");
            }
            screen.set_message(text);
        } else if refreshes.is_multiple_of(REFRESHES_PER_PRINT) && why_out_of_date.is_none() {
            print_update(json, &reports, || reports.text() + "\n")?;
        }
        sleep(REFRESH).await;
        refreshes += 1;

        match Reports::fetch(&source, name, json).await {
            Ok(fresh) => {
                reports = fresh;
                why_out_of_date = None;
            }
            // A coordinator may come back, but a folder will not.
            Err(error) if matches!(source, Source::Folder(_)) => return Err(error),
            Err(error) => {
                if why_out_of_date.is_none() && !can_redraw {
                    warn!("{error}");
                }
                why_out_of_date = Some(error.to_string());
                source = flags.open_again().unwrap_or(source);
            }
        }
    }
    screen.finish_and_clear();
    print_either(json, &reports, || reports.text())
}

async fn list_ranges(source: &Source, name: Option<&str>, json: bool) -> Result<()> {
    let name = match name {
        Some(name) => name.to_owned(),
        None => name_of_only_run(source).await?,
    };
    let (report, ranges) = source.list::<RangeListing>(&name).await?;
    if json {
        let list = JsonRangeList::begin(report)?;
        let listing = ranges.for_each(|range| Ok(list.add(range)?)).await;
        return list.finish(listing);
    }
    let mut list = TextRangeList::begin(&report)?;
    ranges.for_each(|range| Ok(list.add(&range)?)).await?;
    Ok(list.finish()?)
}

async fn name_of_only_run(source: &Source) -> Result<String> {
    let list = source.runs(Detail::Brief).await?;
    match (&list.reports[..], &list.faulty[..]) {
        ([report], []) => Ok(report.name.to_string()),
        ([], [faulty]) => Ok(faulty.name.clone()),
        _ => Err(bad_input("name the run whose shards are wanted; `status` lists the runs")),
    }
}
