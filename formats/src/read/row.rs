//! Rows of numbers that remember where they were written.

use coinperm_core::Symbol;

use crate::read::position::Position;
use crate::read::token::cell_value;

/// A number that may yet turn out to be a symbol, half of a step, or a row's label.
#[derive(Clone, Copy)]
pub struct Cell {
    pub value: i32,
    pub at: Position,
}

/// Cells that were written together. They may be one row of a board, or a whole board written flat.
pub struct Row {
    at: Position,
    cells: Vec<Cell>,
    is_packed_digits: bool,
}

impl Row {
    /// A row of cells that were written apart.
    pub fn spaced(cells: Vec<Cell>, at: Position) -> Self {
        Self { at, cells, is_packed_digits: false }
    }

    pub fn single(cell: Cell) -> Self {
        Self::spaced(vec![cell], cell.at)
    }

    /// The row that is written as these digits or arrows, with nothing between them.
    pub fn packed(text: &str, at: Position) -> Self {
        let mut cells = Vec::with_capacity(text.len());
        for (index, character) in text.chars().enumerate() {
            if let Some(value) = cell_value(character) {
                cells.push(Cell { value, at: at.right(index) });
            }
        }
        Self { at, cells, is_packed_digits: text.is_ascii() }
    }

    /// The cells of all of `rows`, of which there is at least one, as one row.
    pub fn joined(rows: &[Self]) -> Self {
        let mut cells = Vec::with_capacity(rows.iter().map(Self::width).sum());
        for row in rows {
            cells.extend_from_slice(&row.cells);
        }
        Self::spaced(cells, rows[0].at)
    }

    pub fn at(&self) -> Position {
        self.at
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// Whether this is digits with nothing between them, which is how a whole board is written flat too.
    pub fn is_packed_digits(&self) -> bool {
        self.is_packed_digits
    }

    /// The symbol whose step this row is, as in `{-1, 0}`.
    pub fn as_step(&self) -> Option<Symbol> {
        let [down, right] = self.cells[..] else {
            return None;
        };
        let down = down.value.try_into().ok()?;
        let right = right.value.try_into().ok()?;
        Symbol::from_step((down, right))
    }

    /// Drops the first cell, which has turned out to be the row's number.
    pub fn drop_label(&mut self) {
        self.cells.remove(0);
    }
}

/// The parts of packed cells between their slashes, each with its position.
pub fn split_at_slashes(text: &str, start: Position) -> impl Iterator<Item = (&str, Position)> {
    let mut next_position = start;
    text.split('/').map(move |part| {
        let at = next_position;
        next_position = at.right(part.chars().count() + 1);
        (part, at)
    })
}
