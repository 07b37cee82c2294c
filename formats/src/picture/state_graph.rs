//! The graph of all n⁴ states. Each cycle is a ring around its length, with its trees outside.

use coinperm_core::{Board, Rule};
use maud::{Markup, html};

use crate::picture::forest::{Forest, successors};
use crate::picture::graph_layout::{DOT_RADIUS, GraphLayout, lay_out};
use crate::picture::path;
use crate::picture::point::{Point, to_hundredths};
use crate::picture::still::Picture;
use crate::picture::style::{BLUE, INK, RED};
use crate::words::counted;

const ARROW_CLEARANCE: f64 = DOT_RADIUS + 0.5;
const ARROWHEAD_LENGTH: f64 = 3.2;
/// An arrowhead on a ring points this far outward of the tangent, so that its barbs lie on both sides of the curve.
const ARROWHEAD_LEAN: f64 = 2.0;
/// A cycle's length is written in a font of this share of its ring's radius, within these sizes.
const FONT_SIZE_PER_RADIUS: f64 = 0.3;
const SMALLEST_FONT_SIZE: f64 = 14.0;
const LARGEST_FONT_SIZE: f64 = 96.0;
/// How far the baseline is below the middle of a digit, as a share of the font's size.
const DIGIT_HALF_HEIGHT: f64 = 0.36;

/// One cycle as it is drawn.
struct Ring {
    centre: Point,
    radius: f64,
    cycle_length: usize,
}

pub fn picture(board: &Board, rule: Rule) -> Picture {
    let forest = Forest::of(board, rule);
    let layout = lay_out(&forest);
    let rings = rings(&forest, &layout);
    let tree_arrows = tree_arrows(&forest, &layout);
    let colour = if rule == Rule::Sequential { BLUE } else { RED };
    let figure = html! {
        g fill="none" stroke-linecap="round" stroke-linejoin="round" {
            @if !tree_arrows.is_empty() {
                path d=(tree_arrows) stroke=(INK) stroke-opacity="0.7" {}
            }
            @for ring in &rings {
                circle transform={"translate(" (ring.centre) ")"} r=(to_hundredths(ring.radius))
                    stroke=(colour) stroke-width="1.4" {}
            }
            path d=(ring_arrowheads(&forest, &layout)) stroke=(colour) stroke-width="1.2" {}
            path d=(path::dots(&layout.places)) stroke=(INK) stroke-width=(2.0 * DOT_RADIUS) {}
        }
        @for ring in &rings {
            (length_label(ring, colour))
        }
    };
    let states = counted(forest.state_count(), "state");
    let cycles = counted(rings.len(), "cycle");
    Picture::captioned(layout.size, format!("{states} in {cycles}, {rule} rule"), &figure)
}

/// The graph in Graphviz's language. A node is labelled with the two coins' cells, as row,column from 1.
pub fn dot(board: &Board, rule: Rule) -> String {
    let size = board.size();
    let cell_count = size * size;
    let cell_name = |cell: usize| format!("{},{}", cell / size + 1, cell % size + 1);
    let node = |state: usize| format!("\"{} {}\"", cell_name(state / cell_count), cell_name(state % cell_count));
    let mut text = format!("digraph states {{\n  label=\"{board}, {rule} rule\";\n");
    for (from, to) in successors(board, rule).into_iter().enumerate() {
        text += &format!("  {} -> {};\n", node(from), node(to));
    }
    text + "}\n"
}

fn rings(forest: &Forest, layout: &GraphLayout) -> Vec<Ring> {
    let mut rings = Vec::new();
    for (cycle, &centre) in forest.cycles().iter().zip(&layout.ring_centres) {
        let radius = (layout.places[cycle[0]] - centre).length();
        rings.push(Ring { centre, radius, cycle_length: cycle.len() });
    }
    rings
}

fn tree_arrows(forest: &Forest, layout: &GraphLayout) -> String {
    let mut arrows = String::new();
    for (parent, &parent_place) in layout.places.iter().enumerate() {
        for &child in forest.children(parent) {
            arrows += &path::arrow(layout.places[child], parent_place, ARROW_CLEARANCE, ARROWHEAD_LENGTH);
        }
    }
    arrows
}

/// A ring is the shaft of all its cycle's arrows, so each state on it needs only a head, just before its dot.
fn ring_arrowheads(forest: &Forest, layout: &GraphLayout) -> String {
    let mut arrowheads = String::new();
    for (cycle, &centre) in forest.cycles().iter().zip(&layout.ring_centres) {
        for &state in cycle {
            let offset = layout.places[state] - centre;
            let radius = offset.length();
            let outward = offset.unit();
            let before_dot = outward * radius - outward.quarter_turn() * ARROW_CLEARANCE;
            let tip = centre + before_dot.unit() * radius;
            let direction = (tip - centre).quarter_turn() + outward * ARROWHEAD_LEAN;
            arrowheads += &path::arrowhead(tip, direction, ARROWHEAD_LENGTH);
        }
    }
    arrowheads
}

fn length_label(ring: &Ring, colour: &str) -> Markup {
    let font_size = (FONT_SIZE_PER_RADIUS * ring.radius).clamp(SMALLEST_FONT_SIZE, LARGEST_FONT_SIZE);
    let baseline = ring.centre + Point::new(0.0, DIGIT_HALF_HEIGHT * font_size);
    html! {
        text transform={"translate(" (baseline) ")"} font-size=(to_hundredths(font_size))
            text-anchor="middle" fill=(colour) { (ring.cycle_length) }
    }
}
