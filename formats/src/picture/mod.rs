//! Pictures. Each still is drawn once, as SVG, and `raster` turns that into pixels.

pub mod board;
mod error;
pub mod maze;
pub mod play;
pub mod plot;
mod point;
mod raster;
pub mod state_graph;
mod still;
mod style;
pub mod torus;
mod trajectory;

pub use error::PictureError;
pub use still::{ImageFormat, Picture};
