//! Reads boards as people paste and save them, as a stream and in bounded memory.
//!
//! Bytes become characters (`text`), then tokens (`token`). Each line (`line`) and each bracketed list (`list`)
//! yields rows, and a `block` of rows becomes boards. Input is read in one way only, or refused with its position.

mod block;
mod line;
mod list;
mod row;
#[cfg(test)]
mod tests;
mod text;
mod token;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use coinperm_core::{Board, notebook};

use self::text::Position;
use crate::failure::{BadInput, bad_input};

/// No command reads a larger board, which bounds what any stage has to hold.
const MAX_SIZE: usize = 1001;
/// The most cells and separators that one board can need.
const MAX_PIECES: usize = 2 * (MAX_SIZE + 1) * (MAX_SIZE + 1);

/// Passes each board in a command-line argument to `visit`. Boards above `max_size` are refused.
pub fn read_argument(argument: &str, max_size: usize, visit: impl FnMut(Board) -> Result<()>) -> Result<()> {
    read(argument.as_bytes(), max_size, visit).map_err(|error| {
        if error.is::<BadInput>() && Path::new(argument).is_file() {
            return bad_input(format!("{argument} is a file, not a board; read it with --file"));
        }
        blame(error, &text::quote(argument))
    })
}

/// Passes each board in a file to `visit`, in order. The path `-` is standard input.
pub fn read_file(path: &Path, max_size: usize, visit: impl FnMut(Board) -> Result<()>) -> Result<()> {
    if path == Path::new("-") {
        return read(io::stdin().lock(), max_size, visit).map_err(|error| blame(error, "standard input"));
    }
    File::open(path)
        .map_err(bad_input)
        .and_then(|file| read(file, max_size, visit))
        .map_err(|error| blame(error, &path.display().to_string()))
}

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
        let mut only = None;
        // A repeat is harmless, and a name above its own grid is one.
        let keep = |board: Board| match only.replace(board.clone()) {
            Some(first) if first != board => Err(bad_input("there are several boards, but this command takes one")),
            _ => Ok(()),
        };
        match &self.file {
            Some(path) => read_file(path, max_size, keep)?,
            None => read_argument(self.board.as_deref().unwrap_or_default(), max_size, keep)?,
        }
        only.ok_or_else(|| bad_input("no board is given"))
    }
}

/// The one board in `text`.
pub fn only_board(text: &str, max_size: usize) -> Result<Board> {
    OneBoard { board: Some(text.to_owned()), file: None }.read(max_size)
}

/// Names the source in front of a fault of the input, but not of whatever `visit` was doing.
fn blame(error: anyhow::Error, source: &str) -> anyhow::Error {
    if error.is::<BadInput>() { error.context(source.to_owned()) } else { error }
}

fn read(source: impl Read, max_size: usize, mut visit: impl FnMut(Board) -> Result<()>) -> Result<()> {
    let mut sink = Sink { max_size: max_size.min(MAX_SIZE), count: 0, visit: &mut visit };
    let mut tokens = token::Tokens::new(text::Characters::new(source)?);
    match line::read_all(&mut tokens, &mut sink)? {
        Some(title) if sink.count == 0 => {
            let names = notebook::names().collect::<Vec<_>>().join(", ");
            Err(title.error(format!("there is text but no board; write one like 013/320/003, or name one of {names}")))
        }
        _ => Ok(()),
    }
}

/// Where finished boards go.
struct Sink<'a> {
    max_size: usize,
    count: u64,
    visit: &'a mut dyn FnMut(Board) -> Result<()>,
}

impl Sink<'_> {
    fn deliver(&mut self, board: Board, at: Position) -> Result<()> {
        let (size, max) = (board.size(), self.max_size);
        if size > max {
            return Err(at.error(format!("the board is {size}×{size}, but the limit here is {max}×{max}")));
        }
        self.count += 1;
        (self.visit)(board)
    }
}
