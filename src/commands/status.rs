//! `status`: reports, once or as they change.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Duration;

use anyhow::Result;
use coinperm_formats::words::grouped;
use coinperm_proto::v1::{RangeReport, RunReport};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use tokio::time::sleep;
use tracing::warn;

use crate::cluster::source::Source;
use crate::flags::source::SourceFlags;
use crate::output::failure::bad_input;
use crate::output::report_text::{has_ended, overview, text};
use crate::output::terminal::{BARS, print_either};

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
    /// List the run's finished and leased ranges, and who has them
    #[arg(long)]
    shards: bool,
    #[command(flatten)]
    source: SourceFlags,
}

#[derive(serde::Serialize)]
#[serde(untagged)]
enum Status {
    One(Box<RunReport>),
    All(Vec<RunReport>),
}

impl Status {
    async fn fetch(source: &Source, name: Option<&str>) -> Result<Self> {
        Ok(match name {
            Some(name) => Self::One(Box::new(source.report(name).await?)),
            None => Self::All(source.reports().await?),
        })
    }

    fn has_ended(&self) -> bool {
        match self {
            Self::One(report) => has_ended(report),
            Self::All(reports) => !reports.is_empty() && reports.iter().all(has_ended),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::One(report) => text(report),
            Self::All(reports) => overview(reports),
        }
    }
}

pub async fn run(args: Args, json: bool) -> Result<()> {
    let (source, name) = (args.source.open()?, args.name.as_deref());
    let mut status = Status::fetch(&source, name).await?;
    if args.shards {
        return match &status {
            Status::One(report) => list_ranges(&source, report, json).await,
            Status::All(reports) if reports.len() == 1 => list_ranges(&source, &reports[0], json).await,
            Status::All(_) => Err(bad_input("name the run whose shards are wanted; `status` lists the runs")),
        };
    }
    if args.watch {
        status = watch(&source, name, status, json).await?;
    }
    print_either(json, &status, || status.text())
}

async fn watch(source: &Source, name: Option<&str>, mut status: Status, json: bool) -> Result<Status> {
    let is_redrawn = !json && io::stdout().is_terminal() && !BARS.is_hidden();
    let target = if is_redrawn { ProgressDrawTarget::stdout() } else { ProgressDrawTarget::hidden() };
    let screen = ProgressBar::with_draw_target(None, target).with_style(ProgressStyle::with_template("{msg}")?);
    let mut loss = None;
    for refresh in 0.. {
        if status.has_ended() {
            break;
        }
        if is_redrawn {
            screen.set_message(
                status.text() + &loss.as_ref().map(|cause| format!("This is out of date: {cause}")).unwrap_or_default(),
            );
        } else if refresh % REFRESHES_PER_PRINT == 0 && loss.is_none() {
            print_either(json, &status, || status.text() + "\n")?;
        }
        sleep(REFRESH).await;
        match Status::fetch(source, name).await {
            Ok(fresh) => (status, loss) = (fresh, None),
            Err(error) if matches!(source, Source::Folder(_)) => return Err(error),
            Err(error) if loss.replace(error.to_string()).is_none() && !is_redrawn => warn!("{error}"),
            Err(_) => {}
        }
    }
    screen.finish_and_clear();
    Ok(status)
}

/// Streams the ranges, since a long run has millions. In JSON they are one more field of the report.
async fn list_ranges(source: &Source, report: &RunReport, json: bool) -> Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    let width = 2 * report.shards.len().clamp(3, 12) + 2;
    let row = |[shards, state, kernel, perfect, worker]: [&str; 5]| {
        format!("{shards:width$}  {state:13}  {kernel:6}  {perfect:>15}  {worker}")
    };
    if json {
        write!(output, "{},\"ranges\":[", serde_json::to_string(report)?.strip_suffix('}').unwrap_or_default())?;
    } else {
        writeln!(output, "{}", row(["shards", "state", "kernel", "perfect", "worker"]))?;
    }
    let mut separator = "";
    let write = |range: RangeReport| {
        if json {
            write!(output, "{}{}", std::mem::replace(&mut separator, ","), serde_json::to_string(&range)?)?;
        } else {
            let (shards, perfect) =
                (format!("{}..{}", range.start, range.end), range.perfect.map(grouped).unwrap_or_default());
            writeln!(output, "{}", row([&shards, &range.state, &range.kernel, &perfect, &range.worker]))?;
        }
        Ok(())
    };
    source.ranges(&report.name, write).await?;
    match report.gaps.join(", ") {
        _ if json => writeln!(output, "]}}")?,
        gaps if report.gap_count > report.gaps.len() as u64 => writeln!(output, "not done: {gaps}, and more")?,
        gaps if report.gap_count > 0 => writeln!(output, "not done: {gaps}")?,
        _ => {}
    }
    Ok(output.flush()?)
}
