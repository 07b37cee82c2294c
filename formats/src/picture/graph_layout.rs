//! Fits the state graph's components on a page.
//!
//! The smallest ring has a fixed size, so that the length inside it can be read. All else is multiplied by a *zoom*,
//! which is about the greatest at which the picture is not much taller than wide.

use crate::picture::component::Component;
use crate::picture::forest::Forest;
use crate::picture::packing::pack;
use crate::picture::point::Point;

/// Room for a cycle's length, in the size of a caption.
pub const USUAL_LEAST_RING_RADIUS: f64 = 13.0;
/// Where the cycles are many, the smallest ring shrinks until that many would fill this share of a square page.
const MOST_SHARE_OF_SMALL_RINGS: f64 = 0.75;
/// The room between components, as a share of the smallest ring's radius.
const GAP_PER_RADIUS: f64 = 0.55;
const MOST_HEIGHT_PER_WIDTH: f64 = 1.1;
const LEAST_ZOOM: f64 = 0.0005;
const MOST_ZOOM: f64 = 6.0;
const ZOOM_HALVINGS: u32 = 10;

pub struct GraphLayout {
    /// Each has the centre of its ring.
    pub components: Vec<(Point, Component)>,
    pub size: Point,
    pub zoom: f64,
    pub least_ring_radius: f64,
}

pub fn lay_out(forest: &Forest, page_width: f64) -> GraphLayout {
    let mut best = lay_out_at(forest, page_width, LEAST_ZOOM).expect("at this zoom even 11⁴ levels fit across");
    let mut too_great = MOST_ZOOM;
    for _ in 0..ZOOM_HALVINGS {
        let zoom = (best.zoom * too_great).sqrt();
        match lay_out_at(forest, page_width, zoom) {
            Some(layout) if layout.size.y() <= MOST_HEIGHT_PER_WIDTH * page_width => best = layout,
            _ => too_great = zoom,
        }
    }
    best
}

/// `None` if a component is wider than the page.
fn lay_out_at(forest: &Forest, page_width: f64, zoom: f64) -> Option<GraphLayout> {
    let least_ring_radius = least_ring_radius(forest.cycles().len(), page_width);
    let gap = Point::new(least_ring_radius, least_ring_radius) * GAP_PER_RADIUS;
    let mut components = Vec::new();
    let mut sizes = Vec::new();
    for cycle in forest.cycles() {
        let component = Component::lay_out(forest, cycle, zoom, least_ring_radius);
        let (top_left, bottom_right) = component.bounds();
        sizes.push(bottom_right - top_left + gap);
        components.push((gap * 0.5 - top_left, component));
    }

    let corners = pack(&sizes, page_width)?;
    let used = corners.iter().zip(&sizes).map(|(&corner, &size)| corner + size).fold(Point::ORIGIN, Point::max);
    let indent = Point::new((page_width - used.x()) / 2.0, 0.0);
    for ((centre, _), corner) in components.iter_mut().zip(corners) {
        *centre = *centre + corner + indent;
    }
    Some(GraphLayout { components, size: Point::new(page_width, used.y()), zoom, least_ring_radius })
}

fn least_ring_radius(cycle_count: usize, page_width: f64) -> f64 {
    let side_of_each = page_width * (MOST_SHARE_OF_SMALL_RINGS / cycle_count as f64).sqrt();
    (side_of_each / (2.0 + GAP_PER_RADIUS)).min(USUAL_LEAST_RING_RADIUS)
}

#[cfg(test)]
mod tests {
    use coinperm_core::{Board, Rule, notebook};
    use proptest::prelude::*;

    use super::*;

    const PAGE_WIDTH: f64 = 360.0;
    const ROUNDING: f64 = 1e-9;

    fn distance_to_line(point: Point, from: Point, to: Point) -> f64 {
        let along = to - from;
        let offset = point - from;
        let share = (offset.x() * along.x() + offset.y() * along.y()) / along.length().powi(2);
        (offset - along * share.clamp(0.0, 1.0)).length()
    }

    fn assert_no_edge_enters_a_ring(layout: &GraphLayout) {
        for (centre, component) in &layout.components {
            for piece in component.tree_edges.iter().flat_map(|edge| edge.windows(2)) {
                for (ring_centre, ring) in &layout.components {
                    let distance = distance_to_line(*ring_centre, *centre + piece[0], *centre + piece[1]);
                    assert!(distance >= ring.ring_radius - ROUNDING);
                }
            }
        }
    }

    fn assert_each_state_has_its_own_place(layout: &GraphLayout, state_count: usize) {
        let mut places = Vec::new();
        for (centre, component) in &layout.components {
            places.extend(component.arcs().map(|(angle, _)| *centre + Point::polar(component.ring_radius, angle)));
            places.extend(component.tree_edges.iter().map(|edge| *centre + edge[0]));
        }
        assert_eq!(places.len(), state_count);
        for (index, &place) in places.iter().enumerate() {
            assert_eq!(place.max(Point::ORIGIN).min(layout.size), place);
            assert!(places[..index].iter().all(|&earlier| (place - earlier).length() > layout.zoom));
        }
    }

    fn assert_readable(board: &Board) {
        for rule in [Rule::Sequential, Rule::Simultaneous] {
            let forest = Forest::of(board, rule);
            let layout = lay_out(&forest, PAGE_WIDTH);
            assert_no_edge_enters_a_ring(&layout);
            assert_each_state_has_its_own_place(&layout, forest.state_count());
            assert!(layout.size.y() <= MOST_HEIGHT_PER_WIDTH * PAGE_WIDTH, "{board}, {rule}");
            // In a column of 8.5 cm, this is a ring over 3 mm across.
            assert!(layout.components.iter().all(|(_, ring)| ring.ring_radius > 6.5), "{board}, {rule}");
        }
    }

    #[test]
    fn the_graphs_of_the_named_boards_are_readable() {
        for name in notebook::names() {
            assert_readable(&notebook::board(name).unwrap());
        }
        assert_readable(&"00000/00000/00000/00000/00000".parse().unwrap());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, ..ProptestConfig::default() })]

        #[test]
        fn the_graph_of_any_small_board_is_readable(text in "[0-3]{5}(/[0-3]{5}){4}|[0-7]{4}(/[0-7]{4}){3}") {
            assert_readable(&text.parse().unwrap());
        }
    }
}
