//! The two coins' paths through time. Time runs around the ring, and a slice across it is the board.

use std::f64::consts::TAU;

use coinperm_core::{Board, Rule};
use maud::html;

use super::point::{Point, short};
use super::still::Picture;
use super::style::{BLUE, FAINT, RED};
use super::trajectory::trajectory;
use crate::words::counted;

const SIZE: Point = Point::new(1000.0, 810.0);
const RING_RADIUS: f64 = 370.0;
/// The side of the board's slice.
const TUBE: f64 = 190.0;
/// How far above the ring the eye is, in radians.
const ELEVATION: f64 = 0.72;
/// Each step is cut so that the whole ring has at least this many pieces. They follow its curve, and sort by depth.
const FEWEST_PIECES: usize = 600;

/// Where a point appears, and how near it is, from −1 to 1. `across` and `up` run from −½ to ½ over the board.
fn project(turn: f64, across: f64, up: f64) -> (Point, f64) {
    let ring = Point::polar(RING_RADIUS + TUBE * across, TAU * (turn + 0.25));
    let (sine, cosine, height) = (ELEVATION.sin(), ELEVATION.cos(), TUBE * up);
    let nearness = (ring.y * cosine + height * sine) / (RING_RADIUS + TUBE / 2.0);
    (Point::new(ring.x, ring.y * sine - height * cosine) + SIZE * 0.5, nearness)
}

pub fn picture(board: &Board, rule: Rule) -> Picture {
    let (states, size) = (trajectory(board, rule), board.size());
    let steps = states.len() - 1;
    let cuts = FEWEST_PIECES.div_ceil(steps).max(2);
    let spread = |line: usize| if size == 1 { 0.0 } else { line as f64 / (size - 1) as f64 - 0.5 };
    let mut pieces = Vec::new();
    for (time, step) in states.windows(2).enumerate() {
        for (colour, from, to) in [(BLUE, step[0].0, step[1].0), (RED, step[0].1, step[1].1)] {
            let at = |cut: usize| {
                let share = cut as f64 / cuts as f64;
                let between = |from: usize, to: usize| spread(from) + (spread(to) - spread(from)) * share;
                project(
                    (time as f64 + share) / steps as f64,
                    between(from / size, to / size),
                    between(from % size, to % size),
                )
            };
            pieces.extend((0..cuts).map(|cut| (at(cut).1 + at(cut + 1).1, colour, at(cut).0, at(cut + 1).0)));
        }
    }
    pieces.sort_by(|one, other| one.0.total_cmp(&other.0));

    let edge = |(across, up): (f64, f64)| {
        (0..=120).map(move |at| {
            format!("{}{}", if at == 0 { 'M' } else { 'L' }, project(f64::from(at) / 120.0, across, up).0)
        })
    };
    let edges: String = [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)].into_iter().flat_map(edge).collect();
    let weight = (32.0 / (steps as f64).sqrt()).clamp(0.4, 3.2);
    let figure = html! {
        g fill="none" stroke-linecap="round" {
            path d=(edges) stroke=(FAINT) stroke-width="0.6" {}
            @for (nearness, colour, from, to) in pieces {
                path d={"M" (from) "L" (to)} stroke=(colour) stroke-width=(short(weight * (1.0 + 0.2 * nearness))) {}
            }
        }
    };
    let title = format!(
        "The first coin (blue) and the second (red) through {}, clockwise from the front",
        counted(steps, "step")
    );
    Picture::captioned(SIZE, title, &figure)
}
