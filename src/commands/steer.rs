//! `pause`, `resume` and `cancel`.

use anyhow::Result;
use coinperm_coordinator::internal::{Report, Steering};

use crate::flags::source::SourceFlags;
use crate::output::report_text::heading;
use crate::output::terminal::print_either;

#[derive(clap::Args)]
pub struct Args {
    /// The run
    name: String,
    #[command(flatten)]
    source: SourceFlags,
}

pub async fn run(args: Args, steering: Steering, json: bool) -> Result<()> {
    let source = args.source.open()?;
    source.steer(&args.name, steering).await?;
    let report = source.report(&args.name).await?;
    print_either(json, &report, || text(&report))
}

fn text(report: &Report) -> String {
    if report.is_open {
        format!("{}: resumed; a coordinator's workers, or its own `search` command, will carry on\n", report.name)
    } else if report.status.is_complete() {
        format!("{}, so this changes nothing\n", heading(report))
    } else {
        format!("{}\n", heading(report))
    }
}
