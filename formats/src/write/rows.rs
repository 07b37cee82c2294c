//! What the histograms and the table of spectra share: rows of counts, and the marks of a run that is not complete.

use std::io::{self, Write};

use serde::Serialize;

use crate::histograms::Histograms;
use crate::write::punctuation::Punctuation;

/// Writes one list, with a row on each line.
pub fn write_json(bytes: &mut Vec<u8>, rows: &[impl Serialize]) -> io::Result<()> {
    for (index, row) in rows.iter().enumerate() {
        bytes.write_all(Punctuation::JSON.before_item(index == 0).as_bytes())?;
        serde_json::to_writer(&mut *bytes, row)?;
    }
    bytes.write_all(Punctuation::JSON.end(rows.is_empty()).as_bytes())
}

pub fn write_json_lines(bytes: &mut Vec<u8>, rows: &[impl Serialize]) -> io::Result<()> {
    for row in rows {
        serde_json::to_writer(&mut *bytes, row)?;
        writeln!(bytes)?;
    }
    Ok(())
}

pub fn write_csv(bytes: &mut Vec<u8>, heading: &[&str], rows: &[impl Serialize]) -> io::Result<()> {
    // The heading is written apart, so that a table with no rows has one too.
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(bytes);
    table.write_record(heading)?;
    for row in rows {
        table.serialize(row)?;
    }
    table.flush()
}

/// Begins the text form, with a comment if the counts are not final.
pub fn begin_text(bytes: &mut Vec<u8>, histograms: &Histograms) -> io::Result<()> {
    if histograms.is_final {
        return Ok(());
    }
    let Histograms { covered_boards, total_boards, .. } = histograms;
    writeln!(bytes, "# not final: {covered_boards} of {total_boards} boards are covered")
}

/// Begins a Wolfram association, with the key that says whether the counts are final.
pub fn begin_wolfram(bytes: &mut Vec<u8>, histograms: &Histograms) -> io::Result<()> {
    let is_final = if histograms.is_final { "True" } else { "False" };
    write!(bytes, "<|\n  \"complete\" -> {is_final}")
}
