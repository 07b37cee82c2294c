//! Writes what `check` says of each board, as a stream.

use std::io::{self, Write};

use coinperm_core::{Board, Rule, Spectrum};
use serde::{Serialize, Serializer};

use crate::write::boards::push_digits_as_matrix;
use crate::write::format::ListFormat;
use crate::write::punctuation::Punctuation;

/// No field can hold a comma or a quote, so none is quoted.
const CSV_HEADING: &str = "board,size,rule,cycles,perfect,canonical,orbit";

/// What is said of one board. Boards become text when this is made, since that is done in parallel and writing is not.
#[derive(Serialize)]
pub struct CheckedBoard {
    board: String,
    size: usize,
    #[serde(serialize_with = "serialize_name")]
    rule: Rule,
    #[serde(serialize_with = "serialize_lengths")]
    cycles: Spectrum,
    perfect: bool,
    canonical: String,
    orbit: u64,
}

impl CheckedBoard {
    pub fn new(board: &Board, rule: Rule) -> Self {
        let class = board.class(rule);
        let spectrum = board.spectrum(rule);
        Self {
            board: board.to_string(),
            size: board.size(),
            rule,
            perfect: spectrum.is_perfect(board.size()),
            cycles: spectrum,
            canonical: class.canonical.to_string(),
            orbit: class.orbit,
        }
    }

    /// Writes it as an item of a list, which the first item opens and [`end_list`](Self::end_list) closes.
    pub fn write(&self, format: ListFormat, is_first: bool, output: &mut impl Write) -> io::Result<()> {
        match format {
            ListFormat::Text => {
                if !is_first {
                    writeln!(output)?;
                }
                self.write_text(output)
            }
            ListFormat::Json => {
                output.write_all(Punctuation::JSON.before_item(is_first).as_bytes())?;
                Ok(serde_json::to_writer(output, self)?)
            }
            ListFormat::Jsonl => {
                serde_json::to_writer(&mut *output, self)?;
                writeln!(output)
            }
            ListFormat::Csv => {
                if is_first {
                    writeln!(output, "{CSV_HEADING}")?;
                }
                let Self { board, size, rule, cycles, perfect, canonical, orbit } = self;
                writeln!(output, "{board},{size},{rule},{cycles},{perfect},{canonical},{orbit}")
            }
            ListFormat::Wolfram => {
                output.write_all(Punctuation::WOLFRAM.before_item(is_first).as_bytes())?;
                self.write_association(output)
            }
        }
    }

    /// Closes a list, or writes the whole of an empty one.
    pub fn end_list(format: ListFormat, is_empty: bool, output: &mut impl Write) -> io::Result<()> {
        match format {
            ListFormat::Json => output.write_all(Punctuation::JSON.end(is_empty).as_bytes()),
            ListFormat::Wolfram => output.write_all(Punctuation::WOLFRAM.end(is_empty).as_bytes()),
            ListFormat::Csv if is_empty => writeln!(output, "{CSV_HEADING}"),
            ListFormat::Csv | ListFormat::Text | ListFormat::Jsonl => Ok(()),
        }
    }

    fn write_text(&self, output: &mut impl Write) -> io::Result<()> {
        let Self { board, rule, cycles, canonical, orbit, .. } = self;
        let verdict = if self.perfect { "perfect" } else { "not perfect" };
        writeln!(output, "{board} is {verdict} under the {rule} rule")?;
        writeln!(output, "  cycles     {cycles}")?;
        writeln!(output, "  canonical  {canonical}")?;
        writeln!(output, "  orbit      {orbit}")
    }

    fn write_association(&self, output: &mut impl Write) -> io::Result<()> {
        let Self { size, rule, orbit, .. } = self;
        let board = matrix(&self.board, *size);
        write!(output, r#"<|"board" -> {board}, "size" -> {size}, "rule" -> "{rule}", "cycles" -> {{"#)?;
        for (index, length) in self.cycles.lengths().enumerate() {
            let separator = if index == 0 { "" } else { ", " };
            write!(output, "{separator}{length}")?;
        }
        let perfect = if self.perfect { "True" } else { "False" };
        let canonical = matrix(&self.canonical, *size);
        write!(output, r#"}}, "perfect" -> {perfect}, "canonical" -> {canonical}, "orbit" -> {orbit}|>"#)
    }
}

/// Turns `01/23` into `{{0, 1}, {2, 3}}`.
fn matrix(board: &str, size: usize) -> String {
    let mut text = String::new();
    push_digits_as_matrix(&mut text, size, board.chars().filter(char::is_ascii_digit));
    text
}

fn serialize_name<Output: Serializer>(rule: &Rule, serializer: Output) -> Result<Output::Ok, Output::Error> {
    serializer.collect_str(rule)
}

/// Streams the length of every cycle, since a large board can have millions.
fn serialize_lengths<Output: Serializer>(spectrum: &Spectrum, serializer: Output) -> Result<Output::Ok, Output::Error> {
    serializer.collect_seq(spectrum.lengths())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(boards: &[&str], format: ListFormat) -> String {
        let mut bytes = Vec::new();
        for (index, board) in boards.iter().enumerate() {
            let checked = CheckedBoard::new(&board.parse().unwrap(), Rule::Sequential);
            checked.write(format, index == 0, &mut bytes).unwrap();
        }
        CheckedBoard::end_list(format, boards.is_empty(), &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn csv_and_wolfram_are_as_documented() {
        let rows = "013/320/003,3,sequential,81,true,001/110/213,144\n11/11,2,sequential,2^8,false,00/00,4\n";
        assert_eq!(written(&["013/320/003", "11/11"], ListFormat::Csv), format!("{CSV_HEADING}\n{rows}"));
        let association = concat!(
            r#"<|"board" -> {{1, 1}, {1, 1}}, "size" -> 2, "rule" -> "sequential", "#,
            r#""cycles" -> {2, 2, 2, 2, 2, 2, 2, 2}, "perfect" -> False, "#,
            r#""canonical" -> {{0, 0}, {0, 0}}, "orbit" -> 4|>"#
        );
        assert_eq!(written(&["11/11"; 2], ListFormat::Wolfram), format!("{{\n  {association},\n  {association}\n}}\n"));
    }

    #[test]
    fn an_empty_list_is_valid() {
        assert_eq!(written(&[], ListFormat::Json), "[]\n");
        assert_eq!(written(&[], ListFormat::Wolfram), "{}\n");
        assert_eq!(written(&[], ListFormat::Csv), format!("{CSV_HEADING}\n"));
    }
}
