//! Counting digits.

/// The most digits in `base` that have at most `limit` values, up to `cap` digits: in base 4, 100 allows 3.
pub(crate) fn digits_within(base: usize, limit: u64, cap: usize) -> usize {
    match limit.checked_ilog(base as u64) {
        Some(digits) => cap.min(digits as usize),
        // In base 1, any number of digits has one value.
        None => cap,
    }
}
