//! The multiway graph of the maze, with one shortest solution marked.

use std::collections::HashSet;

use coinperm_core::Maze;
use maud::html;

use super::point::{Point, arrow, dot as spot};
use super::{BLUE, FAINT, INK, Picture, RED, stress};
use crate::words::counted;

const EDGE: f64 = 34.0;
const MARGIN: f64 = 36.0;
const DOT_RADIUS: f64 = 3.2;

fn winning_moves(maze: &Maze) -> HashSet<(usize, usize)> {
    maze.solution().windows(2).map(|step| (step[0], step[1])).collect()
}

pub fn picture(maze: &Maze) -> Picture {
    let places = stress::lay_out(maze.states().len(), maze.moves());
    let corner = |pick: fn(f64, f64) -> f64| {
        places.iter().fold(places[0], |corner, at| Point::new(pick(corner.x, at.x), pick(corner.y, at.y)))
    };
    let (low, high, margin) = (corner(f64::min), corner(f64::max), Point::new(MARGIN, MARGIN));
    let at = |state: usize| (places[state] - low) * EDGE + margin;
    let winning = winning_moves(maze);
    let arrows = |wins: bool| -> String {
        let moves = maze.moves().filter(|step| winning.contains(step) == wins);
        moves.map(|(from, to)| arrow(at(from), at(to), DOT_RADIUS + 1.5, if wins { 6.5 } else { 5.0 })).collect()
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
    Picture::captioned((high - low) * EDGE + margin * 2.0, title, &figure)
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
