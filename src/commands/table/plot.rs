//! The plot of a table's growth.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use coinperm_formats::picture::{ImageFormat, Options, growth};
use coinperm_formats::table::{SymbolSet, Table};

use crate::flags::figure::{FigureFlags, panel_parser};
use crate::output::failure::bad_input;
use crate::output::file::{OutputFile, extension};

#[derive(clap::Args)]
pub struct PlotFlags {
    /// Also plot the growth of the counts, for at most 7 sets of symbols, in this .svg, .png or .pdf file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Plot only the count, only its n²-th root, or only the count on 012 divided by a conjectured law
    #[arg(long, requires = "plot", value_parser = panel_parser(growth::PANEL_NAMES))]
    panel: Option<String>,
    #[command(flatten)]
    figure: FigureFlags,
}

pub struct Plot {
    file: OutputFile,
    format: ImageFormat,
    panel: Option<String>,
    options: Options,
}

impl PlotFlags {
    /// For a table of these sets of symbols. `None` if no plot is asked for.
    pub fn open(self, sets: &[SymbolSet]) -> Result<Option<Plot>> {
        let Some(path) = self.plot else {
            self.figure.refuse("give --plot FILE")?;
            return Ok(None);
        };
        let Some(format) = ImageFormat::from_extension(&extension(&path)) else {
            return Err(bad_input("the file for --plot must end in .svg or .png or .pdf"));
        };
        if sets.len() > growth::MOST_SETS {
            let most = growth::MOST_SETS;
            return Err(bad_input(format!(
                "--plot has room for {most} sets of symbols, and the table has {}",
                sets.len()
            )));
        }
        let has_law = sets.iter().any(|set| set.symbols.to_string() == growth::SET_WITH_A_LAW);
        if self.panel.as_deref() == Some(growth::LAW_PANEL) && !has_law {
            return Err(bad_input(format!("--panel law needs {} among the --symbols", growth::SET_WITH_A_LAW)));
        }
        Ok(Some(Plot { file: OutputFile::create(&path)?, format, panel: self.panel, options: self.figure.options() }))
    }
}

impl Plot {
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn save(mut self, table: &Table) -> Result<()> {
        let picture = growth::page(table, self.panel.as_deref(), self.options)
            .context("there is nothing to plot, since no size above 1 has a count above 0")?;
        self.file.write_all(&picture.encode(self.format)?)?;
        self.file.finish()
    }
}
