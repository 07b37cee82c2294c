//! The value of a flag that is a length of time.

use std::time::Duration;

/// Takes a time with units, or a bare number of seconds.
pub fn parse(text: &str) -> Result<Duration, &'static str> {
    if let Ok(seconds) = text.parse()
        && let Ok(duration) = Duration::try_from_secs_f64(seconds)
    {
        return Ok(duration);
    }
    humantime::parse_duration(text).map_err(|_| "write it like 90s, 20m or 2h")
}
