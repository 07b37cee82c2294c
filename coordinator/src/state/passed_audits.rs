//! Counts the audits that have passed, and how far each was from the computation that it confirmed.

/// It counts the results of single leases, even where they are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PassedAudits {
    pub count: u64,
    /// Of those, the ones that are known to have had a second machine, and a second kernel.
    pub on_another_machine: u64,
    pub on_another_kernel: u64,
}

impl PassedAudits {
    pub fn add(&mut self, other: Self) {
        self.count += other.count;
        self.on_another_machine += other.on_another_machine;
        self.on_another_kernel += other.on_another_kernel;
    }

    /// Whether this many results can have had them.
    pub fn are_possible_among(self, results: u64) -> bool {
        self.count <= results && self.on_another_machine <= self.count && self.on_another_kernel <= self.count
    }
}
