//! Characters to tokens. Spaces, quotes and comments end here.

use crate::read::characters::Characters;
use crate::read::error::{Result, refusal};
use crate::read::fault::Fault;
use crate::read::limits::MAX_WORD_BYTES;
use crate::read::position::Position;
use crate::read::token::{Kind, Token, cell_value, is_cell_or_slash};

/// Each of these ends a word, as a space does.
const WORD_ENDS: &str = ",;|=:()[]{}\"'`#\\";
/// A number this large is neither a cell nor the label of a row, so it stays a word.
const SMALLEST_NUMBER_LEFT_AS_WORD: f64 = 1e4;

/// What quotes mean, which depends on where they are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quotes {
    /// On a line, double quotes only hide the separators between them, as in CSV.
    HideSeparators,
    /// In a list, either kind makes a string.
    MakeStrings,
}

pub struct Tokenizer<'a> {
    characters: Characters<'a>,
    peeked: Option<Token>,
    /// Where the last word began, if it ran into a `->`, which is then the next token.
    pending_label_mark: Option<Position>,
    quotes: Quotes,
    /// Whether a double quote of the kind that hides separators is open.
    is_in_quotes: bool,
}

impl<'a> Tokenizer<'a> {
    pub fn new(characters: Characters<'a>) -> Self {
        Self { characters, peeked: None, pending_label_mark: None, quotes: Quotes::HideSeparators, is_in_quotes: false }
    }

    pub fn quotes(&self) -> Quotes {
        self.quotes
    }

    /// Sets what quotes mean in the tokens that are not yet peeked at.
    pub fn set_quotes(&mut self, quotes: Quotes) {
        self.quotes = quotes;
    }

    pub fn peek(&mut self) -> Result<&Kind> {
        let token = self.next()?;
        Ok(&self.peeked.insert(token).kind)
    }

    /// The next token. After the last, it is [`Kind::End`] for ever.
    pub fn next(&mut self) -> Result<Token> {
        if let Some(token) = self.peeked.take() {
            return Ok(token);
        }
        if let Some(at) = self.pending_label_mark.take() {
            return Ok(Token { kind: Kind::LabelMark, at });
        }
        self.read_token()
    }

    fn read_token(&mut self) -> Result<Token> {
        loop {
            let at = self.characters.position();
            let Some(character) = self.characters.next()? else {
                return Ok(Token { kind: Kind::End, at });
            };
            let kind = match character {
                '\n' => {
                    self.is_in_quotes = false;
                    Kind::Newline
                }
                '#' if !self.is_in_quotes => {
                    self.characters.skip_while(|next| next != '\n')?;
                    continue;
                }
                '(' if self.characters.skip('*')? => {
                    self.skip_wolfram_comment(at)?;
                    continue;
                }
                // Mathematica breaks long lines with a backslash.
                '\\' if self.characters.skip('\n')? => continue,
                '"' | '\'' if self.quotes == Quotes::MakeStrings => {
                    let kind = self.read_string(character, at)?;
                    return Ok(Token { kind, at: at.right(1) });
                }
                '"' => {
                    self.is_in_quotes = !self.is_in_quotes;
                    continue;
                }
                ',' | '\t' | '|' if self.is_in_quotes => continue,
                ',' | ';' | '\t' | '|' => Kind::Separator(character),
                '=' | ':' => Kind::LabelMark,
                '(' | '[' | '{' => Kind::Open { bracket: character, function: None },
                ')' | ']' | '}' => Kind::Close(character),
                '\'' | '`' => continue,
                _ if character.is_whitespace() => continue,
                _ => self.read_word(character, at)?,
            };
            return Ok(Token { kind, at });
        }
    }

    /// Skips the rest of a `(* comment *)`, which may hold others.
    fn skip_wolfram_comment(&mut self, start: Position) -> Result<()> {
        let mut depth = 1_u64;
        while depth > 0 {
            match self.characters.next()? {
                Some('(') if self.characters.skip('*')? => depth += 1,
                Some('*') if self.characters.skip(')')? => depth -= 1,
                Some(_) => {}
                None => return Err(refusal(start, Fault::UnclosedComment)),
            }
        }
        Ok(())
    }

    /// Reads the rest of a string, which must end on its line.
    fn read_string(&mut self, closing_quote: char, start: Position) -> Result<Kind> {
        let mut text = String::new();
        while let Some(character) = self.characters.next_if(|next| next != closing_quote && next != '\n')? {
            push_bounded(&mut text, character, start)?;
            if character == '\\'
                && let Some(escaped) = self.characters.next()?
            {
                text.push(escaped);
            }
        }
        if !self.characters.skip(closing_quote)? {
            return Err(refusal(start, Fault::UnclosedQuote));
        }
        let text = unescape(text);
        // A string of cells is one token, however it is spaced: "0 1 3" is 013.
        let without_spaces: String = text.split_whitespace().collect();
        if without_spaces.chars().all(is_cell_or_slash) {
            Ok(classify(without_spaces))
        } else {
            Ok(classify(text.trim().to_owned()))
        }
    }

    /// Reads the rest of a word, a number or packed cells.
    fn read_word(&mut self, first: char, start: Position) -> Result<Kind> {
        // A lone cell is the commonest token, and needs no string.
        if let Some(value) = cell_value(first)
            && !self.characters.peek()?.is_some_and(continues_word)
        {
            return Ok(Kind::Number(value));
        }
        let mut text = String::from(first);
        while let Some(character) = self.characters.next_if(continues_word)? {
            if character == '>' && text.ends_with('-') {
                text.pop();
                if text.is_empty() {
                    return Ok(Kind::LabelMark);
                }
                self.pending_label_mark = Some(start);
                return Ok(classify(text));
            }
            push_bounded(&mut text, character, start)?;
        }
        if text.chars().any(char::is_alphabetic) { self.read_after_name(text, start) } else { Ok(classify(text)) }
    }

    /// Makes a token of `name`, together with a bracket that touches it.
    fn read_after_name(&mut self, name: String, start: Position) -> Result<Kind> {
        let Some(bracket) = self.characters.next_if(|next| matches!(next, '(' | '['))? else {
            return Ok(classify(name));
        };
        if bracket == '(' && self.characters.skip('*')? {
            self.skip_wolfram_comment(start)?;
            return Ok(classify(name));
        }
        // `In[1]` and `Out[1]` are the prompts of Mathematica and IPython.
        if bracket == '[' && (name == "In" || name == "Out") {
            self.characters.skip_while(|next| next.is_ascii_digit() || next == ']')?;
            return Ok(Kind::Word(name));
        }
        Ok(Kind::Open { bracket, function: Some(name) })
    }
}

fn continues_word(character: char) -> bool {
    // Digits are tested first only for speed.
    character.is_ascii_digit() || !(character.is_whitespace() || WORD_ENDS.contains(character))
}

fn push_bounded(text: &mut String, character: char, start: Position) -> Result<()> {
    if text.len() > MAX_WORD_BYTES {
        return Err(refusal(start, Fault::WordTooLong));
    }
    text.push(character);
    Ok(())
}

/// Decodes the escapes of JSON, which writes `↓` as `\u2193`. Text with any other escape stays as it is.
fn unescape(text: String) -> String {
    if !text.contains('\\') {
        return text;
    }
    let json_string = format!("\"{text}\"");
    serde_json::from_str(&json_string).unwrap_or(text)
}

fn classify(text: String) -> Kind {
    if !text.chars().all(is_cell_or_slash) {
        return match whole_number(&text) {
            Some(number) => Kind::Number(number),
            None => Kind::Word(text),
        };
    }
    if let Some(value) = lone_cell(&text) {
        return Kind::Number(value);
    }
    // Two slashes are Wolfram's postfix `//`, or a comment.
    if text.is_empty() || text.starts_with("//") { Kind::Word(text) } else { Kind::Packed(text) }
}

fn lone_cell(text: &str) -> Option<i32> {
    let mut characters = text.chars();
    let first = characters.next()?;
    if characters.next().is_some() { None } else { cell_value(first) }
}

/// A whole number with a sign or a point. NumPy writes 2 as `2.` or `2.000000000000000000e+00`.
fn whole_number(text: &str) -> Option<i32> {
    let number: f64 = text.parse().ok()?;
    let is_small_and_whole = number.fract() == 0.0 && number.abs() < SMALLEST_NUMBER_LEFT_AS_WORD;
    if is_small_and_whole && text.contains(['.', '-', '+']) { Some(number as i32) } else { None }
}
