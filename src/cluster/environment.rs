//! The variables that name a coordinator. A join file uses the same names, so that a shell or systemd can read it too.

use std::env;

pub const COORDINATOR: &str = "COINPERM_COORDINATOR";
pub const TOKEN: &str = "COINPERM_TOKEN";
pub const PIN: &str = "COINPERM_PIN";

/// The value of a variable, unless it is unset or empty.
pub fn variable(name: &str) -> Option<String> {
    let value = env::var_os(name)?;
    if value.is_empty() {
        return None;
    }
    Some(value.to_string_lossy().into_owned())
}
