//! A referee's checks of a stored run.

use std::collections::BinaryHeap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use coinperm_core::{BigUint, Findings, Kernel, RangeError, ShardInterval, Space};
use coinperm_proto::internal::{KernelName, WorkerId};

use super::model::Histograms;
use super::reader::RunReader;
use crate::error::{Conflict, Error};
use crate::state::coverage::{Coverage, Finished};
use crate::state::result::Computation;

/// Searches a range for so many boards on a kernel. The caller supplies the threads.
pub type Recompute<'a> = &'a dyn Fn(&Arc<Space>, &ShardInterval, u64, Kernel) -> Result<Findings, RangeError>;

/// What was checked. Any fault in the accounts is an error instead.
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
#[derive(Debug)]
pub struct RangeCheck {
    pub shards: ShardInterval,
    pub recorded_by: WorkerId,
    pub recorded_kernel: KernelName,
    pub recorded_perfect: BigUint,
    /// Set if the range has any.
    pub recorded_histograms: Option<Histograms>,
    pub kernel_now: Kernel,
    pub perfect_now: BigUint,
    /// Whether every count and board is the same.
    pub agrees: bool,
}

/// Checks every result and kept board and that they add up to the totals, and recomputes `sample_size` random ranges.
pub fn verify(reader: &RunReader, sample_size: usize, recompute: Recompute) -> Result<Verification, Error> {
    let run = reader.summary();
    reader.ledger().check_integrity()?;

    let mut verification = Verification::default();
    let mut coverage = Coverage::default();
    let mut sample = RandomSample::new(sample_size);
    reader.ledger().results(run.id()).for_each(|result| {
        let computation = result?.into_computation();
        let Computation { shards, keep, findings, .. } = &computation;
        if let Err(imbalance) = run.space().check_findings(findings, shards, *keep, usize::MAX) {
            return Err(Error::damaged_run(run.name(), format!("for shards {shards}, {imbalance}")));
        }
        if !coverage.can_add(shards) {
            return Err(Error::damaged_run(run.name(), format!("the result for {shards} overlaps another")));
        }
        coverage.add(Finished::from(&computation));
        verification.ranges += 1;
        verification.boards += findings.kept.len() as u64;
        sample.offer(shards.start());
        Ok(())
    })?;
    if coverage != *run.coverage() {
        return Err(Error::damaged_run(run.name(), "the results do not add up to the totals"));
    }

    for start in sample.into_sorted() {
        verification.recomputed.push(check_range(reader, &start, recompute)?);
    }
    Ok(verification)
}

/// Recomputes the stored range that holds `shard`, on another kernel where this CPU has one.
pub fn check_range(reader: &RunReader, shard: &BigUint, recompute: Recompute) -> Result<RangeCheck, Error> {
    let run = reader.summary();
    let Some(result) = reader.ledger().results(run.id()).holding(shard)? else {
        return Err(Conflict::ShardNotDone { name: run.name().clone(), shard: shard.clone() }.into());
    };
    let Computation { shards, keep, findings: recorded, worker, kernel } = result.into_computation();
    let kernel_now = Kernel::other_than(kernel.as_str());
    let space = run.space();
    let found = recompute(space, &shards, keep, kernel_now).map_err(|fault| Error::damaged_run(run.name(), fault))?;

    let has_histograms = recorded.tally.weight() > 0;
    Ok(RangeCheck {
        shards,
        recorded_by: worker,
        recorded_kernel: kernel,
        recorded_perfect: space.perfect_boards(&recorded.tally),
        recorded_histograms: if has_histograms { Some(Histograms::from(&recorded.tally)) } else { None },
        kernel_now,
        perfect_now: space.perfect_boards(&found.tally),
        agrees: recorded == found,
    })
}

/// Draws shard numbers evenly from a stream of unknown length: it keeps those whose random hashes are least.
struct RandomSample {
    size: usize,
    hasher: RandomState,
    by_hash: BinaryHeap<(u64, BigUint)>,
}

impl RandomSample {
    fn new(size: usize) -> Self {
        Self { size, hasher: RandomState::new(), by_hash: BinaryHeap::new() }
    }

    fn offer(&mut self, shard: &BigUint) {
        self.by_hash.push((self.hasher.hash_one(shard), shard.clone()));
        if self.by_hash.len() > self.size {
            self.by_hash.pop();
        }
    }

    fn into_sorted(self) -> Vec<BigUint> {
        let mut shards: Vec<BigUint> = self.by_hash.into_iter().map(|(_, shard)| shard).collect();
        shards.sort();
        shards
    }
}
