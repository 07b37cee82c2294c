//! A coordinator's reply into a real worker. Each lease must be refused, or end with one result.

use std::sync::mpsc;

use coinperm_core::Kernel;
use coinperm_proto::internal::v1;
use coinperm_worker::internal::{Protocol, Searches, Searching};
use prost::Message;
use rayon::ThreadPoolBuilder;

use super::samples::{samples, worker};

const MOST_LEASES: usize = 4;

pub fn feed(input: &[u8]) -> Option<()> {
    let reply = v1::ExchangeResponse::decode(input).ok()?;
    let mut protocol = Protocol::new(worker(0));
    let actions = protocol.on_reply(reply, Default::default());

    // A lease can ask for years of work. So the only thread is kept busy until every search has been stopped.
    let pool = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let (release, released) = mpsc::channel::<()>();
    let (say_busy, is_busy) = mpsc::channel();
    pool.spawn(move || {
        say_busy.send(()).unwrap();
        let _ = released.recv();
    });
    is_busy.recv().unwrap();

    let mut searches = Searches::new(worker(0).id.parse().unwrap(), pool, Kernel::SCALAR);
    let mut started = Vec::new();
    let mut is_any_refused = false;
    for lease in actions.start.into_iter().take(MOST_LEASES) {
        match searches.start(lease.clone()) {
            Ok(()) => started.push(lease.id),
            Err(_) => is_any_refused = true,
        }
    }
    for id in actions.stop {
        searches.stop(id);
    }
    searches.stop_all();
    drop(release);

    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    for id in started {
        let result = runtime.block_on(searches.next_result());
        assert_eq!(result.lease.as_ref().map(|lease| lease.id), Some(id));
        protocol.on_search_ended(result);
    }
    protocol.request();
    (!is_any_refused).then_some(())
}

pub fn seeds() -> Vec<Vec<u8>> {
    let exchanges = samples().into_iter().flat_map(|sample| sample.exchanges);
    exchanges.map(|(_, reply)| reply.encode_to_vec()).collect()
}
