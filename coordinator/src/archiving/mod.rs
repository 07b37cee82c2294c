//! Packs a run into an archive of bounded size, however many results it has.
//!
//! Where the results fit, they go in as they are. Otherwise neighbours are joined into long ranges, which add up to the
//! same totals. A *sample* of the short ones is left between those, so that a referee can recompute a small share:
//!
//! ```text
//! in the folder     |a|b|c|d|e|f|g|h|   |i|j|k|l|
//! in the archive    |a  b c|d|e f g h|   |i j|k|l|       the sample is d and k
//! ```
//!
//! How well results compress is known only afterwards. So `attempts` writes with a smaller and smaller `sample` until
//! the archive fits. Each attempt streams the results through a `joiner`, and stops as soon as it is too large.

mod attempts;
mod joiner;
mod sample;
#[cfg(test)]
mod tests;

pub use attempts::{MOST_BYTES_BESIDE_BOARDS, pack_run};
