//! A still picture, and the forms in which it leaves: an SVG file, a PNG file, or an element of a page.

use maud::{Markup, html};
use resvg::tiny_skia::Pixmap;

use crate::picture::error::PictureError;
use crate::picture::point::{Point, to_hundredths};
use crate::picture::raster;
use crate::picture::style::INK;

const FONT: &str = "DejaVu Sans, Verdana, sans-serif";
/// The room under a figure for its caption.
const CAPTION_HEIGHT: f64 = 44.0;
const CAPTION_FONT_SIZE: f64 = 15.0;
/// Under a figure wider than this, the caption grows in proportion.
const CAPTION_GROWS_FROM_WIDTH: f64 = 1000.0;
/// The width of a typical letter, as a share of the font's size.
const LETTER_WIDTH: f64 = 0.6;
/// Twice the nominal size is sharp in print.
const PRINT_SCALE: f64 = 2.0;
const MOST_PIXELS_ACROSS: f64 = 5000.0;

/// A kind of file for a still picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageFormat {
    Svg,
    Png,
}

/// A drawing, with its size in pixels and a description for those who cannot see it.
pub struct Picture {
    size: Point,
    title: String,
    body: Markup,
}

impl Picture {
    pub(super) fn new(size: Point, title: String, body: Markup) -> Self {
        Self { size, title, body }
    }

    /// A drawing with its title written beneath it. A narrow one is centred over the words.
    pub(super) fn captioned(figure_size: Point, title: String, figure: &Markup) -> Self {
        let scale = (figure_size.x() / CAPTION_GROWS_FROM_WIDTH).max(1.0);
        // One more letter on each side is the margin.
        let letters = title.chars().count() + 2;
        let caption_width = LETTER_WIDTH * CAPTION_FONT_SIZE * letters as f64;
        let width = figure_size.x().max(caption_width);
        let indent = (width - figure_size.x()) / 2.0;
        let baseline = figure_size.y() + 0.5 * CAPTION_HEIGHT * scale;
        let body = html! {
            g transform={"translate(" (to_hundredths(indent)) ")"} { (figure) }
            text x=(to_hundredths(width / 2.0)) y=(to_hundredths(baseline)) text-anchor="middle"
                font-size=(to_hundredths(CAPTION_FONT_SIZE * scale)) fill="currentColor" { (title) }
        };
        let height = figure_size.y() + CAPTION_HEIGHT * scale;
        Self::new(Point::new(width, height), title, body)
    }

    /// The drawing alone, to be placed in another.
    pub(super) fn body(&self) -> &Markup {
        &self.body
    }

    /// An element for a page, whose colours and width it takes.
    pub fn inline(&self) -> Markup {
        html! { svg viewBox=(self.view_box()) role="img" aria-label=(self.title) { (self.body) } }
    }

    /// The bytes of a file.
    pub fn encode(&self, format: ImageFormat) -> Result<Vec<u8>, PictureError> {
        match format {
            ImageFormat::Svg => Ok(self.svg().into_bytes()),
            ImageFormat::Png => self.png(),
        }
    }

    /// An SVG file, on white.
    pub fn svg(&self) -> String {
        let markup = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(self.size.x().ceil()) height=(self.size.y().ceil())
                viewBox=(self.view_box()) color=(INK) font-family=(FONT) {
                title { (self.title) }
                rect width="100%" height="100%" fill="white" {}
                (self.body)
            }
        };
        markup.into_string() + "\n"
    }

    fn png(&self) -> Result<Vec<u8>, PictureError> {
        let longer_side = self.size.x().max(self.size.y());
        let scale = PRINT_SCALE.min(MOST_PIXELS_ACROSS / longer_side);
        self.pixels(scale)?.encode_png().map_err(|cause| PictureError::Png(cause.into()))
    }

    pub(super) fn pixels(&self, scale: f64) -> Result<Pixmap, PictureError> {
        raster::render(&self.svg(), self.size, scale)
    }

    fn view_box(&self) -> String {
        format!("0 0 {} {}", self.size.x().ceil(), self.size.y().ceil())
    }
}
