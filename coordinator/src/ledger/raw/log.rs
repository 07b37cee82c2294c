//! The write-ahead log: a header, and then a frame for each page that a commit changed.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::Path;

use super::page::{is_page_size, word_at};

const HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
/// The first word of a log. Its last bit tells the byte order of the words that are summed.
const LITTLE_ENDIAN_LOG: u32 = 0x377f_0682;
const BIG_ENDIAN_LOG: u32 = 0x377f_0683;

/// A log that is being read, from its start.
pub struct Log {
    reader: BufReader<File>,
    header: [u8; HEADER_BYTES],
    page_bytes: usize,
    /// Of everything read so far.
    checksum: [u32; 2],
}

/// One version of one page.
pub struct Frame {
    pub page_number: u32,
    pub page: Vec<u8>,
    pub ends_commit: bool,
}

impl Log {
    /// There is none if the file is missing or empty, or has a header that SQLite would ignore.
    pub fn open(path: &Path) -> io::Result<Option<Self>> {
        let file = match File::open(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        let mut reader = BufReader::new(file);
        let mut header = [0; HEADER_BYTES];
        if !fill(&mut reader, &mut header)? {
            return Ok(None);
        }
        let page_bytes = word_at(&header, 8).unwrap_or(0) as usize;
        let is_log = matches!(word_at(&header, 0), Some(LITTLE_ENDIAN_LOG | BIG_ENDIAN_LOG));
        if !is_log || !is_page_size(page_bytes) {
            return Ok(None);
        }
        let mut log = Self { reader, header, page_bytes, checksum: [0, 0] };
        log.add_to_checksum(&header[..24]);
        if !log.checksum_is(&header[24..]) {
            return Ok(None);
        }
        Ok(Some(log))
    }

    /// It changes whenever SQLite begins to fill the file again from its start.
    pub fn header(&self) -> [u8; HEADER_BYTES] {
        self.header
    }

    /// The next frame, which may not have been committed. The log ends at the first that is not sound.
    pub fn next_frame(&mut self) -> io::Result<Option<Frame>> {
        let mut header = [0; FRAME_HEADER_BYTES];
        let mut page = vec![0; self.page_bytes];
        if !fill(&mut self.reader, &mut header)? || !fill(&mut self.reader, &mut page)? {
            return Ok(None);
        }
        self.add_to_checksum(&header[..8]);
        self.add_to_checksum(&page);
        let has_same_salt = header[8..16] == self.header[16..24];
        if !has_same_salt || !self.checksum_is(&header[16..]) {
            return Ok(None);
        }
        let page_number = word_at(&header, 0).unwrap_or(0);
        // The last frame of a commit tells how many pages the database then has.
        let ends_commit = word_at(&header, 4) != Some(0);
        Ok(Some(Frame { page_number, page, ends_commit }))
    }

    fn add_to_checksum(&mut self, bytes: &[u8]) {
        let is_big_endian = word_at(&self.header, 0) == Some(BIG_ENDIAN_LOG);
        let read_word = if is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
        let [mut first, mut second] = self.checksum;
        let (words, _) = bytes.as_chunks::<4>();
        let (pairs, _) = words.as_chunks::<2>();
        for &[one, other] in pairs {
            first = first.wrapping_add(read_word(one)).wrapping_add(second);
            second = second.wrapping_add(read_word(other)).wrapping_add(first);
        }
        self.checksum = [first, second];
    }

    fn checksum_is(&self, stored: &[u8]) -> bool {
        self.checksum.map(Some) == [word_at(stored, 0), word_at(stored, 4)]
    }
}

/// Gives whether there were enough bytes.
fn fill(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<bool> {
    match reader.read_exact(buffer) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => Ok(false),
        Err(cause) => Err(cause),
    }
}
