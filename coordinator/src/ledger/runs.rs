//! The tables `runs` and `stretches`: all that a restart or a report has to read.

use std::sync::Arc;
use std::time::Duration;

use coinperm_core::{BigUint, Definition, Numbering, ShardInterval, Space, Tally};
use coinperm_proto::internal::{RunName, records};
use prost::Message;
use rusqlite::OptionalExtension;

use super::database::Database;
use super::records::{read_provenance, write_provenance};
use super::row::{checksum, shard_key, shard_of_key};
use super::spaces::SpaceCache;
use crate::error::Error;
use crate::state::audits::AuditCounts;
use crate::state::coverage::{Coverage, Finished};
use crate::state::limits::{Keep, Limits};
use crate::state::recount::Recount;
use crate::state::summary::{LoadedRun, RunId, RunIdentity, RunRecord, RunState, Summary};

pub struct RunsTable<'a> {
    database: &'a Database,
    spaces: &'a SpaceCache,
}

impl<'a> RunsTable<'a> {
    pub(super) fn new(database: &'a Database, spaces: &'a SpaceCache) -> Self {
        Self { database, spaces }
    }

    /// The names of the runs, oldest first.
    pub fn names(&self) -> Result<Vec<String>, Error> {
        let mut statement = self.database.query("SELECT name FROM runs ORDER BY id")?;
        let names = statement.query_map([], |row| row.get(0))?;
        Ok(names.collect::<Result<_, _>>()?)
    }

    /// A run whose totals are known to balance.
    pub fn load(&self, name: &str) -> Result<LoadedRun, Error> {
        let (mut run, shards_done) = self.load_row(name)?;
        run.coverage = self.load_coverage(&run.identity)?;
        if *run.coverage.shards_done() != shards_done {
            return Err(Error::damaged_run(&run.identity.name, "some totals are missing"));
        }
        Ok(run)
    }

    /// A run as if nothing of it were done, for when its totals may be damaged.
    pub fn load_without_coverage(&self, name: &str) -> Result<LoadedRun, Error> {
        let (run, _) = self.load_row(name)?;
        Ok(run)
    }

    pub(super) fn space_of_run(&self, id: RunId) -> Result<Arc<Space>, Error> {
        let mut statement = self.database.query("SELECT name FROM runs WHERE id = ?")?;
        let name: String = statement.query_row([id.number()], |row| row.get(0))?;
        Ok(self.load_without_coverage(&name)?.identity.space)
    }

    /// A run with no coverage, and the number of shards that its coverage should have.
    fn load_row(&self, name: &str) -> Result<(LoadedRun, BigUint), Error> {
        let mut statement = self.database.query("SELECT id, record, checksum FROM runs WHERE name = ?")?;
        let row: Option<(i64, Vec<u8>, u32)> = statement.query_row([name], |row| row.try_into()).optional()?;
        let Some((id, bytes, stored_checksum)) = row else {
            let known = self.names()?;
            return Err(Error::unknown_run(name, known.iter().map(String::as_str)));
        };
        let id = RunId::new(id);
        let damaged = |fault: &str| Error::Damaged(format!("run {name:?} {fault}"));
        if stored_checksum != checksum(id, &[name.as_bytes(), &bytes]) {
            return Err(damaged("fails its checksum"));
        }
        let message = records::RunRecord::decode(&bytes[..]).map_err(|_| damaged("cannot be decoded"))?;
        let run = read_run(id, name, &message, self.spaces)?;
        Ok((run, BigUint::from_bytes_be(&message.shards_done)))
    }

    fn load_coverage(&self, run: &RunIdentity) -> Result<Coverage, Error> {
        let mut statement =
            self.database.query("SELECT start, record, checksum FROM stretches WHERE run = ? ORDER BY start")?;
        let mut coverage = Coverage::default();
        for row in statement.query_map([run.id.number()], |row| row.try_into())? {
            let (key, bytes, stored_checksum): (Vec<u8>, Vec<u8>, u32) = row?;
            if stored_checksum != checksum(run.id, &[&key, &bytes]) {
                return Err(Error::damaged_run(&run.name, "a total fails its checksum"));
            }
            let Some(finished) = read_finished(shard_of_key(&key), &bytes) else {
                return Err(Error::damaged_run(&run.name, "a total cannot be decoded"));
            };
            if !coverage.can_add(&finished.shards) || !run.space.shards().covers(&finished.shards) {
                return Err(Error::damaged_run(&run.name, "the totals overlap"));
            }
            let shard_count = u128::try_from(finished.shards.len()).unwrap_or(u128::MAX);
            if let Err(imbalance) = run.space.check_tally(&finished.tally, shard_count) {
                return Err(Error::damaged_run(&run.name, imbalance));
            }
            if coverage.kept().checked_add(finished.kept).is_none() {
                return Err(Error::damaged_run(&run.name, "the totals have more kept boards than any run can"));
            }
            coverage.add(finished);
        }
        Ok(coverage)
    }

    /// Stores a run's own row.
    pub fn save(&self, run: Summary) -> Result<(), Error> {
        self.save_record(run.id(), run.name().as_str(), &write_record(run))
    }

    /// Gives a run the audits and the provenance of its results, and leaves the rest of its row as it is.
    pub(super) fn save_recount(&self, name: &str, recount: &Recount) -> Result<(), Error> {
        let (mut run, shards_done) = self.load_row(name)?;
        run.record.audits = recount.audits;
        run.record.provenance = recount.provenance.clone();
        let record = records::RunRecord { shards_done: shards_done.to_bytes_be(), ..write_record(run.summary()) };
        self.save_record(run.identity.id, name, &record)
    }

    fn save_record(&self, id: RunId, name: &str, record: &records::RunRecord) -> Result<(), Error> {
        let bytes = record.encode_to_vec();
        let sum = checksum(id, &[name.as_bytes(), &bytes]);
        let sql = "INSERT INTO runs VALUES (?1, ?2, ?3, ?4) ON CONFLICT (id) DO UPDATE SET record = ?3, checksum = ?4";
        self.database.write(sql, (id.number(), name, bytes, sum))
    }

    /// Stores the finished interval that begins at `start`, or that none does.
    pub fn save_interval(&self, run: Summary, start: &BigUint) -> Result<(), Error> {
        let run_number = run.id().number();
        let key = shard_key(start);
        let Some(finished) = run.coverage().interval_at(start) else {
            return self.database.write("DELETE FROM stretches WHERE run = ? AND start = ?", (run_number, key));
        };
        let message = records::StretchRecord {
            end: finished.shards.end().to_bytes_be(),
            tally: Some((&finished.tally).into()),
            kept: finished.kept,
        };
        let bytes = message.encode_to_vec();
        let sum = checksum(run.id(), &[&key, &bytes]);
        self.database.write("INSERT OR REPLACE INTO stretches VALUES (?, ?, ?, ?)", (run_number, key, bytes, sum))
    }
}

/// The run that a record describes, with no coverage.
pub fn read_run(id: RunId, name: &str, message: &records::RunRecord, spaces: &SpaceCache) -> Result<LoadedRun, Error> {
    let damaged = |fault: &str| Error::Damaged(format!("run {name:?} {fault}"));
    let space = space_of(message, spaces).ok_or_else(|| damaged("numbers its shards in an unknown way"))?;
    let record = read_record(message).ok_or_else(|| damaged("has an impossible record"))?;
    let name: RunName = name.parse().map_err(|_| damaged("has an impossible name"))?;
    let identity = RunIdentity { id, name, space, keep: Keep::new(message.keep) };
    Ok(LoadedRun { identity, record, coverage: Coverage::default() })
}

fn space_of(message: &records::RunRecord, spaces: &SpaceCache) -> Option<Arc<Space>> {
    let definition = Definition::try_from(message.definition.as_ref()?).ok()?;
    let numbering = Numbering::from_version(message.shard_numbering)?;
    let space = spaces.get(definition, numbering).ok()?;
    if space.depth() != message.depth as usize {
        return None;
    }
    Some(space)
}

fn read_finished(start: BigUint, bytes: &[u8]) -> Option<Finished> {
    let message = records::StretchRecord::decode(bytes).ok()?;
    let shards = ShardInterval::new(start, BigUint::from_bytes_be(&message.end));
    let tally = Tally::try_from(&message.tally?).ok()?;
    Some(Finished { shards, tally, kept: message.kept })
}

fn read_record(message: &records::RunRecord) -> Option<RunRecord> {
    let state = match message.state() {
        records::RunState::Active => RunState::Active,
        records::RunState::Paused => RunState::Paused,
        records::RunState::Cancelled => RunState::Cancelled,
    };
    Some(RunRecord {
        state,
        limits: Limits::try_from(message.limits.unwrap_or_default()).ok()?,
        origins: message.origins.iter().map(|origin| BigUint::from_bytes_be(origin)).collect(),
        cpu_time: Duration::from_micros(message.cpu_micros),
        audits: AuditCounts { pending: message.audits_pending, passed: message.audits_passed },
        provenance: read_provenance(&message.provenance)?,
        unsettled: message.unsettled.clone(),
    })
}

pub fn write_record(run: Summary) -> records::RunRecord {
    let record = run.record();
    let state = match record.state {
        RunState::Active => records::RunState::Active,
        RunState::Paused => records::RunState::Paused,
        RunState::Cancelled => records::RunState::Cancelled,
    };
    records::RunRecord {
        definition: Some(run.space().definition().into()),
        keep: run.keep().boards(),
        shard_numbering: run.space().numbering().version(),
        depth: run.space().depth() as u32,
        limits: Some(record.limits.into()),
        state: state.into(),
        origins: record.origins.iter().map(BigUint::to_bytes_be).collect(),
        shards_done: run.coverage().shards_done().to_bytes_be(),
        cpu_micros: u64::try_from(record.cpu_time.as_micros()).unwrap_or(u64::MAX),
        audits_pending: record.audits.pending,
        audits_passed: record.audits.passed,
        provenance: write_provenance(&record.provenance),
        unsettled: record.unsettled.clone(),
    }
}
