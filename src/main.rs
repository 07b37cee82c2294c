//! The `coinperm` command line.
//!
//! Each of these modules imports only those below it:
//! - `commands` has one module for each command;
//! - `flags` has the flags that commands share;
//! - `local_search` is a coordinator and a worker in one process;
//! - `dashboard` serves a coordinator's web pages;
//! - `cluster` reaches a coordinator or a state folder, or listens as a coordinator;
//! - `output` writes results, files, logs and errors.

mod cluster;
mod commands;
mod dashboard;
mod flags;
mod local_search;
mod output;
mod release;
mod witnesses;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use coinperm_coordinator::internal::Steering;

use crate::cluster::signals;
use crate::commands::{
    archive, bench, check, construct, coordinator, delete, draw, export, maze, merge, reproduce, sample, search,
    status, steer, submit, table, verify, worker, workers,
};
use crate::output::failure::{self, bad_input};
use crate::output::{logging, terminal};

/// Count and find the perfect boards of the Coin Permutation Game
///
/// A board is an n×n torus of arrows, written row by row like 013/320/003, where 0 1 2 3 are ↓ → ↑ ←. Two coins take
/// turns, and each moves along the arrow under the other. Note their cells after each round of two moves: the board is
/// perfect if all n⁴ pairs occur before one repeats. A run is one search, saved as it goes in a state folder.
#[derive(Parser)]
#[command(version, after_help = "Try:  coinperm search --size 5 --symbols 012")]
struct Cli {
    /// Print JSON, and nothing else, on standard output
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Give a board's cycles, whether it is perfect, and how many boards are symmetric to it
    Check(check::Args),
    /// Count the perfect boards, or every board's cycles, on this machine; the same command resumes
    Search(search::Args),
    /// Tabulate the perfect boards of several sizes and sets of symbols, exactly or by estimate
    Table(table::Args),
    /// Confirm the four boards of the game's Wolfram notebook, and find Cycle625 again by a real search
    Reproduce(reproduce::Args),
    /// Hand out the work of a state folder's runs to workers, and save their results
    Coordinator(coordinator::Args),
    /// Add a run to a coordinator
    Submit(submit::Args),
    /// Work for a coordinator
    Worker(worker::Args),
    /// Report on one run, or on all
    Status(status::Args),
    /// List a coordinator's workers, and any that were caught computing wrongly
    Workers(workers::Args),
    /// Stop work on a run until it is resumed; its workers wait
    Pause(steer::Args),
    /// Let workers go on with a paused, cancelled or stopped run
    Resume(steer::Args),
    /// End work on a run, and keep its results
    Cancel(steer::Args),
    /// Remove a run, with all its results
    Delete(delete::Args),
    /// Write a run's kept boards, its histograms, a board for each of their values, or its table of spectra
    Export(export::Args),
    /// Write a run as one small file, to send, publish or keep as a backup
    Archive(archive::Args),
    /// Add the results in archives, or in other state folders, to this state folder
    Merge(merge::Args),
    /// Check that a stored run's results add up, and compute some of them again
    Verify(verify::Args),
    /// Print a perfect board of any odd size, by formula
    Construct(construct::Args),
    /// Print independent random perfect boards
    Sample(sample::Args),
    /// Draw a board, its state graph, its coins' paths, or its game
    Draw(draw::Args),
    /// Solve a board as a maze, in which either coin may move, or hunt for a long maze
    Maze(maze::Args),
    /// Time the search on this machine, and check its answers
    Bench,
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    match parse_and_run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => failure::report(&error),
    }
}

fn parse_and_run() -> Result<()> {
    let logging_outcome = logging::start();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(mistake) if mistake.use_stderr() && logging::is_json() => {
            let message = mistake.to_string();
            return Err(bad_input(message.trim_start_matches("error: ").trim_end()));
        }
        Err(mistake_or_help) => mistake_or_help.exit(),
    };
    // Checked after the arguments, so that --help works in any environment.
    logging_outcome.map_err(bad_input)?;
    signals::obey_as_process_1()?;
    run(cli.command, cli.json)
}

fn run(command: Command, json: bool) -> Result<()> {
    match command {
        Command::Check(args) => check::run(&args, json),
        Command::Search(args) => block_on(search::run(args, json)),
        Command::Table(args) => block_on(table::run(args, json)),
        Command::Reproduce(args) => reproduce::run(&args, json),
        Command::Coordinator(args) => block_on(coordinator::run(args)),
        Command::Submit(args) => block_on(submit::run(args, json)),
        Command::Worker(args) => block_on(worker::run(args)),
        Command::Status(args) => block_on(status::run(args, json)),
        Command::Workers(args) => block_on(workers::run(args, json)),
        Command::Pause(args) => block_on(steer::run(args, Steering::Pause, json)),
        Command::Resume(args) => block_on(steer::run(args, Steering::Resume, json)),
        Command::Cancel(args) => block_on(steer::run(args, Steering::Cancel, json)),
        Command::Delete(args) => block_on(delete::run(args, json)),
        Command::Export(args) => block_on(export::run(args, json)),
        Command::Archive(args) => block_on(archive::run(args, json)),
        Command::Merge(args) => merge::run(&args, json),
        Command::Verify(args) => verify::run(&args, json),
        Command::Construct(args) => construct::run(&args, json),
        Command::Sample(args) => sample::run(&args, json),
        Command::Draw(args) => draw::run(&args, json),
        Command::Maze(args) => maze::run(&args, json),
        Command::Bench => bench::run(json),
        Command::Completions { shell } => print_completions(shell),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    // The script is gathered first, since `generate` panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "coinperm", &mut script);
    terminal::print(&String::from_utf8(script)?)
}

fn block_on(command: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = cluster::runtime::build()?;
    let outcome = runtime.block_on(command);
    // A stalled name lookup or reader must not hold up the exit.
    runtime.shutdown_background();
    outcome
}
