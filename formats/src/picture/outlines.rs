//! SVG as plain paths, letters included. The font is built in, so pictures look the same on every machine.

use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};

use crate::picture::error::PictureError;

pub fn of(svg: &str) -> Result<Tree, PictureError> {
    let font = FontdbResolver::new(built_in_fonts);
    let resolvers = Resolvers { font: &font, ..Resolvers::default() };
    Ok(Tree::from_str(svg, &Options::default(), &resolvers)?)
}

fn built_in_fonts() -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    fonts.load_font_data(dejavu::sans::regular().to_vec());
    fonts
}
