//! Lays out a connected graph so that distances on the page follow distances in the graph.
//!
//! This is stress minimisation by stochastic gradient descent (Zheng, Pawar and Goodman, 2019).

use std::collections::VecDeque;

use super::point::Point;

const PASSES: i32 = 60;

fn distances(neighbours: &[Vec<usize>], start: usize) -> Vec<Option<u32>> {
    let (mut distances, mut queue) = (vec![None; neighbours.len()], VecDeque::from([(start, 0)]));
    while let Some((node, distance)) = queue.pop_front() {
        if distances[node].is_none() {
            distances[node] = Some(distance);
            queue.extend(neighbours[node].iter().map(|&next| (next, distance + 1)));
        }
    }
    distances
}

/// Each node's place, with edges about 1 long and the longest axis level. The same graph gives the same layout.
pub fn lay_out(nodes: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<Point> {
    let mut neighbours = vec![Vec::new(); nodes];
    for (from, to) in edges {
        neighbours[from].push(to);
        neighbours[to].push(from);
    }
    let pairs_from = |one: usize| {
        (0..one)
            .zip(distances(&neighbours, one))
            .filter_map(move |(other, apart)| Some((one, other, f64::from(apart?))))
    };
    let mut pairs: Vec<_> = (0..nodes).flat_map(pairs_from).collect();
    let widest = pairs.iter().map(|pair| pair.2).fold(1.0, f64::max);
    let mut random = fastrand::Rng::with_seed(625);
    let mut places: Vec<_> = (0..nodes).map(|_| Point::new(random.f64(), random.f64())).collect();
    for pass in 0..PASSES {
        let (first_step, last_step) = (widest * widest, 0.02_f64);
        let step = first_step * (last_step / first_step).powf(f64::from(pass) / f64::from(PASSES - 1));
        random.shuffle(&mut pairs);
        for &(one, other, apart) in &pairs {
            let offset = places[one] - places[other];
            let shift = offset.unit() * ((offset.length() - apart) / 2.0 * (step / (apart * apart)).min(1.0));
            (places[one], places[other]) = (places[one] - shift, places[other] + shift);
        }
    }

    let mean = places.iter().fold(Point::default(), |sum, &place| sum + place) * (1.0 / nodes as f64);
    let doubled = |at: Point| Point::new(at.x * at.x - at.y * at.y, 2.0 * at.x * at.y);
    let moment = places.iter().fold(Point::default(), |sum, &place| sum + doubled(place - mean));
    let level = Point::polar(1.0, -moment.y.atan2(moment.x) / 2.0);
    places.into_iter().map(|place| level * place.x + level.across() * place.y).collect()
}
