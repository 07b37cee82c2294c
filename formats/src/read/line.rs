//! Decides what each line is: whole boards, a row, a record under a `board` heading, or a title.
//!
//! Titles are passed over, so a line that looks like a damaged board must never count as one.

use std::mem;

use crate::read::block::{Block, Origin};
use crate::read::error::{Result, refusal};
use crate::read::fault::Fault;
use crate::read::grid::{deliver_flat, deliver_grid, deliver_packed};
use crate::read::line_shape::{
    self, FEWEST_CELLS_OF_LIKELY_BOARD, count_numbers, fields, is_heading, is_punctuation, looks_like_row, named_board,
    packed_board, row_after_label, rows_on_one_line, stray_character,
};
use crate::read::list;
use crate::read::members::Value;
use crate::read::position::Position;
use crate::read::row::{Cell, Row};
use crate::read::sink::Sink;
use crate::read::token::{Kind, Token, not_a_symbol};
use crate::read::tokenizer::Tokenizer;

/// Which fields of a table with a heading hold each board and its size.
#[derive(Clone, Copy)]
struct Columns {
    board: usize,
    size: Option<usize>,
}

/// Reads lines one by one, and remembers what those above mean for the next.
pub struct LineReader<'a, 'sink> {
    sink: &'a mut Sink<'sink>,
    block: Block,
    /// Set under a heading that has a `board` column.
    columns: Option<Columns>,
    first_title: Option<Position>,
    /// Whether the line last read held a whole board.
    last_line_held_board: bool,
    /// Whether the line that is being gathered had a list, which was all that it had to say.
    line_had_list: bool,
}

impl<'a, 'sink> LineReader<'a, 'sink> {
    pub fn new(sink: &'a mut Sink<'sink>) -> Self {
        Self {
            sink,
            block: Block::new(Origin::Table),
            columns: None,
            first_title: None,
            last_line_held_board: false,
            line_had_list: false,
        }
    }

    /// Reads the list that `open` begins after the tokens of `line`. If it is only a cell, that joins the line.
    pub fn read_list(&mut self, open: Token, line: &mut Vec<Token>, tokens: &mut Tokenizer) -> Result<()> {
        if self.is_outside_board_column(line) {
            return list::skip_value(&open, tokens);
        }
        // A list that starts with a number may be one more row of the block.
        let starts_with_number = tokens.peek()?.is_number();
        if !starts_with_number && !self.block.is_unfinished() {
            self.block.end(self.sink)?;
        }
        match list::read(open, tokens, self.sink)? {
            Value::Cell(Cell { value, at }) => line.push(Token { kind: Kind::Number(value), at }),
            Value::Row(row) => {
                self.line_had_list = true;
                self.block.push(row, self.sink)?;
                if names_whole_board(line) {
                    self.block.end(self.sink)?;
                }
            }
            Value::Pairs(_) | Value::Delivered => self.line_had_list = true,
        }
        Ok(())
    }

    /// Reads a whole line, less the lists that were in it.
    pub fn read_line(&mut self, line: &[Token]) -> Result<()> {
        let follows_board = mem::take(&mut self.last_line_held_board);
        if mem::take(&mut self.line_had_list) {
            // The rest of the line only names the list, unless it holds boards too.
            let slashed: Vec<&Token> = line.iter().filter(|token| token.kind.is_slashed()).collect();
            self.try_whole_boards(&slashed)?;
            return Ok(());
        }
        if line.iter().all(is_punctuation) {
            return self.block.blank_line(self.sink);
        }
        if self.try_record(line)? {
            return Ok(());
        }
        let items = line_shape::items(line);
        if let Some(stray) = items.iter().find_map(|token| stray_character(token)) {
            return Err(not_a_symbol(&stray));
        }
        let Some(first_word) = items.iter().find(|token| !token.kind.is_cells()) else {
            return self.read_cells(line, &items);
        };
        if self.try_whole_boards(&items)? {
            return Ok(());
        }
        if let Some(row) = row_after_label(line) {
            return self.read_cells(row, &line_shape::items(row));
        }
        let may_continue_grid = self.block.is_unfinished() && count_numbers(&items) > 0;
        let may_be_misspelt_name = follows_board && items.len() == 1;
        if looks_like_row(line, &items) || may_continue_grid || may_be_misspelt_name {
            return Err(not_a_symbol(first_word));
        }
        self.read_title(line)
    }

    /// Ends the input. One with titles and no board is refused, since its boards may have passed for titles.
    pub fn finish(mut self) -> Result<()> {
        self.block.end(self.sink)?;
        match self.first_title {
            Some(at) if self.sink.delivered() == 0 => Err(refusal(at, Fault::NoBoard)),
            _ => Ok(()),
        }
    }

    /// Whether what comes after `line_so_far` is in a column of a table that does not hold the boards.
    fn is_outside_board_column(&self, line_so_far: &[Token]) -> bool {
        let Some(columns) = self.columns else {
            return false;
        };
        let column = fields(line_so_far).count() - 1;
        !line_so_far.is_empty() && column != columns.board
    }

    fn read_title(&mut self, line: &[Token]) -> Result<()> {
        let column_named = |name| fields(line).position(|field| is_heading(field, name));
        self.columns = None;
        match column_named("board") {
            // A heading with nothing under it is an empty table, and no fault, so it is not recorded as a title.
            Some(board) => {
                if fields(line).count() > 1 {
                    self.columns = Some(Columns { board, size: column_named("size") });
                }
            }
            None => {
                self.first_title.get_or_insert(line[0].at);
            }
        }
        self.block.heading(self.sink)
    }

    /// Under a `board` heading, reads that column and no other. Returns whether it did.
    fn try_record(&mut self, line: &[Token]) -> Result<bool> {
        let Some(columns) = self.columns else {
            return Ok(false);
        };
        if fields(line).count() == 1 {
            return Ok(false);
        }
        let field_at = |column| fields(line).nth(column).unwrap_or_default();
        let board_field = field_at(columns.board);
        match board_field {
            [] => return Err(refusal(line[0].at, Fault::EmptyBoardColumn)),
            [Token { kind: Kind::Packed(text), at }] => deliver_packed(text, *at, self.sink)?,
            &[Token { kind: Kind::Number(value), at }] => {
                let size_field = columns.size.map(field_at);
                let has_size_one = matches!(size_field, Some([Token { kind: Kind::Number(1), .. }]));
                if !has_size_one {
                    // The heading was only a title, and this is a row of a grid.
                    self.columns = None;
                    return Ok(false);
                }
                deliver_flat(&Row::single(Cell { value, at }), self.sink)?;
            }
            _ => self.read_board_field(board_field)?,
        }
        Ok(true)
    }

    /// Reads a record's board where it is a name, or several tokens.
    fn read_board_field(&mut self, field: &[Token]) -> Result<()> {
        // The heading comes again where tables were joined.
        if is_heading(field, "board") {
            return Ok(());
        }
        let items = line_shape::items(field);
        if self.try_whole_boards(&items)? {
            return Ok(());
        }
        if items.iter().all(|token| token.kind.is_cells()) {
            self.read_cells(field, &items)?;
            return self.block.end(self.sink);
        }
        match stray_character(&field[0]) {
            Some(stray) => Err(not_a_symbol(&stray)),
            None => Err(not_a_symbol(&field[0])),
        }
    }

    /// Delivers what is plainly a whole board among `items`, and takes the rest for labels. Returns whether any was.
    fn try_whole_boards(&mut self, items: &[&Token]) -> Result<bool> {
        let has_words = items.iter().any(|token| !token.kind.is_cells() && named_board(token).is_none());
        let has_packed_board = (0..items.len()).any(|index| packed_board(items, index, has_words).is_some());
        // Beside a board that is written out, a name is its label.
        let names_are_boards = !has_words && !has_packed_board;
        let mut has_found_board = false;
        for (index, token) in items.iter().enumerate() {
            if let Some(text) = packed_board(items, index, has_words) {
                self.block.end(self.sink)?;
                deliver_packed(text, token.at, self.sink)?;
                has_found_board = true;
            } else if names_are_boards && let Some(board) = named_board(token) {
                self.block.end(self.sink)?;
                self.sink.deliver(board, token.at)?;
                has_found_board = true;
            }
        }
        self.last_line_held_board = has_found_board;
        Ok(has_found_board)
    }

    /// Reads a line of digits, arrows and separators.
    fn read_cells(&mut self, line: &[Token], items: &[&Token]) -> Result<()> {
        if items.len() > 1
            && let Some(rows) = rows_on_one_line(line)
        {
            self.block.end(self.sink)?;
            self.last_line_held_board = true;
            return deliver_grid(&rows, self.sink);
        }
        let has_numbers = count_numbers(items) > 0;
        let has_slashes = items.iter().any(|token| token.kind.is_slashed());
        if (has_numbers || has_slashes) && self.try_whole_boards(items)? {
            return Ok(());
        }
        if has_numbers {
            return self.block.push(spaced_row(items)?, self.sink);
        }
        // Each item is a row of its own, as in `013 320 003`.
        for token in items {
            if let Kind::Packed(text) = &token.kind {
                self.last_line_held_board = text.len() >= FEWEST_CELLS_OF_LIKELY_BOARD;
                self.block.push(Row::packed(text, token.at), self.sink)?;
            }
        }
        Ok(())
    }
}

/// Whether the start of a line makes the list after it a board by itself, as `flat =` does and `row 1:` does not.
fn names_whole_board(line_so_far: &[Token]) -> bool {
    let is_label = line_so_far.last().is_some_and(|last| last.kind == Kind::LabelMark);
    is_label && !line_so_far.iter().any(|token| token.kind.is_number())
}

/// One cell for each item. Among single digits, `12` is the number twelve and not two cells.
fn spaced_row(items: &[&Token]) -> Result<Row> {
    let mut cells = Vec::with_capacity(items.len());
    for token in items {
        let value = match &token.kind {
            Kind::Number(value) => *value,
            Kind::Packed(text) => text.parse().map_err(|_| not_a_symbol(token))?,
            _ => return Err(not_a_symbol(token)),
        };
        cells.push(Cell { value, at: token.at });
    }
    Ok(Row::spaced(cells, items[0].at))
}
