//! `coordinator`: serves a state folder until it is told to stop.

use anyhow::Result;
use coinperm_coordinator::{Audience, Desk};
use tracing::info;

use crate::listen::ListenFlags;
use crate::remote::DEFAULT_PORT;
use crate::signals;
use crate::source::StateFlag;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    state: StateFlag,
    #[command(flatten)]
    listen: ListenFlags,
}

pub async fn run(mut args: Args) -> Result<()> {
    let signal = signals::catch()?;
    args.listen.listen.get_or_insert(([127, 0, 0, 1], DEFAULT_PORT).into());
    let ports = args.listen.bind()?;
    let (desk, mut thread) = Desk::open(&args.state.folder(), Audience::default())?;
    let serving = ports.serve(&desk);
    if serving.is_ok() {
        tokio::select! {
            _ = signal => info!("stopping; every result that was acknowledged is stored"),
            outcome = &mut thread => return Ok(outcome??),
        }
    }
    desk.close();
    thread.await??;
    serving
}
