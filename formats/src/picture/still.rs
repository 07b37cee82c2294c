//! A still picture, and the forms in which it leaves: an SVG, PNG or PDF file, or an element of a web page.

use maud::{Markup, html};
use resvg::tiny_skia::Pixmap;
use resvg::usvg::Tree;

use crate::picture::error::PictureError;
use crate::picture::point::Point;
use crate::picture::style::INK;
use crate::picture::width::{MILLIMETRES_PER_INCH, Width};
use crate::picture::{outlines, pdf, raster};

const FONT: &str = "DejaVu Sans, Verdana, sans-serif";
/// A PNG that is given no width has twice the usual pixels, which is sharp in print, within this limit.
const PRINT_SCALE: f64 = 2.0;
const MOST_USUAL_PIXELS: f64 = 5000.0;
/// For a PNG whose width is a length.
const PRINT_PIXELS_PER_INCH: f64 = 300.0;

/// A kind of file for a still picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageFormat {
    Svg,
    Png,
    Pdf,
}

impl ImageFormat {
    /// The format of files with this extension, which is in lower case and has no dot.
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension {
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            "pdf" => Some(Self::Pdf),
            _ => None,
        }
    }
}

/// A drawing, with a description for those who cannot see it.
pub struct Picture {
    /// In the units of `body`, and whole.
    size: Point,
    title: String,
    body: Markup,
    width: Option<Width>,
    /// The width on a screen, if none is given.
    usual_pixels_across: f64,
}

impl Picture {
    pub(super) fn new(size: Point, title: String, body: Markup) -> Self {
        let size = Point::new(size.x().ceil(), size.y().ceil());
        Self { size, title, body, width: None, usual_pixels_across: size.x() }
    }

    pub(super) fn with_width(self, width: Option<Width>) -> Self {
        Self { width, ..self }
    }

    pub(super) fn with_usual_pixels_across(self, pixels: f64) -> Self {
        Self { usual_pixels_across: pixels.ceil(), ..self }
    }

    pub(super) fn size(&self) -> Point {
        self.size
    }

    /// The drawing alone, to be placed in another.
    pub(super) fn body(&self) -> &Markup {
        &self.body
    }

    /// An element for a web page, whose colours and width it takes.
    pub fn inline(&self) -> Markup {
        html! { svg viewBox=(self.view_box()) role="img" aria-label=(self.title) { (self.body) } }
    }

    /// The bytes of a file.
    pub fn encode(&self, format: ImageFormat) -> Result<Vec<u8>, PictureError> {
        match format {
            ImageFormat::Svg => Ok(self.svg().into_bytes()),
            ImageFormat::Png => self.png(),
            ImageFormat::Pdf => {
                let width = self.width.unwrap_or(Width::COLUMN);
                Ok(pdf::encode(&self.outlines()?, width.millimetres(), &self.title))
            }
        }
    }

    /// An SVG file, on white.
    pub fn svg(&self) -> String {
        match self.width {
            None => self.svg_of_width(self.usual_pixels_across, ""),
            Some(Width::Pixels(pixels)) => self.svg_of_width(pixels.into(), ""),
            Some(Width::Millimetres(millimetres)) => self.svg_of_width(millimetres, "mm"),
        }
    }

    fn svg_of_width(&self, width: f64, unit: &str) -> String {
        let height = width * self.size.y() / self.size.x();
        let length = |value: f64| format!("{}{unit}", (value * 1000.0).round() / 1000.0);
        let markup = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(length(width)) height=(length(height))
                viewBox=(self.view_box()) color=(INK) font-family=(FONT) {
                title { (self.title) }
                rect width="100%" height="100%" fill="white" {}
                (self.body)
            }
        };
        markup.into_string() + "\n"
    }

    fn png(&self) -> Result<Vec<u8>, PictureError> {
        let (pixels_across, millimetres) = match self.width {
            None => {
                let most = MOST_USUAL_PIXELS * self.size.x() / self.size.x().max(self.size.y());
                ((PRINT_SCALE * self.usual_pixels_across).min(most) as u32, None)
            }
            Some(Width::Pixels(pixels)) => (pixels, None),
            Some(Width::Millimetres(millimetres)) => {
                let pixels = millimetres / MILLIMETRES_PER_INCH * PRINT_PIXELS_PER_INCH;
                (pixels.round() as u32, Some(millimetres))
            }
        };
        raster::png(&self.pixels(pixels_across)?, millimetres)
    }

    pub(super) fn pixels(&self, pixels_across: u32) -> Result<Pixmap, PictureError> {
        raster::render(&self.outlines()?, pixels_across)
    }

    /// The drawing as paths, in its own units.
    pub(super) fn outlines(&self) -> Result<Tree, PictureError> {
        outlines::of(&self.svg_of_width(self.size.x(), ""))
    }

    fn view_box(&self) -> String {
        format!("0 0 {} {}", self.size.x(), self.size.y())
    }
}
