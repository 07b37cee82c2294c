//! Writes lists of boards as a stream, in forms that `read` reads back.

use std::io::{self, BufWriter, Write};

use coinperm_core::Board;

use crate::write::format::ListFormat;

/// Writes boards one at a time, through its own buffer. The list is valid only after [`finish`](Self::finish).
pub struct BoardWriter<Writer: Write> {
    writer: BufWriter<Writer>,
    format: ListFormat,
    is_empty: bool,
    line: Vec<u8>,
}

impl<Writer: Write> BoardWriter<Writer> {
    pub fn new(writer: Writer, format: ListFormat) -> Self {
        Self { writer: BufWriter::with_capacity(1 << 16, writer), format, is_empty: true, line: Vec::new() }
    }

    pub fn write(&mut self, board: &Board) -> io::Result<()> {
        let size = board.size();
        let line = &mut self.line;
        line.clear();
        let (start, between_cells, between_rows) = match self.format {
            ListFormat::Text => ("", "", "/"),
            ListFormat::Jsonl => ("{\"board\":\"", "", "/"),
            ListFormat::Csv => (if self.is_empty { CSV_HEADING } else { "" }, "", "/"),
            ListFormat::Wolfram => (if self.is_empty { "{\n  {{" } else { ",\n  {{" }, ", ", "}, {"),
        };
        line.extend_from_slice(start.as_bytes());
        let mut cells = board.cells();
        for row in 0..size {
            for (column, symbol) in cells.by_ref().take(size).enumerate() {
                if column > 0 {
                    line.extend_from_slice(between_cells.as_bytes());
                } else if row > 0 {
                    line.extend_from_slice(between_rows.as_bytes());
                }
                line.push(b'0' + symbol.number());
            }
        }
        match self.format {
            ListFormat::Text => writeln!(line)?,
            ListFormat::Jsonl => writeln!(line, "\",\"size\":{size}}}")?,
            ListFormat::Csv => writeln!(line, ",{size}")?,
            ListFormat::Wolfram => line.extend_from_slice(b"}}"),
        }
        self.is_empty = false;
        self.writer.write_all(line)
    }

    /// Closes the list and flushes it.
    pub fn finish(mut self) -> io::Result<()> {
        let end = match (self.format, self.is_empty) {
            (ListFormat::Csv, true) => CSV_HEADING,
            (ListFormat::Wolfram, true) => "{}\n",
            (ListFormat::Wolfram, false) => "\n}\n",
            _ => "",
        };
        self.writer.write_all(end.as_bytes())?;
        self.writer.flush()
    }
}

const CSV_HEADING: &str = "board,size\n";

/// All of `boards` as one string.
#[cfg(test)]
pub fn written(boards: &[Board], format: ListFormat) -> String {
    let mut bytes = Vec::new();
    let mut writer = BoardWriter::new(&mut bytes, format);
    boards.iter().for_each(|board| writer.write(board).unwrap());
    writer.finish().unwrap();
    String::from_utf8(bytes).unwrap()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_is_as_documented() {
        let boards = ["01/23", "45/67"].map(|text| text.parse().unwrap());
        assert_eq!(written(&boards, ListFormat::Text), "01/23\n45/67\n");
        assert_eq!(written(&boards[..1], ListFormat::Jsonl), "{\"board\":\"01/23\",\"size\":2}\n");
        assert_eq!(written(&boards, ListFormat::Csv), "board,size\n01/23,2\n45/67,2\n");
        assert_eq!(written(&boards, ListFormat::Wolfram), "{\n  {{0, 1}, {2, 3}},\n  {{4, 5}, {6, 7}}\n}\n");
    }

    #[test]
    fn an_empty_list_is_valid() {
        let formats = [ListFormat::Text, ListFormat::Jsonl, ListFormat::Csv, ListFormat::Wolfram];
        assert_eq!(formats.map(|format| written(&[], format)), ["", "", "board,size\n", "{}\n"]);
    }
}
