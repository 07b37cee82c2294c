//! `draw`: the notebook's four pictures.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use coinperm_core::{Board, Rule};
use coinperm_formats::picture::play::Animation;
use coinperm_formats::picture::{self, ImageFormat, Options, State, Width};
use coinperm_formats::words::counted;
use serde::Serialize;
use tracing::info;

use crate::flags::boards::OneBoard;
use crate::flags::figure::FigureFlags;
use crate::flags::start;
use crate::output::failure::bad_input;
use crate::output::file::{OutputFile, extension};
use crate::output::terminal::print_either;

const MAX_BOARD_SIZE: usize = 151;
/// The other views show up to n⁴ states.
const MAX_GAME_SIZE: usize = 11;
/// TeX keeps a whole picture in its memory, which is of a fixed size.
const MAX_TIKZ_SIZE: usize = 51;
const MAX_GIF_PIXELS_ACROSS: u32 = 2000;

#[derive(clap::Args)]
#[command(after_help = "Try:  coinperm draw Cycle625 --view graph --width 8.5cm --no-caption --output graph.pdf")]
pub struct Args {
    #[command(flatten)]
    board: OneBoard,
    /// What to draw [default: play for a .gif, graph for a .dot, and otherwise board]
    #[arg(long)]
    view: Option<View>,
    /// The file to write; its extension picks the format
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// How the coins move: sequential (they take turns) or simultaneous
    #[arg(long, default_value_t)]
    rule: Rule,
    /// The cells of the first coin and the second, counted from 1 at the top left. Give them after the board, as in
    /// Cycle81 --start 1,1 3,3; or anywhere, as --start=1,1/3,3 [default: opposite corners; the board view has no
    /// coins]
    #[arg(long, value_name = "ROW,COLUMN", num_args = 1..=2, action = clap::ArgAction::Set)]
    #[arg(value_parser = start::only_cells)]
    start: Option<Vec<String>>,
    /// Animate only the first N steps [default: until a state repeats]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = step_count)]
    steps: Option<NonZero<usize>>,
    #[command(flatten)]
    figure: FigureFlags,
}

fn step_count(text: &str) -> Result<NonZero<usize>, &'static str> {
    text.parse().map_err(|_| "give a whole number of steps, from 1")
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum View {
    /// The grid of arrows, up to 151×151: .svg, .png or .pdf; or .tex, for TikZ, up to 51×51
    Board,
    /// Every state of the two coins, with each cycle as a ring, up to 11×11: .svg, .png, .pdf or .dot
    Graph,
    /// The coins' paths through time, up to 11×11: .svg, .png or .pdf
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

    fn extensions(self) -> &'static str {
        match self {
            Self::Board => ".svg or .png or .pdf or .tex",
            Self::Graph => ".svg or .png or .pdf or .dot",
            Self::Torus => ".svg or .png or .pdf",
            Self::Play => ".gif",
        }
    }
}

/// A view, in a format that it has.
#[derive(Clone, Copy)]
enum Drawing {
    Board(ImageFormat),
    BoardAsTikz,
    Graph(ImageFormat),
    GraphAsDot,
    Torus(ImageFormat),
    Play,
}

impl Drawing {
    fn choose(view: Option<View>, extension: &str) -> Result<Self> {
        let view = view.unwrap_or(View::usual_for(extension));
        match (view, ImageFormat::from_extension(extension), extension) {
            (View::Board, Some(format), _) => Ok(Self::Board(format)),
            (View::Board, _, "tex" | "tikz") => Ok(Self::BoardAsTikz),
            (View::Graph, Some(format), _) => Ok(Self::Graph(format)),
            (View::Graph, _, "dot" | "gv") => Ok(Self::GraphAsDot),
            (View::Torus, Some(format), _) => Ok(Self::Torus(format)),
            (View::Play, _, "gif") => Ok(Self::Play),
            _ => Err(bad_input(format!("for this view, the name of --output must end in {}", view.extensions()))),
        }
    }

    fn max_size(self) -> usize {
        if matches!(self, Self::Board(_) | Self::BoardAsTikz) { MAX_BOARD_SIZE } else { MAX_GAME_SIZE }
    }

    fn refuse_idle_flags(self, args: &Args) -> Result<()> {
        if args.start.is_some() && matches!(self, Self::Graph(_) | Self::GraphAsDot) {
            return Err(bad_input("the graph shows every state, so it takes no --start; the other views do"));
        }
        if args.steps.is_some() && !matches!(self, Self::Play) {
            return Err(bad_input("--steps is for the animation; give an --output that ends in .gif"));
        }
        if args.figure.options().width.is_some() && matches!(self, Self::GraphAsDot) {
            return Err(bad_input("a .dot file has no --width, since Graphviz lays it out"));
        }
        Ok(())
    }

    /// The bytes of the file.
    fn draw(self, board: &Board, coins: Option<State>, args: &Args) -> Result<Vec<u8>> {
        let rule = args.rule;
        let options = args.figure.options();
        let start = coins.unwrap_or(State::opposite_corners(board.size()));
        let bytes = match self {
            Self::Board(format) => picture::board::figure(board, coins, options).encode(format)?,
            Self::BoardAsTikz => tikz(board, coins, options)?.into_bytes(),
            Self::Graph(format) => picture::state_graph::picture(board, rule, options).encode(format)?,
            Self::GraphAsDot => picture::state_graph::dot(board, rule, options.has_caption).into_bytes(),
            Self::Torus(format) => picture::torus::picture(board, rule, start, options).encode(format)?,
            Self::Play => gif(&Animation::new(board, rule, start, args.steps), options)?,
        };
        Ok(bytes)
    }
}

/// What `--json` says was drawn.
#[derive(Serialize)]
struct Drawn {
    board: String,
    output: String,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let drawing = Drawing::choose(args.view, &extension(&args.output))?;
    drawing.refuse_idle_flags(args)?;
    let board = args.board.read(drawing.max_size())?;
    let coins = args.start.as_ref().map(|cells| start::parse(&cells.join(" "), board.size())).transpose()?;
    let bytes = drawing.draw(&board, coins, args)?;
    OutputFile::save(&args.output, &bytes)?;

    let drawn = Drawn { board: board.to_string(), output: args.output.to_string_lossy().into_owned() };
    print_either(json, &drawn, String::new)
}

fn tikz(board: &Board, coins: Option<State>, options: Options) -> Result<String> {
    if board.size() > MAX_TIKZ_SIZE {
        return Err(bad_input(format!("TikZ is written for boards up to size {MAX_TIKZ_SIZE}; write a .pdf")));
    }
    Ok(picture::tikz::board(board, coins, options.width))
}

fn gif(animation: &Animation, options: Options) -> Result<Vec<u8>> {
    let pixels_across = match options.width {
        None => animation.usual_pixels_across(),
        Some(Width::Pixels(pixels)) => pixels,
        Some(Width::Millimetres(_)) => return Err(bad_input("the --width of a GIF is in pixels, such as 800px")),
    };
    let most_pixels = animation.most_pixels_across().min(MAX_GIF_PIXELS_ACROSS);
    if pixels_across > most_pixels {
        return Err(bad_input(format!("a GIF of this game can have a --width of at most {most_pixels}px")));
    }
    if animation.is_long() {
        let frames = counted(animation.frame_count(), "frame");
        info!("drawing {frames}, {pixels_across} pixels wide; --steps N draws only the first N steps");
    }
    Ok(animation.gif(pixels_across, options.has_caption)?)
}
