//! `archive`: writes one run as one file.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use coinperm_coordinator::internal::{ArchiveContents, MOST_BYTES_BESIDE_BOARDS, begins_as_archive};
use coinperm_formats::words::counted;
use serde::Serialize;
use tempfile::spooled_tempfile;
use tracing::{info, warn};

use crate::flags::source::SourceFlags;
use crate::output::failure::bad_input;
use crate::output::file::OutputFile;
use crate::output::terminal::print_either;

/// A larger archive waits on the disk while it is checked.
const MOST_BYTES_IN_MEMORY: usize = 16 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// The run
    name: String,
    /// The file to write, such as census.coinperm
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    source: SourceFlags,
}

#[derive(Serialize)]
struct Outcome<'a> {
    name: &'a str,
    output: String,
    bytes: u64,
    complete: bool,
    ranges: u64,
    joined_ranges: u64,
}

pub async fn run(args: Args, json: bool) -> Result<()> {
    let Args { name, output: path, source } = &args;
    let source = source.open()?;
    let mut output = OutputFile::create_archive(path)?;

    // It is read back before it replaces any file, so that no backup turns out to be unreadable when it is needed.
    let mut archive = spooled_tempfile(MOST_BYTES_IN_MEMORY);
    source.write_archive(name, &mut archive).await?;
    archive.rewind()?;
    let contents = ArchiveContents::check(&mut archive, Path::new("the new archive"))?;
    refuse_to_replace_other_work(path, &contents)?;
    archive.rewind()?;
    let bytes = io::copy(&mut archive, &mut output).with_context(|| format!("cannot write {}", path.display()))?;
    output.finish()?;

    let outcome = Outcome {
        name,
        output: path.display().to_string(),
        bytes,
        complete: contents.is_complete(),
        ranges: contents.ranges,
        joined_ranges: contents.joined_ranges,
    };
    info!("{}", text(&outcome));
    if bytes > MOST_BYTES_BESIDE_BOARDS + contents.board_bytes {
        warn!(
            "that is more than 2 MB beside its boards, since results cannot be joined across a gap of unfinished \
             shards, and each has its own totals, with any table of spectra"
        );
    }
    print_either(json, &outcome, String::new)
}

fn refuse_to_replace_other_work(path: &Path, new: &ArchiveContents) -> Result<()> {
    if !begins_as_archive(path) {
        return Ok(());
    }
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    // One that cannot be read is no loss.
    if ArchiveContents::check(file, path).is_ok_and(|earlier| !new.may_follow(&earlier)) {
        let path = path.display();
        return Err(bad_input(format!(
            "{path} is an archive of another run or part; give another --output, or delete it"
        )));
    }
    Ok(())
}

fn text(outcome: &Outcome) -> String {
    let Outcome { name, output, .. } = outcome;
    let state = if outcome.complete { "complete" } else { "not complete" };
    let size = counted(outcome.bytes, "byte");
    let ranges = counted(outcome.ranges, "range");
    let mut words = format!("wrote {name}, which is {state}, to {output}: {size}, {ranges}");
    if outcome.joined_ranges > 0 {
        words += &format!(", {} of them joined from shorter ones", outcome.joined_ranges);
    }
    words
}
