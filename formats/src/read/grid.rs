//! Checks that rows are a square of symbols, and delivers the board.

use std::collections::BTreeMap;

use coinperm_core::{Board, Symbol};

use crate::read::error::{Result, refusal};
use crate::read::fault::Fault;
use crate::read::limits::MAX_SIZE;
use crate::read::position::Position;
use crate::read::row::{Cell, Row, split_at_slashes};
use crate::read::sink::Sink;
use crate::read::token::{Kind, Token, not_a_symbol};

/// Whether this many cells could be a whole board.
pub fn is_square(cell_count: usize) -> bool {
    cell_count > 0 && cell_count.isqrt().pow(2) == cell_count
}

/// Delivers the board that is written as `013/320/003` or `013320003`.
pub fn deliver_packed(text: &str, at: Position, sink: &mut Sink) -> Result<()> {
    if !text.contains('/') {
        return deliver_flat(&Row::packed(text, at), sink);
    }
    let text = text.strip_suffix('/').unwrap_or(text);
    let mut rows = Vec::new();
    // One row too many is enough to have the board refused.
    for (part, part_at) in split_at_slashes(text, at).take(MAX_SIZE + 1) {
        rows.push(Row::packed(part, part_at));
    }
    deliver_grid(&rows, sink)
}

/// Delivers `rows`, if there are any, as one board.
pub fn deliver_grid(rows: &[Row], sink: &mut Sink) -> Result<()> {
    let Some(first) = rows.first() else {
        return Ok(());
    };
    let height = rows.len();
    let width = first.width();
    if height > MAX_SIZE || width > MAX_SIZE {
        return Err(refusal(first.at(), Fault::TooManyCells));
    }
    check_even(rows)?;
    if height != width {
        return Err(refusal(first.at(), Fault::NotSquare { height, width }));
    }
    deliver_flat(&Row::joined(rows), sink)
}

/// Delivers one row as a whole board.
pub fn deliver_flat(row: &Row, sink: &mut Sink) -> Result<()> {
    let mut symbols = Vec::with_capacity(row.width());
    for &cell in row.cells() {
        symbols.push(symbol_of(cell)?);
    }
    let board = Board::from_cells(&symbols).map_err(|cause| refusal(row.at(), Fault::NotABoard(cause)))?;
    sink.deliver(board, row.at())
}

fn symbol_of(cell: Cell) -> Result<Symbol> {
    match u8::try_from(cell.value).ok().and_then(Symbol::new) {
        Some(symbol) => Ok(symbol),
        None => Err(not_a_symbol(&Token { kind: Kind::Number(cell.value), at: cell.at })),
    }
}

/// Refuses rows of unequal widths, and blames the first that differs from most.
pub fn check_even(rows: &[Row]) -> Result<()> {
    if rows.iter().all(|row| row.width() == rows[0].width()) {
        return Ok(());
    }
    let usual_width = usual_width(rows);
    for row in rows {
        if row.width() != usual_width {
            return Err(refusal(row.at(), Fault::UnevenRow { width: row.width(), usual_width }));
        }
    }
    Ok(())
}

/// The commonest width. A tie goes to the one that would make a square, and then to the greatest.
fn usual_width(rows: &[Row]) -> usize {
    let mut rows_by_width = BTreeMap::<usize, usize>::new();
    for row in rows {
        *rows_by_width.entry(row.width()).or_default() += 1;
    }
    let commonest = rows_by_width.into_iter().max_by_key(|&(width, count)| (count, width == rows.len()));
    commonest.map_or(0, |(width, _)| width)
}
