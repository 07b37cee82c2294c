use std::cell::{Cell, RefCell};
use std::future::pending;

use coinperm_proto::internal::LeaseId;
use coinperm_proto::internal::v1::{Lease, LeaseResult};
use tokio::sync::Notify;

use super::*;

/// It jumps to the end of every wait.
impl Clock for &Cell<Duration> {
    fn now(&self) -> Duration {
        self.get()
    }

    async fn sleep_until(&self, time: Duration) {
        self.set(time.max(self.get()));
    }
}

struct HungThreads;

impl Searching for HungThreads {
    fn start(&mut self, _: Lease) -> Result<(), WorkError> {
        Ok(())
    }

    fn stop(&mut self, _: LeaseId) {}

    fn stop_all(&mut self) {}

    async fn next_result(&mut self) -> LeaseResult {
        pending().await
    }

    fn ready_result(&mut self) -> Option<LeaseResult> {
        None
    }

    fn forget(&mut self, _: LeaseId) {}
}

#[tokio::test]
async fn a_worker_is_gone_within_two_seconds_although_its_threads_and_its_coordinator_hang() {
    let clock = Cell::new(Duration::ZERO);
    let calls = RefCell::new(Vec::new());
    let signal = Notify::new();
    let exchange = async |request: ExchangeRequest| {
        calls.borrow_mut().push((clock.get(), request.leaving));
        if calls.borrow().len() == 1 {
            return Ok(ExchangeResponse { leases: vec![Lease::default()], ..ExchangeResponse::default() });
        }
        signal.notify_one();
        pending().await
    };
    let when_to_leave = WhenToLeave { exit_when_idle: false, first_patience: Duration::MAX, patience: Duration::MAX };
    let work_loop = WorkLoop::new(Worker::default(), when_to_leave, HungThreads, &clock);
    work_loop.work(exchange, signal.notified()).await.unwrap();

    let [_, (signalled_at, false), (_, true)] = calls.borrow()[..] else {
        panic!("its last call should say that it is leaving: {calls:?}");
    };
    assert!(clock.get() <= signalled_at + Duration::from_secs(2));
}
