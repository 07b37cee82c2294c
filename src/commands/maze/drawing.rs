//! The picture that `--output` and `--view` ask for.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use coinperm_core::{Board, Maze};
use coinperm_formats::picture::maze_solution::{SmallNumbers, small_numbers};
use coinperm_formats::picture::{self, ImageFormat, Options, Picture, Width};
use tracing::warn;

use crate::output::failure::bad_input;
use crate::output::file::{OutputFile, extension};

/// More than these are a blur.
const MAX_DRAWN_STATES: usize = 2000;
const MAX_DRAWN_MOVES: usize = 999;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum View {
    /// Every state and move, with a shortest solution marked
    Graph,
    /// The board and the rules, to print
    Puzzle,
    /// A shortest solution on the board, a few moves at a time
    Solution,
}

enum Content {
    Dot,
    Image(View, ImageFormat),
}

pub struct Drawing {
    content: Content,
    options: Options,
    file: OutputFile,
}

impl Drawing {
    /// Checks the name and opens the file, so that a slip is found before a hunt and not after it.
    pub fn prepare(path: &Path, view: View, options: Options) -> Result<Self> {
        let extension = extension(path);
        let content = match (ImageFormat::from_extension(&extension), view) {
            (Some(format), _) => Content::Image(view, format),
            (None, View::Graph) if matches!(extension.as_str(), "dot" | "gv") => Content::Dot,
            (None, View::Graph) => {
                return Err(bad_input("the name of --output must end in .svg or .png or .pdf or .dot"));
            }
            (None, _) => return Err(bad_input("for this view, the name of --output must end in .svg or .png or .pdf")),
        };
        if matches!(content, Content::Dot) && options.width.is_some() {
            return Err(bad_input("a .dot file has no --width, since Graphviz lays it out"));
        }
        Ok(Self { content, options, file: OutputFile::create(path)? })
    }

    pub fn save(mut self, board: &Board, maze: &Maze) -> Result<()> {
        let options = self.options;
        let bytes = match self.content {
            Content::Dot => picture::maze::dot(maze).into_bytes(),
            Content::Image(View::Graph, format) => graph(maze, options)?.encode(format)?,
            Content::Image(View::Puzzle, format) => {
                picture::maze_puzzle::picture(board, maze, options).encode(format)?
            }
            Content::Image(View::Solution, format) => {
                let picture = solution(board, maze, options)?;
                let is_for_paper = format == ImageFormat::Pdf || matches!(options.width, Some(Width::Millimetres(_)));
                if is_for_paper {
                    warn_of_small_numbers(board, maze, options);
                }
                picture.encode(format)?
            }
        };
        self.file.write_all(&bytes)?;
        self.file.finish()
    }
}

fn graph(maze: &Maze, options: Options) -> Result<Picture> {
    let state_count = maze.states().len();
    if state_count > MAX_DRAWN_STATES {
        let cause = format!("{state_count} states are more than the {MAX_DRAWN_STATES} that can be drawn");
        return Err(bad_input(format!("{cause}; write a .dot, or give --view puzzle or --view solution")));
    }
    Ok(picture::maze::picture(maze, options))
}

fn warn_of_small_numbers(board: &Board, maze: &Maze, options: Options) {
    let Some(SmallNumbers { points, centimetres_needed }) = small_numbers(board, maze, options) else {
        return;
    };
    let advice = match centimetres_needed {
        Some(centimetres) => format!("--width {centimetres}cm would do"),
        None => "no --width is enough, but without --output the moves are listed".to_owned(),
    };
    warn!("the moves' numbers are only {points:.1} points high, which is hard to read on paper; {advice}");
}

fn solution(board: &Board, maze: &Maze, options: Options) -> Result<Picture> {
    let move_count = maze.solution().len().saturating_sub(1);
    if move_count > MAX_DRAWN_MOVES {
        let cause = format!("{move_count} moves are more than the {MAX_DRAWN_MOVES} that can be drawn");
        return Err(bad_input(format!("{cause}; without --output they are listed")));
    }
    picture::maze_solution::picture(board, maze, options).ok_or_else(|| bad_input("this maze has no solution to draw"))
}
