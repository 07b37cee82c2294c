//! The multiway graph of the maze, with one shortest solution marked.
//!
//! States go clockwise by their distance from the start. The solution is the inner ring, and the other states at each
//! distance lie outside it. A move that loses ground curves back through the middle.

use std::collections::HashSet;
use std::f64::consts::TAU;

use coinperm_core::Maze;
use maud::html;

use super::point::{Point, arrow, barbs, dot as spot};
use super::still::Picture;
use super::style::{BLUE, FAINT, INK, RED};
use crate::words::counted;

/// The room between neighbours around the ring, and outward from it.
const STEP: f64 = 23.0;
const LAYER: f64 = 19.0;
const SMALLEST_RING: f64 = 110.0;
const MARGIN: f64 = 24.0;
const DOT_RADIUS: f64 = 3.2;

fn winning_moves(maze: &Maze) -> HashSet<(usize, usize)> {
    maze.solution().windows(2).map(|step| (step[0], step[1])).collect()
}

/// Each state's distance from the start, and its place around the origin.
fn lay_out(maze: &Maze) -> (Vec<usize>, Vec<Point>) {
    let count = maze.states().len();
    // States are numbered breadth first, so the earliest move to each comes from one step nearer.
    let mut distances = vec![0; count];
    for (from, to) in maze.moves() {
        if to > 0 && distances[to] == 0 {
            distances[to] = distances[from] + 1;
        }
    }
    let steps = distances[count - 1] + 1;
    let (ring, mut stacked) = ((STEP * steps as f64 / TAU).max(SMALLEST_RING), vec![0; steps]);
    let place = |(state, &distance): (usize, &usize)| {
        let is_winning = maze.solution().get(distance) == Some(&state);
        stacked[distance] += u32::from(!is_winning);
        let layer = if is_winning { 0 } else { stacked[distance] };
        Point::polar(ring + LAYER * f64::from(layer), TAU * (distance as f64 / steps as f64 - 0.25))
    };
    let places = distances.iter().enumerate().map(place).collect();
    (distances, places)
}

pub fn picture(maze: &Maze) -> Picture {
    let (distances, places) = lay_out(maze);
    let corner = |pick: fn(f64, f64) -> f64| {
        places.iter().fold(Point::default(), |corner, at| Point::new(pick(corner.x, at.x), pick(corner.y, at.y)))
    };
    let (low, high, margin) = (corner(f64::min), corner(f64::max), Point::new(MARGIN, MARGIN));
    let (centre, winning) = (margin - low, winning_moves(maze));
    let at = |state: usize| centre + places[state];
    let draw = |(from, to): (usize, usize), head: f64| {
        if distances[to] > distances[from] {
            return arrow(at(from), at(to), DOT_RADIUS + 1.5, head);
        }
        let (chord, middle) = (places[to] - places[from], (places[from] + places[to]) * 0.5);
        let bend = centre + middle - middle.unit() * (0.4 * chord.length()).min(middle.length()) + chord.across() * 0.1;
        let tip = at(to) - (at(to) - bend).unit() * (DOT_RADIUS + 1.5);
        format!("M{}Q{bend} {tip}{}", at(from), barbs(tip, tip - bend, head))
    };
    let arrows = |wins: bool| -> String {
        maze.moves()
            .filter(|step| winning.contains(step) == wins)
            .map(|step| draw(step, if wins { 6.0 } else { 4.5 }))
            .collect()
    };
    let figure = html! {
        g fill="none" stroke-linecap="round" stroke-linejoin="round" {
            path d=(arrows(false)) stroke=(FAINT) stroke-width="1.1" {}
            path d=(arrows(true)) stroke=(RED) stroke-width="2.4" {}
            path d=((0..places.len()).map(at).map(spot).collect::<String>()) stroke=(INK) stroke-width=(2.0 * DOT_RADIUS) {}
            @for state in maze.dead_ends() {
                circle transform={"translate(" (at(state)) ")"} r=(DOT_RADIUS + 0.8) fill="white" stroke=(INK) stroke-width="1.5" {}
            }
            path d=(spot(at(0))) stroke=(BLUE) stroke-width=(4.5 * DOT_RADIUS) {}
        }
    };
    let solution = match maze.solution().len().checked_sub(1) {
        Some(moves) => format!("Red: a shortest solution, of {}.", counted(moves, "move")),
        None => "There is no solution.".to_owned(),
    };
    let title = format!("{}. Blue: the start. Hollow: dead ends. {solution}", counted(places.len(), "state"));
    Picture::captioned(high - low + margin * 2.0, title, &figure)
}

/// A node is labelled with the two coins' cells, as row,column from 1.
pub fn dot(maze: &Maze) -> String {
    let name = |state: usize| {
        let [one, other] = maze.states()[state].map(|(row, column)| format!("{},{}", row + 1, column + 1));
        format!("\"{one} {other}\"")
    };
    let winning = winning_moves(maze);
    let edges = maze.moves().map(|(from, to)| {
        let mark = if winning.contains(&(from, to)) { " [color=red, penwidth=2]" } else { "" };
        format!("  {} -> {}{mark};\n", name(from), name(to))
    });
    format!("digraph maze {{\n  {} [shape=doublecircle];\n{}}}\n", name(0), edges.collect::<String>())
}
