//! Pictures as pixels. The font is built in, so they look the same on every machine.

use anyhow::{Context, Result};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};

use super::Picture;

/// Twice the nominal size is sharp in print.
const PRINT_SCALE: f64 = 2.0;
const MOST_PIXELS_ACROSS: f64 = 5000.0;

pub fn pixels(picture: &Picture, scale: f64) -> Result<Pixmap> {
    let font = FontdbResolver::new(|| {
        let mut fonts = fontdb::Database::new();
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        fonts
    });
    let tree = Tree::from_str(&picture.svg(), &Options::default(), &Resolvers { font: &font, ..Resolvers::default() })?;
    let [width, height] = [picture.size.x, picture.size.y].map(|side| (side.ceil() * scale) as u32);
    let mut pixmap = Pixmap::new(width, height).context("the picture has no area")?;
    resvg::render(&tree, Transform::from_scale(scale as f32, scale as f32), &mut pixmap.as_mut());
    Ok(pixmap)
}

pub fn png(picture: &Picture) -> Result<Vec<u8>> {
    let scale = PRINT_SCALE.min(MOST_PIXELS_ACROSS / picture.size.x.max(picture.size.y));
    Ok(pixels(picture, scale)?.encode_png()?)
}
