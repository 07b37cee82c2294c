//! Writes lists of boards as a stream, in formats that `read` reads back.

use std::io::{self, Write};

use coinperm_core::{Board, Symbol};
use serde::Serialize;

use crate::write::format::ListFormat;
use crate::write::punctuation::Punctuation;

/// Output is passed on in pieces of about this size.
const BUFFER_BYTES: usize = 1 << 16;
const CSV_HEADING: [&str; 2] = ["board", "size"];

/// One board, as a line of JSON or of CSV.
#[derive(Serialize)]
struct BoardView<'a> {
    board: &'a str,
    size: usize,
}

/// Writes boards one at a time, through its own buffer. The list is valid only after [`finish`](Self::finish).
pub struct BoardWriter<Output: Write> {
    list: List<Output>,
    is_empty: bool,
    /// The text of the current board. Its memory is used again for the next, since an export has millions.
    text: String,
}

/// The output, as each format needs it.
enum List<Output: Write> {
    Text(io::BufWriter<Output>),
    Json(io::BufWriter<Output>),
    Jsonl(io::BufWriter<Output>),
    Csv(Box<csv::Writer<Output>>),
    Wolfram(io::BufWriter<Output>),
}

impl<Output: Write> BoardWriter<Output> {
    pub fn new(output: Output, format: ListFormat) -> Self {
        let buffered = |output| io::BufWriter::with_capacity(BUFFER_BYTES, output);
        let list = match format {
            ListFormat::Text => List::Text(buffered(output)),
            ListFormat::Json => List::Json(buffered(output)),
            ListFormat::Jsonl => List::Jsonl(buffered(output)),
            ListFormat::Csv => List::Csv(Box::new(csv_writer(output))),
            ListFormat::Wolfram => List::Wolfram(buffered(output)),
        };
        Self { list, is_empty: true, text: String::new() }
    }

    pub fn write(&mut self, board: &Board) -> io::Result<()> {
        let is_first = self.is_empty;
        self.is_empty = false;
        let text = &mut self.text;
        text.clear();
        match &mut self.list {
            List::Text(output) => {
                push_slashed(text, board);
                text.push('\n');
                output.write_all(text.as_bytes())
            }
            List::Json(output) => {
                output.write_all(Punctuation::JSON.before_item(is_first).as_bytes())?;
                push_slashed(text, board);
                Ok(serde_json::to_writer(output, &BoardView { board: text, size: board.size() })?)
            }
            List::Jsonl(output) => {
                push_slashed(text, board);
                serde_json::to_writer(&mut *output, &BoardView { board: text, size: board.size() })?;
                output.write_all(b"\n")
            }
            List::Csv(table) => {
                if is_first {
                    table.write_record(CSV_HEADING).map_err(as_io_error)?;
                }
                push_slashed(text, board);
                table.serialize(BoardView { board: text, size: board.size() }).map_err(as_io_error)
            }
            List::Wolfram(output) => {
                text.push_str(Punctuation::WOLFRAM.before_item(is_first));
                push_matrix(text, board);
                output.write_all(text.as_bytes())
            }
        }
    }

    /// Closes the list and flushes it.
    pub fn finish(self) -> io::Result<()> {
        match self.list {
            List::Text(mut output) | List::Jsonl(mut output) => output.flush(),
            List::Json(mut output) => {
                output.write_all(Punctuation::JSON.end(self.is_empty).as_bytes())?;
                output.flush()
            }
            List::Csv(mut table) => {
                if self.is_empty {
                    table.write_record(CSV_HEADING).map_err(as_io_error)?;
                }
                table.flush()
            }
            List::Wolfram(mut output) => {
                output.write_all(Punctuation::WOLFRAM.end(self.is_empty).as_bytes())?;
                output.flush()
            }
        }
    }
}

/// Appends `01/23`. This is quicker than the board's `Display`, which calls a formatter for each cell.
fn push_slashed(text: &mut String, board: &Board) {
    let mut cells = board.cells();
    for row in 0..board.size() {
        if row > 0 {
            text.push('/');
        }
        for symbol in cells.by_ref().take(board.size()) {
            text.push(digit(symbol));
        }
    }
}

/// Appends `{{0, 1}, {2, 3}}`.
pub(super) fn push_matrix(text: &mut String, board: &Board) {
    push_digits_as_matrix(text, board.size(), board.cells().map(digit));
}

/// The same, for the digits of a board of this size, row by row.
pub(super) fn push_digits_as_matrix(text: &mut String, size: usize, mut digits: impl Iterator<Item = char>) {
    for row in 0..size {
        text.push_str(if row == 0 { "{{" } else { "}, {" });
        for (column, digit) in digits.by_ref().take(size).enumerate() {
            if column > 0 {
                text.push_str(", ");
            }
            text.push(digit);
        }
    }
    text.push_str("}}");
}

fn digit(symbol: Symbol) -> char {
    char::from(b'0' + symbol.number())
}

/// The heading is left to the caller, since serde's would be missing from a table with no rows.
fn csv_writer<Output: Write>(output: Output) -> csv::Writer<Output> {
    csv::WriterBuilder::new().has_headers(false).buffer_capacity(BUFFER_BYTES).from_writer(output)
}

/// Unlike `csv`'s own conversion, this keeps the kind of an I/O error, by which callers know a closed pipe.
fn as_io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}

/// All of `boards` as one string.
#[cfg(test)]
pub fn written(boards: &[Board], format: ListFormat) -> String {
    let mut bytes = Vec::new();
    let mut writer = BoardWriter::new(&mut bytes, format);
    for board in boards {
        writer.write(board).unwrap();
    }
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
        assert_eq!(written(&[], ListFormat::Text), "");
        assert_eq!(written(&[], ListFormat::Json), "[]\n");
        assert_eq!(written(&[], ListFormat::Jsonl), "");
        assert_eq!(written(&[], ListFormat::Csv), "board,size\n");
        assert_eq!(written(&[], ListFormat::Wolfram), "{}\n");
    }

    #[test]
    fn a_closed_pipe_is_known_as_one_in_every_format() {
        let board: Board = "013/320/003".parse().unwrap();
        for format in [ListFormat::Text, ListFormat::Json, ListFormat::Jsonl, ListFormat::Csv, ListFormat::Wolfram] {
            let (reading_end, writing_end) = io::pipe().unwrap();
            drop(reading_end);
            let mut writer = BoardWriter::new(writing_end, format);
            // Each board takes more than a byte, so the buffer fills before this ends.
            let outcome = (0..BUFFER_BYTES).try_for_each(|_| writer.write(&board));
            assert_eq!(outcome.unwrap_err().kind(), io::ErrorKind::BrokenPipe, "{format:?}");
        }
    }
}
