//! Workers and clients whose coordinator moves, changes its credentials, ends, or is behind a proxy.

use std::fs;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tonic::{Code, Status};

use crate::support::port::ReservedPort;
use crate::support::process::Process;
use crate::support::sandbox::{Sandbox, TOKEN};
use crate::support::wait::wait_for;

/// Starts a coordinator with TLS and a token of its own.
fn start_coordinator(sandbox: &Sandbox, port: &ReservedPort, flags: &str) -> Process {
    let arguments = format!("coordinator --tls --listen {} {flags}", port.address());
    let coordinator = sandbox.shell(&format!("unset COINPERM_TOKEN; exec \"$COINPERM\" {arguments}"));
    coordinator.wait_for_log("listening on");
    coordinator
}

/// Submits a run with the folder's own token, and waits for it.
fn assert_a_worker_is_there(sandbox: &Sandbox, name: &str) {
    let submit = format!("submit --size 3 --name {name} --audit 0 --wait --token-file coinperm-state/token");
    assert_eq!(sandbox.json(&submit)["perfect"], "10944");
}

fn delete_from_state(sandbox: &Sandbox, file: &str) {
    fs::remove_file(sandbox.path("coinperm-state").join(file)).unwrap();
}

#[test]
fn a_worker_follows_its_join_file_to_a_new_address_certificate_and_token() {
    let sandbox = Sandbox::new();
    let first_port = ReservedPort::new();
    let second_port = ReservedPort::new();
    let mut coordinator = start_coordinator(&sandbox, &first_port, "--join-file join");
    let _worker = sandbox.spawn("worker --join join --threads 1 --state elsewhere");
    assert_a_worker_is_there(&sandbox, "first");

    for (name, renewed) in [("moved", None), ("certificate", Some("tls-key.pem")), ("token", Some("token"))] {
        coordinator.kill();
        if let Some(file) = renewed {
            delete_from_state(&sandbox, file);
        }
        coordinator = start_coordinator(&sandbox, &second_port, "--join-file join");
        assert_a_worker_is_there(&sandbox, name);
    }
}

#[test]
fn a_refused_worker_waits_for_a_new_copy_of_its_join_file_unless_none_can_come() {
    let sandbox = Sandbox::new();
    let port = ReservedPort::new();
    let coordinator = start_coordinator(&sandbox, &port, "--join-file copy");
    let with_file = sandbox.spawn("worker --join copy --threads 1 --id with-file");
    let with_input = sandbox.spawn("worker --join - --threads 1 --id with-input <copy");
    // A worker that has logged this has had an answer. A run of size 7 has work for both.
    let token = "--token-file coinperm-state/token";
    sandbox.text(&format!("submit --size 7 --name endless {token}"));
    with_file.wait_for_log("working on");
    with_input.wait_for_log("working on");
    sandbox.text("cancel endless");

    coordinator.kill();
    delete_from_state(&sandbox, "token");
    let _coordinator = start_coordinator(&sandbox, &port, "");
    with_input.wait().expect(1, "token is missing or wrong");
    sandbox.run("worker --join copy").expect(1, "token is missing or wrong");
    with_file.wait_for_log("waiting for new credentials");

    fs::copy(sandbox.path("coinperm-state/join"), sandbox.path("copy")).unwrap();
    assert_a_worker_is_there(&sandbox, "job");
}

#[test]
fn waiting_clients_follow_the_coordinator_of_their_folder_to_a_new_address() {
    let sandbox = Sandbox::new();
    let port = ReservedPort::new();
    let coordinator = sandbox.start_coordinator_on(&port);
    let client = sandbox.spawn("submit --size 3 --audit 0 --wait --json");
    client.wait_for_log("waiting for a worker");
    fs::write(sandbox.path("token"), TOKEN).unwrap();
    let watcher = sandbox.spawn("status --watch --json --join coinperm-state/join --token-file token >watched");
    wait_for("a first report", || fs::metadata(sandbox.path("watched")).ok().filter(|file| file.len() > 0));
    coordinator.process.kill();

    let _coordinator = sandbox.start_coordinator("");
    let _worker = sandbox.spawn("worker --threads 1");
    assert_eq!(client.wait().expect_success().json()["perfect"], "10944");
    watcher.wait().expect_success();
}

#[test]
fn a_worker_that_misses_the_end_of_a_search_learns_of_it_from_the_join_file() {
    let sandbox = Sandbox::new();
    let port = ReservedPort::new();
    let listen = format!("--listen {} --join-file join", port.address());
    let search = sandbox.start_search(&format!("--size 7 --name job --threads 1 {listen}"));
    let frozen = sandbox.spawn("worker --join join --threads 1 --exit-when-idle --patience 1h");
    frozen.wait_for_log("working on");
    frozen.signal("STOP");
    sandbox.text("cancel job");
    search.wait();

    frozen.signal("CONT");
    frozen.wait().expect_success();
    for late in ["--join join", "--state coinperm-state"] {
        sandbox.run(&format!("worker {late} --exit-when-idle --patience 1s")).expect(0, "the search has ended");
    }
}

#[test]
fn a_worker_that_starts_just_before_a_search_is_resumed_waits_for_it() {
    let sandbox = Sandbox::new();
    let port = ReservedPort::new();
    let listen = format!("--threads 1 --listen {} --join-file join", port.address());
    sandbox.text(&format!("search --size 2 {listen}"));
    let worker = sandbox.spawn("worker --join join --threads 1 --exit-when-idle --patience 1h");
    worker.wait_for_log("Still trying");
    let _search = sandbox.start_search(&format!("--size 7 {listen}"));
    worker.wait_for_log("working on");
}

#[test]
fn a_search_that_was_interrupted_has_not_ended() {
    let sandbox = Sandbox::new();
    let port = ReservedPort::new();
    let search = sandbox.start_search(&format!("--size 7 --threads 1 --listen {}", port.address()));
    search.signal("TERM");
    search.wait().expect(143, "saved");
    sandbox.run("worker --exit-when-idle --patience 1s").expect(1, "cannot reach the coordinator");
}

/// Serves these answers in turn, one to each call. Gives its address.
fn serve_in_turn(runtime: &Runtime, answers: Vec<Response>) -> String {
    let answers = Arc::new(Mutex::new(answers.into_iter()));
    let router = Router::new().fallback(move || std::future::ready(answers.lock().unwrap().next().unwrap()));
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap().to_string();
    runtime.spawn(Server::builder().serve_with_incoming(router, TcpIncoming::from(listener)));
    address
}

#[test]
fn a_worker_outlasts_the_errors_of_a_proxy_and_ends_on_a_real_refusal() {
    let errors = [
        StatusCode::NOT_FOUND.into_response(),
        (StatusCode::NOT_FOUND, "404 page not found").into_response(),
        StatusCode::FORBIDDEN.into_response(),
        StatusCode::UNAUTHORIZED.into_response(),
        Status::new(Code::Unimplemented, "").into_http(),
        Status::new(Code::ResourceExhausted, "").into_http(),
        Status::new(Code::Unavailable, "upstream certificate has expired").into_http(),
    ];
    let sandbox = Sandbox::new();
    let runtime = Runtime::new().unwrap();
    for error in errors {
        let refusal = Status::failed_precondition("the second answer").into_http();
        let address = serve_in_turn(&runtime, vec![error, refusal]);
        let worker = format!("worker --coordinator {address} --threads 1 --patience 1h");
        sandbox.run(&worker).expect(1, "the second answer");
    }
}
