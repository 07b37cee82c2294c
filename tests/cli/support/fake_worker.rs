//! A worker under a test's control, which speaks the real protocol.

use coinperm_core::{BigUint, Kernel, Numbering, Searcher, ShardInterval};
use coinperm_proto::PROTOCOL;
use coinperm_proto::client::{Connection, Trust};
use coinperm_proto::internal::v1::{
    ExchangeRequest, ExchangeResponse, GetRunRequest, Lease, LeaseResult, RunReport, SubmitRequest, Worker,
};
use coinperm_proto::internal::{runs_client, work_client};
use tokio::runtime::Runtime;
use tonic::Status;

use crate::support::sandbox::TOKEN;

/// The time that a lease is meant to take, so the next lease is of the same size.
const CLAIMED_WALL_MICROS: u64 = 2_000_000;

pub struct FakeWorker {
    runtime: Runtime,
    connection: Connection,
    identity: Worker,
}

/// What a real worker of this id would say of itself.
pub fn identity(id: &str) -> Worker {
    Worker {
        id: id.to_owned(),
        process: fastrand::u64(..),
        protocol: PROTOCOL,
        shard_numbering: Numbering::V1.version(),
        newest_numbering: Some(Numbering::NEWEST.version()),
        kernel: Kernel::best().to_string(),
        threads: 1,
        ..Worker::default()
    }
}

/// The same of a worker of the first release, which knows only numbering 1.
pub fn older_identity(id: &str) -> Worker {
    Worker { newest_numbering: None, ..identity(id) }
}

impl FakeWorker {
    pub fn new(address: &str, id: &str) -> Self {
        Self::connect(address, TOKEN, identity(id))
    }

    pub fn connect(address: &str, token: &str, identity: Worker) -> Self {
        let runtime = Runtime::new().unwrap();
        let address = address.parse().unwrap();
        let token = token.parse().unwrap();
        let connection = runtime.block_on(async { Connection::new(address, Trust::Plaintext, &token) }).unwrap();
        Self { runtime, connection, identity }
    }

    /// Hands in `results`, gives back every other lease, and asks for `wanted` new ones.
    pub fn exchange(&self, results: Vec<LeaseResult>, wanted: u32) -> Result<ExchangeResponse, Status> {
        let worker = Some(self.identity.clone());
        let request = ExchangeRequest { worker, results, wanted, ..ExchangeRequest::default() };
        let response = self.runtime.block_on(work_client(&self.connection).exchange(request))?;
        Ok(response.into_inner())
    }

    /// Asks for one lease, which there may not be.
    pub fn ask(&self) -> Result<Option<Lease>, Status> {
        let mut response = self.exchange(Vec::new(), 1)?;
        Ok(response.leases.pop())
    }

    #[track_caller]
    pub fn lease(&self) -> Lease {
        self.ask().unwrap().expect("there is work to lease")
    }

    /// Gives the reasons for refusing any of the results.
    pub fn hand_in(&self, results: Vec<LeaseResult>) -> Result<Vec<String>, Status> {
        let response = self.exchange(results, 0)?;
        Ok(response.refusals)
    }

    /// Reads a run over the connection that it has already.
    pub fn report(&self, name: &str) -> Result<RunReport, Status> {
        let request = GetRunRequest { name: name.to_owned(), without_spectra: true };
        let response = self.runtime.block_on(runs_client(&self.connection).get_run(request))?;
        Ok(response.into_inner())
    }

    pub fn submit(&self, request: SubmitRequest) -> Result<(), Status> {
        self.runtime.block_on(runs_client(&self.connection).submit(request))?;
        Ok(())
    }
}

pub fn shard_count(lease: &Lease) -> u64 {
    lease.range.as_ref().unwrap().count
}

pub fn honest_result(lease: &Lease) -> LeaseResult {
    result_skipping(lease, 0)
}

/// The result of a lease, but with its `skipped` earliest shards taken to be empty.
pub fn result_skipping(lease: &Lease, skipped: u64) -> LeaseResult {
    let space = lease.space().unwrap();
    let range = lease.range.as_ref().unwrap();
    let start: BigUint = range.start.parse().unwrap();
    let shards = ShardInterval::with_count(start, range.count);
    let kernel = Kernel::best();
    let mut searcher = Searcher::for_shards(&space, &shards, lease.keep, kernel).unwrap();
    searcher.search(skipped..range.count);

    let mut result = LeaseResult {
        lease: Some(lease.clone()),
        shards: range.count,
        kernel: kernel.to_string(),
        wall_micros: CLAIMED_WALL_MICROS,
        ..LeaseResult::default()
    };
    result.set_findings(&searcher.finish());
    result
}
