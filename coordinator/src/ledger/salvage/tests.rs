//! The rows here are not real results: which of them are copied depends only on the pages that they are on.

use std::collections::BTreeSet;
use std::fs;

use proptest::prelude::*;
use rusqlite::Connection;
use tempfile::TempDir;

use super::copy_readable_rows;
use crate::error::Error;
use crate::ledger::{Folder, Ledger};

const PAGE_BYTES: usize = 4096;

/// A result's key and record.
type Row = (Vec<u8>, Vec<u8>);

struct Sample {
    directory: TempDir,
    bytes: Vec<u8>,
    /// Each row, with the pages that hold it.
    rows: Vec<(Row, Vec<usize>)>,
    root_page: usize,
}

impl Sample {
    /// A ledger with 40 results of lengths up to three pages, on which `sql` has then been run.
    fn new(sql: &str) -> Self {
        let directory = TempDir::new().unwrap();
        let folder = Folder::new(directory.path());
        drop(Ledger::open_as_owner(&folder).unwrap());
        let ledger = Connection::open(folder.ledger_path()).unwrap();
        ledger.execute_batch("PRAGMA synchronous = OFF").unwrap();
        for number in 1..=40_u8 {
            let length = 1 + usize::from(number).pow(3) % 9000;
            let insert = "INSERT INTO results (run, start, worker, kept, lot, audit, auditor, second_digest, checksum, \
                          record) VALUES (1, ?, 'w', 0, -70000, 0, '', x'', 4000000000, ?)";
            ledger.execute(insert, ([number], vec![number; length])).unwrap();
        }
        ledger.execute_batch(sql).unwrap();
        let rows = rows_in(&ledger).into_iter().zip(pages_of_rows(&ledger)).collect();
        let root = "SELECT rootpage FROM sqlite_schema WHERE name = 'results'";
        let root_page: u32 = ledger.query_row(root, [], |row| row.get(0)).unwrap();
        drop(ledger);
        let bytes = fs::read(folder.ledger_path()).unwrap();
        Self { directory, bytes, rows, root_page: root_page as usize }
    }

    fn salvage(&self, bytes: &[u8]) -> Result<BTreeSet<Row>, Error> {
        let folder = Folder::new(self.directory.path());
        fs::write(folder.ledger_path(), bytes).unwrap();
        Ok(rows_in(&copy_readable_rows(&folder)?))
    }

    fn with_zeroed(&self, pages: &[usize]) -> Vec<u8> {
        let mut bytes = self.bytes.clone();
        for page in pages {
            bytes[(page - 1) * PAGE_BYTES..][..PAGE_BYTES].fill(0);
        }
        bytes
    }

    fn rows_with_no_page(&self, is_lost: impl Fn(usize) -> bool) -> BTreeSet<Row> {
        let whole = self.rows.iter().filter(|(_, pages)| !pages.iter().any(|&page| is_lost(page)));
        whole.map(|(row, _)| row.clone()).collect()
    }
}

/// There are none if damage has changed the table's columns.
fn rows_in(ledger: &Connection) -> BTreeSet<Row> {
    let Ok(mut statement) = ledger.prepare("SELECT start, record FROM results") else {
        return BTreeSet::new();
    };
    statement.query_map([], |row| Row::try_from(row)).unwrap().flatten().collect()
}

/// SQLite's own account. A leaf has a path like `/002/`, and a further page of its cell 5 one like `/002/005+000000`.
fn pages_of_rows(ledger: &Connection) -> Vec<Vec<usize>> {
    let sql = "SELECT path, pageno, ncell FROM dbstat WHERE name = 'results' AND pagetype != 'internal' ORDER BY path";
    let mut statement = ledger.prepare(sql).unwrap();
    let mut rows: Vec<Vec<usize>> = Vec::new();
    let mut first_of_leaf = 0;
    for entry in statement.query_map([], |row| row.try_into()).unwrap() {
        let (path, page, cells): (String, u32, u32) = entry.unwrap();
        if let Some((cell_path, _)) = path.split_once('+') {
            let (_, cell) = cell_path.rsplit_once('/').unwrap();
            rows[first_of_leaf + usize::from_str_radix(cell, 16).unwrap()].push(page as usize);
        } else {
            first_of_leaf = rows.len();
            rows.extend((0..cells).map(|_| vec![page as usize]));
        }
    }
    rows
}

#[test]
fn a_bad_page_costs_only_the_rows_that_are_on_it() {
    let sample = Sample::new("");
    assert!(sample.salvage(&sample.bytes).unwrap() == sample.rows_with_no_page(|_| false));
    assert!(sample.rows.iter().all(|(_, pages)| pages[0] != sample.root_page), "the root should be interior");
    for bad_page in 2..=sample.bytes.len() / PAGE_BYTES {
        let salvaged = sample.salvage(&sample.with_zeroed(&[bad_page])).unwrap();
        // A row whose last page is bad is copied too, and fails its checksum later.
        assert!(salvaged.is_superset(&sample.rows_with_no_page(|page| page == bad_page)), "page {bad_page}");
    }
}

#[test]
fn a_cut_costs_only_the_rows_beyond_it() {
    let sample = Sample::new("");
    for pages_left in 1..sample.bytes.len() / PAGE_BYTES {
        let salvaged = sample.salvage(&sample.bytes[..pages_left * PAGE_BYTES]).unwrap();
        assert!(salvaged == sample.rows_with_no_page(|page| page > pages_left), "{pages_left} pages");
    }
}

#[test]
fn deleted_rows_do_not_come_back() {
    let sample = Sample::new("DELETE FROM results WHERE start < x'18'");
    let salvaged = sample.salvage(&sample.with_zeroed(&[sample.root_page])).unwrap();
    assert!(salvaged == sample.rows_with_no_page(|_| false));

    // With the list of free pages lost too, they could not be told from the others.
    let free_list = u32::from_be_bytes(sample.bytes[32..36].try_into().unwrap());
    let salvaged = sample.salvage(&sample.with_zeroed(&[sample.root_page, free_list as usize])).unwrap();
    assert!(salvaged.is_empty());
}

#[test]
fn without_its_first_page_a_ledger_is_beyond_salvage() {
    let sample = Sample::new("");
    for bytes in [&sample.with_zeroed(&[1])[..], &sample.bytes[..200], &[]] {
        let failure = sample.salvage(bytes).unwrap_err();
        assert!(failure.to_string().contains("too damaged to salvage"), "{failure}");
    }
}

#[test]
fn wrong_bytes_after_the_first_page_never_stop_it() {
    let sample = Sample::new("DELETE FROM results WHERE start < x'08'");
    // Most of the numbers that lead a reader from page to page are at the start of one.
    let offset_in_page = prop_oneof![0..40_usize, 0..PAGE_BYTES];
    let edit = (1..sample.bytes.len() / PAGE_BYTES, offset_in_page, any::<u8>());
    proptest!(ProptestConfig::with_cases(100), |(edits in prop::collection::vec(edit, 1..30))| {
        let mut bytes = sample.bytes.clone();
        for &(page_index, offset, byte) in &edits {
            bytes[page_index * PAGE_BYTES + offset] = byte;
        }
        let salvaged = sample.salvage(&bytes).unwrap();
        prop_assert!(!salvaged.is_empty());
    });
}
