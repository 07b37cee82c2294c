//! A referee's checks of a stored run.

use std::collections::BinaryHeap;
use std::sync::Arc;

use coinperm_core::{Findings, Kernel, ShardRange, Space};
use coinperm_proto::v1;
use num_bigint::BigUint;

use crate::ledger::StoredResult;
use crate::report::histograms;
use crate::run::recount;
use crate::{Error, RunView};

/// Searches a range for so many boards on a kernel. The caller supplies the threads.
pub type Recompute<'a> = &'a dyn Fn(&Arc<Space>, &ShardRange, u64, Kernel) -> Findings;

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

impl RunView<'_> {
    /// Checks every result and kept board and that they add up to the totals, and recomputes `sample` random ranges.
    pub fn verify(&self, sample: usize, recompute: Recompute) -> Result<Verification, Error> {
        let (run, ledger) = (&self.run, self.snapshot.ledger);
        let damaged = |fault: String| Error::Damaged(format!("in run {:?}, {fault}", run.name));
        ledger.check_integrity()?;
        let (mut verification, mut drawn) = (Verification::default(), BinaryHeap::new());
        let random = std::hash::RandomState::new();
        let (accounts, _) = recount(ledger, run, |StoredResult { range, keep, findings, .. }| {
            findings
                .check(&run.space, range, *keep, usize::MAX)
                .map_err(|imbalance| damaged(format!("for shards {range}, {imbalance}")))?;
            verification.ranges += 1;
            verification.boards += findings.kept.len() as u64;
            drawn.push((std::hash::BuildHasher::hash_one(&random, range), range.start.clone()));
            if drawn.len() > sample {
                drawn.pop();
            }
            Ok(())
        })?;
        if accounts != run.accounts {
            return Err(damaged("the results do not add up to the totals".to_owned()));
        }
        let mut starts: Vec<_> = drawn.into_iter().map(|(_, start)| start).collect();
        starts.sort();
        verification.recomputed =
            starts.iter().map(|start| self.check_range(start, recompute)).collect::<Result<_, _>>()?;
        Ok(verification)
    }

    /// Recomputes the stored range that holds `shard`, on another kernel where this CPU has one.
    pub fn check_range(&self, shard: &BigUint, recompute: Recompute) -> Result<RangeCheck, Error> {
        let (run, space) = (&self.run, &self.run.space);
        let StoredResult { range, keep, findings, worker, kernel, .. } =
            self.snapshot.ledger.result_at(run.id, shard)?.ok_or_else(|| {
                Error::Conflict(format!(
                    "no finished range holds shard {shard}; `status {} --shards` lists them",
                    run.name
                ))
            })?;
        let other = Kernel::other_than(&kernel);
        let again = recompute(space, &range, keep, other);
        Ok(RangeCheck {
            range,
            worker,
            kernels: [kernel, other.to_string()],
            perfect: [&findings, &again].map(|findings| findings.tally.hits * u128::from(space.symmetries())),
            histograms: (findings.tally.weight() > 0).then(|| histograms(&findings.tally)),
            agrees: findings == again,
        })
    }
}
