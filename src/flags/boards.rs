//! Boards given as arguments or in files. A fault in them is named with its source, and is bad input.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use coinperm_core::Board;
use coinperm_formats::read::{ReadError, quote, read_boards};

use crate::output::failure::{BadInput, bad_input};

/// The arguments of a command that takes one board.
#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct OneBoard {
    /// The board: 013/320/003, a Wolfram or JSON list, arrows, or a name such as Cycle625
    board: Option<String>,
    /// Read the board from this file; - is standard input
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
}

impl OneBoard {
    /// The board, unless it is above `max_size` or there are several.
    pub fn read(&self, max_size: usize) -> Result<Board> {
        let mut only_board = None;
        let keep = |board: Board| {
            // A repeat is harmless, and a name above its own grid is one.
            if only_board.as_ref().is_some_and(|earlier| *earlier != board) {
                return Err(bad_input("there are several boards, but this command takes one"));
            }
            only_board = Some(board);
            Ok(())
        };
        match &self.file {
            Some(path) => read_file(path, max_size, keep)?,
            None => read_argument(self.board.as_deref().unwrap_or_default(), max_size, keep)?,
        }
        only_board.ok_or_else(|| bad_input("no board is given"))
    }
}

/// The one board in `text`.
pub fn only_board(text: &str, max_size: usize) -> Result<Board> {
    OneBoard { board: Some(text.to_owned()), file: None }.read(max_size)
}

/// Passes each board in a command-line argument to `visit`. Boards above `max_size` are refused.
pub fn read_argument(argument: &str, max_size: usize, visit: impl FnMut(Board) -> Result<()>) -> Result<()> {
    let Err(error) = read_boards(argument.as_bytes(), max_size, visit) else {
        return Ok(());
    };
    if is_fault_of_input(&error) && Path::new(argument).is_file() {
        return Err(bad_input(format!("{argument} is a file, not a board; read it with --file")));
    }
    Err(name_source(error, &quote(argument)))
}

/// Passes each board in a file to `visit`, in order. The path `-` is standard input.
pub fn read_file(path: &Path, max_size: usize, visit: impl FnMut(Board) -> Result<()>) -> Result<()> {
    if path == Path::new("-") {
        return read_boards(io::stdin().lock(), max_size, visit).map_err(|error| name_source(error, "standard input"));
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|cause| bad_input(format!("{name}: {cause}")))?;
    read_boards(file, max_size, visit).map_err(|error| name_source(error, &name))
}

/// Tells a fault of the input from a failure of whatever was being done with its boards, such as a full disk.
fn is_fault_of_input(error: &anyhow::Error) -> bool {
    error.is::<ReadError>() || error.is::<BadInput>()
}

fn name_source(error: anyhow::Error, source: &str) -> anyhow::Error {
    if is_fault_of_input(&error) { bad_input(format!("{source}: {error}")) } else { error }
}
