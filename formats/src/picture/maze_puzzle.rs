//! A maze as a puzzle to print: the board, its start, and the rules.

use coinperm_core::{Board, Maze};
use maud::html;

use crate::picture::board::{CELL_SIDE, centre, picture_over};
use crate::picture::options::Options;
use crate::picture::page::Page;
use crate::picture::point::to_hundredths;
use crate::picture::still::Picture;
use crate::picture::style::INK;
use crate::words::counted;

const START_RADIUS: f64 = 0.42 * CELL_SIDE;
const START_FILL: &str = "#e6e9ef";
const RULES: &str = "Put two coins on the circle. At each move, pick either coin, and move it one cell the way the \
                     arrow under the other points. No coin may leave the board. Bring both back to the circle.";

pub fn picture(board: &Board, maze: &Maze, options: Options) -> Picture {
    let size = board.size();
    let start = html! {
        circle transform={"translate(" (centre(size * size / 2, size)) ")"} r=(to_hundredths(START_RADIUS))
            fill=(START_FILL) stroke=(INK) stroke-width="1" {}
    };
    let figure = picture_over(board, &start);
    let mut page = Page::new(options);
    page.add_figure(figure.size(), figure.body());
    page.add_caption(RULES);
    match maze.solution().len().checked_sub(1) {
        Some(moves) => page.add_caption(&format!("It can be done in {}, and no fewer.", counted(moves, "move"))),
        None => page.add_words("This maze has no solution."),
    }
    page.finish(format!("The maze on {board}"))
}
