//! The tokens of which lines and lists are made.

use coinperm_core::Symbol;

use crate::read::error::{Stop, refusal};
use crate::read::fault::Fault;
use crate::read::position::Position;
use crate::read::quote::quote;

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub at: Position,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// One digit or arrow, or a whole number written with a sign or a point.
    Number(i32),
    /// Digits, arrows and slashes with nothing between them, such as `013` or `013/320/003`.
    Packed(String),
    Word(String),
    /// `,`, `;`, `|` or a tab.
    Separator(char),
    /// `=`, `:` or `->`, which makes a label of what comes before it.
    LabelMark,
    /// An opening bracket, and the name that touches it, as in `array(`.
    Open {
        bracket: char,
        function: Option<String>,
    },
    Close(char),
    Newline,
    End,
}

impl Kind {
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }

    /// Whether this is one cell or several.
    pub fn is_cells(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Packed(_))
    }

    /// Whether this is packed cells with a slash among them.
    pub fn is_slashed(&self) -> bool {
        matches!(self, Self::Packed(text) if text.contains('/'))
    }

    pub fn is_separator(&self) -> bool {
        matches!(self, Self::Separator(_))
    }

    pub fn is_open(&self) -> bool {
        matches!(self, Self::Open { .. })
    }

    /// Whether this is `word`, in any letter case.
    pub fn is_word(&self, word: &str) -> bool {
        matches!(self, Self::Word(text) if text.eq_ignore_ascii_case(word))
    }

    /// The text of a word, or the function before a bracket.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Word(name) | Self::Open { function: Some(name), .. } => Some(name),
            _ => None,
        }
    }
}

/// The number that a digit or an arrow stands for.
pub fn cell_value(character: char) -> Option<i32> {
    if let Some(digit) = character.to_digit(10) {
        return Some(digit as i32);
    }
    let symbol = Symbol::ALL.into_iter().find(|symbol| symbol.arrow() == character)?;
    Some(symbol.number().into())
}

/// Whether this character may be in [`Kind::Packed`].
pub fn is_cell_or_slash(character: char) -> bool {
    character == '/' || cell_value(character).is_some()
}

/// The error for finding `token` where a cell belongs.
pub fn not_a_symbol(token: &Token) -> Stop {
    let found = match &token.kind {
        Kind::Word(text) if text == "..." || text == "…" => return refusal(token.at, Fault::Ellipsis),
        Kind::Number(number) => quote(&number.to_string()),
        Kind::Packed(text) | Kind::Word(text) | Kind::Open { function: Some(text), .. } => quote(text),
        Kind::Separator(mark) | Kind::Open { bracket: mark, .. } | Kind::Close(mark) => quote(&mark.to_string()),
        Kind::LabelMark => "a label".to_owned(),
        Kind::Newline | Kind::End => "the end of the line".to_owned(),
    };
    refusal(token.at, Fault::NotASymbol { found })
}
