//! Writes the results that it is given as an archive, and tells how large that is.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Chain, Cursor, Read, Seek, Write};

use coinperm_core::BigUint;
use coinperm_proto::internal::WorkerId;

use super::entries::{write_opening, write_result};
use super::envelope::header_for;
use super::stream::RecordWriter;
use crate::state::result::StoredResult;
use crate::state::summary::Summary;

/// The body is gathered in `Scratch`, since the lines that go before it depend on all of it.
pub struct ArchiveWriter<Scratch: Write> {
    records: RecordWriter<Scratch>,
    previous_end: BigUint,
    /// How many more boards count as kept. Any after those are surplus.
    boards_to_keep: u64,
    kept_board_bytes: u64,
}

/// The size of an archive's body, beside its kept boards.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub packed_bytes: u64,
    pub unpacked_bytes: u64,
}

impl<Scratch: Read + Write + Seek> ArchiveWriter<Scratch> {
    pub fn begin(scratch: Scratch, run: Summary, shut_out: &BTreeMap<WorkerId, String>) -> io::Result<Self> {
        let mut records = RecordWriter::new(scratch);
        records.write(&write_opening(run, shut_out))?;
        Ok(Self { records, previous_end: BigUint::ZERO, boards_to_keep: run.keep().boards(), kept_board_bytes: 0 })
    }

    /// Takes a result that lies after all the earlier ones.
    pub fn add(&mut self, result: &StoredResult) -> io::Result<()> {
        let entry = write_result(result, &self.previous_end);
        self.previous_end = result.computation().shards.end().clone();

        let boards = result.computation().findings.kept.len() as u64;
        let kept = boards.min(self.boards_to_keep);
        if kept > 0 {
            let board_bytes = entry.result.as_ref().map_or(0, |record| record.boards.len() as u64);
            self.kept_board_bytes += board_bytes * kept / boards;
            self.boards_to_keep -= kept;
        }
        self.records.write(&entry)
    }

    /// Before the [`end`](Self::end), it may be a little too low.
    pub fn size(&mut self) -> io::Result<Size> {
        Ok(Size {
            packed_bytes: self.records.packed_bytes()?.saturating_sub(self.kept_board_bytes),
            unpacked_bytes: self.records.unpacked_bytes() - self.kept_board_bytes,
        })
    }

    /// Takes no more results. Gives whether it is within a reader's limits.
    pub fn end(&mut self) -> io::Result<bool> {
        self.records.end()?;
        self.records.is_readable()
    }

    /// The whole archive.
    pub fn into_bytes(self) -> io::Result<Chain<Cursor<String>, Scratch>> {
        let mut body = self.records.into_output()?;
        body.rewind()?;
        let header = header_for(BufReader::new(&mut body))?;
        body.rewind()?;
        Ok(Cursor::new(header).chain(body))
    }
}
