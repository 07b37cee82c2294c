//! `sample`: independent random perfect boards.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use coinperm_core::{Attempts, Board, MAX_ESTIMATE_SIZE, NoRandomBoards, RandomBoards, Symbols};
use coinperm_formats::words::{grouped, significant};
use coinperm_formats::write::{BoardWriter, Format, ListFormat};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::flags::compute::{KernelFlag, Threads};
use crate::flags::{format, number};
use crate::output::failure::bad_input;
use crate::output::file::OutputFile;
use crate::output::logging;
use crate::output::terminal::{BARS, allow_closed_output};

/// A thread takes this many attempts at a time, and each thread this many batches between two writes.
const BATCH_ATTEMPTS: u64 = 50;
const BATCHES_PER_THREAD: u64 = 4;
/// However few boards are wanted, this many attempts are made to tell how near to uniform they are.
const FEWEST_MEASURED_ATTEMPTS: u64 = 2000;

#[derive(clap::Args)]
pub struct Args {
    /// The number of rows: an odd number up to 15
    #[arg(long, value_name = "N", value_parser = number::size)]
    size: usize,
    /// The arrows that a cell may hold: any of 0 to 7, which are ↓ → ↑ ← ↘ ↗ ↖ ↙
    #[arg(long, default_value = "0123")]
    symbols: Symbols,
    /// How many boards to pick; as with dice, one can come up twice
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = number::whole::<u64>)]
    count: u64,
    /// Picks the boards; the same seed gives the same ones, whatever the threads
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = number::whole::<u64>)]
    seed: u64,
    /// The form of the output [default: from the extension of --output, or text]
    #[arg(long, value_parser = format::list_parser())]
    format: Option<Format>,
    /// Write to this file, and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    kernel: KernelFlag,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let format = format::choose_list(args.format, args.output.as_deref(), json)?;
    let file = args.output.as_deref().map(OutputFile::create).transpose()?;
    let source = RandomBoards::new(args.size, args.symbols).map_err(|error| explain(args, error))?;
    let pool = args.threads.pool()?;
    let Some(mut file) = file else {
        return allow_closed_output(write(args, &source, &pool, format, io::stdout().lock()));
    };
    let writing = write(args, &source, &pool, format, &mut file);
    allow_closed_output(writing.and_then(|()| file.finish()))
}

fn explain(args: &Args, error: NoRandomBoards) -> anyhow::Error {
    let Args { size, symbols, .. } = args;
    match error {
        NoRandomBoards::Definition(_) => {
            bad_input(format!("size {size} is out of range; give an odd size from 1 to {MAX_ESTIMATE_SIZE}"))
        }
        NoRandomBoards::Theorem(theorem) => {
            anyhow!("there is no perfect {size}×{size} board on {symbols}, since {theorem}")
        }
        other => other.into(),
    }
}

fn write(args: &Args, source: &RandomBoards, pool: &ThreadPool, format: ListFormat, output: impl Write) -> Result<()> {
    let bar = progress_bar(args);
    let mut writer = BoardWriter::new(output, format);
    let fewest_attempts = if source.is_exactly_uniform() || args.count == 0 { 0 } else { FEWEST_MEASURED_ATTEMPTS };
    let mut progress = Progress { boards_wanted: args.count, fewest_attempts, ..Progress::default() };
    while !progress.is_done() {
        let batches = next_batches(args, source, pool, progress.attempts);
        for board in progress.take(batches) {
            writer.write(&board)?;
        }
        bar.set_position(args.count - progress.boards_wanted);
    }
    writer.finish()?;
    drop(bar);
    if fewest_attempts > 0 {
        logging::final_remark(&progress.nearness());
    }
    Ok(())
}

/// One round of work for every thread, in the order of the attempts.
fn next_batches(args: &Args, source: &RandomBoards, pool: &ThreadPool, first_attempt: u64) -> Vec<Attempts> {
    let batch_count = BATCHES_PER_THREAD * pool.current_num_threads() as u64;
    let batch_at = |index: u64| {
        let start = first_attempt + index * BATCH_ATTEMPTS;
        source.attempt(args.seed, start..start + BATCH_ATTEMPTS, args.kernel.chosen())
    };
    pool.install(|| (0..batch_count).into_par_iter().map(batch_at).collect())
}

fn progress_bar(args: &Args) -> ProgressBar {
    // Boards that scroll past show the progress themselves, and a bar would garble them.
    if args.output.is_none() && io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("[{bar:20}] {human_pos} of {human_len} boards, ETA {eta}");
    let style = style.expect("the template is valid").progress_chars("=> ");
    BARS.add(ProgressBar::new(args.count).with_style(style).with_finish(ProgressFinish::AndClear))
}

/// The attempts that have been used.
#[derive(Default)]
struct Progress {
    boards_wanted: u64,
    fewest_attempts: u64,
    attempts: u64,
    /// As in [`Attempts`].
    value: f64,
    excess: f64,
}

impl Progress {
    fn is_done(&self) -> bool {
        self.boards_wanted == 0 && self.attempts >= self.fewest_attempts
    }

    /// Gives the boards that are still wanted. It stops at the same batch whatever the number of threads.
    fn take(&mut self, batches: Vec<Attempts>) -> Vec<Board> {
        let mut boards = Vec::new();
        for mut batch in batches {
            if self.is_done() {
                break;
            }
            self.attempts += BATCH_ATTEMPTS;
            self.value += batch.value;
            self.excess += batch.excess;
            batch.boards.truncate(self.boards_wanted.try_into().unwrap_or(usize::MAX));
            self.boards_wanted -= batch.boards.len() as u64;
            boards.extend(batch.boards);
        }
        boards
    }

    fn nearness(&self) -> String {
        // One more cap's worth allows for a large sample that has not been seen yet.
        let bound = (self.excess + 1.0) / (self.value + 1.0);
        format!(
            "the draws are independent, and nearly uniform: the chance of any property is right to within about {}, \
             as estimated from {} samples",
            significant(bound, 2),
            grouped(self.attempts),
        )
    }
}
