//! What a user may choose about any picture.

use crate::picture::width::{MILLIMETRES_PER_INCH, Width};

/// On paper a unit is ⅔ of a point, so words of 12 units are set in 8 points.
const UNITS_PER_MILLIMETRE: f64 = 108.0 / MILLIMETRES_PER_INCH;
/// A column of 8.5 cm. So a picture that is drawn with no width, and then fitted to a column, can be read.
pub(super) const USUAL_UNITS_ACROSS: f64 = 360.0;
/// Outside these widths, which are about 6 and 18 cm, the words shrink or grow with the picture.
const FEWEST_UNITS_ACROSS: f64 = 250.0;
const MOST_UNITS_ACROSS: f64 = 770.0;

/// The width of a picture, and whether it has a caption.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub width: Option<Width>,
    pub has_caption: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { width: None, has_caption: true }
    }
}

impl Options {
    /// How many units wide a picture is laid out, so that its words come out in a size that can be read.
    pub(super) fn units_across(self) -> f64 {
        let units = match self.width {
            None => USUAL_UNITS_ACROSS,
            Some(Width::Millimetres(millimetres)) => millimetres * UNITS_PER_MILLIMETRE,
            // More pixels make the same picture sharper.
            Some(Width::Pixels(pixels)) => f64::from(pixels).min(USUAL_UNITS_ACROSS),
        };
        units.clamp(FEWEST_UNITS_ACROSS, MOST_UNITS_ACROSS).round()
    }
}
