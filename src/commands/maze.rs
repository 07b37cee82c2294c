//! `maze`: the free-choice game, solved.

use std::path::{Path, PathBuf};

use anyhow::Result;
use coinperm_core::{Board, Coins, Maze};
use coinperm_formats::picture::{self, ImageFormat};
use coinperm_formats::words::{counted, fields, grouped};
use serde::Serialize;

use crate::flags::boards::OneBoard;
use crate::output::failure::bad_input;
use crate::output::file::{OutputFile, extension};
use crate::output::terminal::print_either;

/// A maze of this size has at most 462,241 states.
const MAX_SIZE: usize = 31;
/// More than this is a blur.
const MAX_DRAWN_STATES: usize = 2000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    board: OneBoard,
    /// Also draw the graph, with a shortest solution marked: .svg, .png or .dot
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct MazeView {
    states: usize,
    moves: usize,
    dead_ends: usize,
    /// The moves in a shortest solution, if there is one.
    shortest: Option<usize>,
    /// How many solutions are that short.
    solutions: String,
    /// The states of one of them, each as two `[row, column]` cells counted from 1.
    path: Vec<[[usize; 2]; 2]>,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let board = args.board.read(MAX_SIZE)?;
    let maze = Maze::new(&board).map_err(bad_input)?;
    if let Some(path) = &args.output {
        OutputFile::save(path, &draw(&maze, path)?)?;
    }
    let solution: Vec<Coins> = maze.solution().iter().map(|&state| maze.states()[state]).collect();
    let view = MazeView {
        states: maze.states().len(),
        moves: maze.moves().count(),
        dead_ends: maze.dead_ends().count(),
        shortest: solution.len().checked_sub(1),
        solutions: maze.solution_count().to_string(),
        path: solution.iter().map(|coins| coins.map(counted_from_one)).collect(),
    };
    print_either(json, &view, || summary(&board, &view) + &solution_text(&board, &solution))
}

/// The bytes of a picture, in the format that `path` asks for.
fn draw(maze: &Maze, path: &Path) -> Result<Vec<u8>> {
    let format = match extension(path).as_str() {
        "dot" | "gv" => return Ok(picture::maze::dot(maze).into_bytes()),
        "svg" => ImageFormat::Svg,
        "png" => ImageFormat::Png,
        _ => return Err(bad_input("the name of --output must end in .svg or .png or .dot")),
    };
    let state_count = maze.states().len();
    if state_count > MAX_DRAWN_STATES {
        let cause = format!("{state_count} states are more than the {MAX_DRAWN_STATES} that can be drawn");
        return Err(bad_input(format!("{cause}; write a .dot")));
    }
    Ok(picture::maze::picture(maze).encode(format)?)
}

fn summary(board: &Board, view: &MazeView) -> String {
    let shortest = match view.shortest {
        Some(moves) => format!("{}, in {}", counted(moves, "move"), counted(&view.solutions, "way")),
        None => "none: the coins cannot both get back".to_owned(),
    };
    let lines = [
        ("states", grouped(view.states)),
        ("moves", grouped(view.moves)),
        ("dead ends", grouped(view.dead_ends)),
        ("shortest", shortest),
    ];
    fields(&format!("The maze on {board}"), &lines)
}

fn solution_text(board: &Board, solution: &[Coins]) -> String {
    if solution.is_empty() {
        return String::new();
    }
    let mut text = "\nOne shortest solution, with cells as (row, column) from 1:\n".to_owned();
    for (index, step) in solution.windows(2).enumerate() {
        text += &format!("  {:>3}. {}\n", index + 1, move_text(board, step[0], step[1]));
    }
    text
}

/// Which coin moved, and along what arrow: `(3, 3) → (3, 4)`.
fn move_text(board: &Board, before: Coins, after: Coins) -> String {
    // The coins are not told apart, so the one that stayed is known by its cell, which is in both states.
    let [stayed, from] = if after.contains(&before[0]) { before } else { [before[1], before[0]] };
    let to = if after[0] == stayed { after[1] } else { after[0] };

    let (stayed_row, stayed_column) = stayed;
    let arrow = board.get(stayed_row, stayed_column).arrow();
    let [from_row, from_column] = counted_from_one(from);
    let [to_row, to_column] = counted_from_one(to);
    format!("({from_row}, {from_column}) {arrow} ({to_row}, {to_column})")
}

/// Rows and columns are shown counted from 1, as in the notebook.
fn counted_from_one((row, column): (usize, usize)) -> [usize; 2] {
    [row + 1, column + 1]
}
