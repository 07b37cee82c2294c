//! Writes a run's histograms. Every form says whether the counts are final.

use coinperm_proto::v1::RunReport;
use serde_json::json;

use crate::board_writer::Format;
use crate::report_text::{Series, is_complete, series};

/// The histograms of `report`. No field needs quoting in any form: each is a number or a word of ours.
pub fn written(report: &RunReport, format: Format) -> String {
    let all = report.histograms.iter().flat_map(series).collect::<Vec<_>>();
    let rows = all.iter().flat_map(|series| series.counts.iter().map(|(key, count)| (series.name, key, count)));
    let is_complete = is_complete(report);
    match format {
        Format::Text => {
            let caveat = format!("# not final: {} of {} boards are covered\n", report.covered, report.space);
            let lines = rows.map(|(name, key, count)| format!("{name} {key} {count}\n"));
            (!is_complete).then_some(caveat).into_iter().chain(lines).collect()
        }
        Format::Jsonl => rows
            .map(|(name, key, count)| {
                format!("{}\n", json!({"histogram": name, "key": key, "count": count, "complete": is_complete}))
            })
            .collect(),
        Format::Csv => rows.fold("histogram,key,count,complete\n".to_owned(), |text, (name, key, count)| {
            text + &format!("{name},{key},{count},{is_complete}\n")
        }),
        Format::Wolfram => {
            let rule = |series: &Series| {
                let pairs: Vec<_> = series.counts.iter().map(|(key, count)| format!("{{{key}, {count}}}")).collect();
                format!(",\n  \"{}\" -> {{{}}}", series.name, pairs.join(", "))
            };
            let rules: String = all.iter().map(rule).collect();
            format!("<|\n  \"complete\" -> {}{rules}\n|>\n", if is_complete { "True" } else { "False" })
        }
    }
}
