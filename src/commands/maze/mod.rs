//! `maze`: the free-choice game.
//!
//! `solving` takes the boards that are given, and `hunting` looks for a board, on the `threads`, with `progress` and a
//! `verdict`. Both give an `answer`, and may make a `drawing`.

mod answer;
mod drawing;
mod hunting;
mod progress;
mod solving;
mod threads;
mod verdict;

use std::path::PathBuf;

use anyhow::Result;
use clap::ArgGroup;

use crate::commands::maze::drawing::{Drawing, View};
use crate::flags::compute::Threads;
use crate::flags::figure::FigureFlags;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("source").required(true).args(["board", "file", "hunt"])))]
pub struct Args {
    /// The board: 013/320/003, a Wolfram or JSON list, arrows, or a name such as EdsGame
    board: Option<String>,
    /// Solve each board in this file; - is standard input
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Look for the maze whose shortest solution is longest
    #[arg(long, requires = "size")]
    hunt: bool,
    /// Also draw the maze: .svg, .png or .pdf, or .dot for the graph
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to draw
    #[arg(long, default_value = "graph", requires = "output")]
    view: View,
    #[command(flatten)]
    figure: FigureFlags,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    hunt_flags: hunting::Flags,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    if args.output.is_none() {
        args.figure.refuse("give --output FILE")?;
    }
    let options = args.figure.options();
    let drawing = args.output.as_deref().map(|path| Drawing::prepare(path, args.view, options)).transpose()?;
    if let Some(argument) = &args.board {
        return solving::solve_argument(argument, drawing, json);
    }
    match &args.file {
        Some(path) => solving::solve_file(path, drawing, &args.threads, json),
        None => hunting::run(&args.hunt_flags, drawing, &args.threads, json),
    }
}
