//! Where a table and its plot go, and in what form.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use coinperm_formats::table::{SymbolSet, Table};
use coinperm_formats::write::{TableFormat, write_table};
use tracing::warn;

use super::plot::{Plot, PlotFlags};
use crate::output::failure::bad_input;
use crate::output::file::{OutputFile, extension};
use crate::output::terminal::{self, allow_closed_output};

#[derive(clap::Args)]
pub struct DestinationFlags {
    /// The form of the table [default: from the extension of --output, or text]
    #[arg(long, value_parser = format_parser())]
    format: Option<TableFormat>,
    /// Write the table to this file, and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: PlotFlags,
}

fn format_parser() -> impl TypedValueParser<Value = TableFormat> {
    let choices = TableFormat::ALL.map(|format| PossibleValue::new(format.name()).help(format.help()));
    PossibleValuesParser::new(choices).try_map(|name| TableFormat::from_name(&name).ok_or("no format has this name"))
}

/// Its files are opened before the work begins, so that a bad path costs none.
pub struct Destination {
    format: TableFormat,
    output: Option<OutputFile>,
    plot: Option<Plot>,
}

impl DestinationFlags {
    /// For a table of these sets of symbols.
    pub fn open(self, sets: &[SymbolSet], json: bool) -> Result<Destination> {
        let format = self.choose_format(json);
        if json && format != TableFormat::Json && self.output.is_none() {
            return Err(bad_input("--json means --format json; give only one of them"));
        }
        if format == TableFormat::Bfile && sets.len() > 1 {
            return Err(bad_input("a b-file holds one sequence; give one set of symbols, such as --symbols 012"));
        }
        let plot = self.plot.open(sets)?;
        let output = self.output.as_deref().map(OutputFile::create).transpose()?;
        if let (Some(plot), Some(output)) = (&plot, &output)
            && plot.path() == output.path()
        {
            return Err(bad_input("--plot and --output name the same file"));
        }
        Ok(Destination { format, output, plot })
    }

    fn choose_format(&self, json: bool) -> TableFormat {
        let extension = self.output.as_deref().map(extension).unwrap_or_default();
        let usual = if json { TableFormat::Json } else { TableFormat::Text };
        let chosen = self.format.or(TableFormat::from_extension(&extension));
        if chosen.is_none() && !["", "txt"].contains(&extension.as_str()) {
            let name = if json { "json" } else { "text" };
            warn!("no format has the extension .{extension}, so the file is in the format {name}; --format picks one");
        }
        chosen.unwrap_or(usual)
    }
}

impl Destination {
    pub fn shows_estimates(&self) -> bool {
        self.format != TableFormat::Bfile || self.plot.is_some()
    }

    pub fn write(self, table: &Table) -> Result<()> {
        let text = write_table(table, self.format)?;
        match self.output {
            // The path may be a pipe, such as /dev/stdout.
            Some(file) => allow_closed_output(fill(file, text.as_bytes()))?,
            None => terminal::print(&text)?,
        }
        if self.format == TableFormat::Bfile {
            warn_of_missing_terms(table);
        }
        if let Some(plot) = self.plot {
            plot.save(table)?;
        }
        Ok(())
    }
}

fn fill(mut file: OutputFile, bytes: &[u8]) -> Result<()> {
    file.write_all(bytes)?;
    file.finish()
}

fn warn_of_missing_terms(table: &Table) {
    let mut exact_sizes = Vec::new();
    for cell in table.cells() {
        match cell.count.exact() {
            Some(_) => exact_sizes.push(cell.size),
            None => warn!("size {} is left out of the b-file, since its count is not known exactly", cell.size),
        }
    }
    if let Some(pair) = exact_sizes.windows(2).find(|pair| pair[0] + 1 < pair[1]) {
        warn!("the OEIS takes only consecutive terms, and this b-file skips from size {} to {}", pair[0], pair[1]);
    }
}
