//! Accepts connections, within the process's limit on open files.

use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::time::{Duration, Instant};

use futures_util::stream::{self, Stream};
use rlimit::Resource;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::sleep;
use tracing::warn;

/// No connection gets these last descriptors, so that the ledger can still be read and written.
const DESCRIPTORS_FOR_FILES: u64 = 24;
/// After an error the connection is still queued, and asking again at once would only burn the CPU.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(200);
const TIME_BETWEEN_WARNINGS: Duration = Duration::from_secs(60);

/// Whom a port is for.
#[derive(Clone, Copy, Debug)]
pub enum Callers {
    /// Workers, and the command line.
    Workers,
    /// These are turned away sooner, so that they cannot crowd out the workers.
    Browsers,
}

/// The connections to a port, for ever. One that would leave too few descriptors is closed at once.
pub fn connections(listener: TcpListener, callers: Callers) -> impl Stream<Item = io::Result<TcpStream>> {
    let port = Port { listener, callers, warned_at: None };
    stream::unfold(port, |mut port| async {
        let connection = port.accept().await;
        Some((Ok(connection), port))
    })
}

struct Port {
    listener: TcpListener,
    callers: Callers,
    warned_at: Option<Instant>,
}

impl Port {
    async fn accept(&mut self) -> TcpStream {
        loop {
            match self.listener.accept().await {
                Ok((connection, _)) if self.has_room_for(&connection) => {
                    // Without this, replies are only slower.
                    let _ = connection.set_nodelay(true);
                    return connection;
                }
                Ok(_) => self.warn("the limit on open files is nearly reached"),
                Err(error) if matches!(error.kind(), ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset) => {}
                Err(error) => {
                    self.warn(&error.to_string());
                    sleep(PAUSE_AFTER_ERROR).await;
                }
            }
        }
    }

    /// The system gives out the lowest free descriptor. So if a connection has number 1000, all below that are in use.
    fn has_room_for(&self, connection: &TcpStream) -> bool {
        let limit = Resource::NOFILE.get_soft().unwrap_or(u64::MAX);
        let for_all_connections = limit.saturating_sub(DESCRIPTORS_FOR_FILES);
        let ceiling = match self.callers {
            Callers::Workers => for_all_connections,
            Callers::Browsers => for_all_connections / 4 * 3,
        };
        (connection.as_raw_fd() as u64) < ceiling
    }

    fn warn(&mut self, cause: &str) {
        if self.warned_at.is_none_or(|time| time.elapsed() >= TIME_BETWEEN_WARNINGS) {
            warn!(cause, "turning new connections away; `ulimit -n` sets how many there may be");
            self.warned_at = Some(Instant::now());
        }
    }
}
