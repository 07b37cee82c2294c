//! What the user has been promised of one run, and the checks that its leases and its status keep to that.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use coinperm_coordinator::internal::{Limits, Part, Status, Steering, StopReason};
use coinperm_proto::internal::v1::Lease;

use crate::accounts::Accounts;
use crate::chance::STEP;

/// The time left is stored in whole seconds, rounded up, and on a tick. So a run can gain this much whenever it stops.
const TIME_GAINED_BY_A_STOP: Duration = Duration::from_millis(1500);
/// A slow coordinator's clock is up to this far ahead of the step that it serves.
const CLOCK_LEAD: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug)]
pub enum Order {
    Submit(Limits),
    Steer(Steering),
    Delete,
}

/// The orders for one run that the coordinator has acknowledged.
#[derive(Clone, Copy, Debug)]
pub struct Orders {
    limits: Limits,
    /// A run that has just been submitted counts as resumed.
    steering: Steering,
    /// Resuming lifts a limit that has been reached.
    may_be_lifted: bool,
    submitted_at: Duration,
    /// For how long it has been open since then, with the coordinator up.
    time_served: Duration,
    /// The most that its stops can have added to its time limit.
    time_gained: Duration,
}

impl Orders {
    /// The orders once `order` is acknowledged too.
    pub fn after(earlier: Option<Self>, order: Order, now: Duration) -> Option<Self> {
        match order {
            Order::Submit(limits) => Some(Self {
                limits,
                steering: Steering::Resume,
                may_be_lifted: false,
                submitted_at: now,
                time_served: Duration::ZERO,
                time_gained: TIME_GAINED_BY_A_STOP,
            }),
            Order::Steer(steering) => {
                let mut orders = earlier?;
                orders.steering = steering;
                orders.may_be_lifted |= steering == Steering::Resume;
                Some(orders)
            }
            Order::Delete => None,
        }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn is_active(&self) -> bool {
        self.steering == Steering::Resume
    }

    pub fn serve_a_step(&mut self) {
        self.time_served += STEP;
    }

    /// The coordinator has stopped, or the run has closed for a while.
    pub fn stop(&mut self) {
        self.time_gained += TIME_GAINED_BY_A_STOP;
    }

    /// Checks a new lease of a run that had at least `kept` boards.
    pub fn check_lease(&self, lease: &Lease, accounts: &Accounts, kept: u64) -> Result<()> {
        ensure!(self.is_active(), "a run was leased after {:?}", self.steering);
        let part = self.limits.part.unwrap_or(Part::WHOLE).shards(accounts.space().shard_count());
        let shards = lease.interval()?;
        ensure!(lease.audit || part.covers(&shards), "shards {shards} were leased outside the part {part}");
        if self.may_be_lifted {
            return Ok(());
        }
        if let Some(boards) = self.limits.stop_after {
            ensure!(kept < boards, "a run was leased with {kept} boards kept, though it is to stop after {boards}");
        }
        if let Some(limit) = self.limits.time_limit {
            let served = self.time_served;
            ensure!(
                served <= limit + self.time_gained,
                "a run was leased after {served:?}, past its limit of {limit:?}"
            );
        }
        Ok(())
    }

    pub fn check_status(&self, accounts: &Accounts, now: Duration) -> Result<()> {
        let Some(report) = accounts.report() else {
            return Ok(());
        };
        match (&report.status, self.steering) {
            (Status::Complete { .. }, _) => self.check_full_audit(accounts),
            (Status::Paused, Steering::Pause) | (Status::Cancelled, Steering::Cancel) => Ok(()),
            (Status::Stopped(reason), Steering::Resume) if !report.is_open => self.check_stop(reason, accounts, now),
            (_, Steering::Resume) if report.is_open => Ok(()),
            (status, steering) => bail!("a run is {status:?} after {steering:?} was acknowledged"),
        }
    }

    fn check_full_audit(&self, accounts: &Accounts) -> Result<()> {
        if self.limits.audit_share == Some(1.0) {
            ensure!(accounts.is_fully_audited(), "a full double check has ended with a range unaudited");
        }
        Ok(())
    }

    fn check_stop(&self, reason: &StopReason, accounts: &Accounts, now: Duration) -> Result<()> {
        let Limits { part, time_limit, stop_after, .. } = self.limits;
        let is_true = match reason {
            StopReason::PartFinished => {
                self.check_full_audit(accounts)?;
                part.is_some_and(|part| accounts.covers(&part.shards(accounts.space().shard_count())))
            }
            StopReason::EnoughBoards => stop_after.is_some_and(|boards| accounts.kept() >= boards),
            StopReason::OutOfTime => time_limit.is_some_and(|limit| now + CLOCK_LEAD >= self.submitted_at + limit),
            _ => false,
        };
        ensure!(is_true, "a run has stopped because {reason}, which is not so under {:?}", self.limits);
        Ok(())
    }
}
