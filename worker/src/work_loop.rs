//! Joins the protocol and the searches to a coordinator and a clock.

use std::time::Duration;

use coinperm_core::Numbering;
use coinperm_proto::client::explain;
use coinperm_proto::internal::v1::{ExchangeRequest, ExchangeResponse, Worker};
use coinperm_proto::internal::{Release, WorkerId, is_worth_repeating};
use coinperm_proto::{Malformed, PROTOCOL};
use tonic::Status;
use tracing::{info, warn};

use crate::clock::{Clock, SystemClock};
use crate::error::WorkError;
use crate::identity::plain_host_name;
use crate::known_answers::check_known_answers;
use crate::protocol::Protocol;
use crate::searches::{Searches, Searching};
use crate::settings::Settings;

/// A worker that is told to stop is gone within two seconds: this long for its threads, and then for its last call.
const TIME_TO_FINISH: Duration = Duration::from_millis(800);
const TIME_TO_HAND_IN: Duration = Duration::from_millis(1000);

/// Works for the coordinator behind `exchange`, until `stop` resolves or there is a reason to leave.
pub async fn work(
    settings: Settings,
    release: &Release,
    exchange: impl AsyncFnMut(ExchangeRequest) -> Result<ExchangeResponse, Status>,
    stop: impl Future<Output = ()>,
) -> Result<(), WorkError> {
    check_known_answers(settings.kernel)?;
    // A coordinator would refuse the id in the same way.
    let id: WorkerId = settings.id.parse().map_err(invalid_argument)?;
    let worker = Worker {
        id: id.to_string(),
        process: getrandom::u64().map_err(WorkError::Random)?,
        protocol: PROTOCOL,
        shard_numbering: Numbering::V1.version(),
        newest_numbering: Some(Numbering::NEWEST.version()),
        kernel: settings.kernel.to_string(),
        threads: settings.pool.current_num_threads() as u32,
        release: release.to_string(),
        host: plain_host_name(),
    };
    let Settings { pool, kernel, exit_when_idle, first_patience, patience, .. } = settings;
    let when_to_leave = WhenToLeave { exit_when_idle, first_patience, patience };
    let searches = Searches::new(id, pool, kernel);
    WorkLoop::new(worker, when_to_leave, searches, SystemClock::start()).work(exchange, stop).await
}

fn invalid_argument(cause: Malformed) -> WorkError {
    WorkError::Call(Status::invalid_argument(cause.to_string()))
}

/// The [`Settings`] of these names.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the settings have them")]
pub struct WhenToLeave {
    pub exit_when_idle: bool,
    pub first_patience: Duration,
    pub patience: Duration,
}

/// One worker process. The simulation runs it too, so it takes its time only from its clock, and every `select!` is
/// `biased`: otherwise a seed would not repeat.
pub struct WorkLoop<Pool, Time> {
    protocol: Protocol,
    searches: Pool,
    clock: Time,
    exit_when_idle: bool,
    /// How long to try for the coordinator. It changes once that has answered.
    patience: Duration,
    patience_once_answered: Duration,
    /// When the earliest of the calls that have failed in a row was made.
    out_of_reach_since: Option<Duration>,
}

impl<Pool: Searching, Time: Clock> WorkLoop<Pool, Time> {
    /// A process that has not called yet.
    pub fn new(worker: Worker, when_to_leave: WhenToLeave, searches: Pool, clock: Time) -> Self {
        Self {
            protocol: Protocol::new(worker),
            searches,
            clock,
            exit_when_idle: when_to_leave.exit_when_idle,
            patience: when_to_leave.first_patience,
            patience_once_answered: when_to_leave.patience,
            out_of_reach_since: None,
        }
    }

    /// Works for the coordinator behind `exchange`, until `stop` resolves or there is a reason to leave.
    pub async fn work(
        mut self,
        mut exchange: impl AsyncFnMut(ExchangeRequest) -> Result<ExchangeResponse, Status>,
        stop: impl Future<Output = ()>,
    ) -> Result<(), WorkError> {
        let outcome = tokio::select! {
            biased;
            () = stop => Ok(()),
            outcome = self.run(&mut exchange) => outcome,
        };
        self.searches.stop_all();
        outcome?;
        self.leave(&mut exchange).await;
        Ok(())
    }

    fn now(&self) -> Duration {
        self.clock.now()
    }

    /// Calls the coordinator whenever a call is due. It returns only when there is a reason to leave.
    async fn run(
        &mut self,
        exchange: &mut impl AsyncFnMut(ExchangeRequest) -> Result<ExchangeResponse, Status>,
    ) -> Result<(), WorkError> {
        loop {
            self.gather_results_until_a_call_is_due().await;
            let called_at = self.now();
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
        while self.now() < self.protocol.next_call_at() {
            tokio::select! {
                biased;
                result = self.searches.next_result() => self.protocol.on_search_ended(result),
                () = self.clock.sleep_until(self.protocol.next_call_at()) => {}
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

    fn on_failure(&mut self, status: Status, called_at: Duration) -> Result<(), WorkError> {
        let out_of_reach_for = self.now() - self.out_of_reach_since.unwrap_or(called_at);
        if !is_worth_repeating(&status) || out_of_reach_for >= self.patience {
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
        let _ = within(&self.clock, TIME_TO_FINISH, gather_all).await;

        self.protocol.leave();
        let request = self.protocol.request();
        let has_results = !request.results.is_empty();
        if let Some(Ok(reply)) = within(&self.clock, TIME_TO_HAND_IN, exchange(request)).await {
            for id in self.protocol.on_reply(reply, self.now()).answered {
                self.searches.forget(id);
            }
        } else if has_results {
            warn!("the last results could not be handed in; their shards will be searched again");
        }
    }
}

/// The output of `future`, unless it takes longer than `time`.
async fn within<Output>(clock: &impl Clock, time: Duration, future: impl Future<Output = Output>) -> Option<Output> {
    tokio::select! {
        biased;
        output = future => Some(output),
        () = clock.sleep_until(clock.now() + time) => None,
    }
}

#[cfg(test)]
mod tests;
