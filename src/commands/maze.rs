//! `maze`: the free-choice game, solved.

use std::path::PathBuf;

use anyhow::Result;
use coinperm_core::{Coins, Maze};
use coinperm_formats::picture::{ImageFormat, maze};
use coinperm_formats::words::{counted, fields, grouped};
use serde_json::json;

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

/// Rows and columns count from 1, as in the notebook.
fn cells(coins: &Coins) -> [[usize; 2]; 2] {
    coins.map(|(row, column)| [row + 1, column + 1])
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let board = args.board.read(MAX_SIZE)?;
    let solved = Maze::new(&board).map_err(bad_input)?;
    let (states, path) = (solved.states(), solved.solution());
    if let Some(output) = &args.output {
        match extension(output).as_str() {
            "dot" | "gv" => OutputFile::save(output, maze::dot(&solved).as_bytes())?,
            "svg" if states.len() <= MAX_DRAWN_STATES => {
                OutputFile::save(output, maze::picture(&solved).svg().as_bytes())?
            }
            "png" if states.len() <= MAX_DRAWN_STATES => {
                OutputFile::save(output, &maze::picture(&solved).encode(ImageFormat::Png)?)?
            }
            "svg" | "png" => {
                return Err(bad_input(format!(
                    "{} states are more than the {MAX_DRAWN_STATES} that can be drawn; write a .dot",
                    states.len()
                )));
            }
            _ => return Err(bad_input("the name of --output must end in .svg or .png or .dot")),
        }
    }

    let (moves, dead_ends, shortest) = (solved.moves().count(), solved.dead_ends().count(), path.len().checked_sub(1));
    let value = json!({
        "states": states.len(),
        "moves": moves,
        "dead_ends": dead_ends,
        "shortest": shortest,
        "solutions": solved.solution_count().to_string(),
        "path": path.iter().map(|&state| cells(&states[state])).collect::<Vec<_>>(),
    });
    let solutions = |moves| format!("{}, in {}", counted(moves, "move"), counted(solved.solution_count(), "way"));
    let mut text = fields(
        &format!("The maze on {board}"),
        &[
            ("states", grouped(states.len())),
            ("moves", grouped(moves)),
            ("dead ends", grouped(dead_ends)),
            ("shortest", shortest.map_or_else(|| "none: the coins cannot both get back".to_owned(), solutions)),
        ],
    );
    text.extend(shortest.map(|_| "\nOne shortest solution, with cells as (row, column) from 1:\n"));
    for (number, step) in (1..).zip(path.windows(2)) {
        let (before, after) = (states[step[0]], states[step[1]]);
        let still = usize::from(!after.contains(&before[0]));
        let (from, to) = (before[1 - still], after[usize::from(after[0] == before[still])]);
        let ([[from_row, from_column], [row, column]], arrow) =
            (cells(&[from, to]), board.get(before[still].0, before[still].1).arrow());
        text += &format!("  {number:>3}. ({from_row}, {from_column}) {arrow} ({row}, {column})\n");
    }
    print_either(json, &value, || text)
}
