//! Results go to standard output. Logs and the progress bar share standard error without garbling each other.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use anyhow::Result;
use indicatif::MultiProgress;
use serde::Serialize;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Everything that is redrawn in place on standard error.
pub static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

struct AroundBars;

impl Write for AroundBars {
    /// A closed standard error must not stop a search.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _ = BARS.suspend(|| io::stderr().write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Logs at the level that `COINPERM_LOG` names. Other crates are kept to errors, since they could log a header.
pub fn start_logging() {
    let level = env::var("COINPERM_LOG").ok().filter(|level| !level.is_empty()).and_then(|level| level.parse().ok());
    let targets =
        Targets::new().with_default(LevelFilter::ERROR).with_target("coinperm", level.unwrap_or(LevelFilter::INFO));
    let has_colour = io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let layer = tracing_subscriber::fmt::layer().with_target(false).with_ansi(has_colour).with_writer(|| AroundBars);
    tracing_subscriber::registry().with(layer.with_timer(WholeSeconds).with_filter(targets)).init();
}

struct WholeSeconds;

impl tracing_subscriber::fmt::time::FormatTime for WholeSeconds {
    #[expect(clippy::disallowed_methods, reason = "a log line is read against the wall clock")]
    fn format_time(&self, writer: &mut tracing_subscriber::fmt::format::Writer) -> std::fmt::Result {
        write!(writer, "{}", humantime::format_rfc3339_seconds(std::time::SystemTime::now().max(std::time::UNIX_EPOCH)))
    }
}

/// Writes to standard output. Unlike `print!`, it makes a closed pipe an error and not a panic.
pub fn print(text: &str) -> Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes())?;
    Ok(output.flush()?)
}

/// Writes one line of JSON, or else the text.
pub fn print_either(json: bool, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
    print(&if json { serde_json::to_string(value)? + "\n" } else { text() })
}
