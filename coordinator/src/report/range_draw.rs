//! Draws some ranges at random from a stream of unknown length, each with a chance in proportion to its weight.
//!
//! Each gets a waiting time, which is exponential with its weight as the rate, and those that wait least are drawn.

use std::collections::BinaryHeap;

/// An item, ordered by when it is drawn.
struct Entry<Item> {
    /// Whether it is a last resort, and then the bits of its waiting time. Those of positive floats sort as they do.
    order: (bool, u64),
    item: Item,
}

impl<Item> PartialEq for Entry<Item> {
    fn eq(&self, other: &Self) -> bool {
        self.order == other.order
    }
}

impl<Item> Eq for Entry<Item> {}

impl<Item> PartialOrd for Entry<Item> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<Item> Ord for Entry<Item> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.order.cmp(&other.order)
    }
}

pub struct WeightedDraw<Item> {
    size: usize,
    random: fastrand::Rng,
    drawn: BinaryHeap<Entry<Item>>,
}

impl<Item> WeightedDraw<Item> {
    pub fn new(size: usize, random: fastrand::Rng) -> Self {
        Self { size, random, drawn: BinaryHeap::new() }
    }

    /// A last resort is drawn only if there are too few others.
    pub fn offer(&mut self, item: Item, weight: f64, is_last_resort: bool) {
        let waiting_time = (1.0 - self.random.f64()).ln().abs() / weight.max(f64::MIN_POSITIVE);
        self.drawn.push(Entry { order: (is_last_resort, waiting_time.to_bits()), item });
        if self.drawn.len() > self.size {
            self.drawn.pop();
        }
    }

    /// In no particular order.
    pub fn into_drawn(self) -> Vec<Item> {
        self.drawn.into_iter().map(|entry| entry.item).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_follow_the_weights_and_a_last_resort_waits() {
        let mut times_drawn = [0_u32; 4];
        for seed in 0..2000 {
            let mut draw = WeightedDraw::new(1, fastrand::Rng::with_seed(seed));
            for (index, weight) in [0.0, 1.0, 3.0].into_iter().enumerate() {
                draw.offer(index, weight, false);
            }
            draw.offer(3, 100.0, true);
            times_drawn[draw.into_drawn()[0]] += 1;
        }
        assert_eq!((times_drawn[0], times_drawn[3]), (0, 0));
        assert!(times_drawn[2].abs_diff(1500) < 80, "{times_drawn:?}");
    }
}
