//! The `coinperm` command line.

mod failure;

use std::process::ExitCode;

use clap::Parser;

/// Count and find the perfect boards of the Coin Permutation Game
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// Print JSON, and nothing else, on standard output
    #[arg(long, global = true)]
    json: bool,
}

fn main() -> ExitCode {
    Cli::parse();
    failure::report(&failure::bad_input("no command is given"))
}
