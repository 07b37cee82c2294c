//! One page of a table. A table is a tree: an interior page lists other pages, and a leaf holds rows, one to a *cell*.

use rusqlite::types::Value;

/// The first page begins with the file's header.
const FILE_HEADER_BYTES: usize = 100;
/// The first byte of a page's own header, and that header's length. The places of the cells follow it.
const INTERIOR: u8 = 5;
const INTERIOR_HEADER_BYTES: usize = 12;
const LEAF: u8 = 13;
const LEAF_HEADER_BYTES: usize = 8;

pub struct Page<'a> {
    bytes: &'a [u8],
    header_offset: usize,
}

/// A row, of which the end may be on other pages.
pub struct Cell<'a> {
    pub row_id: i64,
    pub length: usize,
    /// Its first bytes.
    pub start: &'a [u8],
    pub next_page: Option<u32>,
}

impl<'a> Page<'a> {
    pub fn new(number: u32, bytes: &'a [u8]) -> Self {
        let header_offset = if number == 1 { FILE_HEADER_BYTES } else { 0 };
        Self { bytes, header_offset }
    }

    fn kind(&self) -> Option<u8> {
        self.bytes.get(self.header_offset).copied()
    }

    /// The numbers of the pages below it, if it is an interior page.
    pub fn children(&self) -> Option<Vec<u32>> {
        if self.kind()? != INTERIOR {
            return None;
        }
        let mut offsets = self.cell_offsets(INTERIOR_HEADER_BYTES)?;
        // The last child is in the header.
        offsets.push(self.header_offset + 8);
        offsets.into_iter().map(|offset| word_at(self.bytes, offset)).collect()
    }

    /// The cells that can be read, if it is a leaf.
    pub fn cells(&self) -> Option<Vec<Cell<'a>>> {
        if self.kind()? != LEAF {
            return None;
        }
        let offsets = self.cell_offsets(LEAF_HEADER_BYTES)?;
        Some(offsets.into_iter().filter_map(|offset| self.cell_at(offset)).collect())
    }

    /// The values of its row, if it is a leaf that holds the whole of one row and no more.
    pub fn only_row(&self) -> Option<Vec<Value>> {
        let cells = self.cells()?;
        let [cell] = &cells[..] else {
            return None;
        };
        if cell.next_page.is_some() {
            return None;
        }
        read_row(cell.start)
    }

    fn cell_offsets(&self, header_bytes: usize) -> Option<Vec<usize>> {
        let count = half_word_at(self.bytes, self.header_offset + 3)?;
        let list_offset = self.header_offset + header_bytes;
        (0..count).map(|index| half_word_at(self.bytes, list_offset + 2 * index)).collect()
    }

    fn cell_at(&self, offset: usize) -> Option<Cell<'a>> {
        let mut rest = self.bytes.get(offset..)?;
        let length = usize::try_from(take_varint(&mut rest)?).ok()?;
        let row_id = take_varint(&mut rest)?.cast_signed();
        let start = rest.get(..self.bytes_in_leaf(length))?;
        let mut next_page = None;
        if start.len() < length {
            next_page = Some(word_at(rest, start.len())?);
        }
        Some(Cell { row_id, length, start, next_page })
    }

    /// How much of a row of this length SQLite keeps in the leaf. It prefers an amount that leaves whole pages over.
    fn bytes_in_leaf(&self, length: usize) -> usize {
        let page_bytes = self.bytes.len();
        let most = page_bytes - 35;
        if length <= most {
            return length;
        }
        let least = (page_bytes - 12) * 32 / 255 - 23;
        let preferred = least + (length - least) % (page_bytes - 4);
        if preferred <= most { preferred } else { least }
    }
}

/// The values of a whole row: its header's length, a type for each value, and then the values.
pub fn read_row(row: &[u8]) -> Option<Vec<Value>> {
    let mut rest = row;
    let header_length = usize::try_from(take_varint(&mut rest)?).ok()?;
    let mut types = row.get(row.len() - rest.len()..header_length)?;
    let mut body = row.get(header_length..)?;
    let mut values = Vec::new();
    while !types.is_empty() {
        let serial_type = take_varint(&mut types)?;
        values.push(take_value(serial_type, &mut body)?);
    }
    Some(values)
}

fn take_value(serial_type: u64, body: &mut &[u8]) -> Option<Value> {
    match serial_type {
        0 => Some(Value::Null),
        1..=4 => take_integer(serial_type as usize, body).map(Value::Integer),
        5 => take_integer(6, body).map(Value::Integer),
        6 => take_integer(8, body).map(Value::Integer),
        7 => take_integer(8, body).map(|bits| Value::Real(f64::from_bits(bits.cast_unsigned()))),
        8 => Some(Value::Integer(0)),
        9 => Some(Value::Integer(1)),
        10 | 11 => None,
        _ => {
            let length = usize::try_from((serial_type - 12) / 2).ok()?;
            let bytes = body.split_off(..length)?;
            if serial_type.is_multiple_of(2) {
                Some(Value::Blob(bytes.to_vec()))
            } else {
                Some(Value::Text(String::from_utf8_lossy(bytes).into_owned()))
            }
        }
    }
}

fn take_integer(length: usize, body: &mut &[u8]) -> Option<i64> {
    let (first, others) = body.split_off(..length)?.split_first()?;
    let mut number = i64::from(first.cast_signed());
    for &byte in others {
        number = number << 8 | i64::from(byte);
    }
    Some(number)
}

/// Seven bits to a byte, most significant first, so `81 00` is 128. A ninth byte gives all its eight.
fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        number = number << 7 | u64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(number);
        }
    }
    let last = *bytes.split_off_first()?;
    Some(number << 8 | u64::from(last))
}

pub fn is_page_size(bytes: usize) -> bool {
    bytes.is_power_of_two() && (512..=65536).contains(&bytes)
}

pub fn word_at(bytes: &[u8], offset: usize) -> Option<u32> {
    let word = bytes.get(offset..)?.first_chunk()?;
    Some(u32::from_be_bytes(*word))
}

pub fn half_word_at(bytes: &[u8], offset: usize) -> Option<usize> {
    let half_word = bytes.get(offset..)?.first_chunk()?;
    Some(usize::from(u16::from_be_bytes(*half_word)))
}
