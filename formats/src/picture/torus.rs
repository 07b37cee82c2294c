//! The two coins' paths through time. Time runs around the ring, and a slice across it is the board.

use std::f64::consts::TAU;

use coinperm_core::{Board, Rule};
use maud::{Markup, html};

use crate::picture::options::Options;
use crate::picture::page::Page;
use crate::picture::path;
use crate::picture::point::{Point, to_hundredths};
use crate::picture::still::Picture;
use crate::picture::style::FAINT;
use crate::picture::text::{FONT_SIZE, width_of};
use crate::picture::trajectory::{State, trajectory};
use crate::words::counted;

const SIZE: Point = Point::new(1000.0, 810.0);
/// Thin lines in the coins' usual colours print as nearly the same grey. These are far apart in lightness.
const DARK_BLUE: &str = "#0f3575";
const LIGHT_RED: &str = "#f58a75";
/// The second coin's dot is the larger, so that it shows around the first's when they start on one cell.
const FIRST_DOT_RADIUS: f64 = 10.0;
const SECOND_DOT_RADIUS: f64 = 15.0;
const RING_RADIUS: f64 = 370.0;
/// The side of the board's slice.
const SLICE_SIDE: f64 = 190.0;
/// How far above the ring the eye is.
const ELEVATION_RADIANS: f64 = 0.72;
/// Time starts at the front of the ring, which is a quarter turn from its right side.
const FRONT_TURNS: f64 = 0.25;
/// Each step is cut so that the whole ring has at least this many pieces. They follow its curve, and sort by depth.
const FEWEST_PIECES: usize = 600;
const FEWEST_PIECES_PER_STEP: usize = 2;
/// Each of the ring's four edges is drawn as this many straight lines.
const LINES_PER_EDGE: u32 = 120;
/// A path is this wide, divided by the root of its steps, within these widths.
const PATH_WIDTH_SCALE: f64 = 32.0;
const THINNEST_PATH: f64 = 0.4;
const WIDEST_PATH: f64 = 3.2;
/// How much wider a piece is, for each unit of its nearness.
const WIDENING_WITH_NEARNESS: f64 = 0.2;

/// A place in the board's slice. Both coordinates run from −½ to ½ over the board.
#[derive(Clone, Copy)]
struct SlicePlace {
    outward: f64,
    upward: f64,
}

/// A place in the ring, as the eye sees it.
struct Projection {
    point: Point,
    /// From −1 at the back to 1 at the front.
    nearness: f64,
}

/// A short straight piece of a coin's path.
struct Piece {
    from: Point,
    to: Point,
    /// The sum of both ends' nearness.
    nearness: f64,
    colour: &'static str,
}

pub fn picture(board: &Board, rule: Rule, start: State, options: Options) -> Picture {
    let states = trajectory(board, rule, start);
    let step_count = states.len() - 1;
    let mut pieces = cut_into_pieces(&states, board.size());
    // Near pieces are drawn last, so that they cover far ones.
    pieces.sort_by(|one, other| one.nearness.total_cmp(&other.nearness));

    let path_width = (PATH_WIDTH_SCALE / (step_count as f64).sqrt()).clamp(THINNEST_PATH, WIDEST_PATH);
    // The figure is scaled to the page, and its one word must come out as large as the caption's.
    let word_scale = SIZE.x() / options.units_across();
    let figure = html! {
        g fill="none" stroke-linecap="round" {
            path d=(ring_edges()) stroke=(FAINT) stroke-opacity="0.6" stroke-width="1.2" {}
            @for piece in pieces {
                @let width = path_width * (1.0 + WIDENING_WITH_NEARNESS * piece.nearness);
                path d=(path::line(piece.from, piece.to)) stroke=(piece.colour) stroke-width=(to_hundredths(width)) {}
            }
        }
        (draw_start(start, board.size(), word_scale))
    };
    let steps = counted(step_count, "step");
    let title = format!("The first coin (dark blue) and the second (light red) through {steps}");
    Page::captioned(SIZE + Point::new(0.0, 1.2 * FONT_SIZE * word_scale), &figure, title, options)
}

/// A dot where each coin starts. A dashed line leads down to the word "start", and an arrow shows which way time runs.
fn draw_start(start: State, size: usize, word_scale: f64) -> Markup {
    let top = project(0.0, SlicePlace { outward: -0.5, upward: 0.5 }).point;
    let foot = Point::new(top.x(), SIZE.y());
    let arrow_tail = Point::new(-0.7 * width_of("start"), 0.6 * FONT_SIZE);
    let arrow = path::arrow(arrow_tail, arrow_tail - Point::new(1.5 * FONT_SIZE, 0.0), 0.0, 0.3 * FONT_SIZE);
    let dots = [(start.second, SECOND_DOT_RADIUS, LIGHT_RED), (start.first, FIRST_DOT_RADIUS, DARK_BLUE)];
    html! {
        path d=(path::line(top, foot)) stroke="currentColor" stroke-width="1.5" stroke-dasharray="8 8" {}
        @for (cell, radius, colour) in dots {
            circle transform={"translate(" (project(0.0, place_of(cell, size)).point) ")"} r=(radius)
                fill=(colour) stroke="white" stroke-width="2" {}
        }
        g transform={"translate(" (foot) ") scale(" (to_hundredths(word_scale)) ")"} {
            text y=(to_hundredths(0.9 * FONT_SIZE)) text-anchor="middle" font-size=(FONT_SIZE) fill="currentColor" {
                "start"
            }
            path d=(arrow) fill="none" stroke="currentColor" stroke-width="0.8" {}
        }
    }
}

/// Both coins' paths through `states`, which go once around the ring.
fn cut_into_pieces(states: &[State], size: usize) -> Vec<Piece> {
    let step_count = states.len() - 1;
    let pieces_per_step = FEWEST_PIECES.div_ceil(step_count).max(FEWEST_PIECES_PER_STEP);
    let mut pieces = Vec::new();
    for (time, step) in states.windows(2).enumerate() {
        let moves = [(DARK_BLUE, step[0].first, step[1].first), (LIGHT_RED, step[0].second, step[1].second)];
        for (colour, from_cell, to_cell) in moves {
            let project_cut = |cut: usize| {
                let share_of_step = cut as f64 / pieces_per_step as f64;
                let turns = (time as f64 + share_of_step) / step_count as f64;
                project(turns, between(place_of(from_cell, size), place_of(to_cell, size), share_of_step))
            };
            for cut in 0..pieces_per_step {
                let from = project_cut(cut);
                let to = project_cut(cut + 1);
                pieces.push(Piece { from: from.point, to: to.point, nearness: from.nearness + to.nearness, colour });
            }
        }
    }
    pieces
}

/// Rows run outward, and columns upward.
fn place_of(cell: usize, size: usize) -> SlicePlace {
    if size == 1 {
        return SlicePlace { outward: 0.0, upward: 0.0 };
    }
    let coordinate = |row_or_column: usize| row_or_column as f64 / (size - 1) as f64 - 0.5;
    SlicePlace { outward: coordinate(cell / size), upward: coordinate(cell % size) }
}

fn between(from: SlicePlace, to: SlicePlace, share: f64) -> SlicePlace {
    SlicePlace {
        outward: from.outward + (to.outward - from.outward) * share,
        upward: from.upward + (to.upward - from.upward) * share,
    }
}

/// How `place` appears in the slice that is `turns` of the way around the ring.
fn project(turns: f64, place: SlicePlace) -> Projection {
    let from_above = Point::polar(RING_RADIUS + SLICE_SIDE * place.outward, TAU * (turns + FRONT_TURNS));
    let height = SLICE_SIDE * place.upward;
    let sine = ELEVATION_RADIANS.sin();
    let cosine = ELEVATION_RADIANS.cos();
    let downward = from_above.y() * sine - height * cosine;
    let toward_eye = from_above.y() * cosine + height * sine;
    let outer_radius = RING_RADIUS + SLICE_SIDE / 2.0;
    Projection { point: Point::new(from_above.x(), downward) + SIZE * 0.5, nearness: toward_eye / outer_radius }
}

/// The circles that the board's four corners trace.
fn ring_edges() -> String {
    let mut edges = String::new();
    for outward in [-0.5, 0.5] {
        for upward in [-0.5, 0.5] {
            for index in 0..=LINES_PER_EDGE {
                let turns = f64::from(index) / f64::from(LINES_PER_EDGE);
                let point = project(turns, SlicePlace { outward, upward }).point;
                let command = if index == 0 { 'M' } else { 'L' };
                edges += &format!("{command}{point}");
            }
        }
    }
    edges
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From 0 for black to 255 for white, as a printer weighs red, green and blue.
    fn grey(colour: &str) -> f64 {
        let [_, red, green, blue] = u32::from_str_radix(&colour[1..], 16).unwrap().to_be_bytes();
        0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue)
    }

    #[test]
    fn the_paths_differ_in_black_and_white() {
        assert!(grey(LIGHT_RED) - grey(DARK_BLUE) > 100.0);
    }

    #[test]
    fn each_path_starts_at_a_dot_even_without_a_caption() {
        let board: Board = "013/320/003".parse().unwrap();
        let start = State { first: 1, second: 5 };
        let svg = picture(&board, Rule::Sequential, start, Options { width: None, has_caption: false }).svg();
        assert!(svg.contains(">start<"));
        let pieces = cut_into_pieces(&trajectory(&board, Rule::Sequential, start), 3);
        for (colour, radius) in [(DARK_BLUE, FIRST_DOT_RADIUS), (LIGHT_RED, SECOND_DOT_RADIUS)] {
            let from = pieces.iter().find(|piece| piece.colour == colour).unwrap().from;
            assert!(svg.contains(&format!(r#"translate({from})" r="{radius}" fill="{colour}""#)), "{colour}");
        }
    }
}
