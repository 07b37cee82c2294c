//! Writes lists of boards, and histograms, in the formats that can be exported.

mod boards;
mod format;
mod histograms;

pub use boards::BoardWriter;
#[cfg(test)]
pub(crate) use boards::written;
pub use format::{Format, ListFormat};
pub use histograms::write_histograms;
