//! The grid of arrows.

use coinperm_core::Board;
use maud::{Markup, html};

use super::point::{Point, arrow, short};
use super::still::Picture;
use super::style::FAINT;

pub(super) const CELL: f64 = 64.0;
pub(super) const MARGIN: f64 = 8.0;
/// Larger boards get smaller cells, so that the picture stays about this wide.
const WIDEST: f64 = 2400.0;

pub(super) fn centre(cell: usize, size: usize) -> Point {
    Point::new((cell % size) as f64 + 0.5, (cell / size) as f64 + 0.5) * CELL + Point::new(MARGIN, MARGIN)
}

pub fn picture(board: &Board) -> Picture {
    over(board, &html! {})
}

/// The board, drawn over `underlay`.
pub(super) fn over(board: &Board, underlay: &Markup) -> Picture {
    let (size, side) = (board.size(), board.size() as f64 * CELL);
    let rule = |line: usize| format!("M{MARGIN} {0}h{side}M{0} {MARGIN}v{side}", MARGIN + line as f64 * CELL);
    let arrows = board.cells().enumerate().map(|(cell, symbol)| {
        let (down, right) = symbol.step();
        let half = Point::new(right.into(), down.into()).unit() * (0.27 * CELL);
        arrow(centre(cell, size) - half, centre(cell, size) + half, 0.0, 0.17 * CELL)
    });
    let scale = short((WIDEST / side).min(1.0));
    let body = html! {
        g transform={"scale(" (scale) ")"} fill="none" stroke-linecap="round" stroke-linejoin="round" {
            (underlay)
            path d=((0..=size).map(rule).collect::<String>()) stroke=(FAINT) stroke-width="2" {}
            path d=(arrows.collect::<String>()) stroke="currentColor" stroke-width="4" {}
        }
    };
    let width = (side + 2.0 * MARGIN) * scale;
    Picture::new(Point::new(width, width), format!("The board {board}"), body)
}
