//! How the number of perfect boards grows with the size.

use std::f64::consts::GOLDEN_RATIO;

use coinperm_core::BigUint;
use maud::{Markup, html};

use crate::picture::axes::{Axes, Labels, Tick, exponent, power_of_ten_label, round_values};
use crate::picture::options::Options;
use crate::picture::page::Page;
use crate::picture::path;
use crate::picture::point::{Point, to_hundredths};
use crate::picture::still::Picture;
use crate::picture::text::{FONT_SIZE, width_of};
use crate::table::{Cell, Count, Estimate, Table};
use crate::words::approximate;

/// One for each set of symbols. They stay apart for a colour-blind reader.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
/// A plot has room for this many sets of symbols.
pub const MOST_SETS: usize = COLOURS.len();
/// The set for which a law of growth is conjectured.
pub const SET_WITH_A_LAW: &str = "012";
/// The name of the panel that shows only that set.
pub const LAW_PANEL: &str = "law";
/// The names of the panels, from the top down.
pub const PANEL_NAMES: [&str; 3] = [COUNT.name, ROOT.name, LAW.name];

const LEGEND_ROW_HEIGHT: f64 = 16.0;
/// The room for the dash before a set's name, and for the gap after it.
const LEGEND_ENTRY_ROOM: f64 = 30.0;
const MARK_RADIUS: f64 = 3.5;
const MOST_VALUE_STEPS: f64 = 6.0;
/// A scale goes past its values by this share of their spread, which is taken to be at least the second figure.
const HEADROOM: f64 = 0.08;
const LEAST_SPREAD: f64 = 0.5;

/// One way to look at the counts.
struct Panel {
    name: &'static str,
    title: &'static str,
    y_title: fn() -> Markup,
    only_set: Option<&'static str>,
    /// What is plotted for a size and a count. It rises with the count.
    value: fn(f64, f64) -> f64,
    label: fn(f64) -> Markup,
    /// A value to draw a named line at.
    reference: Option<(f64, &'static str)>,
}

const PANELS: [Panel; 3] = [COUNT, ROOT, LAW];

const COUNT: Panel = Panel {
    name: "count",
    title: "P(n), the number of perfect n×n boards",
    y_title: || html! { "P(n)" },
    only_set: None,
    value: |_, count| count.log10(),
    label: power_of_ten_label,
    reference: None,
};

const ROOT: Panel = Panel {
    name: "root",
    title: "The growth for each cell, beside the square of the golden ratio φ",
    y_title: || html! { "n²-th root of P(n)" },
    only_set: None,
    value: |size, count| count.powf(size.powi(-2)),
    label: plain_label,
    reference: Some((GOLDEN_RATIO * GOLDEN_RATIO, "φ²")),
};

const LAW: Panel = Panel {
    name: LAW_PANEL,
    title: "The count on 012, divided by a conjectured law",
    y_title: || html! { "P(n) · n⁴ / φ" (exponent("2n²")) },
    only_set: Some(SET_WITH_A_LAW),
    value: |size, count| count * size.powi(4) / GOLDEN_RATIO.powf(2.0 * size * size),
    label: plain_label,
    reference: None,
};

fn plain_label(value: f64) -> Markup {
    html! { (to_hundredths(value)) }
}

/// The positive counts of one set of symbols.
struct Curve {
    name: String,
    colour: &'static str,
    marks: Vec<Mark>,
}

struct Mark {
    size: f64,
    /// For an exact count, all three of its numbers are that.
    count: Estimate,
    is_exact: bool,
    is_trusted: bool,
}

impl Mark {
    fn of(cell: Cell) -> Option<Self> {
        let count = match cell.count {
            Count::Exact(count) if *count > BigUint::ZERO => {
                let perfect = approximate(count);
                Estimate { perfect, low: perfect, high: perfect }
            }
            // A logarithmic scale has no room for a low end of 0.
            other => other.estimate().map(|estimate| Estimate { low: estimate.low.max(1.0), ..estimate })?,
        };
        let is_exact = cell.count.exact().is_some();
        Some(Self { size: cell.size as f64, count, is_exact, is_trusted: cell.count.caveat().is_none() })
    }
}

/// The first [`MOST_SETS`] sets of a table, in panels one above another, unless there is no count to show.
///
/// `only_panel` is one of [`PANEL_NAMES`].
pub fn page(table: &Table, only_panel: Option<&str>, options: Options) -> Option<Picture> {
    // At size 1 every board is perfect, which says nothing of the growth.
    let sizes: Vec<usize> = table.sizes.iter().copied().filter(|&size| size > 1).collect();
    let mut curves = Vec::new();
    for (set, colour) in table.sets.iter().zip(COLOURS) {
        if only_panel == Some(LAW_PANEL) && set.symbols.to_string() != SET_WITH_A_LAW {
            continue;
        }
        let cells = table.cells().filter(|cell| cell.set.symbols == set.symbols && sizes.contains(&cell.size));
        let marks: Vec<Mark> = cells.filter_map(Mark::of).collect();
        if !marks.is_empty() {
            curves.push(Curve { name: set.symbols.to_string(), colour, marks });
        }
    }
    if curves.is_empty() {
        return None;
    }

    let mut page = Page::new(options);
    add_legend(&mut page, &curves);
    for panel in PANELS.iter().filter(|panel| only_panel.is_none_or(|name| name == panel.name)) {
        let is_shown = |curve: &&Curve| panel.only_set.is_none_or(|set| set == curve.name);
        let shown: Vec<&Curve> = curves.iter().filter(is_shown).collect();
        if !shown.is_empty() {
            let plot = draw_panel(panel, &shown, &sizes, page.width());
            page.add_figure(plot.size(), plot.body());
            page.add_caption(panel.title);
        }
    }
    page.add_caption("A dot is exact. A ring is an estimate, and its bar is the 95% interval.");
    if curves.iter().flat_map(|curve| &curve.marks).any(|mark| !mark.is_trusted) {
        page.add_words("An interval marked † is not to be trusted.");
    }
    Some(page.finish("The growth of the number of perfect boards".to_owned()))
}

/// The name of each set in its colour, in as many rows as they need.
fn add_legend(page: &mut Page, curves: &[Curve]) {
    let widest_name = curves.iter().map(|curve| width_of(&curve.name)).fold(0.0, f64::max);
    let entry_width = widest_name + LEGEND_ENTRY_ROOM;
    let page_width = page.width();
    for row in curves.chunks((page_width / entry_width) as usize) {
        let indent = (page_width - entry_width * row.len() as f64) / 2.0;
        let entries = html! {
            @for (index, curve) in row.iter().enumerate() {
                @let x = indent + (index as f64 + 0.5) * entry_width;
                text x=(to_hundredths(x)) y=(FONT_SIZE) text-anchor="middle" font-size=(FONT_SIZE)
                    fill=(curve.colour) { "— " (curve.name) }
            }
        };
        page.add_figure(Point::new(page_width, LEGEND_ROW_HEIGHT), &entries);
    }
}

/// The stretch of values that an axis shows.
struct Scale {
    start: f64,
    length: f64,
}

impl Scale {
    /// It shows all these values, with some room to spare.
    fn around(values: &[f64]) -> Self {
        let least = values.iter().copied().fold(f64::INFINITY, f64::min);
        let greatest = values.iter().copied().fold(least, f64::max);
        let room = HEADROOM * (greatest - least).max(LEAST_SPREAD);
        Self { start: least - room, length: greatest - least + 2.0 * room }
    }

    fn share(&self, value: f64) -> f64 {
        (value - self.start) / self.length
    }

    fn round_values(&self) -> Vec<f64> {
        let end = self.start + self.length;
        // They are counted from 0, which may lie below the scale.
        let mut values = round_values(end, MOST_VALUE_STEPS * end / self.length);
        values.retain(|&value| value >= self.start);
        values
    }
}

fn draw_panel(panel: &Panel, curves: &[&Curve], sizes: &[usize], page_width: f64) -> Picture {
    let mut values = Vec::new();
    for mark in curves.iter().flat_map(|curve| &curve.marks) {
        values.push((panel.value)(mark.size, mark.count.low));
        values.push((panel.value)(mark.size, mark.count.high));
    }
    if let Some((value, _)) = panel.reference {
        values.push(value);
    }
    let sizes: Vec<f64> = sizes.iter().map(|&size| size as f64).collect();
    let across = Scale::around(&sizes);
    let up = Scale::around(&values);
    let axes = Axes::across(page_width);
    let place = |size: f64, count: f64| axes.at(across.share(size), up.share((panel.value)(size, count)));

    let data = html! {
        @if let Some((value, name)) = panel.reference {
            @let start = axes.at(0.0, up.share(value));
            path d=(path::line(start, axes.at(1.0, up.share(value)))) stroke="currentColor" stroke-dasharray="5 4" {}
            (words_beside(start, name))
        }
        @for curve in curves { (draw_curve(curve, place)) }
    };
    let x_ticks = sizes.iter().map(|&size| Tick { share: across.share(size), label: plain_label(size) }).collect();
    let y_tick = |value| Tick { share: up.share(value), label: (panel.label)(value) };
    let y_ticks = up.round_values().into_iter().map(y_tick).collect();
    let y_title = Some((panel.y_title)());
    axes.draw(&Labels { title: panel.title, shows_title: false, x_title: "size n", y_title, x_ticks, y_ticks }, &data)
}

/// `place` gives the point for a size and a count.
fn draw_curve(curve: &Curve, place: impl Fn(f64, f64) -> Point) -> Markup {
    let centre_of = |mark: &Mark| place(mark.size, mark.count.perfect);
    let points: Vec<String> = curve.marks.iter().map(|mark| centre_of(mark).to_string()).collect();
    html! {
        polyline points=(points.join(" ")) fill="none" stroke=(curve.colour) {}
        @for mark in &curve.marks {
            @let centre = centre_of(mark);
            g stroke=(curve.colour) stroke-width="1.5" {
                path d=(path::line(place(mark.size, mark.count.low), place(mark.size, mark.count.high))) {}
                circle cx=(to_hundredths(centre.x())) cy=(to_hundredths(centre.y())) r=(MARK_RADIUS)
                    fill=(if mark.is_exact { curve.colour } else { "white" }) {}
            }
            @if !mark.is_trusted { (words_beside(centre, "†")) }
        }
    }
}

fn words_beside(point: Point, words: &str) -> Markup {
    html! { text x=(to_hundredths(point.x())) y=(to_hundredths(point.y())) dx="5" dy="-5" { (words) } }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::examples::example;

    #[test]
    fn estimates_are_rings_and_an_untrusted_one_is_marked_in_each_panel() {
        let svg = page(&example(), None, Options::default()).unwrap().svg();
        assert_eq!(svg.matches("<circle").count(), 2 * 3);
        assert_eq!(svg.matches(r#"r="3.5" fill="white""#).count(), 2 * 2);
        assert_eq!(svg.matches(">†<").count(), 2);
    }

    #[test]
    fn one_count_is_enough_but_zeros_are_not() {
        let mut table = example();
        table.sizes.truncate(1);
        assert!(!page(&table, None, Options::default()).unwrap().svg().contains("NaN"));
        table.counts = vec![Count::Exact(BigUint::ZERO)];
        assert!(page(&table, None, Options::default()).is_none());
    }
}
