//! How wide a picture is asked to be.

use std::ops::RangeInclusive;
use std::str::FromStr;

pub(super) const MILLIMETRES_PER_INCH: f64 = 25.4;
/// As in CSS.
const PIXELS_PER_INCH: f64 = 96.0;
/// Each unit of length, in millimetres. `pt` is TeX's point, so that what `\the\columnwidth` prints fits the column.
const UNITS: [(&str, f64); 5] = [
    ("cm", 10.0),
    ("mm", 1.0),
    ("in", MILLIMETRES_PER_INCH),
    ("pt", MILLIMETRES_PER_INCH / 72.27),
    ("bp", MILLIMETRES_PER_INCH / 72.0),
];
pub(super) const MOST_CENTIMETRES: u32 = 40;
const ALLOWED_MILLIMETRES: RangeInclusive<f64> = 20.0..=10.0 * MOST_CENTIMETRES as f64;
const ALLOWED_PIXELS: RangeInclusive<u32> = 100..=5000;

/// A width on paper, or on a screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    Millimetres(f64),
    Pixels(u32),
}

/// Why some text is no width.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WidthError {
    #[error("give a length such as 8.5cm, 85mm, 3.4in or 240pt, or a whole number of pixels such as 800px")]
    Unreadable,
    #[error("a length must be from 2cm to 40cm")]
    LengthOutOfRange,
    #[error("a number of pixels must be from 100 to 5000; a length needs its unit, as in 8.5cm")]
    PixelsOutOfRange,
}

impl Width {
    /// One column of a page that has two.
    pub(super) const COLUMN: Self = Self::Millimetres(85.0);

    pub(super) fn millimetres(self) -> f64 {
        match self {
            Self::Millimetres(millimetres) => millimetres,
            Self::Pixels(pixels) => f64::from(pixels) / PIXELS_PER_INCH * MILLIMETRES_PER_INCH,
        }
    }
}

impl FromStr for Width {
    type Err = WidthError;

    fn from_str(text: &str) -> Result<Self, WidthError> {
        let text = text.trim().to_lowercase();
        for (unit, unit_millimetres) in UNITS {
            if let Some(number) = text.strip_suffix(unit) {
                let number: f64 = number.trim().parse().map_err(|_| WidthError::Unreadable)?;
                let millimetres = number * unit_millimetres;
                if !ALLOWED_MILLIMETRES.contains(&millimetres) {
                    return Err(WidthError::LengthOutOfRange);
                }
                return Ok(Self::Millimetres(millimetres));
            }
        }
        let number = text.strip_suffix("px").unwrap_or(&text);
        let pixels: u32 = number.trim().parse().map_err(|_| WidthError::Unreadable)?;
        if !ALLOWED_PIXELS.contains(&pixels) {
            return Err(WidthError::PixelsOutOfRange);
        }
        Ok(Self::Pixels(pixels))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inch_is_the_same_in_every_unit() {
        for text in ["1in", "2.54cm", "25.4 mm", "72.27pt", "72BP"] {
            let width: Width = text.parse().unwrap();
            assert!((width.millimetres() - 25.4).abs() < 1e-9, "{text}");
        }
        assert_eq!("800".parse(), Ok(Width::Pixels(800)));
        assert_eq!("800px".parse(), Ok(Width::Pixels(800)));
    }

    #[test]
    fn a_width_is_never_guessed() {
        for text in ["", "cm", "8.5", "8,5cm", "50%", "12em", "-800", r"\columnwidth"] {
            assert_eq!(text.parse::<Width>(), Err(WidthError::Unreadable), "{text}");
        }
        for text in ["0cm", "-8cm", "41cm", "nancm", "infin"] {
            assert_eq!(text.parse::<Width>(), Err(WidthError::LengthOutOfRange), "{text}");
        }
        assert_eq!("8".parse::<Width>(), Err(WidthError::PixelsOutOfRange));
    }
}
