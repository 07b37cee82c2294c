//! The multiway graph of the maze, with one shortest solution marked.
//!
//! States go clockwise by their distance from the start. The solution is the inner ring, and the other states at each
//! distance lie outside it. A move that loses ground curves back through the middle.

use std::collections::HashSet;
use std::f64::consts::TAU;

use coinperm_core::Maze;
use maud::html;

use crate::picture::options::Options;
use crate::picture::page::Page;
use crate::picture::path;
use crate::picture::point::Point;
use crate::picture::still::Picture;
use crate::picture::style::{BLUE, FAINT, INK, RED};
use crate::words::counted;

/// States are numbered breadth first from this one.
const START: usize = 0;
/// The start is at the top of the ring, which is a quarter turn before its right side.
const TOP_TURNS: f64 = -0.25;
/// The room between neighbours around the ring, and outward from it.
const SPACING_AROUND: f64 = 23.0;
const SPACING_OUTWARD: f64 = 19.0;
const SMALLEST_RING_RADIUS: f64 = 110.0;
const MARGIN: Point = Point::new(24.0, 24.0);
const DOT_RADIUS: f64 = 3.2;
const DEAD_END_RADIUS: f64 = DOT_RADIUS + 0.8;
const START_DIAMETER: f64 = 4.5 * DOT_RADIUS;
const ARROW_CLEARANCE: f64 = DOT_RADIUS + 1.5;
const ARROWHEAD_LENGTH: f64 = 4.5;
const SOLUTION_ARROWHEAD_LENGTH: f64 = 6.0;
/// A move that loses ground is pulled inward and sideways by these shares of its length.
const PULL_INWARD: f64 = 0.4;
const PULL_SIDEWAYS: f64 = 0.1;

pub fn picture(maze: &Maze, options: Options) -> Picture {
    let layout = Layout::of(maze);
    let solution_moves = solution_moves(maze);
    let mut solution_arrows = String::new();
    let mut other_arrows = String::new();
    for (from, to) in maze.moves() {
        if solution_moves.contains(&(from, to)) {
            solution_arrows += &layout.arrow(from, to, SOLUTION_ARROWHEAD_LENGTH);
        } else {
            other_arrows += &layout.arrow(from, to, ARROWHEAD_LENGTH);
        }
    }
    let places: Vec<Point> = (0..maze.states().len()).map(|state| layout.place(state)).collect();
    let figure = html! {
        g fill="none" stroke-linecap="round" stroke-linejoin="round" {
            path d=(other_arrows) stroke=(FAINT) stroke-width="1.1" {}
            path d=(solution_arrows) stroke=(RED) stroke-width="2.4" {}
            path d=(path::dots(&places)) stroke=(INK) stroke-width=(2.0 * DOT_RADIUS) {}
            @for state in maze.dead_ends() {
                circle transform={"translate(" (places[state]) ")"} r=(DEAD_END_RADIUS)
                    fill="white" stroke=(INK) stroke-width="1.5" {}
            }
            path d=(path::dots(&[places[START]])) stroke=(BLUE) stroke-width=(START_DIAMETER) {}
        }
    };
    Page::captioned(layout.size, &figure, caption(maze), options)
}

/// The graph in Graphviz's language. A node is labelled with the two coins' cells, as row,column from 1.
pub fn dot(maze: &Maze) -> String {
    let node = |state: usize| {
        let [one, other] = maze.states()[state].map(|(row, column)| format!("{},{}", row + 1, column + 1));
        format!("\"{one} {other}\"")
    };
    let solution_moves = solution_moves(maze);
    let mut text = format!("digraph maze {{\n  {} [shape=doublecircle];\n", node(START));
    for (from, to) in maze.moves() {
        let style = if solution_moves.contains(&(from, to)) { " [color=red, penwidth=2]" } else { "" };
        text += &format!("  {} -> {}{style};\n", node(from), node(to));
    }
    text + "}\n"
}

fn solution_moves(maze: &Maze) -> HashSet<(usize, usize)> {
    maze.solution().windows(2).map(|step| (step[0], step[1])).collect()
}

fn caption(maze: &Maze) -> String {
    let states = counted(maze.states().len(), "state");
    let solution = match maze.solution().len().checked_sub(1) {
        Some(move_count) => format!("Red: a shortest solution, of {}.", counted(move_count, "move")),
        None => "There is no solution.".to_owned(),
    };
    format!("{states}. Blue: the start. Hollow: dead ends. {solution}")
}

/// Where the states go.
struct Layout {
    /// By state, the fewest moves that reach it.
    distances: Vec<usize>,
    /// By state, its place as seen from `centre`.
    offsets: Vec<Point>,
    centre: Point,
    size: Point,
}

impl Layout {
    fn of(maze: &Maze) -> Self {
        let distances = distances_from_start(maze);
        let offsets = offsets_from_centre(maze, &distances);
        let top_left = offsets.iter().copied().fold(offsets[START], Point::min);
        let bottom_right = offsets.iter().copied().fold(offsets[START], Point::max);
        Self { distances, offsets, centre: MARGIN - top_left, size: bottom_right - top_left + MARGIN * 2.0 }
    }

    fn place(&self, state: usize) -> Point {
        self.centre + self.offsets[state]
    }

    fn arrow(&self, from: usize, to: usize, head_length: f64) -> String {
        if self.distances[to] > self.distances[from] {
            return path::arrow(self.place(from), self.place(to), ARROW_CLEARANCE, head_length);
        }
        let chord = self.offsets[to] - self.offsets[from];
        let middle = (self.offsets[from] + self.offsets[to]) * 0.5;
        // The pull inward stops at the centre. The one sideways parts a move from its reverse.
        let inward = middle.unit() * (PULL_INWARD * chord.length()).min(middle.length());
        let sideways = chord.quarter_turn() * PULL_SIDEWAYS;
        let control = self.centre + middle - inward + sideways;
        path::curved_arrow(self.place(from), control, self.place(to), ARROW_CLEARANCE, head_length)
    }
}

fn distances_from_start(maze: &Maze) -> Vec<usize> {
    let mut distances = vec![0; maze.states().len()];
    // States are numbered breadth first, so the earliest move to each comes from one step nearer.
    for (from, to) in maze.moves() {
        if to != START && distances[to] == 0 {
            distances[to] = distances[from] + 1;
        }
    }
    distances
}

/// Gives each distance a spoke, with the solution's state on the ring and the others outside it.
fn offsets_from_centre(maze: &Maze, distances: &[usize]) -> Vec<Point> {
    let spoke_count = distances.iter().max().map_or(0, |greatest| greatest + 1);
    let ring_radius = (SPACING_AROUND * spoke_count as f64 / TAU).max(SMALLEST_RING_RADIUS);
    let mut states_outside_ring = vec![0_u32; spoke_count];
    let mut offsets = Vec::new();
    for (state, &distance) in distances.iter().enumerate() {
        let mut radius = ring_radius;
        let is_in_solution = maze.solution().get(distance) == Some(&state);
        if !is_in_solution {
            states_outside_ring[distance] += 1;
            radius += SPACING_OUTWARD * f64::from(states_outside_ring[distance]);
        }
        let turns = distance as f64 / spoke_count as f64 + TOP_TURNS;
        offsets.push(Point::polar(radius, TAU * turns));
    }
    offsets
}
