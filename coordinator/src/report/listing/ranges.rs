//! A run's finished ranges in order, and then its leased ones. A range's audit is as it stands when its page is read.

use coinperm_core::BigUint;

use super::Listing;
use super::cursor::Cursor;
use super::extent::Position;
use crate::error::Error;
use crate::ledger::{Ledger, Rows};
use crate::report::model::RangeReport;
use crate::report::reader::{RunReader, finished_range, leased_range};
use crate::state::live::LiveState;
use crate::state::result::StoredResult;

const RANGES_PER_PAGE: usize = 1000;
/// A page of ranges is shorter where their results are large, since all those are in memory at once.
const ENTRIES_AS_LARGE_AS_A_RANGE: usize = 100;

pub struct RangeListing {
    cursor: Cursor,
    shards_listed: BigUint,
    shards_to_list: BigUint,
    leased: Vec<RangeReport>,
}

impl Listing for RangeListing {
    type Item = RangeReport;

    fn begin(reader: &RunReader, live: &LiveState, position: Position) -> Result<Self, Error> {
        let Position { extent, next_shard, .. } = position;
        Ok(Self {
            shards_listed: BigUint::ZERO,
            shards_to_list: extent.shards_from(&next_shard),
            cursor: Cursor::new(reader, extent, Rows::All, next_shard)?,
            leased: reader.leases(live)?.into_iter().map(leased_range).collect(),
        })
    }

    fn next_page(&mut self, ledger: &Ledger) -> Result<Option<Vec<RangeReport>>, Error> {
        if self.cursor.is_at_end() {
            return Ok(None);
        }
        let mut page = Vec::new();
        for result in self.cursor.step(ledger, RANGES_PER_PAGE, size_in_ranges)? {
            self.shards_listed += result.computation().shards.len();
            page.push(finished_range(self.cursor.space(), result));
        }
        if self.cursor.is_at_end() {
            if self.shards_listed != self.shards_to_list {
                return Err(self.cursor.explain_shortfall(ledger));
            }
            page.append(&mut self.leased);
        }
        Ok(Some(page))
    }
}

fn size_in_ranges(result: &StoredResult) -> usize {
    let findings = &result.computation().findings;
    let entries = findings.kept.len() + findings.tally.cycle_length.len() + findings.tally.spectra.len();
    1 + entries / ENTRIES_AS_LARGE_AS_A_RANGE
}
