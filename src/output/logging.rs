//! Logs on standard error, as text or as one JSON object a line.
//!
//! `COINPERM_LOG` names the level, and `COINPERM_LOG_FORMAT` is `text` or `json`. Both forms show an event's fields,
//! and those of the spans that it is in. In JSON there is no progress bar, unless `COINPERM_LOG_PROGRESS` is 1. Each
//! new state of the bar is then a line like `{"progress":"[==>   ] 40%"}`, for a program to show in its own way.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fmt, mem};

use indicatif::{ProgressDrawTarget, TermLike};
use serde_json::json;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::FormatTime;
use tracing_subscriber::prelude::*;

use crate::output::terminal::{BARS, StandardError};

const LEVEL_VARIABLE: &str = "COINPERM_LOG";
const FORMAT_VARIABLE: &str = "COINPERM_LOG_FORMAT";
const PROGRESS_VARIABLE: &str = "COINPERM_LOG_PROGRESS";
const MOST_PROGRESS_LINES_PER_SECOND: u8 = 10;
/// The target of a command's last words, which no level hides.
const LAST_WORDS: &str = "coinperm::last_words";

static IS_JSON: AtomicBool = AtomicBool::new(false);

/// `COINPERM_LOG_FORMAT` names no format.
#[derive(Debug, thiserror::Error)]
#[error("{FORMAT_VARIABLE} is {0:?}, but must be `text` or `json`")]
pub struct UnknownLogFormat(String);

/// Starts logging as the environment asks. Call it once.
pub fn start() -> Result<(), UnknownLogFormat> {
    let format = env::var_os(FORMAT_VARIABLE).unwrap_or_default();
    match format.to_string_lossy().as_ref() {
        "" | "text" => start_text(),
        "json" => start_json(),
        unknown => return Err(UnknownLogFormat(unknown.to_owned())),
    }
    Ok(())
}

/// Whether logs are JSON, in which case nothing else may be written to standard error.
pub fn is_json() -> bool {
    IS_JSON.load(Ordering::Relaxed)
}

/// Says why a command failed, whatever the level. In text, `label` goes in front of the message.
pub fn final_error(label: &str, message: &str, exit_code: u8) {
    if is_json() {
        tracing::error!(target: LAST_WORDS, exit_code, "{message}");
    } else {
        write_plain_line(&format!("{label}{message}"));
    }
}

/// Says something about a command's result that is no part of it, whatever the level.
pub fn final_remark(message: &str) {
    if is_json() {
        tracing::info!(target: LAST_WORDS, remark = true, "{message}");
    } else {
        write_plain_line(message);
    }
}

fn write_plain_line(line: &str) {
    // Standard error may be closed, and then there is nobody left to tell.
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

fn start_text() {
    let colour_is_unwanted = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let layer = tracing_subscriber::fmt::layer()
        .with_target(false)
        .with_ansi(io::stderr().is_terminal() && !colour_is_unwanted)
        .with_timer(Timestamp::Seconds)
        .with_writer(|| StandardError);
    tracing_subscriber::registry().with(layer.with_filter(filter())).init();
}

fn start_json() {
    IS_JSON.store(true, Ordering::Relaxed);
    BARS.set_draw_target(json_progress_target());
    let layer = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        // The list of spans ends with the current one.
        .with_current_span(false)
        .with_span_list(true)
        .with_target(false)
        .with_timer(Timestamp::Milliseconds)
        .with_writer(|| StandardError);
    tracing_subscriber::registry().with(layer.with_filter(filter())).init();
}

fn json_progress_target() -> ProgressDrawTarget {
    if env::var_os(PROGRESS_VARIABLE).is_some_and(|value| value == "1") {
        ProgressDrawTarget::term_like_with_hz(Box::<ProgressLines>::default(), MOST_PROGRESS_LINES_PER_SECOND)
    } else {
        ProgressDrawTarget::hidden()
    }
}

/// Other crates are kept to errors, since they could log a header with the token in it.
fn filter() -> Targets {
    Targets::new()
        .with_default(LevelFilter::ERROR)
        .with_target("coinperm", level())
        .with_target(LAST_WORDS, LevelFilter::INFO)
}

fn level() -> LevelFilter {
    match env::var(LEVEL_VARIABLE) {
        // An empty name would be parsed as `error`.
        Ok(name) if !name.is_empty() => name.parse().unwrap_or(LevelFilter::INFO),
        _ => LevelFilter::INFO,
    }
}

/// How finely a line's time is written.
enum Timestamp {
    /// Enough for a person.
    Seconds,
    /// Enough to interleave the logs of a coordinator and its workers.
    Milliseconds,
}

impl FormatTime for Timestamp {
    #[expect(clippy::disallowed_methods, reason = "a log line is read against the wall clock")]
    fn format_time(&self, writer: &mut Writer) -> fmt::Result {
        // `humantime` cannot write a time before 1970.
        let now = SystemTime::now().max(UNIX_EPOCH);
        match self {
            Self::Seconds => write!(writer, "{}", humantime::format_rfc3339_seconds(now)),
            Self::Milliseconds => write!(writer, "{}", humantime::format_rfc3339_millis(now)),
        }
    }
}

/// Takes the place of a terminal, and writes each drawing of the bars as one line of JSON.
#[derive(Debug, Default)]
struct ProgressLines {
    /// What has been drawn since the last flush.
    rows: Mutex<Vec<String>>,
}

impl TermLike for ProgressLines {
    /// No row is this long, so none is wrapped.
    fn width(&self) -> u16 {
        1000
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        // Each row is followed by spaces, to the end of the terminal's line.
        let row = text.trim();
        if !row.is_empty() {
            self.rows.lock().expect("nothing that holds the lock can panic").push(row.to_owned());
        }
        Ok(())
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.write_str(text)
    }

    fn flush(&self) -> io::Result<()> {
        let rows = mem::take(&mut *self.rows.lock().expect("nothing that holds the lock can panic"));
        if !rows.is_empty() {
            // A log event would wait for the lock on the bars, which the caller holds.
            write_plain_line(&json!({ "progress": rows.join("\n") }).to_string());
        }
        Ok(())
    }

    fn clear_line(&self) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_up(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_down(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_left(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_right(&self, _: usize) -> io::Result<()> {
        Ok(())
    }
}
