//! Writes a run's table of spectra. Every format says whether the counts are final.

use std::collections::BTreeMap;
use std::io::{self, Write};

use coinperm_core::Spectrum;
use serde::Serialize;

use crate::histograms::Histograms;
use crate::write::format::ListFormat;
use crate::write::rows::{begin_text, begin_wolfram, write_csv, write_json, write_json_lines};

/// The boards that have one spectrum, as a line of JSON or of CSV.
#[derive(Serialize)]
struct SpectrumView {
    spectrum: String,
    /// Text, since many readers of JSON would round a number this large.
    count: String,
    complete: bool,
}

const CSV_HEADING: [&str; 3] = ["spectrum", "count", "complete"];

/// Writes the boards by spectrum of the run that has these `histograms`, and flushes `output`.
pub fn write_spectra(
    mut output: impl Write,
    spectra: &BTreeMap<Spectrum, u128>,
    histograms: &Histograms,
    format: ListFormat,
) -> io::Result<()> {
    let mut views = Vec::new();
    for (spectrum, count) in spectra {
        let complete = histograms.is_final;
        views.push(SpectrumView { spectrum: spectrum.to_string(), count: count.to_string(), complete });
    }
    let mut bytes = Vec::new();
    match format {
        ListFormat::Text => write_text(&mut bytes, &views, histograms)?,
        ListFormat::Json => write_json(&mut bytes, &views)?,
        ListFormat::Jsonl => write_json_lines(&mut bytes, &views)?,
        ListFormat::Csv => write_csv(&mut bytes, &CSV_HEADING, &views)?,
        ListFormat::Wolfram => write_wolfram(&mut bytes, spectra, histograms)?,
    }
    output.write_all(&bytes)?;
    output.flush()
}

fn write_text(bytes: &mut Vec<u8>, views: &[SpectrumView], histograms: &Histograms) -> io::Result<()> {
    begin_text(bytes, histograms)?;
    for view in views {
        writeln!(bytes, "{}: {}", view.spectrum, view.count)?;
    }
    Ok(())
}

/// Writes `{spectrum, count}` pairs. A spectrum is as `Tally` would give it: `2^14 53` is `{{2, 14}, {53, 1}}`.
fn write_wolfram(bytes: &mut Vec<u8>, spectra: &BTreeMap<Spectrum, u128>, histograms: &Histograms) -> io::Result<()> {
    let mut pairs = Vec::new();
    for (spectrum, count) in spectra {
        let terms: Vec<String> =
            spectrum.counts().iter().map(|(length, cycles)| format!("{{{length}, {cycles}}}")).collect();
        pairs.push(format!("\n    {{{{{}}}, {count}}}", terms.join(", ")));
    }
    begin_wolfram(bytes, histograms)?;
    writeln!(bytes, ",\n  \"spectra\" -> {{{}\n  }}\n|>", pairs.join(","))
}

#[cfg(test)]
mod tests {
    use coinperm_core::Histogram;

    use super::*;

    fn unfinished_table_as(format: ListFormat) -> String {
        let histograms = Histograms {
            subject: "3×3 on 012".to_owned(),
            covered_boards: 9_u32.into(),
            total_boards: 19_683_u32.into(),
            is_final: false,
            caveat: None,
            cycle_count: Histogram::new(),
            longest_cycle: Histogram::new(),
            cycle_length: Histogram::new(),
        };
        let spectra = BTreeMap::from([(Spectrum::from_iter([2, 2, 77]), 5)]);
        let mut bytes = Vec::new();
        write_spectra(&mut bytes, &spectra, &histograms, format).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn every_format_says_that_counts_are_not_final() {
        let object = r#"{"spectrum":"2^2 77","count":"5","complete":false}"#;
        assert_eq!(unfinished_table_as(ListFormat::Text), "# not final: 9 of 19683 boards are covered\n2^2 77: 5\n");
        assert_eq!(unfinished_table_as(ListFormat::Json), format!("[\n{object}\n]\n"));
        assert_eq!(unfinished_table_as(ListFormat::Jsonl), format!("{object}\n"));
        assert_eq!(unfinished_table_as(ListFormat::Csv), "spectrum,count,complete\n2^2 77,5,false\n");
        assert_eq!(
            unfinished_table_as(ListFormat::Wolfram),
            "<|\n  \"complete\" -> False,\n  \"spectra\" -> {\n    {{{2, 2}, {77, 1}}, 5}\n  }\n|>\n"
        );
    }
}
