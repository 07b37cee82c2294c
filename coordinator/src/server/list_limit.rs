//! Bounds the memory that clients hold who have stopped reading.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::error::Error;

/// Each holds the boards of one result and a page of text, which is a megabyte or two.
const MAX_LISTS: usize = 64;

/// Counts the lists of boards or ranges that one port is sending. Clones share the count.
#[derive(Clone)]
pub struct ListLimit(Arc<Semaphore>);

impl Default for ListLimit {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MAX_LISTS)))
    }
}

impl ListLimit {
    /// One more list counts for as long as the permit lives.
    pub fn admit(&self) -> Result<OwnedSemaphorePermit, Error> {
        Arc::clone(&self.0).try_acquire_owned().map_err(|_| Error::TooManyLists(MAX_LISTS))
    }
}
