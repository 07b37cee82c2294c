//! Counts the boards of each spectrum, until there are too many spectra.

use super::shared_spectra::SharedSpectra;
use super::spectrum_table::{CountedCycles, SpectrumTable};
use crate::results::{MAX_SPECTRA, Tally};
use crate::search::closed_cycles::GameCycles;
use crate::space::Definition;

pub(super) struct SpectrumCollector<'a> {
    is_asked_for: bool,
    has_overflowed: bool,
    board: CountedCycles,
    table: SpectrumTable,
    /// Past this many spectra, `table` is emptied into `shared`. If there is none, it has overflowed.
    table_limit: usize,
    shared: Option<&'a SharedSpectra>,
}

impl<'a> SpectrumCollector<'a> {
    pub fn new(definition: &Definition) -> Self {
        Self {
            is_asked_for: definition.spectra,
            has_overflowed: false,
            board: CountedCycles::new(definition.size.pow(4)),
            table: SpectrumTable::default(),
            table_limit: MAX_SPECTRA,
            shared: None,
        }
    }

    pub fn share(&mut self, shared: &'a SharedSpectra) {
        self.shared = Some(shared);
        self.table_limit = shared.spectra_per_thread();
        self.stop_if_shared_has_overflowed();
    }

    #[inline]
    pub fn is_wanted(&self) -> bool {
        self.is_asked_for && !self.has_overflowed
    }

    /// Counts boards that have just these cycles, if spectra are wanted.
    #[inline]
    pub fn add(&mut self, cycles: impl Iterator<Item = GameCycles>, boards: u64) {
        if !self.is_wanted() || boards == 0 {
            return;
        }
        self.board.set(cycles);
        self.table.add(&self.board, boards.into());
        if self.table.len() > self.table_limit {
            self.empty_table();
        }
    }

    pub fn end_shard(&mut self) {
        self.stop_if_shared_has_overflowed();
    }

    /// Hands what it has counted to the shared table, or if there is none, to `tally`.
    pub fn finish(self, tally: &mut Tally) {
        if let Some(shared) = self.shared {
            shared.add_table(&self.table);
            return;
        }
        tally.spectra = self.table.to_map();
        tally.spectra_overflowed = self.has_overflowed;
    }

    #[cold]
    fn empty_table(&mut self) {
        let Some(shared) = self.shared else {
            self.stop();
            return;
        };
        shared.add_table(&self.table);
        self.table.clear();
        self.stop_if_shared_has_overflowed();
    }

    fn stop_if_shared_has_overflowed(&mut self) {
        if self.is_wanted() && self.shared.is_some_and(SharedSpectra::has_overflowed) {
            self.stop();
        }
    }

    fn stop(&mut self) {
        self.has_overflowed = true;
        self.table = SpectrumTable::default();
    }
}
