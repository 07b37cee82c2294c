//! Who is wrong, when two computations contradict each other.
//!
//! The coordinator computes both again, on every kernel that it has. The fault may lie in a kernel, so no kernel decides
//! alone between itself and another. If the coordinator's own kernels differ, nobody is blamed, and the run stops.

use std::sync::Arc;

use coinperm_core::{Findings, Kernel, ShardInterval, Space};

use super::result::{AuditStatus, Challenge, FindingsDigest, StoredResult};
use super::source::{Source, name_of};
use super::summary::RunId;

/// What one side of a dispute says that a search of some shards finds.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Claim {
    source: Source,
    shards: ShardInterval,
    keep: u64,
    found: FindingsDigest,
}

/// A range on which two computations disagree. The coordinator makes the third itself, so it never waits for one.
#[derive(Clone, Debug)]
pub struct Dispute {
    run: RunId,
    space: Arc<Space>,
    kernels: Vec<Kernel>,
    stored: Claim,
    challenge: Claim,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// At least one of them is wrong.
    Settled { is_stored_wrong: bool, is_challenge_wrong: bool },
    /// A kernel may be at fault, for this reason.
    Unsettled(String),
}

impl Dispute {
    /// The dispute over `result`, if there is one.
    pub(crate) fn over(run: RunId, space: &Arc<Space>, result: &StoredResult) -> Option<Self> {
        let AuditStatus::Disputed(challenge) = result.audit() else {
            return None;
        };
        let Challenge { author, shards, keep, found } = Challenge::clone(challenge);
        let challenge = Claim { source: Source::Author(author), shards, keep, found };

        let computation = result.computation();
        let stored = Claim {
            source: computation.source.clone(),
            shards: computation.shards.clone(),
            keep: computation.keep,
            found: FindingsDigest::of(&computation.findings),
        };
        let kernels_differ = space.uses_vectors(&computation.findings.tally);
        let kernels = if kernels_differ { Kernel::available().collect() } else { vec![Kernel::SCALAR] };
        Some(Self { run, space: Arc::clone(space), kernels, stored, challenge })
    }

    pub(crate) fn run(&self) -> RunId {
        self.run
    }

    /// The shards of the stored result, and those of its challenge.
    pub(crate) fn ranges(&self) -> [&ShardInterval; 2] {
        [&self.stored.shards, &self.challenge.shards]
    }

    /// Whether `result` is still as it was. It may have been withdrawn and replaced since.
    pub(crate) fn is_about(&self, result: &StoredResult) -> bool {
        let current = Self::over(self.run, &self.space, result);
        current.is_some_and(|current| current.stored == self.stored && current.challenge == self.challenge)
    }

    /// Computes both sides again. It can take a while, and needs no access to the coordinator.
    #[doc(hidden)]
    pub fn judge(&self) -> Verdict {
        self.judge_by(&self.kernels, |shards, keep, kernel| self.search(shards, keep, kernel))
    }

    pub(crate) fn search(&self, shards: &ShardInterval, keep: u64, kernel: Kernel) -> Findings {
        let findings = self.space.search_shards(shards, keep, kernel);
        findings.expect("a dispute's ranges are checked when it is made")
    }

    /// The shards and the number of boards of the stored result.
    pub(crate) fn stored_work(&self) -> (&ShardInterval, u64) {
        (&self.stored.shards, self.stored.keep)
    }

    /// [`judge`](Self::judge), on these kernels.
    pub(crate) fn judge_by(
        &self,
        kernels: &[Kernel],
        search: impl Fn(&ShardInterval, u64, Kernel) -> Findings,
    ) -> Verdict {
        let stored = &self.stored;
        let challenge = &self.challenge;
        let is_same_work = stored.shards == challenge.shards && stored.keep == challenge.keep;
        let mut answers = Vec::new();
        for &kernel in kernels {
            let for_stored = FindingsDigest::of(&search(&stored.shards, stored.keep, kernel));
            let for_challenge = if is_same_work {
                for_stored.clone()
            } else {
                FindingsDigest::of(&search(&challenge.shards, challenge.keep, kernel))
            };
            answers.push((for_stored, for_challenge));
        }

        let shards = &stored.shards;
        if let Some(index) = answers.iter().position(|answer| *answer != answers[0]) {
            let one = kernels[0];
            let other = kernels[index];
            return Verdict::Unsettled(format!("the {one} and {other} kernels disagree on shards {shards}"));
        }
        let (for_stored, for_challenge) = &answers[0];
        let is_stored_wrong = stored.found != *for_stored;
        let is_challenge_wrong = challenge.found != *for_challenge;
        let (winner, loser) = match (is_stored_wrong, is_challenge_wrong) {
            (true, true) => return Verdict::Settled { is_stored_wrong, is_challenge_wrong },
            (true, false) => (challenge, stored),
            (false, true) => (stored, challenge),
            (false, false) => {
                return Verdict::Unsettled(format!("what is found in shards {shards} depends on how they are cut"));
            }
        };

        if let [only_kernel] = kernels
            && let winning_kernel = name_of(*only_kernel)
            && winner.source.has_used(&winning_kernel)
            && let Some(losing_kernel) = loser.source.kernels().into_iter().find(|kernel| *kernel != winning_kernel)
        {
            return Verdict::Unsettled(format!(
                "the {winning_kernel} and {losing_kernel} kernels disagree on shards {shards}, \
                 and the coordinator's machine has no other kernel to decide"
            ));
        }
        Verdict::Settled { is_stored_wrong, is_challenge_wrong }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::examples::{author, searched, small_space};
    use crate::state::result::AuditDraw;

    const STORED_IS_WRONG: Verdict = Verdict::Settled { is_stored_wrong: true, is_challenge_wrong: false };

    fn with_extra_hits(mut findings: Findings, extra: u128) -> Findings {
        findings.tally.hits += extra;
        findings
    }

    /// Each side names its kernel, and how many hits it has too many.
    fn dispute(stored: (&str, u128), challenge: (&str, u128)) -> Dispute {
        let space = Arc::new(small_space());
        let on_kernel = |id, kernel: &str| {
            let mut author = author(id);
            author.code.kernel = kernel.parse().unwrap();
            author
        };
        let mut computation = searched(&space, 0..8, 0, "a");
        let right = computation.findings.clone();
        computation.findings = with_extra_hits(right.clone(), stored.1);
        computation.source = Source::Author(on_kernel("a", stored.0));
        let found = FindingsDigest::of(&with_extra_hits(right, challenge.1));
        let challenge =
            Challenge { author: on_kernel("b", challenge.0), shards: computation.shards.clone(), keep: 0, found };
        let result = StoredResult::new(computation, AuditDraw::LAST, AuditStatus::Disputed(Box::new(challenge)));
        Dispute::over(RunId::FIRST, &space, &result).unwrap()
    }

    #[test]
    fn whoever_differs_from_every_kernel_is_wrong() {
        assert_eq!(dispute(("scalar", 1), ("scalar", 0)).judge(), STORED_IS_WRONG);
        let verdict = dispute(("scalar", 0), ("scalar", 1)).judge();
        assert_eq!(verdict, Verdict::Settled { is_stored_wrong: false, is_challenge_wrong: true });
        let verdict = dispute(("scalar", 1), ("scalar", 2)).judge();
        assert_eq!(verdict, Verdict::Settled { is_stored_wrong: true, is_challenge_wrong: true });
    }

    #[test]
    fn a_bug_in_the_fastest_kernel_does_not_outvote_an_honest_auditor() {
        let dispute = dispute(("avx2", 1), ("scalar", 0));
        assert_eq!(dispute.kernels, Kernel::available().collect::<Vec<_>>());

        // The first search stands for the faulty kernel, so that this holds on any CPU.
        let extra_hits = std::cell::Cell::new(1);
        let search = |shards: &ShardInterval, keep, kernel| {
            with_extra_hits(dispute.search(shards, keep, kernel), extra_hits.take())
        };
        let verdict = dispute.judge_by(&[Kernel::best(), Kernel::SCALAR], search);
        assert!(matches!(verdict, Verdict::Unsettled(cause) if cause.contains("kernels disagree on shards 0..8")));
    }

    #[test]
    fn no_kernel_decides_alone_between_itself_and_another() {
        let on_scalar_alone = |dispute: Dispute| {
            dispute.judge_by(&[Kernel::SCALAR], |shards, keep, kernel| dispute.search(shards, keep, kernel))
        };
        assert!(matches!(on_scalar_alone(dispute(("neon", 1), ("scalar", 0))), Verdict::Unsettled(_)));
        assert_eq!(on_scalar_alone(dispute(("scalar", 1), ("neon", 0))), STORED_IS_WRONG);
        assert_eq!(on_scalar_alone(dispute(("neon", 1), ("avx2", 0))), STORED_IS_WRONG);
    }
}
