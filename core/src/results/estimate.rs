//! The perfect boards of a whole space, estimated from some of its shards, or from samples.
//!
//! The formulas are in `docs/method.md` and `docs/estimates.md`.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::tally::Tally;
use crate::space::Layout;

/// Counts are heavy-tailed, and the variance of a sample means little until its hits are spread over this many shards.
const FEWEST_EFFECTIVE_SHARDS: f64 = 20.0;
/// An interval from samples is trusted once their sum is spread over this many, and none holds more than this share.
const FEWEST_EFFECTIVE_SAMPLES: f64 = 100.0;
const MOST_SHARE_OF_ONE_SAMPLE: f64 = 0.05;
/// The two-sided 95% point of the normal distribution.
const NORMAL_95: f64 = 1.959_964;

/// An estimate of the perfect boards in a whole space, with a 95% interval.
///
/// [`Space::estimate`](crate::Space::estimate) makes one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The sample's mean, scaled to the space.
    pub perfect: f64,
    /// The lower end of the interval. It is never below the perfect boards that have been counted.
    pub low: f64,
    /// The upper end of the interval. It is at least as far from `perfect` as the lower.
    pub high: f64,
    /// Whether a few samples hold so much of the sum that the interval is not to be trusted.
    pub rests_on_few_samples: bool,
}

impl Estimate {
    /// From the tally of `shards` random shards of a search.
    pub(crate) fn from_shards(layout: &Layout, shards: &BigUint, sample: &Tally) -> Option<Self> {
        let sampled_shards = shards.to_f64()?;
        let all_shards = layout.shard_count().to_f64()?;
        let hits = sample.hits as f64;
        let hit_squares = sample.hit_squares as f64;
        let effective_shards = hits * hits / hit_squares;
        if sample.hits == 0 || effective_shards < FEWEST_EFFECTIVE_SHARDS {
            return None;
        }
        // Keep this order of operations, so that a stored run reports the same last digits in every release.
        // `from_samples` has the same formula rearranged, which rounds differently.
        let squared_deviations = (hit_squares - hits * hits / sampled_shards).max(0.0);
        let variance_of_sum = squared_deviations * sampled_shards / (sampled_shards - 1.0);
        let unsampled_share = 1.0 - sampled_shards / all_shards;
        let relative_error = (variance_of_sum * unsampled_share).sqrt() / hits;
        let spread = spread(relative_error, effective_shards);
        let found = hits * layout.symmetries() as f64;
        let perfect = found * all_shards / sampled_shards;
        Some(Self { perfect, low: (perfect / spread).max(found), high: perfect * spread, rests_on_few_samples: false })
    }

    /// From the tally of this many samples.
    pub(crate) fn from_samples(samples: &BigUint, tally: &Tally) -> Option<Self> {
        let count = samples.to_f64()?;
        if tally.value_sum == BigUint::ZERO || count < 2.0 {
            return None;
        }
        let effective_samples = ratio(&tally.value_sum.pow(2), &tally.value_squares);
        let largest_share = ratio(&tally.largest_value, &tally.value_sum);
        let rests_on_few_samples =
            effective_samples < FEWEST_EFFECTIVE_SAMPLES || largest_share > MOST_SHARE_OF_ONE_SAMPLE;
        // Only ratios are used, since the sum of squares may be past the range of a float.
        let relative_variance = (1.0 / effective_samples - 1.0 / count).max(0.0) * count / (count - 1.0);
        let spread = spread(relative_variance.sqrt(), effective_samples);
        let perfect = ratio(&tally.value_sum, samples);
        Some(Self { perfect, low: perfect / spread, high: perfect * spread, rests_on_few_samples })
    }
}

/// The factor by which the interval reaches above and below a mean with this relative standard error.
///
/// The *effective* number of the mean's terms is the square of their sum over the sum of their squares: 2 for the
/// terms 5, 0, 5 and 0.
fn spread(relative_error: f64, effective: f64) -> f64 {
    // Student's correction, to first order, for a variance that rests on so few terms.
    let degrees_of_freedom = (effective - 1.0).max(1.0);
    let quantile = NORMAL_95 + (NORMAL_95.powi(3) + NORMAL_95) / (4.0 * degrees_of_freedom);
    // A sample that misses the rare large terms is low and looks steady too, so the interval leans upward.
    (quantile * relative_error).exp()
}

/// At 15×15 a sum of squares can pass the range of a float. So both sides first lose the bits that no float would keep.
fn ratio(numerator: &BigUint, denominator: &BigUint) -> f64 {
    let spare_bits = numerator.bits().min(denominator.bits()).saturating_sub(u64::BITS.into());
    let shortened = |number: &BigUint| (number >> spare_bits).to_f64().unwrap_or(f64::INFINITY);
    shortened(numerator) / shortened(denominator)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From so many samples of each value, with every value multiplied by `unit`.
    fn estimate_in(unit: &BigUint, values: &[(u32, u32)]) -> Option<Estimate> {
        let mut tally = Tally::default();
        let mut samples = BigUint::ZERO;
        for &(times, value) in values {
            (0..times).for_each(|_| tally.add_sample(&(unit * value), 1));
            samples += times;
        }
        Estimate::from_samples(&samples, &tally)
    }

    fn estimate(values: &[(u32, u32)]) -> Option<Estimate> {
        estimate_in(&1_u8.into(), values)
    }

    #[test]
    fn the_interval_is_about_two_standard_errors_even_past_the_range_of_a_float() {
        // The mean is 1, and the standard error is 1/100.
        for power in [0, 200] {
            let estimate = estimate_in(&BigUint::from(10_u8).pow(power), &[(5000, 0), (5000, 2)]).unwrap();
            assert!((estimate.perfect / 10_f64.powi(power as i32) - 1.0).abs() < 1e-12);
            assert!((estimate.high / estimate.perfect - 1.0198).abs() < 1e-4, "{estimate:?}");
            assert!((estimate.low / estimate.perfect - 0.9806).abs() < 1e-4, "{estimate:?}");
            assert!(!estimate.rests_on_few_samples);
        }
    }

    #[test]
    fn equal_values_give_an_interval_of_one_point() {
        let estimate = estimate(&[(100, 7)]).unwrap();
        assert_eq!(estimate, Estimate { perfect: 7.0, low: 7.0, high: 7.0, rests_on_few_samples: false });
    }

    #[test]
    fn a_sum_that_few_samples_hold_is_not_trusted() {
        let is_doubted = |values| estimate(values).unwrap().rests_on_few_samples;
        assert!(is_doubted(&[(99, 7), (5000, 0)]));
        assert!(is_doubted(&[(10_000, 1), (1, 600)]));
        assert!(!is_doubted(&[(10_000, 1), (1, 500)]));

        let from_one = estimate(&[(1, 9), (8, 0)]).unwrap();
        assert!(from_one.rests_on_few_samples && from_one.high.is_finite());
    }

    #[test]
    fn one_sample_or_only_zeros_give_no_estimate() {
        assert_eq!(estimate(&[(1, 7)]), None);
        assert_eq!(estimate(&[(1000, 0)]), None);
    }
}
