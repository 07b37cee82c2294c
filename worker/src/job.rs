//! One range, shared among the threads of the pool.
//!
//! Threads claim chunks in order, and finish every chunk that they claim. So whenever the job stops, the shards
//! finished are an unbroken start of the range.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use coinperm_core::{Findings, Kernel, Searcher, ShardRange, Space};
use cpu_time::ThreadTime;
use rayon::ThreadPool;

/// Long enough to hide the cost of claiming, and short enough for a stop to be prompt.
const CHUNK_TIME: Duration = Duration::from_millis(2);

/// What to search, and when to stop early.
pub(crate) struct Task {
    pub space: Arc<Space>,
    pub range: ShardRange,
    pub keep: u64,
    pub kernel: Kernel,
    pub budget: Option<Duration>,
    pub enough_boards: Option<u64>,
}

/// What came of a [`Task`].
#[derive(Default)]
pub(crate) struct Outcome {
    pub shards: u64,
    pub findings: Findings,
    pub cpu_time: Duration,
    pub wall_time: Duration,
}

pub(crate) struct Job {
    task: Task,
    claimed: AtomicU64,
    boards: AtomicU64,
    is_stopped: AtomicBool,
    began: OnceLock<Instant>,
    /// The threads yet to finish, and what the others found.
    gathered: Mutex<(usize, Outcome)>,
}

impl Job {
    /// Queues `task` on every thread. The last to finish calls `report`, while the others go on to the next job.
    pub fn spawn(pool: &ThreadPool, task: Task, report: impl Fn(Outcome) + Send + Sync + 'static) -> Arc<Self> {
        let job = Arc::new(Self {
            task,
            claimed: AtomicU64::new(0),
            boards: AtomicU64::new(0),
            is_stopped: AtomicBool::new(false),
            began: OnceLock::new(),
            gathered: Mutex::new((pool.current_num_threads(), Outcome::default())),
        });
        let shared = Arc::clone(&job);
        pool.spawn_broadcast(move |_| shared.take_part().into_iter().for_each(&report));
        job
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    fn take_part(&self) -> Option<Outcome> {
        let (Task { space, range, keep, kernel, .. }, cpu_clock) = (&self.task, ThreadTime::now());
        let began = *self.began.get_or_init(Instant::now);
        let (mut searcher, mut chunk, mut shards) = (None, 1, 0);
        while !self.is_stopped.load(Relaxed) {
            let first = self.claimed.fetch_add(chunk, Relaxed);
            let end = range.count.min(first + chunk);
            if first >= end {
                break;
            }
            let searcher = searcher.get_or_insert_with(|| Searcher::new(space, &range.start, *keep, *kernel));
            let (chunk_began, kept_before) = (Instant::now(), searcher.kept());
            searcher.search(first..end);
            shards += end - first;
            chunk = if chunk_began.elapsed() < CHUNK_TIME { chunk * 2 } else { chunk.div_ceil(2) };

            let found = (searcher.kept() - kept_before) as u64;
            let boards = self.boards.fetch_add(found, Relaxed) + found;
            let is_late = self.task.budget.is_some_and(|budget| began.elapsed() > budget);
            if is_late || self.task.enough_boards.is_some_and(|enough| boards >= enough) {
                self.stop();
            }
        }

        let findings = searcher.map(Searcher::finish).unwrap_or_default();
        let (remaining, outcome) = &mut *self.gathered.lock().expect("a panic in the pool aborts the process");
        outcome.findings.add(findings, *keep);
        outcome.shards += shards;
        outcome.cpu_time += cpu_clock.elapsed();
        outcome.wall_time = began.elapsed();
        *remaining -= 1;
        (*remaining == 0).then(|| std::mem::take(outcome))
    }
}

/// Searches all of `range` on the threads of `pool`, and waits for it.
pub fn search_in_parallel(
    pool: &ThreadPool,
    space: &Arc<Space>,
    range: &ShardRange,
    keep: u64,
    kernel: Kernel,
) -> Findings {
    let task = Task { space: Arc::clone(space), range: range.clone(), keep, kernel, budget: None, enough_boards: None };
    let (sender, receiver) = std::sync::mpsc::channel();
    Job::spawn(pool, task, move |outcome| drop(sender.send(outcome.findings)));
    receiver.recv().expect("a job reports before it is dropped")
}

#[cfg(test)]
mod tests {
    use coinperm_core::Definition;

    use super::*;

    #[test]
    fn a_job_that_stops_early_has_searched_exactly_the_start_of_its_range() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
        let space = Arc::new(Space::new(Definition::new(5, "012".parse().unwrap())).unwrap());
        let (range, kernel) = (ShardRange { start: 77_u8.into(), count: 500_000 }, Kernel::best());
        let task = Task { space: space.clone(), range, keep: 9000, kernel, budget: None, enough_boards: Some(9000) };
        let (sender, receiver) = std::sync::mpsc::channel();
        Job::spawn(&pool, task, move |outcome| drop(sender.send(outcome)));
        let outcome = receiver.recv().unwrap();
        assert!(outcome.shards < 500_000);
        assert_eq!(outcome.findings.kept.len(), 9000);
        let finished = ShardRange { start: 77_u8.into(), count: outcome.shards };
        assert_eq!(outcome.findings, space.search(&finished, 9000, kernel));
    }
}
