//! Decides what each line is: whole boards, a row, a record under a `board` heading, or a title.
//!
//! Titles are passed over, so a line that looks like a damaged board must never count as one.

use coinperm_core::notebook;

use super::block::Block;
use super::error::Result;
use super::limits::MAX_PIECES;
use super::list::{self, Value};
use super::row::{Cell, Row, deliver_grid, deliver_run, is_square, split_at_slashes, too_large};
use super::sink::Sink;
use super::text::Position;
use super::token::{Kind, Token, Tokens, cell_value};

/// Reads to the end of the input. Returns where the first title was, if there was one.
pub fn read_all(tokens: &mut Tokens, sink: &mut Sink) -> Result<Option<Position>> {
    let mut lines = Lines { sink, block: Block::table(), columns: None, first_title: None, follows_board: false };
    let mut line = Vec::new();
    let mut has_list = false;
    loop {
        let token = tokens.next()?;
        match token.kind {
            Kind::Newline | Kind::End => {
                lines.read(&line, has_list)?;
                if token.kind == Kind::End {
                    return lines.block.end(lines.sink).map(|()| lines.first_title);
                }
                line.clear();
                has_list = false;
            }
            Kind::Open(..) if opens_list(&token, &line, tokens)? => has_list |= lines.list(token, &mut line, tokens)?,
            _ if line.len() == MAX_PIECES => return Err(too_large(line[0].at)),
            _ => line.push(token),
        }
    }
}

/// Tells the bracket of a list from one in a title, such as `My board (5×5)`.
fn opens_list(open: &Token, before: &[Token], tokens: &mut Tokens) -> Result<bool> {
    let starts_value = before.last().is_none_or(|last| matches!(last.kind, Kind::Label | Kind::Separator(_)));
    // What follows is read as a list's first member would be, in case it is one.
    tokens.in_list = true;
    let next = tokens.peek()?.clone();
    tokens.in_list = false;
    Ok(match (&open.kind, next) {
        (Kind::Open('{', _), _) | (_, Kind::Open(..)) => true,
        (Kind::Open(_, Some(name)), _) => list::is_wrapper(name),
        (_, Kind::Word(word)) => notebook::board(&word).is_some() && starts_value,
        (Kind::Open('[', _), Kind::Number(_) | Kind::Run(_)) => starts_value || before.iter().all(is_punctuation),
        _ => starts_value,
    })
}

/// Where a table with a heading keeps its boards.
#[derive(Clone, Copy)]
struct Columns {
    board: usize,
    size: Option<usize>,
}

struct Lines<'a, 'sink> {
    sink: &'a mut Sink<'sink>,
    block: Block,
    columns: Option<Columns>,
    first_title: Option<Position>,
    /// The line above held a whole board.
    follows_board: bool,
}

impl Lines<'_, '_> {
    /// Reads a list within `line`, and returns whether it was all that the line has to say.
    fn list(&mut self, open: Token, line: &mut Vec<Token>, tokens: &mut Tokens) -> Result<bool> {
        if self.columns.is_some_and(|columns| !line.is_empty() && columns.board != fields(line).count() - 1) {
            return list::skip(&open, tokens).map(|()| false);
        }
        if !matches!(tokens.peek()?, Kind::Number(_)) && !self.block.is_unfinished() {
            self.block.end(self.sink)?;
        }
        match list::read(open, tokens, self.sink)? {
            Value::Row(row) => {
                // A name makes the row a board by itself, as in `flat = [0, 1, 3, …]`, unless it is `row 1:`.
                let is_labelled = line.last().is_some_and(|last| last.kind == Kind::Label);
                self.block.push(row, self.sink)?;
                if is_labelled && line.iter().all(|token| !matches!(token.kind, Kind::Number(_))) {
                    self.block.end(self.sink)?;
                }
                Ok(true)
            }
            Value::Cell(Cell { value, at }) => {
                line.push(Token { kind: Kind::Number(value), at });
                Ok(false)
            }
            Value::Pairs(_) | Value::Done => Ok(true),
        }
    }

    fn read(&mut self, line: &[Token], has_list: bool) -> Result<()> {
        let follows_board = std::mem::take(&mut self.follows_board);
        if has_list {
            // The rest of the line only names the list, unless it holds boards too.
            return self.whole_boards(&line.iter().filter(|token| is_slashed(token)).collect::<Vec<_>>()).map(drop);
        }
        if line.iter().all(is_punctuation) {
            return self.block.blank_line(self.sink);
        }
        if self.record(line)? {
            return Ok(());
        }
        let items: Vec<&Token> = line.iter().filter(|token| !matches!(token.kind, Kind::Separator(_))).collect();
        if let Some(damaged) = items.iter().find_map(|token| damage(token)) {
            return Err(damaged.not_a_symbol());
        }
        if items.iter().all(|token| is_cells(token)) {
            return self.cells(line, &items);
        }
        if self.whole_boards(&items)? {
            return Ok(());
        }
        let label = items.iter().rposition(|token| token.kind == Kind::Label).unwrap_or(0);
        let cells = &items[label + 1..];
        if !is_cells(items[label]) && cells.len() > 1 && cells.iter().all(|token| is_small(token)) {
            let start = line.iter().position(|token| std::ptr::eq(token, cells[0])).unwrap_or(0);
            return self.cells(&line[start..], cells);
        }
        let numbers = items.iter().filter(|token| matches!(token.kind, Kind::Number(_))).count();
        let is_dimension =
            |token: &&Token| matches!(&token.kind, Kind::Word(word) if ["x", "×", "by"].contains(&&**word));
        let is_spaced_title = items.len() == line.len() && items.iter().any(is_dimension);
        let is_row = 2 * numbers > items.len() && !is_spaced_title;
        if is_row || self.block.is_unfinished() && numbers > 0 || follows_board && items.len() == 1 {
            return Err(items.iter().find(|token| !is_cells(token)).unwrap_or(&items[0]).not_a_symbol());
        }
        self.title(line)
    }

    fn title(&mut self, line: &[Token]) -> Result<()> {
        let column = |name| fields(line).position(|field| is_heading(field, name));
        self.columns = column("board").map(|board| Columns { board, size: column("size") });
        // A heading with nothing under it is an empty table, and no fault.
        if self.columns.is_none() {
            self.first_title.get_or_insert(line[0].at);
        }
        if fields(line).count() == 1 {
            self.columns = None;
        }
        self.block.heading(self.sink)
    }

    /// Under a `board` heading, reads that column and no other. Returns whether it did.
    fn record(&mut self, line: &[Token]) -> Result<bool> {
        let Some(columns) = self.columns.filter(|_| fields(line).count() > 1) else { return Ok(false) };
        let field = |column| fields(line).nth(column).unwrap_or_default();
        let has_size_one = matches!(columns.size.map(field), Some([Token { kind: Kind::Number(1), .. }]));
        match field(columns.board) {
            [] => Err(line[0].at.error("this line has nothing in the `board` column")),
            heading if is_heading(heading, "board") => Ok(true),
            [Token { kind: Kind::Run(run), at }] => deliver_run(run, *at, self.sink).map(|()| true),
            &[Token { kind: Kind::Number(value), at }] if has_size_one => {
                Row::spaced(vec![Cell { value, at }], at).deliver_flat(self.sink).map(|()| true)
            }
            // The heading was only a title, and this is a row of a grid.
            [Token { kind: Kind::Number(_), .. }] => {
                self.columns = None;
                Ok(false)
            }
            field if self.whole_boards(&field.iter().collect::<Vec<_>>())? => Ok(true),
            field if field.iter().all(is_cells) => {
                self.cells(field, &field.iter().filter(|token| is_cells(token)).collect::<Vec<_>>())?;
                self.block.end(self.sink).map(|()| true)
            }
            field => Err(damage(&field[0]).as_ref().unwrap_or(&field[0]).not_a_symbol()),
        }
    }

    /// Delivers what is plainly a whole board among `items`, and takes the rest for labels. Returns whether any was.
    fn whole_boards(&mut self, items: &[&Token]) -> Result<bool> {
        let named = |token: &Token| if let Kind::Word(name) = &token.kind { notebook::board(name) } else { None };
        let has_words = items.iter().any(|token| !is_cells(token) && named(token).is_none());
        let is_board = |index: usize| match &items[index].kind {
            // Among words, dates and counts are common, and none of them is this long.
            Kind::Run(run) if has_words => {
                let cells = run.chars().filter(|&character| character != '/').count();
                let is_labelled = index > 0 && items[index - 1].kind == Kind::Label;
                (cells >= 9 && (run.contains('/') || is_square(cells) || cells >= 16))
                    || (is_labelled && run.len() == "01/23".len() && run.contains('/'))
            }
            Kind::Run(run) => run.contains('/') || run.len() >= 8,
            _ => false,
        };
        // Beside a board that is written out, a name is its label.
        let only_names = !has_words && !(0..items.len()).any(is_board);
        let count_before = self.sink.count;
        let mut found = false;
        for (index, token) in items.iter().enumerate() {
            let board = named(token).filter(|_| only_names);
            if board.is_some() || is_board(index) {
                found = true;
                self.block.end(self.sink)?;
            }
            match (&token.kind, board) {
                (_, Some(board)) => self.sink.deliver(board, token.at)?,
                (Kind::Run(run), _) if is_board(index) => deliver_run(run, token.at, self.sink)?,
                _ => {}
            }
        }
        self.follows_board = self.sink.count > count_before;
        Ok(found)
    }

    /// Reads a line of digits, arrows and separators. `items` is `line` without the separators.
    fn cells(&mut self, line: &[Token], items: &[&Token]) -> Result<()> {
        if let [_, _, ..] = items
            && let Some(rows) = rows_on_one_line(line)
        {
            self.block.end(self.sink)?;
            self.follows_board = true;
            return deliver_grid(&rows, self.sink);
        }
        let numbers = items.iter().filter(|token| matches!(token.kind, Kind::Number(_))).count();
        if (numbers > 0 || items.iter().any(|token| is_slashed(token))) && self.whole_boards(items)? {
            return Ok(());
        }
        if numbers > 0 {
            let cell = |token: &&Token| match &token.kind {
                &Kind::Number(value) => Ok(Cell { value, at: token.at }),
                Kind::Run(run) => {
                    run.parse().map(|value| Cell { value, at: token.at }).map_err(|_| token.not_a_symbol())
                }
                _ => Err(token.not_a_symbol()),
            };
            return self
                .block
                .push(Row::spaced(items.iter().map(cell).collect::<Result<_>>()?, items[0].at), self.sink);
        }
        for token in items {
            if let Kind::Run(run) = &token.kind {
                self.follows_board = run.len() >= 9;
                self.block.push(Row::from_run(run, token.at), self.sink)?;
            }
        }
        Ok(())
    }
}

/// The rows of a line such as `0 1 3; 3 2 0; 0 0 3` or `013 / 320 / 003`, if it is one.
fn rows_on_one_line(line: &[Token]) -> Option<Vec<Row>> {
    let has_slashes = line.iter().any(is_slashed);
    let mut groups: Vec<Vec<Row>> = vec![Vec::new()];
    for token in line {
        match &token.kind {
            Kind::Separator(';' | '|') if !has_slashes => groups.push(Vec::new()),
            &Kind::Number(value) => groups.last_mut()?.push(Row::spaced(vec![Cell { value, at: token.at }], token.at)),
            Kind::Run(run) => {
                for (index, (part, at)) in split_at_slashes(run, token.at).enumerate() {
                    groups.extend((index > 0).then(Vec::new));
                    groups.last_mut()?.extend((!part.is_empty()).then(|| Row::from_run(part, at)));
                }
            }
            _ => {}
        }
    }
    groups.retain(|group| !group.is_empty());
    let is_spaced = groups.iter().flatten().all(|part| part.width() == 1) && groups.iter().any(|group| group.len() > 1);
    let is_packed = has_slashes && groups.iter().all(|group| group.len() == 1);
    let join =
        |group: &Vec<Row>| Row::spaced(group.iter().flat_map(|part| &part.cells).copied().collect(), group[0].at);
    (groups.len() > 1 && (is_spaced || is_packed)).then(|| groups.iter().map(join).collect())
}

/// The stray character in a word that is otherwise a board, such as `013/32O/003`.
fn damage(token: &Token) -> Option<Token> {
    let Kind::Word(word) = &token.kind else { return None };
    let strays =
        || word.chars().enumerate().filter(|&(_, character)| character != '/' && cell_value(character).is_none());
    let cells = word.chars().filter_map(cell_value).count();
    let is_template = word.contains('/') && cells > 0 && strays().all(|(_, character)| character == '.');
    let (index, stray) = strays().next().filter(|_| is_template || 8 * strays().count() <= cells)?;
    Some(Token { kind: Kind::Word(stray.to_string()), at: token.at.right(index) })
}

fn fields(line: &[Token]) -> impl Iterator<Item = &[Token]> {
    line.split(|token| matches!(token.kind, Kind::Separator(_)))
}

fn is_heading(field: &[Token], name: &str) -> bool {
    matches!(field, [Token { kind: Kind::Word(word), .. }] if word.eq_ignore_ascii_case(name))
}

fn is_cells(token: &Token) -> bool {
    matches!(token.kind, Kind::Number(_) | Kind::Run(_))
}

/// Whether this could be a cell, or the number of a row or column.
fn is_small(token: &Token) -> bool {
    matches!(&token.kind, Kind::Number(_)) || matches!(&token.kind, Kind::Run(run) if run.len() <= 2)
}

fn is_slashed(token: &Token) -> bool {
    matches!(&token.kind, Kind::Run(run) if run.contains('/'))
}

/// Whether this says nothing, as the rules of a table and the prompt `>>>` do not.
fn is_punctuation(token: &Token) -> bool {
    match &token.kind {
        Kind::Word(word) => {
            !word.chars().any(|character| character.is_alphanumeric() || cell_value(character).is_some())
        }
        Kind::Separator(_) | Kind::Label => true,
        _ => false,
    }
}
