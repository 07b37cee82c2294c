//! The multiway graph of any game with choices: every state that can be reached, and every move between them.

use std::collections::HashMap;
use std::hash::Hash;

use num_bigint::BigUint;

/// States are numbered breadth first, so the start is 0.
#[derive(Clone, Debug)]
pub(crate) struct Multiway<State> {
    pub states: Vec<State>,
    /// By state, the distinct states that one move reaches.
    pub successors: Vec<Vec<usize>>,
}

impl<State: Clone + Eq + Hash> Multiway<State> {
    pub fn explore<Moves: IntoIterator<Item = State>>(start: State, moves: impl Fn(&State) -> Moves) -> Self {
        let mut numbers = HashMap::from([(start.clone(), 0)]);
        let mut graph = Self { states: vec![start], successors: Vec::new() };
        while let Some(state) = graph.states.get(graph.successors.len()) {
            let mut successors = Vec::new();
            for next in moves(state) {
                let number = *numbers.entry(next).or_insert_with_key(|next| {
                    graph.states.push(next.clone());
                    graph.states.len() - 1
                });
                successors.extend((!successors.contains(&number)).then_some(number));
            }
            graph.successors.push(successors);
        }
        graph
    }

    /// One shortest way from the start back to it, with the start at both ends, and how many there are.
    pub fn shortest_returns(&self) -> (Vec<usize>, BigUint) {
        // The start's entry describes the return to it.
        let mut arrivals: Vec<Option<(usize, usize, BigUint)>> = vec![None; self.states.len()];
        for (state, successors) in self.successors.iter().enumerate() {
            let (distance, ways) = match &arrivals[state] {
                Some((distance, _, ways)) if state > 0 => (*distance, ways.clone()),
                _ => (0, BigUint::from(1_u8)),
            };
            for &next in successors {
                let (reached_at, _, total) = arrivals[next].get_or_insert((distance + 1, state, BigUint::ZERO));
                if *reached_at == distance + 1 {
                    *total += &ways;
                }
            }
        }
        let Some((length, _, ways)) = arrivals[0].clone() else { return (Vec::new(), BigUint::ZERO) };
        let previous = |&state: &usize| arrivals[state].as_ref().map(|arrival| arrival.1);
        let mut path: Vec<_> = std::iter::successors(Some(0), previous).take(length + 1).collect();
        path.reverse();
        (path, ways)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortest_returns_are_counted_past_64_bits() {
        // A ring of 70 diamonds.
        let graph = Multiway::explore((0, 0), |&(diamond, side)| match side {
            0 => vec![(diamond, 1), (diamond, 2), (diamond, 2)],
            _ => vec![((diamond + 1) % 70, 0)],
        });
        let (path, ways) = graph.shortest_returns();
        assert_eq!((graph.states.len(), path.len(), ways), (210, 141, BigUint::from(1_u8) << 70));
        assert!(path.windows(2).all(|step| graph.successors[step[0]].contains(&step[1])));
    }

    #[test]
    fn a_one_way_game_has_no_return() {
        let graph = Multiway::explore(0, |&state| (state < 3).then_some(state + 1));
        assert_eq!(graph.shortest_returns(), (Vec::new(), BigUint::ZERO));
    }
}
