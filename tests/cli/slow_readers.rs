//! A reader that pauses holds up nobody, and still gets the list of one instant.

use std::fs;
use std::future::poll_fn;
use std::time::Duration;

use coinperm_coordinator::internal::{
    BoardListing, Coordinator, Error, Keep, Limits, Listing, LiveState, Position, RangeListing, RunReader, Submission,
};
use coinperm_core::{Definition, Space};
use coinperm_proto::internal::v1::runs_client::RunsClient;
use coinperm_proto::internal::v1::{
    ExchangeRequest, Lease, LeaseResult, ListBoardsRequest, ListExtent, ListResumption, Worker,
};
use rusqlite::Connection;
use tokio::runtime::Runtime;
use tonic::body::Body;
use tonic::codegen::{Service, http};
use tonic::transport::Endpoint;
use tonic::{Code, Request};

use crate::support::fake_worker::{honest_result, identity};
use crate::support::relay::{Capacity, Relay};
use crate::support::sandbox::{Sandbox, TOKEN};
use crate::support::wait::wait_for;

/// A quarter of its boards is more than a pipe and the buffers before it hold.
const RUN: &str = "--size 3 --symbols 01234567 --keep all --name job --threads 1";
/// Like `less`, it reads a little and then nothing, here until the file `go` exists.
const PAGER: &str = "{ dd bs=1 count=1 2>/dev/null; touch begun; until [ -e go ]; do sleep 0.05; done; cat; }";

/// Whether SQLite can empty its log, which no reader's snapshot allows, and no reader has asked the owner not to.
fn can_empty_the_log(sandbox: &Sandbox) -> bool {
    let folder = fs::File::open(sandbox.path("coinperm-state")).unwrap();
    if folder.try_lock().is_err() {
        return false;
    }
    let ledger = Connection::open(sandbox.path("coinperm-state/ledger.sqlite")).unwrap();
    let is_busy = ledger.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
    !is_busy.unwrap()
}

#[test]
fn a_paused_export_holds_no_snapshot_and_lists_what_its_warning_speaks_of() {
    for (is_remote, is_served_first) in [(false, false), (false, true), (true, true)] {
        let sandbox = Sandbox::new();
        sandbox.text(&format!("search {RUN} --part 1/4"));
        let at_the_start = sandbox.text("export job --format jsonl");
        let early_coordinator = is_served_first.then(|| sandbox.start_coordinator(""));
        let source = match &early_coordinator {
            Some(coordinator) if is_remote => coordinator.flag.as_str(),
            _ => "",
        };
        let export = sandbox.shell(&format!("\"$COINPERM\" export job --format jsonl {source} | {PAGER}"));
        wait_for("the export to begin", || sandbox.path("begun").exists().then_some(()));

        let coordinator = early_coordinator.unwrap_or_else(|| sandbox.start_coordinator(""));
        let settings = RUN.replace("--threads 1", &coordinator.flag);
        for part in ["0/16", "8/16"] {
            sandbox.text(&format!("submit {settings} --part {part}"));
            sandbox.text(&format!("worker {} --threads 1 --exit-when-idle", coordinator.flag));
        }
        wait_for("the log to be emptied", || can_empty_the_log(&sandbox).then_some(()));

        fs::write(sandbox.path("go"), "").unwrap();
        let exit = export.wait().expect(0, "25.0%");
        assert!(exit.output == at_the_start, "{}", exit.log);
    }
}

#[test]
fn a_remote_export_goes_on_over_new_connections() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("search {RUN} --part 1/4"));
    let coordinator = sandbox.start_coordinator("");
    let relay = Relay::start(&coordinator.address, Capacity { to_coordinator: u64::MAX, to_client: 50_000 });
    let boards = sandbox.text(&format!("export job {}", relay.flag()));
    assert!(relay.connections() > 2);
    assert!(boards == sandbox.text("export job"));
}

#[test]
fn stalled_lists_are_limited_and_leave_the_coordinator_answering() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("search {RUN} --part 1/4"));
    let coordinator = sandbox.start_coordinator("");
    let runtime = Runtime::new().unwrap();
    let endpoint = Endpoint::from_shared(coordinator.address.clone()).unwrap().initial_stream_window_size(100);
    let mut client = RunsClient::new(runtime.block_on(endpoint.connect()).unwrap());
    let mut begin_list = || {
        let mut request = Request::new(ListBoardsRequest { name: "job".to_owned(), ..Default::default() });
        request.metadata_mut().insert("authorization", format!("Bearer {TOKEN}").parse().unwrap());
        runtime.block_on(client.list_boards(request))
    };

    let mut stalled: Vec<_> = (0..64).map(|_| begin_list().unwrap()).collect();
    assert_eq!(begin_list().unwrap_err().code(), Code::ResourceExhausted);
    sandbox.run(&format!("export job {}", coordinator.flag)).expect(1, "64 lists already");
    sandbox.text(&format!("submit --size 2 --name other {}", coordinator.flag));
    assert!(sandbox.text(&format!("status {}", coordinator.flag)).contains("other"));
    wait_for("the log to be emptied", || can_empty_the_log(&sandbox).then_some(()));

    stalled.pop();
    wait_for("room for one more list", || begin_list().ok());
}

#[test]
fn stalled_downloads_are_limited_and_leave_the_dashboard_and_exports_working() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("search {RUN} --part 1/4"));
    let coordinator = sandbox.start_coordinator("--http 127.0.0.1:0");
    let url = coordinator.process.word_logged_after("dashboard is at ");
    let runtime = Runtime::new().unwrap();
    // Under HTTP/2 a client can say how little it will take. Under HTTP/1 the system's buffers would take the whole
    // list.
    let endpoint = Endpoint::from_shared(url).unwrap().initial_stream_window_size(100);
    let mut channel = runtime.block_on(endpoint.connect()).unwrap();
    let mut get = |path: &str| {
        let request = http::Request::get(path).header("host", "localhost").body(Body::empty()).unwrap();
        runtime.block_on(poll_fn(|context| channel.poll_ready(context))).unwrap();
        runtime.block_on(channel.call(request)).unwrap()
    };

    let mut stalled: Vec<_> = (0..64).map(|_| get("/runs/job/boards.jsonl")).collect();
    assert!(stalled.iter().all(|response| response.status() == 200));
    assert_eq!(get("/runs/job/boards.jsonl").status(), 503);
    assert_eq!(get("/metrics").status(), 200);
    assert!(sandbox.text(&format!("export job {}", coordinator.flag)) == sandbox.text("export job"));
    wait_for("the log to be emptied", || can_empty_the_log(&sandbox).then_some(()));

    stalled.pop();
    wait_for("room for one more download", || (get("/runs/job/boards.jsonl").status() == 200).then_some(()));
}

const NOW: Duration = Duration::ZERO;

fn submit(coordinator: &mut Coordinator, seed: u64) {
    let space = Space::new(Definition::builder(3).symmetry(false).seed(seed).build().unwrap()).unwrap();
    let limits = Limits { audit_share: Some(0.0), ..Limits::default() };
    coordinator.submit(&Submission::new("job".parse().unwrap(), space, Keep::ALL, limits).unwrap(), NOW).unwrap();
}

/// Has a worker take a lease, and hand in what `search` makes of it.
fn work_once(coordinator: &mut Coordinator, worker: &Worker, search: fn(&Lease) -> LeaseResult) -> Result<(), Error> {
    let mut request = ExchangeRequest { worker: Some(worker.clone()), wanted: 1, ..Default::default() };
    let leases = coordinator.exchange(&request, NOW)?.leases;
    request.results = leases.iter().map(search).collect();
    request.wanted = 0;
    let outcome = coordinator.exchange(&request, NOW);
    coordinator.commit()?;
    outcome.map(drop)
}

/// A run with three results, by the workers `a`, `b` and `c`.
fn coordinator_with_three_results() -> Coordinator {
    let mut coordinator = Coordinator::in_memory(0).unwrap();
    submit(&mut coordinator, 0);
    for id in ["a", "b", "c"] {
        work_once(&mut coordinator, &identity(id), honest_result).unwrap();
    }
    coordinator
}

fn begin<List: Listing>(coordinator: &Coordinator, position: impl FnOnce(Position) -> Position) -> List {
    let reader = RunReader::open(coordinator.ledger(), "job").unwrap();
    List::begin(&reader, &LiveState::default(), position(Position::first(&reader))).unwrap()
}

fn rest<List: Listing>(mut listing: List, coordinator: &Coordinator) -> Result<Vec<List::Item>, Error> {
    let mut items = Vec::new();
    while let Some(page) = listing.next_page(coordinator.ledger())? {
        items.extend(page);
    }
    Ok(items)
}

#[test]
fn a_list_whose_results_are_withdrawn_or_deleted_ends_in_an_error() {
    let shut_out = |coordinator: &mut Coordinator| {
        let without_boards = |lease: &Lease| LeaseResult { boards: Vec::new(), ..honest_result(lease) };
        let outcome = work_once(coordinator, &identity("b"), without_boards);
        assert!(matches!(outcome, Err(Error::ShutOut { .. })));
    };
    let replace = |coordinator: &mut Coordinator| {
        coordinator.delete("job").unwrap();
        submit(coordinator, 1);
        coordinator.commit().unwrap();
    };
    for change in [shut_out, replace] {
        let mut coordinator = coordinator_with_three_results();
        let boards: BoardListing = begin(&coordinator, |first| first);
        let ranges: RangeListing = begin(&coordinator, |first| first);
        change(&mut coordinator);
        assert!(matches!(rest(boards, &coordinator), Err(Error::ListOutdated(_))));
        assert!(matches!(rest(ranges, &coordinator), Err(Error::ListOutdated(_))));
    }
}

#[test]
fn a_list_of_ranges_is_resumed_without_what_came_later() {
    let mut coordinator = coordinator_with_three_results();
    let whole = rest::<RangeListing>(begin(&coordinator, |first| first), &coordinator).unwrap();
    assert_eq!(whole.len(), 3);
    let resumed: RangeListing = begin(&coordinator, |first| {
        let next_shard = whole[0].shards.end().to_string();
        let resumption = ListResumption { extent: Some((&first.extent).into()), next_shard, boards_received: 0 };
        Position::try_from(&resumption).unwrap()
    });
    work_once(&mut coordinator, &identity("d"), honest_result).unwrap();
    assert_eq!(rest(resumed, &coordinator).unwrap(), whole[1..]);
}

#[test]
fn a_list_is_not_resumed_in_a_run_of_another_numbering() {
    let coordinator = coordinator_with_three_results();
    let reader = RunReader::open(coordinator.ledger(), "job").unwrap();
    let extent = ListExtent { numbering: Some(2), ..(&Position::first(&reader).extent).into() };
    let resumption = ListResumption { extent: Some(extent), ..ListResumption::default() };
    let position = Position::try_from(&resumption).unwrap();
    assert!(matches!(BoardListing::begin(&reader, &LiveState::default(), position), Err(Error::ListOutdated(_))));
}
