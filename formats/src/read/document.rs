//! Cuts the input into lines, and picks out the lists that begin in them.

use std::mem;

use crate::read::block::{Block, Origin};
use crate::read::error::{Result, refusal};
use crate::read::fault::Fault;
use crate::read::lexicon::Kind;
use crate::read::limits::{MAX_LINE_TOKENS, MAX_SIZE};
use crate::read::line::{LineReader, read_beside_list};
use crate::read::list;
use crate::read::list_start::begins_list;
use crate::read::members::Value;
use crate::read::operator::{refuse_preceding, strip_prefixes};
use crate::read::row::Row;
use crate::read::token::Token;
use crate::read::tokens::Tokens;

/// Reads to the end of the input.
pub fn read(tokens: &mut Tokens, block: &mut Block) -> Result<()> {
    let mut lines = LineReader::default();
    while !tokens.text().rest()?.is_empty() {
        let start = tokens.text().position();
        let is_record = match lines.columns() {
            Some(columns) => columns.isolate_board(tokens.text())?,
            None => false,
        };
        if is_record {
            block.end()?;
        }
        let delivered_before = block.sink.delivered();
        let mut line = Line::default();
        line.gather(tokens, block)?;
        if line.has_list {
            line.end_lists(block)?;
            lines.interrupt();
        } else {
            lines.read(&line.tokens, block)?;
        }
        if is_record {
            block.end()?;
            if block.sink.delivered() == delivered_before {
                return Err(refusal(start, Fault::EmptyBoardColumn));
            }
        }
        block.sink.release()?;
    }
    lines.finish(block)
}

#[derive(Default)]
struct Line {
    /// Those since the last list, without quotes.
    tokens: Vec<Token>,
    has_list: bool,
    /// Lists of two numbers, which may be the steps in the cells of a table.
    pairs: Vec<Row>,
    open_quote: Option<Token>,
}

impl Line {
    /// Reads the lists that begin in a line, and keeps its other tokens.
    fn gather(&mut self, tokens: &mut Tokens, block: &mut Block) -> Result<()> {
        let mut follows_spaced_quote = false;
        loop {
            if begins_list(self.tokens.last(), tokens)? {
                self.read_list(tokens, block)?;
                continue;
            }
            let mut token = tokens.next()?;
            token.is_spaced |= mem::take(&mut follows_spaced_quote);
            match token.kind {
                Kind::Newline | Kind::End => return Ok(()),
                Kind::Quote => {
                    follows_spaced_quote = token.is_spaced;
                    self.take_quote(token)?;
                }
                _ if self.starts_comment(&token, tokens)? => tokens.skip_comment()?,
                _ if self.tokens.len() == MAX_LINE_TOKENS => {
                    return Err(refusal(self.tokens[0].at, Fault::TooManyCells));
                }
                _ => self.tokens.push(token),
            }
        }
    }

    fn starts_comment(&self, mark: &Token, tokens: &mut Tokens) -> Result<bool> {
        if self.open_quote.as_ref().is_some_and(|quote| quote.text == "\"") {
            return Ok(false);
        }
        if mark.kind == Kind::LineComment {
            // `Board #1` has no comment.
            let follows_word = self.tokens.last().is_some_and(|last| last.kind == Kind::Word);
            return Ok(!(follows_word && tokens.text().rest()?.starts_with(|next: char| next.is_ascii_digit())));
        }
        // MATLAB's and LaTeX's mark is also a per cent sign, and a remainder.
        let is_apart = match &self.tokens[..] {
            [] => !self.has_list,
            [.., one, other] if one.is_cell() && other.is_cell() => true,
            [.., last] => last.is_separator(),
        };
        Ok(is_apart && mark.text.starts_with('%'))
    }

    /// Refuses MATLAB's `'` after a board. Any other quote only opens or closes.
    fn take_quote(&mut self, quote: Token) -> Result<()> {
        let follows_board = match self.tokens.last() {
            Some(last) => !quote.is_spaced && (last.is_plainly_board() || last.named_board().is_some()),
            None => self.has_list,
        };
        match &self.open_quote {
            Some(open) if open.text == quote.text => self.open_quote = None,
            _ if follows_board && quote.text == "'" => return Err(quote.not_evaluated()),
            Some(_) => {}
            None => self.open_quote = Some(quote),
        }
        Ok(())
    }

    fn read_list(&mut self, tokens: &mut Tokens, block: &mut Block) -> Result<()> {
        let token_count = self.tokens.len();
        strip_prefixes(&mut self.tokens)?;
        if self.tokens.len() == token_count && self.open_quote.is_none() {
            refuse_preceding(&self.tokens, tokens.peek()?)?;
        }
        // `flat =` names a whole board, and `row 1:` does not.
        let is_named = self.tokens.last().is_some_and(|last| last.kind == Kind::LabelMark);
        let is_named = is_named && !self.tokens.iter().any(Token::is_cells);
        let first = tokens.peek()?.clone();
        let before = mem::take(&mut self.tokens);
        read_beside_list(&before, block)?;
        self.has_list = true;
        match list::read(tokens, block)? {
            Value::Delivered => {
                // R puts `[[1]]` over the first member of a list.
                if first.text == "[" && block.sink.waiting().is_some_and(|board| board.size() == 1) {
                    block.sink.doubt(first.at);
                }
                Ok(())
            }
            Value::Cell(_) => Err(first.not_evaluated()),
            Value::Row(row) if is_named || row.is_two_by_two() => block.push_flat_board(&row),
            Value::Row(row) if row.is_pair() && self.pairs.len() < MAX_SIZE => {
                self.pairs.push(row);
                Ok(())
            }
            Value::Row(row) => {
                self.push_pairs(block)?;
                block.push(row, Origin::Table)
            }
        }
    }

    fn end_lists(&mut self, block: &mut Block) -> Result<()> {
        // SciPy prints `(0, 1)  3`, and Octave `(1, 2) -> 3`.
        if let [place] = &self.pairs[..]
            && !self.tokens.iter().all(Token::is_separator)
        {
            return Err(refusal(place.at, Fault::SparseEntry));
        }
        self.push_pairs(block)?;
        read_beside_list(&self.tokens, block)
    }

    /// One pair on a line is a row of a 2×2 board. Several are a row of steps, or such a board.
    fn push_pairs(&mut self, block: &mut Block) -> Result<()> {
        if self.pairs.len() > 1 {
            self.pairs = vec![Row::of_pairs(&self.pairs)];
        }
        self.pairs.pop().map_or(Ok(()), |row| block.push(row, Origin::Table))
    }
}
