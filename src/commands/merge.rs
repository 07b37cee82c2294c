//! `merge`: folds other state folders into this one.

use std::path::PathBuf;

use anyhow::Result;
use coinperm_coordinator::internal::{Folder, Ledger, LiveState, MergeOptions, Recompute, RunReader, merge_folders};
use coinperm_worker::internal::search_on_pool;

use crate::flags::compute::Threads;
use crate::flags::source::StateFlag;
use crate::output::report_text;
use crate::output::terminal::print_either;
use crate::release;

#[derive(clap::Args)]
pub struct Args {
    /// The folders or archives to read; they are left as they are
    #[arg(value_name = "DIR|FILE", required = true)]
    folders: Vec<PathBuf>,
    /// Merge only the run of this name
    #[arg(long, value_name = "NAME")]
    run: Option<String>,
    /// Take what is sound from a damaged folder, and leave the rest to be searched again
    #[arg(long)]
    salvage: bool,
    #[command(flatten)]
    state: StateFlag,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let target = args.state.folder();
    let sources: Vec<Folder> = args.folders.iter().map(Folder::new).collect();
    let options = MergeOptions { run: args.run.as_deref(), salvage: args.salvage };
    let pool = args.threads.pool()?;
    let recompute: Recompute = &|space, shards, keep, kernel| search_on_pool(&pool, space, shards, keep, kernel);
    let names = merge_folders(&target, &sources, options, &release::this_build(), recompute)?;

    let ledger = Ledger::open(&target)?;
    let mut reports = Vec::new();
    for name in names {
        let reader = RunReader::open(&ledger, name.as_str())?;
        reports.push(reader.report(&LiveState::default())?);
    }
    if let [only] = &reports[..] {
        return report_text::print(only, json);
    }
    let texts: Vec<String> = reports.iter().map(report_text::text).collect();
    print_either(json, &reports, || texts.join("\n"))
}
