//! Fields that travel as text.

use std::fmt::Display;
use std::str::FromStr;

use coinperm_core::BigUint;

use crate::malformed::Malformed;

/// Longer than any template or shard number, and short enough to parse at once.
const MAX_FIELD_BYTES: usize = 200;

/// Reads a text field. An error calls it `field`.
pub fn parse_field<Value: FromStr<Err: Display>>(field: &'static str, text: &str) -> Result<Value, Malformed> {
    if text.len() > MAX_FIELD_BYTES {
        return Err(Malformed::new(field, format!("it is longer than {MAX_FIELD_BYTES} bytes")));
    }
    text.parse().map_err(|cause| Malformed::new(field, cause))
}

/// Reads a shard's number.
pub fn shard_number(text: &str) -> Result<BigUint, Malformed> {
    parse_field("shard number", text)
}
