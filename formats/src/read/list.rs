//! Bracketed lists, objects with keys, and the wrappers around them.
//!
//! A board is delivered as soon as its brackets close, so a list of millions is never held.

use crate::read::block::Block;
use crate::read::error::{Result, refusal};
use crate::read::fault::Fault;
use crate::read::lexicon::Kind;
use crate::read::limits::MAX_DEPTH;
use crate::read::members::{Members, Value};
use crate::read::operator::{next_suffix, refuse_following};
use crate::read::row::{Cell, Form, Row};
use crate::read::title::refuse_damaged_board;
use crate::read::token::{FEWEST_CELLS_OF_LIKELY_BOARD, Token, fills_likely_board};
use crate::read::tokens::Tokens;
use crate::read::wrapper::{Options, Wrapper};

/// Keys whose values look like boards, but only describe one.
const DESCRIPTIVE_KEYS: &[&str] = &["canonical", "template", "path", "cycles"];

/// Reads the list or call that starts at the next token. A lone row or cell is left for its line to place.
pub fn read(tokens: &mut Tokens, block: &mut Block) -> Result<Value> {
    let delivered_before = block.sink.delivered();
    let first = tokens.next()?;
    let mut reader = ListReader { tokens, block, depth: 0, has_keys: false };
    let value = reader.read_value(&first)?;
    if reader.has_keys && block.sink.delivered() == delivered_before {
        return Err(refusal(first.at, Fault::ObjectWithoutBoard));
    }
    Ok(value)
}

struct ListReader<'a, 'text, 'sink> {
    tokens: &'a mut Tokens<'text>,
    block: &'a mut Block<'sink>,
    /// How many brackets are open.
    depth: usize,
    has_keys: bool,
}

impl ListReader<'_, '_, '_> {
    fn read_value(&mut self, first: &Token) -> Result<Value> {
        let mut value = match first.kind {
            Kind::Cell(value) => return Ok(Value::Cell(Cell { value, at: first.at })),
            Kind::Packed if !first.is_slashed() => return Ok(Value::Row(Row::packed(first))),
            Kind::Open => self.read_list(first)?,
            _ if self.is_call(first)? => self.read_call(first, None)?,
            _ => {
                refuse_damaged_board(first)?;
                self.block.push_word(first)?;
                return Ok(Value::Delivered);
            }
        };
        while let Some(name) = next_suffix(self.tokens)? {
            if self.is_call(&name)? {
                value = self.read_call(&name, Some(value))?;
            }
        }
        refuse_following(&value, self.depth > 0, self.tokens)?;
        Ok(value)
    }

    /// Reads from `open` to its closing bracket.
    fn read_list(&mut self, open: &Token) -> Result<Value> {
        self.enter(open)?;
        let mut members = Members::default();
        let mut has_commas = false;
        // The kinds of the last token that was no line break, and of the very last.
        let mut last_member = Kind::Open;
        let mut last = Kind::Open;
        while let Some(token) = self.next_before_close(open)? {
            match token.kind {
                Kind::Newline => {}
                Kind::Separator => has_commas |= token.text == ",",
                Kind::RowEnd => members.end_row(self.block)?,
                // In MATLAB's brackets, `0:2` is a range and no key.
                _ if (!token.is_cell() || open.text != "[") && self.skip_label_mark(&token)? => {
                    self.read_entry(&token)?
                }
                _ => {
                    if token.is_cell() && last == Kind::Newline && matches!(last_member, Kind::Cell(_)) {
                        members.end_line(self.block)?;
                    }
                    let value = self.read_value(&token)?;
                    members.push(value, self.block)?;
                }
            }
            last = token.kind;
            if last != Kind::Newline {
                last_member = last;
            }
        }
        let next = self.tokens.peek()?;
        if has_commas && self.depth > 0 && next.kind == Kind::Open && next.is_spaced {
            return Err(refusal(next.at, Fault::MissingComma));
        }
        members.finish(open.at, self.block)
    }

    /// Reads the arguments of `name`. A method such as `.reshape` comes with its `list`.
    fn read_call(&mut self, name: &Token, mut list: Option<Value>) -> Result<Value> {
        let wrapper = Wrapper::named(&name.text).ok_or_else(|| name.not_evaluated())?;
        let open = self.tokens.next()?;
        // Julia's `Int8[0 1; 2 3]` is a list too.
        let is_list = wrapper == Wrapper::List || (wrapper == Wrapper::Number && open.text == "[");
        if is_list && list.is_none() {
            return self.read_list(&open);
        }
        self.enter(&open)?;
        let mut options = Options::default();
        while let Some(mut first) = self.next_before_close(&open)? {
            if first.is_separator() || first.kind == Kind::Newline {
                continue;
            }
            // Wolfram's options, such as `Frame -> All`, only change how a matrix looks.
            if self.tokens.peek()?.text == "->" && first.text != "TableDirections" {
                self.pass_value(first, |_| Ok(()))?;
                continue;
            }
            let mut key = None;
            if self.skip_label_mark(&first)? {
                let value = self.tokens.next_with_strings()?;
                key = Some(std::mem::replace(&mut first, value)).filter(|key| key.text != "data");
            }
            let is_whole_word = first.is_slashed() || first.is_plainly_board() || first.named_board().is_some();
            let is_list = first.kind == Kind::Open || self.is_call(&first)? || is_whole_word;
            if key.is_none() && list.is_none() && (is_list || wrapper == Wrapper::Number) {
                options.is_r_vector = first.text == "c";
                list = Some(self.read_value(&first)?);
            } else {
                self.pass_value(first, |token| options.add(key.as_ref(), token))?;
            }
        }
        let list = list.ok_or_else(|| name.not_evaluated())?;
        options.apply(name, list, self.block)
    }

    /// Reads the value after `key`. Under any key but `board`, only what is plainly a board counts.
    fn read_entry(&mut self, key: &Token) -> Result<()> {
        self.has_keys = true;
        let first = self.tokens.next_with_strings()?;
        let is_board_key = key.is_among(&["board"]);
        if key.is_among(DESCRIPTIVE_KEYS) {
            return self.pass_value(first, |_| Ok(()));
        }
        if !is_board_key && !self.may_hold_boards(&first)? {
            return self.pass_entry(key, first);
        }
        match self.read_value(&first)? {
            Value::Row(row) if is_board_key => self.block.push_flat_board(&row),
            Value::Cell(_) if is_board_key => self.block.push_word(&first),
            Value::Row(row) if row.form == Form::Pairs => {
                // It may be the places of the two coins.
                self.block.sink.doubt(row.at);
                self.block.push_flat_board(&row)
            }
            Value::Row(row) if row.width() >= FEWEST_CELLS_OF_LIKELY_BOARD => self.name_key(key),
            _ => Ok(()),
        }
    }

    /// Passes over the value of `key`, and says so if it might have been a board.
    fn pass_entry(&mut self, key: &Token, first: Token) -> Result<()> {
        let mut digits = 0;
        let mut has_name = false;
        self.pass_value(first, |token| {
            digits += if token.is_cells() { token.text.chars().count() } else { 0 };
            has_name |= token.named_board().is_some();
            Ok(())
        })?;
        let might_be_board = has_name || fills_likely_board(digits);
        if might_be_board { self.name_key(key) } else { Ok(()) }
    }

    fn name_key(&mut self, key: &Token) -> Result<()> {
        self.block.sink.name_title(format!("{}: …", key.text), key.at)
    }

    /// Whether the value that starts with `first` is worth reading under a key that says nothing of it.
    fn may_hold_boards(&mut self, first: &Token) -> Result<bool> {
        if self.is_call(first)? {
            return Ok(Wrapper::named(&first.text) == Some(Wrapper::Matrix));
        }
        if first.kind != Kind::Open {
            // Digits alone may be a count.
            return Ok(first.text.contains('/') && (first.is_plainly_board() || refuse_damaged_board(first).is_err()));
        }
        self.skip_newlines()?;
        // A list of tags or of cycle lengths starts with a word or a small number.
        let holds_boards = |inner: Token| inner.kind == Kind::Open || inner.is_slashed() || inner.is_plainly_board();
        let first_member = self.tokens.look_ahead()?.find(|inner| inner.kind != Kind::Quote);
        Ok(first.is_among(&["{", "<|"]) || first_member.is_some_and(holds_boards))
    }

    /// Shows `visit` each token of the value that starts with `first`, and does not read it.
    fn pass_value(&mut self, first: Token, mut visit: impl FnMut(&Token) -> Result<()>) -> Result<()> {
        let mut openers = Vec::new();
        let mut token = Some(first);
        loop {
            match token {
                Some(open) if open.kind == Kind::Open => {
                    self.enter(&open)?;
                    openers.push(open);
                }
                Some(close) if close.kind == Kind::Close => return Err(close.not_a_symbol()),
                Some(other) => visit(&other)?,
                None => openers.truncate(openers.len() - 1),
            }
            let next = self.tokens.peek()?;
            let ends_value = next.is_separator() || matches!(next.kind, Kind::Close | Kind::Newline | Kind::End);
            token = match openers.last() {
                Some(open) => self.next_before_close(open)?,
                None if ends_value => return Ok(()),
                None => Some(self.tokens.next_with_strings()?),
            };
        }
    }

    fn enter(&mut self, open: &Token) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(refusal(open.at, Fault::TooDeep)) } else { Ok(()) }
    }

    /// The next token that is no comment, unless it is the bracket that closes `open`.
    fn next_before_close(&mut self, open: &Token) -> Result<Option<Token>> {
        loop {
            let is_string = self.tokens.peek()?.kind == Kind::Quote;
            let token = self.tokens.next_with_strings()?;
            let opener = || open.text.to_string();
            match token.kind {
                Kind::End => return Err(refusal(open.at, Fault::UnclosedList { opener: opener() })),
                Kind::Close if !closes(&token.text, &open.text) => {
                    let closer = token.text.to_string();
                    return Err(refusal(
                        token.at,
                        Fault::MismatchedBracket { opener: opener(), opened_at: open.at, closer },
                    ));
                }
                Kind::Close => {
                    self.depth -= 1;
                    return Ok(None);
                }
                Kind::LineComment => self.tokens.skip_comment()?,
                Kind::Word if is_string => return Ok(Some(token)),
                Kind::Word if token.text.starts_with('%') || token.text.starts_with("//") => {
                    self.tokens.skip_comment()?
                }
                // MATLAB continues a line after `...`.
                Kind::Word if token.text == "..." && self.tokens.peek()?.kind == Kind::Newline => {
                    self.skip_newlines()?
                }
                // R asks for the rest of a command with `+`.
                Kind::Word if token.text == "+" && token.at.is_line_start() && open.text == "(" => {}
                _ => return Ok(Some(token)),
            }
        }
    }

    fn is_call(&mut self, name: &Token) -> Result<bool> {
        Ok(name.kind == Kind::Word && self.tokens.peek()?.kind == Kind::Open)
    }

    /// Moves on to the value if `token` is a key, and says whether it was.
    fn skip_label_mark(&mut self, token: &Token) -> Result<bool> {
        if token.kind == Kind::Open || self.tokens.peek()?.kind != Kind::LabelMark {
            return Ok(false);
        }
        self.tokens.next()?;
        self.skip_newlines()?;
        Ok(true)
    }

    fn skip_newlines(&mut self) -> Result<()> {
        while self.tokens.peek()?.kind == Kind::Newline {
            self.tokens.next()?;
        }
        Ok(())
    }
}

fn closes(closer: &str, opener: &str) -> bool {
    let is_latex = opener.starts_with('\\') && closer.starts_with('\\');
    is_latex || matches!((opener, closer), ("(", ")") | ("[", "]") | ("{" | r"\pmatrix{", "}") | ("<|", "|>"))
}
