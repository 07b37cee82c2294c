//! Boards, templates and spaces for the tests to search.

use coinperm_core::{Board, Definition, Place, ShardInterval, Space, Symbol, Symbols, Template};
use proptest::test_runner::{Config, RngSeed};

/// `proptest!` replaces this seed with `PROPTEST_RNG_SEED`, if that is set.
const DEFAULT_SEED: u64 = 625;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(DEFAULT_SEED), failure_persistence: None, ..Config::default() }
}

/// The set in which bit i of `mask` is symbol i.
pub fn symbols_of(mask: u8) -> Symbols {
    let members = (0..8).filter(|bit| mask & (1 << bit) != 0);
    let text: String = members.map(|number| number.to_string()).collect();
    text.parse().unwrap()
}

/// The board whose cells hold the first of these symbol numbers.
pub fn board_from(size: usize, numbers: &[u8]) -> Board {
    Board::from_fn(size, |row, column| Symbol::ALL[usize::from(numbers[row * size + column])])
}

/// `board` with these cells free. Their numbers wrap around.
pub fn template_from(board: &Board, free_cells: &[usize]) -> Template {
    let mut characters: Vec<char> = board.to_string().replace('/', "").chars().collect();
    let area = characters.len();
    for cell in free_cells {
        characters[cell % area] = '.';
    }
    String::from_iter(characters).parse().unwrap()
}

/// Frees cells of `board`, in the order given, while the space stays within `most_boards`.
pub fn around(board: &Board, symbols: Symbols, cells: &[usize], most_boards: usize) -> Definition {
    let free_count = match most_boards.checked_ilog(symbols.count()) {
        Some(affordable) => cells.len().min(affordable as usize),
        None => cells.len(),
    };
    let template = template_from(board, &cells[..free_count]);
    Definition::builder(board.size()).symbols(symbols).template(template).build().unwrap()
}

/// Every board of these shards, in the order in which boards are kept.
pub fn boards_in(space: &Space, shards: &ShardInterval) -> Vec<Board> {
    let mut places = Vec::new();
    for offset in 0..shards.len_u64().unwrap() {
        for suffix in 0..space.boards_per_shard() as u32 {
            places.push(Place { offset, suffix });
        }
    }
    space.boards(shards.start(), places).collect()
}
