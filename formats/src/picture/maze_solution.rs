//! A maze's solution on its board.
//!
//! A long solution crosses each cell many times, and could not be followed on one board. So it is cut into panels,
//! which are read like a page. Each shows the board, the coins as they stand, and the next few moves, numbered.

use coinperm_core::{Board, Maze};
use maud::{Markup, html};

use crate::maze_moves::{Cell, Move, solution_moves};
use crate::picture::board::{CELL_SIDE, centre, picture_over, side};
use crate::picture::options::Options;
use crate::picture::page::{NARROWEST_FIGURE, Page};
use crate::picture::path;
use crate::picture::point::{Point, to_hundredths};
use crate::picture::still::Picture;
use crate::picture::style::{BLUE, INK, RED};
use crate::picture::text::DIGIT_HALF_HEIGHT;
use crate::picture::width::{MILLIMETRES_PER_INCH, MOST_CENTIMETRES, Width};
use crate::words::counted;

const MOST_MOVES_IN_PANEL: usize = 10;
/// The panels fill about the shape of an upright page.
const COLUMNS_PER_ROW: f64 = 0.7;
/// A wide picture has more columns than that, so long as the panels are shrunk to no less than this.
const LEAST_READABLE_SCALE: f64 = 0.5;
const GAP: f64 = 18.0;
const HEADING_HEIGHT: f64 = 26.0;
const HEADING_FONT_SIZE: f64 = 20.0;
const BOARD_ARROW_COLOUR: &str = "#7b8290";
const COIN_RADIUS: f64 = 0.36 * CELL_SIDE;
const TRAIL_WIDTH: f64 = 12.0;
/// A move's number is on a disc, with a point that shows the way.
const DISC_RADIUS: f64 = 14.0;
const POINT_LENGTH: f64 = 25.0;
const NUMBER_FONT_SIZE: f64 = 17.0;
const LONG_NUMBER_FONT_SIZE: f64 = 13.0;
/// TeX sets an exponent's exponent in this size.
const LEAST_READABLE_POINTS: f64 = 5.0;
const POINTS_PER_MILLIMETRE: f64 = 72.0 / MILLIMETRES_PER_INCH;

struct CoinStyle {
    outline: &'static str,
    tint: &'static str,
    disc: &'static str,
    number: &'static str,
}

/// One coin's discs are dark and the other's light, so they differ in black and white too.
const COIN_STYLES: [CoinStyle; 2] = [
    CoinStyle { outline: BLUE, tint: "#bcd0ee", disc: BLUE, number: "white" },
    CoinStyle { outline: RED, tint: "#fbdfda", disc: "white", number: INK },
];

/// Some consecutive moves, and at least one.
struct Panel {
    first_number: usize,
    moves: Vec<Move>,
}

/// `None` if the maze has no solution.
pub fn picture(board: &Board, maze: &Maze, options: Options) -> Option<Picture> {
    let moves = solution_moves(maze);
    if moves.is_empty() {
        return None;
    }
    let panels = cut_into_panels(&moves);
    let grid = Grid::new(board, panels.len(), options);
    let figure = html! {
        @for (index, panel) in panels.iter().enumerate() {
            @let corner = grid.corner(index / grid.columns, index % grid.columns);
            g transform={"translate(" (corner) ")"} { (panel.draw(board)) }
        }
    };
    let length = counted(moves.len(), "move");
    let caption =
        format!("A shortest solution, of {length}. Each coin has a colour, and starts each panel on its ring.");
    Some(Page::captioned(grid.size(), &figure, caption, options))
}

/// The moves' numbers are too small to read on paper.
pub struct SmallNumbers {
    pub points: f64,
    /// The least greater width at which they can be read, if there is one.
    pub centimetres_needed: Option<u32>,
}

/// `None` if the [`picture`] can be read when it is printed in its width, or else in a column's.
pub fn small_numbers(board: &Board, maze: &Maze, options: Options) -> Option<SmallNumbers> {
    let moves = solution_moves(maze);
    if moves.is_empty() {
        return None;
    }
    let panel_count = cut_into_panels(&moves).len();
    let points_at = |width: Width| {
        let grid = Grid::new(board, panel_count, Options { width: Some(width), ..options });
        let share_of_width = font_size_of(moves.len()) / grid.size().x().max(NARROWEST_FIGURE);
        share_of_width * width.millimetres() * POINTS_PER_MILLIMETRE
    };
    let width = options.width.unwrap_or(Width::COLUMN);
    let points = points_at(width);
    if points >= LEAST_READABLE_POINTS {
        return None;
    }
    let centimetres_needed = (1..=MOST_CENTIMETRES).find(|&centimetres| {
        let millimetres = 10.0 * f64::from(centimetres);
        millimetres > width.millimetres() && points_at(Width::Millimetres(millimetres)) >= LEAST_READABLE_POINTS
    });
    Some(SmallNumbers { points, centimetres_needed })
}

/// Where the panels go.
struct Grid {
    rows: usize,
    columns: usize,
    panel_width: f64,
}

impl Grid {
    fn new(board: &Board, panel_count: usize, options: Options) -> Self {
        let panel_width = side(board.size()) + GAP;
        let columns_of_upright_page = (panel_count as f64 * COLUMNS_PER_ROW).sqrt().ceil() as usize;
        let readable_columns = (options.units_across() / (LEAST_READABLE_SCALE * panel_width)) as usize;
        let columns = columns_of_upright_page.max(readable_columns).min(panel_count);
        Self { rows: panel_count.div_ceil(columns), columns, panel_width }
    }

    fn corner(&self, row: usize, column: usize) -> Point {
        let panel_height = self.panel_width + HEADING_HEIGHT;
        Point::new(GAP + column as f64 * self.panel_width, GAP + row as f64 * panel_height)
    }

    fn size(&self) -> Point {
        self.corner(self.rows, self.columns)
    }
}

fn cut_into_panels(moves: &[Move]) -> Vec<Panel> {
    let mut panels: Vec<Panel> = Vec::new();
    for (index, &next) in moves.iter().enumerate() {
        match panels.last_mut() {
            Some(panel) if panel.has_room_for(next) => panel.moves.push(next),
            _ => panels.push(Panel { first_number: index + 1, moves: vec![next] }),
        }
    }
    panels
}

impl Panel {
    /// A number goes halfway along its move, so two moves with the same middle would hide each other.
    fn has_room_for(&self, next: Move) -> bool {
        let twice_middle = |Move { from, to, .. }| (from.0 + to.0, from.1 + to.1);
        let is_taken = self.moves.iter().any(|&earlier| twice_middle(earlier) == twice_middle(next));
        !is_taken && self.moves.len() < MOST_MOVES_IN_PANEL
    }

    fn heading(&self) -> String {
        let first = self.first_number;
        let last = first + self.moves.len() - 1;
        if first == last { format!("Move {first}") } else { format!("Moves {first}–{last}") }
    }

    fn draw(&self, board: &Board) -> Markup {
        let size = board.size();
        let place = |(row, column): Cell| centre(row * size + column, size);
        let first = self.moves[0];
        // Coins on one cell are drawn one inside the other.
        let mover_radius = if first.from == first.guide { 0.75 * COIN_RADIUS } else { COIN_RADIUS };
        let underlay = html! {
            @for step in &self.moves {
                path d=(path::line(place(step.from), place(step.to)))
                    stroke=(COIN_STYLES[step.coin].tint) stroke-width=(TRAIL_WIDTH) {}
            }
            (coin(place(first.guide), COIN_RADIUS, &COIN_STYLES[1 - first.coin]))
            (coin(place(first.from), mover_radius, &COIN_STYLES[first.coin]))
        };
        html! {
            text x=(side(size) / 2.0) y=(HEADING_FONT_SIZE) text-anchor="middle" font-size=(HEADING_FONT_SIZE)
                fill="currentColor" { (self.heading()) }
            g transform={"translate(0 " (HEADING_HEIGHT) ")"} {
                g color=(BOARD_ARROW_COLOUR) { (picture_over(board, &underlay).body()) }
                @for (number, step) in (self.first_number..).zip(&self.moves) {
                    (numbered_move(number, place(step.from), place(step.to), &COIN_STYLES[step.coin]))
                }
            }
        }
    }
}

fn coin(place: Point, radius: f64, style: &CoinStyle) -> Markup {
    html! {
        circle transform={"translate(" (place) ")"} r=(to_hundredths(radius))
            fill=(style.tint) stroke=(style.outline) stroke-width="3" {}
    }
}

fn font_size_of(number: usize) -> f64 {
    if number < 100 { NUMBER_FONT_SIZE } else { LONG_NUMBER_FONT_SIZE }
}

fn numbered_move(number: usize, from: Point, to: Point, style: &CoinStyle) -> Markup {
    let forward = (to - from).unit();
    // The sides of the point are tangents of the disc.
    let cosine = DISC_RADIUS / POINT_LENGTH;
    let along = forward * (DISC_RADIUS * cosine);
    let across = forward.quarter_turn() * (DISC_RADIUS * (1.0 - cosine * cosine).sqrt());
    let tip = forward * POINT_LENGTH;
    let outline = format!("M{}A{DISC_RADIUS} {DISC_RADIUS} 0 1 1 {}L{tip}Z", along + across, along - across);

    let middle = (from + to) * 0.5;
    let font_size = font_size_of(number);
    html! {
        g transform={"translate(" (middle) ")"} {
            path d=(outline) fill=(style.disc) stroke=(style.outline) stroke-width="2" {}
            text y=(to_hundredths(DIGIT_HALF_HEIGHT * font_size)) text-anchor="middle" font-size=(font_size)
                fill=(style.number) { (number) }
        }
    }
}
