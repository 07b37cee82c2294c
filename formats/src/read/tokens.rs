//! Text to tokens. Blanks, prompts and `(* comments *)` end here.

use logos::Logos;

use crate::read::error::{Result, refusal};
use crate::read::fault::Fault;
use crate::read::lexicon::{BLOCK_COMMENTS, Kind, Prompt};
use crate::read::limits::MAX_WORD_BYTES;
use crate::read::text::Text;
use crate::read::token::{Token, is_ascii_arrow, with_plain_arrows};

/// Enough to pass the names, options and brackets that come before the first cell of a list.
const MOST_TOKENS_AHEAD: usize = 64;

pub struct Tokens<'a> {
    /// It stands at the start of the peeked token, if there is one.
    text: Text<'a>,
    peeked: Option<Token>,
    is_at_line_start: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: Text<'a>) -> Self {
        Self { text, peeked: None, is_at_line_start: true }
    }

    pub fn peek(&mut self) -> Result<&Token> {
        let token = self.take_peeked()?;
        Ok(self.peeked.insert(token))
    }

    /// The next token. After the last, it is [`Kind::End`] for ever.
    pub fn next(&mut self) -> Result<Token> {
        let token = self.take_peeked()?;
        self.text.advance(token.text.len());
        self.is_at_line_start = token.kind == Kind::Newline;
        Ok(token)
    }

    /// Like [`Self::next`], but a string is one token, as it is inside a list.
    pub fn next_with_strings(&mut self) -> Result<Token> {
        let token = self.next()?;
        if token.kind == Kind::Quote { self.read_string(&token) } else { Ok(token) }
    }

    /// The next few tokens of the line. Their positions are all that of the first.
    pub fn look_ahead(&mut self) -> Result<impl Iterator<Item = Token>> {
        let &Token { at, is_spaced: starts_spaced, .. } = self.peek()?;
        let rest = self.text.rest()?;
        let spans = Kind::lexer(rest).spanned().map(|(kind, span)| (kind.unwrap_or(Kind::Word), span));
        let wanted = spans.filter(|(kind, _)| *kind != Kind::Blank);
        Ok(wanted.take(MOST_TOKENS_AHEAD).map(move |(kind, span)| {
            let is_spaced = rest[..span.start].chars().next_back().map_or(starts_spaced, char::is_whitespace);
            Token::new(kind, &rest[span], at, is_spaced)
        }))
    }

    /// Passes over all of the line but its end.
    pub fn skip_comment(&mut self) -> Result<()> {
        loop {
            let rest = self.text().rest()?;
            let length = rest.find('\n').unwrap_or(rest.len());
            if length == 0 {
                return Ok(());
            }
            self.text.advance(length);
        }
    }

    /// The text from the next token on.
    pub fn text(&mut self) -> &mut Text<'a> {
        self.peeked = None;
        &mut self.text
    }

    fn take_peeked(&mut self) -> Result<Token> {
        if let Some(token) = self.peeked.take() {
            return Ok(token);
        }
        if std::mem::take(&mut self.is_at_line_start) {
            self.skip_prompt()?;
        }
        let mut is_spaced = false;
        loop {
            let at = self.text.position();
            let mut lexer = Kind::lexer(self.text.rest()?);
            // A character that no pattern has, such as `@`, is a word by itself.
            let kind = lexer.next().map_or(Kind::End, |kind| kind.unwrap_or(Kind::Word));
            let text = lexer.slice();
            match kind {
                Kind::Blank => {
                    is_spaced |= text.ends_with(char::is_whitespace);
                    let length = text.len();
                    self.text.advance(length);
                }
                Kind::BlockComment => self.skip_block_comment()?,
                _ if text.len() > MAX_WORD_BYTES => return Err(refusal(at, Fault::WordTooLong)),
                _ => return Ok(Token::new(kind, text, at, is_spaced)),
            }
        }
    }

    fn skip_prompt(&mut self) -> Result<()> {
        let rest = self.text.rest()?;
        let mut line = rest.chars().take_while(|character| !matches!(character, '\n' | '#' | '%'));
        // `> v <` is a row, and no prompt.
        if rest.trim_start_matches(' ').starts_with('>')
            && line.all(|character| is_ascii_arrow(character) || " \t/;,&\\".contains(character))
        {
            return Ok(());
        }
        let mut lexer = Prompt::lexer(rest.trim_start_matches(' '));
        if let Some(Ok(_)) = lexer.next() {
            let length = rest.len() - lexer.remainder().len();
            self.text.advance(length);
        }
        Ok(())
    }

    /// Skips a `(* comment *)` or its like, which may hold others.
    fn skip_block_comment(&mut self) -> Result<()> {
        let start = self.text.position();
        let rest = self.text.rest()?;
        let marks = BLOCK_COMMENTS.into_iter().find(|(opener, _)| rest.starts_with(opener));
        let (opener, closer) = marks.expect("the lexer knows the same openers");
        let mut depth = 0_u64;
        loop {
            let rest = self.text.rest()?;
            let length = if rest.is_empty() {
                return Err(refusal(start, Fault::UnclosedComment { closer }));
            } else if rest.starts_with(opener) {
                depth += 1;
                opener.len()
            } else if rest.starts_with(closer) {
                depth -= 1;
                closer.len()
            } else {
                rest.ceil_char_boundary(1)
            };
            self.text.advance(length);
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Reads the rest of the string that `quote` began, which must end on its line.
    fn read_string(&mut self, quote: &Token) -> Result<Token> {
        let rest = self.text.rest()?;
        let mut is_escaped = false;
        let end = rest.find(|character| {
            let is_end = character == '\n' || (quote.text.starts_with(character) && !is_escaped);
            is_escaped = character == '\\' && !is_escaped;
            is_end
        });
        let Some(end) = end.filter(|&end| !rest[end..].starts_with('\n')) else {
            return Err(refusal(quote.at, Fault::UnclosedQuote));
        };
        let mut text = rest[..end].to_owned();
        self.text.advance(end + 1);
        if text.contains('\\') {
            // JSON writes `↓` as `\u2193`. Text with any other escape stays as it is.
            let unescaped = serde_json::from_str(&format!("\"{text}\"")).unwrap_or(text);
            text = with_plain_arrows(&unescaped);
        }
        // A string of cells is one token, however it is spaced: "0 1 3" is 013.
        let without_spaces: String = text.split_whitespace().collect();
        let token = Token::new(Kind::Word, &without_spaces, quote.at.right(1), quote.is_spaced);
        Ok(if token.is_cells() { token } else { Token { text: text.trim().into(), ..token } })
    }
}
