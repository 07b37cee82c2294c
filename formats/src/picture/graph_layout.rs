//! Where the state graph's states go. Each cycle is a ring with its trees fanning outward, packed with others in rows.

use std::f64::consts::TAU;

use crate::picture::forest::Forest;
use crate::picture::point::Point;

pub const DOT_RADIUS: f64 = 2.2;
/// The distance between neighbours on a cycle, between the levels of a tree, and between its leaves.
const CYCLE_SPACING: f64 = 8.0;
const LEVEL_SPACING: f64 = 14.0;
const LEAF_SPACING: f64 = 6.0;
/// Room for the cycle's length, which is written inside.
const SMALLEST_RING_RADIUS: f64 = 15.0;
/// The room between components, and around them all.
const GAP: f64 = 16.0;
/// Rows are this many times as wide as a square of the components' area, which makes the picture wider than tall.
const ROW_WIDTH_FACTOR: f64 = 1.35;

pub struct GraphLayout {
    /// By state.
    pub places: Vec<Point>,
    /// By cycle.
    pub ring_centres: Vec<Point>,
    pub size: Point,
}

/// A cycle and its trees, placed around the origin.
struct Component {
    cycle_index: usize,
    offsets: Vec<(usize, Point)>,
    top_left: Point,
    /// With the gap that follows it.
    size: Point,
}

/// States that lie side by side: those of a cycle, or the children of one state.
struct Siblings<'a> {
    states: &'a [usize],
    /// How many of the component's leaves come before theirs, clockwise from the top.
    leaves_before: usize,
    /// How many steps they are from the cycle.
    level: u32,
}

/// Packs the components in rows, the tallest first.
pub fn lay_out(forest: &Forest) -> GraphLayout {
    let cycle_count = forest.cycles().len();
    let mut components: Vec<Component> = (0..cycle_count).map(|index| component(forest, index)).collect();
    components.sort_by(|one, other| other.size.y().total_cmp(&one.size.y()));
    let right_edge = row_width(&components) + 2.0 * GAP;

    let mut places = vec![Point::ORIGIN; forest.state_count()];
    let mut ring_centres = vec![Point::ORIGIN; cycle_count];
    let mut size = Point::ORIGIN;
    let mut next_corner = Point::new(GAP, GAP);
    for component in components {
        if next_corner.x() + component.size.x() > right_edge {
            next_corner = Point::new(GAP, size.y());
        }
        let centre = next_corner - component.top_left;
        ring_centres[component.cycle_index] = centre;
        for (state, offset) in component.offsets {
            places[state] = centre + offset;
        }
        size = size.max(next_corner + component.size);
        next_corner = next_corner + Point::new(component.size.x(), 0.0);
    }
    GraphLayout { places, ring_centres, size }
}

fn row_width(components: &[Component]) -> f64 {
    let mut area = 0.0;
    let mut widest = 0.0_f64;
    for component in components {
        area += component.size.x() * component.size.y();
        widest = widest.max(component.size.x());
    }
    widest.max(ROW_WIDTH_FACTOR * area.sqrt())
}

fn component(forest: &Forest, cycle_index: usize) -> Component {
    let offsets = place_around_origin(forest, &forest.cycles()[cycle_index]);
    // The ring is drawn whole, however few states are on it. The first of the offsets is one of them.
    let (_, on_ring) = offsets[0];
    let ring_radius = on_ring.length();
    let mut top_left = Point::new(-ring_radius, -ring_radius);
    let mut bottom_right = Point::new(ring_radius, ring_radius);
    for &(_, offset) in &offsets {
        top_left = top_left.min(offset);
        bottom_right = bottom_right.max(offset);
    }
    Component { cycle_index, offsets, top_left, size: bottom_right - top_left + Point::new(GAP, GAP) }
}

/// Each leaf gets an equal angle, and each state lies in the middle of its leaves' angles.
fn place_around_origin(forest: &Forest, cycle: &[usize]) -> Vec<(usize, Point)> {
    let leaf_count: usize = cycle.iter().map(|&state| forest.leaf_count(state)).sum();
    let circumference = (CYCLE_SPACING * cycle.len() as f64).max(LEAF_SPACING * leaf_count as f64);
    let ring_radius = (circumference / TAU).max(SMALLEST_RING_RADIUS);
    let angle_per_leaf = TAU / leaf_count as f64;

    let mut offsets = Vec::new();
    let mut waiting = vec![Siblings { states: cycle, leaves_before: 0, level: 0 }];
    while let Some(Siblings { states, mut leaves_before, level }) = waiting.pop() {
        let radius = ring_radius + LEVEL_SPACING * f64::from(level);
        for &state in states {
            let middle_leaf = leaves_before as f64 + forest.leaf_count(state) as f64 / 2.0;
            let angle = angle_per_leaf * middle_leaf - TAU / 4.0;
            offsets.push((state, Point::polar(radius, angle)));
            waiting.push(Siblings { states: forest.children(state), leaves_before, level: level + 1 });
            leaves_before += forest.leaf_count(state);
        }
    }
    offsets
}

#[cfg(test)]
mod tests {
    use coinperm_core::{Rule, notebook};

    use super::*;

    #[test]
    fn every_state_is_inside_the_picture_and_no_two_overlap() {
        for name in notebook::names() {
            let board = notebook::board(name).unwrap();
            for rule in [Rule::Sequential, Rule::Simultaneous] {
                let GraphLayout { places, size, .. } = lay_out(&Forest::of(&board, rule));
                for (index, &place) in places.iter().enumerate() {
                    assert!(place.x() > 0.0 && place.x() < size.x(), "{name}, {rule}");
                    assert!(place.y() > 0.0 && place.y() < size.y(), "{name}, {rule}");
                    for &earlier in &places[..index] {
                        assert!((place - earlier).length() > 2.0 * DOT_RADIUS, "{name}, {rule}");
                    }
                }
            }
        }
    }
}
