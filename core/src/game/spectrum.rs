//! The lengths of the cycles of one board.

use std::fmt;

/// The multiset of a board's cycle lengths.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spectrum(Vec<(u64, u64)>);

impl Spectrum {
    /// The spectrum with `count` cycles of each `(length, count)`.
    pub fn from_counts(counts: impl IntoIterator<Item = (u64, u64)>) -> Self {
        let mut counts: Vec<(u64, u64)> = counts.into_iter().collect();
        counts.retain(|&(_, count)| count > 0);
        counts.sort_unstable();
        counts.dedup_by(|(length, count), (kept_length, kept_count)| {
            let is_repeat = length == kept_length;
            if is_repeat {
                *kept_count = kept_count.saturating_add(*count);
            }
            is_repeat
        });
        Self(counts)
    }

    /// Each `(length, number of cycles of that length)`, by ascending length.
    pub fn counts(&self) -> &[(u64, u64)] {
        &self.0
    }

    /// Every cycle's length, ascending.
    pub fn lengths(&self) -> impl Iterator<Item = u64> + '_ {
        self.0.iter().flat_map(|&(length, count)| (0..count).map(move |_| length))
    }

    /// The number of cycles.
    pub fn cycle_count(&self) -> u64 {
        self.0.iter().fold(0, |total, &(_, count)| total.saturating_add(count))
    }

    /// The length of the longest cycle.
    pub fn longest(&self) -> u64 {
        self.0.last().map_or(0, |&(length, _)| length)
    }

    /// Whether one cycle holds all n⁴ states of a board of this size.
    pub fn is_perfect(&self, size: usize) -> bool {
        self.longest() == (size as u64).pow(4)
    }
}

impl FromIterator<u64> for Spectrum {
    fn from_iter<Lengths: IntoIterator<Item = u64>>(lengths: Lengths) -> Self {
        Self::from_counts(lengths.into_iter().map(|length| (length, 1)))
    }
}

/// Written like `2^14 6^2 585`: fourteen cycles of length 2, two of length 6, and one of 585.
impl fmt::Display for Spectrum {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (index, &(length, count)) in self.0.iter().enumerate() {
            if index > 0 {
                formatter.write_str(" ")?;
            }
            write!(formatter, "{length}")?;
            if count > 1 {
                write!(formatter, "^{count}")?;
            }
        }
        Ok(())
    }
}
