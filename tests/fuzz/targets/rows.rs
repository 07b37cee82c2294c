//! A ledger's rows, with their checksums made right, into its readers and into a coordinator that starts on it.

use std::time::Duration;

use coinperm_coordinator::internal::{Coordinator, Error};
use coinperm_proto::internal::v1;
use prost::Message;
use rusqlite::{Connection, Row};

use super::reading::read_and_verify;
use super::samples::{SECRET, Sample, samples, worker};

#[derive(Message)]
struct Tables {
    #[prost(message, repeated, tag = "1")]
    runs: Vec<RunRow>,
    #[prost(message, repeated, tag = "2")]
    stretches: Vec<StretchRow>,
    #[prost(message, repeated, tag = "3")]
    results: Vec<ResultRow>,
    #[prost(string, optional, tag = "4")]
    shut_out: Option<String>,
    #[prost(message, optional, tag = "5")]
    request: Option<v1::SteerRequest>,
    #[prost(int64, tag = "6")]
    openings: i64,
}

#[derive(Message)]
struct RunRow {
    #[prost(int64, tag = "1")]
    id: i64,
    #[prost(string, tag = "2")]
    name: String,
    #[prost(bytes, tag = "3")]
    record: Vec<u8>,
}

#[derive(Message)]
struct StretchRow {
    #[prost(int64, tag = "1")]
    run: i64,
    #[prost(bytes, tag = "2")]
    start: Vec<u8>,
    #[prost(bytes, tag = "3")]
    record: Vec<u8>,
}

#[derive(Message)]
struct ResultRow {
    #[prost(int64, tag = "1")]
    run: i64,
    #[prost(bytes, tag = "2")]
    start: Vec<u8>,
    #[prost(string, tag = "3")]
    worker: String,
    #[prost(int64, tag = "4")]
    kept: i64,
    #[prost(uint32, tag = "5")]
    lot: u32,
    #[prost(int64, tag = "6")]
    audit: i64,
    #[prost(string, tag = "7")]
    auditor: String,
    #[prost(bytes, tag = "8")]
    second_digest: Vec<u8>,
    #[prost(bytes, tag = "9")]
    record: Vec<u8>,
    #[prost(bytes, tag = "10")]
    audit_record: Vec<u8>,
}

pub fn feed(input: &[u8]) -> Option<()> {
    let tables = Tables::decode(input).ok()?;
    let mut coordinator = Coordinator::in_memory(SECRET).unwrap();
    tables.insert(coordinator.connection()).ok()?;
    coordinator.commit().unwrap();
    let reading = read_and_verify(coordinator.ledger());
    serve(coordinator.restart().ok()?).ok()?;
    reading.ok()
}

/// Gives leases from the rows, and then has the rows added up afresh, by shutting a worker out.
fn serve(mut coordinator: Coordinator) -> Result<(), Error> {
    let now = Duration::ZERO;
    coordinator.tick(now)?;
    coordinator.dispute()?;
    let mut request = v1::ExchangeRequest { worker: Some(worker(0)), wanted: 2, ..v1::ExchangeRequest::default() };
    for lease in coordinator.exchange(&request, now)?.leases {
        let absurd = v1::Tally { hits: u128::MAX.to_string(), hit_squares: "0".to_owned(), ..v1::Tally::default() };
        request.results.push(v1::LeaseResult {
            shards: lease.fewest_shards(),
            lease: Some(lease),
            kernel: worker(0).kernel,
            tally: Some(absurd),
            ..v1::LeaseResult::default()
        });
    }
    coordinator.live_state(now);
    match coordinator.exchange(&request, now) {
        Ok(_) | Err(Error::ShutOut { .. }) => coordinator.commit(),
        Err(error) => Err(error),
    }
}

impl Tables {
    fn insert(&self, connection: &Connection) -> rusqlite::Result<()> {
        connection.execute("UPDATE folder SET openings = ?", [self.openings])?;
        for RunRow { id, name, record } in &self.runs {
            let checksum = crc32fast::hash(&[&id.to_be_bytes(), name.as_bytes(), record].concat());
            connection.execute("INSERT INTO runs VALUES (?, ?, ?, ?)", (id, name, record, checksum))?;
        }
        for StretchRow { run, start, record } in &self.stretches {
            let checksum = crc32fast::hash(&[&run.to_be_bytes()[..], start, record].concat());
            connection.execute("INSERT INTO stretches VALUES (?, ?, ?, ?)", (run, start, record, checksum))?;
        }
        for row in &self.results {
            row.insert(connection)?;
        }
        if let Some(worker) = &self.shut_out {
            connection.execute("INSERT INTO shut_out VALUES (?, '')", [worker])?;
            let checksum = checksum_with_lengths(&[worker.as_bytes(), b""]);
            connection.execute("UPDATE folder SET shut_out_checksum = ?", [checksum])?;
        }
        if let Some(v1::SteerRequest { name, steering }) = &self.request {
            connection.execute("INSERT INTO requests (run, steering) VALUES (?, ?)", (name, steering))?;
        }
        Ok(())
    }
}

impl ResultRow {
    fn insert(&self, connection: &Connection) -> rusqlite::Result<()> {
        let Self { run, start, worker, kept, lot, audit, auditor, second_digest, record, audit_record } = self;
        let checksum = checksum_with_lengths(&[
            &run.to_be_bytes(),
            start,
            worker.as_bytes(),
            &kept.to_be_bytes(),
            &lot.to_be_bytes(),
            &audit.to_be_bytes(),
            auditor.as_bytes(),
            second_digest,
            record,
            audit_record,
        ]);
        let values = (run, start, worker, kept, lot, audit, auditor, second_digest, checksum, record, audit_record);
        connection.prepare_cached("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(values)?;
        Ok(())
    }

    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (run, start, worker, kept, lot, audit, auditor, second_digest, _, record, audit_record): (
            _,
            _,
            _,
            _,
            _,
            _,
            _,
            _,
            u32,
            _,
            _,
        ) = row.try_into()?;
        Ok(Self { run, start, worker, kept, lot, audit, auditor, second_digest, record, audit_record })
    }
}

fn checksum_with_lengths(fields: &[&[u8]]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for field in fields {
        hasher.update(&(field.len() as u64).to_be_bytes());
        hasher.update(field);
    }
    hasher.finalize()
}

pub fn seeds() -> Vec<Vec<u8>> {
    samples().into_iter().map(|sample| tables_of(sample).encode_to_vec()).collect()
}

fn tables_of(mut sample: Sample) -> Tables {
    let connection = sample.coordinator.connection();
    let read_run = |row: &Row| Ok(RunRow { id: row.get("id")?, name: row.get("name")?, record: row.get("record")? });
    let read_stretch =
        |row: &Row| Ok(StretchRow { run: row.get("run")?, start: row.get("start")?, record: row.get("record")? });
    Tables {
        runs: rows_of(connection, "runs", read_run),
        stretches: rows_of(connection, "stretches", read_stretch),
        results: rows_of(connection, "results", ResultRow::read),
        shut_out: Some("host9-0".to_owned()),
        request: Some(v1::SteerRequest { name: sample.submission.name, steering: v1::Steering::Resume.into() }),
        openings: 1,
    }
}

fn rows_of<Value>(connection: &Connection, table: &str, read: fn(&Row) -> rusqlite::Result<Value>) -> Vec<Value> {
    let mut statement = connection.prepare(&format!("SELECT * FROM {table}")).unwrap();
    statement.query_map([], read).unwrap().map(Result::unwrap).collect()
}

#[cfg(test)]
mod tests {
    use coinperm_core::Place;
    use coinperm_proto::internal::records::{ResultRecord, StretchRecord};
    use coinperm_proto::{decode_places, encode_places};

    use super::*;

    fn tables_with_boards() -> Tables {
        tables_of(samples().remove(0))
    }

    #[test]
    fn a_kept_board_past_the_end_of_its_shard_is_refused() {
        let mut tables = tables_with_boards();
        let row = tables.results.iter_mut().find(|row| row.kept > 0).unwrap();
        let mut record = ResultRecord::decode(&row.record[..]).unwrap();
        let count = decode_places(&record.boards).unwrap().len() as u32;
        let places: Vec<Place> = (0..count).map(|index| Place { offset: 0, suffix: 1_000_000 + index }).collect();
        record.boards = encode_places(&places);
        row.record = record.encode_to_vec();
        assert_eq!(feed(&tables.encode_to_vec()), None);
    }

    #[test]
    fn totals_with_more_kept_boards_than_can_be_counted_are_refused() {
        let mut tables = tables_with_boards();
        let mut record = StretchRecord::decode(&tables.stretches[0].record[..]).unwrap();
        record.kept = u64::MAX;
        tables.stretches[0].record = record.encode_to_vec();
        record.end = vec![2, 0];
        tables.stretches.push(StretchRow { run: 1, start: vec![2, 1, 0], record: record.encode_to_vec() });
        assert_eq!(feed(&tables.encode_to_vec()), None);
    }
}
