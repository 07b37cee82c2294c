//! Reads the small files that hold a token.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::output::failure::bad_input;

const MAX_BYTES: u64 = 8192;

/// The text of a file. The path `-` is standard input.
pub fn read(path: &Path) -> Result<String> {
    let text = if path == Path::new("-") { decode(io::stdin()) } else { File::open(path).and_then(decode) };
    text.map_err(|cause| bad_input(format!("cannot read {}: {cause}", path.display())))
}

/// Decodes UTF-16 too, as PowerShell writes it.
fn decode(source: impl Read) -> io::Result<String> {
    let decoder = DecodeReaderBytesBuilder::new().strip_bom(true).build(source.take(MAX_BYTES));
    io::read_to_string(decoder)
}
