//! The `coinperm` command line.

#[allow(dead_code, reason = "for `export`")]
mod board_writer;
mod commands;
mod failure;
mod input;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Count and find the perfect boards of the Coin Permutation Game
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// Print JSON, and nothing else, on standard output
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Give each board's cycles, whether it is perfect, its canonical form and its orbit size
    Check(commands::check::Args),
}

fn main() -> ExitCode {
    let Cli { json, command } = Cli::parse();
    let outcome = match command {
        Command::Check(args) => commands::check::run(args, json),
    };
    outcome.map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}
