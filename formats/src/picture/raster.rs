//! Paths as pixels, and pixels as PNG.

use png::{ColorType, Encoder, PixelDimensions, Unit};
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::Tree;

use crate::picture::error::PictureError;

/// Every pixel is opaque.
pub fn render(tree: &Tree, pixels_across: u32) -> Result<Pixmap, PictureError> {
    let scale = pixels_across as f32 / tree.size().width();
    let pixels_down = (tree.size().height() * scale).round() as u32;
    let mut pixmap = Pixmap::new(pixels_across, pixels_down).ok_or(PictureError::NoArea)?;
    pixmap.fill(Color::WHITE);
    resvg::render(tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    Ok(pixmap)
}

/// With a width in millimetres, the file says so, and LaTeX prints it that wide.
pub fn png(pixmap: &Pixmap, millimetres_across: Option<f64>) -> Result<Vec<u8>, PictureError> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(ColorType::Rgba);
    if let Some(millimetres) = millimetres_across {
        let per_metre = (1000.0 * f64::from(pixmap.width()) / millimetres).ceil() as u32;
        encoder.set_pixel_dims(Some(PixelDimensions { xppu: per_metre, yppu: per_metre, unit: Unit::Meter }));
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixmap.data())?;
    writer.finish()?;
    Ok(bytes)
}
