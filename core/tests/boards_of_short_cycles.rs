//! Counts again some of the rarest boards of the published 5×5 histograms on `0123`: those whose cycles are all short.
//!
//! A random sample never meets them, so this is a search of its own, and uses nothing of the library. It walks from each
//! state in turn, chooses a cell's arrow when it is first read, and gives up on a walk that grows too long.

use std::collections::BTreeMap;
use std::thread;

use serde_json::Value;

const REPORT: &str = include_str!("../../results/5x5-0123-spectrum.json");
const SIZE: usize = 5;
const CELLS: usize = SIZE * SIZE;
/// The rows down and the columns right by which each arrow moves a coin.
const MOVES: [(usize, usize); 4] = [(1, 0), (0, 1), (SIZE - 1, 0), (0, SIZE - 1)];
/// This takes a second, and each further length multiplies the work.
const GREATEST_LENGTH: usize = 6;
/// The recursion goes two calls deeper with each move from each of the 625 states.
const STACK_BYTES: usize = 64 << 20;

/// The cells of the coin that moves next and of the other, numbered row by row.
type Coins = (usize, usize);

#[derive(Clone, Copy)]
struct Walk {
    start: Coins,
    coins: Coins,
    move_count: usize,
    /// Among the cycles of the earlier starts.
    longest_cycle: usize,
}

#[derive(Default)]
struct Search {
    arrows: [Option<(usize, usize)>; CELLS],
    boards_by_longest_cycle: BTreeMap<usize, u64>,
}

impl Search {
    /// Walks from this state, and then from every later one.
    fn begin(&mut self, state: usize, longest_cycle: usize) {
        if state == CELLS * CELLS {
            *self.boards_by_longest_cycle.entry(longest_cycle).or_default() += 1;
            return;
        }
        let start = (state / CELLS, state % CELLS);
        self.read_arrow(Walk { start, coins: start, move_count: 0, longest_cycle });
    }

    fn read_arrow(&mut self, walk: Walk) {
        let (_, other) = walk.coins;
        if let Some(arrow) = self.arrows[other] {
            return self.move_coin(walk, arrow);
        }
        for arrow in MOVES {
            self.arrows[other] = Some(arrow);
            self.move_coin(walk, arrow);
        }
        self.arrows[other] = None;
    }

    fn move_coin(&mut self, mut walk: Walk, (down, right): (usize, usize)) {
        let (mover, other) = walk.coins;
        let row = (mover / SIZE + down) % SIZE;
        let column = (mover % SIZE + right) % SIZE;
        walk.coins = (other, row * SIZE + column);
        walk.move_count += 1;

        let length = walk.move_count / 2;
        if walk.move_count.is_multiple_of(2) && walk.coins == walk.start {
            let next_state = walk.start.0 * CELLS + walk.start.1 + 1;
            self.begin(next_state, walk.longest_cycle.max(length));
        } else if length < GREATEST_LENGTH {
            self.read_arrow(walk);
        }
    }
}

#[test]
fn a_separate_search_finds_as_many_boards_whose_cycles_are_all_short() {
    let report: Value = serde_json::from_str(REPORT).unwrap();
    let mut published = BTreeMap::new();
    for length in 1..=GREATEST_LENGTH {
        if let Some(boards) = report["histograms"]["longest_cycle"][length.to_string()].as_str() {
            published.insert(length, boards.parse().unwrap());
        }
    }
    assert!(!published.is_empty());

    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| {
        let mut search = Search::default();
        search.begin(0, 0);
        search.boards_by_longest_cycle
    });
    assert_eq!(thread.unwrap().join().unwrap(), published);
}
