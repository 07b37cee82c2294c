//! A worker's calls to a coordinator that it follows, and which of their failures it should outlast.

use std::time::{Duration, Instant};

use coinperm_proto::client::explain;
use coinperm_proto::internal::v1::{ExchangeRequest, ExchangeResponse};
use coinperm_proto::internal::{is_about_credentials, is_worth_repeating, work_client};
use tonic::Status;
use tracing::warn;

use crate::cluster::follow::Followed;
use crate::cluster::remote::Remote;

/// A coordinator may show new credentials before a worker can see them: NFS caches a folder for up to a minute.
const TIME_FOR_NEW_CREDENTIALS: Duration = Duration::from_secs(120);

pub struct WorkCalls<'a> {
    coordinator: Followed<'a>,
    /// Credentials that have never worked are more likely a slip than out of date.
    has_been_answered: bool,
    /// When the credentials were first refused, since the last answer.
    refused_since: Option<Instant>,
    leaves_when_ended: bool,
    has_found_the_end: bool,
}

impl<'a> WorkCalls<'a> {
    /// With `leaves_when_ended`, a failed call is final if the join file says that no work was left, and an earlier call
    /// was answered.
    pub fn new(coordinator: Followed<'a>, leaves_when_ended: bool) -> Self {
        Self { coordinator, has_been_answered: false, refused_since: None, leaves_when_ended, has_found_the_end: false }
    }

    pub fn remote(&self) -> &Remote {
        self.coordinator.remote()
    }

    /// Whether the last call failed, and the join file then said that no work was left.
    pub fn has_found_the_end(&self) -> bool {
        self.has_found_the_end
    }

    pub async fn exchange(&mut self, request: ExchangeRequest) -> Result<ExchangeResponse, Status> {
        self.has_found_the_end = false;
        match work_client(self.remote().connection()).exchange(request).await {
            Ok(reply) => {
                self.has_been_answered = true;
                self.refused_since = None;
                Ok(reply.into_inner())
            }
            Err(status) => Err(self.reconsider(status)),
        }
    }

    /// The failure as the work loop should see it. It repeats a call that was `Unavailable`, and ends on a refusal.
    fn reconsider(&mut self, status: Status) -> Status {
        let is_about_credentials = is_about_credentials(&status);
        if !is_about_credentials && !is_worth_repeating(&status) {
            return status;
        }
        let has_changed = self.coordinator.read_again();
        if self.leaves_when_ended && self.coordinator.has_ended() {
            self.has_found_the_end = true;
            if self.has_been_answered {
                return Status::failed_precondition("the search has ended");
            }
            // The file may be that of a search that stopped at a limit, and is about to be resumed.
            return Status::unavailable(explain(&status));
        }
        if is_about_credentials && (has_changed || self.still_awaits_new_credentials()) {
            return Status::unavailable(explain(&status));
        }
        status
    }

    fn still_awaits_new_credentials(&mut self) -> bool {
        if !self.has_been_answered || !self.coordinator.may_get_new_credentials() {
            return false;
        }
        if let Some(refused_since) = self.refused_since {
            return refused_since.elapsed() < TIME_FOR_NEW_CREDENTIALS;
        }
        let seconds = TIME_FOR_NEW_CREDENTIALS.as_secs();
        warn!("the coordinator's token or certificate has changed; waiting for new credentials, for {seconds} s");
        self.refused_since = Some(Instant::now());
        true
    }
}
