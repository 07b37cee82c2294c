//! The frame of a plot: its title, its grid, and the labels along its axes.

use maud::{Markup, html};

use crate::picture::path;
use crate::picture::point::{Point, to_hundredths};
use crate::picture::still::Picture;
use crate::picture::style::FAINT;
use crate::picture::text::FONT_SIZE;

/// The room for labels around the data.
const LEFT_MARGIN: f64 = 56.0;
const RIGHT_MARGIN: f64 = 18.0;
const TOP_MARGIN: f64 = 30.0;
const BOTTOM_MARGIN: f64 = 42.0;
pub const TITLE_BASELINE: f64 = 17.0;
const Y_TITLE_BASELINE: f64 = 15.0;
const LEAST_HEIGHT: f64 = 150.0;
const HEIGHT_PER_WIDTH: f64 = 0.15;
const TICK_LENGTH: f64 = 4.0;
/// Where each kind of label is, from its place on an axis.
const Y_LABEL_OFFSET: Point = Point::new(-7.0, 4.0);
const X_LABEL_OFFSET: Point = Point::new(0.0, 17.0);
const X_TITLE_OFFSET: Point = Point::new(0.0, 35.0);
/// A round step is one of these times a power of ten.
const ROUND_FACTORS: [f64; 4] = [1.0, 2.0, 5.0, 10.0];

/// A labelled place on an axis.
pub struct Tick {
    /// How far along the axis it is, from 0 to 1.
    pub share: f64,
    pub label: Markup,
}

/// All the words of a plot.
pub struct Labels<'a> {
    pub title: &'a str,
    /// If not, the title is only for those who cannot see the plot.
    pub shows_title: bool,
    pub x_title: &'a str,
    pub y_title: Option<Markup>,
    pub x_ticks: Vec<Tick>,
    pub y_ticks: Vec<Tick>,
}

/// Multiples of a round step from 0 up to `end`, with no more than `most_steps` steps to it.
pub fn round_values(end: f64, most_steps: f64) -> Vec<f64> {
    let power_of_ten = 10_f64.powf((end / most_steps).log10().floor());
    let round_steps = ROUND_FACTORS.map(|factor| factor * power_of_ten);
    let step = round_steps.into_iter().find(|step| end / step <= most_steps).unwrap_or(end);
    let step_count = (end / step) as u32;
    (0..=step_count).map(|index| f64::from(index) * step).collect()
}

pub fn power_of_ten_label(power: f64) -> Markup {
    html! { "10" (exponent(&to_hundredths(power).to_string())) }
}

/// It must end its label, since what follows would be raised too.
pub fn exponent(words: &str) -> Markup {
    html! { tspan dy="-5" font-size="9" { (words) } }
}

pub struct Axes {
    size: Point,
}

impl Axes {
    /// The frame of a plot of this size, labels included.
    pub fn new(size: Point) -> Self {
        Self { size }
    }

    /// The frame of a plot across a page. On a wider page it is taller too, though not in proportion.
    pub fn across(page_width: f64) -> Self {
        Self::new(Point::new(page_width, LEAST_HEIGHT + HEIGHT_PER_WIDTH * page_width))
    }

    pub fn data_width(&self) -> f64 {
        self.size.x() - LEFT_MARGIN - RIGHT_MARGIN
    }

    /// The point that is these shares of the way rightward and upward across the data's area.
    pub fn at(&self, x_share: f64, y_share: f64) -> Point {
        let data_height = self.size.y() - TOP_MARGIN - BOTTOM_MARGIN;
        Point::new(LEFT_MARGIN + x_share * self.data_width(), TOP_MARGIN + (1.0 - y_share) * data_height)
    }

    pub fn draw(&self, labels: &Labels, data: &Markup) -> Picture {
        let body = html! {
            g fill="currentColor" font-size=(FONT_SIZE) {
                @if labels.shows_title {
                    text x=(LEFT_MARGIN) y=(TITLE_BASELINE) font-size="14" { (labels.title) }
                }
                @if let Some(y_title) = &labels.y_title {
                    @let place = Point::new(Y_TITLE_BASELINE, self.at(0.0, 0.5).y());
                    text transform={"translate(" (place) ") rotate(-90)"} text-anchor="middle" { (y_title) }
                }
                @for tick in &labels.y_ticks {
                    path d=(self.line_across(tick.share)) stroke=(FAINT) stroke-opacity="0.35" {}
                    (text(self.at(0.0, tick.share) + Y_LABEL_OFFSET, "end", &tick.label))
                }
                (data)
                path d=(self.line_across(0.0)) stroke=(FAINT) {}
                @for tick in &labels.x_ticks {
                    @let foot = self.at(tick.share, 0.0);
                    path d={"M" (foot) "v" (TICK_LENGTH)} stroke=(FAINT) {}
                    (text(foot + X_LABEL_OFFSET, "middle", &tick.label))
                }
                (text(self.at(0.5, 0.0) + X_TITLE_OFFSET, "middle", &html! { (labels.x_title) }))
            }
        };
        Picture::new(self.size, labels.title.to_owned(), body)
    }

    fn line_across(&self, y_share: f64) -> String {
        path::line(self.at(0.0, y_share), self.at(1.0, y_share))
    }
}

fn text(at: Point, anchor: &str, words: &Markup) -> Markup {
    html! { text x=(to_hundredths(at.x())) y=(to_hundredths(at.y())) text-anchor=(anchor) { (words) } }
}
