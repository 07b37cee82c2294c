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
/// In the key to the marks: the room for a mark before its words, the gap after them, and half of the sample's bar.
const KEY_MARK_ROOM: f64 = 12.0;
const KEY_GAP: f64 = 14.0;
const KEY_HALF_BAR: Point = Point::new(0.0, 7.0);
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
    /// If so, the value is a power of ten, and only whole powers are labelled.
    is_logarithmic: bool,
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
    is_logarithmic: true,
    reference: None,
};

const ROOT: Panel = Panel {
    name: "root",
    title: "The growth for each cell, beside the square of the golden ratio φ",
    y_title: || html! { "n²-th root of P(n)" },
    only_set: None,
    value: |size, count| count.powf(size.powi(-2)),
    is_logarithmic: false,
    reference: Some((GOLDEN_RATIO * GOLDEN_RATIO, "φ²")),
};

const LAW: Panel = Panel {
    name: LAW_PANEL,
    title: "The count on 012, divided by a conjectured law",
    y_title: || html! { "P(n) · n⁴ / φ" (exponent("2n²")) },
    only_set: Some(SET_WITH_A_LAW),
    value: |size, count| count * size.powi(4) / GOLDEN_RATIO.powf(2.0 * size * size),
    is_logarithmic: false,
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
    let marks = || curves.iter().flat_map(|curve| &curve.marks);
    if marks().any(|mark| !mark.is_exact) {
        add_key_to_marks(&mut page);
    }
    for panel in PANELS.iter().filter(|panel| only_panel.is_none_or(|name| name == panel.name)) {
        let is_shown = |curve: &&Curve| panel.only_set.is_none_or(|set| set == curve.name);
        let shown: Vec<&Curve> = curves.iter().filter(is_shown).collect();
        if !shown.is_empty() {
            let plot = draw_panel(panel, &shown, &sizes, page.width());
            page.add_figure(plot.size(), plot.body());
            page.add_caption(panel.title);
        }
    }
    if marks().any(|mark| !mark.is_trusted) {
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

/// Tells estimates from exact counts. It is part of the legend, so that it stays when the caption goes.
fn add_key_to_marks(page: &mut Page) {
    let exact_words = "exact";
    let estimate_words = "estimate, 95% interval";
    let exact_width = KEY_MARK_ROOM + width_of(exact_words) + KEY_GAP;
    let indent = (page.width() - exact_width - KEY_MARK_ROOM - width_of(estimate_words)) / 2.0;
    let entry = |x: f64, is_exact: bool, words: &str| {
        let centre = Point::new(x + MARK_RADIUS, LEGEND_ROW_HEIGHT / 2.0);
        let half_bar = if is_exact { Point::ORIGIN } else { KEY_HALF_BAR };
        html! {
            (draw_mark(centre, [centre - half_bar, centre + half_bar], "currentColor", is_exact))
            text x=(to_hundredths(x + KEY_MARK_ROOM)) y=(FONT_SIZE) font-size=(FONT_SIZE)
                fill="currentColor" { (words) }
        }
    };
    let entries = html! { (entry(indent, true, exact_words)) (entry(indent + exact_width, false, estimate_words)) };
    page.add_figure(Point::new(page.width(), LEGEND_ROW_HEIGHT), &entries);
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

    /// It shows the whole numbers on both sides of these values too, so it has at least two.
    fn around_whole_numbers(values: &[f64]) -> Self {
        let whole_numbers: Vec<f64> = values.iter().flat_map(|value| [value.floor(), value.floor() + 1.0]).collect();
        Self::around(&whole_numbers)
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
    let up = if panel.is_logarithmic { Scale::around_whole_numbers(&values) } else { Scale::around(&values) };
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
    let mut y_ticks = Vec::new();
    for value in up.round_values() {
        if !panel.is_logarithmic {
            y_ticks.push(Tick { share: up.share(value), label: plain_label(value) });
        } else if to_hundredths(value).fract() == 0.0 {
            y_ticks.push(Tick { share: up.share(value), label: power_of_ten_label(value) });
        }
    }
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
            @let bar = [place(mark.size, mark.count.low), place(mark.size, mark.count.high)];
            (draw_mark(centre, bar, curve.colour, mark.is_exact))
            @if !mark.is_trusted { (words_beside(centre, "†")) }
        }
    }
}

/// A dot for an exact count, or a ring for an estimate, over a bar with these two ends.
fn draw_mark(centre: Point, bar: [Point; 2], colour: &str, is_exact: bool) -> Markup {
    html! {
        g stroke=(colour) stroke-width="1.5" {
            path d=(path::line(bar[0], bar[1])) {}
            circle cx=(to_hundredths(centre.x())) cy=(to_hundredths(centre.y())) r=(MARK_RADIUS)
                fill=(if is_exact { colour } else { "white" }) {}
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
        // The key has a dot and a ring too.
        assert_eq!(svg.matches("<circle").count(), 2 * 3 + 2);
        assert_eq!(svg.matches(r#"r="3.5" fill="white""#).count(), 2 * 2 + 1);
        assert_eq!(svg.matches(">†<").count(), 2);
    }

    #[test]
    fn the_key_is_there_exactly_when_an_estimate_is() {
        for has_caption in [true, false] {
            let svg = |table: &Table| page(table, Some("count"), Options { width: None, has_caption }).unwrap().svg();
            let mut table = example();
            assert!(svg(&table).contains(">estimate, 95% interval<"));
            table.sizes.truncate(1);
            assert!(!svg(&table).contains("estimate"));
        }
    }

    #[test]
    fn a_lone_count_lies_between_two_whole_powers_of_ten() {
        for (count, powers) in [(10_944_u32, ["4", "5"]), (1000, ["3", "4"]), (1, ["0", "1"])] {
            let table = Table { sizes: vec![3], counts: vec![Count::Exact(count.into())], ..example() };
            let svg = page(&table, Some("count"), Options::default()).unwrap().svg();
            let exponents = svg.split(r#"font-size="9">"#).skip(1).filter_map(|rest| rest.split('<').next());
            assert_eq!(exponents.collect::<Vec<_>>(), powers);
        }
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
