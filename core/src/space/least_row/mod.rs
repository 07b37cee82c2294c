//! The symmetry reduction: a class is counted at the images whose row 0 ranks least.
//!
//! A 5×5 board on `0123` has up to 400 images, all with one spectrum. A search should visit only one of them, and
//! should see as early as it can that a partly decided board will never be that one.
//!
//! # Words
//!
//! - A *line* is a row or a column. Its *code* is its digits, from the left or the top, read as one number in base s.
//!   A board's code holds those of all its lines.
//! - Every symmetry makes each row of the image out of one line of the board: it reads the line forward or backward,
//!   shifts it around the torus, and renames its digits as the arrows turn. That is a *line map*. The map also says
//!   whether the lines are taken in their order or against it. So a symmetry is a line map, and a choice of the line
//!   that becomes row 0.
//! - A line map takes either rows or columns. The two kinds rename digits differently, since making a column into a row
//!   swaps the vertical arrows with the horizontal ones. On `012` no symmetry does that, so only rows are tested.
//! - The codes are put in order, and a code's place in that order, from 0, is its *rank*. Under numbering 1, the more
//!   maps of rows leave a code as it is, the later it comes, since it causes more ties. Otherwise the lesser code comes
//!   first.
//! - A line's *least image* is the row of least rank that a line map of its kind can make of it. That rank is the
//!   line's *least rank*, and comes from a table.
//!
//! # The representative
//!
//! It is the image whose row 0 has the least rank. Among images that share that row, numbering 1 takes the *earliest*:
//! the one whose digits, in the order in which they are decided, make the least number.
//!
//! Row 0 is in every prefix. So whenever a cell completes a line, the *line test* compares that line's least rank with
//! the rank of row 0 as it stands. Row 0 itself is tested too.
//!
//! - If it is less, some image has a lesser row 0, whatever the other cells hold. The board is *refused*.
//! - If it is equal, the line *ties*: some image has the same row 0, and the later rows must decide.
//! - If it is greater, no image that starts with this line can be the representative, and it is forgotten.
//!
//! Only a complete board that was never refused has its ties broken, by comparing those few images with it.
//! The number of symmetries whose image equals it is its *stabiliser*, and its class has (symmetries / stabiliser)
//! boards.
//!
//! # Numbering 2
//!
//! Where it [cuts](super::cut) the board, a search can take two sides that share no line. So each side's lines are
//! tested before the sides meet, and what is left is to make ties few and cheap. Stored runs depend on all of this:
//!
//! - It may swap rows with columns (`view`), and it ranks the codes otherwise (`rank_key`).
//! - A symmetry of row 0 itself is mostly settled by the outer cells (`mirror`).
//! - Histograms break no ties. The tied images share their class's weight, in whole numbers (`sharing`).
//! - A perfect board still needs its representative. Of the tied lines, only those whose two neighbours have the least
//!   sum of least ranks may be row 0, which nearly always leaves one image. If not, it is the earliest of them.
//!
//! # An example
//!
//! This is under numbering 1, and the search's modules follow the same board.
//! On `0123`, the ranks begin `001`, `003`, `010`, `011`, `012`, `013`.
//! Two maps of rows leave each of those as it is. Four leave `002`, and twelve `000`, so those come much later.
//!
//! Take `011/123/2..`, whose row 0 has rank 3. A `1` in the next cell completes the middle column, and that is refused:
//!
//! ```text
//! line      digits  least image  its rank  result
//! column 1  121     001          0         refused
//! ```
//!
//! The board `011/123/231` is refused by no test. Row 1 and column 1 have the same digits, but different line maps:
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
//! Row 0 ties with itself, as it must. Two line maps leave it as it is. One is the identity. The other rotates the
//! board by 180° and reverses every arrow, which together rename no digit, and then shifts it around the torus. That
//! gives the image `011/213/132`, whose row 1 is greater than the board's. So the board represents its class, its
//! stabiliser is 1, and its weight is all 144 symmetries.

mod line_maps;
mod line_test;
mod lines;
mod mirror;
mod rank_key;
mod reduction;
mod sharing;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use line_test::{LineField, LineTest, TieMask};
pub(super) use reduction::Ties;
pub(crate) use reduction::{LeastRow, Share};
pub(super) use view::View;
