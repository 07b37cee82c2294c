//! Whether anyone but the latest caller is asking for leases, and so could take an audit.

use std::time::Duration;

/// It holds two requests, however many callers there are.
#[derive(Debug)]
pub struct LatestRequests<Name> {
    latest: Option<(Name, Duration)>,
    /// When a caller other than that one last asked.
    other_asked_at: Option<Duration>,
}

impl<Name> Default for LatestRequests<Name> {
    fn default() -> Self {
        Self { latest: None, other_asked_at: None }
    }
}

impl<Name: Clone + PartialEq> LatestRequests<Name> {
    pub fn record(&mut self, name: &Name, now: Duration) {
        if let Some((previous_name, asked_at)) = self.latest.replace((name.clone(), now))
            && previous_name != *name
        {
            self.other_asked_at = Some(asked_at);
        }
    }

    pub fn has_had_several(&self) -> bool {
        self.other_asked_at.is_some()
    }

    /// Whether a caller other than the latest has asked within `time`.
    pub fn has_another_within(&self, time: Duration, now: Duration) -> bool {
        self.other_asked_at.is_some_and(|asked_at| now < asked_at + time)
    }
}
