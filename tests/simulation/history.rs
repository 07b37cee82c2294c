//! What happened under one seed.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Declares the enum together with the list of its variants.
macro_rules! events {
    ($($name:ident,)*) => {
        /// Something that a check is about. A check whose event never occurs shows nothing.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Event {
            $($name,)*
        }

        impl Event {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

events! {
    LedgerChecked,
    ResultAcknowledged,
    ResultDropped,
    RangeAudited,
    RangeDisputed,
    RangeWithdrawn,
    WorkerShutOut,
    WorkerOutdated,
    OlderWorkerServed,
    WorkerKilled,
    WorkerTerminated,
    WorkerFrozen,
    StatementFailed,
    CommitFailed,
    DiskFull,
    CrashBeforeReplies,
    CoordinatorClosed,
    SteeredThroughFolder,
    RunDeleted,
    RunComplete,
    PartFinished,
    EnoughBoards,
    OutOfTime,
    Archived,
    Merged,
    MergedFromArchives,
    RemainderSearched,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct History {
    counts: BTreeMap<Event, u64>,
    /// A hash of every detail noted so far, in order.
    fingerprint: u64,
}

impl History {
    pub fn count(&mut self, event: Event) {
        *self.counts.entry(event).or_default() += 1;
    }

    /// Notes something that must be the same whenever this seed is played.
    pub fn note(&mut self, detail: impl Hash) {
        let mut hasher = DefaultHasher::new();
        (self.fingerprint, detail).hash(&mut hasher);
        self.fingerprint = hasher.finish();
    }

    pub fn add_counts_to(&self, totals: &mut BTreeMap<Event, u64>) {
        for (&event, count) in &self.counts {
            *totals.entry(event).or_default() += count;
        }
    }
}
