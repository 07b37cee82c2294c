//! Plots: the histograms, and a rate over time.

use maud::{Markup, html};

use super::point::{Point, short};
use super::still::Picture;
use super::style::FAINT;
use crate::histograms::{Histograms, Series, series};
use crate::words::percent;

/// A blue that shows on light and on dark.
const DATA: &str = "#3b7ddd";
/// The room for labels, before and after the data.
const BEFORE: Point = Point::new(56.0, 30.0);
const AFTER: Point = Point::new(18.0, 42.0);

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
    pub boards_per_second: f64,
}

/// Round values from 0 up to `end`, about `count` of them.
fn ticks(end: f64, count: f64) -> impl Iterator<Item = f64> {
    let power = 10_f64.powf((end / count).log10().floor());
    let step =
        [1.0, 2.0, 5.0, 10.0].into_iter().map(|factor| factor * power).find(|step| end / step <= count).unwrap_or(end);
    (0..=(end / step) as u32).map(move |index| f64::from(index) * step)
}

/// The frame of a plot. Positions in it run from 0 to 1, rightward and upward.
struct Axes {
    size: Point,
}

impl Axes {
    fn at(&self, x: f64, y: f64) -> Point {
        let room = self.size - BEFORE - AFTER;
        BEFORE + Point::new(x * room.x, (1.0 - y) * room.y)
    }

    fn draw(&self, title: &str, x_title: &str, [x_ticks, y_ticks]: [Vec<(f64, Markup)>; 2], data: &Markup) -> Picture {
        let label = |at: Point, anchor: &str, text: &Markup| html! { text x=(short(at.x)) y=(short(at.y)) text-anchor=(anchor) { (text) } };
        let body = html! {
            g fill="currentColor" font-size="12" {
                text x=(BEFORE.x) y="17" font-size="14" { (title) }
                @for (y, text) in &y_ticks {
                    path d={"M" (self.at(0.0, *y)) "L" (self.at(1.0, *y))} stroke=(FAINT) stroke-opacity="0.35" {}
                    (label(self.at(0.0, *y) + Point::new(-7.0, 4.0), "end", text))
                }
                (data)
                path d={"M" (self.at(0.0, 0.0)) "L" (self.at(1.0, 0.0))} stroke=(FAINT) {}
                @for (x, text) in &x_ticks {
                    path d={"M" (self.at(*x, 0.0)) "v4"} stroke=(FAINT) {}
                    (label(self.at(*x, 0.0) + Point::new(0.0, 17.0), "middle", text))
                }
                (label(self.at(0.5, 0.0) + Point::new(0.0, 35.0), "middle", &html! { (x_title) }))
            }
        };
        Picture::new(self.size, title.to_owned(), body)
    }
}

/// Counts span many powers of ten, so the scale is logarithmic. It starts below 1, so that a count of 1 shows.
pub fn histogram(series: &Series, size: PlotSize) -> Picture {
    let size = Point::new(size.width, size.height);
    let axes = Axes { size };
    let end = f64::from(series.counts.keys().next_back().copied().unwrap_or(1)) + 1.0;
    let top = series.counts.values().map(|count| (*count as f64).log10()).fold(1.0, f64::max).ceil();
    let height = |power: f64| (power + 0.4) / (top + 0.4);
    let bar = |(&key, count): (&u32, &u128)| {
        format!(
            "M{}L{}",
            axes.at(f64::from(key) / end, 0.0),
            axes.at(f64::from(key) / end, height((*count as f64).log10()))
        )
    };
    let width = (0.8 * (size.x - BEFORE.x - AFTER.x) / end).clamp(0.6, 24.0);
    let data = html! { path d=(series.counts.iter().map(bar).collect::<String>()) stroke=(DATA) stroke-width=(short(width)) {} };
    let x_ticks =
        ticks(end, size.x / 70.0).filter(|key| key.fract() == 0.0).map(|key| (key / end, html! { (key) })).collect();
    let powers = (0..=top as u32).step_by((top / 6.0).ceil() as usize);
    let y_ticks =
        powers.map(|power| (height(power.into()), html! { "10" tspan dy="-5" font-size="9" { (power) } })).collect();
    axes.draw(series.title, series.key_label, [x_ticks, y_ticks], &data)
}

/// The three histograms, one above another, under a heading that says whether they are final.
pub fn page(histograms: &Histograms) -> Picture {
    const PANEL: PlotSize = PlotSize { width: 820.0, height: 250.0 };
    const HEADING: f64 = 48.0;
    let coverage = format!("not final: {} of the space", percent(&histograms.covered_boards, &histograms.total_boards));
    let title = format!("{} ({})", histograms.subject, if histograms.is_final { "complete" } else { &coverage });
    let body = html! {
        text x=(BEFORE.x) y="30" font-size=(short((1300.0 / title.chars().count() as f64).min(18.0))) fill="currentColor" { (title) }
        @for (index, series) in (0..).zip(series(histograms)) {
            g transform={"translate(0 " (HEADING + f64::from(index) * PANEL.height) ")"} { (histogram(&series, PANEL).body()) }
        }
    };
    Picture::new(Point::new(PANEL.width, HEADING + 3.0 * PANEL.height + 10.0), title, body)
}

/// The samples come oldest first.
pub fn rate(samples: &[RateSample], size: PlotSize) -> Picture {
    let size = Point::new(size.width, size.height);
    let axes = Axes { size };
    let oldest = samples.first().map_or(0.0, |sample| sample.seconds_ago).max(10.0);
    let (unit, length) = [("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)]
        .into_iter()
        .find(|unit| oldest > 3.0 * unit.1)
        .unwrap_or(("seconds", 1.0));
    let top = 1.1 * samples.iter().map(|sample| sample.boards_per_second).fold(1.0, f64::max);
    let line: Vec<_> = samples
        .iter()
        .map(|&RateSample { seconds_ago: ago, boards_per_second: rate }| {
            axes.at(1.0 - ago / oldest, rate / top).to_string()
        })
        .collect();
    let data = html! { polyline points=(line.join(" ")) fill="none" stroke=(DATA) stroke-width="2" stroke-linejoin="round" {} };
    let x_ticks =
        ticks(oldest / length, 6.0).map(|ago| (1.0 - ago * length / oldest, html! { (short(ago)) })).collect();
    let label = |rate: f64| if rate < 1e4 { short(rate).to_string() } else { format!("{rate:.1e}") };
    let y_ticks = ticks(top, 4.0).map(|rate| (rate / top, html! { (label(rate)) })).collect();
    axes.draw("Boards per second", &format!("{unit} ago"), [x_ticks, y_ticks], &data)
}
