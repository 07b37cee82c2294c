//! Which code computed some results, and when. After a bug is found, this tells what has to be done again.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use coinperm_proto::internal::{KernelName, Release};

/// The end of the year 9999, which is the last that the usual notation can write.
const LAST_SECOND: u64 = 253_402_300_799;

/// A time on the calendar, to the second. It is only ever reported: nothing is decided by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    unix_seconds: u64,
}

impl Date {
    pub fn from_unix_seconds(seconds: u64) -> Self {
        Self { unix_seconds: seconds.min(LAST_SECOND) }
    }

    pub fn unix_seconds(self) -> u64 {
        self.unix_seconds
    }
}

impl From<SystemTime> for Date {
    fn from(time: SystemTime) -> Self {
        let since_1970 = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Self::from_unix_seconds(since_1970.as_secs())
    }
}

/// Like `2026-12-25T09:30:00Z`.
impl fmt::Display for Date {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(self.unix_seconds);
        humantime::format_rfc3339_seconds(time).fmt(formatter)
    }
}

impl FromStr for Date {
    type Err = humantime::TimestampError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        humantime::parse_rfc3339(text).map(Self::from)
    }
}

/// The earliest and the latest of some dates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub first: Date,
    pub last: Date,
}

impl Period {
    pub fn at(date: Date) -> Self {
        Self { first: date, last: date }
    }
}

/// The code that really ran.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code {
    /// The first release did not record this.
    pub release: Option<Release>,
    /// Where every kernel runs the portable one's code, this is the portable one.
    pub kernel: KernelName,
}

/// Each code that computed some results, with the period of those that have a date.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance(BTreeMap<Code, Option<Period>>);

impl Provenance {
    pub fn add(&mut self, code: &Code, period: Option<Period>) {
        let known = self.0.entry(code.clone()).or_default();
        let Some(period) = period else {
            return;
        };
        let known = known.get_or_insert(period);
        known.first = known.first.min(period.first);
        known.last = known.last.max(period.last);
    }

    pub fn add_all(&mut self, other: &Self) {
        for (code, period) in other.entries() {
            self.add(code, period);
        }
    }

    /// By release, and then by kernel.
    pub fn entries(&self) -> impl Iterator<Item = (&Code, Option<Period>)> {
        self.0.iter().map(|(code, &period)| (code, period))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_code_has_the_period_of_its_dated_results() {
        let code = |kernel: &str| Code { release: None, kernel: kernel.parse().unwrap() };
        let at = |seconds| Some(Period::at(Date::from_unix_seconds(seconds)));
        let mut provenance = Provenance::default();
        for (kernel, period) in [("neon", None), ("avx2", None), ("avx2", at(50)), ("avx2", at(9)), ("avx2", None)] {
            provenance.add(&code(kernel), period);
        }
        let period = Period { first: Date::from_unix_seconds(9), last: Date::from_unix_seconds(50) };
        let entries: Vec<_> = provenance.entries().collect();
        assert_eq!(entries, [(&code("avx2"), Some(period)), (&code("neon"), None)]);
    }

    #[test]
    fn any_date_can_be_written() {
        assert_eq!(Date::from_unix_seconds(86_400).to_string(), "1970-01-02T00:00:00Z");
        assert_eq!(Date::from_unix_seconds(u64::MAX).to_string(), "9999-12-31T23:59:59Z");
    }
}
