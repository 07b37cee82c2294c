//! How a command's error becomes a message and an exit code.

use std::fmt::Display;
use std::process::ExitCode;

use coinperm_coordinator::internal::{ArchiveFault, Error as StateError};
use coinperm_core::DefinitionError;
use coinperm_proto::Malformed;

use crate::output::advice::explained;
use crate::output::interrupted::Interrupted;
use crate::output::logging;

const FAILURE: u8 = 1;
const BAD_INPUT: u8 = 2;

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
    if let Some(interrupted) = error.downcast_ref::<Interrupted>() {
        logging::final_error("", &interrupted.to_string(), interrupted.exit_code());
        return ExitCode::from(interrupted.exit_code());
    }
    let code = if is_bad_input(error) { BAD_INPUT } else { FAILURE };
    logging::final_error("error: ", &explained(error), code);
    ExitCode::from(code)
}

fn is_bad_input(error: &anyhow::Error) -> bool {
    if let Some(cause) = error.downcast_ref::<StateError>() {
        if let StateError::DamagedRun { .. } = cause {
            return false;
        }
        if let StateError::Archive { fault, .. } = cause {
            return matches!(**fault, ArchiveFault::NotAnArchive | ArchiveFault::ReadOnly);
        }
        return cause.is_refusal() || matches!(cause, StateError::NoState(_));
    }
    error.is::<BadInput>() || error.is::<Malformed>() || error.is::<DefinitionError>()
}
