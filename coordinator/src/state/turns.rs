//! Which run gives the next lease, so that the runs share the workers in proportion to their priorities.
//!
//! Leases last about equally long, so a lease takes as much of the cluster as its worker has threads. Each run has a
//! *position*, and the run that is furthest back goes next. A lease moves it on by the threads over its priority. With
//! one thread, and priorities 1 and 2, the positions of A and B go:
//!
//! ```text
//! lease from      A     B     B     A     B     B
//! A          0    1     1     1     2     2     2
//! B          0    0     ½     1     1     1½    2
//! ```

use std::collections::BTreeMap;

use super::limits::Priority;
use super::summary::RunId;

/// Positions are counted in these fractions of a step, so that dividing by a priority loses next to nothing.
const UNITS_PER_STEP: u128 = 1 << 40;
/// A worker says how many threads it has. An absurd number must not cost a run all its turns.
const MOST_THREADS_CHARGED: u32 = 1024;

#[derive(Debug, Default)]
pub struct Turns {
    positions: BTreeMap<RunId, u128>,
    /// Where the latest turn began. No run counts as further back, so one that had no work has saved up no turns.
    floor: u128,
}

impl Turns {
    /// These runs, in the order in which to ask them for a lease.
    pub fn order(&self, runs: &[RunId]) -> Vec<RunId> {
        let mut order = runs.to_vec();
        order.sort_by_key(|&run| (self.position(run), run));
        order
    }

    /// Records that `run` gave a lease to a worker with this many threads.
    pub fn record_lease(&mut self, run: RunId, priority: Priority, threads: u32) {
        let threads = threads.clamp(1, MOST_THREADS_CHARGED);
        let step = UNITS_PER_STEP * u128::from(threads) / u128::from(priority.number());
        self.floor = self.position(run);
        self.positions.insert(run, self.floor + step);
    }

    pub fn forget(&mut self, run: RunId) {
        self.positions.remove(&run);
    }

    fn position(&self, run: RunId) -> u128 {
        let position = self.positions.get(&run).copied().unwrap_or(0);
        position.max(self.floor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives a lease to each of `workers`, which are numbers of threads. Counts the threads that each run gets.
    fn threads_given(turns: &mut Turns, priorities: &[u32], workers: &[u32]) -> Vec<u32> {
        let runs: Vec<RunId> = (0..priorities.len() as i64).map(RunId::new).collect();
        let mut given = vec![0; runs.len()];
        for &threads in workers {
            let run = turns.order(&runs)[0];
            let index = run.number() as usize;
            turns.record_lease(run, Priority::new(priorities[index]).unwrap(), threads);
            given[index] += threads;
        }
        given
    }

    #[test]
    fn runs_get_leases_in_proportion_to_their_priorities() {
        assert_eq!(threads_given(&mut Turns::default(), &[1, 1, 1], &[1; 30]), [10, 10, 10]);
        assert_eq!(threads_given(&mut Turns::default(), &[1, 2, 5], &[1; 800]), [100, 200, 500]);
    }

    #[test]
    fn a_large_worker_and_a_small_one_that_call_in_turn_are_still_shared_evenly() {
        let given = threads_given(&mut Turns::default(), &[1, 1], &[64, 1].repeat(100));
        assert!(given[0].abs_diff(given[1]) <= 64, "{given:?}");
    }

    #[test]
    fn a_run_that_comes_late_does_not_take_the_turns_that_it_missed() {
        let mut turns = Turns::default();
        threads_given(&mut turns, &[1], &[1; 1000]);
        assert_eq!(threads_given(&mut turns, &[1, 1], &[1; 11]), [5, 6]);
    }
}
