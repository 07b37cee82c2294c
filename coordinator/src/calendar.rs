//! The one use of the wall clock.

use std::time::SystemTime;

use crate::state::provenance::Date;

#[expect(clippy::disallowed_methods, reason = "a date is only reported, so a jump of the clock changes no count")]
pub fn current_date() -> Date {
    SystemTime::now().into()
}
