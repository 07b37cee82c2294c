//! Tokens, TLS, and messages that no worker of ours would send.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use coinperm_proto::MAX_MESSAGE_BYTES;
use coinperm_proto::v1::{Definition, LeaseResult, SubmitRequest};
use tonic::Code;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::fake_worker::{FakeWorker, result_of};
use crate::sandbox::{Sandbox, TOKEN};

#[test]
fn a_made_token_is_private_and_never_logged_and_the_worker_token_cannot_steer() {
    let sandbox = Sandbox::new();
    let without_token = |arguments: &str| {
        sandbox.shell(&format!("unset COINPERM_TOKEN; COINPERM_LOG=trace exec $COINPERM {arguments}"))
    };
    let coordinator = without_token("coordinator --listen 127.0.0.1:0 --state s");
    let remote = format!("--coordinator {}", coordinator.logged_after("listening on "));
    without_token(&format!("status {remote}")).wait().expect(2, "no token");
    sandbox.run(&format!("status {remote}")).expect(1, "token is missing or wrong");
    sandbox.run(&format!("worker {remote}")).expect(1, "token is missing or wrong");
    sandbox.text(&format!("submit --size 3 --name job {remote} --token-file s/token"));
    for command in ["cancel job", "submit --size 3", "status", "export job"] {
        sandbox.run(&format!("{command} {remote} --token-file s/worker-token")).expect(1, "can only lease and report");
    }
    let worker =
        without_token(&format!("worker {remote} --token-file s/worker-token --exit-when-idle")).wait().expect(0, "");
    assert!(without_token(&format!("status job {remote} --state s")).wait().output.contains("10,944"));

    for name in ["token", "worker-token", "join"] {
        let path = sandbox.path("s").join(name);
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
        let text = fs::read_to_string(path).unwrap();
        let secret = text.trim().rsplit('=').next().unwrap();
        assert!(secret.len() == 64 && !coordinator.log().contains(secret) && !worker.log.contains(secret));
    }
    assert!(!sandbox.text("worker --help").contains(TOKEN));
}

#[test]
fn only_the_health_check_needs_no_token() {
    let sandbox = Sandbox::new();
    let (_coordinator, address) = sandbox.coordinator("");
    let stranger = FakeWorker::new(&address, "wrong", "stranger");
    assert_eq!(stranger.call(Vec::new(), 1).unwrap_err().code(), Code::Unauthenticated);
    let health = stranger.runtime.block_on(async {
        let channel = tonic::transport::Endpoint::new(address).unwrap().connect().await.unwrap();
        HealthClient::new(channel).check(HealthCheckRequest::default()).await.unwrap().into_inner()
    });
    assert_eq!(health.status(), ServingStatus::Serving);
}

#[test]
fn tls_needs_the_right_pin_or_authority() {
    let sandbox = Sandbox::new();
    let (coordinator, address) = sandbox.coordinator("--tls");
    let (pin, status) =
        (coordinator.logged_after("--pin "), format!("status --state elsewhere --coordinator {address}"));
    assert_eq!(sandbox.json("submit --size 3")["open"], true, "the folder knows its own coordinator and pin");
    sandbox.text(&format!("{status} --pin {pin}"));
    sandbox.text(&format!("{status} --ca-cert coinperm-state/tls-cert.pem"));
    sandbox.run(&format!("{status} --pin {}", "0".repeat(64))).expect(1, "does not match the pin");
    sandbox
        .run(&format!("worker --coordinator {address} --pin {}", "0".repeat(64)))
        .expect(1, "does not match the pin");
    sandbox.run(&status).expect(1, "--pin");
    sandbox.run(&status.replace("https", "http")).expect(1, "TLS");

    let (own, address) = sandbox
        .coordinator("--state other --tls-cert coinperm-state/tls-cert.pem --tls-key coinperm-state/tls-key.pem");
    assert_eq!(own.logged_after("--pin "), pin);
    sandbox.text(&format!("status --coordinator {address} --pin {pin}"));
}

#[test]
fn oversized_malformed_and_hostile_messages_do_no_harm() {
    let sandbox = Sandbox::new();
    let (_coordinator, address) = sandbox.coordinator("");
    sandbox.text(&format!("submit --size 3 --name job --coordinator {address}"));
    let worker = FakeWorker::new(&address, TOKEN, "worker");
    let honest = result_of(&worker.lease(), 0);
    assert!(worker.call(vec![LeaseResult { boards: vec![0; MAX_MESSAGE_BYTES], ..honest.clone() }], 0).is_err());
    assert_eq!(worker.call(vec![honest.clone(); 17], 0).unwrap_err().code(), Code::InvalidArgument);
    let garbled = [LeaseResult { boards: vec![0xff; 3], ..honest.clone() }, LeaseResult { tally: None, ..honest }];
    assert_eq!(worker.call(garbled.to_vec(), u32::MAX).unwrap().refusals.len(), 2);
    worker.call(Vec::new(), 0).unwrap();
    assert_eq!(
        FakeWorker::new(&address, TOKEN, "<script>").call(Vec::new(), 1).unwrap_err().code(),
        Code::InvalidArgument
    );

    let valid = Definition::from(&coinperm_core::Definition::new(3, "012".parse().unwrap()));
    for (name, definition) in [
        ("../x", Some(valid.clone())),
        ("x", None),
        ("x", Some(Definition { size: u32::MAX, ..valid.clone() })),
        ("x", Some(Definition { template: Some(".".repeat(10_000)), ..valid })),
    ] {
        let request = SubmitRequest { name: name.to_owned(), definition, keep: 0, limits: None };
        assert_eq!(
            worker.runtime.block_on(worker.connection.runs().submit(request)).unwrap_err().code(),
            Code::InvalidArgument
        );
    }
    sandbox.text(&format!("worker --coordinator {address} --exit-when-idle"));
    assert_eq!(sandbox.json("status")[0]["perfect"], "10944");
}
