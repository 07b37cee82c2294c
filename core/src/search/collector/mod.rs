//! Adds up what a search finds. The collectors take each weight as they are given it, and know nothing of symmetry.

mod cycles;
mod hits;
mod shared_spectra;
mod spectra;
mod spectrum_table;

pub(super) use cycles::CycleCollector;
pub(super) use hits::HitCollector;
pub use shared_spectra::SharedSpectra;
