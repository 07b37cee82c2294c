//! `check`: the spectrum and class of each board given.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use coinperm_core::{Board, Rule, Spectrum};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Serialize, Serializer};

use crate::flags::boards::{read_argument, read_file};
use crate::output::failure::bad_input;
use crate::output::logging;
use crate::output::terminal::allow_closed_output;

/// A walk marks n⁴ bits, which is 65 MB at this size.
const MAX_SIZE: usize = 151;
/// A batch is full at this many boards, or at this many states for each thread.
const BATCH_BOARDS: usize = 8192;
const BATCH_STATES_PER_THREAD: u64 = 1 << 23;
/// The walks in progress mark no more states than this between them, so more cores need no more memory.
const MAX_STATES_AT_ONCE: u64 = 1 << 29;
const OUTPUT_BUFFER_BYTES: usize = 1 << 16;

#[derive(clap::Args)]
pub struct Args {
    /// Boards: 013/320/003, Wolfram or JSON lists, arrows, or names such as Cycle625
    #[arg(value_name = "BOARD", required_unless_present = "file")]
    boards: Vec<String>,
    /// Read boards from this file; - is standard input
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// How the coins move: sequential or simultaneous
    #[arg(long, default_value_t)]
    rule: Rule,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let output = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout().lock());
    let mut checker = Checker::new(args.rule, json, output, start_pool()?);
    let reading = push_all_boards(args, &mut checker);
    // The boards before a fault still get their answers.
    let answering = checker.check_batch();
    allow_closed_output(reading)?;
    allow_closed_output(answering.map_err(Into::into))?;
    if !checker.has_answered() {
        // An empty export is a valid list, so this is a remark and no failure.
        logging::final_remark("there are no boards to check");
    }
    Ok(())
}

/// A thread for each core. Where the system refuses so many, this thread does all the work.
fn start_pool() -> Result<ThreadPool> {
    if let Ok(pool) = ThreadPoolBuilder::new().build() {
        return Ok(pool);
    }
    Ok(ThreadPoolBuilder::new().num_threads(1).use_current_thread().build()?)
}

fn push_all_boards(args: &Args, checker: &mut Checker<impl Write>) -> Result<()> {
    for argument in &args.boards {
        let mut holds_board = false;
        read_argument(argument, MAX_SIZE, |board| {
            holds_board = true;
            checker.push(board)
        })?;
        if !holds_board {
            return Err(bad_input(format!("{argument:?} holds no board; write one like 013/320/003, or use --file")));
        }
    }
    if let Some(path) = &args.file {
        read_file(path, MAX_SIZE, |board| checker.push(board))?;
    }
    Ok(())
}

/// Checks boards a batch at a time, on all cores, and writes the answers in order.
struct Checker<Output> {
    rule: Rule,
    json: bool,
    output: Output,
    pool: ThreadPool,
    batch: Vec<Board>,
    batch_states: u64,
    has_answered: bool,
}

impl<Output: Write> Checker<Output> {
    fn new(rule: Rule, json: bool, output: Output, pool: ThreadPool) -> Self {
        Self { rule, json, output, pool, batch: Vec::new(), batch_states: 0, has_answered: false }
    }

    fn has_answered(&self) -> bool {
        self.has_answered
    }

    fn push(&mut self, board: Board) -> Result<()> {
        let states = (board.size() as u64).pow(4);
        if self.batch_states + states > MAX_STATES_AT_ONCE {
            self.check_batch()?;
        }
        self.batch.push(board);
        self.batch_states += states;
        if self.batch.len() == BATCH_BOARDS || self.has_work_for_all_threads() {
            self.check_batch()?;
        }
        Ok(())
    }

    fn has_work_for_all_threads(&self) -> bool {
        let threads = self.pool.current_num_threads();
        self.batch.len() >= threads && self.batch_states >= BATCH_STATES_PER_THREAD * threads as u64
    }

    fn check_batch(&mut self) -> io::Result<()> {
        let rule = self.rule;
        let batch = &mut self.batch;
        let answers: Vec<Answer> =
            self.pool.install(|| batch.par_drain(..).map(|board| answer(&board, rule)).collect());
        self.batch_states = 0;
        for answer in answers {
            let writing = if self.json { self.write_json(&answer) } else { self.write_text(&answer) };
            self.has_answered = true;
            writing?;
        }
        self.output.flush()
    }

    fn write_json(&mut self, answer: &Answer) -> io::Result<()> {
        serde_json::to_writer(&mut self.output, answer)?;
        writeln!(self.output)
    }

    fn write_text(&mut self, answer: &Answer) -> io::Result<()> {
        let Answer { board, rule, cycles, canonical, orbit, .. } = answer;
        let verdict = if answer.perfect { "perfect" } else { "not perfect" };
        if self.has_answered {
            writeln!(self.output)?;
        }
        writeln!(self.output, "{board} is {verdict} under the {rule} rule")?;
        writeln!(self.output, "  cycles     {cycles}")?;
        writeln!(self.output, "  canonical  {canonical}")?;
        writeln!(self.output, "  orbit      {orbit}")
    }
}

/// What is said of one board. Boards become text when this is made, since that is done in parallel and writing is not.
#[derive(Serialize)]
struct Answer {
    board: String,
    size: usize,
    #[serde(serialize_with = "serialize_name")]
    rule: Rule,
    #[serde(serialize_with = "serialize_lengths")]
    cycles: Spectrum,
    perfect: bool,
    canonical: String,
    orbit: u64,
}

fn answer(board: &Board, rule: Rule) -> Answer {
    let class = board.class(rule);
    let spectrum = board.spectrum(rule);
    Answer {
        board: board.to_string(),
        size: board.size(),
        rule,
        perfect: spectrum.is_perfect(board.size()),
        cycles: spectrum,
        canonical: class.canonical.to_string(),
        orbit: class.orbit,
    }
}

fn serialize_name<Output: Serializer>(rule: &Rule, serializer: Output) -> Result<Output::Ok, Output::Error> {
    serializer.collect_str(rule)
}

/// Streams the length of every cycle, since a large board can have millions.
fn serialize_lengths<Output: Serializer>(spectrum: &Spectrum, serializer: Output) -> Result<Output::Ok, Output::Error> {
    serializer.collect_seq(spectrum.lengths())
}
