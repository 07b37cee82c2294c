//! Errors as they were released.

use crate::error::Error;

/// Released programs know a conflict by its text alone.
pub fn as_released(error: Error) -> Error {
    match error {
        Error::Refused(conflict) => Error::Conflict(conflict.to_string()),
        Error::DamagedRun { fault, .. } => Error::Damaged(fault),
        other => other,
    }
}
