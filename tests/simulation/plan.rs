//! What a seed chooses before a cluster starts: its runs and its machines.

use std::time::Duration;

use coinperm_coordinator::internal::{Keep, Limits, Part, Priority, Submission};
use coinperm_core::{Numbering, Space};
use coinperm_proto::internal::RunName;
use fastrand::Rng;

use crate::reference::{CASES, Case};

#[derive(Clone)]
pub struct Plan {
    pub runs: Vec<PlannedRun>,
    /// One for each machine. The first is sound, and at most one computes wrongly.
    pub flaws: Vec<Flaw>,
    /// The newest that each machine knows. The first knows them all.
    pub numberings: Vec<Numbering>,
    /// What the slowest machine alone needs for all the runs.
    pub work: Duration,
    pub faults_end: Duration,
}

#[derive(Clone)]
pub struct PlannedRun {
    pub name: RunName,
    pub case: &'static Case,
    pub keep: Keep,
    /// Those under which it starts and ends. In between, the user may try others.
    pub limits: Limits,
}

/// What is wrong with a machine. It miscomputes only on its usual kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    None,
    /// It renews its leases, and never finishes one.
    Hangs,
    /// It misses the first half of each range. The result often still balances.
    SkipsShards,
    FindsNothing,
    /// It adds a perfect board to its count, and to nothing else.
    Miscounts,
}

impl Flaw {
    pub fn computes_wrongly(self) -> bool {
        !matches!(self, Self::None | Self::Hangs)
    }
}

pub fn worker_id(machine: usize) -> String {
    format!("worker-{machine}")
}

impl Plan {
    pub fn draw(random: &mut Rng) -> Self {
        let run_count = random.choice([1, 1, 1, 1, 1, 2, 2, 3]).unwrap();
        let runs = (0..run_count).map(|index| PlannedRun::draw(index, random)).collect();

        let wrong = random.choice([Flaw::SkipsShards, Flaw::SkipsShards, Flaw::FindsNothing, Flaw::Miscounts]).unwrap();
        let second = random.choice([Flaw::None, Flaw::Hangs, wrong, wrong]).unwrap();
        let fourth = random.choice([Flaw::None, Flaw::None, Flaw::Hangs]).unwrap();
        let mut flaws = vec![Flaw::None, second, Flaw::None, fourth];
        flaws.truncate(random.choice([1, 2, 2, 3, 3, 4]).unwrap());
        let mut numberings = vec![Numbering::NEWEST];
        for _ in 1..flaws.len() {
            numberings.push(random.choice([Numbering::V1, Numbering::NEWEST, Numbering::NEWEST]).unwrap());
        }
        Self { runs, flaws, numberings, work: Duration::from_secs(20), faults_end: Duration::from_secs(20) }
    }

    pub fn run_named(&self, name: &str) -> usize {
        self.runs.iter().position(|run| run.name.as_str() == name).expect("only planned runs are submitted")
    }

    /// The id of the worker that computes wrongly.
    pub fn wrong_worker(&self) -> Option<String> {
        self.flaws.iter().position(|flaw| flaw.computes_wrongly()).map(worker_id)
    }
}

impl PlannedRun {
    fn draw(index: usize, random: &mut Rng) -> Self {
        let name = format!("run-{index}").parse().unwrap();
        let case = &CASES[random.usize(..CASES.len())];
        let keep = random.choice([Keep::new(0), Keep::new(3), Keep::new(9), Keep::ALL]).unwrap();
        Self { name, case, keep, limits: draw_limits(keep, random) }
    }

    pub fn submission(&self, limits: Limits) -> Submission {
        let planned = self.case.space();
        let space = Space::with_numbering(planned.definition().clone(), planned.numbering()).unwrap();
        Submission::new(self.name.clone(), space, self.keep, limits).unwrap()
    }
}

pub fn draw_limits(keep: Keep, random: &mut Rng) -> Limits {
    let audit_share = random.choice([None, Some(0.0), Some(0.3), Some(1.0), Some(1.0)]).unwrap();
    let priority = Priority::new(random.u32(1..=3)).unwrap();
    let mut limits = Limits { audit_share, priority, ..Limits::default() };
    match random.u8(..8) {
        0 => limits.part = Some(draw_part(random)),
        1 => limits.time_limit = Some(Duration::from_secs(random.u64(1..8))),
        2 if keep.boards() > 0 => limits.stop_after = Some(random.u64(1..=keep.boards().min(12))),
        _ => {}
    }
    limits
}

fn draw_part(random: &mut Rng) -> Part {
    let count = random.u64(2..=3);
    Part::new(random.u64(..count), count).unwrap()
}
