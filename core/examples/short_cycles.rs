//! Counts the short cycles of all the boards of a size together, with no search, under the sequential rule.
//!
//! It checks a run's histogram `cycle_length`, so it uses nothing of the library, not even its arrows.
//!
//! A walk of k steps reads at most 2k cells. So walk from each start, and choose a cell's arrow only when it is first
//! read. A walk that comes back to its start after choosing c of 25 cells, on four symbols, is a cycle of 4^(25 − c)
//! boards. A cycle of length k is found from each of its k states.
//!
//! ```sh
//! cargo run --release -p coinperm-core --example short_cycles -- 5 0123 7    # the size, symbols and greatest length
//! ```

use std::env;
use std::process::ExitCode;

/// The rows down and the columns right by which each symbol moves a coin.
const MOVES: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
/// Up to this size, every count fits 128 bits.
const MAX_SIZE: usize = 6;
/// Each further length multiplies the work by up to the square of the number of symbols.
const MAX_LENGTH: usize = 9;

/// The cells of the coin that moves next and of the other, numbered row by row.
type Coins = (usize, usize);

struct Walker {
    /// For each allowed symbol, the cell to which it moves a coin from each cell.
    destinations: Vec<Vec<usize>>,
    /// For each cell, its place in `destinations`, once that is chosen.
    choices: Vec<Option<usize>>,
    start: Coins,
    /// By length, from 0: how many pairs of a board and a start lie on a cycle of that length.
    closed_walks: Vec<u128>,
}

impl Walker {
    /// Follows every way to go on from `coins`, which were reached by this many single moves.
    fn walk(&mut self, coins: Coins, move_count: usize) {
        let is_after_whole_step = move_count > 0 && move_count.is_multiple_of(2);
        let length = move_count / 2;
        if is_after_whole_step && coins == self.start {
            let free_cells = self.choices.iter().filter(|choice| choice.is_none()).count();
            let symbol_count = self.destinations.len() as u128;
            self.closed_walks[length] += symbol_count.pow(free_cells as u32);
            return;
        }
        if length + 1 == self.closed_walks.len() {
            return;
        }
        let (mover, other) = coins;
        if let Some(choice) = self.choices[other] {
            return self.walk((other, self.destinations[choice][mover]), move_count + 1);
        }
        for choice in 0..self.destinations.len() {
            self.choices[other] = Some(choice);
            self.walk((other, self.destinations[choice][mover]), move_count + 1);
        }
        self.choices[other] = None;
    }
}

fn destinations(size: usize, symbol: usize) -> Vec<usize> {
    let (down, right) = MOVES[symbol];
    let side = size as i32;
    let mut cells = Vec::new();
    for row in 0..side {
        for column in 0..side {
            let new_row = (row + down).rem_euclid(side);
            let new_column = (column + right).rem_euclid(side);
            cells.push((new_row * side + new_column) as usize);
        }
    }
    cells
}

/// The number of cycles of each length from 1 to `greatest_length`, over all the boards.
pub fn count_cycles(size: usize, symbols: &[usize], greatest_length: usize) -> Vec<u128> {
    let cell_count = size * size;
    let mut walker = Walker {
        destinations: symbols.iter().map(|&symbol| destinations(size, symbol)).collect(),
        choices: vec![None; cell_count],
        start: (0, 0),
        closed_walks: vec![0; greatest_length + 1],
    };
    // Shifting the board with both coins changes nothing, so cell 0 stands for every place of the first coin.
    for second_coin in 0..cell_count {
        walker.start = (0, second_coin);
        walker.walk(walker.start, 0);
    }
    let mut counts = Vec::new();
    for length in 1..=greatest_length {
        let states_on_cycles = walker.closed_walks[length] * cell_count as u128;
        counts.push(states_on_cycles / length as u128);
    }
    counts
}

fn read_arguments() -> Option<(usize, Vec<usize>, usize)> {
    let arguments: Vec<String> = env::args_os().skip(1).map(|argument| argument.to_string_lossy().into()).collect();
    let [size, digits, greatest_length] = &arguments[..] else {
        return None;
    };
    let size = size.parse().ok().filter(|size| (1..=MAX_SIZE).contains(size))?;
    let greatest_length = greatest_length.parse().ok().filter(|length| (1..=MAX_LENGTH).contains(length))?;
    let symbols: Vec<usize> = (0..MOVES.len()).filter(|symbol| digits.contains(&symbol.to_string())).collect();
    if symbols.is_empty() || symbols.len() != digits.len() {
        return None;
    }
    Some((size, symbols, greatest_length))
}

fn main() -> ExitCode {
    let Some((size, symbols, greatest_length)) = read_arguments() else {
        eprintln!("give a size to {MAX_SIZE}, different symbols from 0 to 7, and a length to {MAX_LENGTH}: 5 0123 7");
        return ExitCode::from(2);
    };
    for (index, count) in count_cycles(size, &symbols, greatest_length).into_iter().enumerate() {
        println!("{} {count}", index + 1);
    }
    ExitCode::SUCCESS
}
