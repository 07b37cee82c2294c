//! What the tokens of one line look like, whatever the lines around it are.
//!
//! A line's *items* are its tokens without the separators, and its *fields* are what lies between those.

use coinperm_core::{Board, notebook};

use crate::read::grid::is_square;
use crate::read::row::{Cell, Row, split_at_slashes};
use crate::read::token::{Kind, Token, cell_value, is_cell_or_slash};

/// The cells of a 3×3 board, which is the smallest that anyone is likely to write.
pub const FEWEST_CELLS_OF_LIKELY_BOARD: usize = 9;
/// No date or count in a title has this many digits.
const FEWEST_CELLS_OF_CERTAIN_BOARD: usize = 16;
/// Among other cells, this many bytes are a whole board, or a 3×3 one that lacks a digit.
const FEWEST_BYTES_OF_FLAT_BOARD: usize = 8;
/// A word is a damaged board if it has this many cells for each stray character.
const CELLS_PER_STRAY_CHARACTER: usize = 8;
/// The number of a row or column has no more digits than this.
const MOST_DIGITS_OF_LABEL: usize = 2;

pub fn items(line: &[Token]) -> Vec<&Token> {
    line.iter().filter(|token| !token.kind.is_separator()).collect()
}

pub fn fields(line: &[Token]) -> impl Iterator<Item = &[Token]> {
    line.split(|token| token.kind.is_separator())
}

/// Whether a field is the one word `name`, in any letter case.
pub fn is_heading(field: &[Token], name: &str) -> bool {
    matches!(field, [only] if only.kind.is_word(name))
}

pub fn count_numbers(items: &[&Token]) -> usize {
    items.iter().filter(|token| token.kind.is_number()).count()
}

/// Whether this says nothing, as the rules of a table and the prompt `>>>` do not.
pub fn is_punctuation(token: &Token) -> bool {
    let says_something = |character: char| character.is_alphanumeric() || cell_value(character).is_some();
    match &token.kind {
        Kind::Word(word) => !word.chars().any(says_something),
        Kind::Separator(_) | Kind::LabelMark => true,
        _ => false,
    }
}

/// The notebook's board of which this is the name.
pub fn named_board(token: &Token) -> Option<Board> {
    match &token.kind {
        Kind::Word(name) => notebook::board(name),
        _ => None,
    }
}

/// The text of `items[index]`, if it is plainly a whole board. `has_words` says whether any item is mere text.
pub fn packed_board<'a>(items: &[&'a Token], index: usize, has_words: bool) -> Option<&'a str> {
    let Kind::Packed(text) = &items[index].kind else {
        return None;
    };
    let is_board = if has_words {
        let is_labelled = index > 0 && items[index - 1].kind == Kind::LabelMark;
        is_board_among_words(text, is_labelled)
    } else {
        text.contains('/') || text.len() >= FEWEST_BYTES_OF_FLAT_BOARD
    };
    if is_board { Some(text) } else { None }
}

/// Among words, dates and counts are common, and must not be taken for boards.
fn is_board_among_words(text: &str, is_labelled: bool) -> bool {
    let has_slash = text.contains('/');
    if is_labelled && has_slash && text.len() == "01/23".len() {
        return true;
    }
    let cell_count = text.chars().filter(|&character| character != '/').count();
    if cell_count < FEWEST_CELLS_OF_LIKELY_BOARD {
        return false;
    }
    has_slash || is_square(cell_count) || cell_count >= FEWEST_CELLS_OF_CERTAIN_BOARD
}

/// The stray character in a word that is otherwise a board, such as `013/32O/003`.
pub fn stray_character(token: &Token) -> Option<Token> {
    let Kind::Word(word) = &token.kind else {
        return None;
    };
    let (index, first_stray) = word.chars().enumerate().find(|&(_, character)| !is_cell_or_slash(character))?;
    let stray_count = word.chars().filter(|&character| !is_cell_or_slash(character)).count();
    let cell_count = word.chars().filter_map(cell_value).count();
    let is_mostly_cells = CELLS_PER_STRAY_CHARACTER * stray_count <= cell_count;

    let strays_are_dots = word.chars().all(|character| character == '.' || is_cell_or_slash(character));
    let is_template = word.contains('/') && cell_count > 0 && strays_are_dots;
    if !is_mostly_cells && !is_template {
        return None;
    }
    Some(Token { kind: Kind::Word(first_stray.to_string()), at: token.at.right(index) })
}

/// What follows the label in a line such as `row 1: 0 1 3` or `A,0,1,3`, if it is one.
pub fn row_after_label(line: &[Token]) -> Option<&[Token]> {
    let label_end = match line.iter().rposition(|token| token.kind == Kind::LabelMark) {
        Some(last_mark) => last_mark,
        None => line.iter().position(|token| !token.kind.is_separator())?,
    };
    if line[label_end].kind.is_cells() {
        return None;
    }
    let row = &line[label_end + 1..];
    let cells = items(row);
    let is_row = cells.len() > 1 && cells.iter().all(|token| is_cell_or_label(token));
    if is_row { Some(row) } else { None }
}

/// Whether this could be a cell, or the number of a row or column.
fn is_cell_or_label(token: &Token) -> bool {
    match &token.kind {
        Kind::Number(_) => true,
        Kind::Packed(text) => text.len() <= MOST_DIGITS_OF_LABEL,
        _ => false,
    }
}

/// Whether a line is mostly numbers, as a row with a slip in it is. A title such as `3 x 3` does not count.
pub fn looks_like_row(line: &[Token], items: &[&Token]) -> bool {
    let is_times =
        |token: &&Token| matches!(&token.kind, Kind::Word(word) if ["x", "×", "by"].contains(&word.as_str()));
    let has_separators = items.len() < line.len();
    let gives_dimensions = !has_separators && items.iter().any(is_times);
    2 * count_numbers(items) > items.len() && !gives_dimensions
}

/// The rows of a line such as `0 1 3; 3 2 0; 0 0 3` or `013 / 320 / 003`, if it is one.
pub fn rows_on_one_line(line: &[Token]) -> Option<Vec<Row>> {
    let has_slashes = line.iter().any(|token| token.kind.is_slashed());
    let groups = group_into_rows(line, has_slashes);
    if groups.len() < 2 {
        return None;
    }
    let parts_are_single_cells = groups.iter().flatten().all(|part| part.width() == 1);
    let is_spaced = parts_are_single_cells && groups.iter().any(|group| group.len() > 1);
    let is_packed = has_slashes && groups.iter().all(|group| group.len() == 1);
    if !is_spaced && !is_packed {
        return None;
    }
    Some(groups.iter().map(|group| Row::joined(group)).collect())
}

/// Cuts a line's cells at each slash, or if it has none, at each `;` or `|`.
///
/// Each group holds the parts that spaces divide: `0 13/32 0` gives `[0, 13]` and `[32, 0]`.
fn group_into_rows(line: &[Token], has_slashes: bool) -> Vec<Vec<Row>> {
    let mut groups = Vec::new();
    let mut group = Vec::new();
    for token in line {
        match &token.kind {
            Kind::Separator(';' | '|') if !has_slashes => groups.push(std::mem::take(&mut group)),
            &Kind::Number(value) => group.push(Row::single(Cell { value, at: token.at })),
            Kind::Packed(text) => {
                for (index, (part, at)) in split_at_slashes(text, token.at).enumerate() {
                    if index > 0 {
                        groups.push(std::mem::take(&mut group));
                    }
                    if !part.is_empty() {
                        group.push(Row::packed(part, at));
                    }
                }
            }
            _ => {}
        }
    }
    groups.push(group);
    groups.retain(|group| !group.is_empty());
    groups
}
