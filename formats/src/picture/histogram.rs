//! Plots of the histograms.
//!
//! Under the sequential rule, cycles of even length come in pairs, so the odd and the even values follow different
//! curves. Each kind has its own colour. `docs/figures.md` has the argument.

use coinperm_core::Histogram;
use maud::{Markup, html};

use crate::histograms::{Histograms, Series, series};
use crate::picture::axes::{Axes, Labels, TITLE_BASELINE, Tick, power_of_ten_label, round_values};
use crate::picture::options::Options;
use crate::picture::page::Page;
use crate::picture::path;
use crate::picture::plot::PlotSize;
use crate::picture::point::{Point, to_hundredths};
use crate::picture::still::Picture;
use crate::picture::text::{DIGIT_HALF_HEIGHT, FONT_SIZE, width_of};
use crate::words::percent;

/// The scale starts this many powers of ten below its lowest label, so that the least count shows.
const POWERS_BELOW_LOWEST: f64 = 0.4;
const MOST_POWER_STEPS: f64 = 6.0;
/// The axis of the keys goes this far past the greatest.
const KEY_HEADROOM: f64 = 1.01;
const WIDTH_PER_KEY_LABEL: f64 = 40.0;
/// A bar fills this share of its key's room, up to this width.
const BAR_SHARE: f64 = 0.8;
const WIDEST_BAR: f64 = 24.0;
/// Thinner bars than this would blur together, so each count is a dot.
const THINNEST_BAR: f64 = 2.4;
/// A dot is this many times its key's room, within these widths.
const DOT_PER_ROOM: f64 = 2.0;
const SMALLEST_DOT: f64 = 2.2;
const LARGEST_DOT: f64 = 3.0;
const LEGEND_DOT: f64 = 7.0;

/// The odd keys, or the even ones.
struct Parity {
    name: &'static str,
    remainder: u32,
    /// It shows on light and on dark. The two differ in lightness, so they stay apart in black and white.
    colour: &'static str,
}

const PARITIES: [Parity; 2] =
    [Parity { name: "odd", remainder: 1, colour: "#2f6fd0" }, Parity { name: "even", remainder: 0, colour: "#f0a030" }];

impl Parity {
    fn bins<'a>(&self, counts: &'a Histogram) -> impl Iterator<Item = (u32, u128)> + use<'a> {
        let remainder = self.remainder;
        counts.iter().map(|(&key, &count)| (key, count)).filter(move |&(key, count)| key % 2 == remainder && count > 0)
    }
}

/// One histogram under its title, for a web page.
pub fn titled(series: &Series, size: PlotSize) -> Picture {
    draw(series, &Axes::new(Point::new(size.width, size.height)), true)
}

/// The histograms one above another, or only the one with this name. The page always says if they are not final.
pub fn page(histograms: &Histograms, only_panel: Option<&str>, options: Options) -> Picture {
    let mut page = Page::new(options);
    let mut title = if histograms.is_final {
        let title = format!("{} (complete)", histograms.subject);
        page.add_caption(&title);
        title
    } else {
        let covered = percent(&histograms.covered_boards, &histograms.total_boards);
        let warning = format!("not final: {covered} of the space");
        page.add_caption(&histograms.subject);
        page.add_words(&warning);
        format!("{} ({warning})", histograms.subject)
    };
    if let Some(caveat) = histograms.caveat {
        page.add_words(caveat);
        title += &format!("; {caveat}");
    }
    for series in series(histograms) {
        if only_panel.is_none_or(|name| name == series.name) {
            let plot = draw(&series, &Axes::across(page.width()), false);
            page.add_figure(plot.size(), plot.body());
        }
    }
    page.finish(title)
}

/// Counts span many powers of ten, so their scale is logarithmic.
struct PowerScale {
    lowest: f64,
    highest: f64,
}

impl PowerScale {
    fn around(counts: &Histogram) -> Self {
        let positive = counts.values().copied().filter(|&count| count > 0);
        let lowest = power_of(positive.clone().min().unwrap_or(1)).floor();
        let highest = power_of(positive.max().unwrap_or(1)).ceil();
        Self { lowest, highest: highest.max(lowest + 1.0) }
    }

    fn share(&self, power: f64) -> f64 {
        (power - self.lowest + POWERS_BELOW_LOWEST) / (self.highest - self.lowest + POWERS_BELOW_LOWEST)
    }

    /// They are counted down from the top, so that no count is above the highest.
    fn ticks(&self) -> Vec<Tick> {
        let step = ((self.highest - self.lowest) / MOST_POWER_STEPS).ceil() as usize;
        let powers = (self.lowest as u32..=self.highest as u32).rev().step_by(step).map(f64::from);
        powers.map(|power| Tick { share: self.share(power), label: power_of_ten_label(power) }).collect()
    }
}

fn power_of(count: u128) -> f64 {
    (count as f64).log10()
}

fn draw(series: &Series, axes: &Axes, shows_title: bool) -> Picture {
    let greatest_key = series.counts.keys().max().copied().unwrap_or(1);
    let keys_end = KEY_HEADROOM * f64::from(greatest_key) + 1.0;
    let scale = PowerScale::around(series.counts);
    let top_of = |(key, count): (u32, u128)| axes.at(f64::from(key) / keys_end, scale.share(power_of(count)));

    let mut present = Vec::new();
    let mut all_marks = Vec::new();
    for parity in &PARITIES {
        let tops: Vec<Point> = parity.bins(series.counts).map(top_of).collect();
        if !tops.is_empty() {
            present.push(parity);
            all_marks.push(marks(&tops, axes, axes.data_width() / keys_end, parity.colour));
        }
    }
    let data = html! {
        @for marks in all_marks { (marks) }
        (legend(&present, axes))
    };

    let mut x_ticks = Vec::new();
    for key in round_values(keys_end, axes.data_width() / WIDTH_PER_KEY_LABEL) {
        if key.fract() == 0.0 {
            x_ticks.push(Tick { share: key / keys_end, label: html! { (key) } });
        }
    }
    let labels = Labels {
        title: series.title,
        shows_title,
        x_title: series.key_label,
        y_title: Some(html! { (series.count_label) }),
        x_ticks,
        y_ticks: scale.ticks(),
    };
    axes.draw(&labels, &data)
}

/// Bars up to these points, or dots on them. Each key has this much `room` along the axis.
fn marks(tops: &[Point], axes: &Axes, room: f64, colour: &str) -> Markup {
    let bar_width = (BAR_SHARE * room).min(WIDEST_BAR);
    if bar_width < THINNEST_BAR {
        return dots(tops, (DOT_PER_ROOM * room).clamp(SMALLEST_DOT, LARGEST_DOT), colour);
    }
    let foot = axes.at(0.0, 0.0).y();
    let bars: String = tops.iter().map(|&top| path::line(Point::new(top.x(), foot), top)).collect();
    html! { path d=(bars) fill="none" stroke=(colour) stroke-width=(to_hundredths(bar_width)) {} }
}

fn dots(centres: &[Point], width: f64, colour: &str) -> Markup {
    html! {
        path d=(path::dots(centres)) fill="none" stroke=(colour) stroke-width=(to_hundredths(width))
            stroke-linecap="round" {}
    }
}

/// It ends at the right edge, on the line of the title.
fn legend(present: &[&Parity], axes: &Axes) -> Markup {
    let mut entries = Vec::new();
    let mut right = axes.at(1.0, 1.0).x();
    for parity in present.iter().rev() {
        let name = if present.len() == 1 { format!("all {}", parity.name) } else { parity.name.to_owned() };
        let left = right - width_of(&name);
        let dot = Point::new(left - LEGEND_DOT, TITLE_BASELINE - DIGIT_HALF_HEIGHT * FONT_SIZE);
        entries.push(html! {
            (dots(&[dot], LEGEND_DOT, parity.colour))
            text x=(to_hundredths(left)) y=(TITLE_BASELINE) { (name) }
        });
        right = left - 3.0 * LEGEND_DOT;
    }
    html! { @for entry in entries { (entry) } }
}
