//! Writes a run's histograms. Every format says whether the counts are final.

use std::io::{self, Write};

use serde::Serialize;

use crate::histograms::{Histograms, series};
use crate::write::format::ListFormat;

/// One count, as a line of JSON or of CSV.
#[derive(Serialize)]
struct CountView {
    histogram: &'static str,
    key: u32,
    /// Text, since many readers of JSON would round a number this large.
    count: String,
    complete: bool,
}

const CSV_HEADING: [&str; 4] = ["histogram", "key", "count", "complete"];

/// Writes all three histograms, and flushes `output`.
pub fn write_histograms(mut output: impl Write, histograms: &Histograms, format: ListFormat) -> io::Result<()> {
    let mut bytes = Vec::new();
    match format {
        ListFormat::Text => write_text(&mut bytes, histograms)?,
        ListFormat::Jsonl => write_json_lines(&mut bytes, histograms)?,
        ListFormat::Csv => write_csv(&mut bytes, histograms)?,
        ListFormat::Wolfram => write_wolfram(&mut bytes, histograms)?,
    }
    output.write_all(&bytes)?;
    output.flush()
}

fn count_views(histograms: &Histograms) -> Vec<CountView> {
    let mut views = Vec::new();
    for series in series(histograms) {
        for (&key, count) in series.counts {
            views.push(CountView {
                histogram: series.name,
                key,
                count: count.to_string(),
                complete: histograms.is_final,
            });
        }
    }
    views
}

fn write_text(bytes: &mut Vec<u8>, histograms: &Histograms) -> io::Result<()> {
    if !histograms.is_final {
        writeln!(
            bytes,
            "# not final: {} of {} boards are covered",
            histograms.covered_boards, histograms.total_boards
        )?;
    }
    for view in count_views(histograms) {
        writeln!(bytes, "{} {} {}", view.histogram, view.key, view.count)?;
    }
    Ok(())
}

fn write_json_lines(bytes: &mut Vec<u8>, histograms: &Histograms) -> io::Result<()> {
    for view in count_views(histograms) {
        serde_json::to_writer(&mut *bytes, &view)?;
        writeln!(bytes)?;
    }
    Ok(())
}

fn write_csv(bytes: &mut Vec<u8>, histograms: &Histograms) -> io::Result<()> {
    // The heading is written apart, so that a table with no rows has one too.
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(bytes);
    table.write_record(CSV_HEADING)?;
    for view in count_views(histograms) {
        table.serialize(view)?;
    }
    table.flush()
}

/// Writes an association from each histogram's name to its `{key, count}` pairs.
fn write_wolfram(bytes: &mut Vec<u8>, histograms: &Histograms) -> io::Result<()> {
    let is_final = if histograms.is_final { "True" } else { "False" };
    write!(bytes, "<|\n  \"complete\" -> {is_final}")?;
    for series in series(histograms) {
        let pairs: Vec<String> = series.counts.iter().map(|(key, count)| format!("{{{key}, {count}}}")).collect();
        write!(bytes, ",\n  \"{}\" -> {{{}}}", series.name, pairs.join(", "))?;
    }
    writeln!(bytes, "\n|>")
}

#[cfg(test)]
mod tests {
    use coinperm_core::Histogram;

    use super::*;

    fn unfinished_run_as(format: ListFormat) -> String {
        let histograms = Histograms {
            subject: "3×3 on 012".to_owned(),
            covered_boards: 9_u32.into(),
            total_boards: 19_683_u32.into(),
            is_final: false,
            cycle_count: Histogram::from([(1, 4), (3, 5)]),
            longest_cycle: Histogram::from([(81, 4)]),
            cycle_length: Histogram::new(),
        };
        let mut bytes = Vec::new();
        write_histograms(&mut bytes, &histograms, format).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn every_format_says_that_counts_are_not_final() {
        assert_eq!(
            unfinished_run_as(ListFormat::Text),
            "# not final: 9 of 19683 boards are covered\ncycle_count 1 4\ncycle_count 3 5\nlongest_cycle 81 4\n"
        );
        assert_eq!(
            unfinished_run_as(ListFormat::Jsonl).lines().next(),
            Some(r#"{"histogram":"cycle_count","key":1,"count":"4","complete":false}"#)
        );
        assert_eq!(
            unfinished_run_as(ListFormat::Csv),
            "histogram,key,count,complete\ncycle_count,1,4,false\ncycle_count,3,5,false\nlongest_cycle,81,4,false\n"
        );
        assert_eq!(
            unfinished_run_as(ListFormat::Wolfram),
            "<|\n  \"complete\" -> False,\n  \"cycle_count\" -> {{1, 4}, {3, 5}},\n  \
             \"longest_cycle\" -> {{81, 4}},\n  \"cycle_length\" -> {}\n|>\n"
        );
    }
}
