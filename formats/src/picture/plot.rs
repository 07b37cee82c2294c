//! The plot of a rate over time, and what the dashboard's plots share.

use maud::html;

use crate::picture::axes::{Axes, Labels, Tick, round_values};
use crate::picture::point::{Point, to_hundredths};
use crate::picture::still::Picture;

/// A blue that shows on light and on dark.
pub(super) const DATA_COLOUR: &str = "#3b7ddd";

const SHORTEST_TIME_SHOWN_SECONDS: f64 = 10.0;
/// Time is shown in the first of these units that fits into it more than three times, or else in seconds.
const TIME_UNITS: [(&str, f64); 3] = [("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
const FEWEST_TIME_UNITS: f64 = 3.0;
const MOST_TIME_STEPS: f64 = 6.0;
const MOST_RATE_STEPS: f64 = 4.0;
/// The scale of rates ends at this multiple of the highest.
const RATE_HEADROOM: f64 = 1.1;
const SMALLEST_LABEL_WITH_EXPONENT: f64 = 1e4;

/// The size of a plot in pixels, labels included.
#[derive(Clone, Copy, Debug)]
pub struct PlotSize {
    pub width: f64,
    pub height: f64,
}

/// A run's rate at one moment.
#[derive(Clone, Copy, Debug)]
pub struct RateSample {
    pub seconds_ago: f64,
    pub per_second: f64,
}

/// A rate over time, up to the present. The samples come oldest first.
pub fn rate(title: &str, samples: &[RateSample], size: PlotSize) -> Picture {
    let axes = Axes::new(Point::new(size.width, size.height));
    let oldest_seconds = samples.first().map_or(0.0, |sample| sample.seconds_ago);
    let shown_seconds = oldest_seconds.max(SHORTEST_TIME_SHOWN_SECONDS);
    let highest_rate = samples.iter().map(|sample| sample.per_second).fold(1.0, f64::max);
    let top_rate = RATE_HEADROOM * highest_rate;
    let share_of_time = |seconds_ago: f64| 1.0 - seconds_ago / shown_seconds;

    let mut points = Vec::new();
    for sample in samples {
        let point = axes.at(share_of_time(sample.seconds_ago), sample.per_second / top_rate);
        points.push(point.to_string());
    }
    let data = html! {
        polyline points=(points.join(" ")) fill="none" stroke=(DATA_COLOUR) stroke-width="2" stroke-linejoin="round" {}
    };

    let (unit, unit_seconds) = time_unit(shown_seconds);
    let mut x_ticks = Vec::new();
    for units_ago in round_values(shown_seconds / unit_seconds, MOST_TIME_STEPS) {
        let label = html! { (to_hundredths(units_ago)) };
        x_ticks.push(Tick { share: share_of_time(units_ago * unit_seconds), label });
    }
    let mut y_ticks = Vec::new();
    for rate in round_values(top_rate, MOST_RATE_STEPS) {
        y_ticks.push(Tick { share: rate / top_rate, label: html! { (short_label(rate)) } });
    }
    let x_title = format!("{unit} ago");
    axes.draw(&Labels { title, shows_title: true, x_title: &x_title, y_title: None, x_ticks, y_ticks }, &data)
}

/// The name of the unit in which to show this much time, and its length in seconds.
fn time_unit(shown_seconds: f64) -> (&'static str, f64) {
    for (name, unit_seconds) in TIME_UNITS {
        if shown_seconds > FEWEST_TIME_UNITS * unit_seconds {
            return (name, unit_seconds);
        }
    }
    ("seconds", 1.0)
}

pub(super) fn short_label(value: f64) -> String {
    if value < SMALLEST_LABEL_WITH_EXPONENT { to_hundredths(value).to_string() } else { format!("{value:.1e}") }
}
