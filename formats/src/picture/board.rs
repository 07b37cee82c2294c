//! The grid of arrows, and coins on it.

use coinperm_core::Board;
use maud::{Markup, html};

use crate::picture::options::Options;
use crate::picture::page::Page;
use crate::picture::path;
use crate::picture::point::{Point, to_hundredths};
use crate::picture::still::Picture;
use crate::picture::style::{BLUE, FAINT, RED};
use crate::picture::trajectory::State;

pub(super) const CELL_SIDE: f64 = 64.0;
pub(super) const MARGIN: f64 = 8.0;
/// Larger boards get smaller cells, so that the grid stays about this wide.
const WIDEST_GRID: f64 = 2400.0;
const ARROW_HALF_LENGTH: f64 = 0.27 * CELL_SIDE;
const ARROWHEAD_LENGTH: f64 = 0.17 * CELL_SIDE;
pub(super) const COIN_RADIUS: f64 = 0.4 * CELL_SIDE;

pub fn picture(board: &Board) -> Picture {
    picture_over(board, &html! {})
}

/// The board as a file. Only with coins on it has it a caption, which says which is which.
pub fn figure(board: &Board, coins: Option<State>, options: Options) -> Picture {
    let Some(State { first, second }) = coins else {
        return picture(board).with_width(options.width);
    };
    let size = board.size();
    let underlay = html! {
        @if first == second {
            (coin(centre(first, size), BLUE, RED))
        } @else {
            (coin(centre(first, size), BLUE, BLUE))
            (coin(centre(second, size), RED, RED))
        }
    };
    let drawing = picture_over(board, &underlay);
    let mut page = Page::new(options);
    page.add_figure(drawing.size(), drawing.body());
    page.add_caption("The first coin is blue, the second red");
    page.finish(format!("The board {board}, with its coins"))
}

/// A coin is two half discs, so that two coins on one cell can be shown as half of each.
pub(super) fn coin(centre: Point, left_colour: &str, right_colour: &str) -> Markup {
    let top = centre - Point::new(0.0, COIN_RADIUS);
    let diameter = 2.0 * COIN_RADIUS;
    let half = |sweep: u8| format!("a{COIN_RADIUS} {COIN_RADIUS} 0 0 {sweep} 0 {diameter}");
    let shape = |outline: String, colour: &str| {
        html! { path d=(outline) fill=(colour) fill-opacity="0.4" stroke=(colour) stroke-width="2" {} }
    };
    if left_colour == right_colour {
        // Two halves would show a seam.
        return shape(format!("M{top}{}M{top}{}", half(0), half(1)), left_colour);
    }
    html! {
        (shape(format!("M{top}{}", half(0)), left_colour))
        (shape(format!("M{top}{}", half(1)), right_colour))
    }
}

/// The board, drawn over `underlay`.
pub(super) fn picture_over(board: &Board, underlay: &Markup) -> Picture {
    let grid_side = board.size() as f64 * CELL_SIDE;
    let scale = to_hundredths((WIDEST_GRID / grid_side).min(1.0));
    let body = html! {
        g transform={"scale(" (scale) ")"} fill="none" stroke-linecap="round" stroke-linejoin="round" {
            (underlay)
            path d=(grid_lines(board.size(), grid_side)) stroke=(FAINT) stroke-width="2" {}
            path d=(arrows(board)) stroke="currentColor" stroke-width="4" {}
        }
    };
    let side = side(board.size()) * scale;
    Picture::new(Point::new(side, side), format!("The board {board}"), body)
}

/// The width of a board of this size with its margins, before any scaling.
pub(super) fn side(size: usize) -> f64 {
    size as f64 * CELL_SIDE + 2.0 * MARGIN
}

/// The middle of a cell, counted row by row from 0, on a board of this size.
pub(super) fn centre(cell: usize, size: usize) -> Point {
    let row = cell / size;
    let column = cell % size;
    Point::new(column as f64 + 0.5, row as f64 + 0.5) * CELL_SIDE + Point::new(MARGIN, MARGIN)
}

fn grid_lines(size: usize, grid_side: f64) -> String {
    let mut lines = String::new();
    for index in 0..=size {
        let offset = MARGIN + index as f64 * CELL_SIDE;
        lines += &format!("M{MARGIN} {offset}h{grid_side}");
        lines += &format!("M{offset} {MARGIN}v{grid_side}");
    }
    lines
}

fn arrows(board: &Board) -> String {
    let mut arrows = String::new();
    for (cell, symbol) in board.cells().enumerate() {
        let (down, right) = symbol.step();
        let half = Point::new(right.into(), down.into()).unit() * ARROW_HALF_LENGTH;
        let middle = centre(cell, board.size());
        arrows += &path::arrow(middle - half, middle + half, 0.0, ARROWHEAD_LENGTH);
    }
    arrows
}
