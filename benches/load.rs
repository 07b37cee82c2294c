//! Loads a real coordinator process with many connected workers, on loopback, in perfect mode.
//!
//! The workers search nothing. Each hands in a made-up tally as soon as it has a lease, so the coordinator is the limit.
//! `cargo bench --bench load` runs it, on Linux.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use coinperm_core::{Findings, SHARD_NUMBERING};
use coinperm_proto::PROTOCOL;
use coinperm_proto::client::{Connection, Trust};
use coinperm_proto::v1::{ExchangeRequest, Lease, LeaseResult, Worker};

const WORKERS: u64 = 1000;
const STAGES: [u64; 2] = [100_000, 1_000_000];
const TOKEN: &str = "load";

fn coinperm(state: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_coinperm"));
    command
        .args(arguments.split(' '))
        .env("COINPERM_STATE", state)
        .env("COINPERM_TOKEN", TOKEN)
        .env("COINPERM_LOG", "error");
    command.stdout(Stdio::null());
    command
}

fn timed(command: &mut Command) -> Result<Duration> {
    let began = Instant::now();
    ensure!(command.status()?.success(), "{command:?} failed");
    Ok(began.elapsed())
}

struct Coordinator(Child);

impl Coordinator {
    /// Returns once it has loaded its ledger and is serving.
    fn start(state: &Path) -> Result<(Self, String)> {
        let _ = fs::remove_file(state.join("join"));
        let mut process = Self(coinperm(state, "coordinator --listen 127.0.0.1:0").spawn()?);
        loop {
            if let Ok(join) = fs::read_to_string(state.join("join")) {
                let address = join.lines().find_map(|line| line.strip_prefix("COINPERM_COORDINATOR="));
                return Ok((process, address.context("no address in the join file")?.to_owned()));
            }
            ensure!(process.0.try_wait()?.is_none(), "the coordinator stopped");
            thread::sleep(Duration::from_millis(1));
        }
    }

    fn peak_memory(&self) -> Result<String> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id()))?;
        Ok(status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no peak memory")?.trim().to_owned())
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn made_up(lease: Lease) -> LeaseResult {
    let mut findings = Findings::default();
    (findings.tally.hits, findings.tally.hit_squares) = (3, 9);
    let (shards, kernel) = (lease.range.as_ref().map_or(0, |range| range.count), "none".to_owned());
    let mut result =
        LeaseResult { lease: Some(lease), shards, kernel, wall_micros: 2_000_000, ..LeaseResult::default() };
    result.set_findings(&findings);
    result
}

/// Holds two leases, as a real worker does, and hands in the older at each call.
async fn work(number: u64, address: String, committed: Arc<AtomicU64>) -> Result<()> {
    let mut client = Connection::new(address.parse()?, Trust::Plaintext, &TOKEN.parse()?)?.work();
    let (id, kernel) = (format!("load-{number}"), "none".to_owned());
    let worker =
        Worker { id, process: number, protocol: PROTOCOL, shard_numbering: SHARD_NUMBERING, kernel, threads: 1 };
    let mut leases = Vec::<Lease>::new();
    while committed.load(Ordering::Relaxed) < STAGES[1] {
        let results: Vec<_> = leases.drain(..leases.len().min(1)).map(made_up).collect();
        let (sent, holding, wanted) =
            (results.len(), leases.iter().map(|lease| lease.id).collect(), 2 - leases.len() as u32);
        let request = ExchangeRequest { worker: Some(worker.clone()), results, holding, wanted, leaving: false };
        let reply = client.exchange(request).await?.into_inner();
        ensure!(reply.refusals.is_empty(), "{:?}", reply.refusals);
        leases.extend(reply.leases);
        committed.fetch_add(sent as u64, Ordering::Relaxed);
    }
    Ok(())
}

fn main() -> Result<()> {
    rlimit::increase_nofile_limit(4 * WORKERS)?;
    // The system's temporary folder may be in memory, where a commit costs nothing.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let state = folder.path();
    let (coordinator, address) = Coordinator::start(state)?;
    timed(&mut coinperm(state, &format!("submit --size 7 --keep 0 --audit 0 --name load --coordinator {address}")))?;

    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let (committed, began) = (Arc::new(AtomicU64::new(0)), Instant::now());
    let workers: Vec<_> =
        (0..WORKERS).map(|number| runtime.spawn(work(number, address.clone(), Arc::clone(&committed)))).collect();
    let mut waits = Vec::new();
    for stage in STAGES {
        while committed.load(Ordering::Relaxed) < stage && !workers[0].is_finished() {
            thread::sleep(Duration::from_millis(100));
            waits.push(timed(&mut coinperm(state, &format!("status load --coordinator {address}")))?);
        }
        let (results, seconds) = (committed.load(Ordering::Relaxed) as f64, began.elapsed().as_secs_f64());
        let bytes: u64 = fs::read_dir(state)?.filter_map(|entry| Some(entry.ok()?.metadata().ok()?.len())).sum();
        let (rate, megabytes) = (results / seconds, bytes as f64 / 1e6);
        println!(
            "{results} results from {WORKERS} workers: {seconds:.1} s, {rate:.0} a second, {megabytes:.1} MB on disk"
        );
    }
    workers.into_iter().try_for_each(|worker| runtime.block_on(worker)?)?;
    waits.sort();
    let [median, high, longest] = [50, 99, 100].map(|percent| waits[(waits.len() - 1) * percent / 100]);
    println!("{} status commands: median {median:.0?}, 99% within {high:.0?}, longest {longest:.0?}", waits.len());
    println!("peak memory of the coordinator: {}", coordinator.peak_memory()?);

    drop(coordinator);
    let began = Instant::now();
    let (_coordinator, address) = Coordinator::start(state)?;
    timed(&mut coinperm(state, &format!("status load --coordinator {address}")))?;
    println!("from a restart after kill -9 to an answered status: {:.0?}", began.elapsed());
    timed(&mut coinperm(state, "verify load --sample 0")).map(|time| println!("verify of all the accounts: {time:.1?}"))
}
