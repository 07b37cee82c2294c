//! Bracketed lists, as Wolfram, JSON, Python, NumPy and MATLAB write them.
//!
//! A board is delivered as soon as its brackets close, so a list of millions is never held.

use coinperm_core::notebook;

use super::block::Block;
use super::error::{Result, Stop};
use super::limits::MAX_SIZE;
use super::row::{Cell, Row, deliver_grid, deliver_run, too_large};
use super::sink::Sink;
use super::text::{Position, quote};
use super::token::{Kind, Token, Tokens};

const MAX_DEPTH: usize = 16;

/// Functions that leave the cells as they are. Any other might move them, and we evaluate nothing.
const WRAPPERS: &str = "array asarray matrix tensor dataframe list tuple tolist reshape astype print int uint float \
                        matrixform tableform inputform grid partition onebit twobit threebit";

/// Keys whose values look like boards, but only describe one.
const DESCRIPTIONS: [&str; 3] = ["canonical", "template", "path"];

/// What a list leaves for its surroundings to make sense of.
pub enum Value {
    Cell(Cell),
    Row(Row),
    /// Rows of two numbers: a 2×2 board, or one row of a board of step vectors.
    Pairs(Vec<Row>),
    /// Its boards, if any, are delivered.
    Done,
}

/// Whether `name` is one of the [`WRAPPERS`], with any module before it and any bit width after it.
pub fn is_wrapper(name: &str) -> bool {
    let name = name.rsplit(['.', '/']).next().unwrap_or_default().trim_end_matches(|end: char| end.is_ascii_digit());
    name.is_empty() || WRAPPERS.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

fn not_evaluated(name: &str, at: Position) -> Stop {
    at.error(format!("{} is not evaluated here; paste the board that results", quote(name)))
}

/// Reads the outermost list, which `open` has just opened. A lone row is left for its line to place.
pub fn read(open: Token, tokens: &mut Tokens, sink: &mut Sink) -> Result<Value> {
    tokens.in_list = true;
    let value = Reader { tokens, sink }.list(open, 1)?;
    tokens.in_list = false;
    skip_suffixes(tokens)?;
    match value {
        Value::Pairs(rows) => deliver_grid(&rows, sink).map(|()| Value::Done),
        other => Ok(other),
    }
}

/// Passes over the value that starts with `first`.
pub fn skip(first: &Token, tokens: &mut Tokens) -> Result<()> {
    let was_in_list = std::mem::replace(&mut tokens.in_list, true);
    let mut depth = usize::from(matches!(first.kind, Kind::Open(..)));
    while depth > 0 {
        match tokens.next()?.kind {
            Kind::Open(..) if depth == MAX_DEPTH => return Err(too_deep(first.at)),
            Kind::Open(..) => depth += 1,
            Kind::Close(_) => depth -= 1,
            Kind::End => return Err(first.at.error("this bracket is never closed")),
            _ => {}
        }
    }
    tokens.in_list = was_in_list;
    Ok(())
}

/// Passes over `.tolist()` or `// MatrixForm` after a list, and refuses `.T` or `// Transpose`.
fn skip_suffixes(tokens: &mut Tokens) -> Result<()> {
    let is_operator = |name: &str| name.starts_with(['.', '/', '+', '*']);
    while matches!(tokens.peek()?, Kind::Word(name) | Kind::Open(_, Some(name)) if is_operator(name)) {
        let mut suffix = tokens.next()?;
        if matches!(&suffix.kind, Kind::Word(operator) if operator == "//" || operator == "/.") {
            suffix = tokens.next()?;
        }
        match &suffix.kind {
            Kind::Word(name) | Kind::Open(_, Some(name)) if is_wrapper(name) => skip(&suffix, tokens)?,
            Kind::Word(name) | Kind::Open(_, Some(name)) => return Err(not_evaluated(name, suffix.at)),
            _ => return Err(suffix.at.error("this is not evaluated here; paste the board that results")),
        }
    }
    Ok(())
}

fn too_deep(at: Position) -> Stop {
    at.error(format!("lists are nested more than {MAX_DEPTH} deep"))
}

struct Reader<'a, 'text, 'sink> {
    tokens: &'a mut Tokens<'text>,
    sink: &'a mut Sink<'sink>,
}

impl Reader<'_, '_, '_> {
    fn list(&mut self, open: Token, depth: usize) -> Result<Value> {
        let Kind::Open(bracket, head) = &open.kind else { return Err(open.not_a_symbol()) };
        if depth > MAX_DEPTH {
            return Err(too_deep(open.at));
        }
        if let Some(name) = head.as_deref().filter(|name| !is_wrapper(name)) {
            return Err(not_evaluated(name, open.at));
        }
        let is_call = head.as_deref().is_some_and(|name| name != "List");
        let (mut contents, mut argument, mut has_keys) = (Contents::default(), None, false);
        let boards_before = self.sink.count;
        loop {
            let token = self.tokens.next()?;
            match token.kind {
                Kind::Close(closer) if matches!((bracket, closer), ('(', ')') | ('[', ']') | ('{', '}')) => break,
                Kind::Close(closer) => {
                    let Position { line, column } = open.at;
                    let opener = format!("the `{bracket}` at line {line}, column {column}");
                    return Err(token.at.error(format!("`{closer}` does not match {opener}")));
                }
                Kind::End => return Err(open.at.error(format!("this `{bracket}` is never closed"))),
                Kind::Separator(';') => contents.end_row(self.sink)?,
                Kind::Separator(_) | Kind::Newline => {}
                Kind::Word(_) | Kind::Run(_) | Kind::Number(_) if *self.tokens.peek()? == Kind::Label => {
                    has_keys = true;
                    self.entry(&token, depth)?;
                }
                // A wrapper's further arguments are options, such as a shape or a type.
                _ if argument.is_some() => skip(&token, self.tokens)?,
                _ if is_call => argument = Some(self.value(token, depth)?),
                _ => {
                    if !matches!(&token.kind, Kind::Run(run) if !run.contains('/')) {
                        contents.block.end_flat_boards(self.sink)?;
                    }
                    let value = self.value(token, depth)?;
                    contents.push(value, self.sink)?;
                }
            }
        }
        if has_keys && depth == 1 && !is_call && self.sink.count == boards_before {
            return Err(open.at.error("this object holds no board; put it under the key \"board\""));
        }
        argument.map_or_else(|| contents.finish(open.at, self.sink), Ok)
    }

    fn value(&mut self, token: Token, depth: usize) -> Result<Value> {
        let at = token.at;
        match &token.kind {
            Kind::Open(..) => self.list(token, depth + 1),
            &Kind::Number(value) => Ok(Value::Cell(Cell { value, at })),
            Kind::Run(run) if run.contains('/') => deliver_run(run, at, self.sink).map(|()| Value::Done),
            Kind::Run(run) => Ok(Value::Row(Row::from_run(run, at))),
            Kind::Word(name) => match notebook::board(name) {
                Some(board) => self.sink.deliver(board, at).map(|()| Value::Done),
                None => Err(token.not_a_symbol()),
            },
            _ => Err(token.not_a_symbol()),
        }
    }

    /// Reads the value after `key`. Under any key but `board`, only what is plainly a board counts.
    fn entry(&mut self, key: &Token, depth: usize) -> Result<()> {
        let is = |name: &str| matches!(&key.kind, Kind::Word(key) if key.eq_ignore_ascii_case(name));
        while matches!(self.tokens.peek()?, Kind::Label | Kind::Newline) {
            self.tokens.next()?;
        }
        let token = self.tokens.next()?;
        let may_hold_boards = match &token.kind {
            Kind::Run(run) => run.contains('/') && run.len() > "25/12/2026".len(),
            Kind::Open('{', None) => true,
            Kind::Open(_, head) => head.as_deref().is_none_or(is_wrapper) && !self.starts_with_scalar()?,
            Kind::Close(_) | Kind::End => return Err(key.at.error("this key has no value")),
            _ => false,
        };
        if !is("board") && (!may_hold_boards || DESCRIPTIONS.into_iter().any(is)) {
            return skip(&token, self.tokens);
        }
        match self.value(token, depth)? {
            Value::Pairs(rows) => deliver_grid(&rows, self.sink),
            Value::Row(row) if is("board") => row.deliver_flat(self.sink),
            Value::Cell(cell) if is("board") => Row::spaced(vec![cell], cell.at).deliver_flat(self.sink),
            _ => Ok(()),
        }
    }

    /// Whether the list just opened starts with a word or a plain number, as a list of tags or of cycle lengths does.
    fn starts_with_scalar(&mut self) -> Result<bool> {
        while *self.tokens.peek()? == Kind::Newline {
            self.tokens.next()?;
        }
        Ok(match self.tokens.peek()? {
            Kind::Word(_) | Kind::Number(_) => true,
            Kind::Run(run) => !run.contains('/') && run.len() < 9,
            _ => false,
        })
    }
}

/// The members of one list so far.
#[derive(Default)]
struct Contents {
    cells: Vec<Cell>,
    /// Leading rows of two, which may be step vectors.
    pairs: Vec<Row>,
    /// Members that were themselves lists of pairs.
    pair_lists: Vec<Vec<Row>>,
    block: Block,
    has_rows: bool,
    has_boards: bool,
}

impl Contents {
    fn push(&mut self, value: Value, sink: &mut Sink) -> Result<()> {
        match value {
            Value::Cell(cell) if self.cells.len() == MAX_SIZE * MAX_SIZE => return Err(too_large(cell.at)),
            Value::Cell(cell) => self.cells.push(cell),
            Value::Row(row) if !self.cells.is_empty() => {
                return Err(row.at.error("a single symbol belongs here; symbols are the digits 0 to 7, or arrows"));
            }
            Value::Row(row) if self.pairs.len() == MAX_SIZE => return Err(too_large(row.at)),
            Value::Row(row) if row.width() == 2 && !self.has_rows => self.pairs.push(row),
            Value::Row(row) => self.push_row(row, sink)?,
            Value::Pairs(pairs) => {
                // Where a member cannot be a row of steps, or there are too many for that, each is a 2×2 board.
                let is_board = pairs.len() == 2 && pairs.iter().any(|pair| pair.as_step().is_none());
                self.pair_lists.push(pairs);
                if is_board || self.has_boards || self.pair_lists.len() > self.pair_lists[0].len() + 1 {
                    self.deliver_pair_lists(sink)?;
                }
            }
            Value::Done => self.deliver_pair_lists(sink)?,
        }
        Ok(())
    }

    fn push_row(&mut self, row: Row, sink: &mut Sink) -> Result<()> {
        self.has_rows = true;
        self.pairs.drain(..).chain([row]).try_for_each(|row| self.block.push(row, sink))
    }

    /// A semicolon ends a row in MATLAB.
    fn end_row(&mut self, sink: &mut Sink) -> Result<()> {
        let Some(&Cell { at, .. }) = self.cells.first() else { return Ok(()) };
        let row = Row::spaced(std::mem::take(&mut self.cells), at);
        self.push_row(row, sink)
    }

    fn deliver_pair_lists(&mut self, sink: &mut Sink) -> Result<()> {
        self.has_boards = true;
        self.pair_lists.drain(..).try_for_each(|pairs| deliver_grid(&pairs, sink))
    }

    fn finish(mut self, at: Position, sink: &mut Sink) -> Result<Value> {
        let has_lists = self.has_boards || !self.pair_lists.is_empty();
        if let Some(cell) = self.cells.first().filter(|_| has_lists || !self.pairs.is_empty()) {
            return Err(cell.at.error("this number stands among lists; is a bracket missing?"));
        }
        if self.has_rows {
            self.end_row(sink)?;
            self.block.end(sink)?;
        } else if !self.cells.is_empty() {
            return Ok(Value::Row(Row { at, cells: self.cells, packed: false }));
        } else if !has_lists && !self.pairs.is_empty() {
            return Ok(Value::Pairs(self.pairs));
        }
        deliver_grid(&self.pairs, sink)?;
        let cells = || self.pair_lists.iter().flatten().flat_map(|pair| &pair.cells);
        let could_be_boards =
            self.pair_lists.iter().all(|pairs| pairs.len() == 2) && cells().all(|cell| cell.value >= 0);
        if !could_be_boards {
            deliver_grid(&self.pair_lists.iter().map(|pairs| steps_to_row(pairs)).collect::<Result<Vec<_>>>()?, sink)?;
        } else if self.pair_lists.len() == 2 {
            return Err(at.error("this could be two 2×2 boards, or one of step vectors; write boards like 01/10"));
        } else {
            self.deliver_pair_lists(sink)?;
        }
        Ok(Value::Done)
    }
}

fn steps_to_row(pairs: &[Row]) -> Result<Row> {
    let cell = |pair: &Row| match pair.as_step() {
        Some(symbol) => Ok(Cell { value: symbol.number().into(), at: pair.at }),
        None => Err(pair.at.error("this is not a step to a neighbouring cell, such as {1, 0} or {-1, 1}")),
    };
    Ok(Row::spaced(pairs.iter().map(cell).collect::<Result<_>>()?, pairs[0].at))
}
