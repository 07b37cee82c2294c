//! `construct`: a perfect board by formula.

use anyhow::{Result, anyhow, ensure};
use coinperm_core::{Board, Game, Rule};
use coinperm_formats::words::counted;
use serde_json::json;
use tracing::info;

use crate::output::failure::bad_input;
use crate::output::terminal::print_either;

const MAX_SIZE: usize = 1001;
/// A walk takes n⁴ steps, which is about a second here.
const MAX_CONFIRMED_SIZE: usize = 101;

#[derive(clap::Args)]
pub struct Args {
    /// The number of rows: an odd number up to 1001
    #[arg(long, value_name = "N")]
    size: usize,
    /// Confirm the board by walking its n⁴ states, however many; the default up to size 101
    #[arg(long)]
    confirm: bool,
    /// Do not walk the board
    #[arg(long, conflicts_with = "confirm")]
    no_confirm: bool,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let size = args.size;
    if size == 0 || (size > MAX_SIZE && size % 2 == 1) {
        return Err(bad_input(format!("size {size} is out of range; give an odd size from 1 to {MAX_SIZE}")));
    }
    let board = Board::construct(size)
        .map_err(|theorem| anyhow!("there is no perfect {size}×{size} board, since {theorem}"))?;
    let is_confirmed = args.confirm || (size <= MAX_CONFIRMED_SIZE && !args.no_confirm);
    if is_confirmed {
        let (game, states) = (Game::new(&board, Rule::Sequential), (size as u64).pow(4));
        let (mut state, mut steps) = (game.step((0, 0)), 1);
        while state != (0, 0) {
            (state, steps) = (game.step(state), steps + 1);
        }
        ensure!(
            steps == states,
            "the walk came back after {steps} of {states} states, so the formula is wrong; please report this"
        );
        info!("confirmed by a walk: one cycle through {}", counted(states, "state"));
    } else {
        info!("perfect by the theorem in docs/construction.md, and not walked; --confirm walks it");
    }
    print_either(json, &json!({"size": size, "board": board.to_string(), "confirmed": is_confirmed}), || {
        format!("{board}\n")
    })
}
