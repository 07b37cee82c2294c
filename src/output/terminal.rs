//! Results go to standard output. Logs and the progress bar share standard error without garbling each other.

use std::io::{self, Write};
use std::sync::LazyLock;

use anyhow::Result;
use indicatif::MultiProgress;
use serde::Serialize;

/// Everything that is redrawn in place on standard error.
pub static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Standard error. The bars are cleared for each write, and drawn again below it.
pub struct StandardError;

impl Write for StandardError {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A closed standard error must not stop a search.
        let _ = BARS.suspend(|| io::stderr().write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes to standard output. Unlike `print!`, it makes a closed pipe an error and not a panic.
pub fn print(text: &str) -> Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes())?;
    output.flush()?;
    Ok(())
}

/// Writes one line of JSON, or else the text.
pub fn print_either(json: bool, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
    if json {
        let line = serde_json::to_string(value)? + "\n";
        print(&line)
    } else {
        print(&text())
    }
}
