//! Writes a run's histograms. Every format says whether the counts are final.

use std::io::{self, Write};

use serde::Serialize;

use crate::histograms::{Histograms, series};
use crate::write::format::ListFormat;
use crate::write::rows::{begin_text, begin_wolfram, write_csv, write_json, write_json_lines};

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
        ListFormat::Json => write_json(&mut bytes, &count_views(histograms))?,
        ListFormat::Jsonl => write_json_lines(&mut bytes, &count_views(histograms))?,
        ListFormat::Csv => write_csv(&mut bytes, &CSV_HEADING, &count_views(histograms))?,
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
    begin_text(bytes, histograms)?;
    for view in count_views(histograms) {
        writeln!(bytes, "{} {} {}", view.histogram, view.key, view.count)?;
    }
    Ok(())
}

/// Writes an association from each histogram's name to its `{key, count}` pairs.
fn write_wolfram(bytes: &mut Vec<u8>, histograms: &Histograms) -> io::Result<()> {
    begin_wolfram(bytes, histograms)?;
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
            caveat: None,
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
