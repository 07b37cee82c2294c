//! `draw`: the notebook's four pictures.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use coinperm_core::Rule;
use coinperm_formats::picture::{ImageFormat, board, play, state_graph, torus};
use serde_json::json;

use crate::flags::boards::OneBoard;
use crate::output::failure::bad_input;
use crate::output::file::{OutputFile, extension};
use crate::output::terminal::print_either;

const MAX_BOARD_SIZE: usize = 151;
/// The other views show up to n⁴ states.
const MAX_GAME_SIZE: usize = 11;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    board: OneBoard,
    /// What to draw [default: play for a .gif, graph for a .dot, and otherwise board]
    #[arg(long)]
    view: Option<View>,
    /// The file to write; its extension picks the format
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// How the coins move: sequential or simultaneous
    #[arg(long, default_value_t)]
    rule: Rule,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum View {
    /// The grid of arrows, up to 151×151: .svg or .png
    Board,
    /// The state graph, up to 11×11: .svg, .png or .dot
    Graph,
    /// The coins' paths through time, up to 11×11: .svg or .png
    Torus,
    /// The game, animated, up to 11×11: .gif
    Play,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let (path, rule, extension) = (&args.output, args.rule, extension(&args.output));
    let view = args.view.unwrap_or(match extension.as_str() {
        "gif" => View::Play,
        "dot" | "gv" => View::Graph,
        _ => View::Board,
    });
    let formats: &[&str] = match view {
        View::Board | View::Torus => &["svg", "png"],
        View::Graph => &["svg", "png", "dot", "gv"],
        View::Play => &["gif"],
    };
    if !formats.contains(&extension.as_str()) {
        return Err(bad_input(format!("for this view, the name of --output must end in .{}", formats.join(" or ."))));
    }
    let board = args.board.read(if view == View::Board { MAX_BOARD_SIZE } else { MAX_GAME_SIZE })?;
    let format = if extension == "png" { ImageFormat::Png } else { ImageFormat::Svg };
    match view {
        View::Board => OutputFile::save(path, &board::picture(&board).encode(format)?)?,
        View::Graph if ["dot", "gv"].contains(&extension.as_str()) => {
            OutputFile::save(path, state_graph::dot(&board, rule).as_bytes())?
        }
        View::Graph => OutputFile::save(path, &state_graph::picture(&board, rule).encode(format)?)?,
        View::Torus => OutputFile::save(path, &torus::picture(&board, rule).encode(format)?)?,
        View::Play => OutputFile::save(path, &play::gif(&board, rule)?)?,
    }
    print_either(json, &json!({"board": board.to_string(), "output": path.to_string_lossy()}), String::new)
}
