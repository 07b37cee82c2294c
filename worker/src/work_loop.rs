//! Joins the protocol and the searches to a coordinator and a clock.

use std::time::{Duration, Instant};

use coinperm_core::Numbering;
use coinperm_proto::client::{explain, is_transient};
use coinperm_proto::internal::v1::{ExchangeRequest, ExchangeResponse, Worker};
use coinperm_proto::internal::{Release, WorkerId};
use coinperm_proto::{Malformed, PROTOCOL};
use tokio::time::{sleep, timeout};
use tonic::Status;
use tracing::{info, warn};

use crate::error::WorkError;
use crate::identity::plain_host_name;
use crate::known_answers::check_known_answers;
use crate::protocol::Protocol;
use crate::searches::Searches;
use crate::settings::Settings;

/// A worker that is told to stop is gone within two seconds: this long for its threads, and then for its last call.
const TIME_TO_FINISH: Duration = Duration::from_millis(800);
const TIME_TO_HAND_IN: Duration = Duration::from_millis(1000);

/// Works for the coordinator behind `exchange`, until `stop` resolves or there is a reason to leave.
pub async fn work(
    settings: Settings,
    release: &Release,
    mut exchange: impl AsyncFnMut(ExchangeRequest) -> Result<ExchangeResponse, Status>,
    stop: impl Future<Output = ()>,
) -> Result<(), WorkError> {
    check_known_answers(settings.kernel)?;
    let mut work_loop = WorkLoop::new(settings, release)?;
    let outcome = tokio::select! {
        outcome = work_loop.run(&mut exchange) => outcome,
        () = stop => Ok(()),
    };
    work_loop.searches.stop_all();
    outcome?;
    work_loop.leave(&mut exchange).await;
    Ok(())
}

fn invalid_argument(cause: Malformed) -> WorkError {
    WorkError::Call(Status::invalid_argument(cause.to_string()))
}

struct WorkLoop {
    protocol: Protocol,
    searches: Searches,
    started: Instant,
    exit_when_idle: bool,
    /// How long to try for the coordinator. It changes once that has answered.
    patience: Duration,
    patience_once_answered: Duration,
    /// When the earliest of the calls that have failed in a row was made.
    out_of_reach_since: Option<Instant>,
}

impl WorkLoop {
    fn new(settings: Settings, release: &Release) -> Result<Self, WorkError> {
        // A coordinator would refuse the id in the same way.
        let id: WorkerId = settings.id.parse().map_err(invalid_argument)?;
        let worker = Worker {
            id: id.to_string(),
            process: getrandom::u64().map_err(WorkError::Random)?,
            protocol: PROTOCOL,
            shard_numbering: Numbering::NEWEST.version(),
            kernel: settings.kernel.to_string(),
            threads: settings.pool.current_num_threads() as u32,
            release: release.to_string(),
            host: plain_host_name(),
        };
        Ok(Self {
            protocol: Protocol::new(worker),
            searches: Searches::new(id, settings.pool, settings.kernel),
            started: Instant::now(),
            exit_when_idle: settings.exit_when_idle,
            patience: settings.first_patience,
            patience_once_answered: settings.patience,
            out_of_reach_since: None,
        })
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    /// Calls the coordinator whenever a call is due. It returns only when there is a reason to leave.
    async fn run(
        &mut self,
        exchange: &mut impl AsyncFnMut(ExchangeRequest) -> Result<ExchangeResponse, Status>,
    ) -> Result<(), WorkError> {
        loop {
            self.gather_results_until_a_call_is_due().await;
            let called_at = Instant::now();
            match exchange(self.protocol.request()).await {
                Ok(reply) => {
                    let should_leave = reply.idle && self.exit_when_idle;
                    self.on_reply(reply)?;
                    if should_leave {
                        return Ok(());
                    }
                }
                Err(status) => self.on_failure(status, called_at)?,
            }
        }
    }

    async fn gather_results_until_a_call_is_due(&mut self) {
        while let Some(wait) = self.protocol.next_call_at().checked_sub(self.now()) {
            tokio::select! {
                result = self.searches.next_result() => self.protocol.on_search_ended(result),
                () = sleep(wait) => {}
            }
        }
        while let Some(result) = self.searches.ready_result() {
            self.protocol.on_search_ended(result);
        }
    }

    fn on_reply(&mut self, reply: ExchangeResponse) -> Result<(), WorkError> {
        if self.out_of_reach_since.is_some() {
            info!("reached the coordinator");
        }
        self.out_of_reach_since = None;
        self.patience = self.patience_once_answered;
        for reason in &reply.refusals {
            warn!(reason, "a result was refused");
        }

        let actions = self.protocol.on_reply(reply, self.now());
        for id in actions.answered {
            self.searches.forget(id);
        }
        for id in actions.stop {
            self.searches.stop(id);
        }
        for lease in actions.start {
            self.searches.start(lease)?;
        }
        Ok(())
    }

    fn on_failure(&mut self, status: Status, called_at: Instant) -> Result<(), WorkError> {
        let out_of_reach_for = self.out_of_reach_since.unwrap_or(called_at).elapsed();
        if !is_transient(&status) || out_of_reach_for >= self.patience {
            return Err(WorkError::Call(status));
        }
        if self.out_of_reach_since.is_none() {
            let cause = explain(&status);
            warn!(cause, "cannot reach the coordinator; check that it runs at this address. Still trying");
            self.out_of_reach_since = Some(called_at);
        }
        self.protocol.on_failure(self.now());
        Ok(())
    }

    /// Hands in what the stopped searches have finished, and gives back the rest.
    async fn leave(&mut self, exchange: &mut impl AsyncFnMut(ExchangeRequest) -> Result<ExchangeResponse, Status>) {
        let gather_all = async {
            while self.protocol.is_busy() {
                let result = self.searches.next_result().await;
                self.protocol.on_search_ended(result);
            }
        };
        // A search that has not ended by then is given back whole.
        let _ = timeout(TIME_TO_FINISH, gather_all).await;

        self.protocol.leave();
        let request = self.protocol.request();
        let has_results = !request.results.is_empty();
        if let Ok(Ok(reply)) = timeout(TIME_TO_HAND_IN, exchange(request)).await {
            for id in self.protocol.on_reply(reply, self.now()).answered {
                self.searches.forget(id);
            }
        } else if has_results {
            warn!("the last results could not be handed in; their shards will be leased again");
        }
    }
}
