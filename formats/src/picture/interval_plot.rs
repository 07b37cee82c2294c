//! A plot of an estimate and its interval, as the samples grow.

use maud::html;

use crate::picture::axes::{Axes, Labels, Tick, round_values};
use crate::picture::plot::{DATA_COLOUR, PlotSize, short_label};
use crate::picture::point::Point;
use crate::picture::still::Picture;
use crate::words::significant;

/// The earliest intervals can be vast. The scale reaches at most this many times as far as the latest.
const MOST_REACH_OVER_LATEST: f64 = 8.0;
/// It stays within these shares of the estimate. An interval can be one point, and nothing lies below 0.
const LEAST_REACH: f64 = 1e-4;
const MOST_REACH: f64 = 1.0;
const HEADROOM: f64 = 1.1;
const MOST_STEPS_EACH_WAY: f64 = 3.0;
const MOST_SAMPLE_STEPS: f64 = 4.0;

/// An estimate and its interval, after so many samples.
#[derive(Clone, Copy, Debug)]
pub struct IntervalPoint {
    pub samples: f64,
    pub perfect: f64,
    pub low: f64,
    pub high: f64,
}

/// The `earlier` points come oldest first. The scale is in percent from the `latest` estimate, since the digits in which
/// the estimates differ would not fit a label.
pub fn intervals(earlier: &[IntervalPoint], latest: IntervalPoint, size: PlotSize) -> Picture {
    let axes = Axes::new(Point::new(size.width, size.height));
    let points = [earlier, &[latest]].concat();
    let reach = reach(&points, latest);
    let share_of = |difference: f64| 0.5 + 0.5 * (difference / reach).clamp(-1.0, 1.0);
    let trace = |value_of: fn(&IntervalPoint) -> f64| -> Vec<String> {
        let place = |point| axes.at(share_of_samples(point, latest), share_of(value_of(point) / latest.perfect - 1.0));
        points.iter().map(|point| place(point).to_string()).collect()
    };

    let mut outline = trace(|point| point.high);
    outline.extend(trace(|point| point.low).into_iter().rev());
    let middle = trace(|point| point.perfect);
    let data = html! {
        polygon points=(outline.join(" ")) fill=(DATA_COLOUR) fill-opacity="0.25" {}
        polyline points=(middle.join(" ")) fill="none" stroke=(DATA_COLOUR) stroke-width="2" stroke-linejoin="round" {}
    };

    let mut x_ticks = Vec::new();
    for samples in round_values(latest.samples, MOST_SAMPLE_STEPS) {
        x_ticks.push(Tick { share: samples / latest.samples, label: html! { (short_label(samples)) } });
    }
    let mut y_ticks = vec![Tick { share: share_of(0.0), label: html! { "latest" } }];
    for difference in round_values(reach, MOST_STEPS_EACH_WAY).into_iter().skip(1) {
        // The shorter float drops the rounding error of the product.
        let percent = (100.0 * difference) as f32;
        y_ticks.push(Tick { share: share_of(difference), label: html! { "+" (percent) "%" } });
        y_ticks.push(Tick { share: share_of(-difference), label: html! { "−" (percent) "%" } });
    }
    let title = format!("Estimate and 95% interval, around {}", significant(latest.perfect, 4));
    axes.draw(&Labels { title: &title, shows_title: true, x_title: "samples", y_title: None, x_ticks, y_ticks }, &data)
}

fn share_of_samples(point: &IntervalPoint, latest: IntervalPoint) -> f64 {
    point.samples / latest.samples
}

/// How far the scale reaches each way, as a share of the latest estimate.
fn reach(points: &[IntervalPoint], latest: IntervalPoint) -> f64 {
    let reach_of = |point: &IntervalPoint| (point.high / latest.perfect - 1.0).max(1.0 - point.low / latest.perfect);
    let furthest = points.iter().map(reach_of).fold(0.0, f64::max);
    let shown = furthest.min(MOST_REACH_OVER_LATEST * reach_of(&latest));
    (HEADROOM * shown).clamp(LEAST_REACH, MOST_REACH)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn point(samples: f64, spread: f64) -> IntervalPoint {
        IntervalPoint { samples, perfect: 1e99, low: 1e99 / spread, high: 1e99 * spread }
    }

    #[test]
    fn the_scale_suits_the_latest_interval_however_wide_the_first_was() {
        let size = PlotSize { width: 400.0, height: 230.0 };
        for (latest_spread, label) in [(1.01, "+5%"), (1.0, "−0.01%"), (50.0, "+100%")] {
            let svg = intervals(&[point(10.0, 1e6)], point(1000.0, latest_spread), size).svg();
            assert!(svg.contains(label) && !svg.contains("NaN"), "{svg}");
        }
    }
}
