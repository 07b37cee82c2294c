//! How far a search has come in its own part of the space.

use coinperm_coordinator::internal::Report;
use coinperm_core::BigUint;
use coinperm_formats::words::{approximate, percent};

/// Both count shards.
pub struct PartProgress {
    done: BigUint,
    whole: BigUint,
}

impl PartProgress {
    /// It is known only if the report names every gap.
    pub fn of(report: &Report) -> Option<Self> {
        let part = report.part?.shards(&report.shards);
        let names_every_gap = report.gaps.len() as u64 == report.gap_count;
        if !names_every_gap || report.draws_samples() {
            return None;
        }
        let mut missing = BigUint::ZERO;
        for gap in &report.gaps {
            let start = gap.start().max(part.start());
            let end = gap.end().min(part.end());
            if start < end {
                missing += end - start;
            }
        }
        let whole = part.len();
        // Only gaps that overlap could add up to more.
        (missing <= whole).then(|| Self { done: &whole - missing, whole })
    }

    pub fn is_all_done(&self) -> bool {
        self.done == self.whole
    }

    /// From 0 to 1.
    pub fn share(&self) -> f64 {
        if self.is_all_done() { 1.0 } else { approximate(&self.done) / approximate(&self.whole) }
    }

    pub fn percent(&self) -> String {
        percent(&self.done, &self.whole)
    }
}

/// Whether the run, or the part to which it is limited, has no shard left.
pub fn has_searched_its_shards(report: &Report) -> bool {
    report.gap_count == 0 || PartProgress::of(report).is_some_and(|part| part.is_all_done())
}
