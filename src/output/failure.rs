//! How a command's error becomes a message and an exit code.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use coinperm_coordinator::Error as StateError;
use coinperm_proto::Malformed;

use crate::output::interrupted::Interrupted;
use crate::output::logging;

/// The user's arguments or input are at fault, so the exit code is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(String);

/// Blames the user's arguments or input.
pub fn bad_input(cause: impl Display) -> anyhow::Error {
    BadInput(cause.to_string()).into()
}

/// Prints `error` and gives its exit code.
pub fn report(error: &anyhow::Error) -> ExitCode {
    // A reader that has seen enough, such as `head`, is no failure.
    if error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let is_bad_request = |cause: &StateError| cause.is_refusal() || matches!(cause, StateError::NoState(_));
    let (label, code) = match error.downcast_ref::<Interrupted>() {
        Some(interrupted) => ("", interrupted.exit_code()),
        None if error.is::<BadInput>() || error.is::<Malformed>() => ("error: ", 2),
        None => ("error: ", if error.downcast_ref().is_some_and(is_bad_request) { 2 } else { 1 }),
    };
    logging::final_error(label, &format!("{error:#}"), code);
    ExitCode::from(code)
}
