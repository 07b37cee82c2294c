//! The flags that choose an export format.

use std::path::Path;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use coinperm_formats::write::{Format, ListFormat};
use tracing::warn;

use crate::output::failure::bad_input;
use crate::output::file::extension;

/// Takes the name of any format, and lists them all in the help.
pub fn parser() -> impl TypedValueParser<Value = Format> {
    parser_of(Format::ALL.into_iter())
}

/// The same for the formats that can hold boards.
pub fn list_parser() -> impl TypedValueParser<Value = Format> {
    parser_of(Format::ALL.into_iter().filter(|format| matches!(format, Format::List(_))))
}

fn parser_of(formats: impl Iterator<Item = Format>) -> impl TypedValueParser<Value = Format> {
    let choices = formats.map(|format| PossibleValue::new(format.name()).help(format.help()));
    PossibleValuesParser::new(choices).try_map(|name| Format::from_name(&name).ok_or("no format has this name"))
}

/// The format that `--format`, `--output` and `--json` ask for together. Only some content `has_a_plot`.
pub fn choose(named: Option<Format>, output: Option<&Path>, json: bool, has_a_plot: bool) -> Result<Format> {
    let format = named.unwrap_or_else(|| implied_by(output, json, has_a_plot));
    let is_json = matches!(format, Format::List(ListFormat::Json | ListFormat::Jsonl));
    if json && !is_json && output.is_none() {
        return Err(bad_input("--json means --format jsonl; give only one of them"));
    }
    Ok(format)
}

/// The same, for a command that writes a list of boards.
pub fn choose_list(named: Option<Format>, output: Option<&Path>, json: bool) -> Result<ListFormat> {
    match choose(named, output, json, false)? {
        Format::List(format) => Ok(format),
        Format::Plot(_) => Err(bad_input("a list of boards is no picture; `draw` makes a picture of a board")),
    }
}

fn implied_by(output: Option<&Path>, json: bool, has_a_plot: bool) -> Format {
    let extension = output.map(extension).unwrap_or_default();
    let usual = Format::List(if json { ListFormat::Jsonl } else { ListFormat::Text });
    // A .txt file can hold JSON lines too, so that extension does not overrule --json.
    if extension.is_empty() || extension == "txt" {
        return usual;
    }
    let Some(format) = Format::from_extension(&extension) else {
        let name = usual.name();
        let advice =
            if has_a_plot { "--format picks one, and a .pdf is a plot for LaTeX" } else { "--format picks one" };
        warn!("no format has the extension .{extension}, so the file is in the format {name}; {advice}");
        return usual;
    };
    format
}
