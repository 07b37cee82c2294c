//! The list of workers.

use coinperm_core::Kernel;
use serde_json::{Value, json};

use crate::support::fake_worker::{FakeWorker, honest_result};
use crate::support::sandbox::Sandbox;
use crate::support::wait::wait_for;

#[test]
fn a_real_worker_is_listed_from_the_folder_and_over_the_network() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    assert_eq!(sandbox.text("workers"), "No worker is in contact.\n");
    assert_eq!(sandbox.json(&format!("workers {}", coordinator.flag)), json!([]));

    let _worker = sandbox.spawn("worker --id lab --threads 1");
    let wait_until = |source: &str, holds: fn(&Value) -> bool| {
        wait_for("the worker to be listed", || {
            let workers = sandbox.json(&format!("workers {source}"));
            holds(&workers[0]).then(|| workers[0].clone())
        })
    };
    wait_until("", |worker| worker["state"] == "idle");
    sandbox.text("submit --size 7 --name job");
    for source in ["", &coordinator.flag] {
        let worker = wait_until(source, |worker| worker["state"] == "working" && worker["run"] == "job");
        assert_eq!(worker["id"], "lab");
        assert_eq!(worker["kernel"], Kernel::best().name());
        assert_eq!(worker["threads"], 1);
        assert!(worker["leases"].as_u64().unwrap() > 0);
        assert!(sandbox.text(&format!("workers {source}")).contains("\nlab "));
    }

    coordinator.process.kill();
    assert_eq!(sandbox.json("workers"), json!([]));
}

#[test]
fn a_worker_that_is_shut_out_stays_listed_with_the_reason() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    sandbox.text("submit --size 3 --no-symmetry --name job");
    let worker = FakeWorker::new(&coordinator.address, "faulty");
    let mut result = honest_result(&worker.lease());
    result.boards.clear();
    worker.hand_in(vec![result]).unwrap_err();

    let listed = sandbox.json(&format!("workers {}", coordinator.flag));
    assert_eq!(listed.as_array().unwrap().len(), 1);
    assert_eq!(listed[0]["state"], "shut-out");
    coordinator.process.kill();
    assert_eq!(sandbox.json("workers"), listed);
    assert!(sandbox.text("workers").contains("faulty is shut out: in its result for 0..16 of job"));
}
