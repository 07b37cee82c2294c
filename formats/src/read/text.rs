//! Bytes to characters with positions. Encodings, line ends and look-alike characters are settled here.

use std::fmt::Display;
use std::io::{Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::error::{ReadError, Result, Stop};

const CHUNK_BYTES: usize = 1 << 14;
const QUOTED_CHARACTERS: usize = 40;

/// A line and a column, both counted in characters from 1.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

impl Position {
    pub fn error(self, cause: impl Display) -> Stop {
        Stop::Input(Box::new(ReadError::Malformed { line: self.line, column: self.column, cause: cause.to_string() }))
    }

    pub fn right(self, columns: usize) -> Self {
        Self { column: self.column + columns as u64, ..self }
    }
}

/// The user's text, short enough and tame enough for a message.
pub fn quote(text: &str) -> String {
    let tame = |character: char| if character.is_control() { ' ' } else { character };
    let start: String = text.chars().take(QUOTED_CHARACTERS).map(tame).collect();
    format!("`{start}{}`", if text.chars().nth(QUOTED_CHARACTERS).is_some() { "…" } else { "" })
}

/// A stream of characters in which every line ends with `\n`.
pub struct Characters<'a> {
    source: Box<dyn Read + 'a>,
    /// The start of a character that the last chunk cut short.
    partial: Vec<u8>,
    chunk: Vec<char>,
    next: usize,
    after_return: bool,
    ended: bool,
    at: Position,
}

impl<'a> Characters<'a> {
    pub fn new(mut source: impl Read + 'a) -> Result<Self> {
        let mut start = Vec::new();
        source.by_ref().take(2).read_to_end(&mut start)?;
        // UTF-16 without a byte-order mark shows in its zero bytes. The decoder needs the mark, so supply it.
        let mark: &[u8] = match start[..] {
            [1..=127, 0] => &[0xff, 0xfe],
            [0, 1..=127] => &[0xfe, 0xff],
            _ => &[],
        };
        let marked = mark.chain(Cursor::new(start)).chain(source);
        let source = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(marked));
        let at = Position { line: 1, column: 1 };
        Ok(Self { source, partial: Vec::new(), chunk: Vec::new(), next: 0, after_return: false, ended: false, at })
    }

    /// The position of the next character.
    pub fn at(&self) -> Position {
        self.at
    }

    #[inline]
    pub fn peek(&mut self) -> Result<Option<char>> {
        while self.next == self.chunk.len() && !self.ended {
            self.refill()?;
        }
        match self.chunk.get(self.next) {
            Some('\0'..='\x08') => Err(self.at.error("this is not a text file; save a spreadsheet as CSV")),
            next => Ok(next.copied()),
        }
    }

    #[inline]
    pub fn next_if(&mut self, wanted: impl FnOnce(char) -> bool) -> Result<Option<char>> {
        let next = self.peek()?.filter(|&character| wanted(character));
        if let Some(character) = next {
            self.next += 1;
            self.at = if character == '\n' { Position { line: self.at.line + 1, column: 1 } } else { self.at.right(1) };
        }
        Ok(next)
    }

    pub fn next(&mut self) -> Result<Option<char>> {
        self.next_if(|_| true)
    }

    pub fn skip(&mut self, wanted: char) -> Result<bool> {
        Ok(self.next_if(|character| character == wanted)?.is_some())
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        let mut bytes = std::mem::take(&mut self.partial);
        let read = self.source.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut bytes)?;
        self.ended = read < CHUNK_BYTES;
        if !self.ended {
            self.partial =
                bytes.split_off(bytes.len() - bytes.utf8_chunks().last().map_or(0, |end| end.invalid().len()));
        }
        self.chunk.clear();
        self.next = 0;
        // Bytes that are not UTF-8 are harmless in a title, and refused as symbols anywhere else.
        for character in String::from_utf8_lossy(&bytes).chars() {
            if !(character == '\n' && self.after_return) {
                self.chunk.extend(plain(character));
            }
            self.after_return = character == '\r';
        }
        Ok(())
    }
}

/// The character that an editor or keyboard replaced with this one, or none if it is invisible.
fn plain(character: char) -> Option<char> {
    Some(match character {
        '\r' | '\u{2028}' | '\u{2029}' => '\n',
        '\u{feff}' | '\u{fe0e}' | '\u{fe0f}' | '\u{200b}'..='\u{200f}' | '\x1a' => return None,
        '！'..='～' => char::from_u32(u32::from(character) - u32::from('！') + u32::from('!'))?,
        '−' | '–' => '-',
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        '│' => '|',
        '⬇' => '↓',
        '➡' | '⮕' => '→',
        '⬆' => '↑',
        '⬅' => '←',
        _ => character,
    })
}
