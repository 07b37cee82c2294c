//! Ctrl-C, SIGTERM, and SIGHUP, which comes when a terminal or an ssh connection closes.
//!
//! The first signal asks for a clean stop, and a second does not wait for it. A command with nothing to save catches
//! none, and the system ends it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, future, io, process, thread};

use tokio::signal::unix::{Signal, SignalKind, signal};
use tracing::info;

use crate::output::interrupted::Interrupted;

/// Signals this soon after the first are the same request: `timeout` and Slurm signal both a process and its group.
const SAME_REQUEST_WITHIN: Duration = Duration::from_millis(100);

/// Whether the command deals with signals itself.
static IS_CAUGHT: AtomicBool = AtomicBool::new(false);

/// Catches the signals from this call on. The future resolves at the first.
pub fn catch() -> io::Result<impl Future<Output = Interrupted>> {
    let mut signals = Signals::listen()?;
    IS_CAUGHT.store(true, Ordering::Relaxed);
    Ok(async move {
        let first = signals.next().await;
        tokio::spawn(signals.exit_on_second_request());
        first
    })
}

/// The same for a process that other machines depend on, which goes on when its terminal closes.
pub fn catch_and_outlast_hangups() -> io::Result<impl Future<Output = Interrupted>> {
    let mut signals = Signals::listen()?;
    IS_CAUGHT.store(true, Ordering::Relaxed);
    Ok(async move {
        let mut latest = signals.next().await;
        while latest.is_hangup() {
            info!("going on after SIGHUP; SIGTERM stops this process, whose id is {}", process::id());
            latest = signals.next().await;
        }
        tokio::spawn(signals.exit_on_second_request());
        latest
    })
}

/// Has SIGHUP do nothing, and leaves the other signals to the system.
pub fn outlast_hangups() -> io::Result<()> {
    if may_catch_hangup() {
        // Tokio never gives a signal back to the system.
        drop(signal(SignalKind::hangup())?);
    }
    Ok(())
}

/// The system does not end process 1, the first of a container, on a signal that it has not caught. So if this is that
/// process, a thread does it instead.
pub fn obey_as_process_1() -> io::Result<()> {
    if process::id() != 1 {
        return Ok(());
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut signals = runtime.block_on(async { Signals::listen() })?;
    thread::Builder::new().spawn(move || {
        let first = runtime.block_on(signals.next());
        if !IS_CAUGHT.load(Ordering::Relaxed) {
            process::exit(first.exit_code().into());
        }
    })?;
    Ok(())
}

struct Signals {
    interrupt: Signal,
    terminate: Signal,
    /// Absent under `nohup`.
    hangup: Option<Signal>,
}

impl Signals {
    fn listen() -> io::Result<Self> {
        let interrupt = signal(SignalKind::interrupt())?;
        let terminate = signal(SignalKind::terminate())?;
        let hangup = if may_catch_hangup() { Some(signal(SignalKind::hangup())?) } else { None };
        Ok(Self { interrupt, terminate, hangup })
    }

    async fn next(&mut self) -> Interrupted {
        let next_hangup = async {
            match &mut self.hangup {
                Some(hangup) => hangup.recv().await,
                None => future::pending().await,
            }
        };
        tokio::select! {
            _ = self.interrupt.recv() => Interrupted::by(SignalKind::interrupt()),
            _ = self.terminate.recv() => Interrupted::by(SignalKind::terminate()),
            _ = next_hangup => Interrupted::by(SignalKind::hangup()),
        }
    }

    async fn exit_on_second_request(mut self) {
        // One closing terminal sends SIGHUP twice, from the shell and from the system, and nobody is there to hurry.
        self.hangup = None;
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

/// `nohup` starts a program with SIGHUP ignored, and catching it would undo that. Only Linux tells without `unsafe`, so
/// elsewhere the signal is left as it is.
fn may_catch_hangup() -> bool {
    let Ok(status) = fs::read_to_string("/proc/self/status") else {
        return false;
    };
    // In `SigIgn: 0000000000001001`, the bits are the ignored signals from 1 up: here SIGHUP, and 13.
    let Some(digits) = status.lines().find_map(|line| line.strip_prefix("SigIgn:")) else {
        return false;
    };
    u128::from_str_radix(digits.trim(), 16).is_ok_and(|ignored| ignored & 1 == 0)
}
