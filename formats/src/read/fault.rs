//! Everything that can be wrong with the input, and the words for it.

use coinperm_core::{BoardError, notebook};

use crate::read::limits::{MAX_DEPTH, MAX_SIZE};
use crate::read::position::Position;
use crate::read::quote::quote;
use crate::words::counted;

/// What is wrong at some position of the input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    // Of the text.
    #[error("this is not a text file; save a spreadsheet as CSV")]
    NotText,
    #[error("this comment is never closed with `{closer}`")]
    UnclosedComment { closer: &'static str },
    #[error("this quote is never closed")]
    UnclosedQuote,
    #[error("there is text but no board; write one like 013/320/003, or name one of {}", notebook_names())]
    NoBoard,

    // Of a cell.
    #[error("{} is not a symbol; symbols are the digits 0 to 7, or arrows", quote(found))]
    NotASymbol { found: String },
    #[error("`...` stands for cells that were left out; print the whole board")]
    Ellipsis,
    #[error("this is not a step to a neighbouring cell, such as {{1, 0}} or {{-1, 1}}")]
    NotAStep,
    #[error("this line has no board in the `board` column")]
    EmptyBoardColumn,
    #[error("this looks like a board, but is not in symbols; if it is a title, put # before it")]
    BoardLikeTitle,

    // Of a board's shape.
    #[error("this row has {}, but others have {usual_width}", counted(*width, "cell"))]
    UnevenRow { width: usize, usual_width: usize },
    #[error(
        "a board is square, but the one that starts here has {} of {}",
        counted(*height, "row"),
        counted(*width, "cell")
    )]
    NotSquare { height: usize, width: usize },
    #[error("this is a row too many for {}", counted(*width, "column"))]
    RowTooMany { width: usize },
    #[error("this gives the size {stated}, but the board is {size}×{size}")]
    WrongSize { stated: i32, size: usize },
    #[error("this matrix was printed a few columns at a time; print it in a wider window")]
    SplitColumns,
    #[error("this looks like an entry of a sparse matrix; print the matrix in full")]
    SparseEntry,
    #[error(transparent)]
    NotABoard(BoardError),

    // Of input that could mean two things.
    #[error(
        "each line from here could be a {size}×{size} board or a row of a {width}×{width} one; \
         write each board on one line, with / between its rows",
        size = width.isqrt()
    )]
    BoardsOrRows { width: usize },
    #[error("these rows could be of boards that stand side by side; put one board below another")]
    SideBySide,
    #[error("this column could be one board, by rows or by columns, or many 1×1 boards; print it as a matrix")]
    ColumnOfCells,
    #[error("among larger boards, this may be only a number or a label; put # before it, or check it by itself")]
    StrayNumbers,
    #[error("these could be three prompts, or a board of arrows; delete them, or write 111/111/111")]
    PromptsOrArrows,
    #[error("this could be two 2×2 boards, or one of step vectors; write boards like 01/10")]
    BoardsOrSteps,

    // Of a list.
    #[error("this `{opener}` is never closed")]
    UnclosedList { opener: String },
    #[error("`{closer}` does not match the `{opener}` at {opened_at}")]
    MismatchedBracket { opener: String, opened_at: Position, closer: String },
    #[error("a single symbol belongs here; symbols are the digits 0 to 7, or arrows")]
    RowAmongCells,
    #[error("this number stands among lists; is a bracket missing?")]
    CellAmongLists,
    #[error("a comma is missing here; without one, Julia would make these lists columns")]
    MissingComma,
    #[error("this object holds no board; put it under the key \"board\"")]
    ObjectWithoutBoard,
    #[error("{} is not evaluated here; paste the board that results", quote(operator))]
    NotEvaluated { operator: String },

    // Of size.
    #[error("the board is {size}×{size}, but the limit here is {max_size}×{max_size}")]
    AboveCallersLimit { size: usize, max_size: usize },
    #[error("this is too large for a board; none is read above {MAX_SIZE}×{MAX_SIZE}")]
    TooManyCells,
    #[error("this is too long for a board; none is read above {MAX_SIZE}×{MAX_SIZE}")]
    WordTooLong,
    #[error("lists are nested more than {MAX_DEPTH} deep")]
    TooDeep,
}

fn notebook_names() -> String {
    let names: Vec<&str> = notebook::names().collect();
    names.join(", ")
}
