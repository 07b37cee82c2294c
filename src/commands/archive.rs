//! `archive`: writes one run as one file.

use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use coinperm_coordinator::internal::{ArchiveContents, MOST_BYTES_BESIDE_BOARDS};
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
    refuse_to_replace_a_ledger(path)?;
    let mut output = OutputFile::create(path)?;

    // It is read back before it replaces any file, so that no backup turns out to be unreadable when it is needed.
    let mut archive = spooled_tempfile(MOST_BYTES_IN_MEMORY);
    source.write_archive(name, &mut archive).await?;
    archive.rewind()?;
    let contents = ArchiveContents::check(&mut archive, Path::new("the new archive"))?;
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
        warn!("that is more than 2 MB beside its boards, since each stretch between two gaps needs totals of its own");
    }
    print_either(json, &outcome, String::new)
}

fn refuse_to_replace_a_ledger(path: &Path) -> Result<()> {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    if file_name.starts_with("ledger.sqlite") {
        return Err(bad_input(format!("{file_name} is the name of a state folder's own file; give another --output")));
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
