//! Reports, a referee's checks and merging, in wire types and with `ShardRange`.

use std::ops::Range;
use std::sync::Arc;

use coinperm_core::{BigUint, Board, Findings, Kernel, RangeError, ShardInterval, ShardRange, Space};
use coinperm_proto::internal::{Release, transcode, v1 as today};
use coinperm_proto::v1;

use super::error::as_released;
use super::messages::write_report;
use crate::error::Error;
use crate::ledger::{Activity, Folder, Ledger};
use crate::merge::{MergeOptions, merge_folders};
use crate::report::{self, Detail, RunList, RunReader};
use crate::state::live::LiveState;

/// Searches a range for so many boards on a kernel. The caller supplies the threads.
#[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
pub type Recompute<'a> = &'a dyn Fn(&Arc<Space>, &ShardRange, u64, Kernel) -> Findings;

fn on_intervals(
    recompute: Recompute,
) -> impl Fn(&Arc<Space>, &ShardInterval, u64, Kernel) -> Result<Findings, RangeError> {
    move |space, shards, keep, kernel| {
        space.check_range(shards)?;
        Ok(recompute(space, &as_shard_range(shards), keep, kernel))
    }
}

fn as_shard_range(shards: &ShardInterval) -> ShardRange {
    let count = shards.len_u64().expect("a range that can be searched holds at most 2^40 shards");
    ShardRange { start: shards.start().clone(), count }
}

/// Merges `sources` into `target`, and gives the names of the runs merged. After an error, no run has changed.
#[deprecated(note = "this crate serves the coinperm binary; run `coinperm merge`")]
pub fn merge(
    target: &Folder,
    sources: &[Folder],
    options: MergeOptions,
    recompute: Recompute,
) -> Result<Vec<String>, Error> {
    let names = merge_folders(target, sources, options, &Release::of_the_libraries(), &on_intervals(recompute))
        .map_err(as_released)?;
    Ok(names.iter().map(ToString::to_string).collect())
}

impl Ledger {
    /// The run with this name.
    #[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
    pub fn view(&self, name: &str) -> Result<RunView<'_>, Error> {
        RunReader::open(self, name).map(RunView)
    }

    /// Every run's report, without its table of spectra.
    #[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
    pub fn reports(&self, activity: &Activity) -> Result<Vec<v1::RunReport>, Error> {
        let list = RunList::read(self, &LiveState::from(activity), Detail::Full)?;
        Ok(list.messages().map(|report| transcode(&report)).collect())
    }
}

/// One run, as the ledger held it at one instant.
#[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
#[derive(Debug)]
pub struct RunView<'a>(RunReader<'a>);

impl RunView<'_> {
    /// The run's report.
    pub fn report(&self, activity: &Activity) -> Result<v1::RunReport, Error> {
        let report = self.0.report(&LiveState::from(activity))?;
        Ok(write_report(&report))
    }

    /// Passes the earliest kept boards, up to `most` of them, to `visit`.
    pub fn boards<Failure: From<Error>>(
        &self,
        most: u64,
        visit: impl FnMut(Board) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.0.for_each_board(most, visit)
    }

    /// Passes each finished range to `visit`, in order, and then each leased one.
    pub fn ranges<Failure: From<Error>>(
        &self,
        activity: &Activity,
        mut visit: impl FnMut(v1::RangeReport) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.0.for_each_range(&LiveState::from(activity), |range| visit(transcode(&today::RangeReport::from(&range))))
    }

    /// The shards that the run is asked to search, and the stretches of any shards that are done.
    pub fn map(&self) -> (Range<BigUint>, Vec<Range<BigUint>>) {
        let as_range = |shards: &ShardInterval| shards.start().clone()..shards.end().clone();
        let part = as_range(&self.0.part());
        let done = self.0.finished_intervals().iter().map(as_range).collect();
        (part, done)
    }

    /// Checks every result and kept board and that they add up to the totals, and recomputes `sample` random ranges.
    pub fn verify(&self, sample: usize, recompute: Recompute) -> Result<Verification, Error> {
        let found = report::check_accounts(&self.0, sample, None).map_err(as_released)?;
        let mut recomputed = Vec::new();
        for planned in &found.drawn {
            recomputed.push(self.check_range(planned.shards.start(), recompute)?);
        }
        Ok(Verification { ranges: found.ranges, boards: found.boards, recomputed })
    }

    /// Recomputes the stored range that holds `shard`, on another kernel where this CPU has one.
    pub fn check_range(&self, shard: &BigUint, recompute: Recompute) -> Result<RangeCheck, Error> {
        let planned = report::plan_range(&self.0, shard, None).map_err(as_released)?;
        let check = report::check_range(&self.0, &planned, &on_intervals(recompute)).map_err(as_released)?;
        Ok(RangeCheck::new(check))
    }
}

/// What was checked. Any fault in the accounts is an error instead.
#[deprecated(note = "this crate serves the coinperm binary; run `coinperm verify`")]
#[derive(Debug, Default)]
pub struct Verification {
    /// The stored results, each of which balances.
    pub ranges: u64,
    /// The stored boards, each of which the naive reference found perfect.
    pub boards: u64,
    /// The ranges computed again.
    pub recomputed: Vec<RangeCheck>,
}

/// One range, as recorded and as computed again.
#[deprecated(note = "this crate serves the coinperm binary; run `coinperm verify`")]
#[derive(Debug)]
pub struct RangeCheck {
    /// The shards.
    pub range: ShardRange,
    /// Who computed it.
    pub worker: String,
    /// The kernel used then, and the one used now.
    pub kernels: [String; 2],
    /// The perfect boards then, and now.
    pub perfect: [u128; 2],
    /// The histograms recorded, in spectrum mode.
    pub histograms: Option<v1::Histograms>,
    /// Whether every count and board is the same.
    pub agrees: bool,
}

impl RangeCheck {
    fn new(check: report::RangeCheck) -> Self {
        let narrowed = |boards: BigUint| u128::try_from(boards).unwrap_or(u128::MAX);
        Self {
            range: as_shard_range(&check.shards),
            worker: check.recorded_by.to_string(),
            kernels: [check.recorded_code.kernel.to_string(), check.kernel_now.to_string()],
            perfect: [narrowed(check.recorded_perfect), narrowed(check.perfect_now)],
            histograms: check
                .recorded_histograms
                .as_ref()
                .map(|histograms| transcode(&today::Histograms::from(histograms))),
            agrees: check.agrees,
        }
    }
}
