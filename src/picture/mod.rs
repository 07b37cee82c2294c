//! Pictures. Each still is drawn once, as SVG, and `raster` turns that into pixels.

pub mod board;
pub mod maze;
pub mod play;
pub mod plot;
pub mod point;
pub mod raster;
pub mod state_graph;
pub mod torus;

use std::path::Path;

use anyhow::Result;
use coinperm_core::{Board, Game, Rule};
use maud::{Markup, html};

use self::point::{Point, short};
use crate::output_file::{OutputFile, extension};

const INK: &str = "#1f2430";
const FAINT: &str = "#9aa1ad";
/// The coins' colours, as in the notebook. They also differ in lightness.
const BLUE: &str = "#1f5fbf";
const RED: &str = "#e0523c";
const FONT: &str = "DejaVu Sans, Verdana, sans-serif";
/// The room under a figure for its caption.
const CAPTION_HEIGHT: f64 = 44.0;
const CAPTION_SIZE: f64 = 15.0;

/// A drawing, with its size in pixels and a description for those who cannot see it.
pub struct Picture {
    size: Point,
    title: String,
    body: Markup,
}

impl Picture {
    /// A drawing with its title written beneath it. A narrow one is centred over the words.
    fn captioned(size: Point, title: String, figure: &Markup) -> Self {
        let scale = (size.x / 1000.0).max(1.0);
        let width = size.x.max(0.6 * CAPTION_SIZE * (title.chars().count() + 2) as f64);
        let body = html! {
            g transform={"translate(" (short((width - size.x) / 2.0)) ")"} { (figure) }
            text x=(short(width / 2.0)) y=(short(size.y + 0.5 * CAPTION_HEIGHT * scale)) text-anchor="middle"
                font-size=(short(CAPTION_SIZE * scale)) fill="currentColor" { (title) }
        };
        Self { size: Point::new(width, size.y + CAPTION_HEIGHT * scale), title, body }
    }

    fn view_box(&self) -> String {
        format!("0 0 {} {}", self.size.x.ceil(), self.size.y.ceil())
    }

    /// A file of its own, on white.
    pub fn svg(&self) -> String {
        let markup = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(self.size.x.ceil()) height=(self.size.y.ceil())
                viewBox=(self.view_box()) color=(INK) font-family=(FONT) {
                title { (self.title) }
                rect width="100%" height="100%" fill="white" {}
                (self.body)
            }
        };
        markup.into_string() + "\n"
    }

    /// An element for a page, whose colours and width it takes.
    pub fn inline(&self) -> Markup {
        html! { svg viewBox=(self.view_box()) role="img" aria-label=(self.title) { (self.body) } }
    }
}

/// Writes a PNG if the extension asks for one, and otherwise an SVG.
pub fn save_still(picture: &Picture, path: &Path) -> Result<()> {
    OutputFile::save(path, &if extension(path) == "png" { raster::png(picture)? } else { picture.svg().into_bytes() })
}

/// The states of the game from opposite corners, up to and including the earliest that repeats.
fn trajectory(board: &Board, rule: Rule) -> Vec<(usize, usize)> {
    let (game, cells) = (Game::new(board, rule), board.size() * board.size());
    let (mut states, mut is_seen) = (vec![(0, cells - 1)], vec![false; cells * cells]);
    while let Some(&state) = states.last()
        && !std::mem::replace(&mut is_seen[state.0 * cells + state.1], true)
    {
        states.push(game.step(state));
    }
    states
}
