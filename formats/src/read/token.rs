//! Characters to tokens. Spaces, quotes and comments end here.

use coinperm_core::Symbol;

use super::error::{Result, Stop};
use super::limits::{MAX_PIECES, MAX_SIZE};
use super::text::{Characters, Position, quote};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// One digit or arrow, or a whole number written with a sign or a point.
    Number(i32),
    /// A run of digits, arrows and slashes, such as `013` or `013/320/003`.
    Run(String),
    Word(String),
    /// `,`, `;`, `|` or a tab.
    Separator(char),
    /// `=`, `:` or `->`, which makes a label of what comes before it.
    Label,
    /// An opening bracket, and the name that touches it, as in `array(`.
    Open(char, Option<String>),
    Close(char),
    Newline,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub at: Position,
}

impl Token {
    /// The error for finding this where a cell belongs.
    pub fn not_a_symbol(&self) -> Stop {
        let text = match &self.kind {
            Kind::Word(text) if matches!(text.as_str(), "..." | "…") => {
                return self.at.error("`...` stands for cells that were left out; print the whole board");
            }
            Kind::Number(number) => quote(&number.to_string()),
            Kind::Run(text) | Kind::Word(text) | Kind::Open(_, Some(text)) => quote(text),
            Kind::Separator(mark) | Kind::Open(mark, None) | Kind::Close(mark) => quote(&mark.to_string()),
            Kind::Label => "a label".to_owned(),
            Kind::Newline | Kind::End => "the end of the line".to_owned(),
        };
        self.at.error(format!("{text} is not a symbol; symbols are the digits 0 to 7, or arrows"))
    }
}

/// The number that a digit or an arrow stands for.
pub fn cell_value(character: char) -> Option<i32> {
    let arrow = || Symbol::ALL.into_iter().find(|symbol| symbol.arrow() == character);
    character.to_digit(10).map(|digit| digit as i32).or_else(|| arrow().map(|symbol| symbol.number().into()))
}

pub struct Tokens<'a> {
    characters: Characters<'a>,
    peeked: Option<Token>,
    /// The `->` that ended the last word.
    label: Option<Position>,
    /// In a list, quotes make a string. Outside one they only shield separators, as in CSV.
    pub in_list: bool,
    in_quotes: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(characters: Characters<'a>) -> Self {
        Self { characters, peeked: None, label: None, in_list: false, in_quotes: false }
    }

    pub fn peek(&mut self) -> Result<&Kind> {
        let token = self.next()?;
        Ok(&self.peeked.insert(token).kind)
    }

    pub fn next(&mut self) -> Result<Token> {
        if let Some(token) = self.peeked.take().or_else(|| self.label.take().map(|at| Token { kind: Kind::Label, at }))
        {
            return Ok(token);
        }
        loop {
            let at = self.characters.at();
            let Some(character) = self.characters.next()? else { return Ok(Token { kind: Kind::End, at }) };
            let kind = match character {
                '\n' => {
                    self.in_quotes = false;
                    Kind::Newline
                }
                '#' if !self.in_quotes => {
                    while self.characters.next_if(|next| next != '\n')?.is_some() {}
                    continue;
                }
                '(' if self.characters.skip('*')? => {
                    self.skip_comment(at)?;
                    continue;
                }
                // Mathematica breaks long lines with a backslash.
                '\\' if self.characters.skip('\n')? => continue,
                '"' | '\'' if self.in_list => return Ok(Token { kind: self.string(character, at)?, at: at.right(1) }),
                '"' => {
                    self.in_quotes = !self.in_quotes;
                    continue;
                }
                ',' | '\t' | '|' if self.in_quotes => continue,
                ',' | ';' | '\t' | '|' => Kind::Separator(character),
                '=' | ':' => Kind::Label,
                '(' | '[' | '{' => Kind::Open(character, None),
                ')' | ']' | '}' => Kind::Close(character),
                _ if character.is_whitespace() || matches!(character, '\'' | '`') => continue,
                _ => self.word(character, at)?,
            };
            return Ok(Token { kind, at });
        }
    }

    /// Skips the rest of a Wolfram comment, which may hold others.
    fn skip_comment(&mut self, start: Position) -> Result<()> {
        let mut depth = 1_u64;
        while depth > 0 {
            match self.characters.next()? {
                Some('(') if self.characters.skip('*')? => depth += 1,
                Some('*') if self.characters.skip(')')? => depth -= 1,
                Some(_) => {}
                None => return Err(start.error("this comment is never closed with `*)`")),
            }
        }
        Ok(())
    }

    fn string(&mut self, closer: char, start: Position) -> Result<Kind> {
        let mut text = String::new();
        while let Some(character) = self.characters.next_if(|next| next != closer && next != '\n')? {
            push_bounded(&mut text, character, start)?;
            if character == '\\' {
                text.extend(self.characters.next()?);
            }
        }
        if !self.characters.skip(closer)? {
            return Err(start.error("this quote is never closed"));
        }
        if text.contains('\\') {
            text = serde_json::from_str(&format!("\"{text}\"")).unwrap_or(text);
        }
        let squeezed: String = text.split_whitespace().collect();
        Ok(if squeezed.chars().all(is_run_character) { classify(squeezed) } else { classify(text.trim().to_owned()) })
    }

    fn word(&mut self, first: char, start: Position) -> Result<Kind> {
        let continues =
            |next: char| next.is_ascii_digit() || !(next.is_whitespace() || ",;|=:()[]{}\"'`#\\".contains(next));
        if let Some(value) = cell_value(first)
            && !self.characters.peek()?.is_some_and(continues)
        {
            return Ok(Kind::Number(value));
        }
        let mut text = String::from(first);
        while let Some(character) = self.characters.next_if(continues)? {
            if character == '>' && text.ends_with('-') {
                text.pop();
                if text.is_empty() {
                    return Ok(Kind::Label);
                }
                self.label = Some(start);
                return Ok(classify(text));
            }
            push_bounded(&mut text, character, start)?;
        }
        let is_name = text.chars().any(char::is_alphabetic);
        Ok(match self.characters.next_if(|next| is_name && matches!(next, '(' | '['))? {
            Some('(') if self.characters.skip('*')? => {
                self.skip_comment(start)?;
                classify(text)
            }
            // The prompts of Mathematica and IPython.
            Some('[') if text == "In" || text == "Out" => {
                while self.characters.next_if(|next| next.is_ascii_digit() || next == ']')?.is_some() {}
                Kind::Word(text)
            }
            Some(bracket) => Kind::Open(bracket, Some(text)),
            None => classify(text),
        })
    }
}

fn push_bounded(text: &mut String, character: char, start: Position) -> Result<()> {
    // An arrow takes three bytes.
    if text.len() > 2 * MAX_PIECES {
        return Err(start.error(format!("this is too long for a board; none is read above {MAX_SIZE}×{MAX_SIZE}")));
    }
    text.push(character);
    Ok(())
}

fn is_run_character(character: char) -> bool {
    character == '/' || cell_value(character).is_some()
}

fn classify(text: String) -> Kind {
    if text.chars().all(is_run_character) {
        let mut characters = text.chars();
        match (characters.next().and_then(cell_value), characters.next()) {
            (Some(value), None) => return Kind::Number(value),
            // Slashes alone are Wolfram's postfix `//`, or a comment.
            _ if text.is_empty() || text.starts_with("//") => return Kind::Word(text),
            _ => return Kind::Run(text),
        }
    }
    // NumPy writes 2 as `2.` or `2.000000000000000000e+00`.
    match text.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && number.abs() < 1e4 && text.contains(['.', '-', '+']) => {
            Kind::Number(number as i32)
        }
        _ => Kind::Word(text),
    }
}
