//! `worker`: searches for a coordinator.

use std::time::Duration;

use anyhow::{Result, bail};
use coinperm_proto::client::is_transient;
use coinperm_worker::internal::{WorkError, work};
use tonic::Code;
use tracing::info;

use crate::cluster::signals;
use crate::cluster::work_calls::WorkCalls;
use crate::flags::compute::Compute;
use crate::flags::duration;
use crate::flags::source::SourceFlags;
use crate::release;

/// A coordinator that has never answered is more likely a wrong address than a slow start.
const FIRST_PATIENCE: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Args {
    /// Leave once no run has work left, for this worker or any other
    #[arg(long)]
    exit_when_idle: bool,
    /// Give up on a coordinator that is out of reach for this long [default: 30s until it has answered; then never]
    #[arg(long, value_name = "TIME", value_parser = duration::parse)]
    patience: Option<Duration>,
    #[command(flatten)]
    source: SourceFlags,
    #[command(flatten)]
    compute: Compute,
}

impl Args {
    fn patience_once_answered(&self) -> Duration {
        self.patience.unwrap_or(Duration::MAX)
    }
}

pub async fn run(args: Args) -> Result<()> {
    let patience = args.patience_once_answered();
    let mut calls = WorkCalls::new(args.source.follow()?, args.exit_when_idle);
    let signal = signals::catch()?;
    let (mut settings, _identity) = args.compute.settings()?;
    settings.exit_when_idle = args.exit_when_idle;
    settings.first_patience = args.patience.unwrap_or(FIRST_PATIENCE);
    settings.patience = patience;
    let threads = settings.pool.current_num_threads();
    info!(kernel = %settings.kernel, threads, "starting as worker {}", settings.id);

    let exchange = async |request| calls.exchange(request).await;
    let stop = async {
        // This must not be awaited inside the macro, which evaluates nothing when its level is off.
        let interrupted = signal.await;
        info!("stopping on {}", interrupted.name());
    };
    let outcome = work(settings, &release::this_build(), exchange, stop).await;
    if matches!(outcome, Err(WorkError::Call(_))) && calls.has_found_the_end() {
        info!("leaving, since the join file says that the search has ended");
        return Ok(());
    }
    let remote = calls.remote();
    match outcome {
        // Any token may work, so this is a worker that is shut out, and is told to take a new id.
        Err(WorkError::Call(status)) if status.code() == Code::PermissionDenied && !is_transient(&status) => {
            bail!("{}, which --id gives", remote.failure(&status))
        }
        Err(WorkError::Call(status)) => Err(remote.failure(&status)),
        outcome => Ok(outcome?),
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args as _, Command, FromArgMatches};

    use super::*;

    fn patience_with(flags: &str) -> Duration {
        let command = Args::augment_args(Command::new("worker").no_binary_name(true));
        let matches = command.get_matches_from(flags.split_whitespace());
        Args::from_arg_matches(&matches).unwrap().patience_once_answered()
    }

    #[test]
    fn a_worker_that_was_answered_waits_for_ever_by_default() {
        assert_eq!(patience_with(""), Duration::MAX);
        assert_eq!(patience_with("--exit-when-idle"), Duration::MAX);
        assert_eq!(patience_with("--exit-when-idle --patience 10m"), Duration::from_secs(600));
    }
}
