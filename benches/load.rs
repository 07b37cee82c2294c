//! Loads a real coordinator process with many connected workers, on loopback, in perfect mode.
//!
//! The workers search nothing. Each hands in a made-up tally for a lease at once, so the coordinator is the limit.
//! `cargo bench --bench load` runs it, on Linux.

use std::collections::VecDeque;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use coinperm_core::{Findings, Numbering, Tally};
use coinperm_proto::PROTOCOL;
use coinperm_proto::client::{Connection, Trust};
use coinperm_proto::internal::v1::{ExchangeRequest, Lease, LeaseResult, Worker};
use coinperm_proto::internal::work_client;

const WORKERS: u64 = 1000;
/// The rate is printed once the coordinator has committed this many results.
const FIRST_STAGE_RESULTS: u64 = 100_000;
const LAST_STAGE_RESULTS: u64 = 1_000_000;
/// As many as a real worker holds.
const LEASES_PER_WORKER: usize = 2;
/// The time that a lease is meant to take, so the next lease is of the same size.
const CLAIMED_WALL_MICROS: u64 = 2_000_000;
const PAUSE_BETWEEN_STATUS_COMMANDS: Duration = Duration::from_millis(100);
const TOKEN: &str = "load";
const KERNEL: &str = "none";

fn command(state: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_coinperm"));
    command.args(arguments.split(' '));
    command.env("COINPERM_STATE", state);
    command.env("COINPERM_TOKEN", TOKEN);
    command.env("COINPERM_LOG", "error");
    command.stdout(Stdio::null());
    command
}

/// Runs the binary, and gives the time that it took.
fn run(state: &Path, arguments: &str) -> Result<Duration> {
    let began = Instant::now();
    let status = command(state, arguments).status()?;
    ensure!(status.success(), "`coinperm {arguments}` failed");
    Ok(began.elapsed())
}

/// Dropping a coordinator kills it.
struct Coordinator {
    process: Child,
}

impl Coordinator {
    /// Returns once it has loaded its ledger and is serving. Also gives its address.
    fn start(state: &Path) -> Result<(Self, String)> {
        let join_file = state.join("join");
        if join_file.exists() {
            fs::remove_file(&join_file)?;
        }
        let mut coordinator = Self { process: command(state, "coordinator --listen 127.0.0.1:0").spawn()? };
        while !join_file.exists() {
            ensure!(coordinator.process.try_wait()?.is_none(), "the coordinator stopped");
            thread::sleep(Duration::from_millis(1));
        }
        let address = value_in_file(&join_file, "COINPERM_COORDINATOR=")?;
        Ok((coordinator, address))
    }

    fn peak_memory(&self) -> Result<String> {
        let status_file = format!("/proc/{}/status", self.process.id());
        value_in_file(Path::new(&status_file), "VmHWM:")
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        // It may have stopped already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The rest of the line that begins with `label`.
fn value_in_file(path: &Path, label: &str) -> Result<String> {
    let text = fs::read_to_string(path)?;
    let value = text.lines().find_map(|line| line.strip_prefix(label));
    let value = value.with_context(|| format!("{} has no {label}", path.display()))?;
    Ok(value.trim().to_owned())
}

/// A result with three perfect boards in one shard.
fn made_up_result(lease: Lease) -> Result<LeaseResult> {
    let mut tally = Tally::default();
    tally.hits = 3;
    tally.hit_squares = 9;
    let shards = lease.range.as_ref().context("a lease has no range")?.count;
    let mut result = LeaseResult {
        lease: Some(lease),
        shards,
        kernel: KERNEL.to_owned(),
        wall_micros: CLAIMED_WALL_MICROS,
        ..LeaseResult::default()
    };
    result.set_findings(&Findings::new(tally, Vec::new()));
    Ok(result)
}

/// One worker, which hands in its oldest lease at each call.
async fn work(number: u64, address: String, committed: Arc<AtomicU64>) -> Result<()> {
    let connection = Connection::new(address.parse()?, Trust::Plaintext, &TOKEN.parse()?)?;
    let mut client = work_client(&connection);
    let identity = Worker {
        id: format!("load-{number}"),
        process: number,
        protocol: PROTOCOL,
        shard_numbering: Numbering::V1.version(),
        newest_numbering: Some(Numbering::NEWEST.version()),
        kernel: KERNEL.to_owned(),
        threads: 1,
        ..Worker::default()
    };
    let mut leases = VecDeque::new();
    while committed.load(Ordering::Relaxed) < LAST_STAGE_RESULTS {
        let mut results = Vec::new();
        if let Some(oldest) = leases.pop_front() {
            results.push(made_up_result(oldest)?);
        }
        let result_count = results.len() as u64;
        let request = ExchangeRequest {
            worker: Some(identity.clone()),
            results,
            holding: leases.iter().map(|lease| lease.id).collect(),
            wanted: (LEASES_PER_WORKER - leases.len()) as u32,
            leaving: false,
            piece: None,
        };
        let response = client.exchange(request).await?.into_inner();
        ensure!(response.refusals.is_empty(), "{:?}", response.refusals);
        leases.extend(response.leases);
        committed.fetch_add(result_count, Ordering::Relaxed);
    }
    Ok(())
}

fn folder_bytes(folder: &Path) -> Result<u64> {
    let mut bytes = 0;
    for entry in fs::read_dir(folder)? {
        // The coordinator renames a file as this reads the folder.
        if let Ok(metadata) = entry?.metadata() {
            bytes += metadata.len();
        }
    }
    Ok(bytes)
}

fn print_rate(state: &Path, results: u64, elapsed: Duration) -> Result<()> {
    let seconds = elapsed.as_secs_f64();
    let rate = results as f64 / seconds;
    let megabytes = folder_bytes(state)? as f64 / 1e6;
    println!("{results} results from {WORKERS} workers: {seconds:.1} s, {rate:.0} a second, {megabytes:.1} MB on disk");
    Ok(())
}

/// Runs the workers to their end, and `status` commands meanwhile. Gives the time that each of those took.
fn apply_load(state: &Path, address: &str) -> Result<Vec<Duration>> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let committed = Arc::new(AtomicU64::new(0));
    let began = Instant::now();
    let mut workers = Vec::new();
    for number in 0..WORKERS {
        workers.push(runtime.spawn(work(number, address.to_owned(), Arc::clone(&committed))));
    }

    let mut status_times = Vec::new();
    for stage_results in [FIRST_STAGE_RESULTS, LAST_STAGE_RESULTS] {
        // A worker that finishes before the last stage has failed.
        while committed.load(Ordering::Relaxed) < stage_results && !workers[0].is_finished() {
            thread::sleep(PAUSE_BETWEEN_STATUS_COMMANDS);
            status_times.push(run(state, &format!("status load --coordinator {address}"))?);
        }
        print_rate(state, committed.load(Ordering::Relaxed), began.elapsed())?;
    }
    for worker in workers {
        runtime.block_on(worker)??;
    }
    Ok(status_times)
}

fn print_status_times(mut times: Vec<Duration>) {
    times.sort();
    let percentile = |percent: usize| times[(times.len() - 1) * percent / 100];
    println!(
        "{} status commands: median {:.0?}, 99% within {:.0?}, longest {:.0?}",
        times.len(),
        percentile(50),
        percentile(99),
        percentile(100)
    );
}

fn main() -> Result<()> {
    // Each worker holds a socket here, and one in the coordinator, which inherits the limit.
    rlimit::increase_nofile_limit(4 * WORKERS)?;
    // The system's temporary folder may be in memory, where a commit costs nothing.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let state = folder.path();

    let (coordinator, address) = Coordinator::start(state)?;
    run(state, &format!("submit --size 7 --keep 0 --audit 0 --name load --coordinator {address}"))?;
    print_status_times(apply_load(state, &address)?);
    println!("peak memory of the coordinator: {}", coordinator.peak_memory()?);

    drop(coordinator);
    let killed_at = Instant::now();
    let (_restarted, address) = Coordinator::start(state)?;
    run(state, &format!("status load --coordinator {address}"))?;
    println!("from a restart after kill -9 to an answered status: {:.0?}", killed_at.elapsed());

    let verify_time = run(state, "verify load --sample 0")?;
    println!("verify of all the accounts: {verify_time:.1?}");
    Ok(())
}
