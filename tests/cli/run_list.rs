//! The list of runs, which is also the readiness probe, survives any one run.

use std::io::{Read, Write};
use std::net::TcpStream;

use coinperm_core::Findings;
use coinperm_proto::client::{Connection, Trust};
use coinperm_proto::internal::runs_client;
use coinperm_proto::internal::v1::StreamRunsRequest;
use coinperm_proto::v1::{ListRunsRequest, RunReport};
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::support::fake_worker::{FakeWorker, honest_result};
use crate::support::sandbox::{Coordinator, Sandbox, TOKEN};

/// Serves the runs `sound`, `wrong`, whose weights miss its space, and `broken`, whose totals are damaged.
fn start_with_faulty_runs(sandbox: &Sandbox) -> Coordinator {
    sandbox.text("search --size 3 --name broken");
    sandbox.text("search --size 3 --mode spectrum --name sound");
    let coordinator = sandbox.start_coordinator("--http 127.0.0.1:0");
    sandbox.text(&format!("submit --size 3 --mode spectrum --audit 0 --name wrong {}", coordinator.flag));
    let worker = FakeWorker::new(&coordinator.address, "idler");
    while let Some(lease) = worker.ask().unwrap() {
        let mut result = honest_result(&lease);
        result.set_findings(&Findings::default());
        worker.hand_in(vec![result]).unwrap();
    }
    let ledger = rusqlite::Connection::open(sandbox.path("coinperm-state/ledger.sqlite")).unwrap();
    ledger.execute("DELETE FROM stretches WHERE run = (SELECT id FROM runs WHERE name = 'broken')", []).unwrap();
    coordinator
}

/// The list as a client of the first release gets it.
fn list_in_one_message(coordinator: &Coordinator) -> Vec<RunReport> {
    Runtime::new().unwrap().block_on(async {
        let address = coordinator.address.parse().unwrap();
        let connection = Connection::new(address, Trust::Plaintext, &TOKEN.parse().unwrap()).unwrap();
        connection.runs().list_runs(ListRunsRequest {}).await.unwrap().into_inner().runs
    })
}

fn get_page(coordinator: &Coordinator, path: &str) -> String {
    let url_without_scheme = coordinator.process.word_logged_after("dashboard is at http://");
    let address = url_without_scheme.trim_end_matches('/');
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(format!("GET {path} HTTP/1.0\r\nHost: {address}\r\n\r\n").as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    assert!(reply.starts_with("HTTP/1.0 200"), "{reply}");
    reply
}

#[test]
fn a_faulty_run_is_listed_with_its_fault_and_no_count() {
    let sandbox = Sandbox::new();
    let coordinator = start_with_faulty_runs(&sandbox);
    for source in ["", &coordinator.flag] {
        let text = sandbox.text(&format!("status {source}"));
        for words in ["10,944 boards", "broken: damaged", "--salvage", "wrong: unbalanced", "--audit 1"] {
            assert!(text.contains(words), "{words} in {text}");
        }
        let list = sandbox.json(&format!("status {source}"));
        let column = |field| list.as_array().unwrap().iter().map(|run| run[field].clone()).collect::<Vec<Value>>();
        assert_eq!(column("status"), ["complete", "damaged", "unbalanced"]);
        assert_eq!(column("perfect"), ["10944", "?", "?"]);
        assert_eq!(list[0], sandbox.json("status sound"), "a sound run keeps all its fields");
        sandbox.run(&format!("status wrong {source}")).expect(1, "no count");
    }

    let released = list_in_one_message(&coordinator);
    let rows: Vec<_> = released.iter().map(|run| (run.status.as_str(), run.perfect.as_str())).collect();
    assert_eq!(rows, [("damaged", "?"), ("complete", "10944"), ("unbalanced", "?")]);
    assert!(released[1].histograms.is_some());

    let front_page = get_page(&coordinator, "/");
    assert!(["10,944 boards", "damaged", "unbalanced"].iter().all(|words| front_page.contains(words)));
    let metrics = get_page(&coordinator, "/metrics");
    assert!(metrics.contains("coinperm_run_status{run=\"wrong\",status=\"unbalanced\"} 1.0\n"));
    assert!(metrics.contains("coinperm_run_status{run=\"broken\",status=\"damaged\"} 1.0\n"));
    assert_eq!(metrics.matches("coinperm_run_perfect_boards{").count(), 1);
}

#[test]
fn a_name_that_is_no_longer_text_spoils_only_its_own_run() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --name broken");
    sandbox.text("search --size 3 --name sound");
    let ledger = rusqlite::Connection::open(sandbox.path("coinperm-state/ledger.sqlite")).unwrap();
    ledger.execute("UPDATE runs SET name = CAST(x'62ff221b' AS TEXT) WHERE name = 'broken'", []).unwrap();
    drop(ledger);
    let text = sandbox.text("status");
    assert!(text.contains("10,944 boards") && text.contains("b___: damaged"), "{text}");
}

#[test]
fn each_run_has_a_message_to_itself_and_a_brief_one_has_no_histograms() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --mode spectrum --name first");
    sandbox.text("search --size 2 --mode spectrum --name second");
    let coordinator = sandbox.start_coordinator("");
    Runtime::new().unwrap().block_on(async {
        let address = coordinator.address.parse().unwrap();
        let connection = Connection::new(address, Trust::Plaintext, &TOKEN.parse().unwrap()).unwrap();
        for brief in [false, true] {
            let reply = runs_client(&connection).stream_runs(StreamRunsRequest { brief }).await;
            let mut messages = reply.unwrap().into_inner();
            for name in ["first", "second"] {
                let report = messages.message().await.unwrap().unwrap();
                assert_eq!((report.name.as_str(), report.histograms.is_none()), (name, brief));
            }
            assert_eq!(messages.message().await.unwrap(), None);
        }
    });
}
