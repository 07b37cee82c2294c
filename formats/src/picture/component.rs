//! Where the states of one cycle and its trees go: the cycle on a ring, and each level of the trees on a wider circle.
//!
//! Each state has a wedge, which holds the wedges of its children. An edge turns steadily as it goes from one circle to
//! the next. So it stays between them, where a straight line to a far child would cut through the ring.

use std::f64::consts::TAU;

use crate::picture::forest::Forest;
use crate::picture::point::Point;

/// At zoom 1, a ring's radius is this times the root of its length. If it grew with the length itself, a cycle of 2
/// would be a speck beside one of 600.
const RADIUS_PER_ROOT_OF_LENGTH: f64 = 6.0;
/// At zoom 1, the distance between the levels of a tree, and the least between two states of one level.
pub const LEVEL_SPACING: f64 = 8.0;
pub const STATE_SPACING: f64 = 4.5;
/// A ring whose trees do not fit around it grows by this factor, until they do.
const RING_GROWTH: f64 = 1.06;
/// Where there is room to spare, a tree's wedges widen by at most this factor.
const MOST_WIDENING: f64 = 2.0;
/// An edge is made of straight pieces, each of which turns no further than this around the ring.
const MOST_TURN_OF_PIECE: f64 = 0.08;
const TOP: f64 = -TAU / 4.0;

/// A cycle and its trees, around the origin.
pub struct Component {
    pub ring_radius: f64,
    /// The angle of each state of the cycle, in the order of play. They grow, and span less than a turn.
    pub cycle_angles: Vec<f64>,
    /// For each other state, the points of a line from it to its successor.
    pub tree_edges: Vec<Vec<Point>>,
}

/// A state of a component. They are listed level by level, so the cycle is first, and a parent before its children.
struct Member {
    level: u32,
    /// Its place in that list, unless this state is on the cycle.
    parent: Option<usize>,
}

/// The angle that each member needs.
struct Wedges {
    own: Vec<f64>,
    /// The sum for its children, which is no more than its own.
    of_children: Vec<f64>,
}

#[derive(Clone, Copy)]
struct PolarPlace {
    radius: f64,
    angle: f64,
}

impl Component {
    pub fn lay_out(forest: &Forest, cycle: &[usize], zoom: f64, least_ring_radius: f64) -> Self {
        let members = members(forest, cycle);
        let length = cycle.len() as f64;
        let mut ring_radius = (zoom * RADIUS_PER_ROOT_OF_LENGTH * length.sqrt()).max(least_ring_radius);
        // The states of a long cycle lie closer than those of a tree. By themselves they never make the ring grow.
        let cycle_spacing = (zoom * STATE_SPACING).min(0.5 * TAU * ring_radius / length);
        let (wedges, needed) = loop {
            let wedges = Wedges::of(&members, |level| match level {
                0 => cycle_spacing / ring_radius,
                _ => zoom * STATE_SPACING / radius_of(level, ring_radius, zoom),
            });
            let needed: f64 = wedges.own[..cycle.len()].iter().sum();
            if needed <= TAU {
                break (wedges, needed);
            }
            ring_radius *= RING_GROWTH;
        };

        let angles = angles(&members, &wedges, cycle.len(), needed);
        let place = |index: usize| {
            let radius = radius_of(members[index].level, ring_radius, zoom);
            PolarPlace { radius, angle: angles[index] }
        };
        let mut tree_edges = Vec::new();
        for (index, member) in members.iter().enumerate() {
            if let Some(parent) = member.parent {
                tree_edges.push(edge(place(index), place(parent)));
            }
        }
        Self { ring_radius, cycle_angles: angles[..cycle.len()].to_vec(), tree_edges }
    }

    /// The top left and bottom right corners of the least box around it.
    pub fn bounds(&self) -> (Point, Point) {
        let corner = Point::new(self.ring_radius, self.ring_radius);
        let points = self.tree_edges.iter().flatten().copied();
        (points.clone().fold(corner * -1.0, Point::min), points.fold(corner, Point::max))
    }

    /// For each state of the cycle, its angle and that of the next, which is the greater.
    pub fn arcs(&self) -> impl Iterator<Item = (f64, f64)> {
        let ends = self.cycle_angles[1..].iter().copied().chain([self.cycle_angles[0] + TAU]);
        self.cycle_angles.iter().copied().zip(ends)
    }
}

fn radius_of(level: u32, ring_radius: f64, zoom: f64) -> f64 {
    ring_radius + zoom * LEVEL_SPACING * f64::from(level)
}

fn members(forest: &Forest, cycle: &[usize]) -> Vec<Member> {
    let mut states = cycle.to_vec();
    let mut members: Vec<Member> = cycle.iter().map(|_| Member { level: 0, parent: None }).collect();
    let mut index = 0;
    while index < states.len() {
        for &child in forest.children(states[index]) {
            states.push(child);
            members.push(Member { level: members[index].level + 1, parent: Some(index) });
        }
        index += 1;
    }
    members
}

impl Wedges {
    /// `least_at` gives the angle that one state takes up at a level.
    fn of(members: &[Member], least_at: impl Fn(u32) -> f64) -> Self {
        let mut own = vec![0.0; members.len()];
        let mut of_children = vec![0.0; members.len()];
        for (index, member) in members.iter().enumerate().rev() {
            own[index] = least_at(member.level).max(of_children[index]);
            if let Some(parent) = member.parent {
                of_children[parent] += own[index];
            }
        }
        Self { own, of_children }
    }
}

/// Puts each member in the middle of its wedge. Together the cycle's wedges take the angle `needed`.
fn angles(members: &[Member], wedges: &Wedges, cycle_length: usize, needed: f64) -> Vec<f64> {
    let widening = (TAU / needed).min(MOST_WIDENING);
    let spare_for_each = (TAU - widening * needed) / cycle_length as f64;
    let mut next_start_on_ring = TOP - (widening * wedges.own[0] + spare_for_each) / 2.0;
    // By member, where the wedge of its next child starts.
    let mut next_starts = Vec::new();
    let mut angles = Vec::new();
    for (index, member) in members.iter().enumerate() {
        let (start, spare) = match member.parent {
            Some(parent) => (&mut next_starts[parent], 0.0),
            None => (&mut next_start_on_ring, spare_for_each),
        };
        let wedge = widening * wedges.own[index] + spare;
        let angle = *start + wedge / 2.0;
        *start += wedge;
        angles.push(angle);
        next_starts.push(angle - widening * wedges.of_children[index] / 2.0);
    }
    angles
}

fn edge(child: PolarPlace, parent: PolarPlace) -> Vec<Point> {
    let turn = child.angle - parent.angle;
    let rise = child.radius - parent.radius;
    let mut piece_count = (turn.abs() / MOST_TURN_OF_PIECE).ceil().max(1.0);
    // The piece at the parent must lie outside the tangent there, or it would dip inside the parent's circle.
    while (parent.radius + rise / piece_count) * (turn / piece_count).cos() < parent.radius {
        piece_count += 1.0;
    }
    let point = |piece: u32| {
        let share = f64::from(piece) / piece_count;
        Point::polar(child.radius - share * rise, child.angle - share * turn)
    };
    (0..=piece_count as u32).map(point).collect()
}
