//! Tokens, TLS, and messages that no worker of ours would send.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use coinperm_proto::MAX_MESSAGE_BYTES;
use coinperm_proto::internal::v1::{Definition, LeaseResult, SubmitRequest};
use tokio::runtime::Runtime;
use tonic::Code;
use tonic::transport::Endpoint;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::support::fake_worker::{FakeWorker, honest_result, identity};
use crate::support::process::Process;
use crate::support::sandbox::{Sandbox, TOKEN};

/// Starts the binary with no token in its environment, and with every line of the log.
fn spawn_without_token(sandbox: &Sandbox, arguments: &str) -> Process {
    sandbox.shell(&format!("unset COINPERM_TOKEN; COINPERM_LOG=trace exec \"$COINPERM\" {arguments}"))
}

/// Starts a coordinator that makes its own tokens, in the state folder `served`. Also gives the flag that names it.
fn start_coordinator_without_token(sandbox: &Sandbox) -> (Process, String) {
    let coordinator = spawn_without_token(sandbox, "coordinator --listen 127.0.0.1:0 --state served");
    let remote = format!("--coordinator {}", coordinator.word_logged_after("listening on "));
    (coordinator, remote)
}

#[test]
fn a_missing_or_wrong_token_is_refused() {
    let sandbox = Sandbox::new();
    let (_coordinator, remote) = start_coordinator_without_token(&sandbox);
    spawn_without_token(&sandbox, &format!("status {remote}")).wait().expect(2, "no token");
    sandbox.run(&format!("status {remote}")).expect(1, "token is missing or wrong");
    sandbox.run(&format!("worker {remote}")).expect(1, "token is missing or wrong");
}

#[test]
fn the_worker_token_can_neither_steer_nor_read() {
    let sandbox = Sandbox::new();
    let (_coordinator, remote) = start_coordinator_without_token(&sandbox);
    sandbox.text(&format!("submit --size 3 --name job {remote} --token-file served/token"));
    for command in ["cancel job", "submit --size 3", "status", "export job"] {
        let exit = sandbox.run(&format!("{command} {remote} --token-file served/worker-token"));
        exit.expect(1, "can only take work");
    }
}

#[test]
fn a_made_token_is_private_and_never_logged() {
    let sandbox = Sandbox::new();
    let (coordinator, remote) = start_coordinator_without_token(&sandbox);
    sandbox.run(&format!("status {remote}")).expect(1, "token is missing or wrong");
    sandbox.text(&format!("submit --size 3 --name job {remote} --token-file served/token"));
    sandbox.run(&format!("cancel job {remote} --token-file served/worker-token")).expect(1, "can only take work");
    let worker_command = format!("worker {remote} --token-file served/worker-token --exit-when-idle");
    let worker = spawn_without_token(&sandbox, &worker_command).wait().expect_success();
    let status = spawn_without_token(&sandbox, &format!("status job {remote} --state served")).wait();
    assert!(status.output.contains("10,944"));

    for name in ["token", "worker-token", "join"] {
        let path = sandbox.path("served").join(name);
        let mode = fs::metadata(&path).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{name}");

        // The join file ends with `COINPERM_TOKEN=` and the token.
        let text = fs::read_to_string(path).unwrap();
        let secret = text.trim().rsplit('=').next().unwrap();
        assert_eq!(secret.len(), 64, "{name}");
        assert!(!coordinator.log().contains(secret), "{name}");
        assert!(!worker.log.contains(secret), "{name}");
    }
}

#[test]
fn the_help_does_not_show_the_token_of_the_environment() {
    let help = Sandbox::new().text("worker --help");
    assert!(!help.contains(TOKEN));
}

#[test]
fn only_the_health_check_needs_no_token() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    let stranger = FakeWorker::connect(&coordinator.address, "wrong", identity("stranger"));
    assert_eq!(stranger.ask().unwrap_err().code(), Code::Unauthenticated);

    let runtime = Runtime::new().unwrap();
    let endpoint = Endpoint::new(coordinator.address.clone()).unwrap();
    let mut client = HealthClient::new(runtime.block_on(endpoint.connect()).unwrap());
    let health = runtime.block_on(client.check(HealthCheckRequest::default())).unwrap();
    assert_eq!(health.into_inner().status(), ServingStatus::Serving);
}

#[test]
fn tls_needs_the_right_pin_or_authority() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("--tls");
    let remote = &coordinator.flag;
    let pin = coordinator.process.word_logged_after("--pin ");
    let submitted = sandbox.json("submit --size 3");
    assert_eq!(submitted["open"], true, "the folder knows its own coordinator and pin");

    let status = format!("status --state elsewhere {remote}");
    sandbox.text(&format!("{status} --pin {pin}"));
    sandbox.text(&format!("{status} --ca-cert coinperm-state/tls-cert.pem"));

    let wrong_pin = "0".repeat(64);
    sandbox.run(&format!("{status} --pin {wrong_pin}")).expect(1, "does not match the pin");
    sandbox.run(&format!("worker {remote} --pin {wrong_pin}")).expect(1, "does not match the pin");
    sandbox.run(&status).expect(1, "--pin");
    sandbox.run(&status.replace("https", "http")).expect(1, "TLS");
}

#[test]
fn a_coordinator_serves_the_certificate_that_it_is_given() {
    let sandbox = Sandbox::new();
    let maker = sandbox.start_coordinator("--tls --state maker");
    let pin = maker.process.word_logged_after("--pin ");

    let coordinator = sandbox.start_coordinator("--tls-cert maker/tls-cert.pem --tls-key maker/tls-key.pem");
    assert_eq!(coordinator.process.word_logged_after("--pin "), pin);
    sandbox.text(&format!("status {} --pin {pin} --state elsewhere", coordinator.flag));
}

#[test]
fn oversized_and_malformed_messages_do_no_harm() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    sandbox.text(&format!("submit --size 3 --name job {}", coordinator.flag));
    send_bad_results(&FakeWorker::new(&coordinator.address, "worker"));
    send_bad_submissions(&FakeWorker::new(&coordinator.address, "client"));
    let badly_named = FakeWorker::new(&coordinator.address, "<script>");
    assert_eq!(badly_named.ask().unwrap_err().code(), Code::InvalidArgument);

    sandbox.text(&format!("worker {} --exit-when-idle", coordinator.flag));
    let runs = sandbox.json("status");
    assert_eq!(runs[0]["perfect"], "10944");
}

fn send_bad_results(worker: &FakeWorker) {
    let honest = honest_result(&worker.lease());

    let oversized = LeaseResult { boards: vec![0; MAX_MESSAGE_BYTES], ..honest.clone() };
    assert!(worker.hand_in(vec![oversized]).is_err());

    // A call may carry 16.
    let too_many = vec![honest.clone(); 17];
    assert_eq!(worker.hand_in(too_many).unwrap_err().code(), Code::InvalidArgument);

    let with_garbled_boards = LeaseResult { boards: vec![0xff; 3], ..honest.clone() };
    let without_tally = LeaseResult { tally: None, ..honest };
    let response = worker.exchange(vec![with_garbled_boards, without_tally], u32::MAX).unwrap();
    assert_eq!(response.refusals.len(), 2);

    // This gives back the leases that the last call asked for.
    worker.hand_in(Vec::new()).unwrap();
}

fn send_bad_submissions(client: &FakeWorker) {
    let valid = Definition::from(&coinperm_core::Definition::builder(3).build().unwrap());
    let too_large = Definition { size: u32::MAX, ..valid.clone() };
    let with_vast_template = Definition { template: Some(".".repeat(10_000)), ..valid.clone() };
    let submissions = [("../x", Some(valid)), ("x", None), ("x", Some(too_large)), ("x", Some(with_vast_template))];
    for (name, definition) in submissions {
        let request = SubmitRequest { name: name.to_owned(), definition, ..SubmitRequest::default() };
        assert_eq!(client.submit(request).unwrap_err().code(), Code::InvalidArgument);
    }
}
