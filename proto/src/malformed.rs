//! The error for a message that cannot be understood.

use std::fmt::Display;

/// A field of a message cannot be understood.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad {field}: {cause}")]
pub struct Malformed {
    field: &'static str,
    cause: String,
}

impl Malformed {
    /// Blames `field`.
    pub fn new(field: &'static str, cause: impl Display) -> Self {
        Self { field, cause: cause.to_string() }
    }

    /// The value of a field that must be present.
    pub fn required<Value>(field: &'static str, value: Option<Value>) -> Result<Value, Self> {
        value.ok_or_else(|| Self::new(field, "it is missing"))
    }
}
