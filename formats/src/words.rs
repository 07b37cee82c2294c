//! Numbers and times, as a person would say them.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

const YEAR_SECONDS: f64 = 365.25 * 86_400.0;
const UNIVERSE_YEARS: f64 = 1.38e10;

/// A decimal count with its digits in groups: `1,402,211,500`.
pub fn grouped(count: impl ToString) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 board`, `2 boards`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == "1" { "" } else { ending })
}

/// The float nearest to a count.
pub fn approximate(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::INFINITY)
}

/// About three significant digits: `0.25`, `1,230`, `1.09e22`.
pub fn rounded(value: f64) -> String {
    match value {
        0.0 => "0".to_owned(),
        0.01..9.995 => format!("{value:.2}"),
        9.995..99.95 => format!("{value:.1}"),
        99.95..1e6 => grouped(format!("{value:.0}")),
        _ => format!("{value:.2e}"),
    }
}

/// A share of a whole. One that is short of the whole never rounds up to 100%.
pub fn percent(part: &BigUint, whole: &BigUint) -> String {
    if part == whole {
        return "100%".to_owned();
    }
    format!("{}%", rounded((100.0 * approximate(part) / approximate(whole)).min(99.9)))
}

fn in_units(seconds: f64, prefix: &str) -> String {
    let (unit, length) = match seconds {
        ..120.0 => ("seconds", 1.0),
        ..7200.0 => ("minutes", 60.0),
        ..172_800.0 => ("hours", 3600.0),
        _ if seconds < 2.0 * YEAR_SECONDS => ("days", 86_400.0),
        _ => ("years", YEAR_SECONDS),
    };
    let amount = seconds / length;
    match amount {
        ..0.095 => format!("under 0.1 {prefix}{unit}"),
        ..9.95 => format!("{amount:.1} {prefix}{unit}"),
        ..100.0 => format!("{amount:.0} {prefix}{unit}"),
        _ => format!("{} {prefix}{unit}", rounded(amount)),
    }
}

/// Time on the clock.
pub fn duration(seconds: f64) -> String {
    if seconds > UNIVERSE_YEARS * YEAR_SECONDS {
        "longer than the age of the universe".to_owned()
    } else {
        in_units(seconds, "")
    }
}

/// CPU time.
pub fn cost(seconds: f64) -> String {
    let is_hopeless = seconds > UNIVERSE_YEARS * YEAR_SECONDS;
    in_units(seconds, "core-") + if is_hopeless { ", on one core longer than the age of the universe" } else { "" }
}

/// Lays out labelled lines under a heading.
pub fn fields(heading: &str, lines: &[(&str, String)]) -> String {
    let width = lines.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    lines.iter().fold(format!("{heading}\n"), |text, (label, value)| text + &format!("  {label:width$}  {value}\n"))
}

/// Lays out rows in columns.
pub fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; COLUMNS]| {
        let cells: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        cells.trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_and_agree_with_their_nouns() {
        assert_eq!(
            [counted(1, "class"), counted(14_022_115, "class"), counted(0, "board")],
            ["1 class", "14,022,115 classes", "0 boards"]
        );
    }

    #[test]
    fn an_unfinished_share_is_never_100_percent() {
        let percent = |part: u128, whole: u128| percent(&part.into(), &whole.into());
        assert_eq!(percent(99999999999999999999, 100000000000000000000), "99.9%");
        assert_eq!([percent(7, 7), percent(0, 7), percent(1, 1000000)], ["100%", "0%", "1.00e-4%"]);
    }

    #[test]
    fn costs_use_units_that_fit() {
        assert_eq!([cost(3.0), cost(180.0), cost(1e6)], ["3.0 core-seconds", "3.0 core-minutes", "12 core-days"]);
        assert!(cost(1e19).ends_with("longer than the age of the universe"));
    }
}
