//! Each step of the proof in `docs/construction.md`, against the real half step.

use coinperm_core::{Board, Game, Rule, Symbol, Theorem, naive};

type Cell = (i64, i64);
/// The coin that moves next, then the coin that it reads.
type State = (Cell, Cell);

/// The one cell whose arrow points up. The names here, and the letters in the tests, are those of the proof.
const P: Cell = (1, 0);

/// The constructed board of one size.
struct Play {
    n: i64,
    game: Game,
}

impl Play {
    fn new(size: usize) -> Self {
        let board = Board::construct(size).unwrap();
        Self { n: size as i64, game: Game::new(&board, Rule::Sequential) }
    }

    fn every_size() -> impl Iterator<Item = Self> {
        (5..=21).step_by(2).map(Self::new)
    }

    fn wrap(&self, (row, column): Cell) -> Cell {
        (row.rem_euclid(self.n), column.rem_euclid(self.n))
    }

    fn wrap_state(&self, (mover, read): State) -> State {
        (self.wrap(mover), self.wrap(read))
    }

    fn half_step(&self, (mover, read): State) -> State {
        let number = |(row, column): Cell| (row * self.n + column) as usize;
        let moved = self.game.slide(number(mover), number(read)) as i64;
        (read, (moved / self.n, moved % self.n))
    }

    /// The states from `start` up to and including the earliest that reads P.
    fn route(&self, start: State) -> Vec<State> {
        let mut state = self.wrap_state(start);
        let mut route = vec![state];
        while state.1 != P {
            assert!(route.len() < self.n.pow(4) as usize, "{start:?} never reads P at size {}", self.n);
            state = self.half_step(state);
            route.push(state);
        }
        route
    }

    #[track_caller]
    fn assert_leads(&self, from: State, to: State) {
        assert!(self.route(from).contains(&self.wrap_state(to)), "{from:?} → {to:?}, n = {}", self.n);
    }

    /// Asserts where the moving coin is when P is next read.
    #[track_caller]
    fn assert_returns(&self, from: State, expected_mover: Cell) {
        let (mover, _) = *self.route(from).last().unwrap();
        assert_eq!(mover, self.wrap(expected_mover), "{from:?}, n = {}", self.n);
    }

    /// Every (x, y) below n, from these least values.
    fn pairs(&self, least_x: i64, least_y: i64) -> impl Iterator<Item = (i64, i64)> {
        (least_x..self.n).flat_map(move |x| (least_y..self.n).map(move |y| (x, y)))
    }

    fn return_map(&self, (x, y): Cell) -> Cell {
        self.wrap(match (x, y) {
            (0, 0) => (1, 1),
            (1, 0) => (1, 0),
            (0, 2) => (0, 0),
            (1, 2) => (0, 2),
            (1, 1) => (-1, 1),
            (_, 1) if x == self.n - 1 => (-1, 0),
            (_, 1) => (0, 1 - x),
            _ => (y - 1, x),
        })
    }
}

fn diagonal(i: i64, j: i64, c: i64) -> State {
    ((i, i + c), (j, j))
}

fn chase(u: i64, w: i64) -> State {
    ((0, u), (1, w))
}

fn arrival(j: i64, y: i64) -> State {
    ((j, j), (0, y))
}

#[test]
fn the_boards_are_perfect_and_even_sizes_are_refused() {
    for size in (1..=25).step_by(2) {
        let board = Board::construct(size).unwrap();
        assert!(naive::is_perfect(&board, Rule::Sequential), "size {size}");
        assert!(board.cells().all(|symbol| symbol <= Symbol::ALL[2]));
    }
    assert_eq!(Board::construct(5).unwrap().to_string(), "10000/20111/11011/11101/11110");
    assert_eq!(Board::construct(4), Err(Theorem::EvenSize));
}

#[test]
fn both_coins_off_the_top_row() {
    for play in Play::every_size() {
        let n = play.n;
        for (j, y) in play.pairs(1, 2) {
            play.assert_returns(((j, j), (1, y)), (j, j - y));
        }
        for (i, j) in play.pairs(1, 1) {
            for c in 0..n {
                let start = diagonal(i, j, c);
                if i <= n - 2 && j == 1 && c == 2 {
                    play.assert_returns(start, (i + 1, i));
                    continue;
                }
                if i <= n - 2 {
                    play.assert_leads(start, diagonal(j, i + 1, 1 - c));
                }
                if j <= i {
                    play.assert_leads(start, arrival(j + n - 1 - i, c - 1));
                }
            }
        }
    }
}

#[test]
fn one_coin_on_the_top_row_in_a_chase() {
    for play in Play::every_size() {
        let n = play.n;
        for (u, w) in play.pairs(1, 1) {
            let start = chase(u, w);
            if u == 1 && w == 1 {
                play.assert_leads(start, diagonal(1, 1, 0));
            } else if u + w <= n {
                play.assert_returns(start, (w, 1 - u));
            } else if w <= n - 2 {
                play.assert_returns(start, (w + 1, -u));
            } else {
                play.assert_returns(start, (0, u + 1));
            }
        }
    }
}

#[test]
fn one_coin_arriving_on_the_top_row() {
    for play in Play::every_size() {
        let n = play.n;
        for (j, y) in play.pairs(1, 0) {
            let start = arrival(j, y);
            if y == 0 {
                if j <= n - 2 {
                    play.assert_leads(start, diagonal(j + 1, 1, 0));
                }
            } else if y == 1 {
                play.assert_leads(start, chase(j, n - j));
            } else if y <= j {
                play.assert_leads(start, chase(j, n + y - j - 1));
            } else if y <= n - 2 {
                play.assert_leads(start, chase(j + 1, y - j));
            }

            let mover = if y == 1 {
                (-j, 1 - j)
            } else if y == 0 && j == n - 1 {
                (0, 2)
            } else if y == j {
                (0, j + 1)
            } else if y == n - 1 {
                (j + 1, j + 1)
            } else {
                (y - j, -j)
            };
            play.assert_returns(start, mover);
        }
    }
}

#[test]
fn every_state_leads_to_a_reading_of_the_special_cell() {
    for play in Play::every_size().take(3) {
        for mover in play.pairs(0, 0) {
            for read in play.pairs(0, 0) {
                let (_, last_read) = *play.route((mover, read)).last().unwrap();
                assert_eq!(last_read, P);
            }
        }
    }
}

#[test]
fn the_return_map_is_as_stated() {
    for play in Play::every_size() {
        for cell in play.pairs(0, 0) {
            play.assert_returns((P, cell), play.return_map(cell));
        }
    }
}

#[test]
fn the_return_map_visits_its_chains_in_the_stated_order() {
    for play in Play::every_size() {
        let start = play.wrap((-1, -1));
        let mut tour = vec![start];
        let mut cell = start;
        for _ in 0..play.n * play.n {
            // P points up, so the coin that reads it moves up before the next return.
            let (row, column) = play.return_map(cell);
            cell = play.wrap((row - 1, column));
            tour.push(cell);
        }
        assert_eq!(tour.last(), Some(&start));
        assert_eq!(tour.iter().filter(|&&cell| cell == start).count(), 2);

        let mut stated =
            vec![(0, 2), (-1, 0), (1, 2), (-1, 2), (1, 0), (0, 0), (0, 1), (-1, 1), (-2, 0), (1, 1), (-2, 1)];
        for d in 3..play.n - 1 {
            stated.push((-1, d));
        }
        let place_in_tour = |cell: Cell| tour.iter().position(|&visited| visited == play.wrap(cell)).unwrap();
        assert!(stated.into_iter().map(place_in_tour).is_sorted());
    }
}
