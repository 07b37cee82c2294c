//! `coordinator`: serves a state folder until it is told to stop.

use anyhow::Result;
use coinperm_coordinator::internal::{Handle, ServingOptions};
use tracing::info;

use crate::cluster::signals;
use crate::dashboard;
use crate::flags::listen::ListenFlags;
use crate::flags::source::StateFlag;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    state: StateFlag,
    #[command(flatten)]
    listen: ListenFlags,
}

pub async fn run(mut args: Args) -> Result<()> {
    signals::outlast_hangups()?;
    args.listen.listen_by_default();
    let ports = args.listen.bind()?;
    let (coordinator, mut owner_thread) = Handle::start(&args.state.folder(), ServingOptions::default())?;
    // Nothing could answer a signal while the ledger was being opened, and it is safe to end the process then.
    let signal = signals::catch_and_outlast_hangups()?;

    let serving = ports.serve(&coordinator, dashboard::serve);
    if serving.is_ok() {
        tokio::select! {
            _ = signal => info!("stopping; every result that was acknowledged is stored"),
            outcome = &mut owner_thread => return Ok(outcome??),
        }
    }
    coordinator.close();
    owner_thread.await??;
    serving?;
    Ok(())
}
