//! A run's unfinished shards, in words. The JSON has their exact numbers, which can have 100 digits.

use coinperm_coordinator::internal::Report;
use coinperm_core::{BigUint, ShardInterval};
use coinperm_formats::words::{approximate, counted, rounded};

/// A longer number is rounded.
const MOST_EXACT_DIGITS: usize = 15;

/// Up to `most` of the earliest gaps: `shards 0..16, 512..1024, and 3 more gaps`.
pub fn gaps(report: &Report, most: usize) -> String {
    let shown: Vec<String> = report.gaps.iter().take(most).map(|gap| interval(gap, &report.shards)).collect();
    let mut words = format!("shards {}", shown.join(", "));
    let not_shown = report.gap_count.saturating_sub(shown.len() as u64);
    if not_shown > 0 {
        words += &format!(", and {}", counted(not_shown, "more gap"));
    }
    words
}

fn interval(gap: &ShardInterval, shard_count: &BigUint) -> String {
    if !is_long(gap.end()) {
        return gap.to_string();
    }
    if gap.end() == shard_count {
        return format!("{} to the end", number(gap.start()));
    }
    let start = number(gap.start());
    let end = number(gap.end());
    if start == end { format!("{} of them at {start}", number(&gap.len())) } else { format!("{start} to {end}") }
}

fn number(shard: &BigUint) -> String {
    if is_long(shard) { format!("about {}", rounded(approximate(shard))) } else { shard.to_string() }
}

fn is_long(shard: &BigUint) -> bool {
    shard.to_string().len() > MOST_EXACT_DIGITS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_short_numbers_are_written_in_full() {
        let all = BigUint::from(10_u8).pow(69);
        let half = &all / 2_u8;
        let words = |start: BigUint, end: BigUint| interval(&ShardInterval::new(start, end), &all);
        assert_eq!(words(512_u32.into(), 1024_u32.into()), "512..1024");
        assert_eq!(words(512_u32.into(), all.clone()), "512 to the end");
        assert_eq!(words(BigUint::ZERO, half.clone()), "0 to about 5.00e68");
        assert_eq!(words(half.clone(), &half + 16_u8), "16 of them at about 5.00e68");
    }
}
