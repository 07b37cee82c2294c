//! The perfect boards of a whole space, estimated from a random sample of its shards.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::tally::Tally;
use crate::space::Layout;

/// Counts are heavy-tailed, and the variance of a sample means little until its hits are spread over this many shards.
const FEWEST_EFFECTIVE_SHARDS: f64 = 20.0;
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
    /// The lower end of the interval. It is never below the perfect boards that the sample itself stands for.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Estimate {
    /// From the tally of `shards` random shards. The formulas are in `docs/mathematics.md`.
    pub(crate) fn from_sample(layout: &Layout, shards: &BigUint, sample: &Tally) -> Option<Self> {
        let sampled_shards = shards.to_f64()?;
        let all_shards = layout.shard_count().to_f64()?;
        let hits = sample.hits as f64;
        let squares = sample.hit_squares as f64;
        let effective_shards = hits * hits / squares;
        if sample.hits == 0 || effective_shards < FEWEST_EFFECTIVE_SHARDS {
            return None;
        }

        let squared_deviations = (squares - hits * hits / sampled_shards).max(0.0);
        let variance_of_hits = squared_deviations * sampled_shards / (sampled_shards - 1.0);
        let unsampled_share = 1.0 - sampled_shards / all_shards;
        let relative_error = (variance_of_hits * unsampled_share).sqrt() / hits;
        // Student's correction, to first order, for a variance that rests on so few shards.
        let quantile = NORMAL_95 + (NORMAL_95.powi(3) + NORMAL_95) / (4.0 * (effective_shards - 1.0));
        // A sample that misses the rare large shards is low and looks steady too, so the interval leans upward.
        let spread = (quantile * relative_error).exp();

        let found = hits * layout.symmetries() as f64;
        let perfect = found * all_shards / sampled_shards;
        Some(Self { perfect, low: (perfect / spread).max(found), high: perfect * spread })
    }
}
