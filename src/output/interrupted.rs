//! The error with which a command ends when a signal stops it.

use tokio::signal::unix::SignalKind;

/// A shell gives a process that a signal kills this exit code, plus the signal's number.
const SIGNAL_EXIT_CODE_BASE: u8 = 128;

/// A signal stopped a search, after its work was saved.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("interrupted; the work so far is saved, and the same command resumes it")]
pub struct Interrupted(SignalKind);

impl Interrupted {
    pub fn by(signal: SignalKind) -> Self {
        Self(signal)
    }

    /// The signal, as a person knows it.
    pub fn name(self) -> &'static str {
        if self.0 == SignalKind::interrupt() {
            "Ctrl-C"
        } else if self.is_hangup() {
            "SIGHUP"
        } else {
            "SIGTERM"
        }
    }

    pub fn is_hangup(self) -> bool {
        self.0 == SignalKind::hangup()
    }

    pub fn exit_code(self) -> u8 {
        SIGNAL_EXIT_CODE_BASE + self.0.as_raw_value() as u8
    }
}
