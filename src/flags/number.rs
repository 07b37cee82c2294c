//! The values of flags that are numbers. A refusal says how to write one, where Rust's own says "invalid digit".

use std::num::{IntErrorKind, ParseIntError};
use std::str::FromStr;

/// Takes plain digits.
pub fn whole<Number: FromStr<Err = ParseIntError>>(text: &str) -> Result<Number, &'static str> {
    text.parse().map_err(|error: ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => "this number is too large",
        _ => "give a whole number in plain digits, such as 1000",
    })
}

/// Takes a board's number of rows, as `5`, `5x5` or `5×5`.
pub fn size(text: &str) -> Result<usize, &'static str> {
    const NOT_A_SIZE: &str = "give the number of rows, such as 5 for a 5×5 board";
    let (rows, columns) = text.split_once(['x', 'X', '×', '*']).unwrap_or((text, text));
    let rows: usize = rows.trim().parse().or(Err(NOT_A_SIZE))?;
    let columns: usize = columns.trim().parse().or(Err(NOT_A_SIZE))?;
    if rows != columns {
        return Err("boards are square; give the number of rows, such as 5 for a 5×5 board");
    }
    Ok(rows)
}

/// Takes a fraction in decimal. Whether it is in range is for its user to say.
pub fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().or(Err("give a share from 0 to 1, such as 0.01 for 1%"))
}
