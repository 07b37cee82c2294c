//! SVG as pixels. The font is built in, so pictures look the same on every machine.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};

use crate::picture::error::PictureError;
use crate::picture::point::Point;

/// Renders `svg`, whose nominal size is `size`, at `scale` pixels to a unit.
pub fn render(svg: &str, size: Point, scale: f64) -> Result<Pixmap, PictureError> {
    let font = FontdbResolver::new(built_in_fonts);
    let resolvers = Resolvers { font: &font, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers)?;

    let width = (size.x().ceil() * scale) as u32;
    let height = (size.y().ceil() * scale) as u32;
    let mut pixmap = Pixmap::new(width, height).ok_or(PictureError::NoArea)?;
    resvg::render(&tree, Transform::from_scale(scale as f32, scale as f32), &mut pixmap.as_mut());
    Ok(pixmap)
}

fn built_in_fonts() -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    fonts.load_font_data(dejavu::sans::regular().to_vec());
    fonts
}
