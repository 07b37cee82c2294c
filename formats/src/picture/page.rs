//! A picture that is put together from the top down, out of figures and words.

use maud::{Markup, html};

use crate::picture::options::{Options, USUAL_UNITS_ACROSS};
use crate::picture::point::{Point, to_hundredths};
use crate::picture::still::Picture;
use crate::picture::text::{FONT_SIZE, wrap};

const LINE_HEIGHT: f64 = 16.0;
/// The room on each side of a line of words, and above a paragraph.
const WORDS_MARGIN: f64 = 4.0;
/// A picture that is given no width is at least this many pixels wide.
const LEAST_USUAL_PIXELS: f64 = 1.5 * USUAL_UNITS_ACROSS;
/// A narrower figure with a caption is centred in this width, so that its marks are not enlarged without limit.
pub const NARROWEST_FIGURE: f64 = 300.0;

pub struct Page {
    options: Options,
    height: f64,
    usual_pixels_across: f64,
    parts: Vec<Markup>,
}

impl Page {
    pub fn new(options: Options) -> Self {
        Self { options, height: 0.0, usual_pixels_across: LEAST_USUAL_PIXELS, parts: Vec::new() }
    }

    /// A figure with its title as the caption beneath it.
    pub fn captioned(size: Point, figure: &Markup, title: String, options: Options) -> Picture {
        let mut page = Self::new(options);
        if size.x() < NARROWEST_FIGURE {
            let indent = Point::new((NARROWEST_FIGURE - size.x()) / 2.0, 0.0);
            let centred = html! { g transform={"translate(" (indent) ")"} { (figure) } };
            page.add_figure(Point::new(NARROWEST_FIGURE, size.y()), &centred);
        } else {
            page.add_figure(size, figure);
        }
        page.add_caption(&title);
        page.finish(title)
    }

    pub fn width(&self) -> f64 {
        self.options.units_across()
    }

    /// Scales `figure`, which has this size, to fill the width.
    pub fn add_figure(&mut self, size: Point, figure: &Markup) {
        let scale = self.width() / size.x();
        let transform = format!("translate(0 {}) scale({scale:.5})", to_hundredths(self.height));
        self.parts.push(html! { g transform=(transform) { (figure) } });
        self.height += scale * size.y();
        self.prefer_pixels_across(size.x());
    }

    /// For fine detail. It counts only where no width is given.
    pub fn prefer_pixels_across(&mut self, pixels: f64) {
        self.usual_pixels_across = self.usual_pixels_across.max(pixels);
    }

    /// Words that a paper's own caption could replace.
    pub fn add_caption(&mut self, words: &str) {
        if self.options.has_caption {
            self.add_words(words);
        }
    }

    /// Words without which the picture would mislead. They stay when there is no caption.
    pub fn add_words(&mut self, words: &str) {
        self.height += WORDS_MARGIN;
        for line in wrap(words, self.width() - 2.0 * WORDS_MARGIN) {
            let baseline = to_hundredths(self.height + FONT_SIZE);
            self.parts.push(html! {
                text x=(self.width() / 2.0) y=(baseline) text-anchor="middle" font-size=(FONT_SIZE)
                    fill="currentColor" { (line) }
            });
            self.height += LINE_HEIGHT;
        }
    }

    /// `title` describes the picture to those who cannot see it.
    pub fn finish(self, title: String) -> Picture {
        let body = html! { @for part in &self.parts { (part) } };
        let picture = Picture::new(Point::new(self.width(), self.height), title, body);
        picture.with_usual_pixels_across(self.usual_pixels_across).with_width(self.options.width)
    }
}
