//! `draw`: the notebook's four pictures.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use coinperm_core::{Board, Rule};
use coinperm_formats::picture::{self, ImageFormat};
use serde::Serialize;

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

impl View {
    /// The view that is drawn into a file with this extension, if none is asked for.
    fn usual_for(extension: &str) -> Self {
        match extension {
            "gif" => Self::Play,
            "dot" | "gv" => Self::Graph,
            _ => Self::Board,
        }
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Board | Self::Torus => &["svg", "png"],
            Self::Graph => &["svg", "png", "dot", "gv"],
            Self::Play => &["gif"],
        }
    }

    fn max_size(self) -> usize {
        if self == Self::Board { MAX_BOARD_SIZE } else { MAX_GAME_SIZE }
    }
}

/// What `--json` says was drawn.
#[derive(Serialize)]
struct Drawn {
    board: String,
    output: String,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let extension = extension(&args.output);
    let view = args.view.unwrap_or(View::usual_for(&extension));
    if !view.extensions().contains(&extension.as_str()) {
        let extensions = view.extensions().join(" or .");
        return Err(bad_input(format!("for this view, the name of --output must end in .{extensions}")));
    }
    let board = args.board.read(view.max_size())?;
    OutputFile::save(&args.output, &draw(&board, args.rule, view, &extension)?)?;

    let drawn = Drawn { board: board.to_string(), output: args.output.to_string_lossy().into_owned() };
    print_either(json, &drawn, String::new)
}

/// The bytes of a file with this extension, which is one of the view's.
fn draw(board: &Board, rule: Rule, view: View, extension: &str) -> Result<Vec<u8>> {
    let format = if extension == "png" { ImageFormat::Png } else { ImageFormat::Svg };
    let bytes = match view {
        View::Board => picture::board::picture(board).encode(format)?,
        View::Graph if matches!(extension, "dot" | "gv") => picture::state_graph::dot(board, rule).into_bytes(),
        View::Graph => picture::state_graph::picture(board, rule).encode(format)?,
        View::Torus => picture::torus::picture(board, rule).encode(format)?,
        View::Play => picture::play::gif(board, rule)?,
    };
    Ok(bytes)
}
