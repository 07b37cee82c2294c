//! The flags that fit a picture to a paper.

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use coinperm_formats::picture::{Options, Width};

use crate::output::failure::bad_input;

#[derive(clap::Args)]
pub struct FigureFlags {
    /// How wide the picture is: a length from 2cm to 40cm, such as 8.5cm, 85mm, 3.4in or 240pt; or pixels, from 100px
    /// to 5000px
    #[arg(long, allow_hyphen_values = true)]
    width: Option<Width>,
    /// Leave out the picture's caption, for a paper that has its own
    #[arg(long)]
    no_caption: bool,
}

impl FigureFlags {
    pub fn options(&self) -> Options {
        Options { width: self.width, has_caption: !self.no_caption }
    }

    /// For a command that draws no picture this time. `advice` says how to ask for one.
    pub fn refuse(&self, advice: &str) -> Result<()> {
        if self.width.is_some() {
            return Err(bad_input(format!("--width is for a picture; {advice}")));
        }
        if self.no_caption {
            return Err(bad_input(format!("--no-caption is for a picture; {advice}")));
        }
        Ok(())
    }
}

/// Takes one of these names of a plot's panels, and lists them in the help.
pub fn panel_parser(names: [&'static str; 3]) -> impl TypedValueParser<Value = String> {
    PossibleValuesParser::new(names)
}
