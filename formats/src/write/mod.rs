//! Writes lists of boards, their checks, histograms, witnesses, tables of spectra and tables of counts, in each format.

mod boards;
mod checks;
mod format;
mod histograms;
mod punctuation;
mod rows;
mod spectra;
mod table;
mod witnesses;

pub use boards::BoardWriter;
#[cfg(test)]
pub(crate) use boards::written;
pub use checks::CheckedBoard;
pub use format::{Format, ListFormat};
pub use histograms::write_histograms;
pub use punctuation::Punctuation;
pub use spectra::write_spectra;
pub use table::{TableFormat, write_table};
pub use witnesses::write_witnesses;
