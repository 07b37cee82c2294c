//! Logs: their levels, their JSON form, and following one lease through them.

use serde_json::{Value, json};

use crate::support::sandbox::Sandbox;

const DETAILED_JSON: &str = "COINPERM_LOG=debug COINPERM_LOG_FORMAT=json";

/// Every line must be JSON.
fn events(log: &str) -> Vec<Value> {
    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The messages that were logged within this span, in order.
fn messages_in<'a>(events: &'a [Value], span: &Value) -> Vec<&'a str> {
    let within = events.iter().filter(|event| event["spans"][0] == *span);
    within.map(|event| event["message"].as_str().unwrap()).collect()
}

#[test]
fn one_lease_can_be_followed_from_the_coordinator_to_a_worker_and_back() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.shell(&format!("{DETAILED_JSON} exec \"$COINPERM\" coordinator --listen 127.0.0.1:0"));
    coordinator.wait_for_log("listening on ");
    sandbox.text("submit --size 3 --name job");
    let worker = sandbox.shell(&format!("{DETAILED_JSON} \"$COINPERM\" worker --id w --threads 1 --exit-when-idle"));
    let worker_events = events(&worker.wait().expect_success().log);
    coordinator.signal("TERM");
    let coordinator_events = events(&coordinator.wait().expect_success().log);

    let first_lease = coordinator_events.iter().find(|event| event["message"] == "gave the lease").unwrap();
    let id = &first_lease["spans"][0]["lease"];
    assert!(id.is_u64());
    let span = json!({"name": "lease", "lease": id, "run": "job", "shards": "0..16", "worker": "w"});
    assert_eq!(messages_in(&coordinator_events, &span)[..2], ["gave the lease", "counted the result"]);
    assert_eq!(
        messages_in(&worker_events, &span),
        ["took the lease", "searched the lease", "the coordinator has the result"]
    );
}

#[test]
fn a_text_log_shows_the_fields_of_a_lease_too() {
    let sandbox = Sandbox::new();
    let search = sandbox.shell("COINPERM_LOG=debug \"$COINPERM\" search --size 3 --name job --id w --threads 1");
    let log = search.wait().expect_success().log;
    assert!(log.contains("run=job shards=0..16 worker=w}: counted the result"), "{log}");
}

#[test]
fn a_worker_tests_each_kernel_before_it_takes_a_lease_on_it() {
    let sandbox = Sandbox::new();
    let search = sandbox.shell(&format!("{DETAILED_JSON} \"$COINPERM\" search --size 3 --audit 1"));
    let mut tested = Vec::new();
    let mut leases = 0;
    for event in events(&search.wait().expect_success().log) {
        if event["message"] == "the kernel gives the known answers" {
            tested.push(event["kernel"].clone());
        } else if event["message"] == "took the lease" {
            assert!(event["kernel"].is_string() && tested.contains(&event["kernel"]), "{event}");
            leases += 1;
        }
    }
    assert!(leases > 1);
}

#[test]
fn a_failure_is_one_more_json_line_and_an_unknown_format_is_refused() {
    let sandbox = Sandbox::new();
    let failure = sandbox.shell("COINPERM_LOG_FORMAT=json \"$COINPERM\" status").wait().expect(2, "not a state folder");
    assert_eq!(events(&failure.log)[0]["exit_code"], 2);
    sandbox.shell("COINPERM_LOG_FORMAT=xml \"$COINPERM\" status").wait().expect(2, "must be `text` or `json`");
}

#[test]
fn a_worker_works_at_every_level() {
    let sandbox = Sandbox::new();
    let _coordinator = sandbox.start_coordinator("");
    for level in ["off", "error", "warn", "info", "debug"] {
        sandbox.text(&format!("submit --size 3 --name {level} --audit 0"));
        let worker = sandbox.shell(&format!("COINPERM_LOG={level} \"$COINPERM\" worker --exit-when-idle"));
        worker.wait().expect_success();
        assert_eq!(sandbox.json(&format!("status {level}"))["status"], "complete", "{level}");
    }
}

#[test]
fn the_coordinator_logs_each_change_of_a_run_once() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --name earlier");
    let coordinator = sandbox.shell("COINPERM_LOG_FORMAT=json exec \"$COINPERM\" coordinator --listen 127.0.0.1:0");
    coordinator.wait_for_log("listening on ");
    let commands = [
        "submit --size 3 --name job --part 0/2",
        "pause job",
        "resume job",
        "worker --exit-when-idle",
        "cancel job",
        "submit --size 3 --name job",
        "worker --exit-when-idle",
    ];
    for command in commands {
        sandbox.text(command);
    }
    coordinator.signal("TERM");
    let mut events = events(&coordinator.wait().expect_success().log);
    events.retain(|event| event["message"].as_str().unwrap().starts_with("a run "));

    let changes: Vec<&str> = events.iter().map(|event| &event["message"].as_str().unwrap()["a run ".len()..]).collect();
    let expected = [
        "is submitted",
        "is paused",
        "is resumed",
        "has reached its limit",
        "is cancelled",
        "is submitted",
        "is resumed",
        "is complete",
    ];
    assert_eq!(changes, expected);
    assert!(events.iter().all(|event| event["run"] == "job"));
    assert_eq!(events[0]["part"], "0/2");
    assert_eq!(events[7]["perfect"], "10944");
}
