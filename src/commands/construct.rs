//! `construct`: a perfect board by formula.

use anyhow::{Result, anyhow, ensure};
use coinperm_core::{Board, Game, Rule};
use coinperm_formats::words::counted;
use coinperm_formats::write::{BoardWriter, Format, ListFormat, Punctuation};
use serde::Serialize;
use tracing::info;

use crate::flags::{format, number};
use crate::output::failure::bad_input;
use crate::output::terminal::print;

const MAX_SIZE: usize = 1001;
/// A walk takes n⁴ steps, which is about a second here.
const MAX_CONFIRMED_SIZE: usize = 101;

#[derive(clap::Args)]
pub struct Args {
    /// The number of rows: an odd number up to 1001
    #[arg(long, value_name = "N", value_parser = number::size)]
    size: usize,
    /// Confirm that the board is perfect by playing all n⁴ steps of its game [default: up to size 101]
    #[arg(long)]
    confirm: bool,
    /// Do not confirm it
    #[arg(long, conflicts_with = "confirm")]
    no_confirm: bool,
    /// The form of the output, which is a list of one board [default: text]
    #[arg(long, value_parser = format::list_parser())]
    format: Option<Format>,
}

#[derive(Serialize)]
struct ConstructionView {
    size: usize,
    board: String,
    confirmed: bool,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let format = format::choose_list(args.format, None, json)?;
    let size = args.size;
    // An even size, however large, is answered by the theorem that rules it out.
    let is_odd = size % 2 == 1;
    if size == 0 || (is_odd && size > MAX_SIZE) {
        return Err(bad_input(format!("size {size} is out of range; give an odd size from 1 to {MAX_SIZE}")));
    }
    let board = Board::construct(size)
        .map_err(|theorem| anyhow!("there is no perfect {size}×{size} board, since {theorem}"))?;

    let should_confirm = args.confirm || (size <= MAX_CONFIRMED_SIZE && !args.no_confirm);
    if should_confirm {
        confirm(&board)?;
    } else {
        info!("perfect by the theorem in docs/construction.md, and not walked; --confirm walks it");
    }
    print(&written(&board, should_confirm, format)?)
}

/// As `export` writes a list of boards, except that JSON also says whether the board was confirmed.
fn written(board: &Board, confirmed: bool, format: ListFormat) -> Result<String> {
    let object =
        || serde_json::to_string(&ConstructionView { size: board.size(), board: board.to_string(), confirmed });
    match format {
        ListFormat::Jsonl => Ok(format!("{}\n", object()?)),
        ListFormat::Json => Ok(Punctuation::JSON.list(&[object()?])),
        ListFormat::Text | ListFormat::Csv | ListFormat::Wolfram => {
            let mut bytes = Vec::new();
            let mut writer = BoardWriter::new(&mut bytes, format);
            writer.write(board)?;
            writer.finish()?;
            Ok(String::from_utf8(bytes)?)
        }
    }
}

/// Checks that the cycle through one state passes through them all. `Board::is_perfect` would need n⁴ bits for it.
fn confirm(board: &Board) -> Result<()> {
    let game = Game::new(board, Rule::Sequential);
    let start = (0, 0);
    let mut state = game.step(start);
    let mut steps = 1;
    while state != start {
        state = game.step(state);
        steps += 1;
    }
    let states = (board.size() as u64).pow(4);
    ensure!(
        steps == states,
        "the walk came back after {steps} of {states} states, so the formula is wrong; please report this"
    );
    info!("confirmed by a walk: one cycle through {}", counted(states, "state"));
    Ok(())
}
