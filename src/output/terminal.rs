//! Results go to standard output. Logs and the progress bar share standard error without garbling each other.

use std::io::{self, Write};
use std::sync::LazyLock;

use anyhow::{Context, Result};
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

/// Writes a command's result to standard output.
///
/// If the reader has gone, the command goes on as if it had not. So what it says next, such as that a check has failed,
/// still decides its exit code.
pub fn print(text: &str) -> Result<()> {
    allow_closed_output(write(text))
}

/// Writes one line of JSON, or else the text, as [`print()`] does.
pub fn print_either(json: bool, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
    allow_closed_output(print_update(json, value, text))
}

/// Writes one of a series of results. It fails if the reader has gone, so that the series ends.
pub fn print_update(json: bool, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
    if json {
        let line = serde_json::to_string(value)? + "\n";
        write(&line)
    } else {
        write(&text())
    }
}

/// Takes the outcome of writing to standard output. A reader that has seen enough, such as `head`, is no failure.
pub fn allow_closed_output(writing: Result<()>) -> Result<()> {
    if let Err(error) = &writing
        && let Some(cause) = error.downcast_ref::<io::Error>()
        && cause.kind() == io::ErrorKind::BrokenPipe
    {
        return Ok(());
    }
    writing
}

/// Unlike `print!`, it makes a failure an error and not a panic.
fn write(text: &str) -> Result<()> {
    let mut output = io::stdout().lock();
    let writing = output.write_all(text.as_bytes()).and_then(|()| output.flush());
    writing.context("cannot write to standard output")
}
