//! `check`: the spectrum and class of each board given.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use coinperm_core::{Board, Class, Rule, Spectrum};
use rayon::prelude::*;

use crate::flags::boards::{read_argument, read_file};
use crate::output::failure::bad_input;
use crate::output::logging;

/// A walk marks n⁴ bits, which is 65 MB at this size.
const MAX_SIZE: usize = 151;
/// A batch is full at this many boards, or at this many states for each thread.
const BATCH_BOARDS: usize = 8192;
const BATCH_STATES_PER_THREAD: u64 = 1 << 23;
/// The walks in progress mark no more states than this between them, so more cores need no more memory.
const MAX_STATES_AT_ONCE: u64 = 1 << 29;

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

pub fn run(args: Args, json: bool) -> Result<()> {
    let output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut checker = Checker { rule: args.rule, json, output, batch: Vec::new(), batch_states: 0, written: 0 };
    let outcome = read_boards(&args, &mut checker);
    // The boards before a fault still get their answers.
    checker.flush()?;
    if outcome.is_ok() && checker.written == 0 {
        // An empty export is a valid list, so this is a remark and no failure.
        logging::final_remark("there are no boards to check");
    }
    outcome
}

fn read_boards(args: &Args, checker: &mut Checker<impl Write>) -> Result<()> {
    for argument in &args.boards {
        let mut found = false;
        read_argument(argument, MAX_SIZE, |board| {
            found = true;
            checker.push(board)
        })?;
        if !found {
            return Err(bad_input(format!("{argument:?} holds no board; write one like 013/320/003, or use --file")));
        }
    }
    args.file.iter().try_for_each(|path| read_file(path, MAX_SIZE, |board| checker.push(board)))
}

/// Checks boards a batch at a time, on all cores, and writes the answers in order.
struct Checker<Output> {
    rule: Rule,
    json: bool,
    output: Output,
    batch: Vec<Board>,
    batch_states: u64,
    written: u64,
}

impl<Output: Write> Checker<Output> {
    fn push(&mut self, board: Board) -> Result<()> {
        let states = (board.size() as u64).pow(4);
        if self.batch_states + states > MAX_STATES_AT_ONCE {
            self.flush()?;
        }
        self.batch.push(board);
        self.batch_states += states;
        let threads = rayon::current_num_threads();
        let is_work_for_all =
            self.batch.len() >= threads && self.batch_states >= BATCH_STATES_PER_THREAD * threads as u64;
        if self.batch.len() == BATCH_BOARDS || is_work_for_all {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        let rule = self.rule;
        let answers: Vec<_> = self.batch.par_drain(..).map(|board| Answer::new(&board, rule)).collect();
        self.batch_states = 0;
        for answer in answers {
            if self.json {
                answer.write_json(&mut self.output)?;
            } else {
                self.output.write_all(if self.written > 0 { b"\n" } else { b"" })?;
                answer.write_text(&mut self.output)?;
            }
            self.written += 1;
        }
        self.output.flush()
    }
}

/// Boards are spelled out here, where the work is parallel, and not while writing.
struct Answer {
    board: String,
    size: usize,
    rule: Rule,
    spectrum: Spectrum,
    canonical: String,
    orbit: u64,
}

impl Answer {
    fn new(board: &Board, rule: Rule) -> Self {
        let Class { canonical, orbit, .. } = board.class(rule);
        let (size, spectrum) = (board.size(), board.spectrum(rule));
        Self { board: board.to_string(), size, rule, spectrum, canonical: canonical.to_string(), orbit }
    }

    fn write_text(&self, output: &mut impl Write) -> io::Result<()> {
        let Self { board, size, rule, spectrum, canonical, orbit } = self;
        let verdict = if spectrum.is_perfect(*size) { "perfect" } else { "not perfect" };
        writeln!(output, "{board} is {verdict} under the {rule} rule")?;
        writeln!(output, "  cycles     {spectrum}\n  canonical  {canonical}\n  orbit      {orbit}")
    }

    /// Streams the cycles, since a large board can have millions. No field needs escaping.
    fn write_json(&self, output: &mut impl Write) -> io::Result<()> {
        let Self { board, size, rule, spectrum, canonical, orbit } = self;
        write!(output, r#"{{"board":"{board}","size":{size},"rule":"{rule}","cycles":"#)?;
        serde::Serializer::collect_seq(&mut serde_json::Serializer::new(&mut *output), spectrum.lengths())?;
        let perfect = spectrum.is_perfect(*size);
        writeln!(output, r#","perfect":{perfect},"canonical":"{canonical}","orbit":{orbit}}}"#)
    }
}
