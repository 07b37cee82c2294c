//! An archive into its readers. The input is tried as a whole file, and as the records within a sound envelope.

use std::io::{Cursor, Read};
use std::path::Path;

use coinperm_coordinator::internal::{
    Error, Ledger, LiveState, RunReader, archive_of_records, pack_run, records_of_archive,
};
use prost::Message;
use prost::encoding::{decode_varint, encode_varint};

use super::reading::read_and_verify;
use super::samples::{RUN, samples};

#[derive(Message)]
struct Records {
    #[prost(bytes, repeated, tag = "1")]
    records: Vec<Vec<u8>>,
}

pub fn feed(input: &[u8]) -> Option<()> {
    let ledger = match Records::decode(input) {
        Ok(Records { records }) => open(&archive_of_records(&join(&records))),
        Err(_) => open(input).or_else(|_| open(&archive_of_records(input))),
    };
    let ledger = ledger.ok()?;
    read_and_verify(&ledger).ok()?;

    // What a referee has accepted must say the same when it is archived again.
    let name = ledger.run_names().unwrap().remove(0);
    let again = open(&pack(&ledger, &name)).unwrap();
    let counts = |ledger| {
        let report = RunReader::open(ledger, &name).unwrap().report(&LiveState::default()).unwrap();
        (report.covered, report.perfect, report.histograms, report.boards, report.audits)
    };
    assert_eq!(counts(&ledger), counts(&again));
    Some(())
}

fn open(archive: &[u8]) -> Result<Ledger, Error> {
    Ledger::from_archive(Cursor::new(archive), Path::new("input"))
}

fn pack(ledger: &Ledger, name: &str) -> Vec<u8> {
    let mut archive = Vec::new();
    pack_run(ledger, name, &std::env::temp_dir()).unwrap().read_to_end(&mut archive).unwrap();
    archive
}

/// In an archive, each record follows its length.
fn join(records: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for record in records {
        encode_varint(record.len() as u64, &mut bytes);
        bytes.extend(record);
    }
    bytes
}

fn split(mut bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut records = Vec::new();
    while let Ok(length) = decode_varint(&mut bytes) {
        records.push(bytes.split_off(..length as usize).unwrap().to_vec());
    }
    records
}

pub fn seeds() -> Vec<Vec<u8>> {
    let archives: Vec<Vec<u8>> = samples().iter().map(|sample| pack(sample.coordinator.ledger(), RUN)).collect();
    let mut seeds = Vec::new();
    for archive in &archives {
        let records = split(&records_of_archive(archive).unwrap());
        seeds.push(Records { records }.encode_to_vec());
    }
    seeds.push(archives[0].clone());
    seeds
}
