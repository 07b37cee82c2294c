//! The graph of all n⁴ states. Each cycle is a ring, with its trees fanning outward, and the rings are packed in rows.

use std::f64::consts::TAU;

use coinperm_core::{Board, Game, Rule};
use maud::html;

use super::point::{Point, arrow, dot as spot};
use super::still::Picture;
use super::style::{BLUE, INK, RED};
use crate::words::counted;

/// The distance between neighbours on a cycle, between the levels of a tree, and between its leaves.
const STEP: f64 = 8.0;
const LEVEL: f64 = 14.0;
const LEAF_ROOM: f64 = 6.0;
/// Room for the length, which is written inside.
const SMALLEST_RING: f64 = 15.0;
const GAP: f64 = 16.0;
const DOT_RADIUS: f64 = 2.2;

fn successors(board: &Board, rule: Rule) -> Vec<usize> {
    let (game, cells) = (Game::new(board, rule), board.size() * board.size());
    (0..cells * cells)
        .map(|state| game.step((state / cells, state % cells)))
        .map(|(first, second)| first * cells + second)
        .collect()
}

/// A map of states, split into cycles and the trees that hang on them.
struct Forest {
    next: Vec<usize>,
    cycles: Vec<Vec<usize>>,
    children: Vec<Vec<usize>>,
    /// By state, the leaves and the height of its tree.
    leaves: Vec<usize>,
    height: Vec<usize>,
}

impl Forest {
    fn new(next: Vec<usize>) -> Self {
        let count = next.len();
        let (mut children, mut leaves, mut height) = (vec![Vec::new(); count], vec![0; count], vec![0; count]);
        let mut waiting = vec![0; count];
        next.iter().for_each(|&state| waiting[state] += 1);
        // Peeling off the leaves, again and again, leaves the cycles.
        let mut peeled: Vec<usize> = (0..count).filter(|&state| waiting[state] == 0).collect();
        while let Some(state) = peeled.pop() {
            let parent = next[state];
            leaves[state] = leaves[state].max(1);
            leaves[parent] += leaves[state];
            height[parent] = height[parent].max(height[state] + 1);
            children[parent].push(state);
            waiting[parent] -= 1;
            peeled.extend((waiting[parent] == 0).then_some(parent));
        }
        let mut cycles = Vec::new();
        for start in 0..count {
            let walk = std::iter::successors(Some(start), |&state| Some(next[state]));
            let cycle: Vec<_> = walk.take_while(|&state| std::mem::take(&mut waiting[state]) > 0).collect();
            cycle.iter().for_each(|&state| leaves[state] = leaves[state].max(1));
            cycles.extend((!cycle.is_empty()).then_some(cycle));
        }
        cycles.sort_by_key(|cycle| std::cmp::Reverse(cycle.len()));
        Self { next, cycles, children, leaves, height }
    }

    /// Places a cycle and its trees around the origin. Each state gets a wedge in proportion to its leaves.
    fn lay_out(&self, cycle: &[usize]) -> Vec<(usize, Point)> {
        let leaves: usize = cycle.iter().map(|&state| self.leaves[state]).sum();
        let has_trees = cycle.iter().any(|&state| self.height[state] > 0);
        let around = if has_trees {
            (LEAF_ROOM * leaves as f64).max(STEP * cycle.len() as f64)
        } else {
            STEP * cycle.len() as f64
        };
        let (radius, wedge) = ((around / TAU).max(SMALLEST_RING), TAU / leaves as f64);
        let mut placed = Vec::new();
        let mut fans = vec![(cycle, 0, 0)];
        while let Some((states, mut first_leaf, level)) = fans.pop() {
            for &state in states {
                let angle = wedge * (first_leaf as f64 + self.leaves[state] as f64 / 2.0) - TAU / 4.0;
                placed.push((state, Point::polar(radius + LEVEL * f64::from(level), angle)));
                fans.push((&self.children[state], first_leaf, level + 1));
                first_leaf += self.leaves[state];
            }
        }
        placed
    }
}

/// Packs the components in rows, the tallest first. Gives each state's place, each cycle's centre, and the size.
fn arrange(forest: &Forest) -> (Vec<Point>, Vec<Point>, Point) {
    let bounds = |placed: &[(usize, Point)]| {
        let ring = placed[0].1.length();
        placed.iter().fold((Point::new(-ring, -ring), Point::new(ring, ring)), |(low, high), (_, at)| {
            (Point::new(low.x.min(at.x), low.y.min(at.y)), Point::new(high.x.max(at.x), high.y.max(at.y)))
        })
    };
    let mut parts: Vec<_> = (forest.cycles.iter().map(|cycle| forest.lay_out(cycle)).enumerate())
        .map(|(index, placed)| (bounds(&placed), index, placed))
        .map(|((low, high), index, placed)| (high - low + Point::new(GAP, GAP), low, index, placed))
        .collect();
    parts.sort_by(|one, other| other.0.y.total_cmp(&one.0.y));
    let area: f64 = parts.iter().map(|part| part.0.x * part.0.y).sum();
    let width = parts.iter().map(|part| part.0.x).fold(1.35 * area.sqrt(), f64::max);

    let (mut places, mut centres) = (vec![Point::default(); forest.next.len()], vec![Point::default(); parts.len()]);
    let (mut cursor, mut size) = (Point::new(GAP, GAP), Point::default());
    for (extent, low, index, placed) in parts {
        if cursor.x + extent.x > width + 2.0 * GAP {
            cursor = Point::new(GAP, size.y);
        }
        centres[index] = cursor - low;
        placed.into_iter().for_each(|(state, at)| places[state] = centres[index] + at);
        cursor.x += extent.x;
        size = Point::new(size.x.max(cursor.x), size.y.max(cursor.y + extent.y));
    }
    (places, centres, size)
}

pub fn picture(board: &Board, rule: Rule) -> Picture {
    let forest = Forest::new(successors(board, rule));
    let (places, centres, size) = arrange(&forest);
    let radii: Vec<f64> =
        forest.cycles.iter().zip(&centres).map(|(cycle, &centre)| (places[cycle[0]] - centre).length()).collect();
    let on_cycles =
        forest.cycles.iter().zip(&centres).flat_map(|(cycle, &centre)| cycle.iter().map(move |&state| (state, centre)));
    let heads: String = on_cycles
        .map(|(state, centre)| {
            let (out, radius) = ((places[state] - centre).unit(), (places[state] - centre).length());
            let tip = centre + (out * radius - out.across() * (DOT_RADIUS + 0.5)).unit() * radius;
            super::point::barbs(tip, (tip - centre).across() + out * 2.0, 3.2)
        })
        .collect();
    let branches = forest
        .children
        .iter()
        .enumerate()
        .flat_map(|(parent, children)| children.iter().map(move |&child| (child, parent)));
    let branches: String =
        branches.map(|(child, parent)| arrow(places[child], places[parent], DOT_RADIUS + 0.5, 3.2)).collect();
    let colour = if rule == Rule::Sequential { BLUE } else { RED };
    let figure = html! {
        g fill="none" stroke-linecap="round" stroke-linejoin="round" {
            @if !branches.is_empty() { path d=(branches) stroke=(INK) stroke-opacity="0.7" {} }
            @for (centre, radius) in centres.iter().zip(&radii) {
                circle transform={"translate(" (centre) ")"} r=(super::point::short(*radius)) stroke=(colour) stroke-width="1.4" {}
            }
            path d=(heads) stroke=(colour) stroke-width="1.2" {}
            path d=(places.iter().copied().map(spot).collect::<String>()) stroke=(INK) stroke-width=(2.0 * DOT_RADIUS) {}
        }
        @for ((cycle, centre), radius) in forest.cycles.iter().zip(&centres).zip(&radii) {
            @let font = (0.3 * radius).clamp(14.0, 96.0);
            text transform={"translate(" (*centre + Point::new(0.0, 0.36 * font)) ")"} font-size=(super::point::short(font))
                text-anchor="middle" fill=(colour) { (cycle.len()) }
        }
    };
    let title = format!("{} in {}, {rule} rule", counted(places.len(), "state"), counted(forest.cycles.len(), "cycle"));
    Picture::captioned(size, title, &figure)
}

/// A node is labelled with the two coins' cells, as row,column from 1.
pub fn dot(board: &Board, rule: Rule) -> String {
    let (size, cells) = (board.size(), board.size() * board.size());
    let cell = |cell: usize| format!("{},{}", cell / size + 1, cell % size + 1);
    let name = |state: usize| format!("\"{} {}\"", cell(state / cells), cell(state % cells));
    let edges = successors(board, rule)
        .into_iter()
        .enumerate()
        .map(|(from, to)| format!("  {} -> {};\n", name(from), name(to)));
    format!("digraph states {{\n  label=\"{board}, {rule} rule\";\n{}}}\n", edges.collect::<String>())
}

#[cfg(test)]
mod tests {
    use coinperm_core::{naive, notebook};

    use super::*;

    #[test]
    fn the_rings_are_the_cycles_and_no_two_states_overlap() {
        for (name, rule) in notebook::names().flat_map(|name| [(name, Rule::Sequential), (name, Rule::Simultaneous)]) {
            let board = notebook::board(name).unwrap();
            let forest = Forest::new(successors(&board, rule));
            let mut lengths: Vec<_> = forest.cycles.iter().map(|cycle| cycle.len() as u64).collect();
            lengths.sort_unstable();
            assert_eq!(lengths, naive::cycles(&board, rule));
            let (places, _, size) = arrange(&forest);
            for (index, &place) in places.iter().enumerate() {
                assert!(place.x > 0.0 && place.x < size.x && place.y > 0.0 && place.y < size.y);
                assert!(places[..index].iter().all(|&other| (place - other).length() > 2.0 * DOT_RADIUS), "{name}");
            }
        }
    }
}
