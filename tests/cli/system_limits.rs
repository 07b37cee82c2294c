//! Limits on threads and open files, such as a cluster's login node has, give a clear error or none.

use std::io::Read;
use std::net::TcpStream;

use crate::support::fake_worker::{FakeWorker, honest_result};
use crate::support::port::ReservedPort;
use crate::support::process::Exit;
use crate::support::sandbox::Sandbox;

/// `ulimit -u` does not bind root. But no thread can have a stack of this size, and that is refused in the same way.
const NO_THREADS: &str = "RUST_MIN_STACK=1000000000000000000";

fn run_without_threads(sandbox: &Sandbox, arguments: &str) -> Exit {
    let exit = sandbox.shell(&format!("{NO_THREADS} exec \"$COINPERM\" {arguments}")).wait();
    assert!(!exit.log.contains("panicked"), "{exit:?}");
    exit
}

#[test]
fn with_no_thread_to_be_had_a_command_does_without_or_says_so() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --name job");
    for arguments in ["check Cycle625", "status", "export job"] {
        assert_eq!(run_without_threads(&sandbox, arguments).expect_success().output, sandbox.text(arguments));
    }
    let port = ReservedPort::new();
    let by_name = format!("status --coordinator localhost:{}", port.address().port());
    let listing = "status job --shards --json";
    for arguments in ["search --size 3", "verify job", "coordinator --listen 127.0.0.1:0", listing, &by_name] {
        run_without_threads(&sandbox, arguments).expect(1, "thread");
    }
}

#[test]
fn no_limit_on_open_files_makes_a_search_panic() {
    let sandbox = Sandbox::new();
    let mut codes = Vec::new();
    for limit in [5, 6, 7, 8, 9, 10, 12, 14, 16, 40] {
        let script = format!("ulimit -n {limit}; exec \"$COINPERM\" search --size 2 --threads 1 --state s{limit}");
        let exit = sandbox.shell(&script).wait();
        assert!(!exit.log.contains("panicked"), "{limit}: {exit:?}");
        codes.push(exit.code);
    }
    assert_eq!(codes.first(), Some(&Some(1)));
    assert_eq!(codes.last(), Some(&Some(0)));
}

#[test]
fn a_coordinator_short_of_descriptors_turns_newcomers_away_and_serves_the_rest() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.shell("ulimit -n 64; exec \"$COINPERM\" coordinator --listen 127.0.0.1:0");
    let address = coordinator.word_logged_after("listening on ");
    sandbox.text(&format!("submit --size 3 --name job --coordinator {address}"));
    let worker = FakeWorker::new(&address, "early");
    let lease = worker.lease();

    let socket_address = address.trim_start_matches("http://");
    let mut crowd: Vec<TcpStream> = (0..80).map(|_| TcpStream::connect(socket_address).unwrap()).collect();
    let last = crowd.last_mut().unwrap();
    assert_eq!(last.read(&mut [0]).unwrap(), 0, "the last of the crowd is closed, and not left waiting");
    coordinator.wait_for_log("turning new connections away");
    assert_eq!(worker.hand_in(vec![honest_result(&lease)]).unwrap(), [""; 0]);
    assert_ne!(worker.report("job").unwrap().covered, "0");

    drop(crowd);
    sandbox.wait_for_status(&format!("job --coordinator {address}"), |report| report["covered"] != "0");
}
