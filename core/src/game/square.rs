//! The text of a square of cells, like `013/320/003`, which boards and templates share.

use std::fmt::{self, Write};

const ROW_SEPARATOR: char = '/';

/// Why cells or text are not a board.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The number of cells is zero or not a square.
    #[error("{0} cells do not make a square board")]
    NotSquare(usize),
    /// A row's length differs from the number of rows.
    #[error("row {row} has {cells} cells, but there are {rows} rows")]
    Ragged {
        /// The row, counted from 1.
        row: usize,
        /// Its length.
        cells: usize,
        /// The number of rows.
        rows: usize,
    },
    /// A character is not a digit from 0 to 7.
    #[error("{0:?} is not a symbol; symbols are the digits 0 to 7")]
    UnknownSymbol(char),
}

/// The size of the square that has this many cells.
pub(super) fn size_of_square(cells: usize) -> Result<usize, BoardError> {
    let size = cells.isqrt();
    if cells == 0 || size * size != cells {
        return Err(BoardError::NotSquare(cells));
    }
    Ok(size)
}

/// Reads a square of one-character cells, with or without `/` between the rows.
pub(super) fn read_square<Cell>(text: &str, read_cell: impl Fn(char) -> Option<Cell>) -> Result<Vec<Cell>, BoardError> {
    let rows: Vec<&str> = text.split(ROW_SEPARATOR).collect();
    let mut cells = Vec::new();
    for row in &rows {
        for character in row.chars() {
            let cell = read_cell(character).ok_or(BoardError::UnknownSymbol(character))?;
            cells.push(cell);
        }
    }

    if rows.len() > 1 {
        for (index, row) in rows.iter().enumerate() {
            let length = row.chars().count();
            if length != rows.len() {
                return Err(BoardError::Ragged { row: index + 1, cells: length, rows: rows.len() });
            }
        }
    }
    size_of_square(cells.len())?;
    Ok(cells)
}

/// Writes one-character cells with `/` between the rows.
pub(super) fn write_square(
    formatter: &mut fmt::Formatter,
    size: usize,
    cells: impl Iterator<Item = char>,
) -> fmt::Result {
    for (index, cell) in cells.enumerate() {
        if index > 0 && index % size == 0 {
            formatter.write_char(ROW_SEPARATOR)?;
        }
        formatter.write_char(cell)?;
    }
    Ok(())
}
