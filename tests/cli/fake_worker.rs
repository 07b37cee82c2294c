//! A worker under a test's control, which speaks the real protocol.

use coinperm_core::{Kernel, SHARD_NUMBERING, Searcher};
use coinperm_proto::PROTOCOL;
use coinperm_proto::client::{Connection, Trust};
use coinperm_proto::v1::{ExchangeRequest, ExchangeResponse, Lease, LeaseResult, Worker};
use tokio::runtime::Runtime;
use tonic::Status;

pub struct FakeWorker {
    pub runtime: Runtime,
    pub connection: Connection,
    pub identity: Worker,
}

impl FakeWorker {
    pub fn new(address: &str, token: &str, id: &str) -> Self {
        let runtime = Runtime::new().unwrap();
        let connect =
            async { Connection::new(address.parse().unwrap(), Trust::Plaintext, &token.parse().unwrap()).unwrap() };
        let (id, kernel, process) = (id.to_owned(), Kernel::best().to_string(), fastrand::u64(..));
        let identity = Worker { id, process, protocol: PROTOCOL, shard_numbering: SHARD_NUMBERING, kernel, threads: 1 };
        Self { connection: runtime.block_on(connect), runtime, identity }
    }

    pub fn call(&self, results: Vec<LeaseResult>, wanted: u32) -> Result<ExchangeResponse, Status> {
        let request =
            ExchangeRequest { worker: Some(self.identity.clone()), results, wanted, ..ExchangeRequest::default() };
        Ok(self.runtime.block_on(self.connection.work().exchange(request))?.into_inner())
    }

    pub fn lease(&self) -> Lease {
        self.call(Vec::new(), 1).unwrap().leases.remove(0)
    }
}

/// The result of a lease, but with its `skipped` earliest shards taken to be empty.
pub fn result_of(lease: &Lease, skipped: u64) -> LeaseResult {
    let (space, range) = (lease.definition.as_ref().unwrap().space().unwrap(), lease.shards().unwrap());
    let mut searcher = Searcher::new(&space, &range.start, lease.keep, Kernel::best());
    searcher.search(skipped..range.count);
    let (lease, kernel) = (Some(lease.clone()), Kernel::best().to_string());
    let mut result =
        LeaseResult { lease, shards: range.count, kernel, wall_micros: 2_000_000, ..LeaseResult::default() };
    result.set_findings(&searcher.finish());
    result
}
