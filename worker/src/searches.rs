//! The leases that a worker is searching. Each becomes a job on the pool, and comes back as a result.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use coinperm_core::{Definition, Kernel, Numbering, Space};
use coinperm_proto::Malformed;
use coinperm_proto::internal::{LeaseId, RunName, WorkerId, lease_span, v1};
use rayon::ThreadPool;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tracing::{Span, debug, info};

use crate::error::WorkError;
use crate::job::{EndedJob, Job, Task};
use crate::known_answers::check_known_answers;

const MAX_CACHED_SPACES: usize = 16;

/// A lease that has been started, and whose result the coordinator has not answered yet.
struct Search {
    job: Arc<Job>,
    span: Span,
}

/// A search whose result has not been written yet.
struct EndedSearch {
    lease: v1::Lease,
    kernel: Kernel,
    job: EndedJob,
}

/// What the work loop asks of whatever searches its leases. In the simulation, that takes virtual time.
pub trait Searching {
    /// Queues the search of a lease.
    fn start(&mut self, lease: v1::Lease) -> Result<(), WorkError>;

    /// Cuts a search short. Its result still comes.
    fn stop(&mut self, id: LeaseId);

    /// Cuts every search short.
    fn stop_all(&mut self);

    /// Waits for the next search to end. Nothing is lost if the wait is cancelled.
    fn next_result(&mut self) -> impl Future<Output = v1::LeaseResult>;

    /// The result of a search that has ended already.
    fn ready_result(&mut self) -> Option<v1::LeaseResult>;

    /// The coordinator has answered the result of this lease.
    fn forget(&mut self, id: LeaseId);
}

/// The searches on a pool of threads.
pub struct Searches {
    worker: WorkerId,
    pool: ThreadPool,
    kernel: Kernel,
    spaces: HashMap<(Definition, Numbering), Arc<Space>>,
    searches: HashMap<LeaseId, Search>,
    result_sender: UnboundedSender<EndedSearch>,
    results: UnboundedReceiver<EndedSearch>,
}

impl Searches {
    /// The searches of `worker`, which has none yet.
    pub fn new(worker: WorkerId, pool: ThreadPool, kernel: Kernel) -> Self {
        let (result_sender, results) = unbounded_channel();
        Self { worker, pool, kernel, spaces: HashMap::new(), searches: HashMap::new(), result_sender, results }
    }

    fn space_of(&mut self, lease: &v1::Lease, run: &RunName) -> Result<Arc<Space>, Malformed> {
        let key = lease.definition_and_numbering()?;
        if let Some(space) = self.spaces.get(&key) {
            return Ok(Arc::clone(space));
        }
        if self.spaces.len() == MAX_CACHED_SPACES {
            self.spaces.clear();
        }
        let space = Arc::new(lease.space()?);
        self.spaces.insert(key, Arc::clone(&space));
        info!(%run, "working on a run");
        Ok(space)
    }

    fn kernel_for(&self, lease: &v1::Lease) -> Result<Kernel, WorkError> {
        if self.kernel.name() != lease.avoid_kernel {
            return Ok(self.kernel);
        }
        let other = Kernel::other_than(self.kernel.name());
        check_known_answers(other)?;
        Ok(other)
    }

    fn note_end(&mut self, result: &v1::LeaseResult) {
        let Some(lease) = &result.lease else {
            return;
        };
        let id = LeaseId::new(lease.id);
        let Some(search) = self.searches.get(&id) else {
            return;
        };
        let _span = search.span.clone().entered();
        if result.shards >= lease.fewest_shards() {
            debug!(searched = result.shards, cpu_micros = result.cpu_micros, "searched the lease");
        } else {
            debug!("giving the lease back unfinished");
            self.searches.remove(&id);
        }
    }
}

impl Searching for Searches {
    fn start(&mut self, lease: v1::Lease) -> Result<(), WorkError> {
        let id = LeaseId::new(lease.id);
        let run: RunName = lease.run.parse()?;
        let task = Task {
            space: self.space_of(&lease, &run)?,
            shards: lease.interval()?,
            keep: lease.keep,
            kernel: self.kernel_for(&lease)?,
            stop_after_time: lease.budget_millis.map(|millis| Duration::from_millis(millis.into())),
            stop_after_boards: lease.enough_boards,
        };
        let kernel = task.kernel;
        let span = lease_span(id, &run, &task.shards, &self.worker);
        span.in_scope(|| debug!(%kernel, audit = lease.audit, "took the lease"));

        let sender = self.result_sender.clone();
        let report = move |job| {
            // Nobody listens once the worker has left.
            let _ = sender.send(EndedSearch { lease: lease.clone(), kernel, job });
        };
        let job = Job::spawn(&self.pool, task, report).map_err(|cause| Malformed::new("range", cause))?;
        self.searches.insert(id, Search { job, span });
        Ok(())
    }

    fn stop(&mut self, id: LeaseId) {
        if let Some(search) = self.searches.get(&id) {
            search.span.in_scope(|| debug!("the coordinator recalled the lease"));
            search.job.stop();
        }
    }

    fn stop_all(&mut self) {
        for search in self.searches.values() {
            search.job.stop();
        }
    }

    async fn next_result(&mut self) -> v1::LeaseResult {
        let search = self.results.recv().await.expect("this holds a sender");
        let result = write_result(search);
        self.note_end(&result);
        result
    }

    fn ready_result(&mut self) -> Option<v1::LeaseResult> {
        let search = self.results.try_recv().ok()?;
        let result = write_result(search);
        self.note_end(&result);
        Some(result)
    }

    fn forget(&mut self, id: LeaseId) {
        if let Some(search) = self.searches.remove(&id) {
            search.span.in_scope(|| debug!("the coordinator has the result"));
        }
    }
}

fn write_result(EndedSearch { lease, kernel, job }: EndedSearch) -> v1::LeaseResult {
    let outcome = job.into_outcome();
    let mut result = v1::LeaseResult {
        lease: Some(lease),
        shards: outcome.shards_searched,
        kernel: kernel.to_string(),
        cpu_micros: outcome.cpu_time.as_micros() as u64,
        wall_micros: outcome.wall_time.as_micros() as u64,
        ..v1::LeaseResult::default()
    };
    result.set_findings(&outcome.findings);
    result
}

#[cfg(test)]
mod tests {
    use rayon::ThreadPoolBuilder;

    use super::*;

    fn searches() -> Searches {
        let pool = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        Searches::new("worker".parse().unwrap(), pool, Kernel::SCALAR)
    }

    fn lease(numbering: Option<u32>) -> v1::Lease {
        let definition = Definition::builder(3).build().unwrap();
        v1::Lease { run: "run".to_owned(), definition: Some((&definition).into()), numbering, ..v1::Lease::default() }
    }

    #[test]
    fn one_definition_has_a_space_for_each_numbering() {
        let mut searches = searches();
        for (field, numbering) in [(None, Numbering::V1), (Some(2), Numbering::V2), (Some(1), Numbering::V1)] {
            let space = searches.space_of(&lease(field), &"run".parse().unwrap()).unwrap();
            assert_eq!(space.numbering(), numbering);
        }
    }

    #[test]
    fn a_lease_of_an_unknown_numbering_is_refused() {
        let refusal = searches().start(lease(Some(99))).unwrap_err().to_string();
        assert!(refusal.contains("numbering: it is 99, and this release has the numberings up to"), "{refusal}");
    }
}
