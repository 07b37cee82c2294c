//! Ctrl-C and SIGTERM. The first asks for a clean stop, and the second does not wait for it.

use std::time::Duration;
use std::{io, process};

use tokio::signal::unix::{Signal, SignalKind, signal};

use crate::output::interrupted::Interrupted;

/// Signals this soon after the first are the same request: `timeout` and Slurm signal both a process and its group.
const SAME_REQUEST_WITHIN: Duration = Duration::from_millis(100);

/// Catches the signals from this call on. The future resolves at the first.
pub fn catch() -> io::Result<impl Future<Output = Interrupted>> {
    let mut signals = Signals::listen()?;
    Ok(async move {
        let first = signals.next().await;
        tokio::spawn(signals.exit_on_second_request());
        first
    })
}

struct Signals {
    interrupt: Signal,
    terminate: Signal,
}

impl Signals {
    fn listen() -> io::Result<Self> {
        let interrupt = signal(SignalKind::interrupt())?;
        let terminate = signal(SignalKind::terminate())?;
        Ok(Self { interrupt, terminate })
    }

    async fn next(&mut self) -> Interrupted {
        tokio::select! {
            _ = self.interrupt.recv() => Interrupted::by(SignalKind::interrupt()),
            _ = self.terminate.recv() => Interrupted::by(SignalKind::terminate()),
        }
    }

    async fn exit_on_second_request(mut self) {
        let _elapsed = tokio::time::timeout(SAME_REQUEST_WITHIN, self.ignore_all()).await;
        let second = self.next().await;
        process::exit(second.exit_code().into())
    }

    async fn ignore_all(&mut self) {
        loop {
            self.next().await;
        }
    }
}
