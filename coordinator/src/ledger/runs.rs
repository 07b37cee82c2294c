//! Each run's record and stretches: all that a restart or a report has to read.

use std::sync::Arc;

use coinperm_core::{SHARD_NUMBERING, Space};
use coinperm_proto::v1;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use prost::Message;

use super::{Ledger, checksum, key, number};
use crate::Error;
use crate::accounts::{Accounts, Stretch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub(crate) enum RunState {
    Active = 0,
    Paused = 1,
    Cancelled = 2,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct RunRecord {
    #[prost(message, required, tag = "1")]
    pub definition: v1::Definition,
    #[prost(uint64, tag = "2")]
    pub keep: u64,
    #[prost(uint32, tag = "3")]
    pub shard_numbering: u32,
    #[prost(uint32, tag = "4")]
    pub depth: u32,
    /// Its time limit is the time left.
    #[prost(message, required, tag = "5")]
    pub limits: v1::Limits,
    #[prost(enumeration = "RunState", tag = "6")]
    pub state: i32,
    /// The shards at which parts have begun, ascending, each big-endian.
    #[prost(bytes = "vec", repeated, tag = "7")]
    pub origins: Vec<Vec<u8>>,
    /// What the stretches must add up to, so that a lost one is noticed.
    #[prost(bytes = "vec", tag = "8")]
    pub shards_done: Vec<u8>,
    #[prost(uint64, tag = "9")]
    pub cpu_micros: u64,
    #[prost(uint64, tag = "10")]
    pub audits_pending: u64,
    #[prost(uint64, tag = "11")]
    pub audits_passed: u64,
}

#[derive(Clone, PartialEq, Message)]
struct StretchRecord {
    #[prost(bytes = "vec", tag = "1")]
    end: Vec<u8>,
    #[prost(message, required, tag = "2")]
    tally: v1::Tally,
    #[prost(uint64, tag = "3")]
    kept: u64,
}

/// A run as the ledger holds it.
#[derive(Debug)]
pub(crate) struct StoredRun {
    pub id: i64,
    pub name: String,
    pub record: RunRecord,
    pub space: Arc<Space>,
    pub accounts: Accounts,
}

impl Ledger {
    /// The names of the runs, oldest first.
    pub fn run_names(&self) -> Result<Vec<String>, Error> {
        let mut statement = self.0.prepare_cached("SELECT name FROM runs ORDER BY id")?;
        Ok(statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// A run with empty accounts.
    pub(crate) fn run_heading(&self, name: &str) -> Result<StoredRun, Error> {
        let mut statement = self.0.prepare_cached("SELECT id, record, checksum FROM runs WHERE name = ?")?;
        let Some(row) = statement.query_map([name], |row| <(i64, Vec<u8>, u32)>::try_from(row))?.next() else {
            return Err(Error::unknown_run(name, self.run_names()?.iter().map(String::as_str)));
        };
        let (id, bytes, sum) = row?;
        let record = (sum == checksum(id, &[name.as_bytes(), &bytes])).then(|| RunRecord::decode(&bytes[..]).ok());
        let record = record.flatten().ok_or_else(|| Error::Damaged(format!("run {name:?} fails its checksum")))?;
        let space = record
            .definition
            .space()
            .ok()
            .filter(|space| (record.shard_numbering, record.depth as usize) == (SHARD_NUMBERING, space.depth()));
        let space =
            space.ok_or_else(|| Error::Damaged(format!("run {name:?} numbers its shards in an unknown way")))?;
        Ok(StoredRun { id, name: name.to_owned(), record, space: Arc::new(space), accounts: Accounts::default() })
    }

    /// A run whose accounts are known to balance.
    pub(crate) fn run(&self, name: &str) -> Result<StoredRun, Error> {
        let mut run = self.run_heading(name)?;
        let damaged = |fault: &str| Error::Damaged(format!("in run {name:?}, {fault}"));
        let sql = "SELECT start, record, checksum FROM stretches WHERE run = ? ORDER BY start";
        for row in self.0.prepare_cached(sql)?.query_map([run.id], |row| <(Vec<u8>, Vec<u8>, u32)>::try_from(row))? {
            let (start, bytes, sum) = row?;
            let stretch = (sum == checksum(run.id, &[&start, &bytes])).then(|| decode_stretch(&bytes)).flatten();
            let stretch = stretch.ok_or_else(|| damaged("a total fails its checksum"))?;
            let span = number(&start)..stretch.end.clone();
            if span.is_empty() || span.end > *run.space.shard_count() || run.accounts.overlaps(&span) {
                return Err(damaged("the totals overlap"));
            }
            let shards = (&span.end - &span.start).to_u128().unwrap_or(u128::MAX);
            stretch.tally.check(&run.space, shards).map_err(|imbalance| damaged(&imbalance.to_string()))?;
            run.accounts.add(span.start, stretch);
        }
        if *run.accounts.shards() != BigUint::from_bytes_be(&run.record.shards_done) {
            return Err(damaged("some totals are missing"));
        }
        Ok(run)
    }

    pub(crate) fn save_record(&self, run: &StoredRun) -> Result<(), Error> {
        let bytes = run.record.encode_to_vec();
        let row = (run.id, &run.name, &bytes, checksum(run.id, &[run.name.as_bytes(), &bytes]));
        self.write(
            "INSERT INTO runs VALUES (?1, ?2, ?3, ?4) ON CONFLICT (id) DO UPDATE SET record = ?3, checksum = ?4",
            row,
        )
        .map(drop)
    }

    /// Stores the stretch that begins at `start`, or that none does.
    pub(crate) fn save_stretch(&self, run: &StoredRun, start: &BigUint) -> Result<(), Error> {
        let Some(Stretch { end, tally, kept }) = run.accounts.stretch_at(start) else {
            return self.write("DELETE FROM stretches WHERE run = ? AND start = ?", (run.id, key(start))).map(drop);
        };
        let bytes = StretchRecord { end: end.to_bytes_be(), tally: tally.into(), kept: *kept }.encode_to_vec();
        let row = (run.id, key(start), &bytes, checksum(run.id, &[&key(start), &bytes]));
        self.write("INSERT OR REPLACE INTO stretches VALUES (?, ?, ?, ?)", row).map(drop)
    }
}

fn decode_stretch(bytes: &[u8]) -> Option<Stretch> {
    let StretchRecord { end, tally, kept } = StretchRecord::decode(bytes).ok()?;
    Some(Stretch { end: BigUint::from_bytes_be(&end), tally: (&tally).try_into().ok()?, kept })
}
