//! A fixed number of threads, for work that would hold up the network or the coordinator.
//!
//! Tokio's own would grow with the clients, and under a limit on threads would panic or wait for ever.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::oneshot;

use crate::error::Error;

/// Clones share the threads.
#[derive(Clone)]
pub struct Pool(Arc<ThreadPool>);

impl Pool {
    pub fn start(threads: usize) -> Result<Self, Error> {
        // Without a handler, a panic that `run` does not catch, as in dropping a job, would abort the process.
        let builder = ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop);
        let pool = builder.build().map_err(|cause| Error::NoThread(cause.to_string()))?;
        Ok(Self(Arc::new(pool)))
    }

    /// Does `job` in its turn, unless the caller has stopped waiting by then.
    pub async fn run<Output: Send + 'static>(
        &self,
        job: impl FnOnce() -> Output + Send + 'static,
    ) -> Result<Output, Error> {
        let (sender, receiver) = oneshot::channel();
        self.0.spawn_fifo(move || {
            if !sender.is_closed() {
                let _ = sender.send(catch_unwind(AssertUnwindSafe(job)));
            }
        });
        let outcome = receiver.await.map_err(|_| Error::Closed)?;
        outcome.map_err(|panic| Error::Panicked(message_of(panic.as_ref())))
    }
}

fn message_of(panic: &(dyn Any + Send)) -> String {
    if let Some(message) = panic.downcast_ref::<String>() {
        return message.clone();
    }
    panic.downcast_ref::<&str>().copied().unwrap_or("no message").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_is_named_and_fails_only_its_own_job() {
        let pool = Pool::start(1).unwrap();
        let failure = pool.run::<()>(|| panic!("out of range")).await.unwrap_err();
        assert!(failure.to_string().contains("panicked: out of range"), "{failure}");
        assert_eq!(pool.run(|| 7).await.unwrap(), 7);
    }
}
