//! Rows of numbers that remember where they were written, and the checks that make boards of them.

use std::collections::BTreeMap;

use coinperm_core::{Board, Symbol};

use super::error::{Result, Stop};
use super::limits::MAX_SIZE;
use super::sink::Sink;
use super::text::Position;
use super::token::{Kind, Token, cell_value};

/// A number that may yet turn out to be a symbol, half of a step, or a row's label.
#[derive(Clone, Copy)]
pub struct Cell {
    pub value: i32,
    pub at: Position,
}

impl Cell {
    fn symbol(self) -> Result<Symbol> {
        let refusal = || Token { kind: Kind::Number(self.value), at: self.at }.not_a_symbol();
        u8::try_from(self.value).ok().and_then(Symbol::new).ok_or_else(refusal)
    }
}

pub struct Row {
    pub at: Position,
    pub cells: Vec<Cell>,
    /// Digits with nothing between them, which is how a whole board is written on one line too.
    pub packed: bool,
}

impl Row {
    pub fn spaced(cells: Vec<Cell>, at: Position) -> Self {
        Self { at: cells.first().map_or(at, |cell| cell.at), cells, packed: false }
    }

    /// The row written as this run of digits or arrows.
    pub fn from_run(run: &str, at: Position) -> Self {
        let cell = |(index, character)| Some(Cell { value: cell_value(character)?, at: at.right(index) });
        Self { at, cells: run.chars().enumerate().filter_map(cell).collect(), packed: run.is_ascii() }
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The symbol whose step this row is, as in `{-1, 0}`.
    pub fn as_step(&self) -> Option<Symbol> {
        let [down, right] = self.cells[..] else { return None };
        Symbol::from_step((down.value.try_into().ok()?, right.value.try_into().ok()?))
    }

    /// Delivers this row as a whole board.
    pub fn deliver_flat(&self, sink: &mut Sink) -> Result<()> {
        let symbols = self.cells.iter().map(|cell| cell.symbol()).collect::<Result<Vec<_>>>()?;
        sink.deliver(Board::from_cells(&symbols).map_err(|cause| self.at.error(cause))?, self.at)
    }
}

pub fn is_square(count: usize) -> bool {
    count > 0 && count.isqrt().pow(2) == count
}

pub fn too_large(at: Position) -> Stop {
    at.error(format!("this is too large for a board; none is read above {MAX_SIZE}×{MAX_SIZE}"))
}

/// The parts of `run` between its slashes, each with its position.
pub fn split_at_slashes(run: &str, mut at: Position) -> impl Iterator<Item = (&str, Position)> {
    run.split('/').map(move |part| {
        let start = at;
        at = at.right(part.chars().count() + 1);
        (part, start)
    })
}

/// Delivers the board written as `013/320/003` or `013320003`.
pub fn deliver_run(run: &str, at: Position, sink: &mut Sink) -> Result<()> {
    if !run.contains('/') {
        return Row::from_run(run, at).deliver_flat(sink);
    }
    let parts = split_at_slashes(run.strip_suffix('/').unwrap_or(run), at).take(MAX_SIZE + 1);
    deliver_grid(&parts.map(|(part, at)| Row::from_run(part, at)).collect::<Vec<_>>(), sink)
}

/// Refuses rows of unequal widths, and blames the first that differs from most.
pub fn check_even(rows: &[Row]) -> Result<()> {
    if rows.iter().all(|row| row.width() == rows[0].width()) {
        return Ok(());
    }
    let mut votes = BTreeMap::<usize, usize>::new();
    rows.iter().for_each(|row| *votes.entry(row.width()).or_default() += 1);
    let usual = votes.into_iter().max_by_key(|&(width, count)| (count, width == rows.len())).map_or(0, |vote| vote.0);
    rows.iter().find(|row| row.width() != usual).map_or(Ok(()), |row| {
        Err(row.at.error(format!("this row has {}, but others have {usual}", counted(row.width(), "cell"))))
    })
}

/// Delivers `rows` as one board.
pub fn deliver_grid(rows: &[Row], sink: &mut Sink) -> Result<()> {
    let Some(first) = rows.first() else { return Ok(()) };
    if rows.len() > MAX_SIZE || first.width() > MAX_SIZE {
        return Err(too_large(first.at));
    }
    check_even(rows)?;
    if rows.len() != first.width() {
        let (height, width) = (counted(rows.len(), "row"), counted(first.width(), "cell"));
        return Err(first.at.error(format!("a board is square, but the one that starts here has {height} of {width}")));
    }
    Row { at: first.at, cells: rows.iter().flat_map(|row| &row.cells).copied().collect(), packed: false }
        .deliver_flat(sink)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
