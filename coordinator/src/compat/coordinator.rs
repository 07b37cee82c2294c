//! The coordinator, and the requests that users leave for it, in wire types.

use std::time::Duration;

use coinperm_core::{Findings, Kernel, ShardInterval, Space};
use coinperm_proto::internal::transcode;
use coinperm_proto::{Malformed, v1};

use super::error::as_released;
use super::messages::{as_todays_steering, read_steering, read_submission};
use crate::coordinator::{self, ServingOptions};
use crate::error::Error;
use crate::forecast::disk_warning;
use crate::ledger::{Activity, Folder, Ledger};
use crate::state::dispute::Dispute;

/// Whom a coordinator serves.
#[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
#[derive(Clone, Debug, Default)]
pub struct Audience {
    /// Lease only the run of this name.
    pub only_run: Option<String>,
    /// Whether the one worker is in this process, so that no other is worth waiting for.
    pub is_private: bool,
}

impl TryFrom<Audience> for ServingOptions {
    type Error = Malformed;

    fn try_from(audience: Audience) -> Result<Self, Malformed> {
        let only_run = audience.only_run.as_deref().map(str::parse).transpose()?;
        Ok(Self { only_run, has_only_own_worker: audience.is_private })
    }
}

/// Checks a submission without touching any folder. Gives its space.
#[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
pub fn check_submission(request: &v1::SubmitRequest) -> Result<Space, Malformed> {
    let submission = read_submission(request)?;
    Ok(Space::new(submission.space().definition().clone())?)
}

/// The accounts of every run in one state folder. Times are on any monotonic clock.
#[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
#[derive(Debug)]
pub struct Coordinator(coordinator::Coordinator);

impl Coordinator {
    /// Takes ownership of `folder`, and creates it if need be.
    pub fn open(folder: &Folder, audience: Audience) -> Result<Self, Error> {
        coordinator::Coordinator::open(folder, audience.try_into()?).map(Self)
    }

    /// A coordinator whose ledger is in memory. `seed` decides which ranges are audited.
    pub fn in_memory(seed: u64) -> Result<Self, Error> {
        coordinator::Coordinator::in_memory(seed).map(Self)
    }

    /// Forgets everything that is not committed.
    pub fn restart(self) -> Result<Self, Error> {
        self.0.restart().map(Self)
    }

    /// The ledger, for reading.
    pub fn ledger(&self) -> &Ledger {
        self.0.ledger()
    }

    /// Makes everything so far durable, all or nothing.
    pub fn commit(&mut self) -> Result<(), Error> {
        self.0.commit()
    }

    /// Creates a run, or reopens it with new limits.
    pub fn submit(&mut self, request: &v1::SubmitRequest, now: Duration) -> Result<(), Error> {
        let submission = read_submission(request)?;
        self.0.submit(&submission, now).map_err(as_released)
    }

    /// Pauses, resumes or cancels a run.
    pub fn steer(&mut self, name: &str, steering: v1::Steering) -> Result<(), Error> {
        self.0.steer(name, read_steering(steering)?)
    }

    /// Answers a worker.
    pub fn exchange(&mut self, request: &v1::ExchangeRequest, now: Duration) -> Result<v1::ExchangeResponse, Error> {
        let reply = self.0.exchange(&transcode(request), now)?;
        Ok(transcode(&reply))
    }

    /// Does what only the passing of time calls for.
    pub fn tick(&mut self, now: Duration) -> Result<(), Error> {
        self.0.tick(now)
    }

    /// What is going on.
    pub fn activity(&self, now: Duration) -> Activity {
        Activity::from(&self.0.live_state(now))
    }

    /// A dispute that has not been settled, if there is one.
    pub fn dispute(&self) -> Result<Option<Dispute>, Error> {
        self.0.dispute()
    }

    /// Shuts out whoever disagrees with the third computation.
    pub fn settle(&mut self, dispute: &Dispute, third: &Findings) -> Result<(), Error> {
        let search = |shards: &ShardInterval, keep, kernel| {
            if (shards, keep) == dispute.stored_work() { third.clone() } else { dispute.search(shards, keep, kernel) }
        };
        // The caller's own computation is taken at its word, whichever kernel made it.
        let kernels: Vec<Kernel> = Kernel::available().collect();
        self.0.settle(dispute, &dispute.judge_by(&kernels, search))
    }
}

impl Dispute {
    /// The third computation. It can take a while, and needs no access to the coordinator.
    #[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
    pub fn recompute(&self) -> Findings {
        let (shards, keep) = self.stored_work();
        self.search(shards, keep, Kernel::SCALAR)
    }
}

impl Folder {
    /// What the owner last said was going on, or nothing if there is no owner.
    #[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
    pub fn activity(&self) -> Activity {
        Activity::from(&self.live_state())
    }

    /// What the user should know before this run is started here.
    #[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
    pub fn warnings(&self, request: &v1::SubmitRequest) -> Vec<String> {
        let Ok(submission) = read_submission(request) else {
            return Vec::new();
        };
        disk_warning(self, &submission).iter().map(ToString::to_string).collect()
    }
}

impl Ledger {
    /// Leaves a request for the folder's owner, which takes it within a tick.
    #[deprecated(note = "this crate serves the coinperm binary; drive a cluster through its gRPC contract")]
    pub fn leave_request(&self, run: &str, steering: v1::Steering) -> Result<(), Error> {
        self.store_request(run, as_todays_steering(steering))
    }
}
