//! `check`: the spectrum and class of each board given.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use coinperm_core::{Board, Rule};
use coinperm_formats::write::{CheckedBoard, Format, ListFormat};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::flags::boards::{read_argument, read_file};
use crate::flags::format;
use crate::output::batches::{Batches, Question};
use crate::output::failure::bad_input;
use crate::output::logging;

/// A walk marks n⁴ bits, which is 65 MB at this size.
const MAX_SIZE: usize = 151;

#[derive(clap::Args)]
#[command(
    after_help = "The cycles are given by length, and 2^8 means eight of length 2. The orbit is how many boards \
                        the symmetries make of this one, and the canonical form is the least of those."
)]
pub struct Args {
    /// Boards: 013/320/003, Wolfram or JSON lists, arrows, or names such as Cycle625
    #[arg(value_name = "BOARD", required_unless_present = "file")]
    boards: Vec<String>,
    /// Read boards from this file; - is standard input
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// How the coins move: sequential (they take turns) or simultaneous
    #[arg(long, default_value_t)]
    rule: Rule,
    /// The form of the output [default: text]
    #[arg(long, value_parser = format::list_parser())]
    format: Option<Format>,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let format = format::choose_list(args.format, None, json)?;
    let mut batches = Batches::new(Check { rule: args.rule, format }, start_pool()?);
    let reading = push_all_boards(args, &mut batches);
    let had_boards = batches.finish(reading)?;
    if !had_boards {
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

fn push_all_boards(args: &Args, batches: &mut Batches<Check>) -> Result<()> {
    for argument in &args.boards {
        let mut holds_board = false;
        read_argument(argument, MAX_SIZE, |board| {
            holds_board = true;
            batches.push(board)
        })?;
        if !holds_board {
            return Err(bad_input(format!("{argument:?} holds no board; write one like 013/320/003, or use --file")));
        }
    }
    if let Some(path) = &args.file {
        read_file(path, MAX_SIZE, |board| batches.push(board))?;
    }
    Ok(())
}

struct Check {
    rule: Rule,
    format: ListFormat,
}

impl Question for Check {
    type Answer = CheckedBoard;

    fn cost(&self, board: &Board) -> u64 {
        (board.size() as u64).pow(4)
    }

    fn answer(&self, board: &Board) -> CheckedBoard {
        CheckedBoard::new(board, self.rule)
    }

    fn write(&self, answer: &CheckedBoard, is_first: bool, output: &mut impl Write) -> io::Result<()> {
        answer.write(self.format, is_first, output)
    }

    fn end_list(&self, is_empty: bool, output: &mut impl Write) -> io::Result<()> {
        CheckedBoard::end_list(self.format, is_empty, output)
    }
}
