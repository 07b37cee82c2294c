//! Why reading ends early.

use std::io;

/// The input is at fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    #[error(transparent)]
    Unreadable(io::Error),
    #[error("line {line}, column {column}: {cause}")]
    Malformed { line: u64, column: u64, cause: String },
}

/// What ends every stage of the reader early.
pub enum Stop {
    /// Boxed, since each character and token is returned beside room for this.
    Input(Box<ReadError>),
    /// The caller's visitor failed, and its error waits where the reading began.
    Visitor,
}

impl From<io::Error> for Stop {
    fn from(cause: io::Error) -> Self {
        Self::Input(Box::new(ReadError::Unreadable(cause)))
    }
}

pub type Result<Value> = std::result::Result<Value, Stop>;
