//! Writes a run's archive again and again, with more of it joined, until it fits.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use coinperm_proto::internal::WorkerId;
use tempfile::{SpooledTempFile, spooled_tempfile_in};

use super::joiner::{Joiner, Plan};
use super::sample::Sample;
use crate::error::Error;
use crate::ledger::{ArchiveWriter, Ledger, MOST_HEADER_BYTES, ResultsTable};
use crate::state::recount::Recount;
use crate::state::result::StoredResult;
use crate::state::summary::Summary;

/// The size of an archive, beside its kept boards. Only a run in very many unconnected pieces can need more.
pub const MOST_BYTES_BESIDE_BOARDS: u64 = 2_000_000;
/// Results may pack far smaller than this, but each has to be loaded whenever the archive is read.
const MOST_UNPACKED_BYTES: u64 = 16_000_000;
const LARGEST_SAMPLE: usize = 1000;
/// A larger archive is gathered on the disk.
const MOST_BYTES_IN_MEMORY: usize = 4 << 20;

type Writer = ArchiveWriter<SpooledTempFile>;

/// The archive of the run `name`. One with many boards is gathered in a file with no name, in the folder `scratch`.
pub fn pack_run(ledger: &Ledger, name: &str, scratch: &Path) -> Result<impl Read + Send + use<>, Error> {
    pack_within(ledger, name, scratch, MOST_BYTES_BESIDE_BOARDS)
}

pub(super) fn pack_within(
    ledger: &Ledger,
    name: &str,
    scratch: &Path,
    most_bytes: u64,
) -> Result<impl Read + Send + use<>, Error> {
    let _snapshot = ledger.snapshot()?;
    let loaded = ledger.runs().load(name)?;
    let run = loaded.summary();
    let packer = Packer { run, results: ledger.results(run.id()), shut_out: ledger.shut_out().all()?, scratch };
    let writer = packer.pack(most_bytes - MOST_HEADER_BYTES)?;
    writer.into_bytes().map_err(Error::file(scratch))
}

/// Why an attempt ended early.
enum Stop {
    TooLarge,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

struct Packer<'a> {
    run: Summary<'a>,
    results: ResultsTable<'a>,
    shut_out: BTreeMap<WorkerId, String>,
    scratch: &'a Path,
}

impl Packer<'_> {
    fn pack(&self, most_bytes: u64) -> Result<Writer, Error> {
        let sample = self.check_and_sample()?;
        if let Some(writer) = self.attempt(None, Some(most_bytes))? {
            return Ok(writer);
        }

        let mut sample_size = LARGEST_SAMPLE;
        let mut spares_wanted_audits = true;
        while sample_size > 0 {
            let plan = Plan { sample: sample.starts(sample_size), spares_wanted_audits };
            let mut joiner = Joiner::new(&plan, self.run.keep());
            if let Some(writer) = self.attempt(Some(&mut joiner), Some(most_bytes))? {
                return Ok(writer);
            }
            // The sample gives way first, unless the wanted audits alone would still take too much.
            let spared = joiner.spared();
            if spared.wanted_audits > 4 * spared.sampled {
                spares_wanted_audits = false;
            } else if sample_size > 1 {
                sample_size = (spared.sampled * 2 / 3).max(1);
            } else {
                sample_size = 0;
            }
        }

        // Each unbroken interval needs a tally of its own. Losing none of them matters more than the size.
        let plan = Plan { sample: sample.smallest(), spares_wanted_audits: false };
        let writer = self.attempt(Some(&mut Joiner::new(&plan, self.run.keep())), None)?;
        Ok(writer.expect("there was no limit to pass"))
    }

    /// An archive's totals are those of its results, so these must add up to what the folder reports.
    fn check_and_sample(&self) -> Result<Sample, Error> {
        let damaged = |fault: &str| Error::damaged_run(self.run.name(), fault);
        let mut recount = Recount::default();
        let mut sample = Sample::new(LARGEST_SAMPLE);
        self.results.for_each::<Error>(|result| {
            let result = result?;
            sample.offer(result.computation());
            recount.add(&result).map_err(|fault| damaged(&fault))
        })?;
        recount.check_against(self.run).map_err(|fault| damaged(&fault))?;
        Ok(sample)
    }

    /// Gives nothing if the archive would be too large.
    fn attempt(&self, joiner: Option<&mut Joiner>, most_bytes: Option<u64>) -> Result<Option<Writer>, Error> {
        let scratch = spooled_tempfile_in(MOST_BYTES_IN_MEMORY, self.scratch);
        let mut writer = Writer::begin(scratch, self.run, &self.shut_out).map_err(Error::file(self.scratch))?;
        match self.write_results(&mut writer, joiner, most_bytes) {
            Ok(()) => Ok(Some(writer)),
            Err(Stop::TooLarge) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    fn write_results(
        &self,
        writer: &mut Writer,
        mut joiner: Option<&mut Joiner>,
        most_bytes: Option<u64>,
    ) -> Result<(), Stop> {
        let mut write = |result: Option<StoredResult>| {
            let Some(result) = result else {
                return Ok(());
            };
            writer.add(&result).map_err(Error::file(self.scratch))?;
            self.check_size(writer, most_bytes)
        };
        self.results.for_each::<Stop>(|result| match &mut joiner {
            Some(joiner) => write(joiner.push(result?)),
            None => write(Some(result?)),
        })?;
        write(joiner.and_then(Joiner::finish))?;

        let is_readable = writer.end().map_err(Error::file(self.scratch))?;
        if !is_readable && most_bytes.is_some() {
            return Err(Stop::TooLarge);
        }
        self.check_size(writer, most_bytes)
    }

    fn check_size(&self, writer: &mut Writer, most_bytes: Option<u64>) -> Result<(), Stop> {
        let Some(most_bytes) = most_bytes else {
            return Ok(());
        };
        let size = writer.size().map_err(Error::file(self.scratch))?;
        if size.packed_bytes > most_bytes || size.unpacked_bytes > MOST_UNPACKED_BYTES {
            return Err(Stop::TooLarge);
        }
        Ok(())
    }
}
