//! `--priority`.

use crate::support::fake_worker::FakeWorker;
use crate::support::sandbox::Sandbox;

/// How many of a worker's next 40 leases are of the run `urgent`.
fn urgent_leases(worker: &FakeWorker) -> usize {
    (0..40).filter(|_| worker.lease().run == "urgent").count()
}

#[test]
fn runs_share_the_leases_by_priorities_that_are_stored_and_can_change() {
    let sandbox = Sandbox::new();
    let first = sandbox.start_coordinator("");
    assert_eq!(sandbox.json(&format!("submit --size 7 --name usual {}", first.flag))["priority"], 1);
    assert_eq!(sandbox.json(&format!("submit --size 7 --name urgent --priority 3 {}", first.flag))["priority"], 3);
    first.process.kill();

    let second = sandbox.start_coordinator("");
    let worker = FakeWorker::new(&second.address, "worker");
    assert_eq!(urgent_leases(&worker), 30);
    assert!(sandbox.text("status urgent").contains("priority"));

    sandbox.text(&format!("submit --size 7 --name urgent {}", second.flag));
    assert_eq!(urgent_leases(&worker), 20);
}

#[test]
fn a_priority_that_does_not_exist_is_refused() {
    let sandbox = Sandbox::new();
    for priority in ["0", "1.5", "1000001", "high"] {
        sandbox.run(&format!("search --size 3 --priority {priority}")).expect(2, "from 1 to 1000000");
    }
    assert!(!sandbox.path("coinperm-state").exists());
}
