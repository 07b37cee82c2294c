//! Each step of the proof in `docs/construction.md`, against the real half step.

use coinperm_core::{Board, Game, Rule, Symbol, Theorem, naive};

type Cell = (i64, i64);
/// The coin that moves next, then the coin that it reads.
type State = (Cell, Cell);

const P: Cell = (1, 0);

struct Play {
    n: i64,
    game: Game,
}

impl Play {
    fn every_size() -> impl Iterator<Item = Self> {
        (5..=21)
            .step_by(2)
            .map(|size| Self { n: size as i64, game: Game::new(&Board::construct(size).unwrap(), Rule::Sequential) })
    }

    fn wrap(&self, (row, column): Cell) -> Cell {
        (row.rem_euclid(self.n), column.rem_euclid(self.n))
    }

    /// The states from `start` up to and including the earliest that reads P.
    fn route(&self, start: State) -> Vec<State> {
        let number = |(row, column): Cell| (row * self.n + column) as usize;
        let half_step = |&(mover, read): &State| {
            let moved = self.game.slide(number(mover), number(read)) as i64;
            (read != P).then_some((read, (moved / self.n, moved % self.n)))
        };
        let start = (self.wrap(start.0), self.wrap(start.1));
        let route: Vec<_> = std::iter::successors(Some(start), half_step).take(self.n.pow(4) as usize).collect();
        assert_eq!(route.last().unwrap().1, P, "{start:?} never reads P at size {}", self.n);
        route
    }

    #[track_caller]
    fn leads(&self, from: State, to: State) {
        assert!(self.route(from).contains(&(self.wrap(to.0), self.wrap(to.1))), "{from:?} → {to:?}, n = {}", self.n);
    }

    #[track_caller]
    fn returns(&self, from: State, mover: Cell) {
        assert_eq!(self.route(from).last().unwrap().0, self.wrap(mover), "{from:?}, n = {}", self.n);
    }

    fn pairs(&self, first: i64, second: i64) -> impl Iterator<Item = (i64, i64)> {
        (first..self.n).flat_map(move |x| (second..self.n).map(move |y| (x, y)))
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
        play.pairs(1, 2).for_each(|(j, y)| play.returns(((j, j), (1, y)), (j, j - y)));
        for ((i, j), c) in play.pairs(1, 1).flat_map(|rows| (0..n).map(move |c| (rows, c))) {
            if i <= n - 2 && (j, c) == (1, 2) {
                play.returns(diagonal(i, j, c), (i + 1, i));
                continue;
            }
            if i <= n - 2 {
                play.leads(diagonal(i, j, c), diagonal(j, i + 1, 1 - c));
            }
            if j <= i {
                play.leads(diagonal(i, j, c), arrival(j + n - 1 - i, c - 1));
            }
        }
    }
}

#[test]
fn one_coin_on_the_top_row() {
    for play in Play::every_size() {
        let n = play.n;
        for (u, w) in play.pairs(1, 1) {
            match (u, w) {
                (1, 1) => play.leads(chase(u, w), diagonal(1, 1, 0)),
                _ if u + w <= n => play.returns(chase(u, w), (w, 1 - u)),
                _ if w <= n - 2 => play.returns(chase(u, w), (w + 1, -u)),
                _ => play.returns(chase(u, w), (0, u + 1)),
            }
        }
        for (j, y) in play.pairs(1, 0) {
            let start = arrival(j, y);
            match y {
                1 => play.leads(start, chase(j, n - j)),
                2.. if y <= j => play.leads(start, chase(j, n + y - j - 1)),
                2.. if y <= n - 2 => play.leads(start, chase(j + 1, y - j)),
                0 if j <= n - 2 => play.leads(start, diagonal(j + 1, 1, 0)),
                _ => {}
            }
            let mover = match y {
                1 => (-j, 1 - j),
                0 if j == n - 1 => (0, 2),
                _ if y == j => (0, j + 1),
                _ if y == n - 1 => (j + 1, j + 1),
                _ => (y - j, -j),
            };
            play.returns(start, mover);
        }
    }
}

#[test]
fn every_state_leads_to_a_reading_of_the_special_cell() {
    for play in Play::every_size().take(3) {
        for (mover, read) in play.pairs(0, 0).flat_map(|mover| play.pairs(0, 0).map(move |read| (mover, read))) {
            assert_eq!(play.route((mover, read)).last().map(|state| state.1), Some(P));
        }
    }
}

#[test]
fn the_return_map_is_as_stated() {
    for play in Play::every_size() {
        play.pairs(0, 0).for_each(|cell| play.returns((P, cell), play.return_map(cell)));
    }
}

#[test]
fn the_return_map_visits_its_chains_in_the_stated_order() {
    for play in Play::every_size() {
        let next = |&cell: &Cell| Some(play.return_map(cell)).map(|(x, y)| play.wrap((x - 1, y)));
        let start = play.wrap((-1, -1));
        let tour: Vec<_> = std::iter::successors(Some(start), next).take((play.n * play.n) as usize + 1).collect();
        assert_eq!(tour.iter().rposition(|&cell| cell == start), Some(tour.len() - 1));
        assert_eq!(tour.iter().filter(|&&cell| cell == start).count(), 2);
        let stated = [(0, 2), (-1, 0), (1, 2), (-1, 2), (1, 0), (0, 0), (0, 1), (-1, 1), (-2, 0), (1, 1), (-2, 1)];
        let stated = stated.into_iter().chain((3..play.n - 1).map(|d| (-1, d)));
        assert!(stated.map(|cell| tour.iter().position(|&at| at == play.wrap(cell)).unwrap()).is_sorted());
    }
}
