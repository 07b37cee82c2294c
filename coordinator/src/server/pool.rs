//! A fixed number of threads, for work that would hold up the network or the coordinator.
//!
//! Tokio's own would grow with the clients, and under a limit on threads would panic or wait for ever.

use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::oneshot;

use crate::error::Error;

/// Clones share the threads.
#[derive(Clone)]
pub struct Pool(Arc<ThreadPool>);

impl Pool {
    pub fn start(threads: usize) -> Result<Self, Error> {
        // Without a handler, a panic in one job would abort the process. With one, it fails only that job.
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
                let _ = sender.send(job());
            }
        });
        receiver.await.map_err(|_| Error::Closed)
    }
}
