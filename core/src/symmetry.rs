//! The maps of boards that keep the spectrum, and canonical forms under them.

use std::cmp::Ordering;
use std::fmt;

use crate::{Board, Rule, Symbol, Symbols};

/// A rotation or reflection of the board, perhaps with every arrow reversed as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    /// Rows and columns swap, before either flip.
    pub transposes: bool,
    pub flips_rows: bool,
    pub flips_columns: bool,
    pub reverses: bool,
}

impl Turn {
    /// The turns that keep the spectrum under `rule` and map `symbols` onto themselves. The identity leads.
    pub fn all(rule: Rule, symbols: Symbols) -> impl Iterator<Item = Self> {
        // Reversal runs time backward, which only a permutation survives.
        let count = if rule == Rule::Sequential { 16 } else { 8 };
        (0..count)
            .map(|bits| Self {
                flips_columns: bits & 1 != 0,
                flips_rows: bits & 2 != 0,
                transposes: bits & 4 != 0,
                reverses: bits & 8 != 0,
            })
            .filter(move |turn| symbols.iter().all(|symbol| symbols.contains(turn.symbol(symbol))))
    }

    pub fn symbol(self, symbol: Symbol) -> Symbol {
        let (down, right) = symbol.step();
        let (down, right) = if self.transposes { (right, down) } else { (down, right) };
        let sign = |flips: bool| if flips == self.reverses { 1 } else { -1 };
        Symbol::from_step((down * sign(self.flips_rows), right * sign(self.flips_columns)))
            .expect("the eight steps are closed under turning")
    }

    /// The cell whose arrow lands on (row, column).
    fn source(self, row: usize, column: usize, size: usize) -> (usize, usize) {
        let row = if self.flips_rows { size - 1 - row } else { row };
        let column = if self.flips_columns { size - 1 - column } else { column };
        if self.transposes { (column, row) } else { (row, column) }
    }
}

/// One map that keeps the spectrum: a turn of the board, then a shift around the torus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    turn: Turn,
    up: usize,
    left: usize,
}

impl Symmetry {
    /// Every map of n×n boards that keeps the spectrum under `rule`, and keeps the set `symbols`.
    pub fn all(size: usize, rule: Rule, symbols: Symbols) -> impl Iterator<Item = Self> {
        Turn::all(rule, symbols)
            .flat_map(move |turn| (0..size * size).map(move |cell| Self { turn, up: cell / size, left: cell % size }))
    }

    /// The image of `board`.
    pub fn apply(&self, board: &Board) -> Board {
        let size = board.size();
        Board::from_fn(size, |row, column| {
            let (row, column) = self.turn.source((row + self.up) % size, (column + self.left) % size, size);
            self.turn.symbol(board.get(row, column))
        })
    }
}

/// The steps in words, in the order in which they apply.
impl fmt::Display for Symmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let steps = [
            (self.turn.transposes, "reflect in the main diagonal".to_owned()),
            (self.turn.flips_rows, "reflect top to bottom".to_owned()),
            (self.turn.flips_columns, "reflect left to right".to_owned()),
            (self.turn.reverses, "reverse every arrow".to_owned()),
            (self.up > 0, format!("shift up by {}", self.up)),
            (self.left > 0, format!("shift left by {}", self.left)),
        ];
        let steps: Vec<_> = steps.into_iter().filter_map(|(applies, words)| applies.then_some(words)).collect();
        formatter.write_str(&if steps.is_empty() { "change nothing".to_owned() } else { steps.join(", then ") })
    }
}

/// A board's class under all the symmetries of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Class {
    /// The least image, read row by row.
    pub canonical: Board,
    /// The number of distinct images.
    pub orbit: u64,
}

impl Board {
    /// The class of this board under all the symmetries of `rule`.
    pub fn class(&self, rule: Rule) -> Class {
        let size = self.size();
        let cells: Vec<Symbol> = self.cells().collect();
        let mut least: Vec<u8> = cells.iter().map(|symbol| symbol.number()).collect();
        let (mut maps, mut maps_to_least) = (0, 0);
        // Each row is stored twice over, so that any shift of it is one slice.
        let mut doubled = vec![0; 2 * size * size];
        for turn in Turn::all(rule, Symbols::ALL) {
            let turned = Symbol::ALL.map(|symbol| turn.symbol(symbol).number());
            for (row, twice) in doubled.chunks_exact_mut(2 * size).enumerate() {
                for column in 0..size {
                    let (from_row, from_column) = turn.source(row, column, size);
                    twice[column] = turned[usize::from(cells[from_row * size + from_column].number())];
                    twice[column + size] = twice[column];
                }
            }
            for (up, left) in (0..size).flat_map(|up| (0..size).map(move |left| (up, left))) {
                maps += 1;
                if doubled[up * 2 * size + left] > least[0] {
                    continue;
                }
                let rows = || (up..size).chain(0..up).map(|row| &doubled[row * 2 * size + left..][..size]);
                match rows().cmp(least.chunks_exact(size)) {
                    Ordering::Less => (least, maps_to_least) = (rows().flatten().copied().collect(), 1),
                    Ordering::Equal => maps_to_least += 1,
                    Ordering::Greater => {}
                }
            }
        }
        let canonical = Self::from_fn(size, |row, column| Symbol::ALL[usize::from(least[row * size + column])]);
        Class { canonical, orbit: maps / maps_to_least }
    }
}
