//! Tokio's runtime. Where Tokio would panic at a limit on open files or threads, this gives an error first.

use std::time::Duration;
use std::{io, panic};

use anyhow::{Context, Result, bail};
use tokio::runtime::{Builder, Runtime};
use tokio::task::spawn_blocking;

/// The runtime needs six descriptors, and a pipe has two.
const PIPES_TRIED: usize = 4;
/// Only name lookups run on Tokio's own threads. The one thread stays, since the system might refuse it a second time.
const LOOKUP_THREAD_KEPT: Duration = Duration::from_secs(365 * 24 * 3600);

/// One thread is enough for the network: the ledger and the search have threads of their own.
pub fn build() -> Result<Runtime> {
    let advice = "cannot open enough files; raise the limit that `ulimit -n` shows";
    let pipes: io::Result<Vec<_>> = (0..PIPES_TRIED).map(|_| io::pipe()).collect();
    drop(pipes.context(advice)?);
    Builder::new_current_thread().enable_all().thread_keep_alive(LOOKUP_THREAD_KEPT).build().context(advice)
}

/// Starts the thread that will look up `host`, unless that is an IP address. Must be called within the runtime.
pub fn prepare_lookup(host: &str) -> Result<()> {
    let is_address = host.trim_matches(['[', ']']).parse::<std::net::IpAddr>().is_ok();
    if is_address {
        return Ok(());
    }
    // Tokio has no way to ask for the thread but one that panics, so the panic is silenced and caught.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let starting = panic::catch_unwind(|| drop(spawn_blocking(|| {})));
    panic::set_hook(usual_hook);
    if starting.is_err() {
        bail!(
            "cannot start a thread to look up {host}; raise the limit that `ulimit -u` shows, or give its IP address"
        );
    }
    Ok(())
}
