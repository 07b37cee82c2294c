//! What was found in a range of shards, and how that stands with its audit.

use std::time::Duration;

use coinperm_core::{Findings, Place, ShardInterval};
use coinperm_proto::encode_places;
use coinperm_proto::internal::v1;
use prost::Message;
use sha2::{Digest, Sha256};

use super::coverage::Finished;
use super::passed_audits::PassedAudits;
use super::source::{Author, Joined, Source, UNRECORDED_KERNEL};

/// The search of one range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Computation {
    pub shards: ShardInterval,
    /// How many perfect boards the lease asked for.
    pub keep: u64,
    pub findings: Findings,
    pub source: Source,
    /// It is 0 where it was not recorded.
    pub cpu_time: Duration,
}

impl Computation {
    /// Whether it lists every board of the kind that its run keeps.
    pub fn lists_every_board(&self) -> bool {
        self.findings.kept.len() as u128 == self.findings.tally.boards_to_list()
    }
}

impl From<&Computation> for Finished {
    fn from(computation: &Computation) -> Self {
        Self {
            shards: computation.shards.clone(),
            tally: computation.findings.tally.clone(),
            kept: computation.findings.kept.len() as u64,
        }
    }
}

/// A computation that counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredResult {
    computation: Computation,
    draw: AuditDraw,
    audit: AuditStatus,
}

impl StoredResult {
    pub fn new(computation: Computation, draw: AuditDraw, audit: AuditStatus) -> Self {
        Self { computation, draw, audit }
    }

    pub fn computation(&self) -> &Computation {
        &self.computation
    }

    pub fn into_computation(self) -> Computation {
        self.computation
    }

    pub fn draw(&self) -> AuditDraw {
        self.draw
    }

    pub fn audit(&self) -> &AuditStatus {
        &self.audit
    }

    /// For [`Audits`](super::audits::Audits) alone.
    pub(super) fn set_audit(&mut self, status: AuditStatus) {
        self.audit = status;
    }

    /// How many results of single leases it holds.
    pub fn original_results(&self) -> u64 {
        match &self.computation.source {
            Source::Author(_) => 1,
            Source::Joined(joined) => joined.results,
        }
    }

    /// Those on which two computations agreed.
    pub fn passed_audits(&self) -> PassedAudits {
        let source = &self.computation.source;
        let mut audits = match source {
            Source::Author(_) => PassedAudits::default(),
            Source::Joined(joined) => joined.audits,
        };
        let AuditStatus::Passed { auditor } = &self.audit else {
            return audits;
        };
        audits.count = self.original_results();
        // The machines of a joined result are not known.
        if source.author().is_some_and(|author| auditor.is_apart_from(author)) {
            audits.on_another_machine = audits.count;
        }
        let kernel = &auditor.code.kernel;
        if kernel.as_str() != UNRECORDED_KERNEL && !source.has_used(kernel) {
            audits.on_another_kernel = audits.count;
        }
        audits
    }

    /// Whether two computations agreed on all of it.
    pub fn is_audited(&self) -> bool {
        self.passed_audits().count == self.original_results()
    }

    /// Whether [`join`](Self::join) would take `next`.
    pub fn can_join(&self, next: &Self) -> bool {
        let are_neighbours = self.computation.shards.end() == next.computation.shards.start();
        let fits_one_search = self.shards_through(next).len() <= ShardInterval::MAX_SEARCH_LEN.into();
        let is_disputed = |result: &Self| matches!(result.audit, AuditStatus::Disputed(_));
        are_neighbours && fits_one_search && !is_disputed(self) && !is_disputed(next)
    }

    /// Extends it by the result that begins where it ends. It is then what one search of both would have found.
    ///
    /// If an audit of either is wanted, one of the whole is. Boards that follow a list which was cut short are dropped:
    /// they lie beyond those that the run keeps.
    ///
    /// # Panics
    /// Unless [`can_join`](Self::can_join) holds.
    pub fn join(&mut self, next: Self) {
        assert!(self.can_join(&next), "these results cannot be joined");
        self.draw = self.draw_when_joined_to(&next);
        let mut joined = self.take_credit();
        next.add_credit_to(&mut joined);
        let either_is = |status: &AuditStatus| self.audit == *status || next.audit == *status;
        let audit = [AuditStatus::Suspect, AuditStatus::Wanted].into_iter().find(either_is);
        let shards = self.shards_through(&next);

        let own = &mut self.computation;
        let next = next.computation;
        let own_shards = own.shards.len_u64().expect("both fit one search");
        let next_shards = next.shards.len_u64().expect("both fit one search");
        for bin in next.findings.tally.bins() {
            if !own.findings.tally.has_bin(bin) {
                own.findings.first_shards.insert(bin, own_shards + next.findings.first_shard_of(bin, next_shards));
            }
        }
        if own.lists_every_board() {
            own.keep = next.keep.saturating_add(own.findings.kept.len() as u64);
            for Place { offset, suffix } in next.findings.kept {
                own.findings.kept.push(Place { offset: own_shards + offset, suffix });
            }
        }
        own.findings.tally.add(&next.findings.tally);
        own.shards = shards;
        own.cpu_time = own.cpu_time.saturating_add(next.cpu_time);
        own.source = Source::Joined(joined);
        self.audit = audit.unwrap_or(AuditStatus::Unaudited);
    }

    /// A share whose audits have passed must not select the whole, whose audit would be long. So the whole takes the
    /// first draw that has had no audit, which a greater share still selects as often as any other.
    fn draw_when_joined_to(&self, next: &Self) -> AuditDraw {
        match (&self.audit, &next.audit) {
            // The whole stays wanted under any share that would have kept either so.
            (AuditStatus::Wanted, AuditStatus::Wanted) => self.draw.min(next.draw),
            (AuditStatus::Wanted, _) => self.draw,
            (_, AuditStatus::Wanted) => next.draw,
            _ if self.is_audited() => next.draw,
            _ => self.draw,
        }
    }

    fn shards_through(&self, later: &Self) -> ShardInterval {
        ShardInterval::new(self.computation.shards.start().clone(), later.computation.shards.end().clone())
    }

    /// Its set of workers is moved, since copying thousands at each of a million joins would take hours.
    fn take_credit(&mut self) -> Joined {
        let mut joined = Joined::default();
        if let Source::Joined(own) = &mut self.computation.source {
            joined.workers = std::mem::take(&mut own.workers);
        }
        self.add_credit_to(&mut joined);
        joined
    }

    fn add_credit_to(&self, joined: &mut Joined) {
        match &self.computation.source {
            Source::Author(author) => joined.workers.extend([author.worker.clone()]),
            Source::Joined(own) => joined.workers.extend(own.workers.iter().cloned()),
        }
        if let Some(auditor) = self.audit.auditor() {
            joined.workers.insert(auditor.worker.clone());
        }
        joined.provenance.add_all(&self.computation.source.provenance());
        joined.results += self.original_results();
        joined.audits.add(self.passed_audits());
    }
}

/// How a result stands with its audit. Only [`Audits`](super::audits::Audits) decides that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AuditStatus {
    /// No audit is asked for.
    Unaudited,
    /// It is to be computed a second time.
    Wanted,
    /// Likewise, because something has cast doubt on it. No new share spares it.
    Suspect,
    /// A second computation contradicts it, so the coordinator is to compute both again.
    Disputed(Box<Challenge>),
    /// A second computation agreed.
    Passed { auditor: Author },
}

impl AuditStatus {
    /// Whether it waits for a worker to compute it again.
    pub fn awaits_auditor(&self) -> bool {
        matches!(self, Self::Wanted | Self::Suspect)
    }

    /// Who made the second computation, whether that agreed or not.
    pub fn auditor(&self) -> Option<&Author> {
        match self {
            Self::Unaudited | Self::Wanted | Self::Suspect => None,
            Self::Disputed(challenge) => Some(&challenge.author),
            Self::Passed { auditor } => Some(auditor),
        }
    }
}

/// A computation that contradicts a stored result. Their shards overlap, but need not be the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Challenge {
    pub author: Author,
    pub shards: ShardInterval,
    pub keep: u64,
    pub found: FindingsDigest,
}

/// A result's random number, which no worker knows. With an audit share of 1/4, the lowest quarter are audited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AuditDraw(u32);

impl AuditDraw {
    /// The draw that only a share of 1 selects.
    pub const LAST: Self = Self(u32::MAX);

    pub fn new(number: u32) -> Self {
        Self(number)
    }

    pub fn number(self) -> u32 {
        self.0
    }

    pub fn is_selected_by(self, share: f64) -> bool {
        let selected_draws = (share * 2_f64.powi(32)) as u64;
        u64::from(self.0) < selected_draws
    }
}

/// A hash of some findings, by which they can be recognised without being stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FindingsDigest(Vec<u8>);

impl FindingsDigest {
    /// Stored disputes depend on exactly these bytes being hashed.
    pub fn of(findings: &Findings) -> Self {
        let mut hash = Sha256::new();
        hash.update(v1::Tally::from(&findings.tally).encode_length_delimited_to_vec());
        hash.update(encode_places(&findings.kept));
        Self(hash.finalize().to_vec())
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use coinperm_core::{Definition, Kernel, Mode, Space};

    use super::*;
    use crate::state::examples::{author, searched, small_space};

    #[test]
    fn joined_results_are_what_one_search_finds() {
        let space = small_space();
        let keeps = [0, 3, 40, u64::MAX];
        for first_keep in keeps {
            for second_keep in keeps {
                let unaudited = |computation| StoredResult::new(computation, AuditDraw::LAST, AuditStatus::Unaudited);
                let mut result = unaudited(searched(&space, 10..22, first_keep, "a"));
                result.join(unaudited(searched(&space, 22..40, second_keep, "b")));

                let Computation { keep, findings, .. } = result.into_computation();
                assert_eq!(findings, searched(&space, 10..40, keep, "c").findings, "{first_keep}, {second_keep}");
            }
        }
    }

    #[test]
    fn a_join_keeps_the_first_shard_of_each_bin_or_else_where_its_result_began() {
        let space = Space::new(Definition::builder(3).mode(Mode::Spectrum).symmetry(false).build().unwrap()).unwrap();
        let joined = |is_recorded: bool| {
            let [mut result, next] = [0..2, 2..40].map(|shards| {
                let mut computation = searched(&space, shards, 0, "a");
                computation.findings.first_shards.retain(|_, _| is_recorded);
                StoredResult::new(computation, AuditDraw::LAST, AuditStatus::Unaudited)
            });
            result.join(next);
            result.into_computation().findings
        };
        let whole = searched(&space, 0..40, 0, "b").findings;
        assert_eq!(joined(true).first_shards, whole.first_shards);
        assert!(whole.first_shards.values().any(|&offset| offset > 2));

        let unrecorded = joined(false);
        for (bin, offset) in whole.first_shards {
            assert_eq!(unrecorded.first_shard_of(bin, 40), if offset < 2 { 0 } else { 2 });
        }
    }

    #[test]
    fn a_join_takes_the_least_wanted_draw_or_else_the_first_that_has_had_no_audit() {
        use AuditStatus::{Passed, Unaudited, Wanted};
        let space = small_space();
        let passed = || Passed { auditor: author("auditor") };
        let draw_of_all = |members: Vec<(u32, AuditStatus)>| {
            let mut results = (0..).zip(members).map(|(shard, (draw, audit))| {
                StoredResult::new(searched(&space, shard..shard + 1, 0, "a"), AuditDraw::new(draw), audit)
            });
            let mut whole = results.next().unwrap();
            results.for_each(|next| whole.join(next));
            whole.draw().number()
        };
        assert_eq!(draw_of_all(vec![(1, passed()), (2, passed()), (90, Unaudited), (50, Unaudited)]), 90);
        assert_eq!(draw_of_all(vec![(90, Unaudited), (1, passed()), (50, Unaudited)]), 90);
        assert_eq!(draw_of_all(vec![(90, Unaudited), (3, Wanted), (1, passed()), (2, Wanted), (4, Wanted)]), 2);
    }

    #[test]
    fn a_join_keeps_every_worker_and_audit() {
        let space = small_space();
        let stored = |shards, name, audit| StoredResult::new(searched(&space, shards, 0, name), AuditDraw::LAST, audit);
        let passed = AuditStatus::Passed { auditor: author("auditor") };
        let mut result = stored(0..1, "a", passed.clone());
        assert!(!result.can_join(&stored(2..3, "b", passed.clone())));
        result.join(stored(1..2, "b", passed));
        assert!(result.is_audited());

        result.join(stored(2..3, "c", AuditStatus::Wanted));
        assert_eq!((result.original_results(), result.passed_audits().count), (3, 2));
        assert_eq!(*result.audit(), AuditStatus::Wanted);
        for name in ["a", "b", "c", "auditor"] {
            assert!(result.computation().source.involves(|worker| worker.as_str() == name), "{name}");
        }
    }

    #[test]
    fn a_join_counts_the_audits_on_another_machine_and_on_another_kernel() {
        let space = small_space();
        let passed = |worker, kernel: &str| {
            let mut auditor = author(worker);
            auditor.code.kernel = kernel.parse().unwrap();
            AuditStatus::Passed { auditor }
        };
        let stored = |shards, audit| StoredResult::new(searched(&space, shards, 0, "a.0"), AuditDraw::LAST, audit);
        let mut result = stored(0..1, passed("a.1", "other"));
        result.join(stored(1..2, passed("b.0", Kernel::best().name())));
        result.join(stored(2..3, passed("b.0", UNRECORDED_KERNEL)));
        result.join(stored(3..4, AuditStatus::Unaudited));
        assert_eq!(result.passed_audits(), PassedAudits { count: 3, on_another_machine: 2, on_another_kernel: 1 });

        result.set_audit(passed("a.0", "other"));
        assert_eq!(result.passed_audits(), PassedAudits { count: 4, on_another_machine: 2, on_another_kernel: 4 });
    }
}
