//! Joins a [`Shift`] to a coordinator, a clock and a pool of threads.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use coinperm_core::{Kernel, SHARD_NUMBERING, Space};
use coinperm_proto::client::{explain, is_transient};
use coinperm_proto::v1::{Definition, ExchangeRequest, ExchangeResponse, Lease, LeaseResult, Worker};
use coinperm_proto::{Malformed, PROTOCOL};
use rayon::ThreadPool;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tonic::Status;
use tracing::{debug, info, warn};

use crate::job::{Job, Outcome, Task};
use crate::{Shift, WrongAnswer, check_known_answers};

/// A worker that is told to stop is gone within two seconds: this long for its threads, and then for its last call.
const TIME_TO_FINISH: Duration = Duration::from_millis(800);
const TIME_TO_HAND_IN: Duration = Duration::from_millis(1000);
const MAX_CACHED_SPACES: usize = 16;

/// How a worker behaves.
#[derive(Debug)]
pub struct Settings {
    /// The name under which its results are credited.
    pub id: String,
    /// The threads that search.
    pub pool: ThreadPool,
    /// The kernel that they use, except where an audit asks for another.
    pub kernel: Kernel,
    /// Whether to leave once no run has work left.
    pub exit_when_idle: bool,
    /// How long to try for a coordinator that has never answered.
    pub first_patience: Duration,
    /// How long to try for one that has stopped answering.
    pub patience: Duration,
}

/// Why a worker gave up.
#[derive(Debug, thiserror::Error)]
pub enum WorkError {
    /// This machine computes wrongly.
    #[error(transparent)]
    WrongAnswer(#[from] WrongAnswer),
    /// The coordinator refused this worker, or stayed out of reach.
    #[error("{}", explain(.0))]
    Call(Status),
    /// The coordinator sent a lease that makes no sense.
    #[error("the coordinator sent a lease with a {0}")]
    Lease(#[from] Malformed),
    /// The system gave no random number.
    #[error("cannot draw a random number: {0}")]
    Random(getrandom::Error),
}

struct Crew {
    settings: Settings,
    shift: Shift,
    spaces: HashMap<Definition, Arc<Space>>,
    jobs: HashMap<u64, Arc<Job>>,
    report: mpsc::UnboundedSender<LeaseResult>,
    results: mpsc::UnboundedReceiver<LeaseResult>,
}

/// Works for the coordinator behind `exchange`, until `stop` resolves or there is a reason to leave.
pub async fn work(
    settings: Settings,
    mut exchange: impl AsyncFnMut(ExchangeRequest) -> Result<ExchangeResponse, Status>,
    stop: impl Future<Output = ()>,
) -> Result<(), WorkError> {
    check_known_answers(settings.kernel)?;
    let shift = Shift::new(Worker {
        id: settings.id.clone(),
        process: getrandom::u64().map_err(WorkError::Random)?,
        protocol: PROTOCOL,
        shard_numbering: SHARD_NUMBERING,
        kernel: settings.kernel.to_string(),
        threads: settings.pool.current_num_threads() as u32,
    });
    let (report, results) = mpsc::unbounded_channel();
    let mut crew = Crew { settings, shift, spaces: HashMap::new(), jobs: HashMap::new(), report, results };
    let outcome = tokio::select! {
        outcome = crew.serve(&mut exchange) => outcome,
        () = pin!(stop) => Ok(()),
    };
    crew.jobs.values().for_each(|job| job.stop());
    outcome?;

    let _ = timeout(TIME_TO_FINISH, crew.gather_all()).await;
    crew.shift.leave();
    let request = crew.shift.request();
    let has_results = !request.results.is_empty();
    if !matches!(timeout(TIME_TO_HAND_IN, exchange(request)).await, Ok(Ok(_))) && has_results {
        warn!("the last results could not be handed in; their shards will be leased again");
    }
    Ok(())
}

impl Crew {
    async fn serve(
        &mut self,
        exchange: &mut impl AsyncFnMut(ExchangeRequest) -> Result<ExchangeResponse, Status>,
    ) -> Result<(), WorkError> {
        let clock = Instant::now();
        let (mut patience, mut lost_since) = (self.settings.first_patience, None);
        loop {
            while let Some(wait) = self.shift.due().checked_sub(clock.elapsed()) {
                tokio::select! {
                    Some(result) = self.results.recv() => self.gather(result),
                    () = sleep(wait) => {}
                }
            }
            while let Ok(result) = self.results.try_recv() {
                self.gather(result);
            }
            let asked = Instant::now();
            match exchange(self.shift.request()).await {
                Ok(reply) => {
                    if lost_since.take().is_some() {
                        info!("reached the coordinator");
                    }
                    patience = self.settings.patience;
                    reply.refusals.iter().for_each(|reason| warn!("a result was refused: {reason}"));
                    if reply.idle && self.settings.exit_when_idle {
                        return Ok(());
                    }
                    let orders = self.shift.answered(reply, clock.elapsed());
                    orders.stop.iter().filter_map(|id| self.jobs.get(id)).for_each(|job| job.stop());
                    orders.start.into_iter().try_for_each(|lease| self.start(lease))?;
                }
                Err(status) if is_transient(&status) && lost_since.unwrap_or(asked).elapsed() < patience => {
                    if lost_since.is_none() {
                        let cause = explain(&status);
                        warn!(
                            "cannot reach the coordinator ({cause}); check that it runs at this address. Still trying"
                        );
                        lost_since = Some(asked);
                    }
                    self.shift.failed(clock.elapsed());
                }
                Err(status) => return Err(WorkError::Call(status)),
            }
        }
    }

    fn start(&mut self, lease: Lease) -> Result<(), WorkError> {
        let (space, range) = (self.space_of(&lease)?, lease.shards()?);
        if range.end() > *space.shard_count() {
            return Err(Malformed::new("range", "it lies outside the space").into());
        }
        let mut kernel = self.settings.kernel;
        if kernel.name() == lease.avoid_kernel {
            kernel = Kernel::other_than(kernel.name());
            check_known_answers(kernel)?;
        }
        debug!(run = lease.run, %range, audit = lease.audit, "leased");
        let budget = lease.budget_millis.map(|millis| Duration::from_millis(millis.into()));
        let task = Task { space, range, keep: lease.keep, kernel, budget, enough_boards: lease.enough_boards };
        let (id, report) = (lease.id, self.report.clone());
        let job = Job::spawn(&self.settings.pool, task, move |outcome: Outcome| {
            let mut result = LeaseResult {
                lease: Some(lease.clone()),
                shards: outcome.shards,
                kernel: kernel.to_string(),
                cpu_micros: outcome.cpu_time.as_micros() as u64,
                wall_micros: outcome.wall_time.as_micros() as u64,
                ..LeaseResult::default()
            };
            result.set_findings(&outcome.findings);
            // Nobody listens once the worker has left.
            let _ = report.send(result);
        });
        self.jobs.insert(id, job);
        Ok(())
    }

    fn space_of(&mut self, lease: &Lease) -> Result<Arc<Space>, Malformed> {
        let definition = Malformed::required("definition", lease.definition.as_ref())?;
        if !self.spaces.contains_key(definition) {
            if self.spaces.len() == MAX_CACHED_SPACES {
                self.spaces.clear();
            }
            self.spaces.insert(definition.clone(), Arc::new(definition.space()?));
            info!("working on {}", lease.run.escape_debug());
        }
        Ok(Arc::clone(&self.spaces[definition]))
    }

    fn gather(&mut self, result: LeaseResult) {
        self.jobs.retain(|&id, _| result.lease.as_ref().is_none_or(|lease| lease.id != id));
        self.shift.finished(result);
    }

    async fn gather_all(&mut self) {
        while self.shift.is_busy()
            && let Some(result) = self.results.recv().await
        {
            self.gather(result);
        }
    }
}
