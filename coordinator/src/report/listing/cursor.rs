//! Steps through the results within an extent, with a new snapshot for each step.

use std::ops::ControlFlow;

use coinperm_core::{BigUint, Space};
use coinperm_proto::internal::RunName;

use super::extent::Extent;
use crate::error::Error;
use crate::ledger::{Ledger, Rows};
use crate::report::reader::RunReader;
use crate::state::result::StoredResult;
use crate::state::summary::RunIdentity;

pub struct Cursor {
    run: RunIdentity,
    extent: Extent,
    rows: Rows,
    next_shard: BigUint,
    is_at_end: bool,
}

impl Cursor {
    pub fn new(reader: &RunReader, extent: Extent, rows: Rows, next_shard: BigUint) -> Result<Self, Error> {
        let run = reader.summary();
        if *run.space().definition() != extent.definition || run.space().numbering() != extent.numbering {
            return Err(changed(run.name()));
        }
        let run = RunIdentity { id: run.id(), name: run.name().clone(), space: run.space().clone(), keep: run.keep() };
        Ok(Self { run, extent, rows, next_shard, is_at_end: false })
    }

    pub fn name(&self) -> &RunName {
        &self.run.name
    }

    pub fn space(&self) -> &Space {
        &self.run.space
    }

    pub fn is_at_end(&self) -> bool {
        self.is_at_end
    }

    /// The next results, until their `size` adds up to `enough`.
    pub fn step(
        &mut self,
        ledger: &Ledger,
        enough: usize,
        size: impl Fn(&StoredResult) -> usize,
    ) -> Result<Vec<StoredResult>, Error> {
        let _snapshot = ledger.snapshot()?;
        self.check_is_same_run(ledger)?;
        let mut results = Vec::new();
        let mut total_size = 0;
        let first_shard = self.next_shard.clone();
        ledger.results(self.run.id).for_each_from(&first_shard, self.rows, |result| {
            let shards = &result.computation().shards;
            if self.extent.ends_by(shards.start()) {
                return ControlFlow::Break(());
            }
            self.next_shard = shards.start() + 1_u8;
            if self.extent.covers(shards) {
                total_size += size(&result);
                results.push(result);
            }
            if total_size >= enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        self.is_at_end = total_size < enough;
        Ok(results)
    }

    /// The run may have been deleted, and its name given to another.
    fn check_is_same_run(&self, ledger: &Ledger) -> Result<(), Error> {
        let stored = match ledger.runs().load_without_coverage(self.name().as_str()) {
            Err(Error::UnknownRun { .. }) => return Err(changed(self.name())),
            loaded => loaded?,
        };
        let is_same =
            stored.identity.id == self.run.id && stored.summary().differences(self.space(), self.run.keep).is_empty();
        if is_same { Ok(()) } else { Err(changed(self.name())) }
    }

    /// Why the results do not add up to the extent. If they add up to the run's totals of now, it has only changed.
    pub fn explain_shortfall(&self, ledger: &Ledger) -> Error {
        match self.check_against_totals(ledger) {
            Ok(()) => changed(self.name()),
            Err(error) => error,
        }
    }

    fn check_against_totals(&self, ledger: &Ledger) -> Result<(), Error> {
        // Opening the run checks the number of its boards.
        let reader = RunReader::open(ledger, self.name().as_str())?;
        if self.rows == Rows::WithBoards {
            return Ok(());
        }
        let run = reader.summary();
        let mut shards = BigUint::ZERO;
        ledger.results(run.id()).for_each::<Error>(|result| {
            shards += result?.computation().shards.len();
            Ok(())
        })?;
        if shards != *run.coverage().shards_done() {
            return Err(Error::damaged_run(run.name(), "some results are missing"));
        }
        Ok(())
    }
}

fn changed(name: &RunName) -> Error {
    Error::ListOutdated(name.to_string())
}
