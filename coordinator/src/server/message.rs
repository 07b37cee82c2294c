//! What other threads send to the one that owns the coordinator.

use std::time::Duration;

use crate::coordinator::Coordinator;
use crate::error::Error;

/// Sends a call's reply.
pub type Reply = Box<dyn FnOnce() + Send>;
/// Acts on the coordinator at some time. An error is a failure of the ledger, and ends the thread.
pub type Call = Box<dyn FnOnce(&mut Coordinator, Duration) -> Result<Reply, Error> + Send>;

pub enum Message {
    Call(Call),
    Close,
}

impl Message {
    /// Asks the owner to do `action`, and to pass its outcome to `send` once that is committed.
    pub fn call<Output: Send + 'static>(
        action: impl FnOnce(&mut Coordinator, Duration) -> Result<Output, Error> + Send + 'static,
        send: impl FnOnce(Result<Output, Error>) + Send + 'static,
    ) -> Self {
        Self::Call(Box::new(|coordinator, now| {
            let outcome = match action(coordinator, now) {
                Err(failure) if !failure.is_refusal() => return Err(failure),
                outcome => outcome,
            };
            let reply: Reply = Box::new(|| send(outcome));
            Ok(reply)
        }))
    }
}
