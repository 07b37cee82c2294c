//! `worker`: searches for a coordinator.

use std::time::Duration;

use anyhow::{Result, bail};
use coinperm_proto::internal::work_client;
use coinperm_worker::internal::{WorkError, work};
use tonic::Code;
use tracing::info;

use crate::cluster::signals;
use crate::flags::compute::Compute;
use crate::flags::duration;
use crate::flags::source::SourceFlags;
use crate::release;

/// A coordinator that has never answered is more likely a wrong address than a slow start.
const FIRST_PATIENCE: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Args {
    /// Leave once no run has work left, leased or not
    #[arg(long)]
    exit_when_idle: bool,
    /// Give up on a coordinator that is out of reach for this long [default: 30s until it has answered, then never]
    #[arg(long, value_name = "TIME", value_parser = duration::parse)]
    patience: Option<Duration>,
    #[command(flatten)]
    source: SourceFlags,
    #[command(flatten)]
    compute: Compute,
}

pub async fn run(args: Args) -> Result<()> {
    let remote = args.source.connect()?;
    let signal = signals::catch()?;
    let (mut settings, _identity) = args.compute.settings()?;
    settings.exit_when_idle = args.exit_when_idle;
    settings.first_patience = args.patience.unwrap_or(FIRST_PATIENCE);
    settings.patience = args.patience.unwrap_or(Duration::MAX);
    let threads = settings.pool.current_num_threads();
    info!(kernel = %settings.kernel, threads, "starting as worker {}", settings.id);

    let mut client = work_client(remote.connection());
    let exchange = async |request| {
        let reply = client.exchange(request).await?;
        Ok(reply.into_inner())
    };
    let stop = async {
        // This must not be awaited inside the macro, which evaluates nothing when its level is off.
        let interrupted = signal.await;
        info!("stopping on {}", interrupted.name());
    };
    match work(settings, &release::this_build(), exchange, stop).await {
        // Any token may work, so this is a worker that is shut out, and is told to take a new id.
        Err(WorkError::Call(status)) if status.code() == Code::PermissionDenied => {
            bail!("{}, which --id gives", remote.failure(&status))
        }
        Err(WorkError::Call(status)) => Err(remote.failure(&status)),
        outcome => Ok(outcome?),
    }
}
