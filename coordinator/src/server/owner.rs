//! The loop that owns a [`Coordinator`]. It answers each call only after the call's effects are on disk.
//!
//! The calls that arrive during one commit share the next, so a slow disk costs latency and not throughput.

use std::time::Duration;

use super::message::{Message, Reply};
use crate::coordinator::Coordinator;
use crate::error::Error;
use crate::state::dispute::{Dispute, Verdict};
use crate::state::live::LiveState;

const TICK: Duration = Duration::from_millis(200);
/// A batch is committed after this long, however many calls are waiting.
const LONGEST_BATCH: Duration = Duration::from_millis(50);

/// All that the loop needs of a clock, of other threads and of the folder. The simulation has its own.
pub trait Surroundings {
    /// The time since the loop began.
    fn now(&self) -> Duration;

    /// The next message, if one comes within `wait`.
    fn next_message(&mut self, wait: Duration) -> Option<Message>;

    /// Begins to make the [`ThirdComputation`] of a dispute elsewhere, so that no worker waits for it.
    fn begin_third_computation(&mut self, dispute: Dispute);

    /// That computation, once it has ended.
    fn take_third_computation(&mut self) -> Option<ThirdComputation>;

    /// Tells readers what is going on.
    fn publish(&mut self, live: LiveState);
}

/// A dispute, and what settles it.
pub struct ThirdComputation {
    dispute: Dispute,
    verdict: Verdict,
}

impl ThirdComputation {
    /// It can take a while.
    pub fn make(dispute: Dispute) -> Self {
        let verdict = dispute.judge();
        Self { dispute, verdict }
    }
}

pub struct Owner {
    coordinator: Coordinator,
    next_tick: Duration,
    awaits_third_computation: bool,
    is_closing: bool,
}

impl Owner {
    pub fn new(coordinator: Coordinator) -> Self {
        Self { coordinator, next_tick: Duration::ZERO, awaits_third_computation: false, is_closing: false }
    }

    pub fn coordinator(&mut self) -> &mut Coordinator {
        &mut self.coordinator
    }

    pub fn into_coordinator(self) -> Coordinator {
        self.coordinator
    }

    /// Whether it has been told to close. All that came before is committed and answered.
    pub fn is_closing(&self) -> bool {
        self.is_closing
    }

    /// Serves the calls that come before the next tick. After an error it must serve no more.
    pub fn serve_one_batch(&mut self, surroundings: &mut impl Surroundings) -> Result<(), Error> {
        let replies = self.take_calls(surroundings)?;
        let now = surroundings.now();
        let is_tick = now >= self.next_tick;
        if is_tick {
            self.next_tick = now + TICK;
            self.coordinator.tick(now)?;
            self.advance_disputes(surroundings)?;
        }
        self.coordinator.commit()?;
        // Whoever has submitted or steered a run asks for its report as soon as the reply comes.
        if self.coordinator.has_last_commit_changed_a_run() {
            surroundings.publish(self.coordinator.live_state(surroundings.now()));
        }
        for reply in replies {
            reply();
        }
        if is_tick {
            surroundings.publish(self.coordinator.live_state(surroundings.now()));
        }
        Ok(())
    }

    /// Waits for a call until the next tick, and then makes all that are waiting.
    fn take_calls(&mut self, surroundings: &mut impl Surroundings) -> Result<Vec<Reply>, Error> {
        let time_to_tick = self.next_tick.saturating_sub(surroundings.now());
        let mut next_message = surroundings.next_message(time_to_tick);
        let batch_ends = surroundings.now() + LONGEST_BATCH;
        let mut replies = Vec::new();
        while let Some(message) = next_message {
            match message {
                Message::Call(call) => replies.push(call(&mut self.coordinator, surroundings.now())?),
                Message::Close => self.is_closing = true,
            }
            if surroundings.now() >= batch_ends {
                break;
            }
            next_message = surroundings.next_message(Duration::ZERO);
        }
        Ok(replies)
    }

    /// Settles the dispute whose third computation has ended, and begins that of the next.
    fn advance_disputes(&mut self, surroundings: &mut impl Surroundings) -> Result<(), Error> {
        if let Some(third) = surroundings.take_third_computation() {
            self.awaits_third_computation = false;
            self.coordinator.settle(&third.dispute, &third.verdict)?;
        }
        if !self.awaits_third_computation
            && let Some(dispute) = self.coordinator.dispute()?
        {
            self.awaits_third_computation = true;
            surroundings.begin_third_computation(dispute);
        }
        Ok(())
    }
}
