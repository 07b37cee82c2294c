//! Where a result came from: one worker's search, or several that an archive has joined.

use std::collections::BTreeSet;

use coinperm_core::{Kernel, Space, Tally};
use coinperm_proto::internal::{HostName, KernelName, WorkerId};

use super::passed_audits::PassedAudits;
use super::provenance::{Code, Date, Period, Provenance};

/// What stands for the worker, or the kernel, of a result that has more than one.
const SEVERAL: &str = "several";
/// The worker that is credited with shards that a merge had to search.
const MERGE: &str = "merge";
/// Format 1 did not record an auditor's kernel.
pub const UNRECORDED_KERNEL: &str = "unrecorded";

/// Who made one computation, where, with what, and when it was stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Author {
    pub worker: WorkerId,
    pub host: HostName,
    pub code: Code,
    pub date: Option<Date>,
}

impl Author {
    /// Whether no fault of one machine can have spoilt the work of both.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        self.worker != other.worker && self.host != other.host
    }
}

/// What is left of the authors of some neighbouring results, once those are one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Joined {
    /// All who computed or audited any of them.
    pub workers: BTreeSet<WorkerId>,
    pub provenance: Provenance,
    /// How many there were.
    pub results: u64,
    /// The audits that they had passed.
    pub audits: PassedAudits,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Author(Author),
    Joined(Joined),
}

impl Source {
    /// Shards that a merge searched itself. Like a joined result, they have no author that could be shut out.
    pub fn of_a_merge(code: &Code, date: Date) -> Self {
        let mut joined = Joined { results: 1, ..Joined::default() };
        joined.workers.insert(MERGE.parse().expect("this is a valid id"));
        joined.provenance.add(code, Some(Period::at(date)));
        Self::Joined(joined)
    }

    /// The worker who is to blame if it is wrong, if only one can be.
    pub fn only_worker(&self) -> Option<&WorkerId> {
        match self {
            Self::Author(author) => Some(&author.worker),
            Self::Joined(joined) => the_only(joined.workers.iter()).filter(|worker| worker.as_str() != MERGE),
        }
    }

    /// Each kernel that computed any of it. One may be named twice.
    pub fn kernels(&self) -> Vec<KernelName> {
        self.provenance().entries().map(|(code, _)| code.kernel.clone()).collect()
    }

    pub fn has_used(&self, kernel: &KernelName) -> bool {
        self.kernels().contains(kernel)
    }

    /// The kernel that a second computation should do without: a vector one if it has used any.
    pub fn main_kernel(&self) -> KernelName {
        let portable = name_of(Kernel::SCALAR);
        self.kernels().into_iter().find(|kernel| *kernel != portable).unwrap_or(portable)
    }

    pub fn author(&self) -> Option<&Author> {
        match self {
            Self::Author(author) => Some(author),
            Self::Joined(_) => None,
        }
    }

    /// Whether any worker that `matches` had a hand in it.
    pub fn involves(&self, matches: impl Fn(&WorkerId) -> bool) -> bool {
        match self {
            Self::Author(author) => matches(&author.worker),
            Self::Joined(joined) => joined.workers.iter().any(matches),
        }
    }

    pub fn provenance(&self) -> Provenance {
        match self {
            Self::Author(author) => {
                let mut provenance = Provenance::default();
                provenance.add(&author.code, author.date.map(Period::at));
                provenance
            }
            Self::Joined(joined) => joined.provenance.clone(),
        }
    }

    /// For a report: its one worker, or `several`.
    pub fn worker(&self) -> WorkerId {
        let only = match self {
            Self::Author(author) => Some(&author.worker),
            Self::Joined(joined) => the_only(joined.workers.iter()),
        };
        only.cloned().unwrap_or_else(|| SEVERAL.parse().expect("this is a valid id"))
    }

    /// For a report: its one code, as far as there is one. Else the kernel is `several`, or the release is unknown.
    pub fn code(&self) -> Code {
        let provenance = self.provenance();
        let codes = || provenance.entries().map(|(code, _)| code);
        let release = the_only(codes().map(|code| &code.release)).cloned().flatten();
        let kernel = the_only(codes().map(|code| &code.kernel)).cloned();
        Code { release, kernel: kernel.unwrap_or_else(|| SEVERAL.parse().expect("this is a valid name")) }
    }
}

/// The value of all the items, if they have just one.
fn the_only<Item: PartialEq>(mut items: impl Iterator<Item = Item>) -> Option<Item> {
    let first = items.next()?;
    if items.all(|item| item == first) { Some(first) } else { None }
}

/// The host of a worker that names none. The first release's usual ids are a host's name and a number: `node7.0`.
pub fn host_in_id(worker: &WorkerId) -> HostName {
    let id = worker.as_str();
    let host = match id.rsplit_once('.') {
        Some((host, number)) if number.parse::<u32>().is_ok() => host,
        _ => id,
    };
    host.parse().expect("the start of an id is a valid name")
}

pub fn name_of(kernel: Kernel) -> KernelName {
    kernel.name().parse().expect("a kernel has a valid name")
}

/// The kernel whose code really ran, when `asked_for` was to search `space` and gave `tally`.
pub fn kernel_that_ran(space: &Space, tally: &Tally, asked_for: KernelName) -> KernelName {
    if space.uses_vectors(tally) { asked_for } else { name_of(Kernel::SCALAR) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_usual_id_holds_its_host() {
        for (id, host) in [("node7.0", "node7"), ("node7.12", "node7"), ("my.laptop", "my.laptop"), ("a", "a")] {
            assert_eq!(host_in_id(&id.parse().unwrap()).as_str(), host);
        }
    }
}
