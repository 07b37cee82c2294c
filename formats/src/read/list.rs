//! Bracketed lists, as Wolfram, JSON, Python, NumPy and MATLAB write them.
//!
//! A board is delivered as soon as its brackets close, so a list of millions is never held.

use coinperm_core::notebook;

use crate::read::error::{Result, Stop, refusal};
use crate::read::fault::Fault;
use crate::read::grid::{deliver_flat, deliver_grid, deliver_packed};
use crate::read::limits::MAX_DEPTH;
use crate::read::line_shape::FEWEST_CELLS_OF_LIKELY_BOARD;
use crate::read::members::{Members, Value};
use crate::read::position::Position;
use crate::read::row::{Cell, Row};
use crate::read::sink::Sink;
use crate::read::token::{Kind, Token, not_a_symbol};
use crate::read::tokenizer::{Quotes, Tokenizer};
use crate::read::wrapper::is_wrapper;

/// Keys whose values look like boards, but only describe one.
const DESCRIPTIVE_KEYS: [&str; 3] = ["canonical", "template", "path"];
/// Digits and slashes no longer than this may be a date.
const LONGEST_DATE_BYTES: usize = "25/12/2026".len();
const OUTERMOST_DEPTH: usize = 1;

/// Reads the outermost list, which `open` has just opened. A lone row or cell is left for its line to place.
pub fn read(open: Token, tokens: &mut Tokenizer, sink: &mut Sink) -> Result<Value> {
    tokens.set_quotes(Quotes::MakeStrings);
    let value = ListReader { tokens, sink }.read_list(open, OUTERMOST_DEPTH)?;
    tokens.set_quotes(Quotes::HideSeparators);
    skip_suffixes(tokens)?;
    if let Value::Pairs(rows) = value {
        deliver_grid(&rows, sink)?;
        return Ok(Value::Delivered);
    }
    Ok(value)
}

/// Passes over the value that starts with `first`.
pub fn skip_value(first: &Token, tokens: &mut Tokenizer) -> Result<()> {
    if !first.kind.is_open() {
        return Ok(());
    }
    let outer_quotes = tokens.quotes();
    tokens.set_quotes(Quotes::MakeStrings);
    let mut depth = 1;
    while depth > 0 {
        match tokens.next()?.kind {
            Kind::Open { .. } if depth == MAX_DEPTH => return Err(refusal(first.at, Fault::TooDeep)),
            Kind::Open { .. } => depth += 1,
            Kind::Close(_) => depth -= 1,
            Kind::End => return Err(refusal(first.at, Fault::UnclosedSkippedList)),
            _ => {}
        }
    }
    tokens.set_quotes(outer_quotes);
    Ok(())
}

/// Passes over `.tolist()` or `// MatrixForm` after a list, and refuses `.T` or `// Transpose`.
fn skip_suffixes(tokens: &mut Tokenizer) -> Result<()> {
    let starts_with_operator = |name: &str| name.starts_with(['.', '/', '+', '*']);
    while tokens.peek()?.name().is_some_and(starts_with_operator) {
        let mut suffix = tokens.next()?;
        // These operators stand apart from the function that they apply.
        if suffix.kind.is_word("//") || suffix.kind.is_word("/.") {
            suffix = tokens.next()?;
        }
        let Some(name) = suffix.kind.name() else {
            return Err(refusal(suffix.at, Fault::UnknownExpression));
        };
        if !is_wrapper(name) {
            return Err(unknown_function(name, suffix.at));
        }
        skip_value(&suffix, tokens)?;
    }
    Ok(())
}

fn unknown_function(name: &str, at: Position) -> Stop {
    refusal(at, Fault::UnknownFunction { name: name.to_owned() })
}

/// Descends into nested lists. Each method takes the `depth` of the list that it reads, or that it reads in.
struct ListReader<'a, 'text, 'sink> {
    tokens: &'a mut Tokenizer<'text>,
    sink: &'a mut Sink<'sink>,
}

impl ListReader<'_, '_, '_> {
    /// Reads from `open` to its closing bracket: a list, an object with keys, or the call of a wrapper.
    fn read_list(&mut self, open: Token, depth: usize) -> Result<Value> {
        let Kind::Open { bracket, function } = &open.kind else {
            return Err(not_a_symbol(&open));
        };
        if depth > MAX_DEPTH {
            return Err(refusal(open.at, Fault::TooDeep));
        }
        if let Some(name) = function
            && !is_wrapper(name)
        {
            return Err(unknown_function(name, open.at));
        }
        // Wolfram's `List[a, b]` is `{a, b}`.
        let is_call = function.as_ref().is_some_and(|name| name != "List");
        let delivered_before = self.sink.delivered();
        let mut members = Members::new();
        let mut first_argument = None;
        let mut has_keys = false;

        while let Some(token) = self.next_before_close(*bracket, open.at)? {
            if token.kind == Kind::Separator(';') {
                members.end_row(self.sink)?;
            } else if token.kind.is_separator() || token.kind == Kind::Newline {
                continue;
            } else if self.is_key(&token)? {
                has_keys = true;
                self.read_entry(&token, depth)?;
            } else if !is_call {
                self.read_member(token, depth, &mut members)?;
            } else if first_argument.is_none() {
                first_argument = Some(self.read_value(token, depth)?);
            } else {
                // A wrapper's further arguments are options, such as a shape or a type.
                skip_value(&token, self.tokens)?;
            }
        }

        let is_outermost_object = has_keys && !is_call && depth == OUTERMOST_DEPTH;
        if is_outermost_object && self.sink.delivered() == delivered_before {
            return Err(refusal(open.at, Fault::ObjectWithoutBoard));
        }
        match first_argument {
            Some(value) => Ok(value),
            None => members.finish(open.at, self.sink),
        }
    }

    /// The next token, unless it is the bracket that closes `opener`.
    fn next_before_close(&mut self, opener: char, opened_at: Position) -> Result<Option<Token>> {
        let token = self.tokens.next()?;
        match token.kind {
            Kind::Close(closer) if matches!((opener, closer), ('(', ')') | ('[', ']') | ('{', '}')) => Ok(None),
            Kind::Close(closer) => Err(refusal(token.at, Fault::MismatchedBracket { opener, opened_at, closer })),
            Kind::End => Err(refusal(opened_at, Fault::UnclosedList { opener })),
            _ => Ok(Some(token)),
        }
    }

    fn is_key(&mut self, token: &Token) -> Result<bool> {
        let may_be_key = matches!(token.kind, Kind::Word(_) | Kind::Packed(_) | Kind::Number(_));
        Ok(may_be_key && *self.tokens.peek()? == Kind::LabelMark)
    }

    fn read_member(&mut self, first: Token, depth: usize, members: &mut Members) -> Result<()> {
        let may_be_flat_board = matches!(&first.kind, Kind::Packed(text) if !text.contains('/'));
        if !may_be_flat_board {
            members.end_flat_boards(self.sink)?;
        }
        let value = self.read_value(first, depth)?;
        members.push(value, self.sink)
    }

    fn read_value(&mut self, first: Token, depth: usize) -> Result<Value> {
        let at = first.at;
        match &first.kind {
            Kind::Open { .. } => self.read_list(first, depth + 1),
            &Kind::Number(value) => Ok(Value::Cell(Cell { value, at })),
            Kind::Packed(text) if text.contains('/') => {
                deliver_packed(text, at, self.sink)?;
                Ok(Value::Delivered)
            }
            Kind::Packed(text) => Ok(Value::Row(Row::packed(text, at))),
            Kind::Word(name) => {
                let board = notebook::board(name).ok_or_else(|| not_a_symbol(&first))?;
                self.sink.deliver(board, at)?;
                Ok(Value::Delivered)
            }
            _ => Err(not_a_symbol(&first)),
        }
    }

    /// Reads the value after `key`. Under any key but `board`, only what is plainly a board counts.
    fn read_entry(&mut self, key: &Token, depth: usize) -> Result<()> {
        while matches!(self.tokens.peek()?, Kind::LabelMark | Kind::Newline) {
            self.tokens.next()?;
        }
        let first = self.tokens.next()?;
        if matches!(first.kind, Kind::Close(_) | Kind::End) {
            return Err(refusal(key.at, Fault::KeyWithoutValue));
        }
        let may_hold_boards = self.may_hold_boards(&first)?;
        let is_board_key = key.kind.is_word("board");
        let is_descriptive_key = DESCRIPTIVE_KEYS.iter().any(|name| key.kind.is_word(name));
        let is_wanted = is_board_key || (may_hold_boards && !is_descriptive_key);
        if !is_wanted {
            return skip_value(&first, self.tokens);
        }
        match self.read_value(first, depth)? {
            Value::Pairs(rows) => deliver_grid(&rows, self.sink),
            Value::Row(row) if is_board_key => deliver_flat(&row, self.sink),
            Value::Cell(cell) if is_board_key => deliver_flat(&Row::single(cell), self.sink),
            _ => Ok(()),
        }
    }

    /// Whether the value that starts with `first` is worth reading under a key that says nothing of it.
    fn may_hold_boards(&mut self, first: &Token) -> Result<bool> {
        match &first.kind {
            Kind::Packed(text) => Ok(text.contains('/') && text.len() > LONGEST_DATE_BYTES),
            Kind::Open { bracket: '{', function: None } => Ok(true),
            Kind::Open { function: Some(name), .. } if !is_wrapper(name) => Ok(false),
            Kind::Open { .. } => Ok(!self.starts_with_scalar()?),
            _ => Ok(false),
        }
    }

    /// Whether the list just opened starts with a word or a plain number, as a list of tags or of cycle lengths does.
    fn starts_with_scalar(&mut self) -> Result<bool> {
        while *self.tokens.peek()? == Kind::Newline {
            self.tokens.next()?;
        }
        match self.tokens.peek()? {
            Kind::Word(_) | Kind::Number(_) => Ok(true),
            Kind::Packed(text) => Ok(!text.contains('/') && text.len() < FEWEST_CELLS_OF_LIKELY_BOARD),
            _ => Ok(false),
        }
    }
}
