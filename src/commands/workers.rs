//! `workers`: who is working for a coordinator, and who is shut out.

use anyhow::Result;
use coinperm_coordinator::internal::WorkerReport;
use coinperm_formats::words::{ago, table};

use crate::flags::source::SourceFlags;
use crate::output::report_text::worker_rate;
use crate::output::terminal::print_either;

const HEADINGS: [&str; 8] = ["worker", "state", "kernel", "threads", "ranges", "boards/s", "on run", "last contact"];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceFlags,
}

pub async fn run(args: Args, json: bool) -> Result<()> {
    let reports = args.source.open()?.workers().await?;
    print_either(json, &reports, || text(&reports))
}

fn text(reports: &[WorkerReport]) -> String {
    let mut rows = vec![HEADINGS.map(str::to_owned)];
    let mut notes = String::new();
    for report in reports {
        match report {
            WorkerReport::Live { worker, leases } => {
                if worker.is_outdated {
                    notes +=
                        &format!("{} is too old for the numbering of the work that is left; upgrade it\n", worker.id);
                }
                let speed = worker.speed.as_ref();
                rows.push([
                    worker.id.to_string(),
                    report.state().to_owned(),
                    worker.kernel.to_string(),
                    worker.threads.to_string(),
                    leases.to_string(),
                    speed.map(|speed| worker_rate(speed.rate)).unwrap_or_default(),
                    speed.map(|speed| speed.run.to_string()).unwrap_or_default(),
                    ago(worker.silent_seconds),
                ]);
            }
            WorkerReport::ShutOut { id, reason } => notes += &format!("{id} is shut out: {reason}\n"),
        }
    }
    let has_only_headings = rows.len() == 1;
    let live = if has_only_headings { "No worker is in contact.\n".to_owned() } else { table(&rows) };
    live + &notes
}
