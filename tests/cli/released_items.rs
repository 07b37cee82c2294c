//! A program that is built on the first release's coordinator and worker crates stays with numbering 1.

#![allow(deprecated, reason = "such a program uses the deprecated items")]

use std::future::pending;
use std::time::Duration;

use coinperm_coordinator::{Audience, Desk, Folder, Tokens, serve, server};
use coinperm_core::{Definition, Kernel, Mode};
use coinperm_proto::client::{Connection, Trust};
use coinperm_proto::v1::SubmitRequest;
use coinperm_worker::{Settings, WorkError, work};
use rayon::ThreadPoolBuilder;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use crate::support::sandbox::{Sandbox, TOKEN};

fn submission(name: &str) -> SubmitRequest {
    let definition = Definition::builder(3).mode(Mode::Spectrum).symmetry(false).build().unwrap();
    SubmitRequest { name: name.to_owned(), definition: Some((&definition).into()), keep: 1000, limits: None }
}

fn connect(address: &str) -> Connection {
    Connection::new(address.parse().unwrap(), Trust::Plaintext, &TOKEN.parse().unwrap()).unwrap()
}

async fn work_until_idle(connection: &Connection) -> Result<(), WorkError> {
    let settings = Settings {
        id: "library".to_owned(),
        pool: ThreadPoolBuilder::new().num_threads(1).build().unwrap(),
        kernel: Kernel::best(),
        exit_when_idle: true,
        first_patience: Duration::MAX,
        patience: Duration::MAX,
    };
    let exchange = async |request| Ok(connection.work().exchange(request).await?.into_inner());
    work(settings, exchange, pending()).await
}

#[test]
fn the_released_coordinator_creates_runs_that_the_released_worker_finishes() {
    let sandbox = Sandbox::new();
    Runtime::new().unwrap().block_on(async {
        let folder = Folder::new(sandbox.path("coinperm-state"));
        let (desk, thread) = Desk::open(&folder, Audience::default()).unwrap();
        let tokens = Tokens::load(&folder, Some(TOKEN.parse().unwrap())).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let connection = connect(&format!("http://{}", listener.local_addr().unwrap()));
        tokio::spawn(serve(server(None).unwrap(), listener, desk.clone(), tokens));

        desk.submit(submission("called")).await.unwrap();
        connection.runs().submit(submission("sent")).await.unwrap();
        work_until_idle(&connection).await.unwrap();
        desk.close();
        thread.await.unwrap().unwrap();
    });
    for name in ["called", "sent"] {
        let report = sandbox.json(&format!("status {name}"));
        assert_eq!(report["numbering"], 1);
        sandbox.assert_clean_outcome(&report, "--size 3 --mode spectrum --no-symmetry --numbering 1");
    }
}

#[test]
fn todays_coordinator_gives_a_bare_submission_a_numbering_that_the_released_worker_is_not_leased() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    let outcome = Runtime::new().unwrap().block_on(async {
        let connection = connect(&coordinator.address);
        connection.runs().submit(submission("job")).await.unwrap();
        work_until_idle(&connection).await
    });
    assert!(outcome.unwrap_err().to_string().contains("too old"));
    let report = sandbox.json("status job");
    assert_eq!(report["numbering"], 2);
    assert_eq!(report["covered"], "0");
}
