//! Cuts the whole input into lines, and picks out the lists that begin in them.

use std::io::Read;

use coinperm_core::notebook;

use crate::read::characters::Characters;
use crate::read::error::{Result, refusal};
use crate::read::fault::Fault;
use crate::read::limits::MAX_LINE_TOKENS;
use crate::read::line::LineReader;
use crate::read::line_shape::is_punctuation;
use crate::read::sink::Sink;
use crate::read::token::{Kind, Token};
use crate::read::tokenizer::{Quotes, Tokenizer};
use crate::read::wrapper::is_wrapper;

/// Reads to the end of the input.
pub fn read(source: &mut dyn Read, sink: &mut Sink) -> Result<()> {
    let mut tokens = Tokenizer::new(Characters::new(source)?);
    let mut reader = LineReader::new(sink);
    let mut line: Vec<Token> = Vec::new();
    loop {
        let token = tokens.next()?;
        match token.kind {
            Kind::End => {
                reader.read_line(&line)?;
                return reader.finish();
            }
            Kind::Newline => {
                reader.read_line(&line)?;
                line.clear();
            }
            Kind::Open { .. } if opens_list(&token, &line, &mut tokens)? => {
                reader.read_list(token, &mut line, &mut tokens)?;
            }
            _ => {
                if line.len() == MAX_LINE_TOKENS {
                    return Err(refusal(line[0].at, Fault::TooManyCells));
                }
                line.push(token);
            }
        }
    }
}

/// Tells the bracket of a list from one in a title, such as `My board (5×5)`. `before` is the line so far.
fn opens_list(open: &Token, before: &[Token], tokens: &mut Tokenizer) -> Result<bool> {
    let is_where_value_starts = match before.last() {
        Some(previous) => previous.kind == Kind::LabelMark || previous.kind.is_separator(),
        None => true,
    };
    // What follows is read as a list's first member would be, in case it is one.
    tokens.set_quotes(Quotes::MakeStrings);
    let next = tokens.peek()?.clone();
    tokens.set_quotes(Quotes::HideSeparators);

    let is_list = match (&open.kind, &next) {
        (Kind::Open { bracket: '{', .. }, _) | (_, Kind::Open { .. }) => true,
        (Kind::Open { function: Some(name), .. }, _) => is_wrapper(name),
        (_, Kind::Word(word)) => is_where_value_starts && notebook::board(word).is_some(),
        (Kind::Open { bracket: '[', .. }, Kind::Number(_) | Kind::Packed(_)) => {
            is_where_value_starts || before.iter().all(is_punctuation)
        }
        _ => is_where_value_starts,
    };
    Ok(is_list)
}
