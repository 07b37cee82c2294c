//! Pictures. Each still is drawn once, as SVG. `outlines` turns that into paths, for `raster` and `pdf`.
//!
//! Lengths are in a picture's own units, and `options` says how many of those go across. Angles are in radians, with x
//! to the right and y downward, so they grow clockwise.

mod axes;
pub mod board;
mod component;
mod error;
mod forest;
mod graph_layout;
pub mod growth;
pub mod histogram;
pub mod interval_plot;
pub mod maze;
pub mod maze_puzzle;
pub mod maze_solution;
mod options;
mod outlines;
mod packing;
mod page;
mod path;
mod pdf;
pub mod play;
pub mod plot;
mod point;
mod raster;
pub mod state_graph;
mod still;
mod style;
#[cfg(test)]
mod tests;
mod text;
pub mod tikz;
pub mod torus;
mod trajectory;
mod width;

pub use error::PictureError;
pub use options::Options;
pub use still::{ImageFormat, Picture};
pub use trajectory::State;
pub use width::{Width, WidthError};
