//! The symmetry reduction of numbering 1: a class is represented by the image whose row 0 ranks least.
//!
//! A 5×5 board on `0123` has up to 400 images, all with one spectrum. A search should visit only one of them, and
//! should see as early as it can that a partly decided board will never be that one.
//!
//! # Words
//!
//! - A *line* is a row or a column. Its *code* is its digits, read as one number in base s.
//! - Every symmetry makes each row of the image out of one line of the board: it reverses the line or not, rotates it,
//!   and renames its digits. That is a *line map*. A symmetry is a line map, and a choice of the line that becomes row
//!   0.
//! - The codes are put in order, and a code's place in that order is its *rank*. Codes that more line maps leave as
//!   they are come later, since they cause more ties. Otherwise the lesser code comes first.
//! - A line's *least rank* is the least that any line map can give it. It comes from a table.
//!
//! # The representative
//!
//! It is the image whose row 0 has the least rank. Among images that share that row, it is the one with the least row
//! 1, then row 2, and so on, by code.
//!
//! Row 0 is in every prefix. So whenever a cell completes a line, the *line test* compares that line's least rank with
//! the rank of row 0:
//!
//! - If it is less, some image has a lesser row 0, whatever the other cells hold. The board is *refused*.
//! - If it is equal, the line *ties*: some image has the same row 0, and the later rows must decide.
//! - If it is greater, no image that starts with this line can be the representative, and it is forgotten.
//!
//! Only a complete board that was never refused has its ties broken, by comparing those few images with it row by row.
//! The images that equal it are its *stabiliser*, and its class has (symmetries / stabiliser) boards.
//!
//! # An example
//!
//! The search's modules follow the same board. On `0123`, the ranks begin `001`, `003`, `010`, `011`, `012`, `013`.
//! Take `011/123/2..`, whose row 0 has rank 3. A `1` in the next cell completes the middle column, and that is refused:
//!
//! ```text
//! line      digits  least image  its rank  result
//! column 1  121     001          0         refused
//! ```
//!
//! The board `011/123/231` passes every test:
//!
//! ```text
//! line      digits  least image  its rank  result
//! row 0     011     011          3         ties
//! row 1     123     013          5         passes
//! row 2     231     013          5         passes
//! column 0  012     013          5         passes
//! column 1  123     012          4         passes
//! column 2  131     002          48        passes
//! ```
//!
//! Row 0 ties with itself, as it must. Two line maps leave it as it is: the identity, and one that reverses and rotates
//! it. The second gives the image `011/213/132`, whose row 1 is greater than the board's. So the board represents its
//! class, its stabiliser is 1, and its weight is all 144 symmetries.

mod line_maps;
mod line_test;
mod reduction;
#[cfg(test)]
mod tests;

pub(crate) use line_test::{LineTest, TieMask};
pub(crate) use reduction::LeastRow;
