//! One table of spectra for all the threads that search a range, so that memory does not grow with their number.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};

use super::spectrum_table::SpectrumTable;
use crate::results::Tally;
use crate::space::Definition;

/// How many spectra the threads' own tables hold between them.
const SPECTRA_IN_OWN_TABLES: usize = 50_000;

/// The table of spectra of several [`Searcher`](crate::Searcher)s. Each keeps a small table of its own, and empties it
/// into this one whenever it is full.
///
/// Whether it overflows depends only on the boards searched, and not on who searched them, or when.
pub struct SharedSpectra {
    max_spectra: usize,
    spectra_per_thread: usize,
    table: Mutex<SpectrumTable>,
    /// It is set under the lock, and is apart from it so that a thread can look without waiting.
    has_overflowed: AtomicBool,
}

impl SharedSpectra {
    /// An empty table, for this many threads that search by `definition`.
    pub fn new(definition: &Definition, threads: usize) -> Self {
        let max_spectra = definition.max_spectra;
        // An allocator keeps freed memory for the thread that took it. So the threads must not take turns to grow this.
        let table = SpectrumTable::with_capacity(if definition.spectra { max_spectra } else { 0 });
        Self {
            max_spectra,
            spectra_per_thread: max_spectra.min(SPECTRA_IN_OWN_TABLES / threads.max(1)),
            table: Mutex::new(table),
            has_overflowed: AtomicBool::new(false),
        }
    }

    /// Moves the table into `tally`, which is the sum of the searchers' tallies. They must all have finished.
    pub fn move_into(&self, tally: &mut Tally) {
        let table = std::mem::take(&mut *self.lock());
        tally.spectra = table.to_map();
        tally.spectra_overflowed = self.has_overflowed();
    }

    pub(super) fn spectra_per_thread(&self) -> usize {
        self.spectra_per_thread
    }

    pub(super) fn has_overflowed(&self) -> bool {
        self.has_overflowed.load(Relaxed)
    }

    pub(super) fn add_table(&self, own_table: &SpectrumTable) {
        let mut table = self.lock();
        if self.has_overflowed() {
            return;
        }
        if !table.try_add_table(own_table, self.max_spectra) {
            *table = SpectrumTable::default();
            self.has_overflowed.store(true, Relaxed);
        }
    }

    fn lock(&self) -> MutexGuard<'_, SpectrumTable> {
        self.table.lock().expect("nothing that holds the lock can panic")
    }
}
