//! `merge`: folds other state folders into this one.

use std::path::PathBuf;

use anyhow::Result;
use coinperm_coordinator::{Activity, Folder, Ledger, MergeOptions, merge};
use coinperm_worker::search_in_parallel;

use crate::flags::compute::Threads;
use crate::flags::source::StateFlag;
use crate::output::report_text;
use crate::output::terminal::print_either;

#[derive(clap::Args)]
pub struct Args {
    /// The folders to read; they are left as they are
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Merge only the run of this name
    #[arg(long, value_name = "NAME")]
    run: Option<String>,
    /// Take the sound ranges of a damaged folder, and leave the others as gaps
    #[arg(long)]
    salvage: bool,
    #[command(flatten)]
    state: StateFlag,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let (target, pool) = (args.state.folder(), args.threads.pool()?);
    let sources: Vec<_> = args.folders.iter().map(Folder::new).collect();
    let options = MergeOptions { run: args.run.as_deref(), salvage: args.salvage };
    let names = merge(&target, &sources, options, &|space, range, keep, kernel| {
        search_in_parallel(&pool, space, range, keep, kernel)
    })?;

    let ledger = Ledger::open(&target)?;
    let reports =
        names.iter().map(|name| ledger.view(name)?.report(&Activity::default())).collect::<Result<Vec<_>, _>>()?;
    match &reports[..] {
        [report] => report_text::print(report, json),
        _ => print_either(json, &reports, || reports.iter().map(report_text::text).collect::<Vec<_>>().join("\n")),
    }
}
