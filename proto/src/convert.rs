//! Between messages and core types. Whatever comes out of here is well formed.

use std::fmt::Display;
use std::str::FromStr;

use coinperm_core::{Definition, Findings, Histogram, ShardRange, Space, Spectrum, Tally};
use num_bigint::BigUint;

use crate::{decode_places, encode_places, v1};

const MAX_NAME_BYTES: usize = 200;
/// Longer than any template or shard number, and short enough to parse at once.
const MAX_FIELD_BYTES: usize = 200;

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

fn parse<Value: FromStr<Err: Display>>(field: &'static str, text: &str) -> Result<Value, Malformed> {
    if text.len() > MAX_FIELD_BYTES {
        return Err(Malformed::new(field, format!("it is longer than {MAX_FIELD_BYTES} bytes")));
    }
    text.parse().map_err(|cause| Malformed::new(field, cause))
}

/// Reads a shard's number.
pub fn shard_number(text: &str) -> Result<BigUint, Malformed> {
    parse("shard number", text)
}

/// Accepts only names that are harmless in a terminal, a URL, a file name or a spreadsheet.
pub fn check_name(field: &'static str, name: &str) -> Result<(), Malformed> {
    let is_plain = name.chars().all(|character| character.is_alphanumeric() || "._+-".contains(character));
    if is_plain && name.starts_with(char::is_alphanumeric) && name.len() <= MAX_NAME_BYTES {
        return Ok(());
    }
    let rule = format!("use at most {MAX_NAME_BYTES} letters, digits and . _ + -, starting with a letter or digit");
    Err(Malformed::new(field, rule))
}

impl From<&Definition> for v1::Definition {
    fn from(definition: &Definition) -> Self {
        Self {
            size: definition.size as u32,
            symbols: definition.symbols.to_string(),
            template: definition.template.as_ref().map(ToString::to_string),
            rule: definition.rule.to_string(),
            mode: definition.mode.to_string(),
            spectra: definition.spectra,
            no_symmetry: !definition.symmetry,
            seed: definition.seed,
        }
    }
}

impl v1::Definition {
    /// The space that this defines.
    pub fn space(&self) -> Result<Space, Malformed> {
        let mut definition = Definition::new(self.size as usize, parse("symbols", &self.symbols)?);
        definition.template = self.template.as_deref().map(|text| parse("template", text)).transpose()?;
        definition.rule = parse("rule", &self.rule)?;
        definition.mode = parse("mode", &self.mode)?;
        (definition.spectra, definition.symmetry, definition.seed) = (self.spectra, !self.no_symmetry, self.seed);
        Space::new(definition).map_err(|cause| Malformed::new("definition", cause))
    }
}

impl From<&ShardRange> for v1::Range {
    fn from(range: &ShardRange) -> Self {
        Self { start: range.start.to_string(), count: range.count }
    }
}

impl v1::Lease {
    /// The shards leased.
    pub fn shards(&self) -> Result<ShardRange, Malformed> {
        let range = Malformed::required("range", self.range.as_ref())?;
        if !(1..=ShardRange::MAX_COUNT).contains(&range.count) {
            return Err(Malformed::new("range", "it must hold 1 to 2^40 shards"));
        }
        Ok(ShardRange { start: shard_number(&range.start)?, count: range.count })
    }
}

impl v1::LeaseResult {
    /// What the worker says that it found.
    pub fn findings(&self) -> Result<Findings, Malformed> {
        let mut findings = Findings::default();
        findings.tally = Malformed::required("tally", self.tally.as_ref())?.try_into()?;
        findings.kept = decode_places(&self.boards)?;
        Ok(findings)
    }

    /// Fills in the tally and the boards.
    pub fn set_findings(&mut self, findings: &Findings) {
        (self.tally, self.boards) = (Some((&findings.tally).into()), encode_places(&findings.kept));
    }
}

fn counts(histogram: &Histogram) -> Option<v1::Counts> {
    let is_wide = histogram.values().any(|&count| count >> 64 != 0);
    (!histogram.is_empty()).then(|| v1::Counts {
        keys: histogram.keys().copied().collect(),
        low: histogram.values().map(|&count| count as u64).collect(),
        high: histogram.values().filter(|_| is_wide).map(|&count| (count >> 64) as u64).collect(),
    })
}

fn histogram(counts: Option<&v1::Counts>) -> Result<Histogram, Malformed> {
    let Some(v1::Counts { keys, low, high }) = counts else { return Ok(Histogram::new()) };
    if !keys.is_sorted_by(|key, next| key < next) || low.len() != keys.len() || ![0, keys.len()].contains(&high.len()) {
        return Err(Malformed::new("histogram", "it needs one count for each of its ascending keys"));
    }
    let count = |index: usize| u128::from(high.get(index).copied().unwrap_or(0)) << 64 | u128::from(low[index]);
    Ok(keys.iter().enumerate().map(|(index, &key)| (key, count(index))).collect())
}

impl From<&Tally> for v1::Tally {
    fn from(tally: &Tally) -> Self {
        let row = |(spectrum, boards): (&Spectrum, &u128)| {
            let (lengths, cycles) =
                spectrum.counts().iter().map(|&(length, each)| (length as u32, each as u32)).unzip();
            v1::SpectrumCount { lengths, cycles, boards: boards.to_string() }
        };
        Self {
            hits: tally.hits.to_string(),
            hit_squares: tally.hit_squares.to_string(),
            cycle_count: counts(&tally.cycle_count),
            longest_cycle: counts(&tally.longest_cycle),
            cycle_length: counts(&tally.cycle_length),
            spectra: tally.spectra.iter().map(row).collect(),
            spectra_overflowed: tally.spectra_overflowed,
        }
    }
}

impl TryFrom<&v1::Tally> for Tally {
    type Error = Malformed;

    fn try_from(message: &v1::Tally) -> Result<Self, Malformed> {
        let mut tally = Self::default();
        tally.hits = parse("hits", &message.hits)?;
        tally.hit_squares = parse("hit squares", &message.hit_squares)?;
        tally.cycle_count = histogram(message.cycle_count.as_ref())?;
        tally.longest_cycle = histogram(message.longest_cycle.as_ref())?;
        tally.cycle_length = histogram(message.cycle_length.as_ref())?;
        tally.spectra_overflowed = message.spectra_overflowed;
        for row in &message.spectra {
            let counts = row.lengths.iter().zip(&row.cycles).map(|(&length, &each)| (length.into(), each.into()));
            let is_repeat =
                tally.spectra.insert(Spectrum::from_counts(counts), parse("spectra", &row.boards)?).is_some();
            if is_repeat || row.lengths.len() != row.cycles.len() {
                return Err(Malformed::new("spectra", "each is listed once, with a count for each length"));
            }
        }
        Ok(tally)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_survive_past_64_bits() {
        let mut tally = Tally::default();
        tally.hits = u128::MAX;
        tally.cycle_length = [(1, 1 << 53), (2, 1 << 63), (3, 1 << 64), (4, u128::MAX)].into();
        tally.spectra.insert([2, 2, 77].into_iter().collect(), 1 << 100);
        assert_eq!(Tally::try_from(&v1::Tally::from(&tally)), Ok(tally));
    }

    #[test]
    fn a_histogram_with_a_repeated_key_is_refused() {
        assert!(histogram(Some(&v1::Counts { keys: vec![3, 3], low: vec![1, 1], high: vec![] })).is_err());
        assert!(histogram(Some(&v1::Counts { keys: vec![3, 4], low: vec![1], high: vec![] })).is_err());
    }

    #[test]
    fn hostile_names_are_refused() {
        let long = "a".repeat(MAX_NAME_BYTES + 1);
        for name in ["", "../x", "a/b", "<b>", "a'; DROP", "=1+1", "-x", "a\u{1b}[2J", "a\nb", "a\u{202e}b", &long] {
            assert!(check_name("name", name).is_err(), "{name:?}");
        }
        assert_eq!(check_name("name", "5x5-0123.größe_2"), Ok(()));
    }
}
