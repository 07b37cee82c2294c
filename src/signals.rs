//! Ctrl-C and SIGTERM. The first asks for a clean stop, and the second does not wait for it.

use std::io;

use tokio::signal::unix::{Signal, SignalKind, signal};

/// A signal stopped a search, after its work was saved.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("interrupted; the work so far is saved, and the same command resumes it")]
pub struct Interrupted(SignalKind);

impl Interrupted {
    pub fn name(self) -> &'static str {
        if self.0 == SignalKind::interrupt() { "Ctrl-C" } else { "SIGTERM" }
    }

    /// What a shell gives a process that this signal kills.
    pub fn exit_code(self) -> u8 {
        128 + self.0.as_raw_value() as u8
    }
}

/// Catches the signals from now on. The future resolves at the first.
pub fn catch() -> io::Result<impl Future<Output = Interrupted>> {
    async fn next([interrupt, terminate]: &mut [Signal; 2]) -> Interrupted {
        tokio::select! {
            _ = interrupt.recv() => Interrupted(SignalKind::interrupt()),
            _ = terminate.recv() => Interrupted(SignalKind::terminate()),
        }
    }
    let mut signals = [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?];
    Ok(async move {
        let first = next(&mut signals).await;
        tokio::spawn(async move {
            // `timeout` and Slurm signal both a process and its group, and that is still one request.
            let _ = tokio::time::timeout(std::time::Duration::from_millis(100), async {
                loop {
                    next(&mut signals).await;
                }
            })
            .await;
            std::process::exit(next(&mut signals).await.exit_code().into())
        });
        first
    })
}
