//! Bytes to characters with positions. Encodings, line ends and look-alike characters are settled here.

use std::io::{Cursor, Read};
use std::mem;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::read::error::{Result, refusal};
use crate::read::fault::Fault;
use crate::read::position::Position;

const CHUNK_BYTES: usize = 1 << 14;
const LITTLE_ENDIAN_MARK: &[u8] = &[0xff, 0xfe];
const BIG_ENDIAN_MARK: &[u8] = &[0xfe, 0xff];
/// East Asian keyboards type ASCII in a full-width form, from `！` to `～`, which is this far above it.
const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;

/// A stream of characters in which every line ends with `\n`.
pub struct Characters<'a> {
    /// The input, as UTF-8.
    source: Box<dyn Read + 'a>,
    source_has_ended: bool,
    /// The first bytes of a character that the last chunk cut short.
    cut_character: Vec<u8>,
    /// Whether the last character decoded was `\r`, so that a `\n` would be the rest of the same line end.
    follows_return: bool,
    chunk: Vec<char>,
    /// Where the next character is in `chunk`, and in the input.
    next_index: usize,
    next_position: Position,
}

impl<'a> Characters<'a> {
    pub fn new(source: impl Read + 'a) -> Result<Self> {
        Ok(Self {
            source: Box::new(as_utf8(source)?),
            source_has_ended: false,
            cut_character: Vec::new(),
            follows_return: false,
            chunk: Vec::new(),
            next_index: 0,
            next_position: Position::START,
        })
    }

    /// The position of the next character.
    pub fn position(&self) -> Position {
        self.next_position
    }

    #[inline]
    pub fn peek(&mut self) -> Result<Option<char>> {
        while self.next_index == self.chunk.len() && !self.source_has_ended {
            self.read_chunk()?;
        }
        match self.chunk.get(self.next_index) {
            // The control characters below the tab are in no text, and early in any binary file.
            Some('\0'..'\t') => Err(refusal(self.next_position, Fault::NotText)),
            next => Ok(next.copied()),
        }
    }

    /// Takes the next character, if there is one and it is wanted.
    #[inline]
    pub fn next_if(&mut self, is_wanted: impl FnOnce(char) -> bool) -> Result<Option<char>> {
        let Some(character) = self.peek()? else {
            return Ok(None);
        };
        if !is_wanted(character) {
            return Ok(None);
        }
        self.next_index += 1;
        if character == '\n' {
            self.next_position = self.next_position.start_of_next_line();
        } else {
            self.next_position = self.next_position.right(1);
        }
        Ok(Some(character))
    }

    pub fn next(&mut self) -> Result<Option<char>> {
        self.next_if(|_| true)
    }

    /// Takes the next character if it is this one, and says whether it was.
    pub fn skip(&mut self, wanted: char) -> Result<bool> {
        let taken = self.next_if(|character| character == wanted)?;
        Ok(taken.is_some())
    }

    pub fn skip_while(&mut self, is_skipped: impl Fn(char) -> bool) -> Result<()> {
        while self.next_if(&is_skipped)?.is_some() {}
        Ok(())
    }

    #[cold]
    fn read_chunk(&mut self) -> Result<()> {
        let mut bytes = mem::take(&mut self.cut_character);
        let bytes_read = self.source.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut bytes)?;
        self.source_has_ended = bytes_read < CHUNK_BYTES;
        if !self.source_has_ended
            && let Some(last_piece) = bytes.utf8_chunks().last()
        {
            let whole_bytes = bytes.len() - last_piece.invalid().len();
            self.cut_character = bytes.split_off(whole_bytes);
        }

        self.chunk.clear();
        self.next_index = 0;
        // Bytes that are not UTF-8 are harmless in a title, and refused as symbols anywhere else.
        for character in String::from_utf8_lossy(&bytes).chars() {
            let repeats_line_end = character == '\n' && self.follows_return;
            self.follows_return = character == '\r';
            if !repeats_line_end && !is_invisible(character) {
                self.chunk.push(plain_form(character));
            }
        }
        Ok(())
    }
}

/// Decodes UTF-16, passes anything else through, and drops a byte-order mark.
fn as_utf8(mut source: impl Read) -> Result<impl Read> {
    let mut first_bytes = Vec::new();
    source.by_ref().take(2).read_to_end(&mut first_bytes)?;
    // UTF-16 without a mark shows in the zero byte of an ASCII character. The decoder needs the mark, so supply it.
    let missing_mark = match first_bytes[..] {
        [1..=127, 0] => LITTLE_ENDIAN_MARK,
        [0, 1..=127] => BIG_ENDIAN_MARK,
        _ => &[],
    };
    let marked = missing_mark.chain(Cursor::new(first_bytes)).chain(source);
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(marked))
}

fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{feff}' // A byte-order mark, where files were joined.
        | '\u{fe0e}' | '\u{fe0f}' // The choice between an arrow as text and as an emoji.
        | '\u{200b}'
            ..='\u{200f}' // Spaces and joiners of no width, and marks of direction.
        | '\x1a' // The end of a file, to DOS.
    )
}

/// The character that an editor or keyboard replaced with this one.
fn plain_form(character: char) -> char {
    match character {
        '\r' | '\u{2028}' | '\u{2029}' => '\n',
        '！'..='～' => char::from_u32(u32::from(character) - FULL_WIDTH_OFFSET).unwrap_or(character),
        '−' | '–' => '-',
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        '│' => '|',
        '⬇' => '↓',
        '➡' | '⮕' => '→',
        '⬆' => '↑',
        '⬅' => '←',
        _ => character,
    }
}
