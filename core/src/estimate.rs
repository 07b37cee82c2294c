//! The perfect boards of a whole space, estimated from a random sample of its shards.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::{Space, Tally};

/// Counts are heavy-tailed, and the variance of a sample means little until this many shards share its weight.
const FEWEST_EFFECTIVE_SHARDS: f64 = 20.0;
/// The two-sided 95% point of the normal distribution.
const NORMAL_95: f64 = 1.959_964;

/// An estimate of the perfect boards in a whole space, with a 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The sample's mean, scaled to the space.
    pub perfect: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Estimate {
    /// From the tally of `shards` shards that were chosen without regard to what they hold, such as an unbroken start
    /// of the order. Gives `None` while there is too little to tell.
    pub fn new(space: &Space, shards: &BigUint, sample: &Tally) -> Option<Self> {
        let (sampled, all) = (shards.to_f64()?, space.shard_count().to_f64()?);
        let (hits, squares) = (sample.hits as f64, sample.hit_squares as f64);
        let effective_shards = hits * hits / squares;
        if sample.hits == 0 || effective_shards < FEWEST_EFFECTIVE_SHARDS {
            return None;
        }
        let variance_of_sum = (squares - hits * hits / sampled).max(0.0) * sampled / (sampled - 1.0);
        let relative_error = (variance_of_sum * (1.0 - sampled / all)).sqrt() / hits;
        // Student's correction, to first order, for a variance that rests on so few shards.
        let quantile = NORMAL_95 + (NORMAL_95.powi(3) + NORMAL_95) / (4.0 * (effective_shards - 1.0));
        // A sample that misses the rare large shards is low and looks steady too, so the interval leans upward.
        let spread = (quantile * relative_error).exp();
        let found = hits * space.symmetries() as f64;
        let perfect = found * all / sampled;
        Some(Self { perfect, low: (perfect / spread).max(found), high: perfect * spread })
    }
}
