//! Adds up what a search finds. The collectors take each weight as they are given it, and know nothing of symmetry.

mod cycles;
mod hits;

pub(super) use cycles::CycleCollector;
pub(super) use hits::HitCollector;
