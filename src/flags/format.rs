//! The value of a flag that names an export format.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use coinperm_formats::write::Format;

/// Takes the name of any format, and lists them all in the help.
pub fn parser() -> impl TypedValueParser<Value = Format> {
    let choices = Format::ALL.map(|format| PossibleValue::new(format.name()).help(format.help()));
    PossibleValuesParser::new(choices).try_map(|name| Format::from_name(&name).ok_or("no format has this name"))
}
