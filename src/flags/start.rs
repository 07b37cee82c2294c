//! The cells on which the two coins start.

use anyhow::Result;
use coinperm_formats::picture::State;

use crate::output::failure::bad_input;

/// Checks one word after `--start`. The flag takes two if it can, so in `--start 1,1/3,3 Cycle81` it takes the board.
pub fn only_cells(word: &str) -> Result<String, &'static str> {
    match cells(word) {
        Some(_) => Ok(word.to_owned()),
        None => Err("a cell is row,column, as in --start 1,1 3,3; if this is the board, give it before --start"),
    }
}

/// Reads `1,1 3,3`, or `1,1/3,3`, for a board of this size.
pub fn parse(text: &str, size: usize) -> Result<State> {
    let Some(&[first, second]) = cells(text).as_deref() else {
        return Err(bad_input(format!(
            "--start {text:?} is not two cells; give the first coin's row,column and then the second's, as in \
             --start 1,1 3,3"
        )));
    };
    Ok(State { first: index_of(first, size)?, second: index_of(second, size)? })
}

fn cells(text: &str) -> Option<Vec<(usize, usize)>> {
    let is_separator = |letter: char| letter.is_whitespace() || letter == '/';
    text.split(is_separator).filter(|cell| !cell.is_empty()).map(row_and_column).collect()
}

fn row_and_column(cell: &str) -> Option<(usize, usize)> {
    let (row, column) = cell.split_once(',')?;
    Some((row.parse().ok()?, column.parse().ok()?))
}

/// Counts row by row from 0.
fn index_of((row, column): (usize, usize), size: usize) -> Result<usize> {
    let on_board = 1..=size;
    if !on_board.contains(&row) || !on_board.contains(&column) {
        return Err(bad_input(format!(
            "the cell {row},{column} of --start is off the board, whose rows and columns run from 1 to {size}"
        )));
    }
    Ok((row - 1) * size + column - 1)
}
