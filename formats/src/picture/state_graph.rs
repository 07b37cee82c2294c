//! The graph of all n⁴ states. Each cycle is a ring around its length, with its trees outside.

use coinperm_core::{Board, Rule};
use maud::{Markup, html};

use crate::picture::component::{Component, LEVEL_SPACING, STATE_SPACING};
use crate::picture::forest::{Forest, successors};
use crate::picture::graph_layout::{GraphLayout, USUAL_LEAST_RING_RADIUS, lay_out};
use crate::picture::options::Options;
use crate::picture::page::Page;
use crate::picture::path;
use crate::picture::point::{Point, to_hundredths};
use crate::picture::still::Picture;
use crate::picture::style::{BLUE, INK, RED};
use crate::picture::text::{DIGIT_HALF_HEIGHT, FONT_SIZE};
use crate::words::counted;

/// These four shrink with the smallest ring.
const WIDEST_DOT: f64 = 3.6;
const RING_LINE_WIDTH: f64 = 1.0;
const ARROWHEAD_LENGTH: f64 = 3.0;
const WIDEST_TREE_LINE: f64 = 0.7;
/// A dot fills at most this share of the distance to the next, and a line these shares of a dot.
const DOT_PER_SPACING: f64 = 0.68;
const TREE_LINE_PER_DOT: f64 = 0.3;
const RING_LINE_PER_DOT: f64 = 0.4;
const TREE_COLOUR: &str = "#6b7280";
/// An edge has an arrowhead if it is this many heads long. A ring of shorter edges has one at the second distance.
const SHORTEST_EDGE_IN_HEADS: f64 = 3.5;
const HEADS_APART_ON_CROWDED_RING: f64 = 20.0;
/// A cycle's length is written in a font of this share of its ring's radius, within these sizes.
const FONT_SIZE_PER_RADIUS: f64 = 0.3;
const LARGEST_FONT_SIZE: f64 = 2.0 * FONT_SIZE;
/// In a shrunken ring the font is as large as the radius allows.
const MOST_FONT_SIZE_PER_RADIUS: f64 = 1.15;
/// With no width given, a unit has this many pixels at zoom 1, and more as the zoom falls.
const PIXELS_PER_UNIT: f64 = 2.0;
const MOST_USUAL_PIXELS: f64 = 2500.0;

pub fn picture(board: &Board, rule: Rule, options: Options) -> Picture {
    let forest = Forest::of(board, rule);
    let mut page = Page::new(options);
    let layout = lay_out(&forest, page.width());
    let pen = Pen::for_layout(&layout, if rule == Rule::Sequential { BLUE } else { RED });
    let figure = html! {
        g fill="none" stroke-linecap="round" stroke-linejoin="round" text-anchor="middle" {
            @for (centre, component) in &layout.components {
                g transform={"translate(" (centre) ")"} {
                    @if !component.tree_edges.is_empty() { (pen.trees(component)) }
                    (pen.ring(component))
                    (pen.length_label(component))
                }
            }
        }
    };
    let states = counted(forest.state_count(), "state");
    let cycles = counted(forest.cycles().len(), "cycle");
    let title = format!("{states} in {cycles}, {rule} rule");
    page.add_figure(layout.size, &figure);
    page.prefer_pixels_across((PIXELS_PER_UNIT * page.width() / layout.zoom).min(MOST_USUAL_PIXELS));
    page.add_caption(&title);
    page.finish(title)
}

/// The graph in Graphviz's language. A node is labelled with the two coins' cells, as row,column from 1.
pub fn dot(board: &Board, rule: Rule, has_caption: bool) -> String {
    let size = board.size();
    let cell_count = size * size;
    let cell_name = |cell: usize| format!("{},{}", cell / size + 1, cell % size + 1);
    let node = |state: usize| format!("\"{} {}\"", cell_name(state / cell_count), cell_name(state % cell_count));
    let mut text = "digraph states {\n".to_owned();
    if has_caption {
        text += &format!("  label=\"{board}, {rule} rule\";\n");
    }
    for (from, to) in successors(board, rule).into_iter().enumerate() {
        text += &format!("  {} -> {};\n", node(from), node(to));
    }
    text + "}\n"
}

/// The colour and the sizes with which one graph is drawn.
struct Pen {
    ring_colour: &'static str,
    zoom: f64,
    /// It is below 1 where the cycles are so many that the smallest ring has shrunk.
    scale: f64,
}

impl Pen {
    fn for_layout(layout: &GraphLayout, ring_colour: &'static str) -> Self {
        Self { ring_colour, zoom: layout.zoom, scale: layout.least_ring_radius / USUAL_LEAST_RING_RADIUS }
    }

    fn dot_width(&self, spacing: f64) -> f64 {
        (DOT_PER_SPACING * spacing).min(WIDEST_DOT * self.scale)
    }

    fn head_length(&self) -> f64 {
        ARROWHEAD_LENGTH * self.scale
    }

    fn trees(&self, component: &Component) -> Markup {
        let dot_width = self.dot_width(STATE_SPACING * self.zoom);
        let line_width = (TREE_LINE_PER_DOT * dot_width).min(WIDEST_TREE_LINE * self.scale);
        let has_room_for_heads = LEVEL_SPACING * self.zoom >= SHORTEST_EDGE_IN_HEADS * self.head_length();
        let mut lines = String::new();
        let mut places = Vec::new();
        for edge in &component.tree_edges {
            places.push(edge[0]);
            lines += &path::through(edge);
            if has_room_for_heads {
                // Several edges can end on one state, so each has its head halfway along.
                let before = edge[edge.len() / 2 - 1];
                let after = edge[edge.len() / 2];
                lines += &self.arrowhead_around((before + after) * 0.5, after - before);
            }
        }
        html! {
            path d=(lines) stroke=(TREE_COLOUR) stroke-width={(format!("{line_width:.3}"))} {}
            (dots(&places, dot_width))
        }
    }

    fn ring(&self, component: &Component) -> Markup {
        let radius = component.ring_radius;
        let places: Vec<Point> = component.arcs().map(|(start, _)| Point::polar(radius, start)).collect();
        let shortest_arc = component.arcs().map(|(start, end)| radius * (end - start)).fold(f64::INFINITY, f64::min);
        let dot_width = self.dot_width(shortest_arc);
        let widest_line = RING_LINE_WIDTH * self.scale;
        let line_width = (RING_LINE_PER_DOT * dot_width).clamp(widest_line / 2.0, widest_line);
        html! {
            g stroke=(self.ring_colour) stroke-width=(to_hundredths(widest_line)) {
                circle r=(to_hundredths(radius)) stroke-width=(to_hundredths(line_width)) {}
                path d=(self.ring_arrowheads(component)) {}
            }
            (dots(&places, dot_width))
        }
    }

    /// A ring is the shaft of all its cycle's arrows, so they need only heads.
    fn ring_arrowheads(&self, component: &Component) -> String {
        let radius = component.ring_radius;
        let mut arrowheads = String::new();
        let mut heads_since_last = HEADS_APART_ON_CROWDED_RING / 2.0;
        for (start, end) in component.arcs() {
            let length_in_heads = radius * (end - start) / self.head_length();
            heads_since_last += length_in_heads;
            if length_in_heads >= SHORTEST_EDGE_IN_HEADS || heads_since_last >= HEADS_APART_ON_CROWDED_RING {
                let middle = Point::polar(radius, (start + end) / 2.0);
                arrowheads += &self.arrowhead_around(middle, middle.quarter_turn());
                heads_since_last = 0.0;
            }
        }
        arrowheads
    }

    fn arrowhead_around(&self, middle: Point, direction: Point) -> String {
        let tip = middle + direction.unit() * (self.head_length() / 2.0);
        path::arrowhead(tip, direction, self.head_length())
    }

    fn length_label(&self, component: &Component) -> Markup {
        let radius = component.ring_radius;
        let length = component.cycle_angles.len();
        // A digit is about 0.64 of the font's size wide, so this leaves a margin inside the ring.
        let size_that_fits = radius * MOST_FONT_SIZE_PER_RADIUS.min(2.0 / f64::from(length.ilog10() + 1));
        let font_size = (FONT_SIZE_PER_RADIUS * radius).clamp(FONT_SIZE, LARGEST_FONT_SIZE).min(size_that_fits);
        html! {
            text y=(to_hundredths(DIGIT_HALF_HEIGHT * font_size)) font-size=(to_hundredths(font_size))
                fill=(self.ring_colour) { (length) }
        }
    }
}

fn dots(places: &[Point], width: f64) -> Markup {
    html! { path d=(path::dots(places)) stroke=(INK) stroke-width={(format!("{width:.3}"))} {} }
}
